//! lit's flags, on suites that need no Python.

use crate::project::{PROGRAM, Project, assert_output};

fn create_project() -> Project {
    Project::with(&[
        ("s/a.c", "REQUIRES: shell || {{x.*}}\nRUN: true"),
        ("s/b.c", "RUN: false"),
        ("s/c.c", "UNSUPPORTED: symlinks\nRUN: true"),
        ("flags", "--filter\na.c\n"),
    ])
}

#[test]
fn flags_change_verdicts_and_listings() {
    let project = create_project();
    for (flags, status, expected) in [
        ("--no-execute", 0, "PASS: s :: b.c"),
        ("--unsupported b.c", 0, "UNSUPPORTED: s :: b.c"),
        ("--unsupported-not 's :: c.c'", 1, "PASS: s :: c.c"),
        ("--show-suites", 0, "s - 3 tests"),
        ("--show-used-features", 0, "shell symlinks {{x.*}}\n"),
        ("--time-tests=1 -r", 1, "Failed Tests (1):\n  s/b.c"),
        ("--max-retries-per-test 2", 1, "3 of 3 attempts"),
        ("-q --no-terse-summary", 1, "Testing Time"),
        ("@flags", 0, "1 of 3 tests"),
        ("--update-tests", 2, "applies only to lit.cfg.py suites"),
    ] {
        project.check(&format!("lit s --driver echo {flags}"), status, &[expected]);
    }
}

#[test]
fn report_files_are_written() {
    let project = create_project();
    project.check("lit s --driver echo --resultdb-output db.json --time-trace-output trace.json", 1, &[]);
    assert!(project.read("db.json").contains(r#""status": "FAIL""#));
    assert_eq!(project.read("trace.json").matches(r#""ph": "X""#).count(), 2);
    project.write("reports/r.json", "earlier");
    project.check("lit s --driver echo -o reports/r.json --use-unique-output-file-name", 1, &[]);
    assert_eq!(project.read("reports/r.json"), "earlier");
    assert_eq!(project.0.path().join("reports").read_dir().unwrap().count(), 2);
}

#[test]
fn shard_report_lists_only_its_own_tests() {
    let project = create_project();
    project.check("lit s --driver echo --num-shards 3 --run-shard 1 --xunit-xml-output r.xml", 0, &[]);
    assert_eq!(project.read("r.xml").matches("<testcase ").count(), 1);
}

#[test]
fn max_time_stops_a_running_test() {
    Project::with(&[("s/a.c", "RUN: sleep 600")]).check("lit s --driver echo --max-time 1", 0, &["Skipped: 1"]);
}

#[test]
fn under_the_name_lit_it_is_lit() {
    let project = create_project();
    for name in ["lit", "llvm-lit"] {
        let link = project.0.path().join(name);
        std::os::unix::fs::symlink(PROGRAM, &link).unwrap();
        let command =
            duct::cmd!(&link, "-sv", "--driver=echo", "s").dir(project.0.path()).env("TMPDIR", project.0.path());
        assert_output(&command.stdout_capture().unchecked().run().unwrap(), 1, &["FAIL: s :: b.c"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn failure_in_a_noexec_temp_directory_names_the_cause() {
    let project = Project::with(&[("s/a.c", "RUN: cp /bin/true %t && %t"), ("tmp/.keep", "")]);
    let script =
        "mount -t tmpfs -o noexec tmpfs tmp && echo mounted && TMPDIR=$PWD/tmp exec \"$0\" lit --driver echo s";
    let command =
        duct::cmd!("unshare", "--map-root-user", "--mount", "sh", "-c", script, PROGRAM).dir(project.0.path());
    match command.stderr_to_stdout().stdout_capture().unchecked().run() {
        Ok(output) if output.stdout.starts_with(b"mounted") => assert_output(&output, 2, &["TMPDIR is mounted noexec"]),
        _ => eprintln!("this system has no unprivileged mount namespaces"),
    }
}
