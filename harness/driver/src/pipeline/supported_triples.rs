//! Which architectures each system's toolchain is modeled for.
//!
//! clang takes any pair. For some machines that never existed it crashes, or reads what it never set.

use options::{Opt as O, Warning};
use plan::Refusal;
use triple::{Arch, Environment, ObjectFormat, Os, SubArch, Triple, Vendor};

use crate::toolchain::DriverContext;

pub fn check(triple: &Triple) -> Result<(), Refusal> {
    match is_modeled(triple) && suits_environment(triple) {
        true => Ok(()),
        false => Err(Refusal::new(format!("this pairing of architecture, system and object format: '{triple}'"))),
    }
}

fn suits_environment(triple: &Triple) -> bool {
    let environment = triple.environment();
    if triple.sub_arch() == SubArch::AArch64Lfi {
        return triple.is_linux() && matches!(environment, Environment::Unknown | Environment::Gnu | Environment::Musl);
    }
    match environment {
        _ if triple.os() == Os::LiteOs => matches!(environment, Environment::Unknown | Environment::OpenHos),
        Environment::Simulator if triple.is_darwin() => !matches!(triple.os(), Os::MacOsX | Os::DriverKit),
        Environment::MacAbi if triple.is_darwin() => triple.os() == Os::Ios,
        Environment::Android => {
            matches!(triple.os(), Os::Linux | Os::Unknown)
                && !matches!(triple.arch(), Arch::Hexagon | Arch::Ve)
                && !triple.is_macho()
        }
        Environment::Code16 | Environment::GnuX32 | Environment::MuslX32 => !triple.is_macho(),
        _ => true,
    }
}

fn is_modeled(triple: &Triple) -> bool {
    use Arch::*;
    let arch = triple.arch();
    let windows = triple.is_x86() || matches!(arch, Arm | Thumb | AArch64);

    let has_a_foreign_format = match triple.object_format() {
        ObjectFormat::MachO => {
            !triple.has_apple_architecture()
                || !(triple.is_darwin() || matches!(triple.os(), Os::Unknown | Os::Windows))
        }
        _ => triple.is_darwin(),
    };
    if matches!(arch, RiscV32Be | RiscV64Be) || has_a_foreign_format {
        return false;
    }
    match triple.os() {
        Os::BridgeOs => false,
        Os::Linux if triple.is_spirv() => false,
        os if triple.is_spirv() && triple.vendor() == Vendor::Amd => os == Os::AmdHsa,
        _ if triple.is_darwin() => triple.vendor() != Vendor::MipsTechnologies,
        Os::Windows if triple.environment() == Environment::Itanium => windows || arch == MipsEl,
        os if triple.is_ohos() => {
            matches!(os, Os::Linux | Os::LiteOs | Os::Unknown)
                && matches!(arch, Arm | Thumb | AArch64 | RiscV32 | RiscV64 | X86_64 | MipsEl | LoongArch64)
        }
        Os::ElfIamcu => triple.is_x86(),
        Os::Aix => matches!(arch, Ppc | Ppc64),
        Os::Zos => arch == SystemZ,
        Os::Ps4 => triple.is_ps4(),
        Os::Ps5 => triple.vendor() == Vendor::Scei && matches!(arch, X86_64 | Unknown),
        Os::Vulkan => triple.is_spirv(),
        Os::ShaderModel => arch == Dxil,
        _ => true,
    }
}

/// Reports what is wrong with the triple itself, and returns whether jobs may still be shown.
pub fn check_triple(driver: &DriverContext) -> bool {
    let (triple, diagnostics) = (&driver.config.host_triple, driver.diagnostics);
    let version = triple.environment_version_text();
    let is_valid = version.is_empty()
        || triple.is_wasm()
        || version == triple.object_format().name()
        || triple::Version::parse(version).is_some_and(|version| version.parts().iter().any(|part| *part > 0));
    if !is_valid {
        diagnostics.error(format!("version '{version}' in target triple '{triple}' is invalid"));
    }
    if driver.config.command_line.args.has(O::_SLASH_arm64EC) && !triple.is_arm64ec() {
        let text = format!("/arm64EC has been overridden by specified target: {triple}; option ignored");
        diagnostics.warn(Warning::OptionIgnored, text);
    }
    let (arch, bare) = (triple.arch_name(), triple.os() == Os::Unknown && triple.vendor() == Vendor::Unknown);
    let meant = match triple.environment_name() {
        "elf" if bare && triple.is_arm_or_thumb() => Some("eabi"),
        name if name.starts_with("eabi") && bare && triple.is_aarch64() => Some("elf"),
        _ => None,
    };
    if let Some(meant) = meant {
        let text = format!(
            "mismatch between architecture and environment in target triple '{}'; did you mean '{arch}-none-{meant}'?",
            driver.config.triple_as_written
        );
        diagnostics.warn(Warning::InvalidCommandLineArgument, text);
    }
    is_valid
}
