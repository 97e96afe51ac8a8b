//! Small test files, with the verdict that each must get.

use std::fs;
use std::path::Path;
use std::time::Duration;

use drivecheck_lit::results::{ReportFormat, Results};
use drivecheck_lit::schedule::{Selection, run_all};
use drivecheck_lit::{Driver, Overrides, Parameters, Runner, Scratch, Test, TestResult, discover};
use process::{Launcher, Start};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DRIVER: &str = r#"case "$*" in
  *refuse*) echo 'refcc: not modelled: that' >&2; exit 69;;
  *crash*) kill -SEGV $$;;
  *) echo ' "/out-static/clang" "-cc1" "-target-cpu" "sm_80"'; echo ' "/bin/ld" "-o" "a b"';;
esac"#;

/// A directory whose name would break any command that did not keep it one word.
fn create_directory(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::Builder::new().prefix("it's \"é\" %s *;").tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}

fn with_runner<T>(directory: &Path, timeout: Option<Duration>, action: impl FnOnce(&Runner, &[Test]) -> T) -> T {
    let driver = Driver {
        command: ["sh", "-c", DRIVER, "clang"].map(Into::into).into(),
        environment: [("PATH".into(), std::env::var_os("PATH").unwrap())].into(),
        release: Some(22),
        features: ["x86-registered-target".into(), "target=x86_64-linux".into()].into(),
        ..Driver::default()
    };
    let scratch = &Scratch::new_in(directory, sysroot::Catalog::new([("empty".into(), "version = 1")])).unwrap();
    let overrides = Overrides { timeout, ..Overrides::default() };
    let runner = Runner { launcher: &Launcher::new(Start::Cold), driver: &driver, scratch, overrides };
    action(&runner, &discover(&[directory.into()], &Parameters::default()).unwrap())
}

fn run_test(text: &str) -> TestResult {
    with_runner(create_directory(&[("a.c", text)]).path(), None, |runner, tests| runner.run(&tests[0]))
}

#[track_caller]
fn check_verdicts(code: &str, texts: &[&str]) {
    for text in texts {
        let result = run_test(text);
        assert_eq!(result.verdict.code(), code, "{text}\n{}", result.log);
    }
}

#[test]
fn the_shell_pipes_redirects_and_negates() {
    check_verdicts(
        "PASS",
        &[
            "RUN: echo a \\\nRUN: b | FileCheck %s\nCHECK: a b",
            "RUN: echo a > %t; echo b >> %t && count 2 < %t",
            "RUN: sh -c 'echo a >&2' 2>&1 | count 1",
            "RUN: false || not false",
            "RUN: env A=1 not env -u A printenv A",
            "RUN: export A=1\nRUN: printenv A",
            "RUN: not --crash %clang crash",
            "RUN: mkdir -p %t/d && cd %t/d && touch x.o && ls %t/d/*.o && cd .. && rm -r %t/d && not ls %t/d",
            "RUN: umask 077\nRUN: ulimit -n 50\nRUN: sh -c 'umask; ulimit -n' | FileCheck %s\nCHECK: 077\nCHECK: 50",
        ],
    );
    check_verdicts(
        "FAIL",
        &[
            "RUN: false | true",
            "RUN: not true",
            "RUN: not %clang crash",
            "RUN: not no-such-program",
            "RUN: echo | count 2",
        ],
    );
    check_verdicts("UNRESOLVED", &["RUN: echo 'a", "RUN: true \\", "RUN: true &", "RUN: ls %{sysroot:none}"]);
}

#[test]
fn files_are_split_and_compared() {
    let parts = "\n//--- a\nx  y\n//--- d/b\nx y\n";
    check_verdicts("PASS", &[&format!("RUN: split-file %s %t && diff -b %t/a %t/d/b && diff -r %t %t{parts}")]);
    check_verdicts(
        "FAIL",
        &[&format!("RUN: split-file %s %t && cat %t/a | diff - %t/d/b{parts}"), "RUN: split-file %s %t"],
    );
}

