//! The reference's slice of `clang -cc1`: declarations in, module flags, attributes and builtin calls out.
//!
//! It writes what clang would write, or it refuses.

mod invocation;
mod ir;
mod source;
mod target;

use std::io::{self, Read};

use host::Host;
use plan::Refusal;

use crate::invocation::Invocation;

/// The release whose flags and IR the frontend speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Clang22,
    /// As `Clang22`, with release 23's options, denormal attributes and module flags.
    Clang23,
    Clang4,
}

impl Dialect {
    pub fn for_release(release: release::Release) -> Self {
        match release {
            release::Release::V22 => Self::Clang22,
            release::Release::V23 => Self::Clang23,
        }
    }

    fn get_option_scope(self) -> options::OptionScope {
        options::Visibility::Cc1.in_release(if self == Self::Clang23 {
            release::Release::V23
        } else {
            release::Release::V22
        })
    }
}

/// What a run of `-cc1` leaves behind. The caller writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// None after an error, and for an action that writes nothing.
    pub product: Option<Product>,
    /// The text for standard error.
    pub diagnostics: String,
    pub status: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    pub destination: Destination,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Stdout,
    File(String),
}

impl Output {
    fn error(text: String) -> Self {
        Self { product: None, diagnostics: format!("error: {text}\n"), status: 1 }
    }

    /// A `limit` of 0 is none.
    fn rejection(mut errors: Vec<String>, limit: usize) -> Self {
        if limit > 0 && errors.len() > limit {
            errors.truncate(limit);
            errors.push("fatal error: too many errors emitted, stopping now [-ferror-limit=]".into());
        }
        let total = format!("{} error{} generated.", errors.len(), if errors.len() == 1 { "" } else { "s" });
        Self { product: None, diagnostics: format!("{}\n{total}\n", errors.join("\n")), status: 1 }
    }
}

/// Runs one job, whose arguments may start with `-cc1`. A job that reads standard input is refused.
pub fn run(arguments: &[impl AsRef<str>], host: &dyn Host, dialect: Dialect) -> Result<Output, Refusal> {
    compile(arguments, host, dialect, None)
}

/// As `run`, with somewhere to read the input `-` from.
pub fn run_with_stdin(
    arguments: &[impl AsRef<str>],
    host: &dyn Host,
    dialect: Dialect,
    stdin: &mut dyn Read,
) -> Result<Output, Refusal> {
    compile(arguments, host, dialect, Some(stdin))
}

fn compile(
    arguments: &[impl AsRef<str>],
    host: &dyn Host,
    dialect: Dialect,
    stdin: Option<&mut dyn Read>,
) -> Result<Output, Refusal> {
    let invocation = match Invocation::read(arguments, dialect)? {
        Ok(invocation) => invocation,
        Err(message) => return Ok(Output::error(message)),
    };
    let source = match (invocation.input.as_str(), stdin) {
        ("-", None) => return Err(Refusal::new("-cc1 on standard input")),
        ("-", Some(stdin)) => read_limited(stdin),
        (path, _) => host.read(path),
    };
    let source = match source {
        Ok(source) => source,
        Err(error) => {
            let reason = error.to_string();
            let reason = reason.split(" (os error").next().unwrap_or_default();
            return Ok(Output::error(format!("error reading '{}': {reason}", invocation.input)));
        }
    };
    let functions = match source::parse(&invocation, &source::preprocess(&invocation, host, &source)?)? {
        Ok(functions) => functions,
        Err(errors) => return Ok(Output::rejection(errors, invocation.number(options::Opt::ferror_limit) as usize)),
    };
    if invocation.destination.is_none() {
        return Ok(Output::default());
    }
    let bytes = ir::emit(&invocation, &functions)?.into_bytes();
    Ok(Output {
        product: invocation.destination.map(|destination| Product { destination, bytes }),
        ..Output::default()
    })
}

fn read_limited(stdin: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stdin.take(source::SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}
