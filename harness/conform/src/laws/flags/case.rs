//! Two flags of one pair among other flags.

use compare::NormalizedPlan;
use options::{Opt, Visibility};
use proptest::prelude::*;
use proptest::sample::select;

use super::class::{Class, Plans};
use super::pairs::{Context, Pair};
use crate::search::{CaseFailure, CaseResult, Defect, DefectKind, LawCase, TestScript, list_without_each};
use compare::RichText;
use runner::DriverRunner;
use runner::add_dry_run_flag;

/// Flags that switch on the parts of a driver that a trivial command does not reach.
const COMMON: &str = "-O1,-O2,-O3,-Os,-g,-gsplit-dwarf,-std=c++20,-std=c++11,-fPIC,-fPIE,-flto,-flto=thin,-ffast-math,\
    -ffp-model=strict,-ffreestanding,-fopenmp,-fmodules,-fsanitize=address,-fsanitize=undefined,-fsanitize=memory,\
    -fprofile-instr-generate,--coverage,-pg,-pthread,-static,-shared,-m32,-march=haswell,-fms-extensions,-S,-E,\
    -emit-llvm,-save-temps,-nostdlib,-stdlib=libc++,-fvisibility=hidden,-fstack-protector-strong";

#[derive(Clone, Debug)]
pub struct FlagCase {
    pub context: Context,
    /// The same as `later`, to try a repetition.
    pub earlier: String,
    pub later: String,
    pub others: Vec<(Position, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before,
    Between,
    After,
}

impl FlagCase {
    pub fn new(context: Context, earlier: &str, later: &str) -> Self {
        Self { context, earlier: earlier.into(), later: later.into(), others: Vec::new() }
    }

    /// `pairs` and `contexts` must not be empty.
    pub fn generate(pairs: &[Pair], contexts: &[Context]) -> SBoxedStrategy<Self> {
        Self::generate_among(
            pairs,
            contexts,
            pairs.iter().flat_map(|pair| [pair.on.clone(), pair.off.clone()]).collect(),
        )
    }

    /// Any pair on any target, among any of the table's flags about code.
    pub fn generate_for_any_target() -> SBoxedStrategy<Self> {
        let contexts: Vec<_> = [Context::ALL; 4].into_iter().flatten().chain(Context::list_other_targets()).collect();
        let flags = Opt::all().filter(|opt| opt.kind() == options::Kind::Flag && opt.is_visible(Visibility::Clang));
        let flags = flags.filter(|opt| opt.name().starts_with(['f', 'g', 'm', 'n', 's']));
        Self::generate_among(&Pair::all(), &contexts, flags.map(Opt::spelling).collect())
    }

    fn generate_among(pairs: &[Pair], contexts: &[Context], flags: Vec<String>) -> SBoxedStrategy<Self> {
        let other = prop_oneof![select(Vec::from_iter(COMMON.split(',').map(str::to_owned))), select(flags)];
        let others =
            prop::collection::vec((select(&[Position::Before, Position::Between, Position::After]), other), 1..5);
        let case = |(context, pair, order, mut others): (_, Pair, _, Vec<(_, String)>)| {
            others.retain(|(_, flag)| !pair.has(flag));
            let [earlier, later] = match order {
                0..4 => [&pair.on, &pair.off],
                4..7 => [&pair.off, &pair.on],
                _ => [&pair.on, &pair.on],
            };
            Self { others, ..Self::new(context, earlier, later) }
        };
        (select(contexts.to_vec()), select(pairs.to_vec()), 0..8, others).prop_map(case).sboxed()
    }

    pub fn args(&self) -> Vec<String> {
        self.build_args([true, true])
    }

    fn build_args(&self, [has_earlier, has_later]: [bool; 2]) -> Vec<String> {
        let at =
            |position| self.others.iter().filter(move |(item, _)| *item == position).map(|(_, flag)| flag.as_str());
        let flags = at(Position::Before).chain(has_earlier.then_some(&*self.earlier)).chain(at(Position::Between));
        let flags = flags.chain(has_later.then_some(&*self.later)).chain(at(Position::After));
        self.context.build_args(flags.filter(|flag| !flag.is_empty()))
    }

    fn create_leak_defect(&self, runner: &DriverRunner, later: &NormalizedPlan, both: &NormalizedPlan) -> Defect {
        let claim = match self.earlier == self.later {
            true => RichText::from("repeating ").code(&self.later).text(" changes the plan"),
            false => RichText::default().code(&self.later).text(" does not cancel ").code(&self.earlier),
        };
        let (extra, missing) = (both.list_extra_args(later), later.list_extra_args(both));
        let mut text = claim.clone();
        if !self.others.is_empty() {
            text = text.text(" beside ").code(Vec::from_iter(self.others.iter().map(|(_, flag)| &**flag)).join(" "));
        }
        Defect {
            kind: DefectKind::Law,
            signature: claim.to_string(),
            text: text.text(": the earlier flag ").then(RichText::from_difference(&extra, &missing)),
            command: runner.format_command(&add_dry_run_flag(&self.args())),
            script: TestScript::expect_difference(&self.args(), both, later),
        }
    }
}

impl LawCase for FlagCase {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        let normalized = |present| {
            let args = self.build_args(present);
            runner.plan_normalized(&args).map_err(|failure| CaseFailure::from_plan(failure, runner, &args))
        };
        let (both, later) = (&normalized([true, true])?, &normalized([false, true])?);
        if both.jobs == later.jobs {
            return Ok(());
        }
        let (neither, earlier) = (&normalized([false, false])?, &normalized([true, false])?);
        match (Plans { neither, earlier, later, both }).classify() {
            Class::Leaks => Err(self.create_leak_defect(runner, later, both).into()),
            _ => Ok(()),
        }
    }

    fn subsumes(&self, other: &Self) -> bool {
        let (flags, theirs) = (self.others.iter().map(|(_, flag)| flag), other.args());
        flags.chain([&self.earlier, &self.later]).all(|flag| flag.is_empty() || theirs.contains(flag))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let fewer = list_without_each(&self.others).map(|others| Self { others, ..self.clone() });
        let simpler_contexts = Context::ALL.into_iter().take_while(|context| *context != self.context);
        // A crash may need neither flag of the pair.
        let halves = [
            (!self.earlier.is_empty()).then(|| Self { earlier: String::new(), ..self.clone() }),
            (!self.later.is_empty()).then(|| Self { later: String::new(), ..self.clone() }),
        ];
        fewer
            .chain(halves.into_iter().flatten())
            .chain(simpler_contexts.map(|context| Self { context, ..self.clone() }))
            .collect()
    }
}
