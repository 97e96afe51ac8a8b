//! The options that tune one sanitizer, and count as used only when it is requested.

use options::{Opt as O, number};
use plan::{ArgList, DefaultRule};

use super::Reporter;
use super::select::Selection;
use crate::types::sanitizer_kinds::*;
use crate::types::sanitizers::Sanitizers as S;

impl Reporter<'_> {
    /// An option that takes 0, 1 or 2. Any other number is an error, and is passed on too.
    fn add_level_args(&self, arg: Option<&options::Arg>, job_args: &mut ArgList) {
        let Some(arg) = arg else { return };
        let level = number::any_radix::<i32>(arg.value());
        if !matches!(level, Some(0..=2)) {
            self.diagnostics.report_invalid_value(arg, arg.value());
        }
        job_args.extend(level.filter(|&level| level != 0).map(|level| format!("{}{level}", arg.spelling())), arg);
    }

    /// `-fsanitize-skip-hot-cutoff=`: for each check, the share of the hottest code that goes without it.
    pub fn add_hot_cutoffs_args(&self, enabled: S, job_args: &mut ArgList) {
        let mut cutoffs: Vec<(S, f64)> = Vec::new();
        for arg in self.context.args.all(O::fsanitize_skip_hot_cutoff_EQ) {
            for value in arg.values() {
                let (name, share) = value.split_once('=').unwrap_or((value, ""));
                match S::named(name).zip(share.parse().ok().filter(|share| (0.0..=1.0).contains(share))) {
                    Some(((set, _), share)) => cutoffs.push((set, share)),
                    None => self.diagnostics.report_unsupported_argument(arg, value),
                }
            }
        }
        let entries = enabled.names().filter_map(|name| {
            let &(_, share) = cutoffs.iter().rfind(|(set, _)| set.has(S::of(name)))?;
            (share >= 1e-9).then(|| format!("{name}={share:.8}").trim_end_matches('0').to_owned())
        });
        let list = entries.collect::<Vec<_>>().join(",");
        job_args.extend(
            (!list.is_empty()).then(|| format!("-fsanitize-skip-hot-cutoff={list}")),
            self.context.get_origin(O::fsanitize_skip_hot_cutoff_EQ, DefaultRule::DefaultSanitizers),
        );
    }

    pub fn tune_memory(&self, selection: &Selection, job_args: &mut ArgList) {
        let (args, mentioned) = (self.context.args, selection.mentioned);
        if mentioned.has(MEMORY) {
            self.add_level_args(
                args.enabled(O::fsanitize_memory_track_origins_EQ, O::fno_sanitize_memory_track_origins),
                job_args,
            );
            let after_destructor =
                args.flag(O::fsanitize_memory_use_after_dtor, O::fno_sanitize_memory_use_after_dtor, true);
            job_args.push_if("-fsanitize-memory-use-after-dtor", after_destructor.on());
        }
        let eager = match mentioned.has(const { S::of("memory kernel-memory") }) {
            true => args.flag(O::fsanitize_memory_param_retval, O::fno_sanitize_memory_param_retval, true).off(),
            false => Some(DefaultRule::SanitizerDisabled.into()),
        };
        job_args.push_if("-fno-sanitize-memory-param-retval", eager);
    }

    pub fn tune_thread(&self, selection: &Selection, job_args: &mut ArgList) {
        const PARTS: [(O, O, &[&str]); 3] = [
            (
                O::fno_sanitize_thread_memory_access,
                O::fsanitize_thread_memory_access,
                &["memory-accesses", "memintrinsics"],
            ),
            (O::fno_sanitize_thread_func_entry_exit, O::fsanitize_thread_func_entry_exit, &["func-entry-exit"]),
            (O::fno_sanitize_thread_atomics, O::fsanitize_thread_atomics, &["atomics"]),
        ];
        for (no, yes, parts) in PARTS.into_iter().filter(|_| selection.mentioned.has(THREAD)) {
            if let Some(arg) = self.context.args.enabled(no, yes) {
                parts.iter().for_each(|part| job_args.pair("-mllvm", format!("-tsan-instrument-{part}=0"), arg));
            }
        }
    }

    pub fn tune_control_flow(&self, selection: &Selection, job_args: &mut ArgList) {
        let (args, mentioned) = (self.context.args, selection.mentioned);
        let cross_dso =
            args.enabled(O::fsanitize_cfi_cross_dso, O::fno_sanitize_cfi_cross_dso).inspect(|arg| arg.render(job_args));
        if !mentioned.has(CFI | KCFI) {
            return;
        }
        let general = args.last(O::fsanitize_cfi_icall_generalize_pointers).inspect(|arg| arg.render(job_args));
        if let (Some(cross_dso), Some(general), true) = (cross_dso, general, mentioned.has(CFI)) {
            self.diagnostics.report_not_allowed_with(cross_dso, general);
        }
        args.render_last(O::fsanitize_cfi_icall_normalize_integers, job_args);
        if mentioned.has(KCFI) {
            if mentioned.has(CFI) {
                self.diagnostics.report_not_allowed_with("-fsanitize=kcfi", self.describe_last_enabling_arg(CFI));
            }
            args.render_last(O::fsanitize_kcfi_arity, job_args);
        }
        if mentioned.has(CFI) {
            let canonical =
                args.flag(O::fsanitize_cfi_canonical_jump_tables, O::fno_sanitize_cfi_canonical_jump_tables, true);
            job_args.push_if("-fsanitize-cfi-canonical-jump-tables", canonical.on());
        }
    }

    pub fn tune_address(&self, selection: &Selection, job_args: &mut ArgList) {
        let (args, triple, mentioned) = (self.context.args, self.context.triple, selection.mentioned);
        let pointers = [(const { S::of("pointer-compare") }, "cmp"), (const { S::of("pointer-subtract") }, "sub")];
        if !mentioned.has(ADDRESS) {
            if mentioned.has(ANY_ADDRESS) {
                job_args.push_if(
                    "-fsanitize-address-use-after-scope",
                    args.flag(O::fsanitize_address_use_after_scope, O::fno_sanitize_address_use_after_scope, true).on(),
                );
            }
            job_args.push("-fno-sanitize-address-use-odr-indicator", DefaultRule::SanitizerDisabled);
            let pointers = selection.enabled & (pointers[0].0 | pointers[1].0);
            if pointers.any() && !mentioned.has(ANY_ADDRESS) {
                self.diagnostics
                    .report_only_allowed_with(self.describe_last_enabling_arg(pointers), "-fsanitize=address");
            }
            return;
        }
        self.add_level_args(args.last(O::fsanitize_address_field_padding), job_args);
        let runtime =
            args.last([O::_SLASH_MTd, O::_SLASH_MT, O::_SLASH_MDd, O::_SLASH_MD, O::_SLASH_LDd, O::_SLASH_LD]);
        if let Some(arg) = runtime.filter(|arg| arg.is([O::_SLASH_MTd, O::_SLASH_MDd, O::_SLASH_LDd])) {
            self.diagnostics.report_not_allowed_with(arg, self.describe_last_enabling_arg(ADDRESS));
            self.diagnostics.note("AddressSanitizer doesn't support linking with debug runtime libraries yet");
        }
        job_args.push_if(
            "-fsanitize-address-use-after-scope",
            args.flag(O::fsanitize_address_use_after_scope, O::fno_sanitize_address_use_after_scope, true).on(),
        );
        args.render_enabled(
            O::fsanitize_address_poison_custom_array_cookie,
            O::fno_sanitize_address_poison_custom_array_cookie,
            job_args,
        );
        let stripping = args.flag(
            O::fsanitize_address_globals_dead_stripping,
            O::fno_sanitize_address_globals_dead_stripping,
            true,
        );
        job_args.push_if("-fsanitize-address-globals-dead-stripping", stripping.on());
        let indicator = args.flag(
            O::fsanitize_address_use_odr_indicator,
            O::fno_sanitize_address_use_odr_indicator,
            !triple.is_windows(),
        );
        job_args.push_if("-fno-sanitize-address-use-odr-indicator", indicator.off());
        for (_, operation) in pointers.into_iter().filter(|(kind, _)| mentioned.has(*kind)) {
            job_args.pair("-mllvm", format!("-asan-detect-invalid-pointer-{operation}"), self.origin());
        }
        const OUTLINED: &str = "-asan-instrumentation-with-call-threshold=0";
        if let Some(arg) =
            args.enabled(O::fsanitize_address_outline_instrumentation, O::fno_sanitize_address_outline_instrumentation)
        {
            job_args.pair("-mllvm", OUTLINED, arg);
        }
        if let Some(arg) = args.enabled(O::fsanitize_stable_abi, O::fno_sanitize_stable_abi) {
            for argument in [OUTLINED, "-asan-max-inline-poisoning-size=0", "-asan-guard-against-version-mismatch=0"] {
                job_args.pair("-mllvm", argument, arg);
            }
        }
        let kernel = args
            .last([O::mkernel, O::fapple_kext])
            .filter(|_| triple.is_darwin() && !args.has(O::sanitize_address_destructor_EQ));
        job_args.push_if("-fsanitize-address-destructor=none", kernel);
        for (opt, known) in [
            (O::sanitize_address_destructor_EQ, &["none", "global"][..]),
            (O::sanitize_address_use_after_return_EQ, &["never", "runtime", "always"]),
        ] {
            match args.last(opt) {
                Some(arg) if known.contains(&arg.value()) => arg.render(job_args),
                Some(arg) => self.diagnostics.report_unsupported_argument(arg, arg.value()),
                None => {}
            }
        }
    }

    /// Returns whether the hardware-assisted sanitizer uses page aliases in place of tags.
    pub fn uses_page_aliases(&self, selection: &Selection) -> bool {
        let [yes, no] = [O::fsanitize_hwaddress_experimental_aliasing, O::fno_sanitize_hwaddress_experimental_aliasing];
        selection.mentioned.has(HWADDRESS)
            && self.context.triple.arch() == triple::Arch::X86_64
            && self.context.args.enabled(yes, no).is_some()
    }

    pub fn tune_others(&self, selection: &Selection, job_args: &mut ArgList) {
        let (args, mentioned, origin) = (self.context.args, selection.mentioned, self.origin());
        if let Some(arg) = mentioned
            .has(TYPE)
            .then(|| {
                args.enabled(O::fno_sanitize_type_outline_instrumentation, O::fsanitize_type_outline_instrumentation)
            })
            .flatten()
        {
            job_args.pair("-mllvm", "-tysan-outline-instrumentation=false", arg);
        }
        if mentioned.has(HWADDRESS) {
            let abi = args.last(O::fsanitize_hwaddress_abi_EQ);
            if let Some(arg) = abi.filter(|arg| !matches!(arg.value(), "platform" | "interceptor")) {
                self.diagnostics.report_invalid_value(arg, arg.value());
            }
            job_args.pair(
                "-default-function-attr",
                format!("hwasan-abi={}", abi.map_or("interceptor", |arg| arg.value())),
                origin,
            );
        }
        if selection.enabled.has(HWADDRESS) && !self.uses_page_aliases(selection) {
            job_args.pair("-target-feature", "+tagged-globals", origin);
        }
        job_args.push_if("-fno-assume-sane-operator-new", selection.enabled.has(MEMORY | ADDRESS).then_some(origin));
        if mentioned.has(const { S::of("alloc-token") }) {
            args.render_enabled(O::fsanitize_alloc_token_fast_abi, O::fno_sanitize_alloc_token_fast_abi, job_args);
            args.render_enabled(O::fsanitize_alloc_token_extended, O::fno_sanitize_alloc_token_extended, job_args);
        }
        if selection.enabled.has(FUZZER_NO_LINK) {
            // The fuzzer learns from these calls, so they must stay calls.
            let comparisons = "bcmp memcmp strncmp strcmp strncasecmp strcasecmp strstr strcasestr memmem";
            job_args.extend(comparisons.split(' ').map(|name| format!("-fno-builtin-{name}")), origin);
        }
    }
}
