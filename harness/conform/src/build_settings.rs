//! How a driver's build differs from upstream's default: its CMake settings, and the vendor patches that the reference
//! knows.

use driver::{Profile, Release};
use runner::DriverUnderTest;

/// A profile's keys, with the CMake variables that they stand for.
const CMAKE_VARIABLES: [(&str, &str); 16] = [
    ("assertions", "LLVM_ENABLE_ASSERTIONS"),
    ("cxx-library", "CLANG_DEFAULT_CXX_STDLIB"),
    ("default-triple", "LLVM_DEFAULT_TARGET_TRIPLE"),
    ("linker", "CLANG_DEFAULT_LINKER"),
    ("linker-build-id", "ENABLE_LINKER_BUILD_ID"),
    ("linker-version", "HOST_LINK_VERSION"),
    ("openmp-runtime", "CLANG_DEFAULT_OPENMP_RUNTIME"),
    ("pie-on-linux", "CLANG_DEFAULT_PIE_ON_LINUX"),
    ("runtime-library", "CLANG_DEFAULT_RTLIB"),
    ("spawn-cc1", "CLANG_SPAWN_CC1"),
    ("sysroot", "DEFAULT_SYSROOT"),
    ("system-config-dir", "CLANG_CONFIG_FILE_SYSTEM_DIR"),
    ("unwind-library", "CLANG_DEFAULT_UNWINDLIB"),
    ("user-config-dir", "CLANG_CONFIG_FILE_USER_DIR"),
    ("zlib", "LLVM_ENABLE_ZLIB"),
    ("zstd", "LLVM_ENABLE_ZSTD"),
];

pub struct BuildSettings {
    /// Such as `ENABLE_LINKER_BUILD_ID=ON`.
    pub cmake_settings: Vec<String>,
    pub patch_names: Vec<&'static str>,
    /// The reference as upstream's default build of the nearest release that it models.
    pub(crate) default_reference: DriverUnderTest,
    /// The same, with the driver's settings and patches.
    pub(crate) configured_reference: DriverUnderTest,
}

impl BuildSettings {
    /// `None` if the driver has upstream's defaults, or does not reveal its settings as clang does.
    pub fn detect(driver: &DriverUnderTest) -> Option<Self> {
        let detected = runner::profile::learn(driver).ok()?;
        let open_reference = || DriverUnderTest::open(DriverUnderTest::REFERENCE, driver.launcher().clone()).ok();
        let open_default_build = |release| {
            let reference = open_reference()?;
            // These references only plan. With its own path here, `refcc` would start itself for each real compile.
            let profile = Profile::upstream(release, &format!("{}-no-frontend", reference.command()[0]));
            let reference = reference.with_profile(&profile).ok()?;
            reference.check_health().is_ok().then_some((profile, reference))
        };
        let own_release = driver.identity().release().and_then(Release::from_major);
        let (default, default_reference) =
            own_release.into_iter().chain([Release::default()]).find_map(open_default_build)?;
        let Profile { version, banner, build_config, command, executable, resource_dir, .. } = default.clone();
        let configured = Profile { version, banner, build_config, command, executable, resource_dir, ..detected };
        if configured == default {
            return None;
        }
        Some(Self {
            cmake_settings: list_cmake_settings(&default, &configured),
            patch_names: configured.patches.iter().map(|patch| patch.name()).collect(),
            default_reference,
            configured_reference: open_reference()?.with_profile(&configured).ok()?,
        })
    }
}

fn list_cmake_settings(default: &Profile, configured: &Profile) -> Vec<String> {
    let [default, configured] = [default, configured].map(|profile| toml::Table::try_from(profile).unwrap_or_default());
    let format_setting = |(key, variable): &(&str, &str)| {
        let value = match configured.get(*key).filter(|value| default.get(*key) != Some(value))? {
            toml::Value::Boolean(is_on) => {
                if *is_on {
                    "ON"
                } else {
                    "OFF"
                }
            }
            other => other.as_str()?,
        };
        Some(format!("{variable}={value}"))
    };
    CMAKE_VARIABLES.iter().filter_map(format_setting).collect()
}
