//! A report for CI systems: a suite for each section, and a case for each item.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{Document, Item, Section, Severity};

pub fn render(document: &Document) -> String {
    let mut report = Report::new(&document.title);
    report.add_test_suites(document.list_nonempty_sections().map(create_suite));
    // CI systems take a report without cases for a broken one.
    if report.test_suites.is_empty() || document.get_severity() != document.severity {
        report.add_test_suite(create_suite(&Section::new(
            &document.title,
            document.get_severity(),
            [Item::new(document.format_summary())],
        )));
    }
    // XML has no way to write these two characters.
    report.to_string().expect("XML can be written to memory").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn create_suite(section: &Section) -> TestSuite {
    let mut suite = TestSuite::new(&section.title);
    suite.add_test_cases(section.items.iter().map(|item| create_case(section, item)));
    suite
}

fn create_case(section: &Section, item: &Item) -> TestCase {
    let mut status = match section.severity {
        Severity::Severe | Severity::Changed | Severity::Minor => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Severity::Incomplete => TestCaseStatus::non_success(NonSuccessKind::Error),
        Severity::Skipped => TestCaseStatus::skipped(),
        Severity::Good => TestCaseStatus::success(),
    };
    let lines: Vec<_> = item.command.iter().chain(&item.locations).chain(&item.detail).map(String::as_str).collect();
    status.set_message(format!("{}{}", item.title, item.format_scope())).set_description(lines.join("\n"));
    let mut case = TestCase::new(item.title.to_string(), status);
    case.set_classname(&section.title);
    case
}