#[test]
fn a_substituted_path_stays_one_word_in_any_quotes() {
    check_verdicts("PASS", &["RUN: test -f %s && test -f \"%s\" && test -f '%S/a.c' && test -d %{sysroot:empty}"]);
}

#[test]
fn substitutions_are_defined_and_chosen() {
    check_verdicts(
        "PASS",
        &[
            "DEFINE: %{a} = 1\nDEFINE: %{b} = test %{a} \\\nDEFINE: =\nRUN: %{b} 1\nREDEFINE: %{a} = 2\nRUN: %{b} 2",
            "RUN: %if x86-registered-target %{ %if false %{ false %} %else %{ true %} %} %else %{ false %}",
            "\nRUN: test %(line+1)%%s = 3%%s && echo -n x > %t && test %{readfile:%t} = x",
        ],
    );
    check_verdicts("UNRESOLVED", &["REDEFINE: %{a} = 1\nRUN: true", "RUN: %if true %{ true"]);
}

#[test]
fn features_and_releases_decide_what_runs() {
    check_verdicts(
        "PASS",
        &["REQUIRES: clang>=17 && clang<23, target={{x86.*}}\nUNSUPPORTED: clang==21\nRUN: true\nEND.\nRUN: false"],
    );
    check_verdicts("UNSUPPORTED", &["REQUIRES: clang>22\nRUN: false", "UNSUPPORTED: !(asserts || false)\nRUN: false"]);
    check_verdicts("XFAIL", &["XFAIL: *\nRUN: false"]);
    check_verdicts("XPASS", &["XFAIL: clang<=22\nRUN: true"]);
    check_verdicts("FLAKYPASS", &["ALLOW_RETRIES: 1\nRUN: mkdir %t || touch %t.x\nRUN: test -f %t.x"]);
}

#[test]
fn a_refusal_is_never_a_pass() {
    check_verdicts(
        "REFUSED",
        &[
            "RUN: not %clang refuse",
            "RUN: %clang refuse 2>&1 | true",
            "XFAIL: *\nRUN: %clang refuse 2>%t",
            "RUN: %clang refuse 2>/dev/null || true",
        ],
    );
}

#[test]
fn a_test_that_checks_nothing_fails_with_a_suggestion() {
    for (text, suggestion) in [
        ("RUN: true\nRUN false", "write `RUN:`"),
        ("RUN: true\rRUN: false", "LF or CRLF"),
        ("REQUIRES: x86-regsitered-target\nRUN: true", "`x86-registered-target`"),
        ("RUN: env | false", "printenv"),
        ("RUN: echo a | FileCheck %s\nCHECK: a\nCHECk: zzz", "`CHECK:`"),
        ("RUN: echo a | FileCheck %s\nCHECK: a\ncheck-not: zzz", "`CHECK-NOT:`"),
        ("RUN: echo a b | FileCheck %s\nCHECK: a\n/* CHECK-NOT: b */", "closing"),
        ("RUN: echo a b | FileCheck %s\nCHECK: a\nCHECK-NOT:\u{a0}b", "no-break space"),
        ("RUN: echo a | FileCheck %s\nCHECK: a\nCHECK-LABLE: zzz", "CHECK-LABEL"),
    ] {
        let result = run_test(text);
        assert!(result.verdict.is_failure() && result.log.contains(suggestion), "{text}\n{}", result.log);
    }
}

#[test]
fn jobs_are_checked_by_whole_arguments() {
    let test = |lines: &str| format!("RUN: %clang | check-jobs %s\n{lines}");
    check_verdicts(
        "PASS",
        &[&test(
            "JOB: -cc1\nJOB-HAS: -target-cpu sm_*\nJOB-LACKS: -static\nJOB-COUNT-1: ld\nJOB-HAS: 'a b'\nJOB-NONE: as",
        )],
    );
    for lines in [
        "JOB: -cc1 -o",
        "JOB: -cc1\nJOB-HAS: sm_8",
        "JOB: ld\nJOB-LACKS: -o",
        "JOB-NONE: ld",
        "JOB: ld\nJOB-LAKS: x",
        "",
    ] {
        check_verdicts("FAIL", &[&test(lines)]);
    }
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    check_verdicts("PASS", &["\u{feff}// RUN: echo a \\ \r\n// RUN: | FileCheck %s\r\n// CHECK: a{{$}}\r\n"]);
}

