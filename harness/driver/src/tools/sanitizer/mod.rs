//! The sanitizers: what the command requests, what cc1 is told, and which runtimes that takes.

mod coverage;
mod select;
mod tuning;

pub use select::report_missing_xnack;

use options::{Diagnostics, Opt as O};
use plan::{ArgList, DefaultRule, Origin};
use select::Selection;

use crate::toolchain::ToolchainContext;
use crate::types::path;
use crate::types::sanitizer_kinds::*;
use crate::types::sanitizers::Sanitizers;

/// Reads the arguments. They are read for every job, and their errors reported only for a toolchain's first.
struct Reporter<'a> {
    context: &'a ToolchainContext<'a>,
    diagnostics: &'a Diagnostics,
}

#[derive(Clone)]
pub struct SanitizerArgs {
    pub enabled: Sanitizers,
    pub trapping: Sanitizers,
    pub origin: Origin,
    pub shared_runtime: bool,
    pub minimal_runtime: bool,
    pub links_runtimes: bool,
    pub links_cxx_runtimes: bool,
    pub statistics: bool,
    pub page_aliases: bool,
    pub memory_profile: bool,
    pub cross_dso: bool,
    /// Whether a safe stack was ever requested: its runtime stays even if it is then turned off.
    pub safe_stack: bool,
    has_coverage: bool,
    /// Whether the system's own libraries hold the runtime for cross-library CFI.
    system_has_cfi: bool,
    pub coverage_args: ArgList,
    pub arguments: ArgList,
}

/// The default list of exceptions for each sanitizer, in the resource directory's `share`.
const IGNORE_LISTS: &[(&str, Sanitizers)] = &[
    ("asan_ignorelist.txt", ADDRESS),
    ("hwasan_ignorelist.txt", HWADDRESS),
    ("memtag_ignorelist.txt", MEMTAG),
    ("msan_ignorelist.txt", MEMORY),
    ("nsan_ignorelist.txt", Sanitizers::of("numerical")),
    ("tsan_ignorelist.txt", THREAD),
    ("tysan_blacklist.txt", TYPE),
    ("dfsan_abilist.txt", Sanitizers::of("dataflow")),
    ("cfi_ignorelist.txt", CFI),
    ("ubsan_ignorelist.txt", Sanitizers::of("undefined vptr integer nullability float-divide-by-zero")),
];

impl SanitizerArgs {
    pub fn parse(context: &ToolchainContext) -> Self {
        let (args, triple, discarded) = (context.args, context.triple, Diagnostics::default());
        let reporter = Reporter {
            context,
            diagnostics: if context.toolchain.base().sanitizers_checked.replace(true) {
                &discarded
            } else {
                context.diagnostics
            },
        };
        let selection = reporter.select();
        let (mut arguments, mut coverage_args) = (ArgList::default(), ArgList::default());
        reporter.render(&selection, &mut arguments);
        let depth = reporter.callback_depth();
        reporter.add_minimal_runtime_args(selection.enabled, &mut arguments);
        let has_coverage = reporter.add_coverage_args(&selection, depth, &mut coverage_args);
        reporter.tune_address(&selection, &mut arguments);
        reporter.tune_others(&selection, &mut arguments);
        let on = |yes, no, default| args.flag(yes, no, default).value;
        let shared_by_default = triple.is_android() || triple.is_fuchsia() || triple.is_darwin() || triple.is_windows();
        let shared_runtime = on(O::shared_libsan, O::static_libsan, shared_by_default);
        // This one is reported each time that the arguments are read.
        if !shared_runtime && triple.is_windows() {
            context.diagnostics.report_unsupported_for_target("-static-libsan", triple);
        }
        Self {
            enabled: selection.enabled,
            trapping: selection.trapping & selection.enabled,
            origin: reporter.origin(),
            shared_runtime,
            minimal_runtime: on(O::fsanitize_minimal_runtime, O::fno_sanitize_minimal_runtime, false),
            links_runtimes: on(O::fsanitize_link_runtime, O::fno_sanitize_link_runtime, !args.has(O::r)),
            links_cxx_runtimes: on(
                O::fsanitize_link_cxx_runtime,
                O::fno_sanitize_link_cxx_runtime,
                context.config.is_cxx(),
            ),
            statistics: on(O::fsanitize_stats, O::fno_sanitize_stats, false),
            page_aliases: reporter.uses_page_aliases(&selection),
            memory_profile: args
                .last([O::fmemory_profile, O::fmemory_profile_EQ, O::fno_memory_profile])
                .is_some_and(|arg| !arg.is(O::fno_memory_profile)),
            cross_dso: on(O::fsanitize_cfi_cross_dso, O::fno_sanitize_cfi_cross_dso, false),
            safe_stack: selection.mentioned.has(SAFE_STACK),
            has_coverage,
            system_has_cfi: triple.is_android(),
            coverage_args,
            arguments,
        }
    }

