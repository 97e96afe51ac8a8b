//! The runtime libraries that a link brings in: C++, OpenMP, profiling, XRay, builtins and unwinding.

use options::Opt as O;
use plan::{DefaultRule, Origin};
use release::Behavior;

use super::Link;
use crate::toolchain::{Base, Linkage, ToolchainContext};
use crate::tools::cc1::{openmp, profile};
use crate::tools::{codegen_flags, xray};
use crate::types::defaults::{RuntimeLibrary, UnwindLibrary};
use crate::types::offload::Model;
use crate::types::path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Libgcc {
    Static,
    Shared,
    Unspecified,
}

/// `-rpath` for the compiler's own shared runtimes, if it is requested.
pub fn runtime_search_path(context: &ToolchainContext, job_args: &mut plan::ArgList) {
    let requested = context.args.flag(O::frtlib_add_rpath, O::fno_rtlib_add_rpath, false);
    let Some(origin) = requested.on().filter(|_| !context.triple.is_aix()) else { return };
    let directories = Base::get_architecture_directories(context.driver, context.triple)
        .into_iter()
        .chain(context.get_library_directory());
    directories
        .filter(|directory| context.config.host.exists(directory))
        .for_each(|directory| job_args.pair("-rpath", directory, origin));
}

impl Link<'_> {
    /// The C++ library, statically if only it is to be static.
    pub fn add_cxx_library_args(&mut self) {
        let alone = self.args.last(O::static_libstdcxx).filter(|_| !self.has(O::r#static));
        self.job_args.push_if("-Bstatic", alone);
        self.job.toolchain.add_cxx_libraries(&self.job.context, &mut self.job_args);
        self.job_args.push_if("-Bdynamic", alone);
    }

    /// Returns whether OpenMP is in use. Only a GNU system links what GCC's runtime and offloading need.
    pub fn add_openmp_args(&mut self, may_be_static: bool, is_gnu: bool) -> bool {
        let alone =
            may_be_static.then(|| self.args.last(O::static_openmp)).flatten().filter(|_| !self.has(O::r#static));
        let Some(arg) = openmp::get_enabling_arg(&self.job.context) else {
            self.job_args.push_if("-lomptarget", self.args.enabled(O::foffload_via_llvm, O::fno_offload_via_llvm));
            return false;
        };
        let Some(runtime) = openmp::get_runtime(&self.job.context) else { return false };
        self.job_args.push_if("-Bstatic", alone);
        self.add_args(arg, runtime.library());
        self.job_args.push_if("-Bdynamic", alone);
        if runtime == openmp::Runtime::Gnu && is_gnu {
            self.add_args(arg, "-lrt");
        }
        if is_gnu && self.job.offload_kind.model() == Some(Model::OpenMp) {
            self.add_args(arg, "-lomptarget");
        }
        self.add_runtime_search_path_args();
        self.job_args
            .push(format!("-L{}", path::join([path::parent(&self.job.config.installation.directory), "lib"])), arg);
        true
    }

    /// For a C library without a stack protector of its own.
    pub fn add_stack_protector_libraries(&mut self) {
        let flags = [O::fstack_protector, O::fstack_protector_strong, O::fstack_protector_all];
        flags
            .into_iter()
            .find_map(|opt| self.args.last(opt))
            .inspect(|&arg| self.add_args(arg, "-lssp_nonshared -lssp"));
    }

    pub fn add_runtime_search_path_args(&mut self) {
        runtime_search_path(&self.job.context, &mut self.job_args);
    }

    /// LLVM's C library for a GPU that is the target itself.
    pub fn add_gpu_libc_args(&mut self) {
        self.on(O::stdlib, "-lc -lm");
        if let Some(arg) = self.args.last(O::startfiles) {
            let directory = self.job.context.get_library_directory().unwrap_or_else(|| "/lib".into());
            self.job_args.push(path::join([&directory, "crt1.o"]), arg);
        }
    }

    pub fn add_profile_runtime_args(&mut self) {
        if let Some(arg) = profile::needs_any_runtime(self.args) {
            self.add_compiler_rt_args("profile", Linkage::Static, arg);
        }
    }

    /// As `profile_runtime`, where instrumented code does not itself refer to the runtime.
    pub fn add_pulled_profile_runtime_args(&mut self) {
        self.job_args.push_if("-u__llvm_profile_runtime", profile::needs_runtime(self.args));
        self.add_profile_runtime_args();
    }

    /// Returns whether the runtime's own dependencies must be linked.
    pub fn add_xray_args(&mut self) -> bool {
        let Some(xray::Request { origin: arg, .. }) = xray::check_value(&self.job.context) else { return false };
        let components = match self.has(O::shared) {
            true if self.args.enabled(O::fxray_shared, O::fno_xray_shared).is_some() => vec!["xray-dso"],
            false if self.args.flag(O::fxray_link_deps, O::fno_xray_link_deps, true).value => {
                [vec!["xray"], xray::get_modes(&self.job.context)].concat()
            }
            _ => return false,
        };
        self.add_args(arg, "--whole-archive");
        components.into_iter().for_each(|component| self.add_compiler_rt_args(component, Linkage::Static, arg));
        self.add_args(arg, "--no-whole-archive");
        true
    }

    pub fn add_xray_dependencies_args(&mut self) {
        let (triple, origin) =
            (self.triple, self.job.context.get_origin(O::fxray_instrument, DefaultRule::DefaultSanitizers));
        self.link_as_needed(false, origin);
        self.add_args(origin, if triple.is_openbsd() { "-lpthread -lm" } else { "-lpthread -lrt -lm" });
        if !(triple.is_freebsd() || triple.is_netbsd() || triple.is_openbsd()) {
            self.add_args(origin, "-ldl");
        }
    }

    /// Solaris's own linker has other arguments for GNU ld's.
    pub fn is_solaris_linker(&self) -> bool {
        self.triple.is_solaris()
            && !matches!(self.args.value(O::fuse_ld_EQ).unwrap_or(&self.job.config.profile.linker), "bfd" | "gld")
    }

    pub fn link_as_needed(&mut self, needed: bool, origin: impl Into<Origin>) {
        let arguments =
            if self.is_solaris_linker() { ["-z record", "-z ignore"] } else { ["--no-as-needed", "--as-needed"] };
        self.add_args(origin, arguments[usize::from(needed)]);
    }

    /// The start file that flushes denormals to zero, if fast math requests it and it is there.
    pub fn add_fast_math_file(&mut self) {
        const FLAGS: [O; 5] = [
            O::ffast_math,
            O::fno_fast_math,
            O::funsafe_math_optimizations,
            O::fno_unsafe_math_optimizations,
            O::ffp_model_EQ,
        ];
        let fast = |arg: &options::Arg| {
            arg.is([O::ffast_math, O::funsafe_math_optimizations]) || matches!(arg.value(), "fast" | "aggressive")
        };
        let implied = !self.has(O::shared)
            && (codegen_flags::get_ofast_arg(self.args).is_some() || self.args.last(FLAGS).is_some_and(fast));
        if self.args.flag(O::mdaz_ftz, O::mno_daz_ftz, implied).value {
            let file = self.job.context.find_file("crtfastmath.o");
            self.job_args.extend((file.value != "crtfastmath.o").then_some(file.value), file.origin);
        }
    }

    /// compiler-rt's own `crtbegin` or `crtend` if it is in use and there, or else the file called `otherwise`.
    pub fn add_constructor_file(&mut self, component: &str, otherwise: &str) {
        let local = self.job.toolchain.get_runtime_library(&self.job.context) == RuntimeLibrary::CompilerRt
            && !self.triple.is_android();
        match local
            .then(|| self.job.config.filter_existing(self.job.context.get_compiler_rt(component, Linkage::Object)))
            .flatten()
        {
            Some(file) => self.job_args.push(file.clone(), self.job.driver.record_probe(&file)),
            None => self.add_file(otherwise),
        }
    }

    /// The compiler's builtins and the unwinder.
    pub fn add_runtime_libraries(&mut self) {
        let (triple, origin) = (
            self.triple,
            self.job.context.get_origin([O::rtlib_EQ, O::static_libgcc, O::shared_libgcc], DefaultRule::RuntimeLibrary),
        );
        match self.job.toolchain.get_runtime_library(&self.job.context) {
            RuntimeLibrary::CompilerRt => {
                self.add_compiler_rt_args("builtins", Linkage::Static, origin);
                self.add_unwinder_args(origin);
            }
            RuntimeLibrary::Libgcc if triple.is_known_windows_msvc() => {
                if let Some(name) = self.args.value(O::rtlib_EQ).filter(|name| *name != "platform") {
                    self.job.diagnostics.error(format!("unsupported runtime library '{name}' for platform 'MSVC'"));
                }
            }
            RuntimeLibrary::Libgcc => {
                let first = self.libgcc() == Libgcc::Static
                    || (self.libgcc() == Libgcc::Unspecified && !self.job.config.is_cxx());
                self.job_args.push_if("-lgcc", first.then_some(origin));
                self.add_unwinder_args(origin);
                self.job_args.push_if("-lgcc", (!first).then_some(origin));
                // libgcc lacks the trampolines that flang's code for AArch64 calls.
                if self.job.config.mode == crate::config::command_line::Mode::Flang && triple.is_aarch64() {
                    self.add_args(DefaultRule::RuntimeLibrary, "--as-needed");
                    self.add_compiler_rt_args("builtins", Linkage::Static, origin);
                    self.add_args(DefaultRule::RuntimeLibrary, "--no-as-needed");
                }
            }
        }
        if triple.is_android() && !self.has(O::r#static) && !self.has(O::static_pie) {
            self.add_args(DefaultRule::SystemLibraries, "-ldl");
        }
    }

    fn libgcc(&self) -> Libgcc {
        if [O::static_libgcc, O::r#static, O::static_pie].into_iter().any(|opt| self.has(opt))
            || self.triple.is_android()
        {
            Libgcc::Static
        } else if self.has(O::shared_libgcc) {
            Libgcc::Shared
        } else {
            Libgcc::Unspecified
        }
    }

    fn add_unwinder_args(&mut self, origin: Origin) {
        let (triple, library) = (self.triple, self.job.toolchain.get_unwind_library(&self.job.context));
        if triple.is_ohos() && library == UnwindLibrary::Libunwind {
            return self.add_args(origin, "-l:libunwind.a");
        }
        let built_in = (triple.is_android() && library == UnwindLibrary::Libgcc)
            || triple.is_iamcu()
            || triple.object_format() == triple::ObjectFormat::Wasm
            || triple.is_windows_msvc();
        if built_in || library == UnwindLibrary::None {
            return;
        }
        let (libgcc, windows) = (self.libgcc(), triple.is_cygwin_or_mingw());
        let optional = libgcc == Libgcc::Unspecified
            && (library == UnwindLibrary::Libunwind || !self.job.config.is_cxx())
            && !windows
            && !triple.is_aix();
        let name = match (library, libgcc) {
            (UnwindLibrary::Libgcc, Libgcc::Static) => "-lgcc_eh",
            (UnwindLibrary::Libgcc, _) => "-lgcc_s",
            (_, Libgcc::Static) if triple.is_aix() => "",
            (_, Libgcc::Static) => "-l:libunwind.a",
            (_, Libgcc::Shared) if windows => "-l:libunwind.dll.a",
            (_, Libgcc::Shared) if !triple.is_aix() => "-l:libunwind.so",
            _ => "-lunwind",
        };
        if optional {
            self.link_as_needed(true, origin);
        }
        self.add_args(origin, name);
        if optional {
            self.link_as_needed(false, origin);
        }
    }
}

/// HIP's runtime library.
pub fn link_runtimes(link: &mut Link) {
    let args = link.args;
    let by_path = link.job.config.has(Behavior::HipRuntimeLinkedByPath);
    let is_linux = link.triple.is_linux() && !link.triple.is_ohos();
    if by_path
        && (!(is_linux || link.triple.is_windows_msvc() || link.triple.is_iamcu())
            || !crate::types::offload::should_link_offload_libraries(args)
            || (is_linux && args.has(O::nostdlib)))
    {
        return;
    }
    if by_path
        && is_linux
        && link.job.driver.model() == Some(Model::Sycl)
        && !args.has([O::no_hip_rt, O::r, O::nolibsycl])
    {
        return link.add_args(DefaultRule::Offloading, "libLLVMSYCL.so");
    }
    if link.job.driver.model() != Some(Model::Hip)
        || args.has(O::no_hip_rt)
        || args.has(O::r)
        || (link.triple.is_linux() && args.has(O::nostdlib))
    {
        return args.claim(O::no_hip_rt);
    }
    let (directory, origin) = (&link.job.context.get_rocm().libraries, DefaultRule::HipRuntime);
    if link.triple.is_windows_msvc() {
        link.job_args.extend([format!("-libpath:{directory}"), "amdhip64.lib".into()], origin);
    } else if link.triple.is_linux() && !link.triple.is_ohos() {
        link.job_args.push_if(format!("-L{directory}"), (!by_path).then_some(origin));
        if let Some(arg) = args.enabled(O::frtlib_add_rpath, O::fno_rtlib_add_rpath) {
            link.job_args.pair("-rpath", crate::types::path::without_dots(directory, true), arg);
        }
        match by_path {
            true => link
                .job_args
                .extend([crate::types::path::join([directory, "libamdhip64.so"]), format!("-L{directory}")], origin),
            false => link.job_args.push("-lamdhip64", origin),
        }
        let is_installed =
            || link.job.config.host.exists(&link.job.context.get_compiler_rt("profile_rocm", Linkage::Static));
        if let Some(arg) = profile::needs_runtime(args).filter(|_| by_path && is_installed()) {
            link.add_compiler_rt_args("profile_rocm", Linkage::Static, arg);
            link.add_args(arg, "-u __llvm_profile_offload_register_dynamic_module");
        }
    }
}

impl Link<'_> {
    /// Fortran's runtime library, if the driver is in flang's mode.
    pub fn add_fortran_runtime_args(&mut self) {
        if self.job.config.mode != crate::config::command_line::Mode::Flang {
            return;
        }
        const FORTRAN: DefaultRule = DefaultRule::FortranRuntime;
        let local = path::join([path::parent(&self.job.config.installation.directory), "lib"]);
        if self.triple.is_windows_msvc() {
            self.job_args.push(format!("-libpath:{local}"), FORTRAN);
            return self.job_args.push("/subsystem:console", FORTRAN);
        }
        let by_system = (!self.triple.is_darwin())
            .then(|| self.job.config.filter_existing(self.job.toolchain.get_compiler_rt_directory(&self.job.context)))
            .flatten();
        self.job_args.extend(by_system.into_iter().chain([local]).map(|directory| format!("-L{directory}")), FORTRAN);
        self.add_args(FORTRAN, if self.triple.is_darwin() { "-lflang_rt.runtime" } else { "-lflang_rt.runtime -lm" });
    }
}
