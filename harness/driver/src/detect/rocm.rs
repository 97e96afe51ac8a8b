//! Finds ROCm's HIP runtime.

use std::cell::{Cell, OnceCell};

use options::{Arg, Diagnostics, Opt as O, number};
use triple::{Triple, Version};

use crate::config::driver_config::DriverConfig;
use crate::types::path;

pub struct Rocm {
    /// The last candidate, if none held a runtime.
    pub directory: String,
    /// Those of the last candidate that exists.
    pub libraries: String,
    pub has_runtime: bool,
    pub version: (u32, u32),
    patch: String,
    invalid_version: [Cell<Option<Arg>>; 2],
    candidates: OnceCell<Vec<(String, bool)>>,
    /// Whether the runtime's directory was looked for, and not named.
    is_searched: bool,
    has_listed: [Cell<bool>; 2],
}

/// The directories that may be ROCm's. One that the user named needs no version file.
fn get_candidates(config: &DriverConfig) -> Vec<(String, bool)> {
    let (args, root) = (&config.command_line.args, &config.sysroot);
    let named = args.value(O::rocm_path_EQ).filter(|directory| !directory.is_empty()).map(str::to_owned);
    match named.or_else(|| config.host.variable("ROCM_PATH").filter(|directory| !directory.is_empty())) {
        Some(directory) => vec![(directory, true)],
        None => {
            let real = config.host.real_path(&config.installation.executable).unwrap_or_default();
            let mut homes = vec![config.installation.directory.as_str(), path::parent(&real)];
            homes.dedup();
            let mut prefixes: Vec<&str> = homes.iter().map(|home| path::parent(home)).collect();
            prefixes.dedup();
            let version = |name: &String| Version::parse(&name["rocm-".len()..].replace('-', ".")).unwrap_or_default();
            let releases =
                config.host.list(&format!("{root}/opt")).into_iter().filter(|name| name.starts_with("rocm-"));
            let latest = releases.reduce(|best, next| if version(&next) > version(&best) { next } else { best });
            let local = homes
                .iter()
                .map(|home| find_around_compiler(home))
                .chain(prefixes)
                .chain([&*config.resource_dir])
                .map(str::to_owned);
            let system = ["opt/rocm".to_owned()]
                .into_iter()
                .chain(latest.map(|name| format!("opt/{name}")))
                .chain(["usr/local".into(), "usr".into()]);
            local
                .chain(system.map(|directory| format!("{root}/{directory}")))
                .map(|directory| (directory, false))
                .collect()
        }
    }
}

/// ROCm's own compiler is in `bin`, `llvm/bin` or `lib/llvm/bin`.
fn find_around_compiler(directory: &str) -> &str {
    fn above(directory: &str, applies: fn(&str) -> bool) -> Option<&str> {
        applies(path::file_name(directory)).then(|| path::parent(directory))
    }
    let prefix = above(path::parent(directory), |name| name == "bin").unwrap_or(path::parent(directory));
    above(prefix, |name| name == "llvm" || name.starts_with("aomp"))
        .map_or(prefix, |outer| above(outer, |name| name == "lib").unwrap_or(outer))
}

impl Rocm {
    pub fn detect(config: &DriverConfig) -> Self {
        let (args, host) = (&config.command_line.args, config.host);
        args.claim([O::rocm_path_EQ, O::print_rocm_search_dirs, O::rocm_device_lib_path_EQ, O::hipstdpar_path_EQ]);
        args.claim([O::hipstdpar_thrust_path_EQ, O::hipstdpar_prim_path_EQ]);
        let named = args.value(O::hip_path_EQ).filter(|directory| !directory.is_empty()).map(str::to_owned);
        let named = named.or_else(|| host.variable("HIP_PATH").filter(|directory| !directory.is_empty()));
        let mut rocm = Self {
            directory: String::new(),
            libraries: String::new(),
            has_runtime: false,
            version: (3, 5),
            patch: "0".into(),
            invalid_version: Default::default(),
            candidates: OnceCell::new(),
            is_searched: named.is_none(),
            has_listed: Default::default(),
        };
        let stated = args.last(O::hip_version_EQ);
        if let Some(arg) = stated {
            let mut parts = arg.value().split('.');
            let [major, minor] = [(); 2].map(|()| parts.next().and_then(number::any_radix::<u32>));
            if major.is_none() {
                rocm.invalid_version.iter().for_each(|offload_kind| offload_kind.set(Some(arg.clone())));
            }
            rocm.version = (major.unwrap_or(u32::MAX), minor.or(major.map(|_| 0)).unwrap_or(u32::MAX));
            rocm.patch = parts.next().filter(|patch| !patch.is_empty()).unwrap_or("0").to_owned();
        }
        let directories = named.map_or_else(
            || rocm.candidates.get_or_init(|| get_candidates(config)).clone(),
            |directory| vec![(directory, true)],
        );
        for (directory, is_named) in directories {
            rocm.directory = directory;
            if rocm.directory.is_empty() || !host.exists(&rocm.directory) {
                continue;
            }
            rocm.libraries = path::join([&rocm.directory, "lib"]);
            let above = (rocm.directory != format!("{}/usr/local", config.sysroot))
                .then(|| path::join([path::parent(&rocm.directory), "share/hip/version"]));
            let files = [
                Some(path::join([&rocm.directory, "share/hip/version"])),
                above,
                Some(path::join([&rocm.directory, "bin/.hipVersion"])),
            ];
            let mut texts = files.into_iter().flatten().filter_map(|file| host.read_text(&file));
            if texts.any(|text| stated.is_some() || rocm.read_version(&text).is_some()) || is_named {
                rocm.has_runtime = true;
                break;
            }
        }
        rocm
    }

    fn read_version(&mut self, text: &str) -> Option<()> {
        let value =
            |key: &str| text.lines().rev().find_map(|line| line.trim_end().strip_prefix(key)?.strip_prefix('='));
        self.version =
            (number::any_radix(value("HIP_VERSION_MAJOR")?)?, number::any_radix(value("HIP_VERSION_MINOR")?)?);
        self.patch = value("HIP_VERSION_PATCH").unwrap_or("0").to_owned();
        Some(())
    }

    /// The host and the GPU each look for ROCm when they first need it, and each rejects a bad version then.
    pub fn as_found_for(&self, config: &DriverConfig, diagnostics: &Diagnostics, triple: &Triple) -> &Self {
        let invalid = self.invalid_version[usize::from(triple.is_gpu())].take();
        invalid.inspect(|arg| diagnostics.report_invalid_value(arg, arg.value()));
        if self.is_searched {
            self.get_candidates_for(config, diagnostics, triple);
        }
        self
    }

    /// Under `-print-rocm-search-dirs`, each side also lists them the first time that it asks.
    pub fn get_candidates_for(
        &self,
        config: &DriverConfig,
        diagnostics: &Diagnostics,
        triple: &Triple,
    ) -> &[(String, bool)] {
        let found = self.candidates.get_or_init(|| get_candidates(config));
        let is_requested = config.command_line.args.has(O::print_rocm_search_dirs);
        if is_requested && !self.has_listed[usize::from(triple.is_gpu())].replace(true) {
            found
                .iter()
                .for_each(|(directory, _)| diagnostics.text(format!("ROCm installation search path: {directory}")));
        }
        found
    }

    pub fn describe(&self, out: &Diagnostics) {
        if self.has_runtime {
            out.text(format!(
                "Found HIP installation: {}, version {}.{}.{}",
                self.directory, self.version.0, self.version.1, self.patch
            ));
        }
    }
}
