//! The names that Linux distributions give to each target's directories and dynamic linker.

use options::{Args, Opt as O};
use release::Behavior;
use target::Target;
use triple::{Arch, Environment as E, Triple};

use crate::toolchain::{DriverContext, ToolchainContext};
use crate::types::path;

/// `lib`, `lib64` or the like.
pub fn get_library_directory(triple: &Triple, args: &Args) -> &'static str {
    match triple.arch() {
        _ if triple.is_mips() && args.value(O::mabi_EQ) == Some("n32") => "lib32",
        Arch::LoongArch32 => match triple.environment() {
            E::GnuSf | E::MuslSf => "lib32/sf",
            E::GnuF32 | E::MuslF32 => "lib32/f32",
            _ => "lib32",
        },
        _ => get_directory_by_width(triple),
    }
}

pub fn get_directory_by_width(triple: &Triple) -> &'static str {
    match triple.arch() {
        Arch::X86 | Arch::Ppc | Arch::PpcLe | Arch::Sparc | Arch::RiscV32 => "lib32",
        Arch::X86_64 if triple.is_x32() => "libx32",
        _ if triple.is_32_bit() => "lib",
        _ => "lib64",
    }
}

/// Debian's name for the target, as in `/usr/lib/x86_64-linux-gnu`.
pub fn get_multiarch(driver: &DriverContext, triple: &Triple, sysroot: &str) -> String {
    let android = triple.is_android();
    let hard = matches!(triple.environment(), E::GnuEabiHf | E::GnuEabiHfT64 | E::MuslEabiHf | E::EabiHf);
    let has_directory = |name: &str| driver.config.host.exists(&path::join([sysroot, "/lib", name]));
    let name = match triple.arch() {
        Arch::Arm | Arch::Thumb if android => "arm-linux-androideabi",
        Arch::Arm | Arch::Thumb => {
            if hard {
                "arm-linux-gnueabihf"
            } else {
                "arm-linux-gnueabi"
            }
        }
        Arch::ArmEb | Arch::ThumbEb => {
            if hard {
                "armeb-linux-gnueabihf"
            } else {
                "armeb-linux-gnueabi"
            }
        }
        Arch::X86 => {
            if android {
                "i686-linux-android"
            } else {
                "i386-linux-gnu"
            }
        }
        Arch::X86_64 if triple.environment() == E::GnuX32 => "x86_64-linux-gnux32",
        Arch::AArch64 if triple.environment() == E::PAuthTest => "aarch64-linux-pauthtest",
        Arch::X86_64 | Arch::AArch64 | Arch::RiscV64 if android => {
            return format!("{}-linux-android", triple.arch().name());
        }
        Arch::Ppc if has_directory("powerpc-linux-gnuspe") => "powerpc-linux-gnuspe",
        Arch::SparcV9 => "sparc64-linux-gnu",
        Arch::LoongArch64 if triple.is_gnu_environment() || triple.is_musl() => match triple.environment() {
            E::GnuSf => "loongarch64-linux-gnusf",
            E::GnuF32 => "loongarch64-linux-gnuf32",
            E::MuslSf => "loongarch64-linux-muslsf",
            E::MuslF32 => "loongarch64-linux-muslf32",
            _ if triple.is_musl() => "loongarch64-linux-musl",
            _ => "loongarch64-linux-gnu",
        },
        _ if triple.is_mips() => return get_mips_multiarch(triple, has_directory),
        Arch::X86_64
        | Arch::AArch64
        | Arch::AArch64Be
        | Arch::M68k
        | Arch::RiscV64
        | Arch::Sparc
        | Arch::SystemZ
        | Arch::Ppc
        | Arch::PpcLe
        | Arch::Ppc64
        | Arch::Ppc64Le => return format!("{}-linux-gnu", triple.arch().name()),
        _ => triple.as_str(),
    };
    name.to_owned()
}

fn get_mips_multiarch(triple: &Triple, has_directory: impl Fn(&str) -> bool) -> String {
    let (r6, order) = (triple.sub_arch() == triple::SubArch::MipsR6, if triple.is_little_endian() { "el" } else { "" });
    if triple.is_mips32() {
        return format!("{}{order}-linux-gnu", if r6 { "mipsisa32r6" } else { "mips" });
    }
    let abi = if triple.environment() == E::GnuAbiN32 { "gnuabin32" } else { "gnuabi64" };
    let names = [
        format!("{}{order}-linux-{abi}", if r6 { "mipsisa64r6" } else { "mips64" }),
        format!("mips64{order}-linux-gnu"),
    ];
    names.into_iter().find(|name| has_directory(name)).unwrap_or_else(|| triple.to_string())
}

