//! WebAssembly: WASI, Emscripten, Linux and no system at all.

mod features;
mod link;

use std::rc::Rc;

use options::{Arg, Args, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;
use triple::{Os, Triple};

use crate::toolchain::{Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, include, libraries};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary};
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct WebAssembly(Base);

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let defaults = Defaults {
        math_errno: false,
        dwarf_version: 4,
        profiling: false,
        links_bitcode: true,
        linker: if builds_components(&triple) { "wasm-component-ld" } else { "wasm-ld" },
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: CxxLibrary::Libcxx,
        objc_nonfragile_abi: true,
        gpu_toolkits: false,
        ..Defaults::plain(&triple)
    };
    let mut base = gnu::base(driver, args, triple, defaults);
    let system = get_system_directory(&base.triple);
    let libraries = format!("{}/lib{}", driver.config.sysroot, system.as_deref().unwrap_or_default());
    // Bitcode is not stable, so each release of LLVM has its own copy of the libraries.
    if system.is_some() {
        args.claim([O::flto_EQ, O::fno_lto]);
    }
    let variant = get_exceptions_directory(driver, args).filter(|_| system.is_some());
    for directory in variant.map(|variant| libraries.clone() + variant).into_iter().chain([libraries]) {
        if system.is_some() && driver.config.lto.is_some() {
            base.file_paths.push(format!("{directory}/llvm-lto/{}", driver.config.profile.version));
        }
        base.file_paths.push(directory);
    }
    if base.triple.os_name() == "wasip3" && driver.config.has(Behavior::WasmExceptionDirectories) {
        driver.diagnostics.refuse("the cooperative threads of WASIp3");
    }
    if base.triple.os() == Os::Wasi {
        let text = "argument '--target=wasm32-wasi' is deprecated, use --target=wasm32-wasip1 instead";
        driver.diagnostics.warn(Warning::Deprecated, text);
    }
    Rc::new(WebAssembly(base))
}

fn get_exceptions_directory(driver: &DriverContext, args: &Args) -> Option<&'static str> {
    driver
        .config
        .has(Behavior::WasmExceptionDirectories)
        .then(|| if args.has(O::fwasm_exceptions) { "/eh" } else { "/noeh" })
}

/// The suffix of a sysroot's directories for this system, as in `/wasm32-wasip1`.
fn get_system_directory(triple: &Triple) -> Option<String> {
    (triple.os() != Os::Unknown).then(|| format!("/{}-{}", triple.arch_name(), triple.os_and_environment_name()))
}

/// From its second preview on, WASI's programs are components and not core modules.
fn builds_components(triple: &Triple) -> bool {
    triple.is_wasi() && !matches!(triple.os_name(), "wasi" | "wasip1")
}

fn get_threads(context: &ToolchainContext) -> Option<Origin> {
    let implied = context.triple.is_wasi() && context.triple.environment_name() == "threads";
    context.args.enabled(O::pthread, O::no_pthread).map(Arg::origin).or(implied.then(|| context.get_triple_origin()))
}

impl Toolchain for WebAssembly {
    fn base(&self) -> &Base {
        &self.0
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(job)
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        (step == Step::Link).then_some("wasm::Linker")
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        gnu::add_target_args(&job.context, job_args);
        features::add_implied_args(&job.context, job_args);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if include::start(context, job_args) {
            for suffix in get_system_directory(context.triple).into_iter().chain([String::new()]) {
                include::add_system_args(job_args, format!("{}/include{suffix}", context.config.sysroot));
            }
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        let (headers, system) = (format!("{}/include", context.config.sysroot), get_system_directory(context.triple));
        match include::should_include_cxx_headers(context).then(|| self.get_cxx_library(context)) {
            Some(CxxLibrary::Libcxx) => {
                let Some(version) = include::get_libcxx_version(context, &headers) else { return };
                let variant = system
                    .as_ref()
                    .and_then(|system| Some(system.clone() + get_exceptions_directory(context.driver, context.args)?));
                for suffix in variant.into_iter().chain(system).chain([String::new()]) {
                    include::add_system_args(job_args, format!("{headers}{suffix}/c++/{version}"));
                }
            }
            Some(CxxLibrary::Libstdcxx) => {
                let Some(directory) = include::get_newest_libstdcxx(context, &path::join([&headers, "c++"])) else {
                    return;
                };
                for suffix in system.as_deref().into_iter().chain(["", "/backward"]) {
                    include::add_system_args(job_args, [&directory, suffix].concat());
                }
            }
            None => {}
        }
    }

    fn get_cxx_library(&self, context: &ToolchainContext) -> CxxLibrary {
        crate::toolchain::libraries::get_cxx_library_among(context, &CxxLibrary::ALL).unwrap_or(CxxLibrary::Libcxx)
    }

    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        libraries::link_cxx_library(context, job_args);
        if context.args.value(O::stdlib_EQ) != Some("libstdc++") {
            job_args.push("-lc++abi", DefaultRule::CxxLibrary);
        }
    }

    fn mixes_objc_dispatch(&self) -> bool {
        true
    }

    fn has_blocks_runtime(&self) -> bool {
        false
    }

    fn get_sanitizers(&self) -> Sanitizers {
        let triple = &self.0.triple;
        (Sanitizers::without_runtime(triple) - const { Sanitizers::of("function") })
            | const { Sanitizers::of("vptr leak") }.when(triple.is_emscripten())
            | const { Sanitizers::of("address") }.when(triple.is_emscripten() || triple.is_wasi())
    }
}
