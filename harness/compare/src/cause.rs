//! Assigns each change of a command to its cause, so that a report can list causes instead of symptoms.

use std::collections::BTreeSet;

use plan::{Message, Plan, Severity};

use crate::topic::{self, Grouping, find_topic};
use crate::{Change, Changes, Impact, ItemKind, RichText, Role, Stage, WarningLevel};

/// Changes with equal causes are listed under one heading.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub title: RichText,
    /// It lies in what is installed beside the drivers, and not in the drivers.
    pub is_installation: bool,
}

/// The causes that one change can have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CauseChoices {
    /// What the command's other changes suggest. It holds only if every command with the change agrees.
    pub in_context: Option<Cause>,
    pub alone: Cause,
    pub impact: Impact,
}

/// The changes of one command that others follow from.
struct Context {
    /// A new error, or an error that is gone.
    acceptance: Option<Cause>,
    pipeline: Option<Cause>,
    triple: Option<Cause>,
    cpu: Option<Cause>,
    has_many_sanitizer_changes: bool,
    architecture: String,
    system: String,
}

/// The causes of `changes`, in their order. `plan` is the first driver's.
pub fn assign_causes(changes: &Changes, plan: Option<&Plan>) -> Vec<CauseChoices> {
    let context = Context::new(changes, plan);
    let assign = |(change, roles): (&Change, _)| {
        let (alone, impact) = change.classify();
        CauseChoices { in_context: context.find_cause(change, roles, &alone), alone, impact }
    };
    changes.iter().map(assign).collect()
}

impl Cause {
    fn new(title: impl Into<RichText>) -> Self {
        Self { title: title.into(), is_installation: false }
    }

    fn from_installation(title: &str) -> Self {
        Self { title: title.into(), is_installation: true }
    }
}

impl Change {
    /// The job argument that the change is about.
    pub(crate) fn get_argument(&self) -> Option<String> {
        match self {
            Self::MemberRemoved { set, member } | Self::MemberAdded { set, member } => Some(format!("{set}={member}")),
            Self::Removed(ItemKind::Argument, text)
            | Self::Added(ItemKind::Argument, text)
            | Self::Changed { kind: ItemKind::Argument, from: text, .. }
            | Self::Reordered { first: text, .. } => Some(text.clone()),
            _ => None,
        }
    }

    fn get_grouping(&self) -> Option<Grouping> {
        self.get_argument().map(|argument| find_topic(&argument).0)
    }

    /// The cause and the impact, as far as the change shows them by itself.
    fn classify(&self) -> (Cause, Impact) {
        let by_sentence = || Cause::new(self.to_message());
        match self {
            Self::Broken(_) | Self::Fixed(_) | Self::Status { .. } => (by_sentence(), Impact::Build),
            Self::DiagnosticAdded(severity, text) if *severity >= Severity::Error => {
                (Cause::new(RichText::from("new error: ").code(elide_quoted_parts(text))), Impact::Build)
            }
            Self::DiagnosticAdded(_, text) if text.contains("deprecated") => {
                (Cause::new("options that are now deprecated"), Impact::Build)
            }
            Self::DiagnosticAdded(_, text) | Self::DiagnosticRemoved(_, text)
                if text.contains("-Wunknown-cuda-version") =>
            {
                (Cause::new(topic::CUDA_VERSION), Impact::Diagnostics)
            }
            Self::DiagnosticAdded(_, text) | Self::DiagnosticRemoved(_, text) => {
                let name = text.rsplit_once(" [").map(|(_, name)| name.trim_end_matches(']'));
                (
                    name.map_or_else(by_sentence, |name| Cause::new(RichText::from("the warning ").code(name))),
                    Impact::Diagnostics,
                )
            }
            Self::FlagRejected(_) => (Cause::new("flags of the build that clang rejects"), Impact::Build),
            Self::FlagIgnored(flag) => {
                let impact = if flag.starts_with("-W") { Impact::Diagnostics } else { Impact::Unknown };
                (Cause::new("flags of the build that clang ignores"), impact)
            }
            Self::WarningRaised { to: WarningLevel::Error, .. } => {
                (Cause::new("warnings that are now errors"), Impact::Build)
            }
            Self::WarningRaised { .. } => (Cause::new("warnings that are now enabled"), Impact::Diagnostics),
            Self::JobRemoved { .. } | Self::JobAdded { .. } | Self::JobsReordered { .. } => {
                (Cause::new("the jobs that run"), Impact::Build)
            }
            // The driver prefers `TRIPLE-ld` to `ld` wherever one is installed.
            Self::Changed { kind: ItemKind::Program, from, to }
                if has_target_prefix(from, to) || has_target_prefix(to, from) =>
            {
                (Cause::from_installation("the tools beside the driver"), Impact::Build)
            }
            Self::InProcess(_) => (by_sentence(), Impact::Unknown),
            Self::Renamed { from, .. } if from.contains("clang_rt") => {
                (Cause::from_installation("the layout of the runtime libraries"), Impact::Cosmetic)
            }
            Self::Renamed { .. } | Self::Shuffled => (Cause::new("options with another spelling"), Impact::Cosmetic),
            Self::Removed(kind, text) | Self::Added(kind, text) | Self::Changed { kind, from: text, .. } => {
                match kind {
                    ItemKind::Argument => self.classify_argument(text),
                    ItemKind::Program => (Cause::new("the programs that run"), Impact::Build),
                    ItemKind::Output if text.starts_with("Target: ") => self.classify_argument("-triple "),
                    ItemKind::Output if is_installation_line(text) => {
                        (Cause::from_installation("what the driver reports as found"), Impact::Unknown)
                    }
                    ItemKind::Output => (Cause::new("printed output"), Impact::Unknown),
                    ItemKind::Macro => (Cause::new("predefined macros"), Impact::Build),
                    ItemKind::ModuleFlag if text.starts_with("datalayout") => {
                        (Cause::new("the data layout"), Impact::Abi)
                    }
                    ItemKind::ModuleFlag => (Cause::new("module flags"), Impact::Codegen),
                    ItemKind::Attribute if text.starts_with("target feature ") => self.classify_argument(text),
                    ItemKind::Attribute => (Cause::new("function attributes"), Impact::Codegen),
                }
            }
            Self::Reordered { first, second } if self.get_grouping() != Some(topic::FEATURES) => {
                let [one, other] = [first, second].map(|argument| find_topic(argument));
                let impact = if one == other && one.1 != Impact::Cosmetic { one.1 } else { Impact::Unknown };
                (Cause::new("the order of arguments"), impact)
            }
            Self::MemberRemoved { .. } | Self::MemberAdded { .. } | Self::Reordered { .. } => {
                self.classify_argument(&self.get_argument().unwrap_or_default())
            }
        }
    }

