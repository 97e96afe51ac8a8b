//! The state that all toolchains of one run share: the configuration, the output sink and the lazy detectors.

use std::cell::OnceCell;

use options::{Args, Diagnostics, Opt as O};
use plan::Origin;
use release::Behavior;
use triple::Triple;

use crate::config::driver_config::DriverConfig;
use crate::config::sink::{OutputSink, Temporary};
use crate::detect::cuda::CudaInstallation;
use crate::detect::distribution::Distribution;
use crate::detect::rocm::Rocm;
use crate::toolchain::Offloading;
use crate::types::offload::Model;
use crate::types::path;

pub struct DriverContext<'a> {
    pub config: &'a DriverConfig<'a>,
    pub sink: &'a OutputSink,
    pub diagnostics: &'a Diagnostics,
    /// Set once the inputs are classified.
    pub offloading: OnceCell<Offloading>,
    distribution: OnceCell<Distribution>,
    cuda: OnceCell<CudaInstallation>,
    rocm: OnceCell<Rocm>,
}

impl<'a> DriverContext<'a> {
    pub fn new(config: &'a DriverConfig<'a>, sink: &'a OutputSink) -> Self {
        let (offloading, distribution, cuda, rocm) = Default::default();
        Self { config, sink, diagnostics: &sink.diagnostics, offloading, distribution, cuda, rocm }
    }

    pub fn model(&self) -> Option<Model> {
        self.offloading.get().map(|offloading| offloading.model)
    }

    /// Whether device code is packaged into the host's objects, and linked by the linker wrapper.
    pub fn uses_new_driver(&self, args: &Args) -> bool {
        if self.config.has(Behavior::HipUsesNewOffloadDriver) {
            return args.flag(O::offload_new_driver, O::no_offload_new_driver, self.model().is_some()).value;
        }
        matches!(self.model(), Some(Model::OpenMp | Model::Sycl))
            || args.enabled(O::foffload_via_llvm, O::fno_offload_via_llvm).is_some()
            || args.flag(O::offload_new_driver, O::no_offload_new_driver, self.model() == Some(Model::Cuda)).value
    }

    /// The CUDA installation, detected on first use.
    pub fn cuda(&self) -> &CudaInstallation {
        self.cuda.get_or_init(|| CudaInstallation::detect(self.config, &self.config.host_triple))
    }

    /// The ROCm installation, detected on first use.
    pub fn detect_rocm(&self, triple: &Triple) -> &Rocm {
        self.rocm.get_or_init(|| Rocm::detect(self.config)).as_found_for(self.config, self.diagnostics, triple)
    }

    pub fn distribution(&self) -> Distribution {
        *self.distribution.get_or_init(|| Distribution::detect(self.config.host))
    }

    /// The origin of an argument that is present because `path` exists.
    pub fn record_probe(&self, path: &str) -> Origin {
        let mut found_paths = self.sink.found_paths.borrow_mut();
        found_paths.push(path.to_owned());
        Origin::Probe(found_paths.len() as u32 - 1)
    }

    /// A new name in the temporary directory. The file is created only if the jobs are executed.
    pub fn allocate_temporary_file(&self, prefix: &str, suffix: &str) -> String {
        self.allocate_temporary_file_in(None, prefix, suffix)
    }

    pub fn allocate_temporary_file_in(&self, directory: Option<String>, prefix: &str, suffix: &str) -> String {
        let dot = if suffix.is_empty() { "" } else { "." };
        self.allocate_temporary(directory, prefix, &[dot, suffix].concat(), Temporary::File)
    }

    /// A file between two commands of one tool, which `-save-temps` keeps.
    pub fn allocate_intermediate_file(&self, stem: &str, suffix: &str) -> String {
        if self.config.save_temps.is_some() {
            format!("{stem}.{suffix}")
        } else {
            self.allocate_temporary_file(stem, suffix)
        }
    }

    pub fn allocate_temporary_directory(&self, prefix: &str) -> String {
        self.allocate_temporary(None, prefix, "", Temporary::Directory)
    }

    fn allocate_temporary(
        &self,
        directory: Option<String>,
        prefix: &str,
        suffix: &str,
        kind: fn(String) -> Temporary,
    ) -> String {
        let host = self.config.host;
        let directory =
            directory.or_else(|| ["TMPDIR", "TMP", "TEMP", "TEMPDIR"].into_iter().find_map(|name| host.variable(name)));
        if let Some(directory) = directory.as_ref().filter(|directory| !host.is_directory(directory)) {
            self.diagnostics.refuse(format!("the temporary directory '{directory}', which does not exist"));
        }
        let mut temporaries = self.sink.temporaries.borrow_mut();
        let number = host.entropy().wrapping_add(temporaries.len() as u32) & 0xff_ffff;
        let path = path::join([directory.as_deref().unwrap_or("/tmp"), &format!("{prefix}-{number:06x}{suffix}")]);
        temporaries.push(kind(path.clone()));
        path
    }
}
