//! The laws, the probes and the fuzzer, on the reference and on wrappers of it that each have one defect.

use crate::project::{Project, REFCC};

const DRIVER: &str = "--driver 'sh driver.sh'";

/// `driver.sh` runs `before`, then the reference.
fn create_wrapper(before: &str) -> Project {
    Project::with(&[("driver.sh", &format!("{before}\nexec '{REFCC}' \"$@\"\n"))])
}

/// A wrapper that takes the arguments that match a pattern away.
fn create_flag_dropper(pattern: &str, only_if: &str) -> Project {
    create_wrapper(&format!(
        "case \"$*\" in {only_if}) for arg; do shift; case $arg in {pattern}) ;; *) set -- \"$@\" \"$arg\";; esac; done;; esac"
    ))
}

#[test]
fn the_reference_has_only_the_violations_of_clang() {
    let project = Project::with(&[]);
    project.check("laws flags lazy ftz triples --quick", 0, &["apart from"]);
    let ftz = ["the module flag says flush and the attribute does not", "asks for flushing and nothing flushes"];
    project.check("laws ftz --quick --no-waivers", 1, &ftz);
    project.check("laws flags --quick --no-waivers", 1, &["`-fno-zvector` does not cancel `-fzvector`"]);
}

#[test]
fn a_flag_that_does_not_cancel_is_the_only_violation_of_its_driver() {
    let expected = ["violated (1)", "`-fno-strict-enums` does not cancel `-fstrict-enums`", "adds `-fstrict-enums`"];
    create_flag_dropper("-fno-strict-enums", "*").check(&format!("laws flags --quick {DRIVER}"), 1, &expected);
}

#[test]
fn a_wrapper_that_tests_for_rocm_is_not_lazy() {
    let project = create_wrapper("[ -d /opt/rocm ]");
    project.check(
        &format!("laws lazy --quick {DRIVER}"),
        1,
        &["a command with no GPU code looks for ROCm", "/opt/rocm"],
    );
}

#[test]
fn a_driver_that_is_never_seen_to_probe_does_not_pass() {
    create_wrapper("case \"$*\" in *--sysroot*) exit 0;; esac").check(
        &format!("laws lazy --quick {DRIVER}"),
        2,
        &["was not seen to look for CUDA or ROCm"],
    );
}

#[test]
fn dropping_the_flush_flag_on_one_host_is_seen() {
    let project = create_flag_dropper("-f*-flush-denormals-to-zero", "*windows*");
    project.check(&format!("laws ftz --quick {DRIVER}"), 1, &["nothing flushes", "for x86_64-pc-windows-msvc"]);
}

#[test]
fn each_law_of_triples_can_be_broken() {
    let project = create_wrapper(
        "case \"$*\" in\n\
         *linux*-print-target-triple*) echo \"${2#--target=}x\"; exit;;\n\
         *-print-effective-triple*) echo lanai; exit;;\n\
         *=arm64*|*=amd64*|*=ppc*) set -- \"$@\" -fno-builtin;;\n\
         *haiku*) kill -SEGV $$;;\nesac",
    );
    let expected = ["normalising twice changes", "cc1's differ", "two plans", "`-### --target=x86_64-haiku -c"];
    project.check(&format!("laws triples --quick {DRIVER}"), 1, &expected);
}

#[test]
fn a_waiver_that_matches_nothing_is_reported() {
    let waiver = "version = 1\n[[waiver]]\ncheck = 'laws/lazy'\nmatch = 'gone *'\nreleases = 'all'\nreason = 'r'\n";
    Project::with(&[("w.toml", waiver)]).check("laws lazy --waivers w.toml", 0, &["stale waivers (1)", "w.toml:2"]);
}

#[test]
fn probes_are_listed_by_purpose_and_a_capture_reproduces_them() {
    let project = Project::with(&[]);
    project.check("sysroot unpack workstation real", 0, &[]);
    let compile = "--target=x86_64-linux-gnu --cuda-path-ignore-env -c -x cuda /dev/null --sysroot";
    let expected = ["CUDA (", "`real/usr/local/cuda` (found", "outside the sysroot"];
    project.check(&format!("probes -- {compile}=real"), 0, &expected);
    project.check(&format!("sysroot capture --out seen.toml -- {compile}=real"), 0, &[]);
    let manifest = project.read("seen.toml");
    assert!(manifest.contains("CUDA_VERSION") && !manifest.contains("rocm"), "{manifest}");
    project.check("sysroot unpack seen.toml copy", 0, &[]);
    let plan = |root: &str| {
        let args = shlex::split(&format!("-### -fuse-cuid=none --cuda-device-only -S {compile}={root}")).unwrap();
        duct::cmd(REFCC, args).dir(project.0.path()).stderr_to_stdout().read().unwrap().replace(root, "ROOT")
    };
    assert_eq!(plan("copy"), plan("real"));
}

#[test]
fn a_capture_of_a_directory_has_names_and_versions_but_no_other_contents() {
    let header = "// Not ours to copy.\n#define CUDA_VERSION 12060\n";
    let project = Project::with(&[("sdk/include/cuda.h", header), ("sdk/lib/é b.so", "secret")]);
    std::os::unix::fs::symlink(project.0.path().join("sdk/lib"), project.0.path().join("sdk/lib64")).unwrap();
    project.check("sysroot capture sdk --out sdk.toml", 0, &[]);
    project.check("sysroot unpack sdk.toml copy", 0, &[]);
    assert_eq!(project.read("copy/include/cuda.h"), "#define CUDA_VERSION 12060\n");
    assert_eq!(project.read("copy/lib64/é b.so"), "");
}

