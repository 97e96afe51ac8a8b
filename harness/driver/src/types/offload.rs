//! The offloading programming models, and the flags that every layer reads for them.

use options::{Args, Opt as O};
use triple::{Arch, Os, Triple};

/// A command uses one programming model at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Model {
    Cuda,
    Hip,
    OpenMp,
    Sycl,
}

impl Model {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::OpenMp => "openmp",
            Self::Sycl => "sycl",
        }
    }
}

/// Which sides the command requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffloadMode {
    Host,
    Device,
    Both,
}

impl OffloadMode {
    pub fn from_args(args: &Args) -> Self {
        match args.last([O::offload_host_only, O::offload_device_only, O::offload_host_device]).map(|arg| arg.opt()) {
            Some(O::offload_host_only) => Self::Host,
            Some(O::offload_device_only) => Self::Device,
            _ => Self::Both,
        }
    }
}

/// Whether device code is left for the link to put together.
pub fn is_relocatable(args: &Args) -> bool {
    args.enabled(O::fgpu_rdc, O::fno_gpu_rdc).is_some()
}

pub fn should_include_offload_headers(args: &Args) -> bool {
    args.flag(O::offload_inc, O::no_offload_inc, true).value
}

pub fn should_link_offload_libraries(args: &Args) -> bool {
    args.flag(O::offloadlib, O::no_offloadlib, true).value
}

/// A GPU's triple may be given by its architecture alone.
pub fn get_openmp_triple(text: &str) -> Triple {
    let triple = Triple::new(text);
    match triple.arch() {
        _ if triple.vendor() != triple::Vendor::Unknown && triple.os() != Os::Unknown => triple,
        Arch::Nvptx => Triple::new("nvptx-nvidia-cuda"),
        Arch::Nvptx64 => Triple::new("nvptx64-nvidia-cuda"),
        Arch::AmdGcn => Triple::new("amdgcn-amd-amdhsa"),
        _ => triple,
    }
}
