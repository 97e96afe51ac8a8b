//! Check files and inputs, with the exit status that LLVM 22's FileCheck gives each.

use std::ffi::OsString;

use drivecheck_filecheck::{Invocation, Report, run};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn report(flags: &str, checks: &str, input: &str) -> Report {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("checks"), checks).unwrap();
    let arguments: Vec<OsString> = flags.split_whitespace().chain(["checks"]).map(Into::into).collect();
    let stdin = &mut || Ok(input.into());
    run(Invocation {
        arguments: &arguments,
        extra_options: "",
        working_directory: directory.path(),
        is_cancelled: &|| false,
        stdin,
        color: false,
        concise: true,
    })
}

#[track_caller]
fn check(flags: &str, checks: &str, good: &str, bad: &str) {
    assert_eq!(report(flags, checks, good).status, 0, "should accept {good:?}");
    assert_eq!(report(flags, checks, bad).status, 1, "should reject {bad:?}");
}

fn messages(checks: &str, input: &str) -> String {
    String::from_utf8(report("", checks, input).stderr).unwrap()
}

#[test]
fn each_directive_accepts_and_rejects() {
    check("", "CHECK: a\nCHECK: b", "a b", "b a");
    check("", "CHECK: a\nCHECK-NEXT: b", "a\nb", "a\n\nb");
    check("", "CHECK: a\nCHECK-SAME: b", "a b", "a\nb");
    check("", "CHECK: a\nCHECK-EMPTY:", "a\n\nb", "a\nb");
    check("", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", "a x b");
    check("", "CHECK-COUNT-3: a", "a a a", "a a");
    check("", "CHECK-DAG: a\nCHECK-DAG: b\nCHECK-DAG: a", "b a a", "b a");
    check("", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g", "f x g", "f g x g");
    check("", "CHECK{LITERAL}: [[a]]{{b}}", "[[a]]{{b}}", "ab");
    check("", "COM: CHECK: x\nCHECK: a", "a", "x");
}

#[test]
fn each_flag_changes_the_verdict() {
    check("--match-full-lines", "CHECK: a", " a ", "ab");
    check("--strict-whitespace", "CHECK: a  b", "a  b", "a b");
    check("--ignore-case", "CHECK: a{{[b]}}", "AB", "AC");
    check("--implicit-check-not=x", "CHECK: a", "a", "a x");
    check("--check-prefixes=A,B", "A: a\nB: b\nCHECK: c", "a b", "a c");
    check("-DV=x -D#N=4", "CHECK: [[V]][[#N+1]]", "x5", "x4");
    assert_eq!(report("--enable-var-scope", "CHECK: [[V:a]]\nCHECK-LABEL: f\nCHECK: [[V]]", "a f a").status, 1);
}

#[test]
fn regular_expressions_are_posix() {
    check("", "CHECK: [[V:x*|b]]c\nCHECK-SAME: =[[V]]=", "bc ==", "bc =b=");
    check("", "CHECK: 1\nCHECK: {{d*|ab}}ab", "1ab", "1b");
    check("", "CHECK: x[[V:a$|$]][[V]]", "x", "xb");
    check("", "CHECK: [[V:^a|b]][[V]]", "bb", "aa");
    check("", "CHECK: x[[V:a|$]][[V]]", "xaa", "x");
    check("", "CHECK: [[A:sm_3|sm_35]][[B:.*]]\nCHECK: <[[A]]>", "sm_35x\n<sm_35>", "sm_35x\n<sm_3>");
    check("", r"CHECK: {{\d}}", "d", "1");
    check("", r"CHECK: a{{[\]}}", r"a\", "a]");
    check("", "CHECK: [[R:r[0-9]+]], [[R]];", "r1, r2; r3, r3;", "r1, r2;");
    check("", "CHECK: a{{[^x]*}}b", "a b", "a\nb");
}

#[test]
fn numbers_have_formats_and_no_bounds() {
    check("", "CHECK: [[#%x,N:]]\nCHECK: [[#%#.4X,mul(N,2)]]", "f 0x001E", "f 0x1E");
    check("", "CHECK: [[#N:]]\nCHECK: =[[#N+1]]", "99999999999999999999 =100000000000000000000", "1 =1");
    check("", "\nCHECK: [[@LINE+1]] [[#@LINE]]", "3 2", "2 2");
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    check("", "\u{feff}CHECK: a{{$}}\r\nCHECK-NEXT: b\r\n", "a\r\nb\r\n", "a\r\n\r\nb\r\n");
}

#[test]
fn a_large_group_in_any_order_still_needs_every_member() {
    let checks: String = (0..600).map(|number| format!("CHECK-DAG: <{}>\n", number / 2)).collect();
    let input = |count: usize| (0..count).rev().map(|number| format!("<{}>\n", number / 2)).collect::<String>();
    check("", &checks, &input(600), &input(599));
}

#[test]
fn a_malformed_check_file_names_its_place_and_cause() {
    assert!(messages("\nCHECK: a{{b", "a").starts_with("checks:2:9: error: found start of regex string"));
    assert!(messages("CHECK-NEXT: a", "a").contains("without previous 'CHECK: line"));
    assert!(messages(&format!("CHECK: {{{{{}}}}}", "(".repeat(9999)), "a").contains("nest more than 100 deep"));
    assert_eq!(report("", "nothing", "a").status, 2);
}

#[test]
fn lines_that_check_nothing_get_a_suggestion() {
    let lints = |line: &str| report("", &format!("CHECK: a\n// {line}"), "a").lints;
    assert!(lints("CHECK-NOT two")[0].message.contains("write `CHECK-NOT:`"));
    assert!(lints("CHECK-LABLE: zzz")[0].message.contains("`CHECK-LABEL:`"));
    assert!(lints(r"CHECK-NOT: v{{\d}}")[0].message.contains("[0-9]"));
    assert_eq!(lints("The CHECK-NOT below is prose."), []);
    assert_eq!(lints("CHECK-NO: a\n// RUN: FileCheck --check-prefix=CHECK-NO"), []);
}

#[test]
fn a_miss_on_a_job_line_shows_only_the_words_that_differ() {
    let filler = r#" "-filler""#.repeat(300);
    let text = messages(
        r#"CHECK: "-cc1"{{.*}} "-target-cpu" "sm_80""#,
        &format!(r#" "clang" "-cc1"{filler} "-target-cpu" "sm_70"{filler}"#),
    );
    assert!(text.contains("expected \"sm_80\"\n     found \"sm_70\"") && text.len() < 800, "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn no_pattern_causes_a_panic(pattern in r"(\{\{|\}\}|\[\[#?|\]\]|@LINE|[-+*?|()\[\]{}^$\\.,:%#ax01 é]){1,12}", input in "[ax01 \n]{0,12}") {
        let checks = format!("CHECK: {pattern}");
        prop_assert!(report("-vv", &checks, &input).status <= 2);
    }

    #[test]
    fn literal_text_is_found_exactly_where_it_occurs(needle in "[ab]{1,4}", input in "[ab\n]{1,40}") {
        let checks = format!("CHECK: {needle}");
        prop_assert_eq!(report("", &checks, &input).status == 0, input.contains(&needle));
    }
}