const TWO_CRASHES: &str = "case \"$*\" in *-mbig-endian*|*haiku*) kill -SEGV $$;; esac";

#[test]
fn each_crash_is_saved_once_and_minimal_as_a_test_that_fails_until_it_is_fixed() {
    let project = create_wrapper(TWO_CRASHES);
    let expected =
        ["Crashes (2)", "--target=x86_64 -mbig-endian -c", "--target=x86_64-haiku -c", "does not show on reference"];
    project.check(
        &format!("fuzz triples --cases 400 --out found --shipped-waivers --replay reference {DRIVER}"),
        1,
        &expected,
    );
    project.check(&format!("lit found {DRIVER}"), 1, &["Failed: 2"]);
    project.check("lit found", 0, &["Passed: 2"]);
}

#[test]
fn shards_merge_into_what_the_whole_run_finds() {
    let project = Project::with(&[]);
    let counts = |command: &str| {
        let report = project.command(&format!("{command} --format json")).read().unwrap();
        let numbers = regex::Regex::new(r#""(cases|refused|findings|commands)": \d+"#).unwrap();
        let mut counts: Vec<_> = numbers.find_iter(&report).map(|found| found.as_str().to_owned()).collect();
        counts.sort();
        counts
    };
    let whole = counts("fuzz flags --cases 600 --seed 5 --out whole");
    counts("fuzz flags --cases 600 --seed 5 --shard 1/2 --out shards/1");
    counts("fuzz flags --cases 600 --seed 5 --shard 2/2 --out shards/2");
    assert!(whole.len() > 3, "{whole:?}");
    assert_eq!(counts("fuzz merge shards --out merged"), whole);
    project.check("lit merged", 1, &["Failed"]);
    project.write("shards/1/bad.fuzz.json", "{\n\"version\": 2}");
    project.check("fuzz merge shards", 2, &["bad.fuzz.json:2: this is format version 2"]);
}

#[test]
fn a_merge_keeps_the_findings_of_every_run_with_one_seed() {
    let project = create_wrapper("case \"$*\" in *a.c\\ *-shared*) set -- \"$@\" -fno-builtin;; esac");
    let fuzz = format!("fuzz commands --toolchain musl --cases 120 {DRIVER}");
    for directory in ["runs/same", "runs/a"] {
        project.check(&format!("{fuzz} --out {directory}"), 0, &[]);
    }
    for directory in ["runs/same", "runs/b"] {
        project.check(&format!("{fuzz} --out {directory} --against reference"), 1, &[]);
    }
    project.check("fuzz merge runs --out merged", 1, &["it adds `-fno-builtin`", "1 finding in 240 cases"]);
    project.check(&format!("lit merged {DRIVER}"), 1, &["Failed: 1"]);
    project.check("lit merged", 0, &["Passed: 1"]);
}

#[test]
fn a_generated_sysroot_reaches_a_branch_that_needs_a_file() {
    let project = create_wrapper("[ -d sysroot/usr/lib/gcc ] && set -- \"$@\" -L/extra");
    let fuzz = format!("fuzz commands --toolchain linux-x86 --max-flags 1 --cases 12 --against reference {DRIVER}");
    project.check(&fuzz, 0, &["linux-x86_64   12 passed"]);
    project.check(&format!("{fuzz} --generate-sysroots"), 1, &["mkdir -p sysroot", "-L/extra"]);
    project.check(&format!("lit findings {DRIVER}"), 1, &["Failed"]);
    project.check("lit findings", 0, &["Passed"]);
    project.check("fuzz commands --cases 1 --toolchain vax", 2, &["--toolchain matches none of: linux-x86_64"]);
}

#[test]
fn the_text_of_a_crash_does_not_become_a_directive() {
    let message = "LLVM ERROR: UNSUPPORTED: true RUN:: false XFAIL: * FINDING-HAS: x";
    let project = create_wrapper(&format!("case \"$*\" in *musl*) echo '{message}' >&2; kill -ABRT $$;; esac"));
    project.check(&format!("fuzz commands --toolchain musl --cases 2 {DRIVER}"), 1, &["UNSUPPORTED: true"]);
    project.check(&format!("lit findings {DRIVER}"), 1, &["Failed: 1"]);
    project.check("lit findings", 0, &["Passed: 1"]);
}

#[test]
fn a_run_whose_cases_are_mostly_refused_is_not_clean() {
    let project = create_wrapper("case \"$*\" in *--target=[a-w]*) exit 69;; esac");
    project.check(&format!("fuzz commands --cases 32 {DRIVER}"), 2, &["skipped or refused"]);
    project.check(&format!("laws triples --quick {DRIVER}"), 2, &["refuses most of the cases"]);
}

#[test]
fn a_capture_does_not_contain_the_values_of_arguments() {
    let project = Project::with(&[]);
    let args = "--target=x86_64-linux-gnu -c -xc /dev/null -DKEY=secret -Wp,-DOTHER=secret -Xclang -DMORE=secret";
    project.check(&format!("sysroot capture --out seen.toml -- {args}"), 0, &[]);
    let manifest = project.read("seen.toml");
    assert!(manifest.contains("x86_64-linux-gnu") && !manifest.contains("secret"), "{manifest}");
}

#[test]
fn a_disagreement_is_reported_once() {
    let project = create_wrapper("case \"$*\" in *-fPIC*) set -- \"$@\" -fno-builtin;; esac");
    let command = format!("fuzz triples --cases 500 --out found --shipped-waivers --against reference {DRIVER}");
    project.check(&command, 1, &["Disagreements (", "-fPIC -c -x c /dev/null`: it adds `-fno-builtin`"]);
}
