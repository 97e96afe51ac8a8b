//! Floating point. Its flags override one another in part, so they are replayed in the user's order.

mod complex;
mod reciprocal;

use complex::{ComplexRange, Range};
use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin, WithOrigin};

use super::Cc1Context;
use crate::tools::codegen_flags;
use crate::types::denormals::Denormals;
use crate::types::offload::Model;

/// A fast-math flag that the optimizer may take, held as the origin that grants it.
type FastMathFlag = Option<Origin>;
type Setting<'a> = Option<WithOrigin<&'a str>>;

const DEFAULT: Origin = Origin::Default(DefaultRule::FloatingPointModel);

#[derive(Default)]
struct FloatModel<'a> {
    no_infinities: FastMathFlag,
    no_nans: FastMathFlag,
    approximate: FastMathFlag,
    associative: FastMathFlag,
    reciprocal: FastMathFlag,
    no_signed_zeros: FastMathFlag,
    errno: Option<Origin>,
    rounding: Option<Origin>,
    trapping: bool,
    trapping_was_named: bool,
    exceptions: Setting<'a>,
    evaluation: Setting<'a>,
    excess_precision: Setting<'a>,
    contract: Setting<'a>,
    /// The last `-ffp-contract=`, to go back to when fast math is cancelled.
    named_contract: Setting<'a>,
    /// The umbrella flag that last set the contraction, for the warning when it is overridden.
    contract_set_by: Option<String>,
    saw_unsafe_math: bool,
    name: Option<&'a str>,
    strict: bool,
    /// For `float`, then for every other type.
    denormals: Option<WithOrigin<[Denormals; 2]>>,
    complex: ComplexRange,
    /// A vector library that turned errno off, and the flag that then turned it on again.
    errno_free_library: Option<&'a Arg>,
    errno_restored_by: Option<&'a Arg>,
}

pub fn add_float_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::flimited_precision_EQ) {
        job_args.pair("-mlimit-float-precision", arg.value().to_owned(), arg);
    }
    let mut model = FloatModel { errno: default_errno(cc1), contract: default_contract(cc1), ..FloatModel::default() };
    model.denormals = Some(WithOrigin::new(
        cc1.toolchain.get_denormals(cc1.job),
        cc1.context.get_origin(FLUSH_FLAGS, DefaultRule::FloatingPointModel),
    ));
    for arg in cc1.args.options() {
        let had_errno = model.errno.is_some();
        if model.apply(cc1, arg) {
            model.check_still_strict(cc1, arg);
            arg.claim();
        }
        if !had_errno && model.errno.is_some() {
            model.errno_restored_by = Some(arg);
        }
    }
    model.add_fast_math_args(cc1, job_args);
    model.render_settings(job_args);
    reciprocal::add_reciprocal_args(cc1, job_args);
    model.render_summary(cc1, job_args);
    if let Some(arg) = cc1.args.last(O::mfpmath_EQ) {
        job_args.pair("-mfpmath", arg.value().to_owned(), arg);
    }
    cc1.args.render_enabled(O::fno_strict_float_cast_overflow, O::fstrict_float_cast_overflow, job_args);
    model.complex.render(cc1, job_args);
}

const FLUSH_FLAGS: [O; 3] =
    [O::fgpu_flush_denormals_to_zero, O::fno_gpu_flush_denormals_to_zero, O::cl_denorms_are_zero];

fn default_errno(cc1: &Cc1Context) -> Option<Origin> {
    cc1.toolchain.base().defaults.math_errno.then_some(DEFAULT)
}

/// GPU languages leave contraction to cc1's own default.
fn default_contract(cc1: &Cc1Context) -> Setting<'static> {
    let local = cc1.job.offload_kind.is_gpu_language_device() || cc1.job.offload_kind.model() == Some(Model::Hip);
    (!local).then(|| WithOrigin::new("on", DEFAULT))
}

