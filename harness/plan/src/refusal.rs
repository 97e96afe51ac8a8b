//! The reference's way of saying that it does not know.

use std::fmt;

/// Something that the reference does not model. This is never an error that clang would report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl Refusal {
    /// The exit status of `refcc` after a refusal.
    pub const STATUS: i32 = 69;
    /// What the one line of a refusal starts with.
    pub const PREFIX: &str = "refcc: not modelled: ";

    pub fn new(what: impl Into<String>) -> Self {
        Self(what.into())
    }

    pub fn what(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", Self::PREFIX, self.0)
    }
}

impl std::error::Error for Refusal {}
