//! A report for a terminal: the worst first, and the outcome on the last line.

use anstyle::{AnsiColor, Style};
use compare::{RichText, Span};

use super::{Detail, escape_controls, truncate_middle};
use crate::document::format_first_few;
use crate::{Document, Item, Listing, Matrix, Section, Severity};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// What a brief report stops at.
struct Limits {
    items: usize,
    details: usize,
    locations: usize,
    width: usize,
    children: usize,
}

const BRIEF: Limits = Limits { items: 40, details: 10, locations: 20, width: 400, children: 5 };
const FULL: Limits =
    Limits { items: usize::MAX, details: usize::MAX, locations: usize::MAX, width: usize::MAX, children: usize::MAX };

pub fn render(document: &Document, detail: Detail) -> String {
    let limits = if detail == Detail::Brief { BRIEF } else { FULL };
    let sections = document.list_display_sections(false);
    let facts =
        document.facts.iter().map(|(label, value)| format!("{BOLD}{label}:{BOLD:#} {}", escape_controls(value)));
    let mut blocks: Vec<Vec<String>> = vec![facts.collect()];
    let (folded, open): (Vec<_>, Vec<_>) =
        sections.iter().partition(|section| section.is_folded && detail == Detail::Brief);
    blocks.extend(
        open.into_iter()
            .map(|open| render_section(open, if open.listing == Listing::Unabridged { &FULL } else { &limits })),
    );
    blocks.extend(document.matrix.as_ref().map(render_matrix));
    let folded: Vec<_> = folded.iter().map(|section| format!("{} ({})", section.title, section.items.len())).collect();
    let folded = (!folded.is_empty()).then(|| format!("Folded, and shown by --verbose: {}.", folded.join(", ")));
    let style = get_color(document.get_severity()).bold();
    let notes = document.notes.iter().map(|note| render_rich_text(note, usize::MAX));
    blocks.push(
        folded
            .into_iter()
            .chain(notes)
            .chain([format!("{style}{}{style:#}", escape_controls(&document.format_summary()))])
            .collect(),
    );
    let blocks = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
    blocks.collect::<Vec<_>>().join("\n")
}

fn render_section(section: &Section, limits: &Limits) -> Vec<String> {
    let style = get_color(section.severity).bold();
    let mut lines = vec![format!("{style}{}{style:#}", escape_controls(&section.format_title()))];
    let visible = &section.items[..section.items.len().min(limits.items)];
    for (index, item) in visible.iter().enumerate() {
        lines.push(format!(
            "  {}{DIM}{}{DIM:#}",
            render_rich_text(&item.title, limits.width),
            escape_controls(&item.format_scope())
        ));
        for child in item.children.iter().take(limits.children) {
            lines.push(format!(
                "    {}{DIM}{}{DIM:#}",
                render_rich_text(&child.title, limits.width),
                escape_controls(&child.format_scope())
            ));
        }
        if let Some(hidden_count @ 1..) = item.children.len().checked_sub(limits.children) {
            lines.push(format!("    ... and {hidden_count} more, shown by --verbose"));
        }
        lines.extend(
            item.remedy.iter().map(|remedy| format!("      remedy: {}", render_rich_text(remedy, limits.width))),
        );
        // One command that shows several changes in a row is printed once, after the last.
        let is_shared = |next: &Item| next.command == item.command && item.detail.is_none();
        if let Some(command) = item.command.as_ref().filter(|_| !visible.get(index + 1).is_some_and(is_shared)) {
            lines.push(format!("      {DIM}with: {}{DIM:#}", escape_controls(command)));
        }
        if !item.locations.is_empty() {
            lines.push(format!("      {}", escape_controls(&format_first_few(&item.locations, limits.locations))));
        }
        let detail = item
            .detail
            .iter()
            .filter(|detail| index < limits.details || detail.lines().count() == 1)
            .flat_map(|detail| detail.lines());
        lines.extend(detail.map(render_detail_line));
    }
    if visible.len() < section.items.len() {
        lines.push(format!("  ... and {} more, shown by --verbose", section.items.len() - visible.len()));
    }
    lines
}

fn render_detail_line(line: &str) -> String {
    let style = match line.get(..2) {
        Some("- ") => get_color(Severity::Severe),
        Some("+ ") => get_color(Severity::Good),
        _ => Style::new(),
    };
    format!("      {style}{}{style:#}", escape_controls(&line.replace('\t', "    ")))
}

fn render_matrix(matrix: &Matrix) -> Vec<String> {
    let heading =
        std::iter::once(String::new()).chain(matrix.columns.iter().map(|name| escape_controls(name).into_owned()));
    let mut rows = vec![heading.map(|text| (text, BOLD)).collect::<Vec<_>>()];
    for (topic, cells) in &matrix.rows {
        let cells = cells.iter().map(|cell| (cell.text(), get_color(cell.severity())));
        rows.push(std::iter::once((escape_controls(topic).into_owned(), Style::new())).chain(cells).collect());
    }
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.0.chars().count())).max().unwrap_or(0);
    let cell = |(column, (text, style)): (usize, &(String, Style))| format!("{style}{text:0$}{style:#}", width(column));
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("   ")).collect()
}

fn render_rich_text(rich_text: &RichText, width: usize) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escape_controls(text).into_owned(),
        Span::Code(code) => format!("`{BOLD}{}{BOLD:#}`", truncate_middle(&escape_controls(code), width)),
    };
    rich_text.0.iter().map(span).collect()
}

fn get_color(severity: Severity) -> Style {
    match severity {
        Severity::Severe => AnsiColor::Red.on_default(),
        Severity::Changed => AnsiColor::Yellow.on_default(),
        Severity::Minor => AnsiColor::Cyan.on_default(),
        Severity::Incomplete => AnsiColor::Magenta.on_default(),
        Severity::Skipped => Style::new(),
        Severity::Good => AnsiColor::Green.on_default(),
    }
}
