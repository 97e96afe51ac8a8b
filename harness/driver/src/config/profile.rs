//! The build settings of one clang installation, for which the reference can stand in.

use release::{Behaviors, Release, VendorPatch};
use serde::{Deserialize, Serialize};

use crate::types::defaults::{CxxLibrary, RuntimeLibrary, UnwindLibrary};
use crate::types::path;

const FORMAT: u32 = 2;

/// The patches that a format 1 profile of a conda-forge build implies.
const FORMAT_1_CONDA_PATCHES: [VendorPatch; 6] = [
    VendorPatch::CondaGccTriples,
    VendorPatch::GccSysroot,
    VendorPatch::CaseInsensitiveExeSuffix,
    VendorPatch::MacosPie,
    VendorPatch::MingwSysrootUsr,
    VendorPatch::VersionedLibLto,
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Profile {
    /// The version of this file format.
    pub format: u32,
    /// What `-dumpversion` prints.
    pub version: String,
    /// The first line of `--version`.
    pub banner: String,
    /// The `Build config:` line of `--version`, without its label.
    pub build_config: Option<String>,
    pub default_triple: String,
    /// The path that the installation is started by. Diagnostics take their prefix from it.
    pub command: String,
    /// The program behind that path, which does the `-cc1` work.
    pub executable: String,
    /// Relative to the directory above the executable's, unless it is absolute.
    pub resource_dir: String,
    pub sysroot: String,
    /// Format 1's key for [`VendorPatch::CondaBuildSysroot`]. [`Profile::parse`] moves it to `patches`.
    #[doc(hidden)]
    #[serde(skip_serializing)]
    pub conda_sysroot: bool,
    pub system_config_dir: String,
    pub user_config_dir: String,
    pub pie_on_linux: bool,
    pub linker_build_id: bool,
    pub linker: String,
    pub linker_version: String,
    pub cxx_library: Option<CxxLibrary>,
    pub runtime_library: Option<RuntimeLibrary>,
    pub unwind_library: Option<UnwindLibrary>,
    pub openmp_runtime: String,
    pub zlib: bool,
    pub zstd: bool,
    /// Whether `-cc1` jobs run as processes of their own by default.
    pub spawn_cc1: bool,
    /// An assertions build keeps value names and verifies IR.
    pub assertions: bool,
    /// The vendor's patches to the driver's code. Empty for an upstream build.
    pub patches: Vec<VendorPatch>,
}

#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("{0}")]
    Syntax(#[from] toml::de::Error),
    #[error("format {0} is newer than this release reads ({FORMAT})")]
    Format(u32),
}

impl Default for Profile {
    fn default() -> Self {
        Self::standalone("refcc")
    }
}

/// As TOML, which [`Profile::parse`] reads.
impl std::fmt::Display for Profile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&toml::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}

impl Profile {
    pub const CONDA_SYSROOT: &'static str = "CONDA_BUILD_SYSROOT";

    /// An upstream build of the default release, installed at `executable`.
    pub fn standalone(executable: &str) -> Self {
        Self::upstream(Release::default(), executable)
    }

    /// An upstream build of `release` with every setting at its default, installed at `executable`.
    pub fn upstream(release: Release, executable: &str) -> Self {
        let major = release.major();
        Self {
            format: FORMAT,
            version: format!("{major}.1.0"),
            banner: format!("clang version {major}.1.0"),
            build_config: None,
            default_triple: "x86_64-unknown-linux-gnu".into(),
            command: path::join([path::parent(executable), "clang"]),
            executable: executable.into(),
            resource_dir: format!("lib/clang/{major}"),
            sysroot: String::new(),
            conda_sysroot: false,
            system_config_dir: String::new(),
            user_config_dir: String::new(),
            pie_on_linux: true,
            linker_build_id: false,
            linker: String::new(),
            linker_version: String::new(),
            cxx_library: None,
            runtime_library: None,
            unwind_library: None,
            openmp_runtime: "libomp".into(),
            zlib: true,
            zstd: true,
            spawn_cc1: false,
            assertions: false,
            patches: Vec::new(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, ProfileError> {
        let mut profile: Self = toml::from_str(text.trim_start_matches('\u{feff}'))?;
        if profile.format > FORMAT {
            return Err(ProfileError::Format(profile.format));
        }
        let is_conda_build = profile.conda_sysroot || profile.is_from_conda_forge();
        if is_conda_build && !text.lines().any(|line| line.trim_start().starts_with("patches")) {
            profile.patches.extend(FORMAT_1_CONDA_PATCHES);
        }
        profile.patches.extend(profile.conda_sysroot.then_some(VendorPatch::CondaBuildSysroot));
        profile.patches.sort();
        profile.patches.dedup();
        Ok(Self { format: FORMAT, conda_sysroot: false, ..profile })
    }

    pub fn is_from_conda_forge(&self) -> bool {
        self.banner.contains("conda-forge")
    }

    /// `None` if the reference does not model the installation's release.
    pub fn release(&self) -> Option<Release> {
        Release::from_version(&self.version)
    }

    /// For a caller that checks each plan against the installation's own.
    pub fn with_nearest_modeled_release(self) -> Self {
        let major = self.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
        let nearest =
            Release::ALL.into_iter().min_by_key(|release| release.major().abs_diff(major)).unwrap_or_default();
        if self.release().is_some() { self } else { Self { version: format!("{}.1.0", nearest.major()), ..self } }
    }

    pub fn has_patch(&self, patch: VendorPatch) -> bool {
        self.patches.contains(&patch)
    }

    pub fn behaviors(&self) -> Behaviors {
        Behaviors::new(self.release().unwrap_or_default(), &self.patches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_conda_profile_keeps_its_patches() {
        let profile = Profile::parse("format = 1\nconda-sysroot = true\n").unwrap();
        assert!(profile.has_patch(VendorPatch::CondaBuildSysroot) && profile.has_patch(VendorPatch::MacosPie));
        assert_eq!(Profile::parse(&profile.to_string()).unwrap(), profile);
        assert_eq!(Profile::parse("format = 1\nconda-sysroot = false\n").unwrap().patches, []);
    }

    #[test]
    fn explicit_patch_list_overrides_the_banner() {
        assert_eq!(Profile::parse("banner = 'conda-forge'\npatches = []\n").unwrap().patches, []);
    }

    #[test]
    fn patch_names_are_the_serialized_names() {
        for patch in VendorPatch::ALL {
            assert_eq!(Profile::parse(&format!("patches = ['{}']", patch.name())).unwrap().patches, [patch]);
        }
    }
}
