//! Tries numbered cases on a driver, and keeps one shrunk example of each kind of defect.

mod crash;
mod defect;
mod script;

use std::collections::BTreeMap;
use std::fmt::Debug;

use proptest::strategy::{Just, SBoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rayon::prelude::*;

use crate::waiver::{self, Waivers};
pub use defect::{CaseFailure, CaseResult, Defect, DefectKind};
use runner::{DriverRunner, Failure};
pub use script::TestScript;

/// The most candidates that are tried on the way to one minimal case.
const MAX_PROPTEST_STEPS: usize = 48;
const MAX_GREEDY_STEPS: usize = 600;
/// The most minimal cases that are kept of one crash.
const MAX_REPRODUCERS: usize = 8;

/// A case of a law.
pub trait LawCase: Clone + Debug + Send + Sync + 'static {
    fn check(&self, runner: &DriverRunner) -> CaseResult;

    /// The cases that are one step simpler, the largest reduction first.
    fn shrink_candidates(&self) -> Vec<Self>;

    /// Whether `other` has all that this minimal case has, so that their crashes have one cause.
    fn subsumes(&self, _other: &Self) -> bool {
        true
    }

    /// The name under which the case is counted, such as its toolchain.
    fn get_category(&self) -> Option<&'static str> {
        None
    }
}

/// How many cases had each result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct CaseCounts {
    pub passed: usize,
    pub failed: usize,
    pub refused: usize,
}

/// Cases by number: a fixed list, and as many random ones as are requested.
pub struct Cases<T> {
    listed: Vec<T>,
    /// Of this many cases one is from the list, while it lasts.
    spacing: u64,
    /// These take turns.
    strategies: Vec<SBoxedStrategy<T>>,
    seed: u64,
}

/// One kind of defect.
#[derive(Clone, Debug)]
pub struct Finding<T> {
    pub case: T,
    pub defect: Defect,
    /// Other minimal cases that crash in the same location.
    pub other_reproducers: Vec<(T, Defect)>,
    /// The number of the first case that showed it.
    pub first_case_number: u64,
    pub count: usize,
    /// The reason of the waiver that covers it.
    pub waiver: Option<String>,
}

pub struct Search<'a, T> {
    runner: &'a DriverRunner<'a>,
    cases: Cases<T>,
    waivers: &'a Waivers,
    /// The waivers' name for the check.
    check: String,
    /// Replaces [`LawCase::check`].
    custom_check: Option<&'a (dyn Fn(&T) -> CaseResult + Sync)>,
    findings: BTreeMap<GroupKey, Vec<Finding<T>>>,
    pub counts: CaseCounts,
    pub counts_by_category: BTreeMap<String, CaseCounts>,
    /// How often each feature was refused.
    pub refusal_counts: BTreeMap<String, usize>,
}

/// A signature and a waiver's reason. With the reason in it, a new defect cannot hide behind a waived one of its kind.
type GroupKey = (String, Option<String>);

impl CaseCounts {
    /// The cases that had a verdict. Refused ones have none.
    pub fn count_checked(self) -> usize {
        self.passed + self.failed
    }

    pub fn add(&mut self, other: Self) {
        *self = Self {
            passed: self.passed + other.passed,
            failed: self.failed + other.failed,
            refused: self.refused + other.refused,
        };
    }
}

impl<T: LawCase> Cases<T> {
    /// The list comes first.
    pub fn new(listed: Vec<T>, random: SBoxedStrategy<T>, seed: u64) -> Self {
        Self { listed, spacing: 1, strategies: vec![random], seed }
    }

    /// `strategies` must not be empty.
    pub fn round_robin(strategies: Vec<SBoxedStrategy<T>>, seed: u64) -> Self {
        Self { listed: Vec::new(), spacing: 1, strategies, seed }
    }

    /// Shuffles the list, and puts a random case between each two, for a run that may stop anywhere.
    pub fn interleave(self) -> Self {
        let shuffled = Just(self.listed.clone()).prop_shuffle().new_tree(&mut self.create_test_runner(u64::MAX));
        Self { listed: shuffled.expect("a shuffle rejects nothing").current(), spacing: 2, ..self }
    }

    pub fn count_listed(&self) -> usize {
        self.listed.len()
    }

    fn get_listed_case(&self, number: u64) -> Option<&T> {
        self.listed.get((number / self.spacing) as usize).filter(|_| number.is_multiple_of(self.spacing))
    }

    pub fn get(&self, number: u64) -> T {
        self.get_listed_case(number).cloned().unwrap_or_else(|| self.create_value_tree(number).current())
    }

    fn create_value_tree(&self, number: u64) -> Box<dyn ValueTree<Value = T>> {
        self.strategies[(number % self.strategies.len() as u64) as usize]
            .new_tree(&mut self.create_test_runner(number))
            .expect("no strategy of ours rejects a value")
    }

    /// Each case has a generator of its own, so that neither threads nor shards change it.
    fn create_test_runner(&self, number: u64) -> TestRunner {
        let seed = [self.seed.to_le_bytes(), number.to_le_bytes(), [0; 8], [0; 8]].concat();
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
        TestRunner::new_with_rng(Config { failure_persistence: None, ..Config::default() }, random)
    }
}

impl<'a, T: LawCase> Search<'a, T> {
    pub fn new(runner: &'a DriverRunner<'a>, cases: Cases<T>, waivers: &'a Waivers, check: String) -> Self {
        Self {
            runner,
            cases,
            waivers,
            check,
            custom_check: None,
            findings: BTreeMap::new(),
            counts: CaseCounts::default(),
            counts_by_category: BTreeMap::new(),
            refusal_counts: BTreeMap::new(),
        }
    }