    fn classify_argument(&self, argument: &str) -> (Cause, Impact) {
        let (grouping, impact) = find_topic(argument);
        let cause = match (grouping, self) {
            (topic::SANITIZERS, Self::MemberRemoved { member, .. } | Self::MemberAdded { member, .. }) => {
                Cause::new(RichText::from("the sanitizer ").code(member))
            }
            (Grouping::Together(title), _) => Cause::new(title),
            (Grouping::Installation(title), _) => Cause::from_installation(title),
            (Grouping::Path, _) => Cause::new("search paths and startup files"),
            (Grouping::Pipeline, _) if argument.contains("from ") => Cause::new("the files between jobs"),
            (Grouping::ByOption | Grouping::Pipeline, _) => {
                let option = argument.split([' ', '=']).next().unwrap_or(argument).replacen("no-", "", 1);
                Cause::new(RichText::from("the option ").code(option))
            }
        };
        (cause, impact)
    }
}

/// A diagnostic's text without the names and values in it, so that its uses for many options are one cause.
fn elide_quoted_parts(text: &str) -> String {
    let message = text.split("; did you mean").next().unwrap_or(text);
    message
        .split('\'')
        .enumerate()
        .map(|(index, part)| if index % 2 == 0 { part } else { "..." })
        .collect::<Vec<_>>()
        .join("'")
}

fn has_target_prefix(program: &str, tool: &str) -> bool {
    program.strip_suffix(tool).is_some_and(|prefix| prefix.ends_with('-') && prefix.matches('-').count() > 1)
}

fn is_installation_line(line: &str) -> bool {
    ["onfiguration file", "Found ", "Selected ", "Candidate "].iter().any(|part| line.contains(part))
}

