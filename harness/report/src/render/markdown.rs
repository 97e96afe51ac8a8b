//! A report that fits a pull-request comment.

use compare::{RichText, Span};

use super::{escape_controls, truncate_middle};
use crate::document::format_first_few;
use crate::{Document, Item, Matrix, Section};

/// GitHub takes 65,536 characters; the rest is room for headings, notes and a link.
const MAX_ITEM_BYTES: usize = 50_000;
/// What each section may still use once those before it have taken all the room.
const MIN_SECTION_BYTES: usize = 800;
const WIDTH: usize = 400;
/// Commands and flags are pasted into a shell, and so are cut much later than prose.
const CODE_WIDTH: usize = 4000;
const MAX_CHILDREN: usize = 10;
const MAX_DETAIL_BYTES: usize = 3000;

pub fn render(document: &Document) -> String {
    let mut blocks = vec![
        format!("## {}", escape_text(&document.title)),
        format!("**{}**", escape_text(&document.format_summary())),
    ];
    let facts = document.facts.iter().map(|(label, value)| format!("- {}: {}", escape_text(label), format_code(value)));
    blocks.push(facts.collect::<Vec<_>>().join("\n"));
    blocks.extend(document.matrix.as_ref().map(render_matrix));
    let mut room = MAX_ITEM_BYTES.saturating_sub(blocks.iter().map(String::len).sum());
    blocks.extend(document.list_display_sections(true).iter().map(|each| render_section(each, &mut room)));
    blocks.extend(document.notes.iter().map(render_rich_text));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn render_section(section: &Section, room: &mut usize) -> String {
    *room = MIN_SECTION_BYTES.max(*room);
    let fits = |item: &String| room.checked_sub(item.len() + 1).map(|left| *room = left).is_some();
    let mut lines: Vec<_> = section.items.iter().map(render_item).take_while(fits).collect();
    if lines.len() < section.items.len() {
        lines.push(format!("- ... and {} more, which the HTML report lists", section.items.len() - lines.len()));
    }
    let (title, lines) = (escape_text(&section.format_title()), lines.join("\n"));
    if section.is_folded {
        format!("<details><summary>{title}</summary>\n\n{lines}\n\n</details>")
    } else {
        format!("### {title}\n\n{lines}")
    }
}

fn render_item(item: &Item) -> String {
    let mut lines = vec![format!("- {}{}", render_rich_text(&item.title), escape_text(&item.format_scope()))];
    lines.extend(
        item.children
            .iter()
            .take(MAX_CHILDREN)
            .map(|child| format!("  - {}{}", render_rich_text(&child.title), escape_text(&child.format_scope()))),
    );
    lines.extend(
        item.children
            .len()
            .checked_sub(MAX_CHILDREN)
            .filter(|count| *count > 0)
            .map(|count| format!("  - ... and {count} more")),
    );
    lines.extend(item.remedy.iter().map(|remedy| format!("  - remedy: {}", render_rich_text(remedy))));
    lines.extend(item.command.iter().map(|command| format!("  - with {}", format_code(command))));
    lines.extend(
        (!item.locations.is_empty()).then(|| format!("  - {}", format_code(&format_first_few(&item.locations, 5)))),
    );
    if let Some(detail) = &item.detail {
        let detail = truncate_middle(detail, MAX_DETAIL_BYTES);
        let fence = "`".repeat(measure_backtick_run(&detail).max(2) + 1);
        lines.push(format!("  {fence}{}", if detail.starts_with("@@") { "diff" } else { "text" }));
        lines.extend(detail.lines().map(|line| format!("  {}", escape_controls(line))));
        lines.push(format!("  {fence}"));
    }
    lines.join("\n")
}

fn render_matrix(matrix: &Matrix) -> String {
    let row = |first: &str, rest: Vec<String>| format!("| {first} | {} |", rest.join(" | "));
    let heading = row("Topic", matrix.columns.iter().map(|name| escape_text(name)).collect());
    let rule = row("---", vec!["---".into(); matrix.columns.len()]);
    let cell = |cell: &crate::Cell| if cell.failed > 0 { format!("**{}**", cell.text()) } else { cell.text() };
    let rows = matrix.rows.iter().map(|(topic, cells)| row(&escape_text(topic), cells.iter().map(cell).collect()));
    [heading, rule].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn render_rich_text(rich_text: &RichText) -> String {
    let span = |span: &Span| match span {
        Span::Text(content) => escape_text(content),
        Span::Code(content) => format_code(content),
    };
    rich_text.0.iter().map(span).collect()
}

/// Entities mean the same in Markdown, in its tables and in its HTML blocks.
fn escape_text(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '_' if !text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word.starts_with('_')) => "_".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '@' | '$' => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    truncate_middle(&escape_controls(text), WIDTH).chars().map(escape).collect()
}

fn format_code(text: &str) -> String {
    let text = escape_controls(text);
    let text = truncate_middle(&text, CODE_WIDTH);
    let fence = "`".repeat(measure_backtick_run(&text) + 1);
    let pad = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn measure_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
