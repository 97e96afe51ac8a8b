//! A toolchain described by a table of functions, for the many Unix systems that differ in little else.

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Triple;

use crate::detect::gcc::{Gcc, Multilibs};
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Linkage, Toolchain, ToolchainContext, include, libraries, runtime,
};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindLibrary};
use crate::types::sanitizers::Sanitizers;

/// A system starts from [`System::DEFAULT`] and states where it differs.
pub struct System {
    /// The linker's and the assembler's names in `-ccc-print-bindings`.
    pub tool_names: [&'static str; 2],
    /// Changes GNU's defaults.
    pub defaults: fn(&Triple, Defaults) -> Defaults,
    pub uses_gcc: bool,
    /// Whether `--emit-static-lib` works.
    pub archives: bool,
    /// Adds the directories of programs and libraries.
    pub paths: fn(&DriverContext, &Gcc, &mut Base),
    pub link: fn(&JobContext, &Gcc) -> Vec<Command>,
    pub assemble: fn(&JobContext) -> Vec<Command>,
    pub target_options: fn(&ToolchainContext, &mut ArgList),
    pub system_includes: fn(&ToolchainContext, &Gcc, &mut ArgList),
    pub libcxx_includes: fn(&ToolchainContext, &mut ArgList),
    pub libstdcxx_includes: fn(&ToolchainContext, &Gcc, &mut ArgList),
    /// Takes the place of both of those, where the choice of library is not consulted first.
    pub cxx_includes: Option<fn(&ToolchainContext, &mut ArgList)>,
    pub cxx_library: fn(&ToolchainContext) -> CxxLibrary,
    pub runtime_library: fn(&ToolchainContext) -> RuntimeLibrary,
    pub unwind_library: fn(&ToolchainContext) -> UnwindLibrary,
    pub cxx_libraries: fn(&ToolchainContext, &mut ArgList),
    pub compiler_rt: fn(&ToolchainContext, &str, Linkage) -> String,
    pub compiler_rt_directory: fn(&ToolchainContext) -> String,
    /// The sanitizers that have a runtime here.
    pub sanitizers: fn(&Triple) -> Sanitizers,
    pub default_sanitizers: fn(&Triple) -> Sanitizers,
    pub is_pie_default: fn(&ToolchainContext) -> bool,
}

impl System {
    pub const DEFAULT: Self = Self {
        tool_names: ["GNU::Linker", "GNU::Assembler"],
        defaults: |_, gnu| gnu,
        uses_gcc: false,
        archives: false,
        paths: |driver, _, base| base.file_paths.push(driver.config.join_sysroot("/usr/lib")),
        link: |job, _| gnu::to_gcc(job),
        assemble: gnu::assemble,
        target_options: gnu::add_target_args,
        system_includes: |context, _, job_args| {
            if include::start(context, job_args) {
                include::add_extern_c_args(job_args, context.config.join_sysroot("/usr/include"));
            }
        },
        libcxx_includes: |context, job_args| {
            include::add_system_args(job_args, context.config.join_sysroot("/usr/include/c++/v1"))
        },
        libstdcxx_includes: |context, gcc, job_args| {
            let directories = gcc.selected.as_ref().and_then(|gcc| gcc.get_libstdcxx_directories(context.config.host));
            directories.into_iter().flatten().for_each(|directory| include::add_system_args(job_args, directory));
        },
        cxx_includes: None,
        cxx_library: libraries::get_cxx_library,
        runtime_library: libraries::get_runtime_library,
        unwind_library: libraries::get_unwind_library,
        cxx_libraries: libraries::link_cxx_library,
        compiler_rt: runtime::get_compiler_rt,
        compiler_rt_directory: runtime::get_compiler_rt_directory,
        sanitizers: |_| Sanitizers::NONE,
        default_sanitizers: |_| Sanitizers::NONE,
        is_pie_default: |context| context.toolchain.base().defaults.pie,
    };

