//! A toolchain at work for one architecture, with the arguments that apply to it.

use std::cell::OnceCell;
use std::rc::Rc;

use options::{Arg, Args, Opt as O, Property, Visibility};
use plan::DefaultRule;
use release::Behavior;
use triple::Triple;

use crate::toolchain::{Toolchain, ToolchainContext};
use crate::types::offload::{Model, get_openmp_triple};

pub struct Bound {
    pub toolchain: Rc<dyn Toolchain>,
    pub arch: Option<String>,
    /// Set if it compiles for an offloading device.
    pub model: Option<Model>,
    translated: OnceCell<Option<Args>>,
}

impl Bound {
    pub fn new(toolchain: Rc<dyn Toolchain>, arch: Option<&str>, model: Option<Model>) -> Self {
        Self { toolchain, arch: arch.map(str::to_owned), model, translated: OnceCell::new() }
    }

    /// `outer`, as this toolchain sees it.
    pub fn context<'a>(&'a self, outer: &ToolchainContext<'a>) -> ToolchainContext<'a> {
        let arch = self.arch.as_deref().filter(|arch| !arch.is_empty());
        let within = |args| ToolchainContext::new(outer.driver, &*self.toolchain, args);
        let translated = self.translated.get_or_init(|| {
            let routed = (self.model == Some(Model::OpenMp)).then(|| get_openmp_arguments(&within(outer.args)));
            let selected = self
                .select(&ToolchainContext::new(outer.driver, &*self.toolchain, routed.as_ref().unwrap_or(outer.args)))
                .or(routed);
            let context =
                ToolchainContext::new(outer.driver, &*self.toolchain, selected.as_ref().unwrap_or(outer.args));
            let is_processor_device = self.model == Some(Model::OpenMp) && !context.triple.is_gpu();
            let local = if is_processor_device {
                get_host_arguments(&context, context.toolchain, Model::OpenMp, arch)
            } else {
                self.toolchain.translate(&context, arch)
            };
            local.or(selected)
        });
        let context = within(translated.as_ref().unwrap_or(outer.args));
        if self.model.is_some() { context.on_device() } else { context }
    }

    /// Unwraps each `-Xarch_` that names this side or this architecture, and drops the others.
    fn select(&self, context: &ToolchainContext) -> Option<Args> {
        context.args.peek([O::Xarch_device, O::Xarch_host, O::Xarch__])?;
        let mut selected = Args::default();
        for arg in context.args.iter() {
            let applies = match arg.opt() {
                O::Xarch_device => self.model.is_some(),
                O::Xarch_host => self.model.is_none(),
                O::Xarch__
                    if context.config.has(Behavior::UnifiedAmdGpuToolchain)
                        && has_same_architecture(&Triple::new(arg.value()), context.triple) =>
                {
                    true
                }
                O::Xarch__ => arg.value() == context.triple.arch_name() || Some(arg.value()) == self.arch.as_deref(),
                _ => {
                    selected.push(arg.clone());
                    continue;
                }
            };
            if applies {
                arg.claim();
                selected.extend(unwrap(context, arg));
            }
        }
        Some(selected)
    }
}

fn has_same_architecture(first: &Triple, second: &Triple) -> bool {
    (first.arch(), first.sub_arch()) == (second.arch(), second.sub_arch())
}

/// Drops the host's machine options, and unwraps `-Xopenmp-target`.
fn get_openmp_arguments(context: &ToolchainContext) -> Args {
    let same_target = *context.triple == context.config.host_triple;
    let mut routed = Args::default();
    for arg in context.args.iter() {
        if !arg.is([O::Xopenmp_target, O::Xopenmp_target_EQ]) {
            routed.extend(
                (same_target
                    || !arg.is(O::m_Group)
                    || arg.is(O::mcode_object_version_EQ)
                    || (arg.is(O::mlinker_version_EQ) && context.config.has(Behavior::LinkerWrapperForwardsMore)))
                .then(|| arg.clone()),
            );
            continue;
        }
        if arg.is(O::Xopenmp_target_EQ) && get_openmp_triple(arg.value()).as_str() != context.triple.as_str() {
            continue;
        }
        // clang takes the options of every mode here, so that `-O2` is clang-cl's and does nothing.
        match options::parse_one(
            &arg.values()[arg.values().len() - 1..],
            Visibility::Any.in_release(context.config.release()),
            arg.origin(),
        ) {
            Err(_) => context.diagnostics.error(format!(
                "invalid -Xopenmp-target argument: '{arg}', options requiring arguments are unsupported"
            )),
            Ok(_) if arg.is(O::Xopenmp_target) && context.args.values(O::offload_targets_EQ).len() != 1 => {
                context.diagnostics.error("cannot deduce implicit triple value for -Xopenmp-target, specify triple using -Xopenmp-target=<triple>");
            }
            Ok((inner, _)) => routed.push(inner.standing_for(arg)),
        }
    }
    routed
}

/// What the host makes of the arguments for a device of its own with the architecture `arch`, if anything.
pub fn get_host_arguments(
    context: &ToolchainContext,
    host: &dyn Toolchain,
    model: Model,
    arch: Option<&str>,
) -> Option<Args> {
    host.translate_for_device(&context.as_seen_by(host), model, arch)
}

/// With `processor` naming the device's architecture.
pub fn with_processor(mut args: Args, processor: O, arch: Option<&str>) -> Args {
    if let Some(arch) = arch {
        let requested = args.peek_all(O::offload_arch_EQ).find(|arg| arg.has_value(arch)).map(Arg::origin);
        args.remove(processor);
        args.push(Arg::new(processor, [arch], requested.unwrap_or(DefaultRule::DefaultGpu.into())));
    }
    args
}

fn unwrap(context: &ToolchainContext, arg: &Arg) -> Vec<Arg> {
    let error = match options::parse_one(
        &arg.values()[arg.values().len() - 1..],
        Visibility::Clang.in_release(context.config.release()),
        arg.origin(),
    ) {
        Ok((inner, _)) if inner.opt().has(Property::NoXarch) => {
            "not all driver options can be forwared via Xarch argument"
        }
        Ok((inner, _)) => {
            let for_linker = inner.values().iter().filter(|_| inner.opt().has(Property::LinkerInput));
            return for_linker
                .map(|value| arg.derive(O::Zlinker_input, [value]))
                .chain([inner.standing_for(arg)])
                .collect();
        }
        Err(_) => "options requiring arguments are unsupported",
    };
    context.diagnostics.error(format!("invalid Xarch argument: '{arg}', {error}"));
    Vec::new()
}

const OVERRIDDEN_ON_DEVICE: [O; 7] = [O::shared, O::dynamic, O::r#static, O::fPIE, O::fno_PIE, O::fpie, O::fno_pie];

/// An OpenMP device's image is a shared library, whatever the host's is.
pub fn as_shared_library(args: &Args) -> Args {
    let local = [O::shared, O::fPIC].map(|opt| Arg::flag(opt, DefaultRule::Offloading));
    args.iter().filter(|arg| !arg.is(OVERRIDDEN_ON_DEVICE)).cloned().chain(local).collect()
}
