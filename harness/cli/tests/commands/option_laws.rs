//! The laws that try every option, on wrappers of the reference that each have one defect, and on real releases.

use crate::project::{Project, REFCC, get_clang};
use crate::wrappers::format_wrapper;

fn check_law(law: &str, prelude: &str, status: i32, expected: &[&str]) {
    let project = Project::with(&[("driver.sh", &format_wrapper(prelude))]);
    project.check(&format!("laws {law} --quick --driver 'sh driver.sh'"), status, expected);
}

/// Shell code that removes the argument `flag` from a command that matches `command_pattern`.
fn format_flag_removal(flag: &str, command_pattern: &str) -> String {
    format!(
        "case \"$*\" in {command_pattern}) for arg; do shift; [ \"$arg\" = {flag} ] || set -- \"$@\" \"$arg\"; done;; esac"
    )
}

/// Shell code that replaces a real compile, which the reference refuses, with `commands`.
fn format_real_run(commands: &str) -> String {
    format!("case \"$*\" in *-###*|--version|-print-*) ;; *) {commands}; exit 0;; esac")
}

#[test]
fn the_reference_keeps_the_laws_that_plan_and_skips_those_that_compile() {
    let project = Project::with(&[]);
    project.check("laws order spelling pipeline --quick", 0, &["cases of 3 laws"]);
    project.check("laws cc1 lto execution --quick", 2, &["cc1: skipped", "lto: skipped", "execution: skipped"]);
}

#[test]
fn order_reports_a_flag_that_a_later_optimization_level_overrides() {
    let expected = ["violated (1)", "moving `-O2` after `-fstrict-enums` loses `-fstrict-enums`"];
    check_law("order", &format_flag_removal("-fstrict-enums", "*-fstrict-enums*-O2*"), 1, &expected);
}

#[test]
fn order_reports_a_flag_without_effect_after_an_umbrella() {
    let prelude = format_flag_removal("-fsigned-zeros", "*-ffast-math*");
    check_law(
        "order",
        &prelude,
        1,
        &["`-fsigned-zeros` and `-fno-signed-zeros` give the same jobs after `-ffast-math`"],
    );
}

#[test]
fn spelling_reports_dropped_quotes_and_an_alias_that_is_ignored() {
    let remove_quotes =
        r#"for arg; do shift; case $arg in *\"*) arg=$(printf %s "$arg" | tr -d '"');; esac; set -- "$@" "$arg"; done"#;
    let prelude = format!("{remove_quotes}\n{}", format_flag_removal("--include-directory=1", "*"));
    let expected = ["the text of `-DS=\"x\"` does not reach the tool unchanged", "`--include-directory=1` in place of"];
    check_law("spelling", &prelude, 1, &expected);
}

#[test]
fn cc1_reports_an_unknown_argument_and_needs_a_frontend_that_rejects_one() {
    let reject = "for arg; do case $arg in -fwrapv|-fdrivecheck-*) echo \"error: unknown argument: '$arg'\" >&2; exit 1;; esac; done";
    check_law("cc1", &format_real_run(reject), 1, &["violated (1)", "with `-fwrapv`: `unknown argument: '-fwrapv'`"]);
    check_law("cc1", &format_real_run("true"), 2, &["nothing was proved"]);
}

#[test]
fn pipeline_reports_a_flag_that_a_split_step_loses() {
    let prelude = [format_flag_removal("-fwrapv", "*-save-temps*"), format_flag_removal("-pthread", "*'-x none'*")];
    let expected = ["the compile step loses `-fwrapv`", "a separate link step with `-pthread` loses `-lpthread`"];
    check_law("pipeline", &prelude.join("\n"), 1, &expected);
}

#[test]
fn lto_reports_a_flag_that_the_link_lacks_and_needs_generated_code() {
    let compile = "echo code; case \"$*\" in *-emit-llvm*) ;; *-O0*|*-fdata-sections*) echo other;; esac";
    let prelude = [format_real_run(compile), format_flag_removal("-fdata-sections", "*-flto*")].join("\n");
    check_law("lto", &format_real_run(compile), 0, &[]);
    check_law("lto", &prelude, 1, &["violated (1)", "`-fdata-sections` changes the generated code"]);
    check_law("lto", &format_real_run("echo code"), 2, &["nothing was proved"]);
}

#[test]
fn execution_reports_a_wrapper_that_acts_only_in_a_real_compile() {
    let run_plan = format!(
        "plan=$('{REFCC}' -### \"$@\" 2>&1); printf '%s\\n' \"$plan\" | grep warning: >&2; \
         eval \"$(printf '%s\\n' \"$plan\" | grep '^ \"')\" 2>/dev/null"
    );
    let check_edit = |edit: &str, status, expected: &[&str]| {
        check_law("execution", &format_real_run(&format!("{edit}; {run_plan}")), status, expected);
    };
    check_edit("true", 0, &[]);
    check_edit("set -- \"$@\" -fno-common -fstrict-enums", 1, &["the real run adds `-fstrict-enums`"]);
    check_edit(&format_flag_removal("--start-no-unused-arguments", "*"), 1, &["adds the warning"]);
    check_edit("exit 0", 1, &["does not run the job of"]);
}

#[test]
fn shards_divide_the_violations_and_written_waivers_accept_them() {
    let prelude = format_flag_removal("-fwrapv", "*-save-temps*");
    let project = Project::with(&[("driver.sh", &format_wrapper(&prelude))]);
    let command = "laws pipeline --quick --driver 'sh driver.sh'";
    let run_shard = |shard| project.command(&format!("{command} --shard {shard}")).run().unwrap().status.code();
    let mut statuses = ["1/2", "2/2"].map(run_shard);
    statuses.sort();
    assert_eq!(statuses, [Some(0), Some(1)]);
    project.check(&format!("{command} --write-waivers accepted.toml"), 0, &["The waivers are in accepted.toml"]);
    project.check(&format!("{command} --waivers accepted.toml"), 0, &["apart from 1 waived one"]);
}

#[test]
#[ignore = "needs clang 19"]
fn publicly_reported_defects_of_clang_19_are_found_and_waived() {
    let command = format!("laws order cc1 pipeline lto --quick --verbose --driver {}", get_clang("19"));
    let expected = [
        "moving `-O2` after `-fno-slp-vectorize` adds `-vectorize-slp`",
        "moving `-lm` before the source with `-mavx2`",
        "unknown argument: '-fobjc-sender-dependent-dispatch'",
        "the compile step loses `-fdeclare-opencl-builtins",
        "`-fno-slp-vectorize` changes the generated code",
    ];
    Project::with(&[]).check(&command, 0, &expected);
}
