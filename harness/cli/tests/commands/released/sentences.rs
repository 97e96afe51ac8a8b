//! The finding sentences, which stored waivers match. Each file in `waivers/` lists one pattern on a line.

use super::{format_wrapper, get_fixture_path, run_drivecheck};
use crate::project::Project;

/// Writes a waiver for each pattern, and asserts that together they cover every finding and that each one is used.
#[track_caller]
fn check_sentences(project: &Project, fixture_name: &str, check: &str, commands: &[&str]) {
    let patterns = std::fs::read_to_string(get_fixture_path(&format!("waivers/{fixture_name}.txt"))).unwrap();
    let format_waiver = |(index, pattern)| {
        format!(
            "[[waiver]]\ncheck = '{check}'\nmatch = '''{pattern}'''\nreleases = 'all'\nreason = 'reason-{index}.'\n"
        )
    };
    let waivers: String = patterns.lines().enumerate().map(format_waiver).collect();
    project.write("drivecheck-waivers.toml", &format!("version = 1\n{waivers}"));
    let run = |command: &&str| run_drivecheck(project, &command.replace("JSON", "--format json"), 0);
    let reports: String = commands.iter().map(run).collect();
    let unused = patterns.lines().enumerate().filter(|(index, _)| !reports.contains(&format!("reason-{index}.")));
    assert_eq!(unused.collect::<Vec<_>>(), [], "{reports}");
}

/// A driver that prints `plan` for `x.c`, and is the reference for every other command.
fn format_fixed_driver(plan: &str) -> String {
    format_wrapper(&format!("case \"$*\" in *x.c*) cat >&2 <<'END'\n{plan}\nEND\nexit;; esac"))
}

#[test]
fn sentences_of_changed_plans_remain() {
    let old = r#"Thread model: posix
clang: warning: old text
 "clang" "-cc1" "-main-file-name" "x.c" "-O2" "-faddrsig" "-nogpulib" "-fsanitize=null,vptr" "-target-feature" "+avx" "-I" "a" "-I" "b" "-fdebug-compilation-dir=/build" "-o" "/tmp/x-123abc.o" "-x" "c" "x.c"
 "fatbinary" "--create" "k.fatbin" "--image=profile=compute_80,file=/tmp/x-123abc.o"
 "objcopy" "x.dwo"
 "ld" "-o" "a.out" "/tmp/x-123abc.o""#;
    let new = r#"Thread model: single
clang: warning: new text
 "clang" "-cc1" "-main-file-name" "x.c" "-O3" "-fcommon" "--no-offloadlib" "-fsanitize=null,bool" "-target-feature" "-avx" "-I" "b" "-I" "a" "-fdebug-compilation-dir=/build" "-fcoverage-compilation-dir=/build" "-o" "/tmp/x-123abc.o" "-x" "c" "x.c"
 "fatbinary" "--create" "k.fatbin"
 "as" "y.s"
 "ld.lld" "-o" "a.out" "/tmp/x-123abc.o""#;
    let project = Project::with(&[("old", &format_fixed_driver(old)), ("new", &format_fixed_driver(new)), ("x.c", "")]);
    check_sentences(&project, "plans", "diff", &["diff 'sh old' 'sh new' JSON -- x.c"]);
}

#[test]
fn sentences_of_failed_drivers_remain() {
    let format_driver = |action: &str| format_wrapper(&format!("case \"$*\" in *x.c*) {action};; esac"));
    let project = Project::with(&[
        ("crash", &format_driver("kill -SEGV $$")),
        ("hang", &format_driver("exec sleep 60")),
        ("silent", &format_driver("exit 3")),
        ("error", &format_driver("echo 'clang: error: no' >&2; exit 1")),
        ("x.c", ""),
    ]);
    let commands = [
        "diff reference 'sh crash' JSON -- -c x.c",
        "diff 'sh crash' reference JSON -- -c x.c",
        "diff reference 'sh hang' --deadline 2 JSON -- -c x.c",
        "diff reference 'sh silent' JSON -- -c x.c",
        "diff reference 'sh error' JSON -- -c x.c",
    ];
    check_sentences(&project, "failures", "diff", &commands);
}

#[test]
fn sentences_of_laws_remain() {
    let defects = r#"case "$*" in
*mingw32*) [ -d /opt/rocm ];;
*windows*cuda-host-only*-to-zero*) set -- "$@" -fno-builtin;;
*windows*-fcuda-flush-denormals-to-zero*) set -- "$@" -fno-gpu-flush-denormals-to-zero;;
*linux*-fno-cuda-flush-denormals-to-zero) set -- "$@" -fgpu-flush-denormals-to-zero;;
esac"#;
    let triple_defects = r#"case "$*" in
*linux*-print-target-triple*) echo "${2#--target=}x"; exit;;
*-print-effective-triple*) echo lanai; exit;;
*=arm64*|*=amd64*|*=ppc*) set -- "$@" -fno-builtin;;
*haiku*) kill -SEGV $$;;
esac"#;
    let repetition_defect =
        r#"for arg; do case " $* " in *" $arg $arg "*) set -- "$@" -fno-addrsig; break;; esac; done"#;
    let [gpu, triples, repeat] = [defects, triple_defects, repetition_defect].map(format_wrapper);
    let project = Project::with(&[("gpu", &gpu), ("triples", &triples), ("repeat", &repeat)]);
    let commands = [
        "laws flags --quick JSON",
        "laws lazy ftz --quick --driver 'sh gpu' JSON",
        "laws triples --quick --driver 'sh triples' JSON",
        "fuzz flags --cases 40 --shipped-waivers --driver 'sh repeat' JSON",
    ];
    check_sentences(&project, "laws", "laws", &commands);
}

#[test]
fn sentences_of_disagreements_remain() {
    let defects = r#"case "$*" in
*=x86_64-linux-gnu*) ;;
*=x86_64*) set -- "$@" -fno-builtin;;
*=arm*) echo 'clang: warning: extra text' >&2;;
*=mips*) set -- "$@" --target=x86_64;;
esac"#;
    let project = Project::with(&[("new", &format_wrapper(defects))]);
    let commands = [
        "fuzz triples --cases 60 --shipped-waivers --driver 'sh new' --against reference JSON",
        "fuzz triples --cases 60 --shipped-waivers --driver reference --against 'sh new' JSON",
    ];
    check_sentences(&project, "disagreements", "fuzz", &commands);
}
