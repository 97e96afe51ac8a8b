//! What a driver says on standard error.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Diagnostic(Diagnostic),
    /// Any other line, such as the version banner, without its line ending.
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The name before the severity, such as `clang`.
    pub program: String,
    pub severity: Severity,
    /// Everything after the severity, with the `[-Wname]` suffix if there is one.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Note,
    Remark,
    Warning,
    Error,
    Fatal,
}

impl Severity {
    pub const ALL: [Self; 5] = [Self::Note, Self::Remark, Self::Warning, Self::Error, Self::Fatal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Remark => "remark",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Fatal => "fatal error",
        }
    }
}
