//! `drivecheck github`, with a script in place of `gh`.

use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, assert_output};
use crate::wrappers::{create_project, format_wrapper};

/// It lists the comments in `comments.json`, and logs each write in `writes`.
const FAKE_GH: &str = r#"#!/bin/sh
case "$*" in
"api user") exit 1;;
*--paginate) cat comments.json;;
*) echo "$* $(cat)" >> writes;;
esac"#;

/// Returns the write that `gh` was asked for.
fn publish_comment(head_repository: &str, comments: &str, expected_message: &str) -> String {
    let event = serde_json::json!({ "pull_request": {
        "number": 7,
        "base": { "repo": { "full_name": "us/clang", "fork": true } },
        "head": { "repo": { "full_name": head_repository, "fork": true } },
    } });
    let project = Project::with(&[
        ("bin/gh", FAKE_GH),
        ("event.json", &event.to_string()),
        ("comments.json", comments),
        ("report.md", "Body"),
        ("writes", ""),
    ]);
    std::fs::set_permissions(project.0.path().join("bin/gh"), PermissionsExt::from_mode(0o755)).unwrap();
    let search_path = format!("{}/bin:{}", project.0.path().display(), std::env::var("PATH").unwrap());
    let command = project.command("github comment --name gate report.md").env("GITHUB_EVENT_PATH", "event.json");
    assert_output(&command.env("PATH", search_path).run().unwrap(), 0, &[expected_message]);
    project.read("writes")
}

#[test]
fn only_our_own_comment_is_updated() {
    let others = r#"[{"id": 1, "body": "Coverage: 90%", "user": {"login": "github-actions[bot]"}},
        {"id": 2, "body": "<!-- drivecheck: gate -->\ncopied", "user": {"login": "someone"}},
        {"id": 3, "body": "<!-- drivecheck: other -->\nold", "user": {"login": "github-actions[bot]"}}]"#;
    let ours = r#"[{"id": 4, "body": "<!-- drivecheck: gate -->\nold", "user": {"login": "github-actions[bot]"}}]"#;
    let write = publish_comment("us/clang", others, "Created");
    assert!(
        write.starts_with("api repos/us/clang/issues/7/comments --method POST") && write.contains("Body"),
        "{write}"
    );
    let write = publish_comment("us/clang", &format!("{others}{ours}"), "Updated");
    assert!(write.starts_with("api repos/us/clang/issues/comments/4 --method PATCH"), "{write}");
    assert_eq!(publish_comment("them/clang", ours, "read-only"), "");
}

#[test]
fn a_run_saves_its_reports_and_never_publishes_an_older_one() {
    let project = create_project();
    project.write("x.c", "");
    project.write("slow", &format_wrapper("sleep 5"));
    let run = |options: &str, driver: &str, status: i32, expected_summary: &str| {
        project.write("summary.md", "");
        let command =
            project.command(&format!("github run --out out {options} -- \"diff 'sh old' '{driver}' -- -c x.c\""));
        assert_output(&command.env("GITHUB_STEP_SUMMARY", "summary.md").run().unwrap(), status, &[]);
        assert!(project.read("summary.md").contains(expected_summary), "{}", project.read("summary.md"));
    };
    run("", "sh new", 1, "`-faddrsig` is gone");
    assert!(project.read("out/report.json").contains("findings") && project.read("out/report.html").contains("<html"));
    run("--allow-findings=true", "sh new", 0, "`-faddrsig` is gone");
    run("--allow-findings=true", "no-such-driver", 2, "could not do its job");
    run("--allow-findings=true --timeout-minutes 0.005", "sh slow", 2, "timed out");
}
