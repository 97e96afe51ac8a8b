//! Offloading: compiling one source for the host and for devices, as CUDA, HIP and OpenMP do.

use std::rc::Rc;

use triple::Triple;

use crate::config::cuid::CuidMode;
use crate::toolchain::{Toolchain, ToolchainContext};
use crate::types::offload::Model;

#[derive(Clone)]
pub struct Device {
    pub model: Model,
    pub toolchain: Rc<dyn Toolchain>,
    /// `None` for a step that serves every architecture.
    pub arch: Option<String>,
}

impl Device {
    pub fn triple(&self) -> &Triple {
        &self.toolchain.base().triple
    }

    /// Whether the device takes HIP or CUDA as SPIR-V, which is made from bitcode at the link.
    pub fn is_translated(&self) -> bool {
        self.triple().is_spirv() && matches!(self.model, Model::Hip | Model::Cuda)
    }

    pub fn arch_name(&self) -> &str {
        self.arch.as_deref().unwrap_or_default()
    }

    pub fn with_arch(&self, arch: Option<&str>) -> Self {
        Self { arch: arch.map(str::to_owned), ..self.clone() }
    }
}

/// Whom an action works for.
#[derive(Clone, Default)]
pub enum OffloadKind {
    #[default]
    None,
    Host(Model),
    Device(Device),
}

impl OffloadKind {
    pub fn model(&self) -> Option<Model> {
        match self {
            Self::None => None,
            Self::Host(model) | Self::Device(Device { model, .. }) => Some(*model),
        }
    }

    pub fn device(&self) -> Option<&Device> {
        if let Self::Device(device) = self { Some(device) } else { None }
    }

    pub fn device_model(&self) -> Option<Model> {
        self.device().map(|device| device.model)
    }

    /// Whether the source is CUDA or HIP, on either side.
    pub fn is_gpu_language(&self) -> bool {
        matches!(self.model(), Some(Model::Cuda | Model::Hip))
    }

    /// Whether this compiles CUDA or HIP for the GPU.
    pub fn is_gpu_language_device(&self) -> bool {
        self.is_gpu_language() && self.device().is_some()
    }
}

/// The lines of `-v` about CUDA and ROCm.
pub fn describe_toolkits(context: &ToolchainContext) {
    context.driver.cuda().describe(context.diagnostics);
    context.get_rocm().describe(context.diagnostics);
}

pub struct Offloading {
    pub model: Model,
    pub host: Rc<dyn Toolchain>,
    pub toolchains: Vec<Rc<dyn Toolchain>>,
    pub cuid: CuidMode,
}

impl OffloadKind {
    /// What tells this side's files from the others' when they are kept.
    pub fn get_file_infix(&self, triple: &Triple) -> String {
        format!("-{}-{}", self.device_model().map_or("host", Model::name), triple::normalize(triple.as_str()))
    }
}
