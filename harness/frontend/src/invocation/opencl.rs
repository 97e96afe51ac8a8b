//! What a `-cc1` line says about OpenCL.

use opencl::{Device, Environment, Version};
use options::{Args, Opt as O};
use plan::Refusal;
use triple::Triple;

/// Where the declarations of builtins come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtins {
    None,
    /// `opencl-c.h`
    Header,
    /// `-fdeclare-opencl-builtins`
    Table,
}

pub struct OpenCl {
    pub environment: Environment,
    pub builtins: Builtins,
    /// Whether `opencl-c-base.h` gives its types and constants.
    pub has_base_header: bool,
}

impl OpenCl {
    pub fn read(args: &Args, triple: &Triple, pointer_bytes: u32) -> Result<Self, Refusal> {
        let version = match args.value(O::cl_std_EQ) {
            None => Some(Version::DEFAULT),
            named => named.filter(|name| name.starts_with(['C', 'c'])).and_then(Version::parse),
        };
        let version = version.ok_or_else(|| Refusal::new("-cc1 for this -cl-std="))?;
        let device = match () {
            () if triple.is_spir() || triple.is_spirv() => Device::Spir,
            () if triple.is_amdgcn() => Device::AmdGcn,
            () if triple.is_nvptx() => Device::Nvptx,
            () if triple.is_x86() && triple.is_elf() => Device::X86,
            () => return Err(Refusal::new(format!("OpenCL for {}", triple.as_str()))),
        };
        let has_base_header = args.has(O::finclude_default_header);
        let finds_header =
            device != Device::X86 && !args.has(O::nobuiltininc) || args.has([O::internal_isystem, O::isystem]);
        if has_base_header && !finds_header {
            return Err(Refusal::new("OpenCL's default header where clang may not find it"));
        }
        let mut environment = Environment::new(version, device, 8 * pointer_bytes, &args.values(O::cl_ext_EQ));
        if has_base_header {
            environment = environment.with_default_header();
        }
        // Any other extension's macro would reach the table but not clang's checks of types.
        let vendors = args.values(O::D).into_iter().filter(|name| name.starts_with("cl_arm_"));
        environment.macros.extend(vendors.filter_map(|name| name.split('=').next()).map(str::to_owned));
        let builtins = match (args.has(O::fdeclare_opencl_builtins), has_base_header) {
            (true, _) => Builtins::Table,
            (false, true) => Builtins::Header,
            (false, false) => Builtins::None,
        };
        Ok(Self { environment, builtins, has_base_header })
    }
}
