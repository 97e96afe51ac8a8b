//! `drivecheck conformance` on the built-in suite.

use crate::project::{Project, REFCC};
use crate::wrappers::{create_project, format_output_filter, format_wrapper};

fn create_driver(script: &str) -> Project {
    Project::with(&[("driver", script)])
}

#[test]
fn a_driver_that_cannot_be_checked_is_not_clean() {
    let project = create_project();
    project.check("conformance --driver true", 2, &["printed nothing"]);
    project.check("conformance --driver no-such-driver", 2, &["`no-such-driver` does not exist"]);
    project.check("conformance --filter zzz", 2, &["No check ran on reference"]);
    project.check(
        "conformance --only goldens --filter ^hip/ --release 99",
        2,
        &["recorded for clang 19-23", "--release"],
    );
}

#[test]
fn a_failed_test_shows_its_log() {
    let project = create_driver(&format_output_filter("s/cannot find/lost/"));
    let expected = ["the test `cuda/errors.cu` fails at line", "RUN:"];
    project.check("conformance --driver 'sh driver' --only corpus --filter ^cuda/errors", 1, &expected);
}

#[test]
fn a_vendors_version_number_is_replaced_by_the_release_that_its_options_show() {
    let project = create_driver(&format_output_filter(r"s/^clang version 22\.1\.0/Acme clang version 2.1.0/"));
    let expected = ["Acme clang version 2.1.0", "upstream release: 22", "goldens: 8 passed"];
    project.check("conformance --driver 'sh driver' --only goldens --filter ^hip/", 0, &expected);
    project.check("conformance --driver 'sh driver' --only goldens --filter ^hip/ --release 19", 1, &["release: 19"]);
}

#[test]
fn settings_and_patches_are_accounted_for_and_named_but_hide_nothing_else() {
    let profile = format!(
        "executable = '{REFCC}-no-frontend'\nlinker-build-id = true\nassertions = true\npie-on-linux = false\n\
         runtime-library = 'compiler-rt'\nopenmp-runtime = 'libgomp'\npatches = ['macos-pie']\n"
    );
    let export = "export REFCC_PROFILE=\"${0%/*}/profile.toml\"";
    let project = Project::with(&[
        ("profile.toml", &profile),
        ("configured", &format_wrapper(export)),
        ("broken", &format_wrapper(&format!("{export}; set -- \"$@\" -fno-addrsig"))),
    ]);
    let command =
        "conformance --only corpus,goldens --filter '^(language/openmp-runtime|linux/link|darwin/[a-z-]*$)' --driver";
    let expected = ["LLVM_ENABLE_ASSERTIONS=ON, ENABLE_LINKER_BUILD_ID=ON", "vendor patches: macos-pie", "skipped"];
    project.check(&format!("{command} 'sh configured'"), 0, &expected);
    let report = project.command(&format!("{command} 'sh broken'")).read().unwrap();
    assert!(report.contains("Causes (1)") && report.contains("`-faddrsig` is gone"), "{report}");
}

#[test]
fn an_old_releases_bug_is_reported_as_present_or_backported() {
    let project =
        create_driver(&format_wrapper("case \"$*\" in *-fno-vectorize\\ -O2*) set -- \"$@\" -fvectorize;; esac"));
    let command = "conformance --only corpus --filter vectorizer-order";
    project.check(
        &format!("{command} --release 21 --driver 'sh driver'"),
        0,
        &["bugs that the driver has", "Fixed in clang 22"],
    );
    project.check(&format!("{command} --release 21"), 0, &["has a backport for (1)"]);
    project.check(&format!("{command} --driver 'sh driver'"), 1, &["1 failed"]);
}

#[test]
fn what_a_driver_declares_unsupported_does_not_run() {
    let project = create_driver(&format_wrapper("case \"$*\" in *.hip*) kill -SEGV $$;; esac"));
    let command = "conformance --only goldens --filter '^(hip|darwin)/' --driver 'sh driver'";
    project.check(command, 1, &["the driver crashed"]);
    let waiver =
        "[[waiver]]\ncheck = 'unsupported'\nmatch = '*'\ncommand = '*.hip*'\nreleases = 'all'\nreason = 'No HIP.'";
    project.write("drivecheck-waivers.toml", &format!("version = 1\n{waiver}"));
    project.check(command, 0, &["8 unsupported, 3 passed"]);
    project.write(
        "drivecheck-waivers.toml",
        &format!("version = 1\n{}", waiver.replace("'*'", "'a command that links'").replace("*.hip*", "*")),
    );
    let report = project
        .command("conformance -v --filter '^(linux/(link-shared|link-kinds|compile)|codegen/hardening)'")
        .read()
        .unwrap();
    let (unsupported, passed) = report.split_once("Passed").unwrap();
    assert!(unsupported.contains("linux/link-shared") && unsupported.contains("linux/link-kinds.c"), "{report}");
    assert!(passed.contains("codegen/hardening.c"), "{report}");
}

#[test]
fn shards_run_each_check_once() {
    let project = create_project();
    let list_checks = |shard: &str| {
        let report =
            project.command(&format!("conformance -v --only corpus,goldens --filter ^darwin/ --shard {shard}"));
        report.read().unwrap().lines().filter(|line| line.contains(" :: ")).map(String::from).collect::<Vec<_>>()
    };
    let (mut sharded, mut whole) = ([list_checks("1/2"), list_checks("2/2")].concat(), list_checks("1/1"));
    sharded.sort();
    whole.sort();
    assert!(whole.len() > 5);
    assert_eq!(sharded, whole);
}

#[test]
fn a_baseline_accepts_todays_causes_until_one_spreads_or_another_appears() {
    let drop_flag = |pattern: &str, flag: &str| format!("case \"$*\" in {pattern}) set -- \"$@\" {flag};; esac");
    let project = create_driver(&format_wrapper(&drop_flag("*-shared*", "-fno-addrsig")));
    let command = "conformance --only goldens --filter ^linux/ --driver 'sh driver'";
    let write_command = format!("{command} --write-waivers drivecheck-waivers.toml");
    project.check(command, 1, &["1 cause"]);
    project.check(&write_command, 0, &["waived"]);
    assert_eq!(project.read("drivecheck-waivers.toml").matches("[[waiver]]").count(), 1);
    project.check(command, 0, &[]);
    project.write("driver", &format_wrapper(&drop_flag("*-shared*", "-fno-addrsig -fno-math-errno")));
    project.check(command, 1, &["Causes (1)", "-fmath-errno"]);
    project.write("driver", &format_wrapper(&drop_flag("*", "-fno-addrsig")));
    project.check(command, 1, &["drivecheck-waivers.toml:3: the waiver matches"]);
    project.check(&write_command, 0, &[]);
    project.check(command, 0, &[]);
}
