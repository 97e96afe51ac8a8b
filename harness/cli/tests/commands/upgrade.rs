//! The upgrade report: build inputs, causes, impact, remedies, baselines and shards.

use serde_json::{Value, json};

use crate::project::{Project, REFCC, format_database};

const TARGET: &str = "--target=x86_64-linux-gnu";

/// `sh new` has another default CPU, drops a sanitizer, and links another library.
fn create_project() -> Project {
    let script = format!(
        "case \"$*\" in *sanitize=undefined*) for arg; do shift; set -- \"$@\" \"$arg\"; [ \"$arg\" = -fsanitize=undefined ] && set -- \"$@\" -fno-sanitize=null; done;; esac\n\
         case \"$*\" in *' -c '*) ;; *) set -- \"$@\" -lextra;; esac\nexec '{REFCC}' -Qunused-arguments -march=haswell \"$@\""
    );
    let commands = [
        format!("clang {TARGET} -c a.c"),
        format!("clang {TARGET} -fsanitize=undefined -c b.c"),
        format!("clang {TARGET} a.o -o app"),
    ];
    Project::with(&[("new", &script), ("db.json", &format_database(&commands.each_ref().map(String::as_str)))])
}

fn read_report(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.command(&format!("{arguments} --format json")).read().unwrap()).unwrap()
}

#[test]
fn causes_are_ordered_by_impact_and_have_verified_remedies() {
    let report = read_report(&create_project(), "diff reference 'sh new' --compile-commands db.json");
    let causes: Vec<_> =
        report["causes"].as_array().unwrap().iter().map(|cause| json!([cause["impact"], cause["title"]])).collect();
    let expected = json!([
        ["build", "the libraries that are linked"],
        ["security", "the sanitizer `null`"],
        ["codegen", "the CPU `x86-64` is now `haswell`"]
    ]);
    assert_eq!(json!(causes), expected);
    assert_eq!(report["remedies"]["compile"], json!(["-mtune=generic", "-march=x86-64"]));
    assert_eq!(report["remedies"]["conditional"][0]["flags"], json!(["-fsanitize=null"]));
    assert_eq!(report["remedies"]["not_restorable"], json!(["`-lextra` is new"]));
}

#[test]
fn fail_on_chooses_the_classes_that_fail() {
    let project = create_project();
    project.check("diff reference 'sh new' --compile-commands db.json --fail-on abi,security", 1, &[]);
    project.check(
        "diff reference 'sh new' --compile-commands db.json --fail-on abi",
        0,
        &["none in a class of --fail-on", "`-lextra` is new"],
    );
    project.check("diff reference 'sh new' --compile-commands db.json --fail-on speed", 2, &["is not one of build"]);
}

#[test]
fn an_example_can_be_pasted_into_a_shell() {
    let project = create_project();
    let report = read_report(&project, "diff reference 'sh new' --compile-commands db.json");
    let example = report["causes"][1]["command"]
        .as_str()
        .unwrap()
        .replace("drivecheck diff", &format!("'{}' diff", crate::project::PROGRAM));
    assert!(
        duct::cmd!("sh", "-c", example)
            .dir("/")
            .unchecked()
            .read()
            .unwrap()
            .contains("`null` is no longer in `-fsanitize`")
    );
}

#[test]
fn written_waivers_accept_only_the_present_changes() {
    let project = create_project();
    project.check(
        "diff reference 'sh new' --compile-commands db.json --write-waivers accepted.toml",
        0,
        &["accepted.toml"],
    );
    assert_eq!(project.read("accepted.toml").matches("[[waiver]]").count(), 3);
    project.check(
        "diff reference 'sh new' --compile-commands db.json --waivers accepted.toml",
        0,
        &["No change that is not waived"],
    );
    project.check(
        "diff reference 'sh new -fno-addrsig' --compile-commands db.json --waivers accepted.toml",
        1,
        &["`-faddrsig` is gone"],
    );
}

