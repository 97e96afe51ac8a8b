//! One toolchain with the arguments that apply to it.

use options::{Args, Diagnostics, Ids, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin, WithOrigin};
use release::Behavior;
use target::{FloatAbi, Target};
use triple::{Arch, Triple};

use crate::config::driver_config::{DriverConfig, get_conda_sysroot};
use crate::config::profile::Profile;
use crate::detect::rocm::Rocm;
use crate::toolchain::{DriverContext, Toolchain};
use crate::types::file_type::FileType;
use crate::types::settings::Lto;

#[derive(Clone, Copy)]
pub struct ToolchainContext<'a> {
    pub driver: &'a DriverContext<'a>,
    pub config: &'a DriverConfig<'a>,
    pub diagnostics: &'a Diagnostics,
    pub toolchain: &'a dyn Toolchain,
    pub args: &'a Args,
    /// The toolchain's triple.
    pub triple: &'a Triple,
    /// The triple that the tools get. Outside a job it is the toolchain's.
    pub effective: &'a Triple,
    effective_origin: Option<Origin>,
    /// The host's or the devices', as the toolchain is.
    pub lto: Option<WithOrigin<Lto>>,
}

impl<'a> ToolchainContext<'a> {
    pub fn new(driver_context: &'a DriverContext<'a>, toolchain: &'a dyn Toolchain, args: &'a Args) -> Self {
        let triple = toolchain.triple();
        Self {
            driver: driver_context,
            config: driver_context.config,
            diagnostics: driver_context.diagnostics,
            toolchain,
            args,
            triple,
            effective: triple,
            effective_origin: None,
            lto: driver_context.config.lto,
        }
    }

