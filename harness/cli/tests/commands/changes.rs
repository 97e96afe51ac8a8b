//! `drivecheck diff` and `bisect`, run as a user runs them, on scripts around the reference.

use crate::project::{Project, REFCC, format_database};

const TARGET: &str = "--target=x86_64-linux-gnu";

/// `'sh old'` is the reference, `'sh new'` has lost `-faddrsig`, and the others misbehave.
fn project() -> Project {
    Project::with(&[
        ("old", &format!("exec '{REFCC}' \"$@\"")),
        ("new", &format!("exec '{REFCC}' \"$@\" -fno-addrsig")),
        ("picky", &format!("case \"$*\" in *third.c*) exec sh \"${{0%/*}}/new\" \"$@\"; esac; exec '{REFCC}' \"$@\"")),
        ("crash", "kill -SEGV $$"),
        ("x.c", "int x;"),
    ])
}

#[test]
fn a_driver_equals_itself_and_a_lost_flag_is_a_finding() {
    let project = project();
    project.check(&format!("diff reference 'sh old' -- {TARGET} x.c"), 0, &["No change", "temporary files"]);
    project.check(&format!("diff 'sh old' 'sh new' -- {TARGET} -c x.c"), 1, &["`-faddrsig` is gone"]);
    project.check("diff reference no-such-driver -- x.c", 2, &["`no-such-driver` does not exist"]);
}

#[test]
fn a_crash_is_a_change_and_two_failures_are_not_equal() {
    let project = project();
    project.check("diff reference 'sh crash' -- -c x.c", 1, &["the driver now crashed"]);
    project.check("diff 'sh crash' 'sh crash' -- -c x.c", 2, &["Not compared", "SIGSEGV"]);
    project.check("diff true true -- -c x.c", 2, &["printed nothing"]);
    project.check("diff echo echo -- -c x.c", 2, &["neither driver printed a plan"]);
}

#[test]
fn a_database_is_grouped_by_change_and_left_as_it_was() {
    let project = project();
    project.write("flags.rsp", "\u{feff}-O2\r\n-c");
    project.write("kept.json", "mine");
    let commands =
        ["ccache clang -Wall @flags.rsp absent/y.c -MJ kept.json", "clang -fconserve-stack -c x.c", "nvcc k.cu"];
    project.write("db.json", &format_database(&commands));
    let expected = ["`-faddrsig` is gone, 2 commands", "-- -fconserve-stack -c x.c", "its compiler is nvcc", "unknown"];
    project.check("diff 'sh old' 'sh new' --compile-commands db.json", 1, &expected);
    project.check("diff 'sh old' 'sh old' --compile-commands db.json", 2, &["1 could not be compared"]);
    assert_eq!((project.read("kept.json"), project.read("x.c")), ("mine".into(), "int x;".into()));
    assert!(!project.0.path().join("absent").exists());
}

#[test]
fn only_a_bare_driver_answers_for_files_that_it_has_not_seen() {
    let project = project();
    project.write("db.json", &format_database(&["cc -c first.c", "cc -c second.c", "cc -c third.c"]));
    project.check("diff reference reference --compile-commands db.json", 0, &["Not planned: 1 command"]);
    project.check("diff reference 'sh picky' --compile-commands db.json", 1, &["in 1 of 3 commands"]);
}

#[test]
fn a_broken_or_empty_database_is_no_pass() {
    let project = Project::with(&[("cut.json", "[\n{},\n{\"file\": "), ("empty.json", "[]"), ("loop", "@loop")]);
    project.check("diff reference reference --compile-commands cut.json", 2, &["cut.json:3: EOF"]);
    project.check("diff reference reference --compile-commands empty.json", 2, &["No command was compared"]);
    project.check("diff reference reference -- @loop", 2, &["response files nest past"]);
}

#[test]
fn deep_sees_what_the_plan_does_not_show() {
    let project = project();
    let script = |width: u32| {
        format!(
            "case \"$*\" in *'-###'*) exec '{REFCC}' \"$@\";; *autocomplete*) echo -Wa;; *-fsyntax-only*) echo '    a: warning' >&2;;\n\
             *-dM*) echo '#define WIDTH {width}';;\n\
             *probe.ll*) echo 'define void @drivecheck_probe() #0 {{' >probe.ll; echo 'attributes #0 = {{ w{width} }}' >>probe.ll;;\n\
             *) exec '{REFCC}' \"$@\"; esac"
        )
    };
    project.write("a", &script(8));
    project.write("b", &script(1));
    project.check("diff 'sh a' 'sh b' -- -c x.c", 0, &[]);
    project.check("diff 'sh a' 'sh b' --deep -- -c x.c", 1, &["`WIDTH 8` is now `WIDTH 1`", "attribute `w8` is gone"]);
}

#[test]
fn a_waiver_accepts_its_change_and_is_reported_when_stale() {
    let project = project();
    let waiver = "[[waiver]]\ncheck = 'diff'\nmatch = '-faddrsig is gone'\nreleases = '22+'\nreason = 'Not needed.'\n";
    project.write("drivecheck-waivers.toml", &format!("version = 1\n{waiver}"));
    project.check("diff 'sh old' 'sh new' -v -- -c x.c", 0, &["Not needed."]);
    project.check("diff 'sh old' 'sh new' --no-waivers -- -c x.c", 1, &[]);
    project.check("diff 'sh old' 'sh old' -- -c x.c", 0, &["Stale waivers", "drivecheck-waivers.toml:2"]);
}

#[test]
fn bisect_names_the_first_driver_that_changes() {
    let project = project();
    project.write("t.c", &format!("// RUN: %clang -### {TARGET} -c %s 2>&1 | FileCheck %s\n// CHECK: -faddrsig\n"));
    let drivers = "reference 'sh old' 'sh new' 'sh old'";
    project.check(&format!("bisect {drivers} --test t.c"), 1, &["The first change is at sh new", "which fails"]);
    project.check(&format!("bisect {drivers} -- -c x.c"), 1, &["The first change is at sh new", "`-faddrsig` is gone"]);
    project.check("bisect reference 'sh old' --test t.c", 0, &["No change over 2 drivers"]);
    project.check("bisect true true --law opencl", 2, &["printed nothing"]);
    project.check("bisect true true -- -c x.c", 2, &["printed nothing"]);
}