#[test]
fn the_reports_of_shards_merge_and_a_missing_one_is_noticed() {
    let project = create_project();
    for (name, driver) in [("changed", "'sh new'"), ("same", "reference")] {
        for index in 1..=2 {
            let report =
                read_report(&project, &format!("diff reference {driver} --compile-commands db.json --shard {index}/2"));
            project.write(&format!("{name}{index}.json"), &report.to_string());
        }
    }
    project.check("merge changed1.json changed2.json", 1, &["`haswell`, 2 commands", "3 changed"]);
    project.check("merge same1.json same2.json", 0, &["3 same"]);
    project.check("merge same1.json", 2, &["Missing: shard 2/2"]);
    project.check("merge same1.json same1.json", 2, &["given twice"]);
    project.check("merge same1.json changed2.json", 2, &["not a shard of the same run"]);
    project.check("merge db.json", 2, &["db.json:1: this is not a report"]);
}

#[test]
fn the_flags_of_a_gcc_build_that_clang_lacks_are_findings() {
    let project = Project::with(&[(
        "db.json",
        &format_database(&["gcc -c a.c -fconserve-stack -fno-tree-vrp -finline-limit=9"]),
    )]);
    let expected = [
        "clang rejects `-fconserve-stack`",
        "clang ignores `-fno-tree-vrp`",
        "clang ignores `-finline-limit=9`",
        "No link was seen",
    ];
    project.check("diff reference reference --compile-commands db.json", 1, &expected);
}

#[test]
fn a_flag_that_only_the_frontend_rejects_is_found() {
    let format_driver =
        |compile: &str| format!("case \"$*\" in *'-###'*) exec '{REFCC}' \"$@\";; *-Wold*) {compile};; esac");
    let project = Project::with(&[
        ("old", &format_driver("true")),
        ("new", &format_driver("echo \"error: unknown warning option '-Wold'\" >&2; exit 1")),
    ]);
    project.check("diff 'sh old' 'sh new' -- -Wold -c a.c", 1, &["Impact: build", "unknown warning option '-Wold'"]);
    project.check("diff 'sh new' 'sh new' -- -Wold -c a.c", 0, &[]);
    project.check("diff 'sh old' 'sh new' --plan-only -- -Wold -c a.c", 0, &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_recorded_build_has_its_links_directories_and_variables() {
    let build = "cd sub && echo '-c a.c' >flags && CPATH=/x TOKEN=secret ../cc @flags && rm flags && ../cc a.o -o app && ../cc --version; echo done; exit 3";
    let project =
        Project::with(&[("cc", "#!/bin/sh\n[ $1 = inner.c ] || $0 inner.c"), ("sub/a.c", ""), ("build", build)]);
    duct::cmd!("chmod", "+x", "cc").dir(project.0.path()).run().unwrap();
    project.check("record --out db.json -- sh build", 3, &["done"]);
    let entries: Value = serde_json::from_str(&project.read("db.json")).unwrap();
    let arguments: Vec<_> = entries.as_array().unwrap().iter().map(|entry| &entry["arguments"]).collect();
    assert_eq!(json!(arguments), json!([["env", "CPATH=/x", "../cc", "-c", "a.c"], ["../cc", "a.o", "-o", "app"]]));
    assert!(entries[1]["directory"].as_str().unwrap().ends_with("/sub"));
    project.check("diff reference reference --compile-commands db.json", 0, &["No change in 2 commands"]);
    project.check("record --out db.json -- true", 2, &["ran no compiler"]);
    project.check("record --out db.json -- no-such-build", 2, &["could not start"]);
    assert_eq!(serde_json::from_str::<Value>(&project.read("db.json")).unwrap(), entries);
}

#[test]
fn a_directory_that_is_not_configured_points_to_record() {
    Project::with(&[("Makefile", "")]).check("diff reference reference --build .", 2, &["drivecheck record"]);
}

#[test]
fn the_corpus_reports_first_what_is_no_longer_accepted() {
    let script = format!(
        "case \"$*\" in *acceptance.c*) echo \"clang: error: unsupported option '$3'\" >&2; exit 1; esac; exec '{REFCC}' \"$@\" -fno-addrsig"
    );
    let report = read_report(&Project::with(&[("new", &script)]), "diff reference 'sh new' --corpus --shard 1/500");
    assert_eq!(report["causes"][0]["title"], "new error: `unsupported option '...'`");
    assert!(report["causes"][0]["changes"].as_array().unwrap().len() > 5);
}
