//! What each argument of a job sets, and which other arguments it is compared with.

use std::collections::{BTreeMap, HashSet};

use options::{Kind, Opt, Visibility};

use crate::ordering::{Domain, Repetition, Tool, classify_argument};
use crate::rename::canonicalize_spelling;

/// A job's arguments, without the repeats that have no effect.
#[derive(Default)]
pub struct Settings {
    pub arguments: Vec<Setting>,
    /// The members of each option that takes a list, in order. Of equal members only the last is kept.
    pub lists: BTreeMap<String, Vec<String>>,
}

pub struct Setting {
    pub as_written: String,
    /// Equal for arguments that mean the same.
    pub meaning: String,
    /// Equal for arguments of which one replaces the other, such as `-O2` and `-O3`.
    pub slot: String,
    pub sequence: Sequence,
    pub domain: Domain,
    repetition: Repetition,
}

/// The arguments among which additions, removals and replacements are looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sequence {
    Search(&'static str),
    Macros,
    Warnings,
    /// Files and libraries, with the flags that act on those after them.
    Inputs,
    /// The uses of one option.
    Option(String),
}

pub const FEATURES: [&str; 2] = ["-target-feature", "-aux-target-feature"];

/// An option that starts with the first text of a row belongs to the search that the second names.
const SEARCHES: [(&str, &str); 12] = [
    ("-I", "-I"),
    ("-F", "-I"),
    ("-L", "-L"),
    ("-libpath:", "-L"),
    ("-internal-isystem ", "-internal-isystem"),
    ("-internal-externc-isystem ", "-internal-isystem"),
    ("-isystem ", "-isystem"),
    ("-iquote ", "-iquote"),
    ("-idirafter ", "-idirafter"),
    ("-c-isystem ", "-c-isystem"),
    ("-cxx-isystem ", "-cxx-isystem"),
    ("-rpath ", "-rpath"),
];
const POSITIONAL: [&str; 14] = [
    "--as-needed",
    "--no-as-needed",
    "--whole-archive",
    "--no-whole-archive",
    "--start-group",
    "--end-group",
    "--start-lib",
    "--end-lib",
    "--push-state",
    "--pop-state",
    "-Bstatic",
    "-Bdynamic",
    "-(",
    "-)",
];
/// Options that pass another option on, which is then the one that counts.
const CARRIERS: [&str; 4] = ["-mllvm ", "-plugin-opt=", "-z ", "--image=profile="];

impl Settings {
    pub fn parse(arguments: Vec<String>, tool: Tool) -> Self {
        let is_script = |argument: &String| argument.starts_with("-T") || argument.starts_with("--script");
        let has_script = tool == Tool::Linker && arguments.iter().any(is_script);
        let mut settings = Self::default();
        for as_written in arguments {
            let meaning = canonicalize_spelling(&as_written).into_owned();
            let (option, value) = meaning.split_once([' ', '=']).unwrap_or((&meaning, ""));
            if FEATURES.contains(&option) || (tool == Tool::Frontend && !value.is_empty() && takes_a_list(option)) {
                let members = settings.lists.entry(option.to_owned()).or_default();
                members.extend(value.split(',').map(str::to_owned));
            } else {
                let (slot, sequence) = find_slot(&meaning, option, tool == Tool::Frontend);
                let (domain, repetition) = classify_argument(&meaning, tool, has_script);
                settings.arguments.push(Setting { as_written, meaning, slot, sequence, domain, repetition });
            }
        }
        settings.drop_repeats();
        settings
    }

    fn drop_repeats(&mut self) {
        for repetition in [Repetition::First, Repetition::Last] {
            let mut seen = HashSet::new();
            self.arguments.retain(|setting| setting.repetition != repetition || seen.insert(setting.meaning.clone()));
            self.arguments.reverse();
        }
        for members in self.lists.values_mut() {
            let mut seen = HashSet::new();
            members.reverse();
            members.retain(|member| seen.insert(member.clone()));
            members.reverse();
        }
    }
}

/// `-sse` for `+sse`, and the reverse.
pub fn negate_feature(feature: &str) -> String {
    match feature.strip_prefix('+') {
        Some(name) => format!("-{name}"),
        None => format!("+{}", feature.strip_prefix('-').unwrap_or(feature)),
    }
}

fn takes_a_list(option: &str) -> bool {
    // A later member of `-cl-ext` overrides an earlier one.
    option != "-cl-ext"
        && Opt::spelled(&format!("{option}="), Visibility::Any).is_some_and(|opt| opt.kind() == Kind::CommaJoined)
}

/// An argument's slot and sequence.
fn find_slot(meaning: &str, option: &str, is_frontend: bool) -> (String, Sequence) {
    let create_slot = |slot: String| (slot.clone(), Sequence::Option(slot));
    let strip_negation = |option: &str| option.replacen("no-", "", 1);
    let file_name = || meaning.rsplit('/').next().unwrap_or(meaning);
    let is_library = !is_frontend && meaning.starts_with("-l") && !meaning.starts_with("-lto_");
    if let Some((_, search)) = SEARCHES.iter().find(|(start, _)| meaning.starts_with(start)) {
        (format!("{search} {}", file_name()), Sequence::Search(search))
    } else if let Some(definition) = meaning.strip_prefix("-D").or(meaning.strip_prefix("-U")).filter(|_| is_frontend) {
        (format!("-D{}", definition.trim_start().split('=').next().unwrap_or_default()), Sequence::Macros)
    } else if is_frontend && meaning.starts_with("-W") {
        (strip_negation(meaning), Sequence::Warnings)
    } else if !meaning.starts_with('-') || is_library || POSITIONAL.contains(&meaning) || option == "-input" {
        (file_name().to_owned(), Sequence::Inputs)
    } else if let Some(carrier) = CARRIERS.iter().find(|carrier| meaning.starts_with(*carrier)) {
        let carried = meaning[carrier.len()..].split(['=', ',']).next().unwrap_or_default();
        create_slot(format!("{carrier}{}", strip_negation(carried)))
    } else if meaning.starts_with("-O") {
        create_slot("-O".into())
    } else {
        create_slot(strip_negation(option.split(':').next().unwrap_or(option)))
    }
}
