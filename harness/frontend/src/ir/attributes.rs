//! The attributes of a function definition.

use std::collections::BTreeMap;
use std::fmt;

use opencl::Effect;
use options::Opt as O;
use plan::Refusal;
use triple::Arch;

use super::float::{Denormals, Float};
use super::kernel::Role;
use super::quoted;
use crate::Dialect;
use crate::invocation::{Invocation, Language, Level};
use crate::source::syntax::{Callee, Function, Mark};

/// The inputs that AMD's optimizer finds a function not to need.
const AMD_UNUSED: &str = "cluster-id-x cluster-id-y cluster-id-z completion-action default-queue dispatch-id \
    dispatch-ptr flat-scratch-init heap-ptr hostcall-ptr implicitarg-ptr lds-kernel-id multigrid-sync-arg queue-ptr \
    workgroup-id-x workgroup-id-y workgroup-id-z workitem-id-x workitem-id-y workitem-id-z";

#[derive(Default)]
pub struct Attributes {
    /// In LLVM's order.
    keywords: Vec<&'static str>,
    /// Release 23's `denormal_fpenv(…)`.
    denormal_environment: Option<String>,
    /// An empty value is not written.
    strings: BTreeMap<String, String>,
}

impl Attributes {
    pub fn of(invocation: &Invocation, function: &Function) -> Result<Self, Refusal> {
        let mut attributes =
            Self { keywords: keywords(invocation, function, invocation.optimizes()), ..Self::default() };
        attributes.add_target(invocation)?;
        match invocation.dialect {
            Dialect::Clang22 | Dialect::Clang23 => {
                attributes.add_strings(invocation);
                attributes.add_launch(invocation, function.is(Mark::Kernel), invocation.optimizes());
            }
            Dialect::Clang4 => attributes.add_strings_4(invocation),
        }
        Ok(attributes)
    }

    /// What the optimizer infers is known only for a body that does nothing.
    pub fn of_opencl(invocation: &Invocation, function: &Function, role: Role) -> Result<Self, Refusal> {
        let is_inferred = invocation.optimizes() && function.body.statements.is_empty();
        let mut attributes = Self { keywords: keywords(invocation, function, is_inferred), ..Self::default() };
        attributes.add_target(invocation)?;
        attributes.add_strings(invocation);
        attributes.add_launch(invocation, role != Role::Plain, is_inferred);
        if role == Role::Implementation {
            if !attributes.keywords.contains(&"noinline") {
                attributes.keywords.insert(0, "alwaysinline");
            }
            match invocation.target.triple.arch() {
                Arch::AmdGcn => attributes.set(is_inferred, "uniform-work-group-size", false),
                _ if invocation.target.convention == "spir_func " => {}
                _ => drop(attributes.strings.remove("uniform-work-group-size")),
            }
        }
        Ok(attributes)
    }

    pub fn of_declaration(invocation: &Invocation, callee: &Callee) -> Result<Self, Refusal> {
        let keywords = match (callee.effect, invocation.optimizes()) {
            (Effect::None, false) => "convergent nounwind willreturn memory(none)",
            (Effect::None, true) => "convergent mustprogress nofree nounwind willreturn memory(none)",
            (Effect::Reads, false) => "convergent nounwind willreturn memory(read)",
            (Effect::Reads, true) => "convergent mustprogress nofree nounwind willreturn memory(read)",
            (Effect::Any, _) => "convergent nounwind",
        };
        let mut attributes = Self { keywords: vec![keywords], ..Self::default() };
        attributes.add_target(invocation)?;
        attributes.add_strings(invocation);
        attributes.strings.remove("min-legal-vector-width");
        Ok(attributes)
    }

    pub fn keywords(&self) -> String {
        let mut text = self.keywords.join(" ");
        if let Some(environment) = &self.denormal_environment {
            // LLVM orders the attributes that have a value by name, after the others.
            let next = [" memory(", " uwtable", " vscale_range("].into_iter().find_map(|name| text.find(name));
            text.insert_str(next.unwrap_or(text.len()), &format!(" {environment}"));
        }
        text
    }

