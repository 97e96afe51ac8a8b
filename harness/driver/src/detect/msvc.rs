//! Finds Visual C++ and the Windows SDK, from the command line and the environment.

use host::Host;
use options::{Args, Diagnostics, Opt as O};
use triple::{Arch, Version};

use crate::config::driver_config::DriverConfig;
use crate::types::path;

/// Visual C++'s own tools, headers and libraries. With none found, paths are relative, as clang leaves them.
#[derive(Default)]
pub struct Tools {
    pub directory: String,
    /// The layout of Visual Studio 2017 and later.
    modern: bool,
}

impl Tools {
    pub fn find(config: &DriverConfig, args: &Args, diagnostics: &Diagnostics) -> Self {
        let (host, version) = (config.host, args.value(O::_SLASH_vctoolsversion));
        let (named, root) = (args.value(O::_SLASH_vctoolsdir), args.value(O::_SLASH_winsysroot));
        let in_root = root.map(|root| {
            let parent = path::join([root, "VC/Tools/MSVC"]);
            path::join([&parent, &version.map_or_else(|| get_highest_version(host, &parent), str::to_owned)])
        });
        if let Some(directory) = in_root.or(named.map(str::to_owned)).or_else(|| host.variable("VCToolsInstallDir")) {
            return Self { directory, modern: true };
        }
        if let Some(directory) = host.variable("VCINSTALLDIR") {
            return Self { directory, modern: false };
        }
        let has_tools =
            |directory: &str| ["cl.exe", "link.exe"].iter().all(|tool| host.exists(&path::join([directory, tool])));
        if let Some(directory) = host
            .variable("PATH")
            .unwrap_or_default()
            .split(':')
            .find(|directory| !directory.is_empty() && has_tools(directory))
        {
            diagnostics.refuse(format!("the Visual C++ on PATH at '{directory}'"));
        }
        Self::default()
    }

    fn get_architecture(&self, arch: Arch) -> &'static str {
        if self.modern { get_sdk_architecture(arch) } else { get_legacy_architecture(arch) }
    }

    pub fn get_programs(&self, arch: Arch) -> String {
        path::join([&self.directory, if self.modern { "bin/Hostx64" } else { "bin" }, self.get_architecture(arch)])
    }

    /// `part` is empty, or `atlmfc`.
    pub fn get_libraries(&self, part: &str, arch: Arch) -> String {
        path::join([&self.directory, part, "lib", self.get_architecture(arch)])
    }

    pub fn get_headers(&self, part: &str) -> String {
        path::join([&self.directory, part, "include"])
    }

    /// Since Visual Studio 2015, the C library is part of the SDK.
    pub fn uses_universal_runtime(&self, host: &dyn Host) -> bool {
        !host.exists(&path::join([&self.get_headers(""), "stdlib.h"]))
    }
}

pub struct Sdk {
    pub directory: String,
    pub major: u32,
    pub version: String,
}

impl Sdk {
    pub fn find(host: &dyn Host, args: &Args) -> Option<Self> {
        let requested =
            args.value(O::_SLASH_winsdkversion).and_then(Version::parse).filter(|version| !version.is_empty());
        let named = args.value(O::_SLASH_winsdkdir);
        let in_root = args.value(O::_SLASH_winsysroot).map(|root| {
            let kits = path::join([root, "Windows Kits"]);
            path::join([
                &kits,
                &requested.map_or_else(|| get_highest_version(host, &kits), |version| version.major.to_string()),
            ])
        });
        let directory = in_root.or(named.map(str::to_owned))?;
        let version = requested.map_or_else(
            || get_highest_version(host, &path::join([&directory, "Include"])),
            |version| version.to_string(),
        );
        Some(Self {
            major: requested.map_or(if version.is_empty() { 0 } else { 10 }, |version| version.major),
            directory,
            version,
        })
    }

    pub fn get_headers(&self, part: &str) -> String {
        path::join([&self.directory, "Include", &self.version, part])
    }

    pub fn get_libraries(&self, part: &str, arch: Arch) -> Option<String> {
        let name = get_sdk_architecture(arch);
        match (part, self.major, arch) {
            ("ucrt", ..) | (_, 8.., _) => {
                (!name.is_empty()).then(|| path::join([&self.directory, "Lib", &self.version, part, name]))
            }
            (.., Arch::X86) => Some(path::join([&self.directory, "Lib"])),
            (.., Arch::X86_64) => Some(path::join([&self.directory, "Lib/x64"])),
            _ => None,
        }
    }
}

/// The directory of the Debug Interface Access SDK, if the command names one.
pub fn get_dia_sdk(args: &Args) -> Option<String> {
    let arg = args.last([O::_SLASH_diasdkdir, O::_SLASH_winsysroot])?;
    Some(path::join([arg.value(), if arg.is(O::_SLASH_winsysroot) { "DIA SDK" } else { "" }]))
}

fn get_highest_version(host: &dyn Host, parent: &str) -> String {
    let directories = host.list(parent).into_iter().filter(|name| host.is_directory(&path::join([parent, name])));
    directories.filter_map(|name| Some((Version::parse(&name)?, name))).max().map(|(_, name)| name).unwrap_or_default()
}

fn get_sdk_architecture(arch: Arch) -> &'static str {
    match arch {
        Arch::X86 => "x86",
        Arch::X86_64 => "x64",
        other => get_legacy_architecture(other),
    }
}

pub fn get_legacy_architecture(arch: Arch) -> &'static str {
    match arch {
        Arch::X86_64 => "amd64",
        Arch::Arm | Arch::Thumb => "arm",
        Arch::AArch64 => "arm64",
        _ => "",
    }
}
