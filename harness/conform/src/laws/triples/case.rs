//! One command for one triple, and how it is made simpler.

use proptest::prelude::*;
use proptest::sample::select;
use triple::{Arch, Environment, Os, Triple};

use super::{grammar, rules};
use crate::search::{CaseFailure, CaseResult, DefectKind, LawCase, list_without_each};
use compare::RichText;
use runner::DriverRunner;

#[derive(Clone, Debug)]
pub struct Case {
    /// The triple's components.
    pub parts: Vec<String>,
    pub options: Vec<String>,
    pub job: Job,
    /// What is checked besides the plan. Each rule costs another run of the driver.
    pub rule: Option<Rule>,
}

/// The simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Compile,
    Link,
    LinkCxx,
    Assemble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    NormalizeTwice,
    Spelling,
    EffectiveTriple,
}

/// What a shrunk case has where the component does not matter.
const DEFAULT_ARCHITECTURES: [&str; 3] = ["x86_64", "arm", "aarch64"];

impl Case {
    /// Of ten cases, `with_rule` also try a rule.
    pub fn generate(with_rule: u32) -> SBoxedStrategy<Self> {
        let rules = select(&[Rule::NormalizeTwice, Rule::Spelling, Rule::EffectiveTriple]);
        let rule = prop::option::weighted(f64::from(with_rule) / 10.0, rules);
        let job = select(&[Job::Compile, Job::Link, Job::Link, Job::Link, Job::LinkCxx, Job::LinkCxx, Job::Assemble]);
        let case = |((parts, options), job, rule): (_, _, Option<Rule>)| {
            // The rules are about the compile.
            Self { parts, options, job: rule.map_or(job, |_| Job::Compile), rule }
        };
        (grammar::generate_target(), job, rule).prop_map(case).sboxed()
    }

    pub fn new(triple: &str, job: Job, rule: Option<Rule>) -> Self {
        Self { parts: triple.split('-').map(str::to_owned).collect(), options: Vec::new(), job, rule }
    }

    pub fn triple(&self) -> String {
        self.parts.join("-")
    }

    /// The triple and its options, then these arguments.
    pub fn build_target_args(&self, words: &[&str]) -> Vec<String> {
        let rest = self.options.iter().cloned().chain(words.iter().map(|arg| (*arg).to_owned()));
        std::iter::once(format!("--target={}", self.triple())).chain(rest).collect()
    }

    pub fn args(&self) -> Vec<String> {
        self.build_target_args(match self.job {
            Job::Compile => &["-c", "-x", "c", "/dev/null"],
            Job::Link => &["-x", "c", "/dev/null"],
            Job::LinkCxx => &["--driver-mode=g++", "-x", "c++", "/dev/null"],
            Job::Assemble => &["-c", "-x", "assembler", "/dev/null"],
        })
    }
}

