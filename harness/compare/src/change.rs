//! One difference in meaning between two plans.

use plan::Severity;

use crate::RichText;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The second driver crashed, timed out or printed nothing where the first had a plan.
    Broken(String),
    /// The reverse.
    Fixed(String),
    Status {
        from: i32,
        to: i32,
    },
    DiagnosticAdded(Severity, String),
    DiagnosticRemoved(Severity, String),
    JobRemoved {
        role: String,
        program: String,
    },
    JobAdded {
        role: String,
        program: String,
    },
    MemberRemoved {
        set: String,
        member: String,
    },
    MemberAdded {
        set: String,
        member: String,
    },
    Removed(ItemKind, String),
    Added(ItemKind, String),
    Changed {
        kind: ItemKind,
        from: String,
        to: String,
    },
    /// `first` used to follow `second`, in a sequence whose order counts.
    Reordered {
        first: String,
        second: String,
    },
    /// The job with the role `first` used to run after that with the role `second`.
    JobsReordered {
        first: String,
        second: String,
    },
    /// Whether the frontend now runs inside the driver's process.
    InProcess(bool),
    /// A flag of a build for GCC that stops clang.
    FlagRejected(String),
    /// A flag of a build for GCC that has no effect in clang.
    FlagIgnored(String),
    /// The warning with this name, such as `unused-variable`, is now more severe.
    WarningRaised {
        name: String,
        from: WarningLevel,
        to: WarningLevel,
    },
    Renamed {
        from: String,
        to: String,
    },
    /// The same settings, in another order or with other repeats.
    Shuffled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemKind {
    Argument,
    Program,
    Output,
    Macro,
    ModuleFlag,
    Attribute,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WarningLevel {
    #[default]
    Disabled,
    Warning,
    Error,
}

/// The section of a JSON or JUnit report that lists a change, most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Error,
    Removal,
    Alteration,
    Addition,
    Rename,
    /// Not a finding: nothing that a job does depends on it.
    Harmless,
}

impl Change {
    pub fn get_category(&self) -> Category {
        match self {
            Self::Broken(_) | Self::Status { from: 0, .. } | Self::FlagRejected(_) => Category::Error,
            Self::WarningRaised { to: WarningLevel::Error, .. } => Category::Error,
            Self::WarningRaised { .. } => Category::Addition,
            Self::FlagIgnored(_) | Self::InProcess(_) | Self::JobsReordered { .. } => Category::Alteration,
            Self::DiagnosticAdded(severity, _) if *severity >= Severity::Error => Category::Error,
            Self::JobRemoved { .. } | Self::MemberRemoved { .. } | Self::Removed(..) => Category::Removal,
            Self::Fixed(_) | Self::Status { .. } | Self::DiagnosticRemoved(..) => Category::Alteration,
            Self::Changed { .. } | Self::Reordered { .. } => Category::Alteration,
            Self::DiagnosticAdded(..) | Self::JobAdded { .. } => Category::Addition,
            Self::MemberAdded { .. } | Self::Added(..) => Category::Addition,
            Self::Renamed { .. } => Category::Rename,
            Self::Shuffled => Category::Harmless,
        }
    }

    pub fn is_finding(&self) -> bool {
        self.get_category() != Category::Harmless
    }

    /// Whether it concerns one target feature, since a change of processor changes dozens.
    pub fn is_target_feature(&self) -> bool {
        let (Self::MemberRemoved { set: text, .. }
        | Self::MemberAdded { set: text, .. }
        | Self::Changed { from: text, .. }) = self
        else {
            return false;
        };
        super::setting::FEATURES.iter().any(|option| text.starts_with(option))
    }

    /// The sentence that reports show, and that a waiver matches.
    pub fn to_message(&self) -> RichText {
        let code = |text: &str| RichText::default().code(text);
        match self {
            Self::Broken(how) => format!("the driver now {how}").into(),
            Self::Fixed(how) => format!("the driver has a plan, where the other {how}").into(),
            Self::Status { from, to } => format!("the exit status is now {to}, not {from}").into(),
            Self::DiagnosticAdded(severity, text) => RichText::from(format!("new {}: ", severity.name())).code(text),
            Self::DiagnosticRemoved(severity, text) => {
                RichText::from(format!("no more {}: ", severity.name())).code(text)
            }
            Self::JobRemoved { role, program } => RichText::from(format!("the {role} job is gone: ")).code(program),
            Self::JobAdded { role, program } => RichText::from(format!("a {role} job is new: ")).code(program),
            Self::MemberRemoved { set, member } => code(member).text(" is no longer in ").code(set),
            Self::MemberAdded { set, member } => code(member).text(" is now in ").code(set),
            Self::Removed(kind, text) => kind.format_name(text).text(" is gone"),
            Self::Added(kind, text) => kind.format_name(text).text(" is new"),
            Self::Changed { kind, from, to } => kind.format_name(from).text(" is now ").code(to),
            Self::Reordered { first, second } => code(first).text(" now comes before ").code(second),
            Self::Renamed { from, to } => code(from).text(" is now spelled ").code(to),
            Self::JobsReordered { first, second } => format!("the {first} job now runs before the {second} job").into(),
            Self::InProcess(true) => "the frontend now runs in the driver's process".into(),
            Self::InProcess(false) => "the frontend now runs in a separate process".into(),
            Self::FlagRejected(flag) => RichText::from("clang rejects ").code(flag),
            Self::FlagIgnored(flag) => RichText::from("clang ignores ").code(flag),
            Self::WarningRaised { name, to, .. } => {
                let level = if *to == WarningLevel::Error { " is now an error" } else { " is now enabled" };
                RichText::from("the warning ").code(format!("-W{name}")).text(level)
            }
            Self::Shuffled => "arguments moved or repeated where that has no effect".into(),
        }
    }

    /// The texts that came from a plan.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::DiagnosticAdded(_, text) | Self::DiagnosticRemoved(_, text) => vec![text],
            Self::Removed(_, text) | Self::Added(_, text) => vec![text],
            Self::Changed { from, to, .. } | Self::Renamed { from, to } => vec![from, to],
            Self::Reordered { first, second } => vec![first, second],
            _ => Vec::new(),
        }
    }
}

impl ItemKind {
    fn format_name(self, text: &str) -> RichText {
        let is_ptx = text.starts_with("--image=profile=compute_") || text.starts_with("--image3=kind=ptx");
        let noun = match self {
            Self::Argument if is_ptx => "the PTX image ",
            Self::Argument => "",
            Self::Program => "the program ",
            Self::Output => "the line ",
            Self::Macro => "the macro ",
            Self::ModuleFlag => "the module flag ",
            Self::Attribute => "the function attribute ",
        };
        RichText::from(noun).code(text)
    }
}
