//! Windows with MinGW's headers and libraries.

mod link;

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::VendorPatch;
use triple::{Arch, Triple};

use crate::detect::mingw::Installation;
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, describe_toolkits, include,
};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, ExceptionModel, UnwindTables};
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct MinGw {
    base: Base,
    installation: Installation,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let (wide, arm) =
        (matches!(triple.arch(), Arch::X86_64 | Arch::AArch64), matches!(triple.arch(), Arch::Arm | Arch::Thumb));
    let defaults = Defaults {
        pic: wide,
        pic_forced: true,
        unwind_tables: if wide || arm { UnwindTables::Asynchronous } else { UnwindTables::None },
        exception_model: Some(if wide || arm { ExceptionModel::Seh } else { ExceptionModel::Dwarf }),
        links_bitcode: args.value(O::fuse_ld_EQ).unwrap_or(&driver.config.profile.linker).eq_ignore_ascii_case("lld"),
        dwarf_version: 4,
        ..Defaults::plain(&triple)
    };
    let installation = Installation::find(driver.config, &triple);
    let mut base = gnu::base(driver, args, triple, defaults);
    base.file_paths.push(installation.gcc_directory.clone());
    base.file_paths.extend(["lib", "mingw/lib"].map(|directory| installation.join_target_path(directory)));
    let has_sysroot_usr = driver.config.has_patch(VendorPatch::MingwSysrootUsr);
    base.file_paths.extend(has_sysroot_usr.then(|| installation.join_target_path("sysroot/usr/lib")));
    base.file_paths.extend((!driver.config.sysroot.is_empty()).then(|| format!("{}lib", installation.root)));
    Rc::new(MinGw { base, installation })
}

impl Toolchain for MinGw {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(job)
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(gnu::assemble_without_target_args(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Assemble => Some("MinGW::Assemble"),
            Step::Link => Some("MinGW::Linker"),
            Step::Preprocess | Step::Compile => gnu::get_tool_name(step),
            _ => None,
        }
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        match job.args.last(O::mguard_EQ).map(|arg| (arg, arg.value())) {
            Some((_, "none")) | None => {}
            Some((arg, "cf")) => job_args.push("-cfguard", arg),
            Some((arg, "cf-nochecks")) => job_args.push("-cfguard-no-checks", arg),
            Some((arg, other)) => job.diagnostics.report_unsupported_argument(arg, other),
        }
        if !job.args.peek_has([O::fsized_deallocation, O::fno_sized_deallocation]) {
            job_args.push("-fno-sized-deallocation", DefaultRule::CxxLibrary);
        }
        job_args.push("-fno-use-init-array", DefaultRule::StartFiles);
        [O::mthreads, O::mwindows, O::mconsole, O::mdll]
            .into_iter()
            .filter_map(|opt| job.args.peek(opt))
            .for_each(|arg| arg.ignore_target_specific());
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if include::start(context, job_args) {
            let patched = context.config.has_patch(VendorPatch::MingwSysrootUsr).then_some("sysroot/usr/include");
            let local = ["include", "usr/include"]
                .into_iter()
                .chain(patched)
                .map(|directory| self.installation.join_target_path(directory));
            let shared = (!context.config.sysroot.is_empty()).then(|| format!("{}include", self.installation.root));
            local.chain(shared).for_each(|directory| include::add_system_args(job_args, directory));
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if !include::should_include_cxx_headers(context) {
            return;
        }
        let Installation { root, triple_directory, target_directory, gcc_directory, gcc_version } = &self.installation;
        if self.get_cxx_library(context) == CxxLibrary::Libcxx {
            include::add_system_if_present(context, job_args, format!("{root}include/{}/c++/v1", context.triple));
            include::add_system_args(job_args, self.installation.join_target_path("include/c++/v1"));
            return include::add_system_args(job_args, format!("{root}include/c++/v1"));
        }
        let version = if gcc_directory.is_empty() { "" } else { &gcc_version.text };
        let in_target = path::join([root, target_directory, "include/c++"]);
        let default = [
            in_target.clone(),
            format!("{in_target}/{version}"),
            format!("{}/{version}", path::join([root, "include/c++"])),
        ];
        let gentoo = gcc_version.spellings().map(|version| format!("include/g++-v{version}"));
        let in_gcc = std::iter::once("include/c++".to_owned())
            .chain(gentoo)
            .map(|directory| path::join([gcc_directory, &directory]));
        for directory in default.into_iter().chain(in_gcc) {
            [directory.clone(), format!("{directory}/{triple_directory}"), directory + "/backward"]
                .into_iter()
                .for_each(|directory| include::add_system_args(job_args, directory));
        }
    }

    fn get_unwind_tables(&self, context: &ToolchainContext) -> UnwindTables {
        let models = [O::fsjlj_exceptions, O::fseh_exceptions, O::fdwarf_exceptions];
        if context.args.last(models).is_some_and(|arg| arg.is(O::fseh_exceptions)) {
            UnwindTables::Asynchronous
        } else {
            self.base.defaults.unwind_tables
        }
    }

    fn get_sanitizers(&self) -> Sanitizers {
        Sanitizers::without_runtime(&self.base.triple)
            | const { Sanitizers::of("address pointer-compare pointer-subtract vptr") }
    }
}
