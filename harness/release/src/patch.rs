//! The patches that vendors apply to clang's driver.

use serde::{Deserialize, Serialize};

/// The serialized names are those of a profile's `patches` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VendorPatch {
    CondaGccTriples,
    GccSysroot,
    CondaBuildSysroot,
    CaseInsensitiveExeSuffix,
    MacosPie,
    RocmBesideDriver,
    MingwSysrootUsr,
    VersionedLibLto,
    LibLtoInResourceDir,
}

impl VendorPatch {
    pub const ALL: [Self; 9] = [
        Self::CondaGccTriples,
        Self::GccSysroot,
        Self::CondaBuildSysroot,
        Self::CaseInsensitiveExeSuffix,
        Self::MacosPie,
        Self::RocmBesideDriver,
        Self::MingwSysrootUsr,
        Self::VersionedLibLto,
        Self::LibLtoInResourceDir,
    ];

    /// The patch's name in a profile.
    pub fn name(self) -> &'static str {
        match self {
            Self::CondaGccTriples => "conda-gcc-triples",
            Self::GccSysroot => "gcc-sysroot",
            Self::CondaBuildSysroot => "conda-build-sysroot",
            Self::CaseInsensitiveExeSuffix => "case-insensitive-exe-suffix",
            Self::MacosPie => "macos-pie",
            Self::RocmBesideDriver => "rocm-beside-driver",
            Self::MingwSysrootUsr => "mingw-sysroot-usr",
            Self::VersionedLibLto => "versioned-lib-lto",
            Self::LibLtoInResourceDir => "lib-lto-in-resource-dir",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::CondaGccTriples => "GCC is also searched for under the `*-conda-linux-gnu` triples",
            Self::GccSysroot => "`TRIPLE/sysroot` in GCC's prefix is the default sysroot on Linux",
            Self::CondaBuildSysroot => "`CONDA_BUILD_SYSROOT` is the default for `--sysroot` and `SDKROOT`",
            Self::CaseInsensitiveExeSuffix => "the `.exe` suffix of the program name is matched in any case",
            Self::MacosPie => "PIE is the default for Mach-O targets",
            Self::RocmBesideDriver => {
                "ROCm device libraries are also searched for in the driver's `lib/amdgcn/bitcode`"
            }
            Self::MingwSysrootUsr => "MinGW also searches `sysroot/usr/include` and `sysroot/usr/lib`",
            Self::VersionedLibLto => "`-lto_library` is `libLTO.MAJOR.MINOR.dylib`",
            Self::LibLtoInResourceDir => "`-lto_library` is in the resource directory",
        }
    }
}
