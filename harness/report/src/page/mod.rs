//! A report as one HTML page that needs no other file. The template escapes every text.

mod graph;
mod sides;

use askama::Template;
use compare::Span;

use crate::document::{format_first_few, format_number};
use crate::{Document, Listing, Section, View};
use graph::Graph;
use sides::Table;

#[derive(Template)]
#[template(path = "page.html", whitespace = "minimize")]
struct Page<'a> {
    document: &'a Document,
    sections: Vec<Section>,
    views: Vec<Drawn<'a>>,
}

struct Drawn<'a> {
    view: &'a View,
    graph: Graph,
    tables: Vec<Table>,
}

pub fn render(document: &Document) -> String {
    let views = document.views.iter().map(|view| Drawn {
        view,
        graph: Graph::new(&view.plans),
        tables: sides::create_tables(&view.plans),
    });
    Page { document, sections: document.list_display_sections(true), views: views.collect() }.to_string()
}

impl Page<'_> {
    fn format_count(&self, number: &usize) -> String {
        format_number(*number)
    }

    fn format_locations(&self, locations: &[String]) -> String {
        format_first_few(locations, 200)
    }
}
