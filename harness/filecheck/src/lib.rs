//! FileCheck as a library: the verdicts, exit codes and diagnostics of LLVM 22's.

mod cancellation;
mod checker;
mod defines;
mod directive;
mod explain;
mod lint;
mod numeric;
mod options;
mod pattern;
mod posix;
mod program;
mod scan;
mod source;
mod variables;

pub use lint::Lint;
pub use program::{Invocation, Report, read_limited, run};
