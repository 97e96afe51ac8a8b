//! A linker's command line under construction, and the parts that toolchains share.

mod lto;
mod runtimes;
mod sanitizers;

use options::{Args, Ids, Opt as O};
use plan::{ArgList, DefaultRule, Origin, WithOrigin};
pub use runtimes::{link_runtimes, runtime_search_path};
use triple::{Arch, Triple};

use crate::toolchain::{Command, JobContext, Linkage, Source};

pub struct Link<'a> {
    pub job: &'a JobContext<'a>,
    pub args: &'a Args,
    pub triple: &'a Triple,
    pub job_args: ArgList,
}

impl<'a> Link<'a> {
    pub fn new(job: &'a JobContext<'a>) -> Self {
        Self { job, args: job.args, triple: job.triple, job_args: ArgList::with_capacity(48 + job.inputs.len()) }
    }

    /// As `new`, for a system on which compile flags pass without a warning when only linking.
    pub fn new_claiming_compile_args(job: &'a JobContext<'a>) -> Self {
        job.args.claim([O::g_Group, O::emit_llvm, O::w]);
        Self::new(job)
    }

    pub fn has(&self, ids: impl Ids) -> bool {
        self.args.has(ids)
    }

    /// The last of `ids`, or else `rule`.
    pub fn get_origin(&self, ids: impl Ids, rule: DefaultRule) -> Origin {
        self.job.context.get_origin(ids, rule)
    }

    /// Adds each of the space-separated `arguments`.
    pub fn add_args(&mut self, origin: impl Into<Origin>, arguments: &'static str) {
        self.job_args.extend(arguments.split_ascii_whitespace(), origin);
    }

    pub fn add_arg(&mut self, origin: impl Into<Origin>, argument: String) {
        self.job_args.push(argument, origin);
    }

    /// Adds `arguments` if one of `ids` is present, and returns whether it is.
    pub fn on(&mut self, ids: impl Ids, arguments: &'static str) -> bool {
        self.args.last(ids).inspect(|&arg| self.add_args(arg, arguments)).is_some()
    }

    /// Passes on all of `ids`, in the user's order.
    pub fn pass(&mut self, ids: impl Ids) {
        self.args.render_all(ids, &mut self.job_args);
    }

    /// Adds a start file, from wherever the toolchain finds it.
    pub fn add_file(&mut self, name: &str) {
        self.job.context.push_file(name, &mut self.job_args);
    }

    pub fn add_compiler_rt_args(&mut self, component: &str, linkage: Linkage, origin: impl Into<Origin>) {
        self.job_args.push(self.job.context.get_compiler_rt(component, linkage), origin);
    }

    pub fn add_sysroot_args(&mut self) {
        if !self.job.config.sysroot.is_empty() {
            self.job_args.push(format!("--sysroot={}", self.job.config.sysroot), self.job.context.get_sysroot_origin());
        }
    }

    pub fn add_output_args(&mut self) {
        self.job.output.render_as_output(&mut self.job_args);
    }

    pub fn should_link_start_files(&self) -> bool {
        !self.has([O::nostdlib, O::nostartfiles, O::r])
    }

    pub fn should_link_default_libraries(&self) -> bool {
        !self.has([O::nostdlib, O::nodefaultlibs, O::r])
    }

    /// `-L` for each of the toolchain's directories.
    pub fn add_library_paths(&mut self) {
        for directory in self.job.toolchain.base().file_paths.iter().filter(|directory| !directory.is_empty()) {
            self.job_args.push(format!("-L{directory}"), DefaultRule::LibraryPath);
        }
    }

    /// The files and the options that stand among them.
    pub fn add_inputs(&mut self) {
        let job = self.job;
        self.args.render_all_values(O::Zlinker_input, &mut self.job_args);
        // Apple's compilers serve every architecture of a system.
        if !job.context.is_cross_compiling() || job.triple.is_darwin() {
            job.context.push_search_variable("LIBRARY_PATH", "-L", &mut self.job_args);
        }
        for input in job.inputs {
            if input.kind.is_llvm_ir() && !job.toolchain.base().defaults.links_bitcode {
                job.diagnostics.error(format!("'{}': unable to pass LLVM bit-code files to linker", self.triple));
            }
            match &input.source {
                Source::Option(arg) if arg.is(O::Z_reserved_lib_stdcxx) => {
                    job.toolchain.add_cxx_libraries(&job.context, &mut self.job_args)
                }
                Source::Option(arg) if arg.is(O::Z_reserved_lib_cckext) => {
                    job.toolchain.add_kernel_libraries(&job.context, &mut self.job_args)
                }
                Source::Option(arg) if arg.is(O::rpath) && self.triple.is_aix() => {}
                _ => input.render(&mut self.job_args),
            }
        }
        if let Some(arg) = self
            .args
            .last(O::fveclib)
            .filter(|arg| arg.value() == "ArmPL" && (self.triple.is_linux() || self.triple.is_darwin()))
        {
            let libraries = if self.has(O::nostdlib) { "-lamath" } else { "-lm -lamath -lm" };
            let [before, after] =
                if self.triple.is_darwin() { ["", ""] } else { ["--push-state --as-needed", "--pop-state"] };
            [before, libraries, after].into_iter().for_each(|arguments| self.add_args(arg, arguments));
            self.add_runtime_search_path_args();
        }
    }

    /// Targets whose linker relaxes code leave many local labels for it to drop.
    pub fn add_relaxation_args(&mut self, relaxed: &[Arch]) {
        if relaxed.contains(&self.triple.arch()) {
            self.add_args(DefaultRule::LinkerRelaxation, "-X");
            self.on(O::mno_relax, "--no-relax");
        }
    }

    pub fn compress_debug_sections(&mut self) {
        match self.args.last(O::gz_EQ) {
            Some(arg) if matches!(arg.value(), "none" | "zlib" | "zstd") => {
                self.job_args.push(format!("--compress-debug-sections={}", arg.value()), arg);
            }
            Some(arg) => self.job.diagnostics.report_unsupported_argument(arg, arg.value()),
            None => {}
        }
    }

    /// The command that runs the toolchain's linker.
    pub fn finish(self) -> Vec<Command> {
        let linker = self.job.context.get_linker().program();
        self.finish_with(linker)
    }

    pub fn finish_with(self, program: WithOrigin<String>) -> Vec<Command> {
        vec![self.job.create_command(program, self.job_args)]
    }
}