impl<'a> FloatModel<'a> {
    /// Returns whether `arg` is a floating-point flag.
    fn apply(&mut self, cc1: &Cc1Context, arg: &'a Arg) -> bool {
        let on = Some(arg.origin());
        let one_of = |values: &[&str]| {
            let known = values.contains(&arg.value());
            if !known {
                cc1.diagnostics.report_unsupported_argument(arg, arg.value());
            }
            known.then(|| WithOrigin::new(arg.value(), arg))
        };
        match arg.opt() {
            O::fno_honor_infinities => self.no_infinities = on,
            O::fhonor_infinities => self.no_infinities = None,
            O::fno_honor_nans => self.no_nans = on,
            O::fhonor_nans => self.no_nans = None,
            O::fapprox_func => self.approximate = on,
            O::fno_approx_func => self.approximate = None,
            O::fmath_errno => self.errno = on,
            O::fno_math_errno => self.errno = None,
            O::fassociative_math => self.associative = on,
            O::fno_associative_math => self.associative = None,
            O::freciprocal_math => self.reciprocal = on,
            O::fno_reciprocal_math => self.reciprocal = None,
            O::fno_signed_zeros => self.no_signed_zeros = on,
            O::fsigned_zeros => self.no_signed_zeros = None,
            O::frounding_math => self.rounding = on,
            O::fno_rounding_math => self.rounding = None,
            O::ffinite_math_only => self.set_finite(on),
            O::fno_finite_math_only => self.set_finite(None),
            O::ftrapping_math => self.set_trapping(cc1, arg, "strict"),
            O::fno_trapping_math => self.set_trapping(cc1, arg, "ignore"),
            O::ffp_exception_behavior_EQ => {
                self.warn_of_overridden_exceptions(cc1, arg.value(), arg);
                self.exceptions = one_of(&["ignore", "maytrap", "strict"]).or(self.exceptions);
                self.trapping = arg.value() == "strict";
                self.trapping_was_named = self.trapping;
            }
            O::ffp_contract => {
                if let Some(contract) = one_of(&["fast", "on", "off", "fast-honor-pragmas"]) {
                    self.set_contract(cc1, contract);
                }
            }
            O::ffp_eval_method_EQ => self.evaluation = one_of(&["double", "extended", "source"]).or(self.evaluation),
            O::fexcess_precision_EQ if cc1.triple.is_x86() => {
                let precision = one_of(&["standard", "fast", "16"])
                    .map(|value| value.map(|name| if name == "16" { "none" } else { name }));
                self.excess_precision = precision.or(self.excess_precision);
            }
            O::fexcess_precision_EQ => _ = one_of(&["standard", "fast"]),
            O::fdenormal_fp_math_EQ => match Denormals::parse(arg.value()) {
                Some(mode) => self.denormals = Some(WithOrigin::new([mode; 2], arg)),
                None => {
                    cc1.diagnostics.report_invalid_value(arg, arg.value());
                    self.denormals = Some(WithOrigin::new([Denormals::INVALID; 2], arg));
                }
            },
            O::fveclib => {
                self.errno_free_library = Some(arg).filter(|_| matches!(arg.value(), "ArmPL" | "SLEEF"));
                self.errno = self.errno.filter(|_| self.errno_free_library.is_none());
            }
            O::ffp_model_EQ => self.set_model(cc1, arg),
            O::funsafe_math_optimizations => self.set_unsafe_math(arg, arg.spelling()),
            O::fno_unsafe_math_optimizations => {
                self.set_reordering(None);
                self.restore_contract(cc1);
            }
            O::Ofast if codegen_flags::get_ofast_arg(cc1.args).is_none() => return false,
            O::Ofast | O::ffast_math => self.set_fast_math(cc1, arg, true, arg.spelling()),
            O::fno_fast_math => {
                self.reset(cc1);
                self.restore_contract(cc1);
                self.complex.cancel(cc1, arg);
            }
            _ => return self.complex.apply(cc1, arg),
        }
        true
    }

