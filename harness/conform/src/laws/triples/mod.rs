//! The laws of triples: no crash, one normal form, one plan for one target, and one effective triple.

mod case;
mod grammar;
mod rules;

use triple::{Arch, Environment, Os};

pub use self::case::{Case, Job, Rule};
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport};
use crate::search::Cases;

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let is_full = law_context.level == CheckLevel::Full;
    let plain = Case::new("x86_64-linux-gnu", Job::Compile, None);
    if law_context.runner.plan(&plain.args())?.jobs.is_empty() {
        return Err(AbortReason::Incomplete("plans no plain compile".into()));
    }
    let mut listed = list_seed_cases();
    if is_full {
        let rules = [Rule::NormalizeTwice, Rule::Spelling, Rule::EffectiveTriple];
        let with_rules = |case: &Case| rules.map(|rule| Case { rule: Some(rule), job: Job::Compile, ..case.clone() });
        listed.extend(listed.iter().flat_map(with_rules).collect::<Vec<_>>());
        listed.extend(list_pairwise_cases().into_iter().skip(list_seed_cases().len()));
    }
    let cases = Cases::new(listed, Case::generate(7), law_context.seed);
    law_context.search_cases(Law::Triples, cases, if is_full { 1000 } else { 200 })
}

/// A link for every architecture, every system and every environment, so that no seed leaves one out.
fn list_seed_cases() -> Vec<Case> {
    let arches = Arch::NAMES.iter().flat_map(|(_, names)| [names[0].to_owned(), format!("{}-linux-gnu", names[0])]);
    let others = Os::NAMES.iter().map(|(name, _)| name).chain(Environment::NAMES.iter().map(|(name, _)| name));
    let triples = arches.chain(others.map(|name| format!("x86_64-{name}")));
    triples.map(|triple| Case::new(&triple, Job::Link, None)).collect()
}

/// The seed cases, then a link for each two things that a driver is likely to treat together.
pub fn list_pairwise_cases() -> Vec<Case> {
    let link = |(triple, option): (String, Option<&str>)| Case {
        options: Vec::from_iter(option.map(str::to_owned)),
        ..Case::new(&triple, Job::Link, None)
    };
    list_seed_cases().into_iter().chain(grammar::list_pairwise_cases().into_iter().map(link)).collect()
}
