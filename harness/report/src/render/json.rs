//! A report for programs, with nothing left out.

use serde_json::{Map, Value, json};

use crate::{CauseReport, Cell, Document, Item, Listing, Matrix, RunStatus, Section};

pub fn render(document: &Document) -> String {
    let status = match document.get_status() {
        RunStatus::Findings => "findings",
        RunStatus::Incomplete => "incomplete",
        RunStatus::Clean => "clean",
    };
    let report = json!({
        "version": conform::stored::FORMAT_VERSION,
        "title": document.title,
        "status": status,
        "summary": document.format_summary(),
        "evidence": document.evidence,
        "facts": document.facts.iter().map(|(label, value)| json!({ "label": label, "value": value })).collect::<Value>(),
        "counts": document.counts.iter().map(|count| (count.key.to_owned(), json!(count.number))).collect::<Map<_, _>>(),
        "matrix": document.matrix.as_ref().map(render_matrix),
        "sections": document.list_nonempty_sections().map(render_section).collect::<Value>(),
        "causes": document.causes.iter().map(render_cause).collect::<Value>(),
        "remedies": document.remedies,
        "notes": document.notes.iter().map(ToString::to_string).collect::<Value>(),
    });
    format!("{report:#}\n")
}

fn render_section(section: &Section) -> Value {
    json!({ "title": section.title, "tone": section.severity.name(), "folded": section.is_folded, "by_cause": section.listing == Listing::ByCause, "items": section.items.iter().map(render_item).collect::<Value>() })
}

fn render_item(item: &Item) -> Value {
    json!({
        "title": item.title.to_string(),
        "commands": item.commands,
        "labels": item.labels,
        "command": item.command,
        "places": item.locations,
        "detail": item.detail,
    })
}

fn render_cause(cause: &CauseReport) -> Value {
    let mut object = render_item(&cause.item);
    object["impact"] = cause.impact.name().into();
    object["installation"] = cause.is_installation.into();
    object["failure"] = cause.is_failure.into();
    object["remedy"] = cause.item.remedy.as_ref().map(ToString::to_string).into();
    object["changes"] = cause.item.children.iter().map(render_item).collect();
    object
}

fn render_matrix(matrix: &Matrix) -> Value {
    let cell = |cell: &Cell| json!({ "passed": cell.passed, "failed": cell.failed, "not_run": cell.not_run });
    let row = |(topic, cells): &(String, Vec<Cell>)| json!({ "topic": topic, "cells": cells.iter().map(cell).collect::<Value>() });
    json!({ "drivers": matrix.columns, "rows": matrix.rows.iter().map(row).collect::<Value>() })
}
