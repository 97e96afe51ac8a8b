//! What every toolchain has: a triple, defaults and search paths.

use std::cell::{Cell, OnceCell};

use options::Args;
use triple::Triple;

use crate::toolchain::DriverContext;
use crate::toolchain::runtime::{get_system_directory_name, get_target_directory};
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindLibrary};
use crate::types::path;

pub struct Base {
    pub triple: Triple,
    pub defaults: Defaults,
    /// Where programs are looked for, before `PATH`.
    pub program_paths: Vec<String>,
    /// Where start files are looked for. The linker gets each as `-L`.
    pub file_paths: Vec<String>,
    /// Where compiler-rt is looked for.
    pub library_paths: Vec<String>,
    /// The system's directory under the resource directory's `lib`.
    pub system_directory: String,
    pub(super) cxx_library: OnceCell<CxxLibrary>,
    pub(super) runtime_library: OnceCell<RuntimeLibrary>,
    pub(super) unwind_library: OnceCell<UnwindLibrary>,
    pub integrated_backend: OnceCell<bool>,
    /// The sanitizer arguments are read for each job, and their errors reported for the first.
    pub sanitizers_checked: Cell<bool>,
    /// The GPU architectures and arguments for which an unsupported sanitizer has been reported.
    pub sanitizer_reports: std::cell::RefCell<Vec<(String, plan::Origin)>>,
}

impl Base {
    pub fn new(driver: &DriverContext, args: &Args, triple: Triple, defaults: Defaults) -> Self {
        let system_directory = get_system_directory_name(&triple).to_owned();
        let runtimes = path::join([&driver.config.resource_dir, "lib"]);
        let library_paths = get_target_directory(driver, &triple, &runtimes).into_iter().collect();
        let beside_driver =
            get_target_directory(driver, &triple, &path::join([&driver.config.installation.directory, "..", "lib"]));
        let by_architecture = Self::get_architecture_directories(driver, &triple)
            .into_iter()
            .filter_map(|directory| driver.config.filter_existing(directory));
        let file_paths = beside_driver.into_iter().chain(by_architecture).collect();
        // Every toolchain asks at once whether RTTI is on, so none of these is ever unused.
        args.claim([options::Opt::mkernel, options::Opt::fapple_kext, options::Opt::fno_rtti, options::Opt::frtti]);
        args.claim([options::Opt::fexceptions, options::Opt::fno_exceptions]);
        Self {
            triple,
            defaults,
            program_paths: Vec::new(),
            file_paths,
            library_paths,
            system_directory,
            cxx_library: OnceCell::new(),
            runtime_library: OnceCell::new(),
            unwind_library: OnceCell::new(),
            integrated_backend: OnceCell::new(),
            sanitizers_checked: Cell::new(false),
            sanitizer_reports: Default::default(),
        }
    }

    /// Where runtimes built for just this architecture may be.
    pub fn get_architecture_directories(driver: &DriverContext, triple: &Triple) -> [String; 2] {
        [
            path::join([&driver.config.resource_dir, "lib", triple.as_str()]),
            path::join([&driver.config.resource_dir, "lib", get_system_directory_name(triple), triple.arch().name()]),
        ]
    }

    pub fn add_file_path_if_present(&mut self, driver: &DriverContext, directory: String) {
        self.file_paths.extend(driver.config.filter_existing(directory));
    }
}