impl LawCase for Case {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        let args = self.args();
        let mut verdict = match self.rule {
            Some(Rule::NormalizeTwice) => rules::check_normalize_twice(self, runner),
            Some(Rule::Spelling) => rules::check_spelling(self, runner),
            Some(Rule::EffectiveTriple) => rules::check_effective_triple(self, runner),
            None => runner.plan(&args).map(drop).map_err(|failure| CaseFailure::from_plan(failure, runner, &args)),
        };
        // What the triple means comes first, so that one waiver covers all its spellings.
        if let Err(CaseFailure::Defect(defect)) = &mut verdict {
            let meaning = describe_target(&Triple::normalized(&self.triple()), defect.kind);
            defect.text = RichText::from(meaning).then(std::mem::take(&mut defect.text));
        }
        verdict
    }

    fn subsumes(&self, other: &Self) -> bool {
        let (ours, theirs) = (Triple::normalized(&self.triple()), Triple::normalized(&other.triple()));
        let is_meant_alike = |part: &String| match (Arch::parse(part), Os::parse(part), Environment::parse(part)) {
            // The shrinker puts this one where any architecture will do.
            _ if part == DEFAULT_ARCHITECTURES[0] => true,
            (Arch::Unknown, Os::Unknown, Environment::Unknown) => {
                other.parts.iter().any(|item| item.contains(part.as_str()))
            }
            (Arch::Unknown, Os::Unknown, _) => ours.environment() == theirs.environment(),
            (Arch::Unknown, ..) => ours.os() == theirs.os(),
            _ => ours.arch() == theirs.arch(),
        };
        let is_set_too =
            |option: &String| other.options.iter().any(|item| item.split('=').next() == option.split('=').next());
        self.parts.iter().all(is_meant_alike) && self.options.iter().all(is_set_too)
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let mut cases = Vec::from_iter(self.rule.map(|_| Self { rule: None, ..self.clone() }));
        cases.extend(list_without_each(&self.options).map(|options| Self { options, ..self.clone() }));
        // A reproducer is more use with an architecture than without.
        let has_arch = |parts: &[String]| parts.iter().any(|part| Arch::parse(part) != Arch::Unknown);
        let mut triples: Vec<_> = list_without_each(&self.parts).filter(|parts| !parts.is_empty()).collect();
        triples.retain(|parts| has_arch(parts) || !has_arch(&self.parts));
        if !has_arch(&self.parts) {
            triples.insert(0, [&[DEFAULT_ARCHITECTURES[0].to_owned()], &self.parts[..]].concat());
        }
        for (index, part) in self.parts.iter().enumerate() {
            let known = Arch::parse(part);
            let plain = DEFAULT_ARCHITECTURES.into_iter().filter(|_| known != Arch::Unknown);
            let mut names: Vec<_> = plain.take_while(|name| name != part).collect();
            if !DEFAULT_ARCHITECTURES.contains(&part.as_str()) {
                let unversioned = part.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
                let shorter =
                    if known == Arch::Unknown { vec![unversioned, find_name_prefix(part)] } else { vec![known.name()] };
                names.extend(shorter.into_iter().filter(|name| name != part && !name.is_empty()));
            }
            let with = |name: &str| [&self.parts[..index], &[name.to_owned()], &self.parts[index + 1..]].concat();
            triples.extend(names.into_iter().map(with));
        }
        cases.extend(triples.into_iter().map(|parts| Self { parts, ..self.clone() }));
        let jobs = [Job::Compile, Job::Link].into_iter().take_while(|job| *job != self.job);
        cases.extend(jobs.map(|job| Self { job, ..self.clone() }));
        cases
    }
}

fn describe_target(target: &Triple, kind: DefectKind) -> String {
    let arch = if target.arch() == Arch::Unknown { "no architecture" } else { target.arch().name() };
    let system = if target.os() == Os::Unknown { "no system" } else { target.os().name() };
    let family = if target.is_darwin() || target.is_macho() { " (Mach-O)" } else { "" };
    // So that a waiver for these crashes hides none on Apple's real machines.
    let is_nonexistent = target.is_darwin() && !(target.is_macho() && target.has_apple_architecture());
    let qualifier =
        if is_nonexistent && kind == DefectKind::Crash { ", in a target that Apple never had," } else { "" };
    format!("for {arch}{qualifier} on {system}{family}, ")
}

/// The shortest name of a system or an environment that the component starts with.
fn find_name_prefix(part: &str) -> &str {
    let systems = Os::NAMES.iter().map(|(name, _)| *name);
    let names = systems.chain(Environment::NAMES.iter().map(|(name, _)| *name));
    names.filter(|name| part.starts_with(name)).min_by_key(|name| name.len()).unwrap_or(part)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::waiver::Finding;

    fn is_crash_waived(triple: &str) -> bool {
        let command = format!("-### --target={triple} -x c /dev/null");
        let start = describe_target(&Triple::normalized(triple), DefectKind::Crash);
        let text = &format!("{start}the driver crashes: a signal in libclang.so at …84d, on `{command}`");
        let finding = Finding { check: "fuzz/triples", text, command: &command, release: Some(22) };
        crate::laws::load_shipped_waivers().find_covering(&finding).is_some()
    }

    #[test]
    fn crashes_are_waived_for_unreal_apple_targets_alone() {
        assert!(["thumbeb-macos", "riscv32-ios", "x86_64-driverkit-goff"].into_iter().all(is_crash_waived));
        assert!(
            !["arm64-apple-ios", "x86_64-macos", "arm64_32-watchos", "riscv32-linux"].into_iter().any(is_crash_waived)
        );
    }
}
