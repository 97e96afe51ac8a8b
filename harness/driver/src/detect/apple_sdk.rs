//! What an Apple SDK says of itself.

use std::collections::BTreeMap;

use options::{Diagnostics, Warning};
use serde::Deserialize;
use triple::{Triple, Version};

use crate::types::apple_target::Platform;
use crate::types::path;

#[derive(Clone, Debug, Default)]
pub struct Sdk {
    pub version: Version,
    /// The system that it is for, if it says.
    pub platform: Option<Platform>,
    pub settings_path: Option<String>,
    pub display_name: String,
    /// Empty if they are unknown.
    pub supported_triples: Vec<Triple>,
    to_catalyst: BTreeMap<Version, Version>,
    from_catalyst: BTreeMap<Version, Version>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Settings {
    version: String,
    #[serde(default)]
    canonical_name: String,
    maximum_deployment_target: String,
    display_name: Option<String>,
    supported_targets: Option<BTreeMap<String, SupportedTarget>>,
    #[serde(default)]
    version_map: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SupportedTarget {
    #[serde(rename = "Archs")]
    architectures: Vec<String>,
    #[serde(rename = "LLVMTargetTripleSys")]
    system: String,
    #[serde(rename = "LLVMTargetTripleEnvironment")]
    environment: String,
}

impl Settings {
    fn list_supported_triples(&self) -> Vec<Triple> {
        let Some(targets) = &self.supported_targets else {
            return list_legacy_triples(self.canonical_name.split(char::is_numeric).next().unwrap_or_default());
        };
        let list = |target: &SupportedTarget| {
            let names = target
                .architectures
                .iter()
                .map(|arch| format!("{arch}-apple-{}-{}", target.system, target.environment));
            names.map(Triple::new).collect::<Vec<_>>()
        };
        targets.values().flat_map(list).collect()
    }
}

/// The triples of an SDK that does not list them, by its lowercase platform name.
pub fn list_legacy_triples(platform_name: &str) -> Vec<Triple> {
    let (architectures, system) = match platform_name {
        "macosx" => ("x86_64", "macosx"),
        "driverkit" => ("x86_64", "driverkit"),
        "iphoneos" => ("armv7 armv7s arm64", "ios"),
        "iphonesimulator" => ("x86_64", "ios-simulator"),
        "appletvos" => ("arm64", "tvos"),
        "appletvsimulator" => ("x86_64", "tvos-simulator"),
        "watchos" => ("armv7k arm64_32", "watchos"),
        "watchsimulator" => ("x86_64", "watchos-simulator"),
        _ => return Vec::new(),
    };
    architectures.split(' ').map(|arch| Triple::new(format!("{arch}-apple-{system}"))).collect()
}

/// The name of the SDK that `directory` is in, such as `MacOSX15.0`.
pub fn get_name(directory: &str) -> &str {
    directory.rsplit('/').find_map(|part| part.strip_suffix(".sdk")).unwrap_or_default()
}

/// A name may start with a prefix, as in `Custom.iPhoneOS13.0`.
pub fn without_prefix(name: &str) -> &str {
    name.split_once('.').map_or("", |(_, rest)| rest)
}

/// Where below an SDK the system is. Only DriverKit's own SDK keeps it in a directory.
pub fn get_system_directory(triple: &Triple, sdk: Option<&Sdk>) -> &'static str {
    let is_local = sdk.and_then(|sdk| sdk.platform).is_none_or(|platform| platform == Platform::DriverKit);
    if triple.is_driverkit() && is_local { "System/DriverKit" } else { "" }
}

impl Sdk {
    /// For an SDK that is known by its directory's name alone.
    pub fn of_version(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    pub fn read(host: &dyn host::Host, directory: &str, diagnostics: &Diagnostics) -> Option<Self> {
        let settings_path = path::join([directory, "SDKSettings.json"]);
        let sdk =
            Self::parse(&host.read_text(&settings_path)?).map(|sdk| Self { settings_path: Some(settings_path), ..sdk });
        if sdk.is_none() {
            diagnostics.warn(
                Warning::DarwinSdkSettings,
                "SDK settings were ignored as 'SDKSettings.json' could not be parsed",
            );
        }
        sdk
    }

    fn parse(text: &str) -> Option<Self> {
        let settings: Settings = serde_json::from_str(text).ok()?;
        Version::parse(&settings.maximum_deployment_target)?;
        let map = |name: &str| {
            let pairs = settings.version_map.get(name).into_iter().flatten();
            pairs.map(|(from, to)| Version::parse(from).zip(Version::parse(to))).collect::<Option<_>>()
        };
        Some(Self {
            version: Version::parse(&settings.version)?,
            platform: Platform::ALL
                .into_iter()
                .find(|platform| settings.canonical_name.starts_with(&platform.family().to_ascii_lowercase())),
            settings_path: None,
            display_name: settings.display_name.clone().unwrap_or_else(|| settings.canonical_name.clone()),
            supported_triples: settings.list_supported_triples(),
            to_catalyst: map("macOS_iOSMac")?,
            from_catalyst: map("iOSMac_macOS")?,
        })
    }

    /// This SDK's version as Catalyst counts, if the SDK can say.
    pub fn catalyst_version(&self) -> Option<Version> {
        let first = Version::new(13, 1);
        (!self.to_catalyst.is_empty())
            .then(|| translate(&self.to_catalyst, self.version.without_build(), first).unwrap_or(first))
    }

    /// The release of macOS that goes with a release of Catalyst.
    pub fn get_native_version(&self, catalyst: Version) -> Option<Version> {
        translate(&self.from_catalyst, catalyst, Version::new(10, 15))
    }
}

fn translate(map: &BTreeMap<Version, Version>, key: Version, lowest: Version) -> Option<Version> {
    let known = *map.first_key_value()?.0..=*map.last_key_value()?.0;
    match known.contains(&key) {
        true => map.get(&key).or_else(|| map.get(&Version::major(key.major))).copied(),
        false => (key < *known.start()).then_some(lowest),
    }
}