    fn set_finite(&mut self, fast_math_flag: FastMathFlag) {
        (self.no_infinities, self.no_nans) = (fast_math_flag, fast_math_flag);
    }

    fn set_reordering(&mut self, fast_math_flag: FastMathFlag) {
        [self.associative, self.reciprocal, self.no_signed_zeros, self.approximate] = [fast_math_flag; 4];
    }

    fn reset(&mut self, cc1: &Cc1Context) {
        self.set_finite(None);
        self.set_reordering(None);
        self.errno = default_errno(cc1);
    }

    fn set_unsafe_math(&mut self, arg: &Arg, name: String) {
        self.set_reordering(Some(arg.origin()));
        (self.trapping, self.exceptions, self.saw_unsafe_math) = (false, None, true);
        (self.contract, self.contract_set_by) = (Some(WithOrigin::new("fast", arg)), Some(name));
    }

    fn set_fast_math(&mut self, cc1: &Cc1Context, arg: &Arg, aggressive: bool, name: String) {
        self.set_finite(aggressive.then(|| arg.origin()));
        self.complex.set(cc1, arg, Some(if aggressive { Range::Basic } else { Range::Promoted }));
        self.set_unsafe_math(arg, name);
        (self.errno, self.rounding) = (None, None);
    }

    fn set_model(&mut self, cc1: &Cc1Context, arg: &'a Arg) {
        self.reset(cc1);
        let (name, spelled) = (arg.value(), format!("-ffp-model={}", arg.value()));
        if codegen_flags::get_ofast_arg(cc1.args).is_some() && name != "aggressive" {
            return cc1.diagnostics.report_overriding(spelled, "-Ofast");
        }
        if let Some(earlier) = self.name.filter(|earlier| *earlier != name) {
            cc1.diagnostics.report_overriding(format!("-ffp-model={earlier}"), &spelled);
        }
        self.strict = name == "strict";
        match name {
            "fast" | "aggressive" => self.set_fast_math(cc1, arg, name == "aggressive", spelled),
            "precise" | "strict" => {
                (self.contract, self.contract_set_by) =
                    (Some(WithOrigin::new(if self.strict { "off" } else { "on" }, arg)), Some(spelled));
                self.complex.set(cc1, arg, Some(Range::Full));
            }
            _ => return cc1.diagnostics.report_unsupported_argument(arg, name),
        }
        if self.strict {
            (self.exceptions, self.trapping, self.rounding) =
                (Some(WithOrigin::new("strict", arg)), true, Some(arg.origin()));
        }
        self.name = Some(name);
    }

    fn set_contract(&mut self, cc1: &Cc1Context, contract: WithOrigin<&'a str>) {
        if let Some(umbrella) =
            self.contract_set_by.take().filter(|_| self.contract.is_none_or(|old| old.value != contract.value))
        {
            cc1.diagnostics.report_overriding(umbrella, format!("-ffp-contract={}", contract.value));
        }
        (self.contract, self.named_contract) = (Some(contract), Some(contract));
    }

    fn restore_contract(&mut self, cc1: &Cc1Context) {
        if let Some(default) = default_contract(cc1) {
            self.contract = self.named_contract.or(if self.saw_unsafe_math { Some(default) } else { self.contract });
        }
        self.contract_set_by = None;
    }

    fn warn_of_overridden_exceptions(&self, cc1: &Cc1Context, behavior: &str, by: &Arg) {
        if let Some(earlier) = self.exceptions.filter(|earlier| !self.trapping_was_named && earlier.value != behavior) {
            cc1.diagnostics
                .report_overriding(format!("-ffp-exception-behavior={}", earlier.value), by.spelling() + by.value());
        }
    }

    fn set_trapping(&mut self, cc1: &Cc1Context, arg: &Arg, behavior: &'static str) {
        self.warn_of_overridden_exceptions(cc1, behavior, arg);
        (self.trapping, self.trapping_was_named) = (behavior == "strict", true);
        self.exceptions = Some(WithOrigin::new(behavior, arg));
    }

