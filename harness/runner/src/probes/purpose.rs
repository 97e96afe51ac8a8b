//! Why a driver probed a path, as far as the path tells.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Cuda,
    Rocm,
    Gcc,
    VisualStudio,
    Configuration,
    Distribution,
    Programs,
    Headers,
    Libraries,
    Arguments,
    Other,
    /// The dynamic loader's, the C library's, and the driver's search for itself.
    Start,
}

const CUDA: [&str; 10] = [
    "cuda",
    "nvidia gpu computing toolkit",
    "nvidia-cuda-toolkit",
    "nvvm",
    "nvcc",
    "ptxas",
    "fatbinary",
    "cuda.h",
    "libdevice.10.bc",
    "nvptx-arch",
];
const ROCM: [&str; 9] =
    ["rocm", "amdgcn", "hip", ".hipversion", "hipconfig", "hipcc", "rocminfo", "amdgpu-arch", "hip_runtime.h"];

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "CUDA",
            Self::Rocm => "ROCm",
            Self::Gcc => "GCC installation",
            Self::VisualStudio => "Visual Studio and the Windows SDK",
            Self::Configuration => "Configuration files",
            Self::Distribution => "Distribution",
            Self::Programs => "Programs",
            Self::Headers => "Headers",
            Self::Libraries => "Libraries and start files",
            Self::Arguments => "Inputs and outputs",
            Self::Other => "Other",
            Self::Start => "Starting up",
        }
    }

    /// `rest` is the part of a path that the driver chose. Whole names are matched: `libicudata.so` has "cuda" in it.
    pub(super) fn from_path(rest: &Path) -> Self {
        let names: Vec<_> = rest.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
        let last = names.last().map_or("", String::as_str);
        let has = |expected: &[&str]| names.iter().any(|name| expected.contains(&name.as_str()));
        let has_versioned = |stem: &str| {
            let versions = names.iter().filter_map(|name| name.strip_prefix(stem));
            versions.into_iter().any(|version| version.starts_with(|first: char| first.is_ascii_digit()))
        };
        let ends = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
        match () {
            () if has(&ROCM) || has_versioned("rocm-") => Self::Rocm,
            () if has(&CUDA) || has_versioned("cuda-") || ends(&["-ptxas", "ptxas.exe"]) => Self::Cuda,
            () if ends(&[".cfg"]) => Self::Configuration,
            () if has(&["etc"]) && ends(&["release", "_version"]) || last == "os-release" => Self::Distribution,
            () if has(&["vc", "windows kits", "cl.exe", "link.exe"]) => Self::VisualStudio,
            () if has(&["include", "sys-include"]) => Self::Headers,
            () if has(&["gcc", "gcc-cross", "rh", "env.d"]) && !has(&["bin"]) => Self::Gcc,
            () if has(&["bin", "sbin"]) && !has(&[".."]) => Self::Programs,
            () if ends(&[".a", ".o", ".so", ".lib"]) || names.iter().any(|name| name.starts_with("lib")) => {
                Self::Libraries
            }
            () => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_names_decide() {
        let check = |path: &str, expected| assert_eq!(Purpose::from_path(Path::new(path)), expected, "{path}");
        check("/usr/local/cuda-8.0", Purpose::Cuda);
        check("/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v8.0", Purpose::Cuda);
        check("/opt/rocm-6.2.0/bin/.hipVersion", Purpose::Rocm);
        check("/usr/lib/libicudata.so", Purpose::Libraries);
        check("/ship/barracuda/cuda-notes", Purpose::Other);
        check("nvptx64-nvidia-cuda.cfg", Purpose::Configuration);
    }
}
