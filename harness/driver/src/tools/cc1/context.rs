//! The context in which the arguments of one cc1 job are built.

use std::cell::{Cell, OnceCell};

use options::{Arg, Args, Diagnostics, Opt as O};
use release::Behavior;
use triple::Triple;

use crate::config::driver_config::DriverConfig;
use crate::toolchain::{DriverContext, JobContext, Toolchain, ToolchainContext};
use crate::tools::pic;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::file_type::FileType;
use crate::types::objc_runtime::ObjCRuntime;

/// A job, and the facts that more than one topic needs. Each is worked out where clang first needs it,
/// because that is where its errors appear.
pub struct Cc1Context<'a> {
    pub job: &'a JobContext<'a>,
    pub context: &'a ToolchainContext<'a>,
    // The most used fields of `context`.
    pub driver: &'a DriverContext<'a>,
    pub config: &'a DriverConfig<'a>,
    pub diagnostics: &'a Diagnostics,
    pub toolchain: &'a dyn Toolchain,
    pub args: &'a Args,
    pub triple: &'a Triple,
    pub effective: &'a Triple,
    position: OnceCell<pic::Position>,
    sanitizers: OnceCell<SanitizerArgs>,
    pub objc_runtime: OnceCell<ObjCRuntime>,
    /// Whether anything so far calls for frame descriptions: exceptions, unwind tables or debug information.
    pub describes_frames: Cell<bool>,
}

impl<'a> Cc1Context<'a> {
    pub fn new(job_context: &'a JobContext<'a>) -> Self {
        let (position, sanitizers, objc_runtime, describes_frames) = Default::default();
        let JobContext { ref context, driver, config, diagnostics, toolchain, args, triple, effective, .. } =
            *job_context;
        Self {
            job: job_context,
            context,
            driver,
            config,
            diagnostics,
            toolchain,
            args,
            triple,
            effective,
            position,
            sanitizers,
            objc_runtime,
            describes_frames,
        }
    }

    pub fn position(&self) -> &pic::Position {
        self.position.get_or_init(|| pic::get_position(self.context))
    }

    pub fn sanitizers(&self) -> &SanitizerArgs {
        self.sanitizers.get_or_init(|| SanitizerArgs::parse(self.context))
    }

    pub fn kind(&self) -> FileType {
        self.job.input().kind
    }

    /// `-mkernel` or `-fapple-kext`.
    pub fn kernel(&self) -> Option<&Arg> {
        self.args.last([O::mkernel, O::fapple_kext])
    }

    /// Whether the code is for MSVC's ABI, or will be linked with code that is.
    pub fn is_msvc(&self) -> bool {
        self.triple.is_windows_msvc()
            || ((self.job.offload_kind.is_gpu_language_device() || self.has_aux_triple())
                && self.config.host_triple.is_windows_msvc())
    }

    /// Whether the toolchain is a GPU toolchain with a host, in a release that treats all of those alike.
    pub fn has_aux_triple(&self) -> bool {
        self.config.has(Behavior::OffloadAuxTripleEverywhere) && self.toolchain.device_host().is_some()
    }
}
