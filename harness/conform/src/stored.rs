//! The format version and TOML syntax of the files that users store.

use std::path::Path;

use fs::FileError;

pub const FORMAT_VERSION: u32 = 1;

/// A format version that this program reads.
#[derive(serde::Deserialize)]
#[serde(try_from = "u32")]
pub struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            FORMAT_VERSION => Ok(Self),
            _ => Err(format!("this is format version {version}, and this drivecheck reads version {FORMAT_VERSION}")),
        }
    }
}

pub fn parse_toml<T: serde::de::DeserializeOwned>(text: &str, path: &Path) -> Result<T, FileError> {
    let line = |error: &toml::de::Error| create_line_finder(text)(error.span().map_or(0, |span| span.start));
    toml::from_str(text).map_err(|error| FileError::at(path, line(&error), error.message()))
}

/// Gives the line of any offset in `text`.
pub fn create_line_finder(text: &str) -> impl Fn(usize) -> usize + use<> {
    let breaks: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    move |offset| breaks.partition_point(|line_break| *line_break < offset) + 1
}