    fn set(&mut self, holds: bool, name: &str, value: impl ToString) {
        if holds {
            self.strings.insert(name.to_owned(), value.to_string());
        }
    }

    fn add_target(&mut self, invocation: &Invocation) -> Result<(), Refusal> {
        let features = &invocation.target.features;
        let cpu = invocation.value(O::target_cpu).unwrap_or_default();
        self.set(!cpu.is_empty(), "target-cpu", cpu);
        self.set(!features.is_empty(), "target-features", features);
        self.set(true, "stack-protector-buffer-size", invocation.value(O::stack_protector_buffer_size).unwrap_or("8"));
        match invocation.value(O::tune_cpu) {
            Some(tune) if !invocation.target.can_tune_for(tune) => {
                return Err(Refusal::new(format!("-cc1 -tune-cpu {tune}")));
            }
            Some(tune) => self.set(invocation.dialect != Dialect::Clang4, "tune-cpu", tune),
            None => {}
        }
        Ok(())
    }

    fn add_strings(&mut self, invocation: &Invocation) {
        let (triple, float) = (&invocation.target.triple, Float::of(invocation));
        let frame = invocation.value(O::mframe_pointer_EQ).unwrap_or("none");
        self.set(frame != "none", "frame-pointer", frame);
        if invocation.dialect == Dialect::Clang23 {
            self.denormal_environment = format_denormal_environment(&float);
        } else {
            self.set(float.denormals != Denormals::IEEE, "denormal-fp-math", float.denormals);
            self.set(float.single_denormals != float.denormals, "denormal-fp-math-f32", float.single_denormals);
        }
        self.set(float.no_infinities, "no-infs-fp-math", true);
        self.set(float.no_nans, "no-nans-fp-math", true);
        self.set(float.no_signed_zeros, "no-signed-zeros-fp-math", true);
        self.set(true, "no-trapping-math", true);
        self.set(invocation.has(O::msoft_float), "use-soft-float", true);
        self.set(invocation.has(O::fno_jump_tables), "no-jump-tables", true);
        self.set(invocation.has(O::fno_optimize_sibling_calls), "disable-tail-calls", true);
        self.set(invocation.has([O::fno_builtin, O::ffreestanding]), "no-builtins", "");
        self.set(triple.is_x86(), "min-legal-vector-width", 0);
    }

    /// What a GPU's back end needs to know of how the function is launched.
    fn add_launch(&mut self, invocation: &Invocation, is_kernel: bool, is_analyzed: bool) {
        let opencl = invocation.opencl.as_ref().map(|own| own.environment.version.0);
        let is_uniform = opencl.is_none_or(|version| version <= 120) || invocation.has(O::foffload_uniform_block);
        match invocation.dialect {
            Dialect::Clang23 => self.set(is_kernel && is_uniform, "uniform-work-group-size", ""),
            _ => self.set(is_kernel, "uniform-work-group-size", is_uniform),
        }
        if invocation.target.triple.is_amdgcn() {
            let threads = opencl.map_or(invocation.value(O::gpu_max_threads_per_block_EQ).unwrap_or("1024"), |_| "256");
            self.set(is_kernel, "amdgpu-flat-work-group-size", format!("1,{threads}"));
            AMD_UNUSED.split(' ').for_each(|input| self.set(is_analyzed, &format!("amdgpu-no-{input}"), ""));
            self.set(is_analyzed && invocation.target.has_feature("+gfx90a-insts"), "amdgpu-agpr-alloc", 0);
            self.set(is_analyzed && !is_kernel, "uniform-work-group-size", false);
        }
    }

