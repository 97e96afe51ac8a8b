//! `refcc` as a build runs it, with scripts for the compiler and the linker, and the commands built on it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::project::{Project, REFCC, assert_output};

/// A project whose `-cc1` and linker are these scripts.
fn installation(compiler: &str, linker: &str) -> Project {
    let project = Project::with(&[("a.c", ""), ("temporary/.keep", "")]);
    let root = project.0.path().display();
    project.write("profile.toml", &format!("command = '{root}/bin/clang'\nexecutable = '{root}/bin/clang'\n"));
    for (name, script) in [("bin/clang", compiler), ("bin/ld", linker)] {
        project.write(name, &format!("#!/bin/sh\necho {name} >> log\n{script}\n"));
        fs::set_permissions(project.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    project
}

fn refcc(project: &Project, arguments: &str) -> duct::Expression {
    duct::cmd(REFCC, arguments.split(' '))
        .dir(project.0.path())
        .env("REFCC_PROFILE", "profile.toml")
        .env("TMPDIR", project.0.path().join("temporary"))
        .stderr_to_stdout()
        .stdout_capture()
        .unchecked()
}

fn temporaries(project: &Project) -> usize {
    fs::read_dir(project.0.path().join("temporary")).unwrap().count() - 1
}

#[test]
fn jobs_run_in_order_and_leave_no_temporaries() {
    let project = installation("", "ls temporary > seen");
    assert_output(&refcc(&project, "-Bbin a.c").run().unwrap(), 0, &[]);
    assert_eq!(project.read("log"), "bin/clang\nbin/ld\n");
    assert!(project.read("seen").starts_with("a-"));
    assert_eq!(temporaries(&project), 0);
}

#[test]
fn a_failed_compile_stops_the_link() {
    let project = installation("exit 1", "");
    assert_output(&refcc(&project, "-Bbin a.c").run().unwrap(), 1, &[]);
    assert_eq!(project.read("log"), "bin/clang\n");
}

#[test]
fn a_failed_link_gives_its_status_and_loses_its_output() {
    let project = installation("", "echo half > a.out; exit 7");
    assert_output(&refcc(&project, "-Bbin a.c").run().unwrap(), 7, &["linker command failed with exit code 7"]);
    assert!(!project.0.path().join("a.out").exists());
}

#[test]
fn an_interrupt_ends_the_job_and_removes_its_files() {
    let project = installation("", "echo half > a.out; kill -INT $PPID; exec sleep 600");
    let handle = refcc(&project, "-Bbin a.c").start().unwrap();
    let output = handle.wait_timeout(Duration::from_secs(300)).unwrap().expect("refcc ends");
    assert!(!output.status.success());
    assert!(!project.0.path().join("a.out").exists());
    assert_eq!(temporaries(&project), 0);
}

#[test]
fn a_loose_device_library_is_refused() {
    let (project, command) = (installation("", ""), "-### -Bbin -x hip a.c -nogpuinc -nogpulib -L. -lown");
    assert_output(&refcc(&project, command).run().unwrap(), 0, &[]);
    project.write("libbc--lown.a", "");
    assert_output(&refcc(&project, command).run().unwrap(), 69, &["the loose device library './libbc--lown.a'"]);
}

#[test]
fn printing_a_plan_runs_nothing() {
    let project = installation("", "");
    assert_output(&refcc(&project, "-### -Bbin a.c").run().unwrap(), 0, &["\"-cc1\"", "bin/ld\""]);
    assert!(!project.0.path().join("log").exists());
}

#[test]
fn a_bad_profile_is_named_with_its_line() {
    let project = installation("", "");
    project.write("profile.toml", "format = 1\npie = true\n");
    assert_output(&refcc(&project, "a.c").run().unwrap(), 2, &["profile.toml", "line 2", "unknown field `pie`"]);
}

#[test]
fn explain_gives_causes_and_fates() {
    let project = Project::with(&[("a.c", "")]);
    let expected = ["-vectorize-loops", "overridden", "-L."];
    project.check("explain -- --target=x86_64-linux-gnu -O1 -O2 -L. -c a.c", 0, &expected);
    project.check("explain -- --no-such-option a.c", 1, &["unknown argument"]);
}

#[test]
fn a_profile_learns_the_settings_that_a_driver_runs_with() {
    let project = installation("", "");
    project.write("profile.toml", &(project.read("profile.toml") + "pie-on-linux = false\nlinker-build-id = true\n"));
    project.write(
        "cc",
        &format!("#!/bin/sh\nREFCC_PROFILE='{}/profile.toml' exec '{REFCC}' \"$@\"\n", project.0.path().display()),
    );
    fs::set_permissions(project.0.path().join("cc"), fs::Permissions::from_mode(0o755)).unwrap();
    project.check("profile ./cc", 0, &["pie-on-linux = false", "linker-build-id = true", "patches = []"]);
    for patch in
        driver::VendorPatch::ALL.into_iter().filter(|&patch| patch != driver::VendorPatch::CaseInsensitiveExeSuffix)
    {
        let patches = format!("patches = [\"{}\"]", patch.name());
        project.write("profile.toml", &patches);
        project.check("profile ./cc", 0, &[&patches, "\nsysroot = \"\""]);
    }
    project.check("profile true", 2, &["the driver `true`"]);
}

#[test]
fn condas_sysroot_counts_only_for_a_build_that_reads_it() {
    let files = [
        ("a.c", ""),
        ("iPhoneOS15.0.sdk/.keep", ""),
        ("conda.toml", "conda-sysroot = true"),
        ("up.toml", "format = 1"),
    ];
    let project = Project::with(&files);
    let sdk = format!("{}/iPhoneOS15.0.sdk", project.0.path().display());
    let explain = |profile: &str, arguments: &str| {
        let command = project.command(&format!("explain -- a.c {arguments}")).env("REFCC_PROFILE", profile);
        let output = command.env("CONDA_BUILD_SYSROOT", &sdk).env("SDKROOT", "/missing").run().unwrap();
        assert_output(&output, 0, &["-triple"]);
        String::from_utf8(output.stdout).unwrap()
    };
    let linux = explain("conda.toml", "--target=x86_64-linux-gnu");
    assert!(linux.contains(&format!("--sysroot={sdk}")) && linux.contains("CONDA_BUILD_SYSROOT"), "{linux}");
    assert!(explain("conda.toml", "--target=arm64-apple-darwin").contains("arm64-apple-ios15.0.0"));
    assert!(!explain("conda.toml", "--target=x86_64-linux-gnu --sysroot=/other").contains(&sdk));
    assert!(!explain("up.toml", "--target=arm64-apple-darwin").contains(&sdk));
}

#[test]
fn jobs_run_and_clean_up_in_the_working_directory() {
    let project = installation("exit 1", "echo linked > app");
    ["x.o", "sub/x.o", "sub/bad.c", "sub/b.o"].into_iter().for_each(|name| project.write(name, "kept"));
    assert_output(&refcc(&project, "-working-directory sub -c bad.c -o x.o").run().unwrap(), 1, &[]);
    assert_eq!(project.read("x.o"), "kept");
    assert!(!project.0.path().join("sub/x.o").exists());
    assert_output(&refcc(&project, "-working-directory sub -B../bin b.o -o app").run().unwrap(), 0, &[]);
    assert_eq!(project.read("sub/app"), "linked\n");
    assert!(!project.0.path().join("app").exists());
}

#[test]
fn latin_1_directory_or_variable_is_refused_when_the_plan_depends_on_it() {
    let project = installation("", "");
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9");
    let directory = project.0.path().join(name);
    fs::create_dir(&directory).unwrap();
    let check = |command: duct::Expression, status: i32, expected: &str| {
        let output = command.env("REFCC_PROFILE", "").stderr_to_stdout().stdout_capture().unchecked().run().unwrap();
        assert_output(&output, status, &[expected]);
    };
    let compile = duct::cmd!(REFCC, "-###", "-c", "-xc", "/dev/null");
    check(compile.dir(&directory), 69, "not UTF-8");
    check(compile.env("CPATH", name), 69, "not UTF-8");
    check(compile.env("LIBRARY_PATH", name), 0, "-cc1");
    check(duct::cmd!(REFCC, "-###", "/dev/null").env("PATH", &directory), 69, "not UTF-8");
}

#[test]
fn failed_cuda_device_compile_cancels_the_other_jobs() {
    let project = installation("exit 1", "");
    let command = "-xcuda -fsyntax-only a.c -nogpuinc -nogpulib --offload-arch=sm_70,sm_80";
    assert_output(&refcc(&project, command).run().unwrap(), 1, &[]);
    assert_eq!(project.read("log"), "bin/clang\n");
}

#[test]
fn driver_only_quotes_the_job_line() {
    let project = installation("", "");
    assert_output(&refcc(&project, "-c -fdriver-only -v a.c").run().unwrap(), 0, &["\"-cc1\" \"-triple\""]);
    assert!(!project.0.path().join("log").exists());
}

#[test]
fn explain_names_the_file_of_an_argument_and_the_origin_of_link_arguments() {
    let project = Project::with(&[("a.c", ""), ("link.rsp", "-static"), ("level.cfg", "-O2")]);
    let expected = [
        "the argument -static in the response file /",
        "the argument -O2 in the configuration file /",
        "link.rsp)",
        "the C library",
        "; depends on -static",
    ];
    project.check("explain -- --target=x86_64-linux-gnu @link.rsp --config=./level.cfg a.c", 0, &expected);
    let json = project.command("explain --format json -- --target=x86_64-linux-gnu -static -c -lm a.c").run().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json.stdout).unwrap();
    assert_eq!(json["diagnostics"][0]["depends_on"], serde_json::json!(["-c", "-lm"]));
}

#[test]
fn explain_checks_a_vendor_build_against_its_real_plan() {
    let project =
        installation(&format!("unset REFCC_PROFILE; '{REFCC}' \"$@\" 2>&1 | sed s/arm1176jzf-s/vendor-cpu/ >&2"), "");
    // A driver that is asked for a plan cannot write the log.
    project.write("bin/clang", &project.read("bin/clang").replace(">> log", "> /dev/null"));
    let command = "explain -- --target=arm-linux-gnueabihf -c a.c";
    let output = project.command(command).env("REFCC_PROFILE", "profile.toml").run().unwrap();
    assert_output(&output, 0, &["CPU               vendor-cpu", "unexplained", "absent: only the reference"]);
    project.write("bin/clang", &format!("#!/bin/sh\nexec '{REFCC}' \"$@\" -fno-addrsig -Xclang -vendor-flag\n"));
    project.check("explain --driver bin/clang -- -O2 -c a.c", 0, &["-vendor-flag", "unexplained", "the argument -O2"]);
    project.write("profile.toml", "banner = 'Debian clang version 22.1.8'\ncommand = '/missing/clang'\n");
    let output = project.command(command).env("REFCC_PROFILE", "profile.toml").run().unwrap();
    assert_output(&output, 2, &["vendor's build", "/missing/clang"]);
}
