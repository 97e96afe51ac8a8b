//! The questions that a driver asks of a triple.

use crate::{Arch, ArmVersion, Environment, ObjectFormat, Os, SubArch, Triple, Vendor};

impl Triple {
    pub fn is_x86(&self) -> bool {
        matches!(self.arch(), Arch::X86 | Arch::X86_64)
    }

    pub fn is_aarch64(&self) -> bool {
        matches!(self.arch(), Arch::AArch64 | Arch::AArch64Be | Arch::AArch64_32)
    }

    pub fn is_arm(&self) -> bool {
        matches!(self.arch(), Arch::Arm | Arch::ArmEb)
    }

    pub fn is_thumb(&self) -> bool {
        matches!(self.arch(), Arch::Thumb | Arch::ThumbEb)
    }

    pub fn is_arm_or_thumb(&self) -> bool {
        matches!(self.arch(), Arch::Arm | Arch::ArmEb | Arch::Thumb | Arch::ThumbEb)
    }

    pub fn is_riscv32(&self) -> bool {
        matches!(self.arch(), Arch::RiscV32 | Arch::RiscV32Be)
    }

    pub fn is_riscv64(&self) -> bool {
        matches!(self.arch(), Arch::RiscV64 | Arch::RiscV64Be)
    }

    pub fn is_riscv(&self) -> bool {
        matches!(self.arch(), Arch::RiscV32 | Arch::RiscV32Be | Arch::RiscV64 | Arch::RiscV64Be)
    }

    pub fn is_mips32(&self) -> bool {
        matches!(self.arch(), Arch::Mips | Arch::MipsEl)
    }

    pub fn is_mips64(&self) -> bool {
        matches!(self.arch(), Arch::Mips64 | Arch::Mips64El)
    }

    pub fn is_mips(&self) -> bool {
        matches!(self.arch(), Arch::Mips | Arch::MipsEl | Arch::Mips64 | Arch::Mips64El)
    }

    pub fn is_ppc32(&self) -> bool {
        matches!(self.arch(), Arch::Ppc | Arch::PpcLe)
    }

    pub fn is_ppc64(&self) -> bool {
        matches!(self.arch(), Arch::Ppc64 | Arch::Ppc64Le)
    }

    pub fn is_ppc(&self) -> bool {
        matches!(self.arch(), Arch::Ppc | Arch::PpcLe | Arch::Ppc64 | Arch::Ppc64Le)
    }

    pub fn is_sparc(&self) -> bool {
        matches!(self.arch(), Arch::Sparc | Arch::SparcEl | Arch::SparcV9)
    }

    pub fn is_loongarch(&self) -> bool {
        matches!(self.arch(), Arch::LoongArch32 | Arch::LoongArch64)
    }

    pub fn is_systemz(&self) -> bool {
        self.arch() == Arch::SystemZ
    }

    pub fn is_wasm(&self) -> bool {
        matches!(self.arch(), Arch::Wasm32 | Arch::Wasm64)
    }

    pub fn is_bpf(&self) -> bool {
        matches!(self.arch(), Arch::BpfEl | Arch::BpfEb)
    }

    pub fn is_nvptx(&self) -> bool {
        matches!(self.arch(), Arch::Nvptx | Arch::Nvptx64)
    }

    pub fn is_amdgcn(&self) -> bool {
        self.arch() == Arch::AmdGcn
    }

    pub fn is_amdgpu(&self) -> bool {
        matches!(self.arch(), Arch::AmdGcn | Arch::R600)
    }

    pub fn is_spir(&self) -> bool {
        matches!(self.arch(), Arch::Spir | Arch::Spir64)
    }

    pub fn is_spirv(&self) -> bool {
        matches!(self.arch(), Arch::SpirV | Arch::SpirV32 | Arch::SpirV64)
    }

    pub fn is_gpu(&self) -> bool {
        self.is_spirv() || self.is_nvptx() || self.is_amdgpu()
    }

    pub fn is_16_bit(&self) -> bool {
        self.arch().pointer_width() == 16
    }

    pub fn is_32_bit(&self) -> bool {
        self.arch().pointer_width() == 32
    }

    pub fn is_64_bit(&self) -> bool {
        self.arch().pointer_width() == 64
    }

    pub fn is_little_endian(&self) -> bool {
        self.arch().is_little_endian()
    }