    pub fn has(&self, set: Sanitizers) -> bool {
        self.enabled.has(set)
    }

    pub fn needs_lto(&self) -> bool {
        self.has(CFI)
    }

    pub fn needs_unwind_tables(&self) -> bool {
        self.has(const { Sanitizers::of("address hwaddress type thread memory dataflow numerical") })
    }

    pub fn needs_leak_runtime(&self) -> bool {
        self.has(LEAK) && !self.has(ADDRESS | HWADDRESS)
    }

    /// The runtime for cross-library CFI, if one is needed, and whether it is the one that reports.
    pub fn cfi_runtime(&self) -> Option<bool> {
        (self.cross_dso && !self.system_has_cfi).then(|| (self.enabled - self.trapping).has(CFI))
    }

    pub fn needs_pie(&self) -> bool {
        self.cross_dso && self.has(CFI)
    }

    pub fn needs_ubsan_runtime(&self) -> bool {
        let included = self.has(const { Sanitizers::of("address memory numerical hwaddress thread dataflow") })
            || self.needs_leak_runtime()
            || self.cfi_runtime() == Some(true)
            || (self.has(SCUDO) && !self.minimal_runtime);
        !included && ((self.enabled - self.trapping).has(NEEDS_UBSAN_RUNTIME) || self.has_coverage)
    }

    pub fn needs_ubsan_cxx_runtime(&self) -> bool {
        self.links_cxx_runtimes && (self.enabled - self.trapping).has(VPTR | CFI)
    }
}