    fn add_strings_4(&mut self, invocation: &Invocation) {
        let off = "correctly-rounded-divide-sqrt-fp-math disable-tail-calls less-precise-fpmad no-infs-fp-math \
            no-jump-tables no-nans-fp-math no-signed-zeros-fp-math no-trapping-math unsafe-fp-math use-soft-float";
        off.split(' ').for_each(|name| self.set(true, name, false));
        let frame = invocation.value(O::mframe_pointer_EQ).unwrap_or("none");
        self.set(true, "no-frame-pointer-elim", frame == "all");
        self.set(frame != "none", "no-frame-pointer-elim-non-leaf", "");
        self.set(invocation.is_device && Float::of(invocation).single_denormals.flushes(), "nvptx-f32ftz", true);
    }
}

fn format_denormal_environment(float: &Float) -> Option<String> {
    let format_mode = |mode: Denormals| {
        let mode = mode.to_string().replace('-', "");
        match mode.split_once(',') {
            Some((results, operands)) if results == operands => results.to_owned(),
            _ => mode.replace(',', "|"),
        }
    };
    let default = (float.denormals != Denormals::IEEE).then(|| format_mode(float.denormals));
    let single =
        (float.single_denormals != float.denormals).then(|| format!("float: {}", format_mode(float.single_denormals)));
    let modes: Vec<_> = default.into_iter().chain(single).collect();
    (!modes.is_empty()).then(|| format!("denormal_fpenv({})", modes.join(", ")))
}

fn keywords(invocation: &Invocation, function: &Function, is_inferred: bool) -> Vec<&'static str> {
    let (triple, level) = (&invocation.target.triple, invocation.level);
    let (is_modern, is_opencl) = (invocation.dialect != Dialect::Clang4, invocation.opencl.is_some());
    let (is_cxx, is_kernel) = (invocation.language.is_cxx(), function.is(Mark::Kernel));
    let is_convergent = invocation.is_device
        || is_modern && (triple.is_nvptx() || triple.is_amdgcn() || invocation.has(O::fconvergent_functions));
    let never_inlines = level == Level::None || invocation.has([O::fno_inline, O::fno_inline_functions]);
    let is_ptx_kernel = is_kernel && triple.is_nvptx();
    let is_entry =
        is_cxx && (&*function.name == "main" || is_kernel && is_modern && invocation.language != Language::Cxx);
    let protector = if triple.is_gpu() { 0 } else { invocation.number(O::stack_protector) };
    let unwind = invocation.number(O::funwind_tables_EQ);
    let keywords = [
        ((is_convergent || is_opencl) && !is_inferred, "convergent"),
        (level == Level::LeastSize, "minsize"),
        (is_modern && is_cxx || is_inferred, "mustprogress"),
        (is_inferred, "nofree"),
        (invocation.has(O::no_implicit_float), "noimplicitfloat"),
        (never_inlines || is_ptx_kernel || function.is(Mark::NoInline), "noinline"),
        (is_entry || is_opencl || is_inferred, "norecurse"),
        (invocation.has(O::disable_red_zone), "noredzone"),
        (is_inferred, "nosync"),
        (!(invocation.launches(function) && invocation.has(O::fexceptions)), "nounwind"),
        (matches!(level, Level::Size | Level::LeastSize), "optsize"),
        (is_modern && level == Level::None && !invocation.has(O::disable_O0_optnone), "optnone"),
        (protector == 1, "ssp"),
        (protector == 3, "sspreq"),
        (protector == 2, "sspstrong"),
        (is_inferred, "willreturn memory(none)"),
        (unwind == 1, "uwtable(sync)"),
        (unwind == 2, "uwtable"),
        (
            triple.is_aarch64() && ["+sve", "+sve2"].iter().any(|own| invocation.target.has_feature(own)),
            "vscale_range(1,16)",
        ),
    ];
    keywords.into_iter().filter(|own| own.0).map(|own| own.1).collect()
}

impl fmt::Display for Attributes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.keywords())?;
        self.strings.iter().try_for_each(|(name, value)| match value.as_str() {
            "" => write!(out, " \"{name}\""),
            _ => write!(out, " \"{name}\"={}", quoted(value)),
        })
    }
}
