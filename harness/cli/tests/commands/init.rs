//! `drivecheck init`, and the suite that it creates.

use crate::wrappers::{commit_all, create_project, format_wrapper};

#[test]
fn a_new_suite_passes_and_is_never_overwritten() {
    let project = create_project();
    project.check("init --driver true", 2, &["nothing was written"]);
    project.check("init --topic cuba", 2, &["no topic is named `cuba`", "cuda"]);
    project.check("init", 0, &["golden/starter/link.plan", "golden/sweep/ ("]);
    project.check("conformance . --filter '^(first|starter/|cuda/|sweep/01)'", 0, &["corpus: 1 passed"]);
    project.check("init", 2, &["exists already"]);
}

#[test]
fn a_suite_gates_a_change_until_it_is_blessed() {
    let project = create_project();
    project.check("init tests --topic hip --driver 'sh old'", 0, &[]);
    project.check("conformance tests --driver 'sh old'", 0, &["12 checks"]);
    project.check("conformance tests --driver 'sh new'", 1, &["`-faddrsig` is gone", "golden bless tests/golden"]);
    project.check("golden bless tests/golden --driver 'sh new'", 0, &[]);
    project.check("conformance tests --driver 'sh new'", 0, &[]);
    project.check("conformance tests/golden", 2, &["neither a `corpus` nor a `golden` directory"]);
}

#[test]
fn a_command_that_crashes_the_driver_is_left_out_and_listed() {
    let project = create_project();
    project.write("driver", &format_wrapper("case \"$*\" in *-shared*) kill -SEGV $$;; esac"));
    project.check("init --topic linux --driver 'sh driver'", 0, &["Not recorded", "the driver crashed"]);
    project.check("conformance . --driver 'sh driver'", 0, &[]);
}

#[test]
fn the_commands_of_a_build_are_recorded_once_each_and_without_local_details() {
    let project = create_project();
    let root = project.0.path().canonicalize().unwrap();
    let create_entry = |(source, flag): (&str, &str)| {
        let source = root.join("src").join(source);
        let arguments = serde_json::json!(["cc", flag, "-DKEY=secret", "-I", root.join("include"), "-c", source]);
        serde_json::json!({ "directory": root.join("build"), "file": source, "arguments": arguments })
    };
    let entries = [("a.c", "-O2"), ("b.c", "-O2"), ("c.c", "-g")].map(create_entry);
    project.write("build/compile_commands.json", &serde_json::json!(entries).to_string());
    project.check("init tests --compile-commands build --driver 'sh old'", 0, &["5 goldens"]);
    let commands = project.read("tests/golden/build/commands.toml");
    assert!(commands.contains("-O2 -DKEY=... -I ./include -c a.c") && !commands.contains("b.c"), "{commands}");
    project.check("conformance tests --driver 'sh new' --filter ^build/", 1, &["2 failed"]);
}

#[test]
fn the_workflows_go_to_the_root_of_the_repository() {
    let project = create_project();
    commit_all(&project);
    project.write(".github/workflows/drivecheck-nightly.yml", "mine");
    project.check("init 'my tests' --topic starter --driver 'sh old'", 0, &["Kept, because they exist (1)"]);
    let workflow = project.read(".github/workflows/drivecheck.yml");
    assert!(workflow.contains(r#"args: "conformance './my tests' --driver 'sh ./old'""#), "{workflow}");
    assert!(project.read(".github/actions/drivecheck/action.yml").contains("drivecheck github run"));
    assert_eq!(project.read(".github/workflows/drivecheck-nightly.yml"), "mine");
}

#[test]
#[ignore = "needs actionlint, at the path in ACTIONLINT"]
fn the_workflows_pass_actionlint() {
    let project = create_project();
    commit_all(&project);
    project.check("init 'my tests' --topic starter --driver 'sh old'", 0, &[]);
    duct::cmd!(std::env::var("ACTIONLINT").unwrap()).dir(project.0.path()).run().unwrap();
}
