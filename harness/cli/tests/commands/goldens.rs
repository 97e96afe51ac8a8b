//! `drivecheck golden`, run as a user runs it.

use crate::project::{Project, assert_output};
use crate::wrappers::{commit_all, create_project, format_output_filter, format_wrapper, list_changed_files};

const COMMANDS: &str = "golden/starter/commands.toml";

fn create_suite(topics: &str) -> Project {
    let project = create_project();
    project.check(&format!("init --topic {topics} --no-workflows --driver 'sh old'"), 0, &[]);
    project
}

fn edit_file(project: &Project, name: &str, from: &str, to: &str) {
    assert!(project.read(name).contains(from));
    project.write(name, &project.read(name).replace(from, to));
}

#[test]
fn a_mismatch_shows_its_diff_and_how_to_bless_it() {
    let project = create_suite("starter");
    project.check("golden check --driver 'sh new'", 1, &["-  -faddrsig", "drivecheck golden bless --driver 'sh new'"]);
    project.check("golden check --driver true", 2, &["printed nothing"]);
    let before = project.read("golden/starter/compile.plan");
    project.check("golden bless", 2, &["never from the reference"]);
    let in_ci = duct::cmd!(crate::project::PROGRAM, "golden", "bless", "--driver", "sh new").dir(project.0.path());
    let in_ci = in_ci.env("CI", "true").stderr_to_stdout().stdout_capture().unchecked();
    assert_output(&in_ci.run().unwrap(), 2, &["CI never writes"]);
    project.check("golden bless --driver 'sh new'", 0, &["3 rewritten"]);
    assert_eq!(project.read("golden/starter/compile.plan"), before.replace("  -faddrsig\n", ""));
}

#[test]
fn an_orphan_and_a_missing_golden_fail_until_they_are_blessed() {
    let project = create_suite("starter");
    edit_file(&project, COMMANDS, "link =", "program =");
    project.check("golden check", 1, &["1 missing, 1 orphaned"]);
    project.check("golden bless --driver 'sh old'", 0, &["1 recorded, 1 removed", "Removed orphans", "`starter/link`"]);
    project.check("golden check", 0, &[]);
}

#[test]
fn bless_removes_and_overwrites_only_its_own_goldens() {
    let project = create_suite("starter");
    let golden = project.read("golden/starter/link.plan");
    let foreign_files = [
        ("docs/roadmap.plan", "Ship it."),
        ("docs/example.plan", &golden),
        ("golden/starter/notes.plan", "Mine."),
        ("elsewhere/linked.plan", &golden),
    ];
    foreign_files.iter().for_each(|(name, text)| project.write(name, text));
    std::os::unix::fs::symlink("../elsewhere", project.0.path().join("golden/link")).unwrap();
    std::os::unix::fs::symlink("../../docs/example.plan", project.0.path().join("golden/starter/alias.plan")).unwrap();
    project.check("golden bless . --driver 'sh new'", 0, &["3 goldens: 3 rewritten."]);
    project.check("golden bless golden --driver 'sh old'", 0, &["3 goldens: 3 rewritten."]);
    edit_file(&project, COMMANDS, "link =", "notes =");
    project.check("golden bless --driver 'sh old'", 2, &["nothing was written", "notes.plan:1"]);
    foreign_files.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

#[test]
fn bless_writes_nothing_for_a_broken_driver_or_another_release() {
    let project = create_suite("starter");
    edit_file(&project, COMMANDS, "version = 1", "version = 1\nreleases = '22'");
    commit_all(&project);
    let check = |script: &str, expected: &str| {
        project.write("driver", script);
        project.check("golden bless --driver 'sh driver'", 2, &["nothing was written", expected]);
        assert_eq!(list_changed_files(&project, "golden"), [""; 0]);
    };
    let reject = "echo 'clang: error: no license' >&2; exit 1";
    check(reject, "no license");
    check(&format_wrapper(&format!("case \"$*\" in *--sysroot*) {reject};; esac")), "rejects 3 of 3 commands");
    check(&format_wrapper("case \"$*\" in *-O2*) kill -SEGV $$;; esac"), "for starter/compile, the driver crashed");
    check(&format_output_filter("s/version 22/version 19/; s/\"-faddrsig\" //"), "the driver's release is 19");
}

#[test]
fn check_uses_the_only_suite_below_the_current_directory() {
    let project = create_project();
    project.check("init tests --topic starter --driver 'sh new'", 0, &[]);
    project.check("golden check --driver 'sh new'", 0, &["Goldens: tests/golden", "3 unchanged"]);
    project.check("golden bless --driver 'sh old'", 2, &["to bless tests/golden, name it"]);
    project.check("golden check --built-in --filter ^darwin/", 0, &["Goldens: built in"]);
    project.check("init more --topic starter", 0, &[]);
    project.check("golden check", 2, &["more/golden tests/golden"]);
}

#[test]
fn a_number_sign_does_not_start_a_comment() {
    let project = create_suite("starter");
    edit_file(&project, COMMANDS, "-O2 -c main.c", "-c main.c -I #1 -O3");
    project.check("golden bless --driver 'sh old'", 0, &[]);
    let golden = project.read("golden/starter/compile.plan");
    assert!(golden.contains("  -I #1\n") && golden.contains("  -O3\n"), "{golden}");
}

#[test]
fn a_new_default_changes_the_base_alone_and_the_review_shows_whole_plans() {
    let project = create_suite("linux");
    commit_all(&project);
    project.check("golden review", 0, &["unchanged"]);
    project.check("golden review --base no-such-commit", 2, &["git cannot read `no-such-commit`"]);
    project.write("patched", &format_output_filter(r#"s/"-ferror-limit" "19"/& "-fnew"/"#));
    project.check("golden bless --filter ^linux/ --driver 'sh patched'", 0, &["rewritten"]);
    assert_eq!(list_changed_files(&project, "golden"), ["golden/linux/base.plans"]);
    project.check("golden review --out out", 1, &["`-fnew` is new"]);
    assert!(project.read("out/review.md").contains("`-fnew` is new"));
    let page = project.read("out/review.html");
    assert!(page.contains("<mark>-fnew</mark>") && page.contains("-disable-free"));
}

#[test]
fn a_topic_keeps_a_plan_for_each_release() {
    let project = create_suite("starter");
    edit_file(&project, COMMANDS, "version = 1", "version = 1\nreleases = '21-22'\nper-release = true");
    project.check("golden bless --driver 'sh old' --release 21", 0, &["3 recorded"]);
    project.check("golden check --driver 'sh new'", 1, &["3 missing"]);
    project.check("golden bless --driver 'sh new'", 0, &["3 recorded"]);
    assert!(project.read("golden/starter/compile.plan").contains("\n[21]   -faddrsig\n"));
    project.check("golden check --driver 'sh old' --release 21", 0, &["3 unchanged"]);
    project.check("golden check --driver 'sh new'", 0, &["3 unchanged"]);
    project.check("golden check --driver 'sh old'", 1, &["`-faddrsig` is new"]);
    project.check("golden check --release 23", 2, &["3 skipped", "recorded for clang 21-22"]);
    commit_all(&project);
    project.check("golden bless --driver 'sh old'", 0, &["3 rewritten"]);
    project.check("golden review -v", 1, &["`starter/link (clang 22)`", "3 goldens: 3 changed."]);
    edit_file(&project, "golden/starter/link.plan", "status: 0", "<<<<<<< HEAD");
    project.check("golden bless --driver 'sh new'", 2, &["nothing was written", "link.plan:3"]);
}