pub fn get_dynamic_linker(context: &ToolchainContext) -> String {
    let (triple, target) = (context.triple, context.target());
    let hard =
        || matches!(triple.environment(), E::GnuEabiHf | E::GnuEabiHfT64 | E::MuslEabiHf) || context.has_hard_float();
    if triple.is_android() {
        let hardware_checked = crate::tools::sanitizer::SanitizerArgs::parse(context)
            .has(crate::types::sanitizer_kinds::HWADDRESS)
            && !triple.is_android_before(34)
            && triple.is_64_bit();
        return format!(
            "/system/bin/linker{}",
            if hardware_checked {
                "_hwasan64"
            } else if triple.is_64_bit() {
                "64"
            } else {
                ""
            }
        );
    }
    if triple.is_musl() {
        let name = match triple.arch() {
            Arch::Arm | Arch::Thumb => {
                if hard() {
                    "armhf"
                } else {
                    "arm"
                }
            }
            Arch::ArmEb | Arch::ThumbEb => {
                if hard() {
                    "armebhf"
                } else {
                    "armeb"
                }
            }
            Arch::X86 => "i386",
            Arch::X86_64 if triple.is_x32() => "x32",
            Arch::Ppc if triple.sub_arch() == triple::SubArch::PpcSpe => "powerpc-sf",
            _ => triple.arch_name(),
        };
        let names_abi = triple.is_riscv() && context.config.has(Behavior::MuslLinkDefaults);
        let suffix = match names_abi.then(|| context.get_abi_name()).as_deref() {
            Some("ilp32" | "lp64") => "-sf",
            Some("ilp32f" | "lp64f") => "-sp",
            _ => "",
        };
        return format!("/lib/ld-musl-{name}{suffix}.so.1");
    }
    let elf_abi = |name| context.args.value(O::mabi_EQ) == Some(name);
    let fixed = match triple.arch() {
        Arch::AArch64 => "/lib/ld-linux-aarch64.so.1",
        Arch::AArch64Be => "/lib/ld-linux-aarch64_be.so.1",
        _ if triple.is_arm_or_thumb() => {
            if hard() {
                "/lib/ld-linux-armhf.so.3"
            } else {
                "/lib/ld-linux.so.3"
            }
        }
        Arch::LoongArch32 => return format!("/lib32/ld-linux-loongarch-{}.so.1", context.get_abi_name()),
        Arch::LoongArch64 => return format!("/lib64/ld-linux-loongarch-{}.so.1", context.get_abi_name()),
        _ if triple.is_riscv() => {
            return format!("/lib/ld-linux-{}-{}.so.1", triple.arch().name(), context.get_abi_name());
        }
        _ if triple.is_mips() => return get_mips_dynamic_linker(context, target),
        Arch::M68k | Arch::Ppc | Arch::PpcLe | Arch::Csky => "/lib/ld.so.1",
        Arch::Ppc64 => {
            if elf_abi("elfv2") {
                "/lib64/ld64.so.2"
            } else {
                "/lib64/ld64.so.1"
            }
        }
        Arch::Ppc64Le => {
            if elf_abi("elfv1") {
                "/lib64/ld64.so.1"
            } else {
                "/lib64/ld64.so.2"
            }
        }
        Arch::Sparc | Arch::SparcEl | Arch::X86 => "/lib/ld-linux.so.2",
        Arch::SparcV9 => "/lib64/ld-linux.so.2",
        Arch::SystemZ => "/lib/ld64.so.1",
        Arch::X86_64 => {
            if triple.is_x32() {
                "/libx32/ld-linux-x32.so.2"
            } else {
                "/lib64/ld-linux-x86-64.so.2"
            }
        }
        Arch::Ve => "/opt/nec/ve/lib/ld-linux-ve.so.1",
        _ => {
            context.refuse("the dynamic linker");
            ""
        }
    };
    fixed.to_owned()
}

fn get_mips_dynamic_linker(context: &ToolchainContext, target: Target) -> String {
    let loader =
        match (context.args.peek(O::m_libc_Group).is_some_and(|arg| arg.is(O::muclibc)), target.mips_uses_nan_2008()) {
            (true, true) => "ld-uClibc-mipsn8.so.0",
            (true, false) => "ld-uClibc.so.0",
            _ if !context.triple.has_environment() && context.triple.vendor() == triple::Vendor::MipsTechnologies => {
                if context.triple.is_little_endian() {
                    "ld-musl-mipsel.so.1"
                } else {
                    "ld-musl-mips.so.1"
                }
            }
            (false, true) => "ld-linux-mipsn8.so.1",
            (false, false) => "ld.so.1",
        };
    context.args.claim(O::m_libc_Group);
    format!(
        "/lib{}/{loader}",
        match &*context.get_abi_name() {
            "n32" => "32",
            "n64" => "64",
            "o32" => "",
            _ => {
                context.refuse("an unknown ABI, on which clang crashes,");
                ""
            }
        }
    )
}
