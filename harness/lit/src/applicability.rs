//! What a test's REQUIRES, UNSUPPORTED and XFAIL lines mean for one run.

use std::collections::BTreeSet;

use crate::features::Features;
use crate::script::{Condition, Line, Script};
use crate::suite::Suite;
use crate::transcript::Transcript;

pub fn has_matching_xfail(script: &Script, features: &Features, transcript: &mut Transcript) -> Result<bool, Line> {
    let (always, conditions): (Vec<_>, Vec<_>) = script.expected_failures.iter().partition(|line| line.text == "*");
    Ok(!filter_conditions(conditions.into_iter(), true, features, transcript)?.is_empty() || !always.is_empty())
}

pub fn find_skip_reason(
    script: &Script,
    features: &Features,
    transcript: &mut Transcript,
) -> Result<Option<String>, Line> {
    let missing = filter_conditions(script.requires.iter(), false, features, transcript)?;
    let excluding = filter_conditions(script.unsupported.iter(), true, features, transcript)?;
    let limits =
        features.suite.python().map(|settings| &settings.limit_to_features).filter(|limits| !limits.is_empty());
    // The test must require a listed feature: without them all, it would be unsupported.
    let requires_one_of = |limits: &BTreeSet<String>| {
        let suite = Suite { features: &features.suite.features - limits, ..Suite::default() };
        let remaining = Features { suite: &suite, ..*features };
        script
            .requires
            .iter()
            .any(|line| Condition::evaluate(&line.text, &remaining).is_ok_and(|condition| !condition.is_true))
    };
    Ok(if !missing.is_empty() {
        Some(format!("Test requires the following unavailable features: {}", missing.join(", ")))
    } else if !excluding.is_empty() {
        Some(format!("Test does not support the following features and/or targets: {}", excluding.join(", ")))
    } else {
        limits
            .filter(|limits| !requires_one_of(limits))
            .map(|_| "Test does not require any of the features in limit_to_features".into())
    })
}

/// The conditions whose value is `expected`. Feature names that look misspelled are added to the lints.
fn filter_conditions<'a>(
    lines: impl Iterator<Item = &'a Line>,
    expected: bool,
    features: &Features,
    transcript: &mut Transcript,
) -> Result<Vec<&'a str>, Line> {
    let mut found = Vec::new();
    for line in lines {
        let condition = Condition::evaluate(&line.text, features).map_err(|cause| line.with_text(cause))?;
        transcript.lints.extend(
            condition
                .names
                .iter()
                .filter_map(|name| features.lint_name(name))
                .map(|lint| line.with_text(lint).to_string()),
        );
        found.extend((condition.is_true == expected).then_some(line.text.as_str()));
    }
    Ok(found)
}