    pub fn is_arm64e(&self) -> bool {
        self.sub_arch() == SubArch::Arm64e
    }

    pub fn is_arm64ec(&self) -> bool {
        self.sub_arch() == SubArch::Arm64ec
    }

    pub fn is_watch_abi(&self) -> bool {
        self.sub_arch() == SubArch::Arm(ArmVersion::V7k)
    }

    pub fn is_arm_m_class(&self) -> bool {
        use ArmVersion::*;
        matches!(self.sub_arch(), SubArch::Arm(V6m | V7m | V7em | V8mBaseline | V8mMainline | V8_1mMainline))
    }

    pub fn is_linux(&self) -> bool {
        self.os() == Os::Linux
    }

    pub fn is_windows(&self) -> bool {
        self.os() == Os::Windows
    }

    pub fn is_uefi(&self) -> bool {
        self.os() == Os::Uefi
    }

    pub fn is_macos(&self) -> bool {
        matches!(self.os(), Os::Darwin | Os::MacOsX)
    }

    pub fn is_ios(&self) -> bool {
        matches!(self.os(), Os::Ios | Os::TvOs)
    }

    pub fn is_watchos(&self) -> bool {
        self.os() == Os::WatchOs
    }

    pub fn is_xros(&self) -> bool {
        self.os() == Os::XrOs
    }

    pub fn is_driverkit(&self) -> bool {
        self.os() == Os::DriverKit
    }

    pub fn is_darwin(&self) -> bool {
        matches!(
            self.os(),
            Os::Darwin | Os::MacOsX | Os::Ios | Os::TvOs | Os::WatchOs | Os::DriverKit | Os::XrOs | Os::BridgeOs
        )
    }

    /// Whether clang has a Mach-O name for the architecture. `-arch` may supply one that the triple lacks.
    pub fn has_apple_architecture(&self) -> bool {
        self.is_x86()
            || matches!(self.arch(), Arch::Arm | Arch::Thumb | Arch::AArch64 | Arch::AArch64_32 | Arch::Unknown)
    }

    pub fn is_freebsd(&self) -> bool {
        self.os() == Os::FreeBsd
    }

    pub fn is_netbsd(&self) -> bool {
        self.os() == Os::NetBsd
    }

    pub fn is_openbsd(&self) -> bool {
        self.os() == Os::OpenBsd
    }

    pub fn is_fuchsia(&self) -> bool {
        self.os() == Os::Fuchsia
    }

    pub fn is_solaris(&self) -> bool {
        self.os() == Os::Solaris
    }

    pub fn is_haiku(&self) -> bool {
        self.os() == Os::Haiku
    }

    pub fn is_hurd(&self) -> bool {
        self.os() == Os::Hurd
    }

    pub fn is_aix(&self) -> bool {
        self.os() == Os::Aix
    }

    pub fn is_zos(&self) -> bool {
        self.os() == Os::Zos
    }

    pub fn is_iamcu(&self) -> bool {
        self.os() == Os::ElfIamcu
    }

    pub fn is_wasi(&self) -> bool {
        matches!(self.os(), Os::Wasi | Os::WasiP1 | Os::WasiP2 | Os::WasiP3)
    }

    pub fn is_emscripten(&self) -> bool {
        self.os() == Os::Emscripten
    }

    pub fn is_android(&self) -> bool {
        self.environment() == Environment::Android
    }

    pub fn is_simulator(&self) -> bool {
        self.environment() == Environment::Simulator
    }

    pub fn is_mac_catalyst(&self) -> bool {
        self.environment() == Environment::MacAbi
    }

    pub fn is_x32(&self) -> bool {
        matches!(self.environment(), Environment::GnuX32 | Environment::MuslX32)
    }

    pub fn is_abi_n32(&self) -> bool {
        matches!(self.environment(), Environment::GnuAbiN32 | Environment::MuslAbiN32)
    }

    pub fn is_hard_float_abi(&self) -> bool {
        matches!(
            self.environment(),
            Environment::GnuEabiHf | Environment::GnuEabiHfT64 | Environment::MuslEabiHf | Environment::EabiHf
        )
    }

