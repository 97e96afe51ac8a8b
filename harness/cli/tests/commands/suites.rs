//! `drivecheck conformance`, `lit`, `filecheck` and `sysroot`, run as a user runs them.

use std::time::Duration;

use crate::project::{PROGRAM, Project, assert_output};

fn three_tests() -> Project {
    Project::with(&[
        ("s/a.c", "RUN: %clang hello | FileCheck %s\nCHECK: hello"),
        ("s/b.c", "RUN: %clang goodbye | FileCheck %s\nCHECK: good-bye"),
        ("s/c.c", "XFAIL: *\nRUN: false"),
    ])
}

#[test]
fn a_failure_shows_its_lines_and_how_to_repeat_it() {
    let expected = ["FAIL: s :: b.c", "RUN: at line 1", "CHECK: good-bye", "goodbye", "To reproduce:", "Passed"];
    three_tests().check("lit --driver echo s", 1, &expected);
}

#[test]
fn the_flags_select_tests_and_set_the_status() {
    let project = three_tests();
    let check =
        |flags: &str, status, expected| project.check(&format!("lit s --driver echo {flags}"), status, &[expected]);
    check("-sv -j1 --filter-out B.c", 0, "2 of 3 tests, 1 workers");
    check("--num-shards 3 --run-shard 2", 1, "1 of 3 tests");
    check("--num-shards 3 --run-shard 4", 2, "between 1 and --num-shards");
    check("--filter zz", 2, "filter did not match");
    check("--filter zz --allow-empty-runs", 0, "filter did not match");
    check("--ignore-fail", 0, "Failed Tests (1)");
    check("--xfail b.c", 0, "Expectedly Failed: 2");
    check("--xfail b.c --xfail-not 's :: c.c'", 1, "FAIL: s :: c.c");
    check("--exclude-xfail --show-excluded", 1, "Excluded Tests (1):\n  s :: c.c");
    check("--order lexical -j1 --max-failures 1", 1, "Skipped: 1");
    let from_variable = project.command("lit s --driver echo").env("LIT_OPTS", "--filter 'a[.]c'").run().unwrap();
    assert_output(&from_variable, 0, &["1 of 3 tests"]);
}

#[test]
fn results_are_written_as_json_and_xml() {
    let project = three_tests();
    project.check("lit s --driver echo -q -o r.json --xunit-xml-output r.xml", 1, &[]);
    assert!(project.read("r.json").contains(r#""code": "XFAIL""#));
    assert!(project.read("r.xml").contains(r#"tests="3" failures="1""#));
}

#[test]
fn a_job_that_cannot_be_done_is_status_two() {
    let project = Project::with(&[("s/a.c", "RUN: true"), ("empty/notes.c", "int x;")]);
    project.check("lit s --driver no-such-driver", 2, &["`no-such-driver` does not exist"]);
    project.check("lit empty", 2, &["did not discover any tests"]);
    project.check("lit absent.c", 2, &["absent.c"]);
    project.check("sysroot unpack cuda-window", 2, &["did you mean `cuda-windows`?"]);
}

#[test]
fn a_suite_has_its_own_sysroots_and_parameters() {
    let project = Project::with(&[
        ("s/drivecheck.toml", "version = 1"),
        ("s/sysroots/own.toml", "version = 1\ninclude = [{ sysroot = 'rocm' }]\ncontents = { note = 'mine' }"),
        ("s/deep/a.c", "RUN: ls %{sysroot:own}/opt/rocm\nRUN: grep %{word} %{sysroot:own}/note"),
    ]);
    project.check("lit s --driver echo -Dword=mine", 0, &[]);
    project.check("lit s --driver echo -Dword=yours", 1, &[]);
}

#[test]
fn every_built_in_sysroot_unpacks() {
    let project = Project::with(&[]);
    let list = project.command("sysroot list").read().unwrap();
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        project.check(&format!("sysroot unpack {name}"), 0, &[name]);
    }
    assert!(project.read("cuda-linux/usr/local/cuda/include/cuda.h").contains("12060"));
}

#[test]
fn ctrl_c_ends_the_run_with_a_summary() {
    let project = Project::with(&[("s/a.c", "RUN: sh -c 'touch \"$0\"; sleep 100' %S/started")]);
    let run = project.command("lit s --driver echo").start().unwrap();
    while !project.0.path().join("s/started").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    duct::cmd!("sh", "-c", format!("kill -INT {}", run.pids()[0])).run().unwrap();
    assert_output(run.wait().unwrap(), 2, &["Skipped: 1", "interrupted"]);
}

#[test]
fn under_the_name_filecheck_it_is_filecheck() {
    let project = Project::with(&[("checks", "CHECK: a")]);
    let link = project.0.path().join("FileCheck");
    std::os::unix::fs::symlink(PROGRAM, &link).unwrap();
    for (input, status) in [("a", 0), ("b", 1), ("", 2)] {
        let command = duct::cmd!(&link, "checks").dir(project.0.path()).stdin_bytes(input);
        assert_output(&command.stderr_null().unchecked().run().unwrap(), status, &[]);
    }
}

#[test]
fn no_file_of_the_corpus_passes_on_a_driver_that_does_nothing_useful() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
    for driver in ["true", "false", "echo"] {
        let text = Project::with(&[]).command(&format!("lit --driver {driver} '{corpus}'")).read().unwrap();
        assert!(text.contains("Failed") && !text.contains("Passed"), "{driver}: {text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn tests_that_hang_flood_or_leave_children_do_not_stop_the_run() {
    let project = Project::with(&[
        ("s/a-hangs.c", "RUN: sleep 600"),
        ("s/b-floods.c", "RUN: yes"),
        ("s/c-leaves.c", "RUN: sh -c 'sleep 600 &'"),
        ("s/d-escapes.c", "RUN: sh -c 'setsid sh -c \"touch up; exec sleep 600\" & until [ -e up ]; do :; done'"),
    ]);
    project.check("lit s --driver echo --filter hangs --timeout 1", 1, &["TIMEOUT: s :: a-hangs.c"]);
    let expected = [
        "more than the output limit",
        "c-leaves.c: line 1: a command left",
        "left these running",
        "PASS: s :: d-escapes.c",
    ];
    project.check("lit s --driver echo --filter-out hangs", 1, &expected);
}