impl Reporter<'_> {
    fn origin(&self) -> Origin {
        self.context.get_origin(O::fsanitize_EQ, DefaultRule::DefaultSanitizers)
    }

    fn render(&self, selection: &Selection, job_args: &mut ArgList) {
        let (args, enabled, none) = (self.context.args, selection.enabled, Sanitizers::NONE);
        let always = const { Sanitizers::of("kernel-address kernel-hwaddress kcfi") };
        let recovering = self.replay(
            [O::fsanitize_recover_EQ, O::fno_sanitize_recover_EQ],
            RECOVERABLE_BY_DEFAULT,
            always,
            const { Sanitizers::of("unreachable return alloc-token") },
        );
        let merging = self.replay(
            [O::fsanitize_merge_handlers_EQ, O::fno_sanitize_merge_handlers_EQ],
            const { VPTR.with("undefined") },
            none,
            none,
        );
        let annotating = self.replay(
            [O::fsanitize_annotate_debug_info_EQ, O::fno_sanitize_annotate_debug_info_EQ],
            none,
            none,
            none,
        );

        // clang keeps a group's name apart from its members, and prints an empty list if only the name is left.
        let is_left = |opt: O, group: &str| {
            let traps = self.names_group([O::fsanitize_trap_EQ, O::fno_sanitize_trap_EQ], group);
            match opt {
                O::fsanitize_trap_EQ => traps && Sanitizers::of(group).has(CAN_TRAP),
                O::fsanitize_merge_handlers_EQ => self.names_group([opt, O::fno_sanitize_merge_handlers_EQ], group),
                O::fsanitize_recover_EQ => !traps && self.names_group([opt, O::fno_sanitize_recover_EQ], group),
                _ => false,
            }
        };
        let leaves_name = |opt: O| {
            args.peek_has(opt)
                && Sanitizers::groups()
                    .any(|group| self.names_group([O::fsanitize_EQ, O::fno_sanitize_EQ], group) && is_left(opt, group))
        };
        let push = |opt: O, set: Sanitizers, job_args: &mut ArgList| {
            let origin = args.peek(opt).map_or(self.origin(), |arg| arg.origin());
            let is_listed = set.has(enabled) || leaves_name(opt);
            job_args.extend(is_listed.then(|| format!("{}{}", opt.spelling(), set & enabled)), origin);
        };
        push(O::fsanitize_EQ, enabled, job_args);
        push(O::fsanitize_recover_EQ, recovering - selection.trapping, job_args);
        push(O::fsanitize_trap_EQ, selection.trapping, job_args);
        push(O::fsanitize_merge_handlers_EQ, merging, job_args);
        self.add_hot_cutoffs_args(enabled, job_args);
        push(O::fsanitize_annotate_debug_info_EQ, annotating, job_args);
        args.peek(O::fsanitize_debug_trap_reasons_EQ).inspect(|arg| arg.render(job_args));
        let defaults = self.default_lists(enabled);
        self.add_lists_args(&[O::fsanitize_ignorelist_EQ, O::fno_sanitize_ignorelist], job_args);
        job_args.append(defaults);
        self.add_overflow_patterns_args(job_args);
        self.tune_memory(selection, job_args);
        self.check_memtag_mode(selection);
        self.tune_thread(selection, job_args);
        if self.uses_page_aliases(selection) {
            job_args.pair("-mllvm", "-hwasan-experimental-use-page-aliases=1", self.origin());
        }
        self.tune_control_flow(selection, job_args);
        args.render_enabled(O::fsanitize_stats, O::fno_sanitize_stats, job_args);
    }

    /// Whether the last of `ids` that names `group` itself turns it on.
    fn names_group(&self, ids: [O; 2], group: &str) -> bool {
        let last = self.context.args.peek_all(ids).rfind(|arg| arg.has_value(group) || arg.has_value("all"));
        last.is_some_and(|arg| arg.is(ids[0]))
    }

    fn default_lists(&self, enabled: Sanitizers) -> ArgList {
        let mut job_args = ArgList::default();
        for (name, set) in IGNORE_LISTS
            .iter()
            .filter(|(_, set)| enabled.has(*set) && !self.context.args.peek_has(O::fno_sanitize_ignorelist))
        {
            let file = path::join([&self.context.config.resource_dir, "share", name]);
            if self.context.config.host.exists(&file) {
                job_args.push(format!("-fsanitize-system-ignorelist={file}"), self.context.driver.record_probe(&file));
            } else if *set == CFI {
                self.diagnostics.error(format!("missing sanitizer ignorelist: '{file}'"));
            }
        }
        job_args
    }

    /// Passes on each list that `ids[0]` names; `ids[1]`, if there is one, forgets those before it.
    fn add_lists_args(&self, ids: &[O], job_args: &mut ArgList) {
        let mut files = Vec::new();
        for arg in self.context.args.all(ids) {
            match self.context.config.host.read_text(arg.value()) {
                _ if !arg.is(ids[0]) => files.clear(),
                Some(text) => files.push((arg, text)),
                None => self.diagnostics.report_no_such_file(arg.value()),
            }
        }
        for (arg, text) in files {
            if !is_plain_list(&text) {
                self.context.refuse(&format!("the patterns in '{}'", arg.value()));
            }
            arg.render(job_args);
        }
    }

    fn add_overflow_patterns_args(&self, job_args: &mut ArgList) {
        const KNOWN: [&str; 6] = [
            "none",
            "all",
            "add-unsigned-overflow-test",
            "add-signed-overflow-test",
            "negated-unsigned-const",
            "unsigned-post-decr-while",
        ];
        for arg in self.context.args.all(O::fsanitize_undefined_ignore_overflow_pattern_EQ) {
            arg.values()
                .iter()
                .filter(|value| !KNOWN.contains(&value.as_str()))
                .for_each(|value| self.diagnostics.report_unsupported_argument(arg, value));
            arg.render(job_args);
        }
    }

    fn check_memtag_mode(&self, selection: &Selection) {
        let mode =
            selection.mentioned.has(MEMTAG).then(|| self.context.args.value(O::fsanitize_memtag_mode_EQ)).flatten();
        if let Some(mode) = mode.filter(|mode| !matches!(*mode, "async" | "sync")) {
            self.diagnostics.error(format!(
                "invalid value '{mode}' in '-fsanitize-memtag-mode=', expected one of: {{async, sync}}"
            ));
        }
    }

    fn add_minimal_runtime_args(&self, enabled: Sanitizers, job_args: &mut ArgList) {
        let (args, triple) = (self.context.args, self.context.triple);
        let preserving =
            args.enabled(O::fsanitize_handler_preserve_all_regs, O::fno_sanitize_handler_preserve_all_regs);
        let Some(arg) = args.enabled(O::fsanitize_minimal_runtime, O::fno_sanitize_minimal_runtime) else { return };
        let allows_safe_stack = self.context.config.has(release::Behavior::SanitizersOnMoreTargets);
        let incompatible = enabled - WORKS_WITH_MINIMAL_RUNTIME - SAFE_STACK.when(allows_safe_stack);
        if incompatible.any() {
            self.diagnostics.report_not_allowed_with(arg, self.describe_last_enabling_arg(incompatible));
        }
        arg.render(job_args);
        preserving
            .filter(|_| triple.is_aarch64() || triple.arch() == triple::Arch::X86_64)
            .inspect(|arg| arg.render(job_args));
    }
}

/// The last `-fsanitize=` argument that enabled one of `set`, reduced to those values.
pub fn describe_enabling_arg(context: &ToolchainContext, set: Sanitizers) -> String {
    Reporter { context, diagnostics: context.diagnostics }.describe_last_enabling_arg(set)
}

/// Whether a list holds only entries that clang is sure to accept.
fn is_plain_list(text: &str) -> bool {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).all(|line| {
        let section = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let pattern = section.or_else(|| Some(line.split_once(':')?.1));
        pattern.is_some_and(|pattern| !pattern.is_empty() && !pattern.contains(['[', '{', '(', '\\']))
    })
}