    pub fn is_gnu_environment(&self) -> bool {
        matches!(
            self.environment(),
            Environment::Gnu
                | Environment::GnuT64
                | Environment::GnuAbiN32
                | Environment::GnuAbi64
                | Environment::GnuEabi
                | Environment::GnuEabiT64
                | Environment::GnuEabiHf
                | Environment::GnuEabiHfT64
                | Environment::GnuF32
                | Environment::GnuF64
                | Environment::GnuSf
                | Environment::GnuX32
        )
    }

    pub fn is_elf(&self) -> bool {
        self.object_format() == ObjectFormat::Elf
    }

    pub fn is_coff(&self) -> bool {
        self.object_format() == ObjectFormat::Coff
    }

    pub fn is_macho(&self) -> bool {
        self.object_format() == ObjectFormat::MachO
    }

    pub fn is_xcoff(&self) -> bool {
        self.object_format() == ObjectFormat::XCoff
    }

    pub fn is_musl(&self) -> bool {
        use Environment::*;
        self.is_ohos()
            || matches!(
                self.environment(),
                Musl | MuslAbiN32 | MuslAbi64 | MuslEabi | MuslEabiHf | MuslF32 | MuslSf | MuslX32 | MuslWali
            )
    }

    pub fn is_ohos(&self) -> bool {
        self.environment() == Environment::OpenHos || self.os() == Os::LiteOs
    }

    pub fn is_apple_macho(&self) -> bool {
        self.vendor() == Vendor::Apple && self.is_macho()
    }

    pub fn is_target_machine_mac(&self) -> bool {
        self.is_macos() || (self.is_darwin() && (self.is_simulator() || self.is_mac_catalyst()))
    }

    pub fn is_windows_msvc(&self) -> bool {
        self.is_windows() && matches!(self.environment(), Environment::Msvc | Environment::Unknown)
    }

    pub fn is_known_windows_msvc(&self) -> bool {
        self.is_windows() && self.environment() == Environment::Msvc
    }

    pub fn is_windows_gnu(&self) -> bool {
        self.is_windows() && self.environment() == Environment::Gnu
    }

    pub fn is_windows_cygwin(&self) -> bool {
        self.is_windows() && self.environment() == Environment::Cygnus
    }

    pub fn is_cygwin_or_mingw(&self) -> bool {
        self.is_windows_cygwin() || self.is_windows_gnu()
    }

    pub fn is_ps4(&self) -> bool {
        (self.arch(), self.vendor(), self.os()) == (Arch::X86_64, Vendor::Scei, Os::Ps4)
    }

    pub fn is_ps5(&self) -> bool {
        (self.arch(), self.vendor(), self.os()) == (Arch::X86_64, Vendor::Scei, Os::Ps5)
    }

    pub fn is_ps(&self) -> bool {
        self.is_ps4() || self.is_ps5()
    }

    pub fn is_ppc64_elfv2(&self) -> bool {
        self.arch() == Arch::Ppc64 && self.has_modern_ppc_abi()
    }

    pub fn is_ppc32_secure_plt(&self) -> bool {
        self.is_ppc32() && (self.has_modern_ppc_abi() || self.is_netbsd())
    }

    fn has_modern_ppc_abi(&self) -> bool {
        let version = self.os_version();
        (self.is_freebsd() && (version.major >= 13 || version.is_empty())) || self.is_openbsd() || self.is_musl()
    }

    pub fn has_default_emulated_tls(&self) -> bool {
        (self.is_android() && self.is_android_before(29))
            || self.is_openbsd()
            || self.is_windows_cygwin()
            || self.is_ohos()
    }

    pub fn has_default_tlsdesc(&self) -> bool {
        self.is_aarch64() || (self.is_android() && self.is_riscv64()) || self.is_fuchsia()
    }
}

impl Triple {
    /// Whether clang uses its bare-metal toolchain conventions for the triple.
    pub fn is_bare_metal(&self) -> bool {
        let (bare, environment) = (self.os() == Os::Unknown, self.environment());
        let anonymous = bare && self.vendor() == Vendor::Unknown;
        match self.arch() {
            Arch::AArch64 | Arch::AArch64Be => anonymous && self.environment_name() == "elf",
            _ if self.is_arm_or_thumb() => anonymous && matches!(environment, Environment::Eabi | Environment::EabiHf),
            _ if self.is_riscv() => anonymous && self.environment_name() == "elf",
            _ => self.is_ppc() && bare && environment == Environment::Eabi,
        }
    }
}
