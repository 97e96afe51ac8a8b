//! Passes each of the driver's questions on to the target's architecture.

use options::Opt as O;
use plan::{ArgList, DefaultRule, WithOrigin};
use triple::{Arch, Triple};

use crate::features::{ARCHITECTURE, Features};
use crate::{
    Compilation, FloatAbi, Target, Tool, aarch64, amdgpu, arm, csky, hexagon, loongarch, m68k, mips, msp430, powerpc,
    riscv, sparc, systemz, x86,
};

/// The architectures that the driver treats alike.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    AArch64,
    AmdGpu,
    Arm,
    Avr,
    Bpf,
    Csky,
    Hexagon,
    Lanai,
    LoongArch,
    M68k,
    Mips,
    Msp430,
    Nvptx,
    PowerPc,
    RiscV,
    Sparc,
    SystemZ,
    Ve,
    Wasm,
    X86,
    Xtensa,
    Other,
}

impl Target<'_> {
    fn get_family(self) -> Family {
        use Arch::*;
        match self.triple.arch() {
            X86 | X86_64 => Family::X86,
            AArch64 | AArch64Be | AArch64_32 => Family::AArch64,
            Arm | ArmEb | Thumb | ThumbEb => Family::Arm,
            // The driver of release 22 knows nothing of big-endian RISC-V but its name.
            RiscV32 | RiscV64 => Family::RiscV,
            Ppc | PpcLe | Ppc64 | Ppc64Le => Family::PowerPc,
            Mips | MipsEl | Mips64 | Mips64El => Family::Mips,
            LoongArch32 | LoongArch64 => Family::LoongArch,
            Sparc | SparcEl | SparcV9 => Family::Sparc,
            Wasm32 | Wasm64 => Family::Wasm,
            AmdGcn | R600 => Family::AmdGpu,
            Nvptx | Nvptx64 => Family::Nvptx,
            BpfEl | BpfEb => Family::Bpf,
            SystemZ => Family::SystemZ,
            Avr => Family::Avr,
            Csky => Family::Csky,
            Hexagon => Family::Hexagon,
            Lanai => Family::Lanai,
            M68k => Family::M68k,
            Msp430 => Family::Msp430,
            Ve => Family::Ve,
            Xtensa => Family::Xtensa,
            _ => Family::Other,
        }
    }

    /// The triple for cc1 or cc1as, before a toolchain adds the version of its system.
    /// `is_assembly` is for an input that goes to the assembler without preprocessing.
    pub fn get_effective_triple(self, is_assembly: bool) -> WithOrigin<Triple> {
        if self.get_family() == Family::Arm {
            return arm::get_effective_triple(self, is_assembly);
        }
        let mut triple = WithOrigin::new(self.triple.clone(), DefaultRule::DriverTriple);
        let mut respell = |opt: O, value: &str, name: &str| {
            if let Some(arg) = self.args.last(opt).filter(|arg| arg.value() == value) {
                triple.value.set_arch_name(name);
                triple.origin = arg.origin();
            }
        };
        match self.triple.arch() {
            Arch::X86_64 if self.triple.is_macho() => respell(O::march_EQ, "x86_64h", "x86_64h"),
            Arch::AmdGcn => respell(O::mcpu_EQ, "amdgcnspirv", "spirv64"),
            _ if self.triple.is_aarch64() => aarch64::adjust_triple(self, &mut triple),
            _ => {}
        }
        triple
    }

    /// The value of `-target-cpu`, if there is one.
    pub fn get_cpu(self, tool: Tool) -> Option<WithOrigin<String>> {
        let cpu = match self.get_family() {
            Family::X86 => x86::get_cpu(self)?,
            Family::AArch64 => aarch64::get_cpu(self),
            Family::Arm => arm::get_cpu(self, tool),
            Family::RiscV => riscv::get_cpu(self),
            Family::PowerPc => powerpc::get_cpu(self),
            Family::Mips => mips::get_cpu_and_abi(self).0,
            Family::LoongArch => loongarch::get_cpu(self),
            Family::Sparc => sparc::get_cpu(self),
            Family::SystemZ => systemz::get_cpu(self),
            Family::Hexagon => self.get_hexagon_version().map(|version| format!("hexagon{version}")),
            Family::AmdGpu => amdgpu::get_cpu(self)?,
            Family::Csky => csky::get_cpu(self),
            Family::M68k => m68k::get_cpu(self)?,
            Family::Wasm => self.get_cpu_or(O::mcpu_EQ, "generic"),
            Family::Bpf | Family::Lanai | Family::Xtensa => self.find_named(O::mcpu_EQ)?,
            Family::Nvptx => self.find_named(O::march_EQ)?,
            Family::Avr => self.find_named(O::mmcu_EQ)?,
            Family::Msp430 | Family::Ve | Family::Other => return None,
        };
        Some(cpu).filter(|cpu| !cpu.value.is_empty())
    }

    /// NVPTX has none here: its one feature, the version of PTX, comes from the CUDA installation.
    pub(crate) fn collect_features(self, tool: Tool) -> Features {
        let mut all = Features::default();
        let features = &mut all;
        match self.get_family() {
            Family::X86 => x86::add_features(self, features),
            Family::AArch64 => aarch64::add_features(self, tool, features),
            Family::Arm => drop(arm::get_features(self, tool, tool == Tool::Compiler, features)),
            Family::RiscV => riscv::add_features(self, features),
            Family::PowerPc => powerpc::add_features(self, features),
            Family::Mips => mips::add_features(self, features),
            Family::LoongArch => loongarch::add_features(self, features),
            Family::Sparc => sparc::add_features(self, features),
            Family::SystemZ => systemz::add_features(self, features),
            Family::Hexagon => hexagon::add_features(self, features),
            Family::AmdGpu => amdgpu::add_features(self, features),
            Family::Csky => csky::add_features(self, features),
            Family::M68k => m68k::add_features(self, features),
            Family::Msp430 => msp430::add_features(self, features),
            Family::Wasm => features.group(self.args, O::m_wasm_Features_Group),
            Family::Ve => {
                let vectors = self.args.flag(O::mvevpu, O::mno_vevpu, true);
                features.set("vpu", vectors.value, vectors.origin);
            }
            Family::Avr | Family::Bpf | Family::Lanai | Family::Nvptx | Family::Xtensa | Family::Other => {}
        }
        all
    }

    /// The value of `-target-abi`, if there is one.
    pub fn get_abi(self) -> Option<WithOrigin<String>> {
        match self.get_family() {
            Family::AArch64 => Some(aarch64::get_abi(self)),
            Family::Arm => Some(arm::get_abi(self)),
            Family::RiscV => Some(riscv::get_abi(self)),
            Family::PowerPc => powerpc::get_abi(self),
            Family::Mips => Some(mips::get_cpu_and_abi(self).1),
            Family::LoongArch => Some(loongarch::get_abi(self)),
            _ => None,
        }
    }

    /// `None` where the architecture has no such choice, or makes it through its ABI.
    pub fn get_float_abi(self) -> Option<WithOrigin<FloatAbi>> {
        match self.get_family() {
            Family::Arm => Some(arm::get_float_abi(self)),
            Family::PowerPc => Some(powerpc::get_float_abi(self)),
            Family::Mips => Some(mips::get_float_abi(self)),
            Family::Sparc => Some(sparc::get_float_abi(self)),
            Family::SystemZ => Some(systemz::get_float_abi(self)),
            Family::Csky => Some(csky::get_float_abi(self)),
            _ => None,
        }
    }

    /// Mach-O's linker reads ARM's float options for any architecture.
    pub fn get_arm_float_abi(self) -> WithOrigin<FloatAbi> {
        arm::get_float_abi(self)
    }

    /// The cc1 arguments that follow the features. `job_args` must already hold those, as some arguments depend on them.
    pub fn add_compiler_args(self, compilation: &Compilation, job_args: &mut ArgList) {
        match self.get_family() {
            Family::X86 => x86::add_compiler_args(self, compilation.cl_mode, job_args),
            Family::AArch64 => aarch64::add_compiler_args(self, job_args),
            Family::Arm => arm::add_compiler_args(self, job_args),
            Family::RiscV => riscv::add_compiler_args(self, job_args),
            Family::PowerPc => powerpc::add_compiler_args(self, job_args),
            Family::Mips => mips::get_compiler_args(self, compilation.is_static, job_args),
            Family::LoongArch => loongarch::add_compiler_args(self, job_args),
            Family::Sparc => sparc::add_compiler_args(self, job_args),
            Family::SystemZ => systemz::add_compiler_args(self, job_args),
            Family::Hexagon => hexagon::add_compiler_args(self, job_args),
            Family::Lanai => self.add_lanai_args(job_args),
            Family::Ve => job_args.pair("-mfloat-abi", "hard", ARCHITECTURE),
            Family::Wasm if !self.args.has([O::fvisibility_EQ, O::fvisibility_ms_compat]) => {
                job_args.push("-fvisibility=hidden", ARCHITECTURE)
            }
            _ => {}
        }
    }

    fn add_lanai_args(self, job_args: &mut ArgList) {
        if let Some(cpu) = self.find_named(O::mcpu_EQ) {
            job_args.pair("-target-cpu", cpu.value, cpu.origin);
        }
        if let Some(arg) = self.args.last(O::mregparm_EQ).filter(|arg| arg.value().parse::<i32>().is_err()) {
            self.diagnostics.report_unsupported_argument(arg, arg.value());
        }
    }

    /// The architecture's own arguments for cc1as.
    pub fn add_assembler_args(self, job_args: &mut ArgList) {
        let attributes = |argument: &'static str, job_args: &mut ArgList| {
            if let Some(origin) =
                self.args.flag(O::mdefault_build_attributes, O::mno_default_build_attributes, true).on()
            {
                job_args.pair("-mllvm", argument, origin);
            }
        };
        match self.get_family() {
            Family::X86 => x86::add_assembler_args(self, job_args),
            Family::Mips | Family::LoongArch => self.add_abi(job_args),
            Family::Arm => attributes("-arm-add-build-attributes", job_args),
            Family::Hexagon => attributes("-hexagon-add-build-attributes", job_args),
            Family::RiscV => {
                self.add_abi(job_args);
                attributes("-riscv-add-build-attributes", job_args);
            }
            Family::AArch64 => self
                .args
                .last(O::mmark_bti_property)
                .into_iter()
                .for_each(|arg| job_args.pair("-mllvm", "-aarch64-mark-bti-property", arg)),
            _ => {}
        }
    }

    /// The architecture's own arguments for the GNU assembler. `-KPIC`, on SPARC and MIPS, is the caller's to add next.
    pub fn add_gnu_assembler_args(self, is_static: &dyn Fn() -> bool, job_args: &mut ArgList) {
        match self.get_family() {
            Family::X86 if self.triple.is_32_bit() => job_args.push("--32", ARCHITECTURE),
            Family::X86 => job_args.push(if self.triple.is_x32() { "--x32" } else { "--64" }, ARCHITECTURE),
            Family::AArch64 if self.triple.is_64_bit() => {
                job_args.push(if self.triple.is_little_endian() { "-EL" } else { "-EB" }, ARCHITECTURE);
                self.args.render_last(O::march_EQ, job_args);
                arm::shared::add_gnu_assembler_cpu_args(self, job_args);
            }
            Family::Arm => arm::add_gnu_assembler_args(self, job_args),
            Family::RiscV => riscv::add_gnu_assembler_args(self, job_args),
            Family::PowerPc => powerpc::add_gnu_assembler_args(self, job_args),
            Family::Mips => mips::get_gnu_assembler_args(self, is_static, job_args),
            Family::Sparc => sparc::add_gnu_assembler_args(self, job_args),
            Family::LoongArch => {
                let abi = loongarch::get_abi(self);
                job_args.push(format!("-mabi={}", abi.value), abi.origin);
            }
            Family::SystemZ => {
                let cpu = systemz::get_cpu(self);
                job_args.push(format!("-march={}", cpu.value), cpu.origin);
            }
            _ => {}
        }
    }

    /// The architecture's share of the flags that choose a multilib, unsorted. Needs the effective triple.
    pub fn get_multilib_flags(self) -> Vec<String> {
        match self.get_family() {
            Family::AArch64 => aarch64::get_multilib_flags(self),
            Family::Arm => arm::get_multilib_flags(self),
            Family::RiscV => riscv::get_multilib_flags(self),
            _ => Vec::new(),
        }
    }
}