#[test]
fn timeout_output_limit_and_surviving_child_are_reported() {
    let directory = create_directory(&[("a.c", "RUN: sleep 600")]);
    let result = with_runner(directory.path(), Some(Duration::from_millis(50)), |runner, tests| runner.run(&tests[0]));
    assert_eq!(result.verdict.code(), "TIMEOUT");
    assert!(run_test("RUN: not yes").log.contains("more than the output limit"));
    assert!(run_test("RUN: sh -c 'sleep 600 &'").warnings[0].contains("left processes running"));
}

#[test]
fn a_suite_is_configured_filtered_and_reported() {
    let config = "\u{feff}name = 's'\r\nexcludes = ['old']\n[features]\nslow = false\n[substitutions]\n'%ok' = 'printenv A'\n[environment]\nA = '1'";
    let directory = create_directory(&[
        ("drivecheck.toml", config),
        ("d/a.c", "RUN: %ok"),
        ("b.c", "REQUIRES: slow\nRUN: false"),
        ("c.c", "REQUIRES: undeclared\nRUN: echo '<&>'"),
        ("e.c", ""),
        ("old/x.c", ""),
        ("Inputs/x.c", ""),
    ]);
    with_runner(directory.path(), None, |runner, tests| {
        let selected =
            Selection { filter_out: Some("e.c".parse().unwrap()), ..Selection::default() }.select_tests(tests).unwrap();
        let finished = run_all(runner, &selected, 2, |_| std::ops::ControlFlow::Continue(()));
        let mut codes: Vec<_> = finished.iter().map(|one| (one.test.name(), one.result.verdict.code())).collect();
        codes.sort();
        assert_eq!(Vec::from_iter(codes.iter().map(|(_, code)| *code)), ["UNSUPPORTED", "FAIL", "PASS"]);
        let results = Results::new(tests, &selected, finished, Duration::ZERO);
        assert!(results.format_summary(&Default::default()).contains("Failed Tests (1):\n  s :: c.c\n"));
        assert!(results.format_report(ReportFormat::Xunit).unwrap().contains(r#"name="a.c" classname="s.d""#));
        assert!(results.format_report(ReportFormat::Json).unwrap().contains(r#""name": "s :: d/a.c""#));
    });
}

#[test]
fn invalid_config_names_its_line() {
    let directory = create_directory(&[("drivecheck.toml", "\nsufixes = []")]);
    let message = discover(&[directory.path().into()], &Parameters::default()).unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains("sufixes"), "{message}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    // The line is parsed whole before anything runs, and `false` then ends the test.
    #[test]
    fn no_directive_causes_a_panic_or_a_pass(
        keyword in "RUN|DEFINE|REQUIRES|XFAIL",
        rest in r#"(%if |%else|%\{|%\}|\{\{|\}\}|2>&1|clang>|&&|[|;<>&'"\\ a1=!(),%é}*]){0,12}"#,
    ) {
        let text = format!("RUN: false\n{keyword}: {rest}");
        prop_assert_ne!(run_test(&text).verdict.code(), "PASS");
    }
}

#[test]
fn dry_run_creates_files_and_lists_driver_commands() {
    let text = "RUN: echo -O2 > a.rsp\nRUN: %clang crash @a.rsp | FileCheck %s\nRUN: not env A=1 %clangxx -c\nCHECK: x";
    with_runner(create_directory(&[("a.c", text)]).path(), None, |runner, tests| {
        let commands = runner.dry_run(&tests[0]).unwrap();
        let found: Vec<_> =
            commands.iter().map(|(line, command)| (*line, command.args[3..].join(" ".as_ref()))).collect();
        assert_eq!(found, [(2, "crash @a.rsp".into()), (3, "--driver-mode=g++ -c".into())]);
        assert!(commands[0].1.working_directory.as_ref().unwrap().join("a.rsp").exists());
    });
}

#[test]
fn negative_job_directive_works_or_is_diagnosed() {
    for (line, message) in [
        ("/* JOB-LACKS: -o */", "has them"),
        ("/* JOB-LACKS: -o*/", "has them"),
        ("// JOB-LACKS: -o // the reason", "has them"),
        ("; JOB-LACKS: -o ; the reason", "has them"),
        ("// JOB-LACKS:\u{a0}-o", "has them"),
        ("int x; // JOB-LACKS: -o", "has them"),
        ("// JOB-LACKS: \u{2013}o", "U+2013"),
        ("// JOB-LACKS: {{-o}}", "FileCheck's syntax"),
        ("// JOB-NONE: [[NAME]]", "-DNAME="),
        ("// JOB_LACKS: -o", "not a directive"),
        ("// job-lacks: -o", "not a directive"),
        ("// JBO-LACKS: -o", "not a directive"),
    ] {
        let result = run_test(&format!("RUN: %clang | check-jobs %s\n// JOB: ld\n{line}"));
        assert!(result.verdict.is_failure() && result.log.contains(message), "{line}\n{}", result.log);
    }
    check_verdicts("PASS", &["RUN: %clang | check-jobs %s\n/* JOB: ld */\n// JOB-HAS: -o 'a b' // why\n// Job: prose"]);
}

#[test]
fn defective_test_outside_a_suite_is_reported() {
    let utf16: String = "// RUN: true\n".chars().flat_map(|c| [c, '\0']).collect();
    let directory = create_directory(&[("a.c", &utf16), ("b.c", "// RUN false\n"), ("c.c", "int main;")]);
    let logs: Vec<_> =
        with_runner(directory.path(), None, |runner, tests| tests.iter().map(|test| runner.run(test).log).collect());
    assert!(matches!(&logs[..], [a, b] if a.contains("UTF-16") && b.contains("write `RUN:`")), "{logs:?}");
}

#[test]
fn pipelines_stream() {
    check_verdicts(
        "PASS",
        &[
            "RUN: yes | head -n 3 | count 3",
            "RUN: seq 200000 | head -n 1 | count 1",
            "RUN: mkfifo fifo\nRUN: sh -c 'cat fifo' | sh -c 'echo a > fifo; cat' | count 1",
            "RUN: sh -c 'echo a >&2' 2>&1 | tr a b | grep b",
        ],
    );
    check_verdicts(
        "FAIL",
        &["RUN: sh -c 'exit 1' | sort", "RUN: sh -c 'kill -PIPE $$' | sort", "RUN: yes | no-such-program"],
    );
    check_verdicts("REFUSED", &["RUN: not %clang refuse 2>&1 | sort | sort"]);
}

#[test]
fn built_in_commands_follow_their_originals() {
    let files = "RUN: echo 'a;' > a && echo 'b;' > b\n";
    check_verdicts("FAIL", &[&format!("{files}RUN: diff -I ';' a b"), "RUN: true | /bin/not sh -c no-such-tool"]);
    check_verdicts("PASS", &[&format!("{files}RUN: diff -I '.;' a b"), "RUN: not sh -c no-such-tool"]);
}

#[test]
fn timeout_stops_a_slow_regular_expression() {
    let text = "RUN: FileCheck %s < %S/input\nCHECK: {{(a{200}){200}(b|c)}}";
    let directory = create_directory(&[("a.c", text), ("input", &"a".repeat(2 << 20))]);
    let result = with_runner(directory.path(), Some(Duration::from_millis(200)), |runner, tests| runner.run(&tests[0]));
    assert_eq!(result.verdict.code(), "TIMEOUT");
}

#[test]
fn xunit_report_has_no_noncharacters() {
    with_runner(create_directory(&[("a\u{ffff}.c", "RUN: not echo a\u{fffe}b")]).path(), None, |runner, tests| {
        let finished = run_all(runner, &[&tests[0]], 1, |_| std::ops::ControlFlow::Continue(()));
        let report =
            Results::new(tests, &[&tests[0]], finished, Duration::ZERO).format_report(ReportFormat::Xunit).unwrap();
        assert!(report.contains("echo ab") && !report.contains(['\u{fffe}', '\u{ffff}']), "{report}");
    });
}