    pub fn with_check(self, check: &'a (dyn Fn(&T) -> CaseResult + Sync)) -> Self {
        Self { custom_check: Some(check), ..self }
    }

    /// Tries these cases. An error means that the driver did not start, or that the run was interrupted.
    pub fn run(&mut self, numbers: &[u64]) -> Result<(), Failure> {
        let check_case = |&number: &u64| {
            let case = self.cases.get(number);
            (number, case.get_category(), self.check(&case))
        };
        let mut abort_reason = None;
        for (number, category, result) in numbers.par_iter().map(check_case).collect::<Vec<_>>() {
            let mut counts = CaseCounts::default();
            match result {
                Ok(()) => counts.passed = 1,
                Err(CaseFailure::Refused(feature)) => {
                    counts.refused = 1;
                    *self.refusal_counts.entry(feature).or_default() += 1;
                }
                Err(CaseFailure::Aborted(failure)) => abort_reason = Some(failure),
                Err(CaseFailure::Defect(defect)) => {
                    counts.failed = 1;
                    self.record_defect(number, *defect);
                }
            }
            self.counts.add(counts);
            if let Some(category) = category {
                self.counts_by_category.entry(category.to_owned()).or_default().add(counts);
            }
        }
        abort_reason.map_or(Ok(()), Err)
    }

    /// Counts a defect with its duplicates, and shrinks it if it is the first of them.
    fn record_defect(&mut self, first: u64, defect: Defect) {
        let mut new = Finding {
            case: self.cases.get(first),
            defect,
            other_reproducers: Vec::new(),
            first_case_number: first,
            count: 1,
            waiver: None,
        };
        if self.find_duplicate(&new).is_none() {
            self.shrink(&mut new);
        }
        let (position, group) = (self.find_duplicate(&new), self.compute_group_key(&new.defect));
        new.waiver.clone_from(&group.1);
        let known = self.findings.entry(group).or_default();
        match (position, known.first_mut()) {
            (Some(position), _) => known[position].count += 1,
            (None, Some(same)) if new.defect.has_location() => {
                same.count += 1;
                same.other_reproducers.push((new.case, new.defect));
            }
            (None, _) => known.push(new),
        }
    }

    /// The position, in its group, of a finding to which `new` adds nothing.
    fn find_duplicate(&self, new: &Finding<T>) -> Option<usize> {
        let known = self.findings.get(&self.compute_group_key(&new.defect))?;
        let reproducer_count: usize = known.iter().map(|finding| 1 + finding.other_reproducers.len()).sum();
        let is_open =
            matches!(new.defect.kind, DefectKind::Crash | DefectKind::Hang) && reproducer_count < MAX_REPRODUCERS;
        let is_duplicate = |finding: &Finding<T>| {
            finding.case.subsumes(&new.case)
                || finding.other_reproducers.iter().any(|(reproducer, _)| reproducer.subsumes(&new.case))
        };
        known.iter().position(is_duplicate).or((!is_open).then_some(0))
    }

    /// Tries the listed cases, and this many random ones.
    pub fn run_listed_and_random(&mut self, random: usize) -> Result<(), Failure> {
        self.run(&(0..(self.cases.listed.len() + random) as u64).collect::<Vec<_>>())
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding<T>> {
        self.findings.values().flatten()
    }

    fn check(&self, case: &T) -> CaseResult {
        self.custom_check.map_or_else(|| case.check(self.runner), |check| check(case))
    }

    fn compute_group_key(&self, defect: &Defect) -> GroupKey {
        let waiver = self.waivers.find_covering(&waiver::Finding {
            check: &self.check,
            text: &defect.text.to_string(),
            command: &defect.command,
            release: self.runner.driver.identity().release(),
        });
        (defect.signature.clone(), waiver.map(|waiver| waiver.reason.clone()))
    }

    /// proptest takes away what it added. The case's own simplifications then reach inside what is left.
    fn shrink(&self, best: &mut Finding<T>) {
        // Each try at a hang costs a whole timeout.
        let steps = |default: usize| if best.defect.kind == DefectKind::Hang { default / 40 } else { default };
        let (proptest_steps, mut greedy_steps) = (steps(MAX_PROPTEST_STEPS), steps(MAX_GREEDY_STEPS));
        let adopt = |best: &mut Finding<T>, case: T| match self.check(&case) {
            Err(CaseFailure::Defect(defect))
                if self.compute_group_key(&defect) == self.compute_group_key(&best.defect)
                    || defect.adds_location_to(&best.defect) =>
            {
                (best.case, best.defect) = (case, *defect);
                true
            }
            _ => false,
        };
        if self.cases.get_listed_case(best.first_case_number).is_none() {
            let (mut tree, mut fails) = (self.cases.create_value_tree(best.first_case_number), true);
            for _ in 0..proptest_steps {
                if !(if fails { tree.simplify() } else { tree.complicate() }) {
                    break;
                }
                fails = adopt(best, tree.current());
            }
        }
        let mut candidates = best.case.shrink_candidates().into_iter();
        while let Some(case) = candidates.next().filter(|_| greedy_steps > 0) {
            greedy_steps -= 1;
            if adopt(best, case) {
                candidates = best.case.shrink_candidates().into_iter();
            }
        }
    }
}

/// The list without each of its items in turn.
pub fn list_without_each<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|index| [&items[..index], &items[index + 1..]].concat())
}