impl Context {
    fn new(changes: &Changes, plan: Option<&Plan>) -> Self {
        let find_replacement = |option: &str, title: &str| {
            changes.keys().find_map(|change| match change {
                Change::Changed { from, to, .. } => {
                    let (from, to) = (from.strip_prefix(option)?, to.strip_prefix(option)?);
                    // Another default architecture is one cause, whatever the system.
                    if let (Some((from, from_rest)), Some((to, to_rest))) = (from.split_once('-'), to.split_once('-'))
                        && from_rest == to_rest
                        && option != "-target-cpu "
                    {
                        return Some(Cause::new(
                            RichText::from("the architecture ").code(from).text(" is now ").code(to),
                        ));
                    }
                    Some(Cause::new(RichText::from(title).code(from).text(" is now ").code(to)))
                }
                _ => None,
            })
        };
        let is_error = |change: &&Change| matches!(change, Change::DiagnosticAdded(severity, _) | Change::DiagnosticRemoved(severity, _) if *severity >= Severity::Error);
        let is_job_change = |change: &Change| {
            matches!(change, Change::JobAdded { .. } | Change::JobRemoved { .. } | Change::JobsReordered { .. })
        };
        let has_offloading =
            changes.values().flatten().any(|role| role.device.is_some() || role.stage == Stage::Bundle);
        let has_other_tools = changes.iter().any(|(change, roles)| {
            let is_program = matches!(change, Change::Changed { kind: ItemKind::Program, .. });
            is_job_change(change)
                || (has_offloading && is_program && roles.iter().any(|role| role.stage != Stage::Link))
        });
        let members = changes.keys().filter(|change| change.get_grouping() == Some(topic::SANITIZERS));
        let target = plan.into_iter().flat_map(|plan| &plan.messages).find_map(|message| match message {
            Message::Text(line) => line.strip_prefix("Target: "),
            Message::Diagnostic(_) => None,
        });
        let (architecture, system) = describe_target(target.unwrap_or_default());
        Self {
            acceptance: changes.keys().find(is_error).map(|error| error.classify().0),
            pipeline: has_other_tools
                .then(|| Cause::new(if has_offloading { topic::OFFLOADING } else { "the jobs that run" })),
            triple: find_replacement("-triple ", "the triple "),
            cpu: find_replacement("-target-cpu ", "the CPU "),
            has_many_sanitizer_changes: members.map(|change| change.classify().0).collect::<BTreeSet<_>>().len() > 3,
            architecture,
            system,
        }
    }

    fn find_cause(&self, change: &Change, roles: &BTreeSet<Role>, alone: &Cause) -> Option<Cause> {
        let grouping = change.get_grouping();
        let is_about = |topic| matches!(topic, Grouping::Together(title) if alone.title == title.into());
        let is_of_pipeline =
            matches!(change, Change::JobAdded { .. } | Change::JobRemoved { .. } | Change::JobsReordered { .. })
                || matches!(change, Change::Changed { kind: ItemKind::Program, .. })
                || grouping == Some(Grouping::Pipeline)
                || (!roles.is_empty() && roles.iter().all(|role| matches!(role.stage, Stage::Bundle | Stage::Tool(_))));
        let is_for_device = !roles.is_empty() && roles.iter().all(|role| role.device.is_some());
        let qualify =
            |scope: &str| (!scope.is_empty()).then(|| Cause::new(alone.title.clone().text(format!(" for {scope}"))));
        match change {
            Change::Status { .. } => self.acceptance.clone(),
            Change::DiagnosticAdded(severity, _) | Change::DiagnosticRemoved(severity, _)
                if *severity != Severity::Warning =>
            {
                self.acceptance.clone()
            }
            _ if self.pipeline.is_some() && is_of_pipeline => self.pipeline.clone(),
            _ if is_for_device && grouping == Some(Grouping::Pipeline) => Some(Cause::new(topic::OFFLOADING)),
            Change::Changed { from, .. } if is_for_device && from.starts_with("-target-sdk-version=") => {
                Some(Cause::new(topic::CUDA_VERSION))
            }
            _ if is_about(topic::CPU) => self.cpu.clone(),
            _ if is_about(topic::FEATURES) => self.cpu.clone().or_else(|| qualify(&self.architecture)),
            _ if is_about(topic::TRIPLE) => self.triple.clone(),
            _ if grouping == Some(Grouping::Path) && !matches!(change, Change::Reordered { .. }) => {
                self.triple.clone().or_else(|| qualify(&self.system))
            }
            _ if grouping == Some(topic::SANITIZERS) && self.has_many_sanitizer_changes => {
                Some(Cause::new("sanitizers"))
            }
            _ => None,
        }
    }
}

/// The architecture family, and the name of the toolchain's system.
fn describe_target(target: &str) -> (String, String) {
    let normalized = triple::normalize(target);
    let mut components = normalized.split('-');
    let architecture = components.next().unwrap_or_default();
    let family = ["riscv", "arm", "thumb", "mips", "powerpc", "wasm", "loongarch"]
        .into_iter()
        .find(|family| architecture.starts_with(family));
    let architecture = match family {
        Some("arm") if architecture.starts_with("arm64") => "aarch64",
        Some("thumb") => "arm",
        family => family.unwrap_or(architecture),
    };
    let system = components
        .nth(1)
        .unwrap_or_default()
        .split(|character: char| character.is_ascii_digit())
        .next()
        .unwrap_or_default();
    let is_by_architecture = ["", "none", "unknown"].contains(&system) || ["hexagon", "wasm"].contains(&architecture);
    (architecture.to_owned(), if is_by_architecture { architecture } else { system }.to_owned())
}