    /// The same arguments under another toolchain.
    pub fn as_seen_by<'b>(&self, toolchain: &'b dyn Toolchain) -> ToolchainContext<'b>
    where
        'a: 'b,
    {
        ToolchainContext::new(self.driver, toolchain, self.args)
    }

    /// Under `LtoModePerToolchain`, `-flto` is claimed only by the code that reads it.
    pub fn claim_lto_args(&self) {
        self.config.command_line.args.claim([O::flto_EQ, O::fno_lto]);
    }

    pub fn on_device(self) -> Self {
        if self.config.has(Behavior::LtoModePerToolchain)
            && crate::types::offload::OffloadMode::from_args(self.args) != crate::types::offload::OffloadMode::Host
        {
            self.args.claim([O::foffload_lto_EQ, O::fno_offload_lto, O::fopenmp_target_jit, O::fno_openmp_target_jit]);
            self.args.claim([O::fgpu_sanitize, O::fno_gpu_sanitize]);
        }
        Self { lto: self.toolchain.get_device_lto(self.config), ..self }
    }

    pub fn is_thin_lto(&self) -> bool {
        self.lto.is_some_and(|lto| lto.value == Lto::Thin)
    }

    pub fn target(&self) -> Target<'a> {
        Target::new(self.triple, self.args, self.diagnostics, self.config.behaviors).with_effective(self.effective)
    }

    /// The effective triple of a job that reads `input`.
    pub fn compute_effective_triple(&self, input: FileType) -> WithOrigin<Triple> {
        let mut triple = self.target().get_effective_triple(input == FileType::ASSEMBLY);
        self.toolchain.adjust_triple(self, &mut triple.value);
        triple
    }

    /// Where clang works the effective triple out a second time, it repeats what it has to say of it.
    pub fn repeat_triple_warnings(&self) {
        self.target().with_effective(self.triple).get_effective_triple(false);
    }

    pub fn with_effective(self, triple: &'a WithOrigin<Triple>) -> Self {
        let named = matches!(triple.origin, Origin::Argument(_));
        Self { effective: &triple.value, effective_origin: named.then_some(triple.origin), ..self }
    }

    pub fn get_triple_origin(&self) -> Origin {
        self.effective_origin.unwrap_or_else(|| self.get_origin(O::target, DefaultRule::DefaultTarget))
    }

    /// The last of `ids`, or else the default that `otherwise` names.
    pub fn get_origin(&self, ids: impl Ids, otherwise: DefaultRule) -> Origin {
        self.args.peek(ids).map_or(Origin::Default(otherwise), |arg| arg.origin())
    }

    pub fn get_sysroot_origin(&self) -> Origin {
        match get_conda_sysroot(self.config.host, self.config.profile) {
            Some(_) if !self.args.peek_has(O::_sysroot_EQ) => Origin::Variable(Profile::CONDA_SYSROOT),
            _ => self.get_origin(O::_sysroot_EQ, DefaultRule::InstallationSysroot),
        }
    }

    pub fn refuse(&self, what: &str) {
        self.diagnostics.refuse(format!("{what} for target '{}'", self.triple));
    }

    /// For the toolchains other than bare metal, where `multilib.yaml` is not modeled.
    pub fn refuse_multilib_yaml(&self) {
        let is_installed = || {
            self.get_library_directory()
                .is_some_and(|directory| self.config.host.exists(&format!("{directory}/multilib.yaml")))
        };
        if self.config.has(Behavior::MultilibYamlEverywhere)
            && (self.args.peek_has(O::multi_lib_config) || is_installed())
        {
            self.refuse("'multilib.yaml'");
        }
    }

    pub fn uses_integrated_assembler(&self) -> bool {
        let defaults = &self.toolchain.base().defaults;
        let default = defaults.integrated_assembler;
        if defaults.assembler_forced {
            default
        } else {
            self.config.command_line.args.flag(O::fintegrated_as, O::fno_integrated_as, default).value
        }
    }

    /// Whether the compiler writes the object file itself. Only SPIR-V has another way.
    pub fn uses_integrated_backend(&self) -> bool {
        let (args, base) = (&self.config.command_line.args, self.toolchain.base());
        *base.integrated_backend.get_or_init(|| {
            if let Some(arg) = args.last(O::fno_integrated_objemitter).filter(|_| !base.defaults.separate_backend) {
                match args.enabled(O::fintegrated_objemitter, O::fno_integrated_objemitter) {
                    Some(_) => self.diagnostics.warn(
                        Warning::IgnoredOptimizationArgument,
                        format!("optimization flag '{arg}' is not supported for target '{}'", self.triple),
                    ),
                    None => self.diagnostics.report_unsupported_for_target(arg, self.triple),
                }
            }
            args.flag(O::fintegrated_objemitter, O::fno_integrated_objemitter, true).value
        })
    }

    pub fn get_rocm(&self) -> &'a Rocm {
        self.driver.detect_rocm(self.triple)
    }

    pub fn has_hard_float(&self) -> bool {
        self.target().get_float_abi().is_some_and(|abi| abi.value == FloatAbi::Hard)
    }

    pub fn get_abi_name(&self) -> String {
        self.target().get_abi().map(|abi| abi.value).unwrap_or_default()
    }

    pub fn supports_thread_model(&self, model: &str) -> bool {
        model == "posix" || (model == "single" && self.toolchain.base().defaults.single_threading)
    }

    /// The toolchain's architecture as `-arch` spells it.
    pub fn get_universal_arch_name(&self) -> &'a str {
        match self.triple.arch() {
            Arch::AArch64 if self.triple.is_arm64e() => "arm64e",
            Arch::AArch64 => "arm64",
            Arch::AArch64_32 => "arm64_32",
            Arch::Ppc => "ppc",
            Arch::PpcLe => "ppcle",
            Arch::Ppc64 => "ppc64",
            Arch::Ppc64Le => "ppc64le",
            _ => self.triple.arch_name(),
        }
    }

    /// Gives `option` for each directory in a search path of the environment. An empty entry is the current directory.
    pub fn push_search_variable(&self, variable: &'static str, option: &'static str, job_args: &mut ArgList) {
        let Some(directories) = self.config.host.variable(variable).filter(|directories| !directories.is_empty())
        else {
            return;
        };
        for directory in directories.split(':').map(|directory| if directory.is_empty() { "." } else { directory }) {
            match option {
                "-I" | "-L" => job_args.push([option, directory].concat(), Origin::Variable(variable)),
                _ => job_args.pair(option, directory.to_owned(), Origin::Variable(variable)),
            }
        }
    }
}