    pub fn create(&'static self, driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
        let defaults = (self.defaults)(&triple, gnu::get_defaults(&triple));
        let mut base = gnu::base(driver, args, triple, defaults);
        let gcc = if self.uses_gcc {
            Gcc::detect(driver.config, args, &base.triple, driver.diagnostics)
        } else {
            Gcc::default()
        };
        (self.paths)(driver, &gcc, &mut base);
        Rc::new(Unix { system: self, base, gcc })
    }
}

struct Unix {
    system: &'static System,
    base: Base,
    gcc: Gcc,
}

impl Link<'_> {
    /// The C++ library and the math library, for a C++ link.
    pub fn add_cxx_and_math_args(&mut self, math: &'static str) {
        if self.job.config.is_cxx() {
            if self.job.context.links_cxx_library() {
                self.job.toolchain.add_cxx_libraries(&self.job.context, &mut self.job_args);
            }
            self.add_args(self.get_origin(O::driver_mode, DefaultRule::Libm), math);
        }
        self.args.claim(O::stdlib_EQ);
    }

    /// Adds what makes a static program or a shared library, or else says that the output is a dynamic program.
    pub fn add_static_or_dynamic_args(&mut self) -> bool {
        if self.on(O::r#static, "-Bstatic") {
            return false;
        }
        self.on(O::rdynamic, "-export-dynamic");
        !self.on(O::shared, "-shared") && !self.has(O::r)
    }

    pub fn add_files(&mut self, names: &str) {
        names.split_ascii_whitespace().for_each(|name| self.add_file(name));
    }
}

impl Toolchain for Unix {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        (self.system.link)(job, &self.gcc)
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some((self.system.assemble)(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Link => Some(self.system.tool_names[0]),
            Step::Assemble => Some(self.system.tool_names[1]),
            Step::Archive if !self.system.archives => None,
            Step::Preprocess | Step::Compile if !self.base.defaults.is_like_gcc => None,
            _ => gnu::get_tool_name(step),
        }
    }

    fn describe(&self, context: &ToolchainContext) {
        if self.base.defaults.is_like_gcc {
            gnu::describe(context, &self.gcc);
        }
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        (self.system.target_options)(&job.context, job_args);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        include::add_powerpc_wrappers(context, job_args);
        (self.system.system_includes)(context, &self.gcc, job_args);
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if let Some(local) = self.system.cxx_includes {
            return local(context, job_args);
        }
        if !self.base.defaults.is_like_gcc && context.args.has(O::nostdinc) {
            return;
        }
        match include::should_include_cxx_headers(context).then(|| self.get_cxx_library(context)) {
            Some(CxxLibrary::Libcxx)
                if (context.triple.is_freebsd() || context.triple.is_netbsd())
                    && context.config.has(Behavior::BsdSearchesForLibcxx) =>
            {
                gnu::add_libcxx_includes(context, job_args, &context.config.sysroot)
            }
            Some(CxxLibrary::Libcxx) => (self.system.libcxx_includes)(context, job_args),
            Some(CxxLibrary::Libstdcxx) => (self.system.libstdcxx_includes)(context, &self.gcc, job_args),
            None => {}
        }
    }

    fn get_cxx_library(&self, context: &ToolchainContext) -> CxxLibrary {
        (self.system.cxx_library)(context)
    }

    fn get_runtime_library(&self, context: &ToolchainContext) -> RuntimeLibrary {
        (self.system.runtime_library)(context)
    }

    fn get_unwind_library(&self, context: &ToolchainContext) -> UnwindLibrary {
        (self.system.unwind_library)(context)
    }

    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        (self.system.cxx_libraries)(context, job_args);
    }

    fn get_compiler_rt(&self, context: &ToolchainContext, component: &str, linkage: Linkage) -> String {
        (self.system.compiler_rt)(context, component, linkage)
    }

    fn get_compiler_rt_directory(&self, context: &ToolchainContext) -> String {
        (self.system.compiler_rt_directory)(context)
    }

    fn get_sanitizers(&self) -> Sanitizers {
        Sanitizers::without_runtime(&self.base.triple) | (self.system.sanitizers)(&self.base.triple)
    }

    fn default_sanitizers(&self) -> Sanitizers {
        (self.system.default_sanitizers)(&self.base.triple)
    }

    fn default_linker(&self, context: &ToolchainContext) -> &'static str {
        if context.triple.is_freebsd() && context.config.has(Behavior::FreeBsdDefaultsToLld) {
            "ld.lld"
        } else {
            self.base.defaults.linker
        }
    }

    fn is_pie_default(&self, context: &ToolchainContext) -> bool {
        (self.system.is_pie_default)(context)
    }

    fn get_multilibs(&self) -> Multilibs {
        self.gcc.multilibs()
    }
}
