//! `-fsanitize-coverage=` and the metadata that goes beside it.

use options::{Opt as O, Warning, number};
use plan::{ArgList, DefaultRule};

use super::Reporter;
use super::select::Selection;
use crate::types::sanitizer_kinds::{FUZZER_NO_LINK, SUPPORTS_COVERAGE};

/// In the order in which cc1 is given them. The first three choose where to instrument.
const FEATURES: [&str; 19] = [
    "func",
    "bb",
    "edge",
    "indirect-calls",
    "trace-bb",
    "trace-cmp",
    "trace-div",
    "trace-gep",
    "8bit-counters",
    "trace-pc",
    "trace-pc-guard",
    "inline-8bit-counters",
    "inline-bool-flag",
    "pc-table",
    "no-prune",
    "stack-depth",
    "trace-loads",
    "trace-stores",
    "control-flow",
];
const INSERTION_POINTS: [&str; 3] = ["func", "bb", "edge"];
const METADATA: [&str; 3] = ["covered", "atomics", "uar"];

impl Reporter<'_> {
    /// The features that are on, in no order.
    fn get_features(&self, selection: &Selection) -> Vec<&'static str> {
        let mut on = Vec::new();
        if selection.enabled.has(FUZZER_NO_LINK) {
            on.extend(["inline-8bit-counters", "indirect-calls", "trace-cmp", "pc-table"]);
            on.extend(self.context.triple.is_linux().then_some("stack-depth"));
        }
        for arg in self.context.args.peek_all([O::fsanitize_coverage, O::fno_sanitize_coverage]) {
            if let Some(level) = number::any_radix::<i32>(arg.value())
                .filter(|_| arg.is(O::fsanitize_coverage) && arg.values().len() == 1)
            {
                on.clear();
                arg.claim();
                if level != 0 {
                    self.deprecated(&arg.to_string(), "trace-pc-guard");
                }
                continue;
            }
            let named = self.get_values_among(arg, &FEATURES);
            if arg.is(O::fno_sanitize_coverage) {
                arg.claim();
                on.retain(|feature| !named.contains(feature));
            } else if !(selection.mentioned - selection.removed - SUPPORTS_COVERAGE).any() {
                arg.claim();
                on.extend(named);
            } else {
                on.clear();
            }
        }
        on
    }

    fn get_values_among(&self, arg: &options::Arg, known: &[&'static str]) -> Vec<&'static str> {
        let find = |value: &String| {
            let found = known.iter().copied().find(|name| name == value);
            if found.is_none() {
                self.diagnostics.report_unsupported_argument(arg, value);
            }
            found
        };
        arg.values().iter().filter_map(find).collect()
    }

    fn deprecated(&self, what: &str, instead: &str) {
        self.diagnostics.warn(
            Warning::Deprecated,
            format!("argument '{what}' is deprecated, use '-fsanitize-coverage={instead}' instead"),
        );
    }

    pub fn callback_depth(&self) -> ArgList {
        let mut job_args = ArgList::default();
        if let Some(arg) = self.context.args.last(O::fsanitize_coverage_stack_depth_callback_min_EQ) {
            match number::any_radix::<i32>(arg.value()) {
                Some(0) => {}
                Some(depth) => {
                    if depth < 0 {
                        self.diagnostics.report_invalid_value(arg, arg.value());
                    }
                    job_args.push(format!("{}{depth}", arg.spelling()), arg);
                }
                None => self.diagnostics.report_invalid_value(arg, arg.value()),
            }
        }
        job_args
    }

    /// Adds the coverage arguments, and returns whether there are any.
    pub fn add_coverage_args(&self, selection: &Selection, depth: ArgList, job_args: &mut ArgList) -> bool {
        let mut on = self.get_features(selection);
        let any = |on: &[&str], names: &[&str]| names.iter().any(|name| on.contains(name));
        for [first, second] in [["func", "bb"], ["func", "edge"], ["bb", "edge"]]
            .into_iter()
            .filter(|pair| pair.iter().all(|name| on.contains(name)))
        {
            self.diagnostics.report_not_allowed_with(
                format!("-fsanitize-coverage={first}"),
                format!("-fsanitize-coverage={second}"),
            );
        }
        for old in ["trace-bb", "8bit-counters"].into_iter().filter(|old| on.contains(old)) {
            self.deprecated(&format!("-fsanitize-coverage={old}"), "trace-pc-guard");
        }
        let counting =
            any(&on, &["trace-pc", "trace-pc-guard", "inline-8bit-counters", "inline-bool-flag", "control-flow"]);
        if any(&on, &INSERTION_POINTS) && !counting && !any(&on, &["trace-loads", "trace-stores"]) {
            self.deprecated(
                "-fsanitize-coverage=[func|bb|edge]",
                "[func|bb|edge],[trace-pc-guard|trace-pc],[control-flow]",
            );
        }
        if !any(&on, &INSERTION_POINTS) {
            on.extend(counting.then_some("edge").into_iter().chain(on.contains(&"stack-depth").then_some("func")));
        }
        let origin = self.context.get_origin([O::fsanitize_coverage, O::fsanitize_EQ], DefaultRule::DefaultSanitizers);
        for (index, name) in FEATURES.iter().enumerate().filter(|(_, name)| on.contains(name)) {
            job_args.push(
                if index < INSERTION_POINTS.len() {
                    format!("-fsanitize-coverage-type={}", index + 1)
                } else {
                    format!("-fsanitize-coverage-{name}")
                },
                origin,
            );
        }
        if !on.is_empty() {
            for list in [O::fsanitize_coverage_allowlist, O::fsanitize_coverage_ignorelist] {
                self.add_lists_args(&[list], job_args);
            }
        }
        job_args.append(depth);
        self.add_metadata_args(job_args);
        !on.is_empty()
    }

    fn add_metadata_args(&self, job_args: &mut ArgList) {
        let mut on = [None; METADATA.len()];
        for arg in
            self.context.args.all([O::fexperimental_sanitize_metadata_EQ, O::fno_experimental_sanitize_metadata_EQ])
        {
            let named = self.get_values_among(arg, &["covered", "atomics", "uar", "all"]);
            for (slot, _) in
                on.iter_mut().zip(METADATA).filter(|(_, name)| named.contains(name) || named.contains(&"all"))
            {
                *slot = Some(arg).filter(|arg| arg.is(O::fexperimental_sanitize_metadata_EQ));
            }
        }
        for (arg, name) in on.into_iter().zip(METADATA) {
            job_args.push_if(format!("-fexperimental-sanitize-metadata={name}"), arg);
        }
        if on.iter().any(Option::is_some) {
            self.add_lists_args(&[O::fexperimental_sanitize_metadata_ignorelist_EQ], job_args);
        }
    }
}
