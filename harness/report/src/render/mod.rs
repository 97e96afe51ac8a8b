//! Writes a document in each format.

mod json;
mod junit;
mod markdown;
mod terminal;

use std::borrow::Cow;

use crate::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Terminal,
    Json,
    Markdown,
    Html,
    Junit,
}

/// How much of a document a terminal shows. The other formats decide for themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Brief,
    Full,
}

impl Document {
    /// Terminal text has colors, which the caller's stream strips unless it is a terminal.
    pub fn render(&self, format: Format, detail: Detail) -> String {
        match format {
            Format::Terminal => terminal::render(self, detail),
            Format::Json => json::render(self),
            Format::Markdown => markdown::render(self),
            Format::Html => crate::page::render(self),
            Format::Junit => junit::render(self),
        }
    }
}

/// Text on one line, in which no character can move a cursor or start a block.
fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(escape).collect::<String>().into()
}

/// Keeps both ends of a text that is too long.
fn truncate_middle(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(limit * 2 / 3), text.ceil_char_boundary(text.len() - limit / 3));
    format!("{} ... {}", &text[..head], &text[tail..]).into()
}
