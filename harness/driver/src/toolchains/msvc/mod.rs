//! Windows with Microsoft's headers, libraries and ABI.

mod link;
mod translate;

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::ArgList;
use triple::{Arch, Triple, Version};

use crate::detect::msvc::{Sdk, Tools, get_dia_sdk};
use crate::toolchain::msvc_version::get_requested_version;
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, describe_toolkits, include,
};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{Defaults, UnwindTables};
use crate::types::offload::Model;
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct Msvc {
    base: Base,
    tools: Tools,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let wide = matches!(triple.arch(), Arch::X86_64 | Arch::AArch64);
    let unwinds = !triple.is_macho() && (wide || matches!(triple.arch(), Arch::Arm | Arch::Thumb));
    let defaults = Defaults {
        pic: wide,
        pic_forced: wide,
        unwind_tables: if unwinds { UnwindTables::Asynchronous } else { UnwindTables::None },
        codeview: triple.is_coff(),
        names_debugger: false,
        dwarf_version: 4,
        ..Defaults::plain(&triple)
    };
    args.claim([O::_SLASH_winsdkdir, O::_SLASH_winsdkversion]);
    Rc::new(Msvc {
        base: gnu::base(driver, args, triple, defaults),
        tools: Tools::find(driver.config, args, driver.diagnostics),
    })
}

impl Toolchain for Msvc {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(self, job)
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        if !job.triple.is_macho() {
            job.context.refuse("an external assembler");
        }
        Some(crate::toolchains::darwin::assemble(job, false))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        (step == Step::Link).then_some("visualstudio::Linker")
    }

    fn translate(&self, context: &ToolchainContext, _: Option<&str>) -> Option<Args> {
        translate::translate(context)
    }

    fn translate_for_device(&self, context: &ToolchainContext, model: Model, _: Option<&str>) -> Option<Args> {
        Some(translate::rewrite(context, model != Model::Hip))
    }

    fn adjust_triple(&self, context: &ToolchainContext, triple: &mut Triple) {
        let [major, minor, patch, _] = self.get_msvc_version(context, false).parts();
        if triple.environment() == triple::Environment::Msvc {
            let format =
                triple.environment_name().split_once('-').map(|(_, format)| format!("-{format}")).unwrap_or_default();
            triple.set_environment_name(&format!("msvc{major}.{minor}.{patch}{format}"));
        }
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        job_args.push_if("-D_HAS_STATIC_RTTI=0", job.args.enabled(O::fno_rtti, O::frtti));
        job.args.peek(O::marm64x).inspect(|arg| arg.ignore_target_specific());
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if context.args.has(O::nostdinc) {
            return;
        }
        include::add_builtin_args(context, job_args);
        let listed = |variable: &str| -> Vec<String> {
            context
                .config
                .host
                .variable(variable)
                .unwrap_or_default()
                .split(';')
                .filter(|directory| !directory.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let mut directories: Vec<String> =
            context.args.values(O::_SLASH_imsvc).into_iter().map(str::to_owned).collect();
        directories.extend(context.args.values(O::_SLASH_external_env).into_iter().flat_map(listed));
        directories.extend(get_dia_sdk(context.args).map(|sdk| path::join([&sdk, "include"])));
        if !context.args.has(O::nostdlibinc) {
            let named = context.args.has([
                O::_SLASH_vctoolsdir,
                O::_SLASH_vctoolsversion,
                O::_SLASH_winsysroot,
                O::_SLASH_winsdkdir,
                O::_SLASH_winsdkversion,
            ]);
            let from_environment =
                if named { Vec::new() } else { [listed("INCLUDE"), listed("EXTERNAL_INCLUDE")].concat() };
            directories.extend(if from_environment.is_empty() {
                self.get_installed_headers(context)
            } else {
                from_environment
            });
        }
        directories.into_iter().for_each(|directory| include::add_system_args(job_args, directory));
    }

    fn add_cxx_includes(&self, _: &ToolchainContext, _: &mut ArgList) {}

    fn get_sanitizers(&self) -> Sanitizers {
        let local = const { Sanitizers::of("address pointer-compare pointer-subtract fuzzer fuzzer-no-link") };
        (Sanitizers::without_runtime(&self.base.triple) | local) - const { Sanitizers::of("cfi-mfcall") }
    }

    fn get_msvc_version(&self, context: &ToolchainContext, report: bool) -> Version {
        let known = [get_requested_version(context, report), context.triple.environment_version()]
            .into_iter()
            .find(|version| !version.is_empty());
        let extensions =
            || context.args.flag(O::fms_extensions, O::fno_ms_extensions, context.triple.is_windows_msvc()).value;
        known.unwrap_or_else(|| if extensions() { Version::new(19, 33) } else { Version::default() })
    }
}

impl Msvc {
    fn get_installed_headers(&self, context: &ToolchainContext) -> Vec<String> {
        if self.tools.directory.is_empty() {
            return Vec::new();
        }
        let mut directories = vec![self.tools.get_headers(""), self.tools.get_headers("atlmfc")];
        let Some(sdk) = Sdk::find(context.config.host, context.args) else { return directories };
        directories.extend(self.tools.uses_universal_runtime(context.config.host).then(|| sdk.get_headers("ucrt")));
        match sdk.major {
            8.. => directories.extend(["shared", "um", "winrt"].map(|part| sdk.get_headers(part))),
            _ => directories.push(path::join([&sdk.directory, "Include"])),
        }
        let has_cpp_winrt =
            sdk.major >= 10 && Version::parse(&sdk.version).is_some_and(|version| version.subminor >= Some(17134));
        directories.extend(has_cpp_winrt.then(|| sdk.get_headers("cppwinrt")));
        directories
    }
}
