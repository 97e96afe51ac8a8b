//! Debug information levels and debugger tunings.

use options::{Args, Opt as O};
use plan::{ArgList, WithOrigin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Debugger {
    Gdb,
    Lldb,
    Sce,
    Dbx,
}

impl Debugger {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
            Self::Sce => "sce",
            Self::Dbx => "dbx",
        }
    }

    /// The debugger that the command names.
    pub fn from_args(args: &Args) -> Option<WithOrigin<Self>> {
        let arg = args.last([O::gTune_Group, O::ggdbN_Group])?;
        let debugger = match arg.opt() {
            O::glldb => Self::Lldb,
            O::gsce => Self::Sce,
            O::gdbx => Self::Dbx,
            _ => Self::Gdb,
        };
        Some(WithOrigin::new(debugger, arg))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    None,
    LineDirectives,
    LineTables,
    Constructor,
    Standalone,
    UnusedTypes,
}

impl Level {
    pub fn render(level: WithOrigin<Self>, job_args: &mut ArgList) {
        let argument = match level.value {
            Self::None => return,
            Self::LineDirectives => "-debug-info-kind=line-directives-only",
            Self::LineTables => "-debug-info-kind=line-tables-only",
            Self::Constructor => "-debug-info-kind=constructor",
            Self::Standalone => "-debug-info-kind=standalone",
            Self::UnusedTypes => "-debug-info-kind=unused-types",
        };
        job_args.push(argument, level.origin);
    }
}
