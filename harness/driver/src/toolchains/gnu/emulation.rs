//! GNU ld's name for each ELF target.

use options::Opt as O;
use triple::Arch;

use crate::toolchain::ToolchainContext;

pub fn get_emulation(context: &ToolchainContext) -> Option<&'static str> {
    let triple = context.triple;
    let n32 = || context.args.value(O::mabi_EQ) == Some("n32") || (triple.is_abi_n32() && !triple.is_freebsd());
    Some(match triple.arch() {
        Arch::X86 if triple.is_iamcu() => "elf_iamcu",
        Arch::X86 => "elf_i386",
        Arch::X86_64 if triple.is_x32() => "elf32_x86_64",
        Arch::X86_64 => "elf_x86_64",
        Arch::AArch64 if triple.os() == triple::Os::Managarm => "aarch64managarm",
        Arch::AArch64 if triple.is_bare_metal() => "aarch64elf",
        Arch::AArch64 => "aarch64linux",
        Arch::AArch64Be if triple.is_bare_metal() => "aarch64elfb",
        Arch::AArch64Be => "aarch64linuxb",
        _ if triple.is_arm_or_thumb() => match (triple.is_bare_metal(), context.target().is_big_endian()) {
            (true, true) => "armelfb",
            (true, false) => "armelf",
            (false, true) => "armelfb_linux_eabi",
            (false, false) => "armelf_linux_eabi",
        },
        Arch::M68k => "m68kelf",
        Arch::Ppc if triple.is_linux() => "elf32ppclinux",
        Arch::Ppc => "elf32ppc",
        Arch::PpcLe if triple.is_linux() => "elf32lppclinux",
        Arch::PpcLe => "elf32lppc",
        Arch::Ppc64 => "elf64ppc",
        Arch::Ppc64Le => "elf64lppc",
        Arch::RiscV32 => "elf32lriscv",
        Arch::RiscV64 => "elf64lriscv",
        Arch::Sparc | Arch::SparcEl => "elf32_sparc",
        Arch::SparcV9 => "elf64_sparc",
        Arch::LoongArch32 => "elf32loongarch",
        Arch::LoongArch64 => "elf64loongarch",
        Arch::Mips => "elf32btsmip",
        Arch::MipsEl => "elf32ltsmip",
        Arch::Mips64 => {
            if n32() {
                "elf32btsmipn32"
            } else {
                "elf64btsmip"
            }
        }
        Arch::Mips64El => {
            if n32() {
                "elf32ltsmipn32"
            } else {
                "elf64ltsmip"
            }
        }
        Arch::SystemZ => "elf64_s390",
        Arch::Ve => "elf64ve",
        Arch::Csky => "cskyelf_linux",
        _ => return None,
    })
}
