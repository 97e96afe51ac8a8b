//! Finds the CUDA toolkit.

use std::cell::RefCell;

use options::{Args, Diagnostics, Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Triple;

use crate::config::driver_config::DriverConfig;
use crate::config::host_paths::search_path;
use crate::detect::cuda_gpu::{CudaVersion, Gpu};
use crate::detect::distribution::Distribution;
use crate::types::offload::should_link_offload_libraries;
use crate::types::path;

const OLD_RELEASES: [&str; 3] = ["8.0", "7.5", "7.0"];

#[derive(Default)]
pub struct CudaInstallation {
    pub is_valid: bool,
    /// Like `release`, that of the last candidate if none was valid.
    pub directory: String,
    pub release: Option<CudaVersion>,
    /// The names of the files in `nvvm/libdevice` that can be used.
    libdevice: Vec<String>,
    knows_cuda_13: bool,
    /// The GPUs that have already been reported as not fitting the release.
    reported: RefCell<Vec<String>>,
}

/// Each directory, and whether it must have libdevice even when that is not requested.
fn get_candidates(config: &DriverConfig, system: &Triple) -> Vec<(String, bool)> {
    let (args, root) = (&config.command_line.args, &config.sysroot);
    if let Some(directory) = args.value(O::cuda_path_EQ) {
        return vec![(directory.to_owned(), false)];
    }
    if system.is_windows() {
        return OLD_RELEASES
            .map(|release| (format!("{root}/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v{release}"), false))
            .into();
    }
    let ptxas = (!args.has(O::cuda_path_ignore_env))
        .then(|| config.host.real_path(&search_path(config.host, "ptxas")?))
        .flatten();
    let beside_ptxas = ptxas.as_deref().map(path::parent).filter(|directory| path::file_name(directory) == "bin");
    let mut default = vec![format!("{root}/usr/local/cuda")];
    default.extend(OLD_RELEASES.map(|release| format!("{root}/usr/local/cuda-{release}")));
    default.extend(
        matches!(Distribution::detect(config.host), Distribution::Debian | Distribution::Ubuntu)
            .then(|| format!("{root}/usr/lib/cuda")),
    );
    beside_ptxas
        .map(|directory| (path::parent(directory).to_owned(), true))
        .into_iter()
        .chain(default.into_iter().map(|directory| (directory, false)))
        .collect()
}

fn get_header_release(header: &str, knows_cuda_13: bool) -> Option<CudaVersion> {
    let value = |line: &str| {
        let rest = ["#", "define", "CUDA_VERSION"]
            .iter()
            .try_fold(line, |rest, argument| rest.trim_start().strip_prefix(argument))?
            .trim_start();
        rest[..rest.find(|character: char| !character.is_ascii_digit()).unwrap_or(rest.len())].parse().ok()
    };
    header.lines().find_map(value).map(|value| CudaVersion::from_header(value, knows_cuda_13))
}

impl CudaInstallation {
    /// Looks where `system` keeps its toolkits.
    pub fn detect(config: &DriverConfig, system: &Triple) -> Self {
        let (host, requested, mut found) =
            (config.host, should_link_offload_libraries(&config.command_line.args), Self::default());
        found.knows_cuda_13 = config.has(Behavior::Cuda13);
        for (directory, strict) in get_candidates(config, system) {
            let has = |name: &str| host.exists(&format!("{directory}/{name}"));
            found.directory.clone_from(&directory);
            if directory.is_empty()
                || !host.exists(&directory)
                || !has("include")
                || !has("bin")
                || ((requested || strict) && !has("nvvm/libdevice"))
            {
                continue;
            }
            let shared = has("nvvm/libdevice/libdevice.10.bc");
            let stated = host
                .read_text(&format!("{directory}/include/cuda.h"))
                .and_then(|header| get_header_release(&header, found.knows_cuda_13));
            let release =
                *found.release.insert(stated.unwrap_or(if shared { CudaVersion::NEW } else { CudaVersion(70) }));
            found.libdevice = match release >= CudaVersion(90) {
                true => shared.then(|| "libdevice.10.bc".to_owned()).into_iter().collect(),
                false => host.list(&format!("{directory}/nvvm/libdevice")),
            };
            found.libdevice.retain(|name| name.starts_with("libdevice.") && name.ends_with(".bc"));
            found.is_valid = !requested || !found.libdevice.is_empty();
            if found.is_valid {
                break;
            }
        }
        found
    }

    pub fn describe(&self, out: &Diagnostics) {
        if let Some(release) = self.release.filter(|_| self.is_valid) {
            out.text(format!("Found CUDA installation: {}, version {release}", self.directory));
        }
    }

    fn get_latest_version(&self) -> CudaVersion {
        if self.knows_cuda_13 { CudaVersion(132) } else { CudaVersion::LATEST }
    }

    pub fn warn_if_too_new(&self, out: &Diagnostics) {
        let text = match self.release.filter(|_| self.is_valid) {
            Some(CudaVersion::NEW) => {
                format!(
                    "CUDA version is newer than the latest partially supported version {}",
                    self.get_latest_version()
                )
            }
            Some(version) if version == self.get_latest_version() => {
                format!("CUDA version {version} is only partially supported")
            }
            _ => return,
        };
        out.warn(Warning::UnknownCudaVersion, text);
    }

    pub fn check_supports(&self, name: &str, args: &Args, diagnostics: &Diagnostics) {
        let is_requested = !args.has(O::no_cuda_version_check);
        let Some((gpu, release)) = Gpu::find_named(name).zip(self.release).filter(|_| is_requested) else {
            return;
        };
        let mut reported = self.reported.borrow_mut();
        if !(gpu.first..=gpu.last).contains(&release) && !reported.iter().any(|old| old == name) {
            reported.push(name.to_owned());
            diagnostics.error(format!(
                "GPU arch {name} is supported by CUDA versions between {} and {} (inclusive), but installation at {} is {release}; use \
                 '--cuda-path' to specify a different CUDA install, pass a different GPU arch with '--cuda-gpu-arch', or pass \
                 '--no-cuda-version-check'",
                gpu.first, gpu.last, self.directory
            ));
        }
    }

    /// Before CUDA 9, each family of GPUs had its own file.
    pub fn get_libdevice(&self, gpu: &str) -> Option<String> {
        let family = match (self.release?, gpu) {
            (CudaVersion(90..), _) => Gpu::find_named(gpu).filter(|gpu| gpu.number() >= 300).map(|_| "10")?,
            (_, "sm_20" | "sm_21" | "sm_32") => "compute_20",
            (CudaVersion(80), "sm_50" | "sm_52" | "sm_53") => "compute_50",
            (_, "sm_30" | "sm_50" | "sm_52" | "sm_53" | "sm_60" | "sm_61" | "sm_62") => "compute_30",
            (_, "sm_35" | "sm_37") => "compute_35",
            _ => return None,
        };
        let name = self.libdevice.iter().rfind(|name| name.split('.').nth(1) == Some(family))?;
        Some(format!("{}/nvvm/libdevice/{name}", self.directory))
    }

    pub fn add_sdk_version_args(&self, job_args: &mut ArgList) {
        let release = self.release.map(|release| release.min(self.get_latest_version()));
        job_args.extend(release.map(|release| format!("-target-sdk-version={release}")), DefaultRule::CudaInstallation);
    }

    pub fn add_variadics_args(&self, job_args: &mut ArgList) {
        job_args.push_if(
            "-fcuda-allow-variadic-functions",
            (self.release >= Some(CudaVersion(90))).then_some(DefaultRule::CudaInstallation),
        );
    }

    pub fn add_host_args(&self, job_args: &mut ArgList) {
        self.add_sdk_version_args(job_args);
        self.add_variadics_args(job_args);
    }
}
