//! The old offloading driver, HIP's default: the devices go through each phase in step with the host.

use options::Opt as O;
use release::Behavior;

use super::build::Builder;
use super::{ActionId, Kind};
use crate::pipeline::input::Input;
use crate::toolchain::{Device, OffloadKind};
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language, Phase};
use crate::types::offload::{Model, OffloadMode, is_relocatable};
use crate::types::path;

pub struct OffloadingActionBuilder {
    model: Model,
    devices: Vec<Device>,
    offload_mode: OffloadMode,
    relocatable: bool,
    stops_at_object: bool,
    /// `--gpu-bundle-output` or its negation.
    bundles: Option<bool>,
    /// Whether the input at hand has device code.
    active: bool,
    ever_active: bool,
    /// The latest action for each device, until they are joined or linked.
    current: Vec<ActionId>,
    joined: Option<ActionId>,
    /// For each device, what it links.
    linked: Vec<Vec<ActionId>>,
}

impl OffloadingActionBuilder {
    pub fn new(builder: &mut Builder, model: Model) -> Self {
        let args = builder.context.args;
        let (offload_mode, relocatable) = (OffloadMode::from_args(args), is_relocatable(args));
        let stops_at_object =
            model == Model::Hip && builder.emits_relocatable(relocatable, offload_mode == OffloadMode::Device);
        let bundles =
            (model == Model::Hip).then(|| args.last([O::gpu_bundle_output, O::no_gpu_bundle_output])).flatten();
        let bundles = if stops_at_object { Some(false) } else { bundles.map(|arg| arg.is(O::gpu_bundle_output)) };
        let mut devices = builder.get_devices().to_vec();
        if model == Model::Hip {
            devices.sort_by(|left, right| left.arch.cmp(&right.arch));
        }
        if devices.iter().any(|device| device.triple() != devices[0].triple()) {
            builder.context.refuse("several device triples without '--offload-new-driver'");
        }
        let linked = vec![Vec::new(); devices.len()];
        Self {
            model,
            devices,
            offload_mode,
            relocatable,
            stops_at_object,
            bundles,
            active: false,
            ever_active: false,
            current: Vec::new(),
            joined: None,
            linked,
        }
    }

    /// Starts the devices on `input`, and returns the host's first action.
    pub fn start(&mut self, builder: &mut Builder, input: &Input, host: ActionId) -> ActionId {
        let extension = path::extension(input.arg.value());
        let bundled = match input.kind {
            _ if self.model != Model::Hip || !input.arg.is(O::INPUT) => false,
            FileType::Object => self.relocatable && matches!(extension, ".o" | ".obj"),
            kind => kind == FileType::Preprocessed(Language::Hip) || !kind.is_source(),
        };
        self.active = bundled || matches!(input.kind, FileType::Source(Language::Cuda | Language::Hip));
        self.ever_active |= self.active;
        if bundled {
            let parts = builder.graph.add(Kind::Unbundle(self.devices.clone()), input.kind, vec![host]);
            self.current = vec![parts; self.devices.len()];
            return parts;
        }
        if self.active && self.offload_mode != OffloadMode::Host {
            self.current = self.devices.iter().map(|_| builder.add_input(input)).collect();
        }
        host
    }

    /// Takes the devices through `phase`. Returns the action that the host goes on from, if it goes on.
    pub fn advance(&mut self, builder: &mut Builder, host: ActionId, phase: Phase, last: Phase) -> Option<ActionId> {
        if !self.active || self.current.is_empty() {
            return Some(host);
        }
        let device_only = self.offload_mode == OffloadMode::Device;
        let done = if self.model == Model::Cuda {
            self.advance_cuda(builder, phase, last)
        } else {
            self.advance_hip(builder, phase, last)
        };
        match self.joined.take_if(|_| !device_only) {
            Some(binary) => Some(builder.graph.add_offload(
                Some(host),
                vec![(binary, self.devices[0].with_arch(None))],
                builder.graph[host].output,
            )),
            None => (!(done && device_only)).then_some(host),
        }
    }

    fn add_phase(&mut self, builder: &mut Builder, phase: Phase) {
        for (action, device) in self.current.iter_mut().zip(&self.devices) {
            *action = builder.add_phase(phase, *action, Some(device));
        }
    }

    fn add_link(&mut self, builder: &mut Builder) {
        self.current
            .iter_mut()
            .for_each(|action| *action = builder.graph.add_step(Step::Link, FileType::Image, *action));
    }

    /// Ties each device's action to its device.
    fn bind(&mut self, builder: &mut Builder) -> Vec<ActionId> {
        let actions = std::mem::take(&mut self.current).into_iter().zip(&self.devices);
        actions.map(|(action, device)| builder.graph.bind(action, device.clone())).collect()
    }

