//! Where a vendor's toolchain keeps a multilib's libraries and headers, as suffixes of the installation's directory.

use super::Multilib;
use super::mips::UCLIBC;

/// From an installation's directory up to its prefix.
const PREFIX: &str = "/../../../..";

#[derive(Clone, Copy, Debug, Default)]
pub enum VendorDirectories {
    #[default]
    None,
    BareRiscv,
    /// `root` is the C library's directory under the prefix.
    NestedMips {
        root: &'static str,
    },
    FlatMips {
        triple: &'static str,
    },
}

impl VendorDirectories {
    pub fn get_libraries(self, multilib: &Multilib) -> Vec<String> {
        let suffix = &multilib.gcc_suffix;
        let tools = |triple| format!("{PREFIX}/{triple}/lib{suffix}");
        match self {
            Self::None | Self::NestedMips { .. } => Vec::new(),
            Self::BareRiscv => vec![suffix.clone(), tools("riscv64-unknown-elf"), tools("riscv32-unknown-elf")],
            Self::FlatMips { triple } => vec![tools(triple)],
        }
    }

    pub fn get_headers(self, multilib: &Multilib) -> Vec<String> {
        let suffix = &multilib.include_suffix;
        match self {
            Self::None | Self::BareRiscv => Vec::new(),
            Self::NestedMips { root } => {
                let library = if suffix.starts_with(UCLIBC.0) { UCLIBC.0 } else { "" };
                vec!["/include".into(), format!("{PREFIX}/{root}{library}/usr/include")]
            }
            Self::FlatMips { .. } => vec![format!("{PREFIX}/sysroot{suffix}/../usr/include")],
        }
    }
}
