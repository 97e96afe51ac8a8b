//! The strings of a command line before they are parsed, each with its source.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgSource {
    CommandLine,
    ResponseFile(Arc<str>),
    ConfigFile(Arc<str>),
    Variable(&'static str),
    /// The target or mode in a name such as `aarch64-linux-gnu-clang++`.
    ProgramName,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub source: ArgSource,
}

impl Token {
    pub fn new(text: impl Into<String>, source: ArgSource) -> Self {
        Self { text: text.into(), source }
    }
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        &self.text
    }
}