    /// Returns whether the devices have finished.
    fn advance_cuda(&mut self, builder: &mut Builder, phase: Phase, last: Phase) -> bool {
        if self.offload_mode != OffloadMode::Device && phase != Phase::Backend {
            if phase < Phase::Backend {
                self.add_phase(builder, phase);
            }
            return false;
        }
        let phases = [Phase::Preprocess, Phase::Compile, Phase::Backend, Phase::Assemble];
        phases.into_iter().filter(|each| (phase..=last).contains(each)).for_each(|each| self.add_phase(builder, each));
        if self.offload_mode != OffloadMode::Device && builder.graph[self.current[0]].step() == Some(Step::Assemble) {
            let both = std::mem::take(&mut self.current).into_iter().zip(&self.devices).flat_map(|(object, device)| {
                [object, builder.graph[object].inputs[0]].map(|action| builder.graph.bind(action, device.clone()))
            });
            let parts = both.collect();
            self.joined = Some(builder.graph.add(Kind::Step(Step::Link), FileType::CudaFatBinary, parts));
        }
        true
    }

    fn advance_hip(&mut self, builder: &mut Builder, phase: Phase, last: Phase) -> bool {
        let args = builder.context.args;
        if phase == Phase::Backend && !self.relocatable && !args.has(O::emit_llvm) && !args.has(O::S) {
            if builder.context.config.offload_lto.is_none() {
                if builder.context.config.has(Behavior::LtoModePerToolchain) {
                    // The default LTO mode does not apply to this step.
                    for (action, device) in self.current.iter_mut().zip(&self.devices) {
                        let output = if device.is_translated() { FileType::LlvmBitcode } else { FileType::ASSEMBLY };
                        *action = builder.graph.add_step(Step::Backend, output, *action);
                    }
                } else {
                    self.add_phase(builder, Phase::Backend);
                }
                self.add_phase(builder, Phase::Assemble);
            }
            if builder.context.config.offload_lto.is_some() || !self.stops_at_object {
                self.add_link(builder);
            }
            self.current = self.bind(builder);
            let is_bare = self.offload_mode == OffloadMode::Device && self.bundles == Some(false);
            if is_bare && args.peek_has([O::fsanitize_EQ, O::fsan_cov_Group]) {
                builder.context.refuse("sanitizers for code objects without a bundle");
            }
            if !self.stops_at_object && !is_bare {
                self.joined = Some(builder.graph.add(
                    Kind::Step(Step::Link),
                    FileType::HipFatBinary,
                    std::mem::take(&mut self.current),
                ));
            }
            return true;
        }
        if phase == Phase::Link {
            if !self.stops_at_object {
                self.linked.iter_mut().zip(self.current.drain(..)).for_each(|(inputs, action)| inputs.push(action));
            }
            return !self.stops_at_object;
        }
        self.add_phase(builder, phase);
        if self.offload_mode == OffloadMode::Device && phase == last && self.bundles == Some(true) {
            let parts = self.bind(builder);
            self.joined = Some(builder.graph.add(Kind::Step(Step::Bundle), builder.graph[parts[0]].output, parts));
        }
        phase == last || (self.stops_at_object && phase == Phase::Assemble)
    }

    /// Adds what is left of one input's actions to the outputs.
    pub fn finish(&mut self, builder: &mut Builder, mut host: Option<ActionId>) {
        let mut outputs = match self.joined.take() {
            Some(binary) => vec![builder.graph.bind(binary, self.devices[0].with_arch(Some("")))],
            None => self.bind(builder),
        };
        self.current.clear();
        let bundles = builder.context.args.flag(O::gpu_bundle_output, O::no_gpu_bundle_output, true).value;
        if let Some(local) = host.filter(|&local| {
            self.model == Model::Hip
                && bundles
                && builder.graph[local].output != FileType::Nothing
                && !outputs.is_empty()
        }) {
            outputs.push(local);
            host = Some(builder.graph.add(
                Kind::Step(Step::Bundle),
                builder.graph[local].output,
                std::mem::take(&mut outputs),
            ));
        }
        builder.graph.roots.extend(host.into_iter().chain(outputs));
        host.inspect(|&host| self.mark(builder, host));
    }

    pub fn mark(&self, builder: &mut Builder, host: ActionId) {
        if self.active {
            builder.graph.assign(host, &OffloadKind::Host(self.model));
        }
    }

    pub fn get_link_offload_kind(&self) -> OffloadKind {
        if self.ever_active { OffloadKind::Host(self.model) } else { OffloadKind::None }
    }

    /// Links each device's relocatable code, and joins the results.
    pub fn link(&mut self, builder: &mut Builder) -> Vec<ActionId> {
        if self.linked.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        let (to_bitcode, device_only) =
            (builder.context.args.has(O::emit_llvm), self.offload_mode == OffloadMode::Device);
        let kind = if to_bitcode { FileType::LlvmBitcode } else { FileType::Image };
        self.current =
            self.linked.drain(..).map(|inputs| builder.graph.add(Kind::Step(Step::Link), kind, inputs)).collect();
        let images = self.bind(builder);
        if to_bitcode || (device_only && self.bundles == Some(false)) {
            return images;
        }
        let joined = builder.graph.add(
            Kind::Step(Step::Link),
            if device_only { FileType::HipFatBinary } else { FileType::Object },
            images,
        );
        vec![builder.graph.bind(joined, self.devices[0].with_arch(None))]
    }
}
