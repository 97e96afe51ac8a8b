//! A topic's `commands.toml`: the commands whose plans are recorded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fs::FileError;
use serde::Deserialize;
use toml::Spanned;

use crate::releases::Releases;
use crate::stored;

pub const COMMANDS_FILE_NAME: &str = "commands.toml";

#[derive(Clone, Debug)]
pub struct Command {
    /// With the topic's `common` arguments first.
    pub args: Vec<String>,
    /// The same, as written.
    pub text: String,
    pub releases: Releases,
    /// Whether each release has a plan of its own.
    pub is_per_release: bool,
    /// Whether the plans are those of unpatched upstream clang with default CMake settings.
    pub is_upstream: bool,
    pub file_path: PathBuf,
    pub line_number: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct TopicTable {
    #[serde(rename = "version")]
    _version: stored::Version,
    #[serde(default)]
    releases: Releases,
    #[serde(default)]
    per_release: bool,
    #[serde(default)]
    upstream: bool,
    #[serde(default)]
    common: String,
    commands: BTreeMap<String, Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a string, or a table with `args`")]
struct CommandTable {
    args: String,
    releases: Option<Releases>,
}

pub fn read_commands(path: &Path) -> Result<BTreeMap<String, Command>, FileError> {
    let text = fs::read_text(path)?;
    let topic: TopicTable = stored::parse_toml(&text, path)?;
    let find_line_number = stored::create_line_finder(&text);
    let parse_command = |(name, value): (String, Spanned<toml::Value>)| {
        let line_number = find_line_number(value.span().start);
        let create_error = |cause: &str| FileError::at(path, line_number, cause);
        if name.is_empty() || !name.chars().all(is_name_character) {
            return Err(create_error(&format!("`{name}` becomes a file name; use letters, digits, `-`, `_` and `+`")));
        }
        let table = match value.into_inner() {
            toml::Value::String(args) => CommandTable { args, releases: None },
            other => other.try_into().map_err(|error: toml::de::Error| create_error(error.message()))?,
        };
        let text = format!("{} {}", topic.common, table.args).trim_start().to_owned();
        let command = Command {
            args: split_command(&text).map_err(create_error)?,
            text,
            releases: table.releases.unwrap_or_else(|| topic.releases.clone()),
            is_per_release: topic.per_release,
            is_upstream: topic.upstream,
            file_path: path.to_owned(),
            line_number,
        };
        Ok((name, command))
    };
    topic.commands.into_iter().map(parse_command).collect()
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "-_+".contains(character)
}

/// Splits with a shell's quoting, but without its comments: `/D A #1` has three arguments.
fn split_command(text: &str) -> Result<Vec<String>, &'static str> {
    if text.contains('\0') {
        return Err("an argument cannot contain a NUL character");
    }
    let args = shlex::split(&text.replace('#', "\0")).ok_or("a quote is never closed")?;
    Ok(args.iter().map(|arg| arg.replace('\0', "#")).collect())
}
