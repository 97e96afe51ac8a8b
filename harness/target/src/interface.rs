//! The questions that the driver asks about a target, each passed on to its architecture.

use options::{Arg, Args, Diagnostics, Opt as O};
use plan::{ArgList, JobArg, WithOrigin};
use release::{Behavior, Behaviors, Release};
use triple::Triple;

use crate::features::{PLATFORM, get_origin};

/// A triple with the arguments that refine it.
///
/// Each method is one of clang's stages: it claims what clang claims there, and reports what clang reports there,
/// again on every call.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The effective triple once it is known, and the toolchain's until then.
    pub(crate) triple: &'a Triple,
    pub(crate) toolchain_triple: &'a Triple,
    pub(crate) args: &'a Args,
    pub(crate) diagnostics: &'a Diagnostics,
    pub(crate) behaviors: Behaviors,
}

/// Who gets the arguments. The assembler also obeys `-Wa,-march=` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Compiler,
    Assembler,
}

/// What the cc1 arguments depend on besides the target.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub cl_mode: bool,
    /// Whether the relocation model is static. Only MIPS asks.
    pub is_static: &'a dyn Fn() -> bool,
}

impl<'a> Target<'a> {
    pub fn new(
        toolchain_triple: &'a Triple,
        args: &'a Args,
        diagnostics: &'a Diagnostics,
        behaviors: Behaviors,
    ) -> Self {
        Self { triple: toolchain_triple, toolchain_triple, args, diagnostics, behaviors }
    }

    pub(crate) fn has(self, behavior: Behavior) -> bool {
        self.behaviors.has(behavior)
    }

    pub(crate) fn get_release(self) -> Release {
        self.behaviors.release()
    }

    pub fn with_effective(self, triple: &'a Triple) -> Self {
        Self { triple, ..self }
    }

    /// The features as `+name` and `-name`.
    pub fn get_features(self, tool: Tool) -> ArgList {
        self.collect_features(tool).into_arg_list()
    }

    /// Every mention of a feature, also those that a later one overrides.
    pub fn get_mentioned_features(self, tool: Tool) -> Vec<JobArg> {
        self.collect_features(tool).arguments
    }

    /// Appends each feature after `option`, which is `-target-feature` or `-aux-target-feature`.
    pub fn add_features(self, tool: Tool, option: &'static str, job_args: &mut ArgList) {
        self.collect_features(tool).render(Some(option), job_args);
    }

    /// The last `opt`. What `native` means depends on the processor at hand, so it is refused.
    pub(crate) fn get_option(self, opt: O) -> Option<&'a Arg> {
        self.args.last(opt).inspect(|arg| self.refuse_native(arg.value()))
    }

    pub(crate) fn refuse_native(self, value: &str) {
        if value.split('+').next().is_some_and(|name| name.eq_ignore_ascii_case("native")) {
            self.diagnostics.refuse("the 'native' processor");
        }
    }

    pub(crate) fn find_named(self, opt: O) -> Option<WithOrigin<String>> {
        self.get_option(opt).map(|arg| WithOrigin::new(arg.value().to_owned(), arg))
    }

    /// The last `-ffixed-rN` for each register number in `numbers`, in ascending order.
    pub fn get_fixed_registers(self, numbers: std::ops::RangeInclusive<u32>) -> Vec<(u32, &'a Arg)> {
        let parse = |arg: &'a Arg| Some((arg.opt().name().strip_prefix("ffixed-r")?.parse().ok()?, arg));
        let registers = self.args.options().filter_map(parse).filter(|(number, _)| numbers.contains(number));
        let registers: std::collections::BTreeMap<_, _> = registers.inspect(|(_, arg)| arg.claim()).collect();
        registers.into_iter().collect()
    }

    pub(crate) fn get_kernel(self) -> Option<&'a Arg> {
        self.args.last(O::mkernel).or_else(|| self.args.last(O::fapple_kext))
    }

    pub(crate) fn get_no_red_zone(self) -> Option<&'a Arg> {
        self.args.enabled(O::mno_red_zone, O::mred_zone).or_else(|| self.get_kernel())
    }

    pub fn is_big_endian(self) -> bool {
        self.args
            .last([O::mlittle_endian, O::mbig_endian])
            .map_or(!self.triple.is_little_endian(), |arg| arg.is(O::mbig_endian))
    }

    pub(crate) fn get_cpu_or(self, opt: O, default: &str) -> WithOrigin<String> {
        self.find_named(opt).unwrap_or_else(|| WithOrigin::new(default.into(), PLATFORM))
    }

    pub(crate) fn get_abi_or(self, default: &str) -> WithOrigin<String> {
        let arg = self.args.last(O::mabi_EQ);
        WithOrigin::new(arg.map_or(default, Arg::value).into(), get_origin(arg))
    }

    pub(crate) fn add_abi(self, job_args: &mut ArgList) {
        if let Some(abi) = self.get_abi() {
            job_args.pair("-target-abi", abi.value, abi.origin);
        }
    }

    pub(crate) fn add_tuning(self, job_args: &mut ArgList) {
        if let Some(cpu) = self.find_named(O::mtune_EQ) {
            job_args.pair("-tune-cpu", cpu.value, cpu.origin);
        }
    }

    pub(crate) fn add_no_implicit_float(self, job_args: &mut ArgList) {
        job_args.push_if("-no-implicit-float", self.args.enabled(O::mno_implicit_float, O::mimplicit_float));
    }
}
