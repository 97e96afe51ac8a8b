//! The new offloading driver: each device's code is packaged into the host's object, for the link to finish.

use options::Opt as O;
use release::Behavior;

use super::build::Builder;
use super::{ActionId, Kind};
use crate::pipeline::input::Input;
use crate::toolchain::{Device, OffloadKind};
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Phase};
use crate::types::offload::{Model, OffloadMode, is_relocatable};

impl Builder<'_> {
    /// Once `host` has been compiled, compiles `input` for each device and joins the results to it.
    pub(super) fn add_packaged_devices(&mut self, input: &Input, host: ActionId) -> ActionId {
        let (context, offload_mode) = (self.context, OffloadMode::from_args(self.context.args));
        if offload_mode == OffloadMode::Host || !input.kind.is_source() {
            return host;
        }
        let (is_hip, device_only) = (context.driver.model() == Some(Model::Hip), offload_mode == OffloadMode::Device);
        let whole_hip = is_hip && !is_relocatable(context.args);
        let stops_at_object = is_hip && self.emits_relocatable(!whole_hip, device_only);
        let compiles = self.graph[host].step() == Some(Step::Compile);
        if !compiles && self.last != Phase::Preprocess {
            return host;
        }
        let bundles = context.args.enabled(O::gpu_bundle_output, O::no_gpu_bundle_output).is_some();
        let is_offloaded =
            |model| matches!(model, Model::OpenMp | Model::Sycl) || input.kind.is_cuda() || input.kind.is_hip();
        if !context.driver.model().is_some_and(is_offloaded) {
            if device_only && context.triple.is_gpu() {
                context.refuse("leaving out the host's side of a compile for a GPU");
            }
            return if device_only && !bundles && !whole_hip {
                self.graph.add_offload(None, Vec::new(), FileType::Nothing)
            } else {
                host
            };
        }
        let devices = self.take_devices();
        if devices.is_empty() {
            return host;
        }
        let is_default_for_hip = context.config.has(Behavior::HipUsesNewOffloadDriver);
        if !is_default_for_hip {
            context.args.claim([O::use_spirv_backend, O::no_use_spirv_backend]);
        }
        let mut outputs = Vec::new();
        for device in devices {
            let mut output = self.add_device_phases(input, host, &device);
            if whole_hip
                && device_only
                && !stops_at_object
                && (matches!(self.graph[output].output, FileType::Object | FileType::LtoBitcode)
                    || (device.is_translated()
                        && self.graph[output].output == FileType::LlvmBitcode
                        && (self.last == Phase::Link
                            || (self.last == Phase::Assemble && !context.args.has(O::emit_llvm)))))
            {
                output = self.graph.add_step(Step::Link, FileType::Image, output);
            }
            outputs.push((output, device));
        }
        let all_are = |builder: &Self, test: &dyn Fn(FileType) -> bool| {
            outputs.iter().all(|(output, _)| test(builder.graph[*output].output))
        };
        let by_default = !(is_default_for_hip && context.args.has(O::no_gpu_bundle_output))
            && whole_hip
            && device_only
            && all_are(self, &|kind| kind == FileType::Image);
        if device_only && !by_default && !bundles {
            return self.graph.add_offload(None, outputs, FileType::Nothing);
        }
        let emits_assembly =
            is_default_for_hip && whole_hip && context.args.has(O::S) && !context.args.has(O::emit_llvm);
        if emits_assembly && !device_only && outputs.iter().all(|(_, device)| device.triple().is_amdgpu()) {
            self.device_assembly =
                outputs.into_iter().map(|(output, device)| self.graph.bind(output, device)).collect();
            return host;
        }
        let embeds = compiles && all_are(self, &|kind| kind != FileType::Nothing);
        let joined = self.join(&outputs, is_relocatable(context.args), device_only);
        match device_only {
            true => self.graph.add_offload(None, vec![joined], FileType::Nothing),
            false => {
                self.graph.add_offload(Some(host), if embeds { vec![joined] } else { outputs }, self.graph[host].output)
            }
        }
    }

    /// Whether HIP's device code is to stop at an object file.
    pub(super) fn emits_relocatable(&self, relocatable: bool, device_only: bool) -> bool {
        let requested = self.context.args.enabled(O::fhip_emit_relocatable, O::fno_hip_emit_relocatable).is_some();
        if requested && relocatable {
            self.context.diagnostics.error("option '-fhip-emit-relocatable' cannot be specified with '-fgpu-rdc'");
        }
        if requested && !device_only {
            self.context
                .diagnostics
                .error("option '-fhip-emit-relocatable' cannot be specified without '--offload-device-only'");
        }
        let shows_misuse = !device_only && self.context.args.peek_has([O::ccc_print_phases, O::ccc_print_bindings]);
        if requested
            && self.context.driver.model().is_some()
            && (shows_misuse || self.context.config.offload_lto.is_some())
        {
            self.context.refuse("'-fhip-emit-relocatable' with LTO, or the phases of its misuse");
        }
        requested
    }

    fn add_device_phases(&mut self, input: &Input, host: ActionId, device: &Device) -> ActionId {
        let (mut current, last) = (self.add_input(input), self.last);
        for &phase in input.kind.phases().iter().filter(|&&phase| phase <= last && phase != Phase::Link) {
            if self.graph[current].output == FileType::Nothing {
                break;
            }
            current = self.add_phase(phase, current, Some(device));
            let compiled = |id: ActionId| self.graph[id].step() == Some(Step::Compile);
            // OpenMP's device compile reads the host's IR to learn what to offload.
            if device.model == Model::OpenMp
                && compiled(current)
                && compiled(host)
                && self.graph[host].output != FileType::Nothing
            {
                if last == Phase::Compile {
                    self.context.refuse("the front end's output for an OpenMP device, on which clang crashes,");
                }
                self.graph.keep_separate(host);
                current = self.graph.add_offload(Some(host), vec![(current, device.clone())], self.graph[host].output);
            }
        }
        current
    }

    /// The one file that holds every device's code.
    fn join(&mut self, outputs: &[(ActionId, Device)], relocatable: bool, device_only: bool) -> (ActionId, Device) {
        let any = outputs[0].1.with_arch(None);
        let wrap = |(output, device): &(ActionId, Device)| {
            let (kind, assembly) = (self.graph[*output].output, self.graph[*output].inputs[0]);
            let with_ptx = (device.model == Model::Cuda && kind == FileType::Object && !relocatable)
                .then(|| (assembly, device.clone()));
            self.graph.add_offload(None, [(*output, device.clone())].into_iter().chain(with_ptx).collect(), kind)
        };
        let parts: Vec<ActionId> = outputs.iter().map(wrap).collect();
        match any.model {
            Model::Cuda if !relocatable => {
                (self.graph.add(Kind::Step(Step::Link), FileType::CudaFatBinary, parts), any)
            }
            Model::Hip if !relocatable && device_only => {
                (self.graph.add(Kind::Step(Step::Link), FileType::HipFatBinary, parts), any)
            }
            model => {
                let package = self.graph.add(Kind::Step(Step::Package), FileType::Image, parts);
                match self.context.driver.offloading.get().filter(|_| model != Model::Hip || relocatable) {
                    Some(offloading) => (package, Device { toolchain: offloading.host.clone(), ..any }),
                    None => (self.graph.add_step(Step::WrappedLink, FileType::HipFatBinary, package), any),
                }
            }
        }
    }

    pub(super) fn mark_host(&mut self, id: ActionId) {
        if let Some(model) = self.context.driver.model() {
            self.graph.assign(id, &OffloadKind::Host(model));
        }
    }
}
