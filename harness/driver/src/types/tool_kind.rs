//! The kinds of program that a job can run.

use crate::types::action_kind::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// `clang -cc1`.
    ClangFrontend,
    /// `clang -cc1as`.
    ClangAssembler,
    FlangFrontend,
    GccFrontend,
    /// An external assembler.
    Assembler,
    /// An external assembler that clang knows by this name, such as `ptxas`.
    NamedAssembler(&'static str),
    Dwarfdump,
    /// A tool that is named after its action, such as the linker.
    ForAction(Step),
}

impl ToolKind {
    /// The tool's name in `NAME command failed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClangFrontend => "clang frontend",
            Self::ClangAssembler => "clang integrated assembler",
            Self::FlangFrontend => "flang frontend",
            Self::GccFrontend => "gcc frontend",
            Self::Assembler => "assembler",
            Self::NamedAssembler(name) => name,
            Self::Dwarfdump => "dwarfdump",
            Self::ForAction(action) => action.name(),
        }
    }

    /// Whether a job of this kind downgrades unclaimed target-specific options from errors to warnings.
    pub fn is_generic_assembler(self) -> bool {
        matches!(self, Self::ClangAssembler | Self::Assembler)
    }
}