    fn fast_math_flags(&self) -> [FastMathFlag; 6] {
        [self.no_infinities, self.no_nans, self.approximate, self.associative, self.reciprocal, self.no_signed_zeros]
    }

    fn check_still_strict(&mut self, cc1: &Cc1Context, arg: &Arg) {
        let exact = self.fast_math_flags().iter().all(Option::is_none)
            && self.contract.is_some_and(|contract| contract.value == "off");
        if !self.strict || (exact && self.trapping && self.rounding.is_some()) {
            return;
        }
        (self.strict, self.name) = (false, None);
        let by = arg.spelling() + arg.value();
        if !arg.is(O::ffp_contract) && by != "-ffp-model=strict" {
            cc1.diagnostics.report_overriding("-ffp-model=strict", by);
        }
    }

    fn reassociation(&self) -> FastMathFlag {
        self.no_signed_zeros.and(self.associative).filter(|_| !self.trapping)
    }

    fn unsafe_math(&self) -> FastMathFlag {
        self.reciprocal.and(self.approximate).and(self.reassociation())
    }

    fn add_fast_math_args(&self, cc1: &Cc1Context, job_args: &mut ArgList) {
        job_args.push_if("-menable-no-infs", self.no_infinities);
        job_args.push_if("-menable-no-nans", self.no_nans);
        job_args.push_if("-fapprox-func", self.approximate);
        job_args.push_if("-fmath-errno", self.errno);
        if let (Some(_), Some(library), Some(by)) = (self.errno, self.errno_free_library, self.errno_restored_by) {
            let text = format!(
                "math errno enabled by '{by}' after it was implicitly disabled by '{library}', this may limit the \
                 utilization of the vector library"
            );
            cc1.diagnostics.warn(Warning::MathErrnoEnabledWithVeclib, text);
        }
        job_args.push_if("-funsafe-math-optimizations", self.unsafe_math());
        job_args.push_if("-fno-signed-zeros", self.no_signed_zeros);
        job_args.push_if("-mreassociate", self.reassociation());
        job_args.push_if("-freciprocal-math", self.reciprocal);
    }

    fn render_settings(&self, job_args: &mut ArgList) {
        if let Some(WithOrigin { value: [float, other], origin }) = self.denormals {
            job_args.extend((other != Denormals::IEEE).then(|| format!("-fdenormal-fp-math={other}")), origin);
            job_args.extend((float != other).then(|| format!("-fdenormal-fp-math-f32={float}")), origin);
        }
        let push = |job_args: &mut ArgList, prefix: &str, setting: Setting| {
            if let Some(setting) = setting {
                job_args.push([prefix, setting.value].concat(), setting.origin);
            }
        };
        push(job_args, "-ffp-contract=", self.contract);
        job_args.push(
            if self.rounding.is_some() { "-frounding-math" } else { "-fno-rounding-math" },
            self.rounding.unwrap_or(DEFAULT),
        );
        push(job_args, "-ffp-exception-behavior=", self.exceptions);
        push(job_args, "-ffp-eval-method=", self.evaluation);
        push(job_args, "-ffloat16-excess-precision=", self.excess_precision);
        push(job_args, "-fbfloat16-excess-precision=", self.excess_precision);
    }

    /// The umbrella flags, which define macros, are given when all of their parts hold.
    fn render_summary(&self, cc1: &Cc1Context, job_args: &mut ArgList) {
        let finite = self.no_infinities.and(self.no_nans);
        job_args.push_if(
            "-ffast-math",
            finite.and(self.unsafe_math()).filter(|_| self.errno.is_none() && self.rounding.is_none()),
        );
        let passed = |argument| cc1.args.peek_all(O::Xclang).find(|arg| arg.value() == argument).map(Arg::origin);
        job_args.push_if(
            "-ffinite-math-only",
            finite.or_else(|| passed("-menable-no-infs").and(passed("-menable-no-nans"))),
        );
    }
}
