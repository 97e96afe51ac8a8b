//! The user's text stays text in every format.

use compare::RichText;
use drivecheck_report::{Cell, Detail, Document, Format, Item, Matrix, Section, Severity, View};
use plan::Plan;

const HOSTILE: &str = "</code><script>alert(1)</script> `` | \x1b[2J\n# x";

fn document(items: usize) -> Document {
    let item = Item {
        command: Some(HOSTILE.into()),
        detail: Some(format!("```\n{HOSTILE}")),
        labels: vec![HOSTILE.into()],
        view: Some(0),
        ..Item::new(RichText::from(HOSTILE).code(HOSTILE))
    };
    let plans = ["-a", HOSTILE].map(|word| Plan::parse("", &format!(" \"{word}\" \"-o\" \"{word}\"\n"), 0));
    Document {
        summary: "the summary".into(),
        severity: Severity::Severe,
        facts: vec![("A".into(), HOSTILE.into())],
        matrix: Some(Matrix { columns: vec![HOSTILE.into()], rows: vec![(HOSTILE.into(), vec![Cell::default()])] }),
        sections: vec![
            Section::new("Removed", Severity::Severe, vec![item; items]),
            Section::new("Last", Severity::Incomplete, [Item::new("kept")]),
        ],
        views: vec![View {
            title: HOSTILE.into(),
            command: HOSTILE.into(),
            sides: [HOSTILE.into(), "b".into()],
            plans,
        }],
        ..Document::default()
    }
}

fn render(format: Format) -> String {
    document(1).render(format, Detail::Brief)
}

#[test]
fn a_page_has_no_script_but_its_own() {
    let page = render(Format::Html);
    assert_eq!(page.matches("<script").count(), 1);
    assert!(page.contains("alert(1)") && !page.contains("http"));
}

#[test]
fn markdown_keeps_its_spans_fences_and_cells() {
    let markdown = render(Format::Markdown);
    assert!(markdown.contains(r"``` </code><script>alert(1)</script> `` | \u{1b}[2J\n# x ```"), "{markdown}");
    assert!(markdown.contains("  ````text\n  ```\n") && !markdown.contains("\n# x"), "{markdown}");
    let rows: Vec<_> = markdown.lines().filter(|line| line.starts_with('|')).collect();
    assert!(rows.len() == 3 && rows.iter().all(|row| row.matches('|').count() == 3 && !row.contains('<')));
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    let markdown = document(5000).render(Format::Markdown, Detail::Full);
    assert!(markdown.len() < 65_536);
    assert!(markdown.contains("more, which the HTML report lists") && markdown.contains("- kept"));
}

#[test]
fn junit_has_no_markup_or_control_character_of_the_users() {
    let xml = render(Format::Junit);
    assert!(xml.contains("&lt;script&gt;") && !xml.contains("<script") && !xml.contains('\x1b'), "{xml}");
    assert!(xml.contains(r#"tests="2" failures="1" errors="1""#), "{xml}");
}

#[test]
fn junit_has_no_character_that_xml_forbids() {
    let document = Document {
        sections: vec![Section::new("s", Severity::Severe, [Item::new("a\u{fffe}\u{ffff}b")])],
        ..Document::default()
    };
    assert!(document.render(Format::Junit, Detail::Full).contains("a\u{fffd}\u{fffd}b"));
}

#[test]
fn json_gives_the_text_back() {
    let json: serde_json::Value = serde_json::from_str(&render(Format::Json)).unwrap();
    assert_eq!(json["sections"][0]["items"][0]["command"], HOSTILE);
}

#[test]
fn a_terminal_is_not_cleared() {
    assert!(!render(Format::Terminal).contains("\x1b[2J"));
}
