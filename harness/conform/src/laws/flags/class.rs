//! What it means when a flag changes the plan although its opposite comes after it.

use compare::NormalizedPlan;
/// From the least that can be message of a pair to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Refused,
    Unknown,
    Inert,
    Holds,
    ThreeStates,
    OnlyDiagnostic,
    BothForwarded,
    Leaks,
}

/// The plans with no flag of the pair, with each alone, and with one after the other.
pub struct Plans<'a> {
    pub neither: &'a NormalizedPlan,
    pub earlier: &'a NormalizedPlan,
    pub later: &'a NormalizedPlan,
    pub both: &'a NormalizedPlan,
}

impl Class {
    /// Completes "12 pairs ...".
    pub fn description(self) -> &'static str {
        match self {
            Self::Refused => "that the driver does not model, so nothing was proved",
            Self::Unknown => "that the driver does not know or rejects",
            Self::Inert => "that did nothing here, so nothing was proved",
            Self::Holds => "for which the law holds",
            Self::ThreeStates => "with three states: on, off and neither",
            Self::OnlyDiagnostic => "in which only a diagnostic differs",
            Self::BothForwarded => "of which both flags are forwarded, in order",
            Self::Leaks => "in which an earlier flag leaks or wins",
        }
    }
}

impl Plans<'_> {
    pub fn classify(&self) -> Class {
        let Self { neither, earlier, later, both } = self;
        if [earlier, later, both].iter().any(|plan| plan.get_first_error().is_some()) {
            // A driver that reports an error may leave any job out.
            return if both.get_first_error() == later.get_first_error() {
                Class::Inert
            } else {
                Class::OnlyDiagnostic
            };
        }
        let (extra, missing) = (both.list_extra_args(later), later.list_extra_args(both));
        if extra.is_empty() && missing.is_empty() {
            return match () {
                () if earlier.jobs == neither.jobs && later.jobs == neither.jobs => Class::Inert,
                () if both.diagnostics != later.diagnostics => Class::OnlyDiagnostic,
                () if earlier.jobs != neither.jobs && later.jobs != neither.jobs => Class::ThreeStates,
                () => Class::Holds,
            };
        }
        if both.jobs == neither.jobs && earlier.jobs != neither.jobs {
            Class::ThreeStates
        } else if missing.is_empty() && self.is_overridden_by_later_flag(&extra) {
            Class::BothForwarded
        } else {
            Class::Leaks
        }
    }

    /// Whether each extra arg is followed by one that the later flag brings, so that the tool can still choose.
    fn is_overridden_by_later_flag(&self, extra: &[&str]) -> bool {
        let item = self.later.list_extra_args(self.neither);
        let is_answered = |job: &Vec<String>| {
            let last = |words: &[&str]| job.iter().rposition(|arg| words.contains(&arg.as_str()));
            last(extra) <= last(&item)
        };
        self.both.jobs.iter().zip(&self.later.jobs).filter(|(job, alone)| job != alone).all(|(job, _)| is_answered(job))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The arguments of the one job with neither flag, the earlier, the later and both.
    fn check(jobs: [&str; 4], expected: Class) {
        let normalized = |job: &str| NormalizedPlan {
            jobs: vec![runner::split_args(&format!("cc1 {}", job.trim_end_matches('!')))],
            diagnostics: Vec::from_iter(job.ends_with('!').then(|| (plan::Severity::Warning, "unused".into()))),
            ..NormalizedPlan::default()
        };
        let [neither, earlier, later, both] = &jobs.map(normalized);
        assert_eq!(Plans { neither, earlier, later, both }.classify(), expected, "{jobs:?}");
    }

    #[test]
    fn each_class_is_told_from_the_others() {
        check(["", "", "", ""], Class::Inert);
        check(["", "-a", "", ""], Class::Holds);
        check(["", "-a", "", "!"], Class::OnlyDiagnostic);
        check(["", "-a", "-no-a", "-no-a"], Class::ThreeStates);
        check(["", "-a", "-no-a", ""], Class::ThreeStates);
        check(["", "-a", "-no-a", "-a -no-a"], Class::BothForwarded);
        check(["", "-a", "-no-a", "-no-a -a"], Class::Leaks);
        check(["", "-a", "", "-a"], Class::Leaks);
        check(["", "", "-no-a", ""], Class::Leaks);
    }
}
