//! Takes each input through its phases, as far as the command asks.

use options::{Arg, Args, Opt as O, Warning};
use plan::DefaultRule;

use super::old_offload_driver::OffloadingActionBuilder;
use super::{ActionId, Graph, Kind, universal};
use crate::config::command_line::Mode;
use crate::pipeline::action::shader::add_steps;
use crate::pipeline::input::Input;
use crate::toolchain::{Device, DriverContext, Toolchain, ToolchainContext, Toolchains};
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language, Phase};
use crate::types::offload::{Model, OffloadMode, is_relocatable};

/// The earliest stop wins, and only its arguments are claimed.
const STOPS: &[(Phase, &[O])] = &[
    (Phase::Preprocess, &[O::E]),
    (Phase::Preprocess, &[O::_SLASH_EP]),
    (Phase::Preprocess, &[O::M, O::MM]),
    (Phase::Preprocess, &[O::_SLASH_P]),
    (Phase::Precompile, &[O::_precompile]),
    (Phase::Precompile, &[O::_precompile_reduced_bmi]),
    (Phase::Precompile, &[O::extract_api]),
    (Phase::Precompile, &[O::fmodule_header, O::fmodule_header_EQ]),
    (Phase::Compile, &[O::fsyntax_only]),
    (Phase::Compile, &[O::print_supported_cpus]),
    (Phase::Compile, &[O::print_enabled_extensions]),
    (Phase::Compile, &[O::module_file_info]),
    (Phase::Compile, &[O::verify_pch]),
    (Phase::Compile, &[O::rewrite_objc]),
    (Phase::Compile, &[O::rewrite_legacy_objc]),
    (Phase::Compile, &[O::_analyze]),
    (Phase::Compile, &[O::emit_ast]),
    (Phase::Backend, &[O::S]),
    (Phase::Assemble, &[O::c]),
];

pub fn get_final_phase(args: &Args, mode: Mode) -> Phase {
    if mode == Mode::Cpp {
        return Phase::Preprocess;
    }
    STOPS.iter().find(|(_, ids)| args.has(*ids)).map_or(Phase::Link, |stop| stop.0)
}

/// Builds the graph. Arguments that turn out not to apply are taken out of `args`.
pub fn build(driver: &DriverContext, toolchains: &Toolchains, args: &mut Args, inputs: &[Input]) -> Graph {
    let toolchain = &*toolchains.default;
    let architectures = toolchain
        .base()
        .triple
        .is_macho()
        .then(|| universal::get_architectures(&ToolchainContext::new(driver, toolchain, args)));
    let mut graph = Graph::default();
    if inputs.is_empty() && !crate::pipeline::query::prints_banner(args) {
        driver.diagnostics.error("no input files");
        return graph;
    }

    drop_conflicting_outputs(driver, args, inputs.len());
    drop_conflicting_headers(driver, args, inputs.len());
    if get_final_phase(args, driver.config.mode) == Phase::Link {
        prepare_link(driver, toolchain, args);
    }
    let context = &ToolchainContext::new(driver, toolchain, args);
    let last = get_final_phase(args, driver.config.mode);
    let mut builder =
        Builder { context, toolchains, graph: &mut graph, last, devices: None, device_assembly: Vec::new() };
    for input in inputs {
        if input.kind.phases()[0] > last {
            warn_of_unused_input(context, input, last);
        } else if last >= Phase::Compile && args.has(O::_SLASH_Yc) {
            builder.add_cl_precompiled_header(input);
        }
    }
    if last == Phase::Link && !inputs.is_empty() && inputs.iter().all(|input| input.kind == FileType::Object) {
        args.claim([O::CompileOnly_Group, O::cl_compile_Group]);
    }
    builder.add_inputs(inputs);
    builder.replace_with_listing();

    add_steps(context, &mut graph);
    args.claim(O::cl_ignored_Group);
    if let Some(architectures) = architectures {
        universal::bind(context, &mut graph, &architectures);
    }
    graph
}

fn drop_conflicting_outputs(driver: &DriverContext, args: &mut Args, inputs: usize) {
    for opt in [O::_SLASH_Fo, O::_SLASH_Fa] {
        if let Some(arg) =
            args.last(opt).filter(|arg| inputs > 1 && !arg.value().is_empty() && !arg.value().ends_with('/'))
        {
            driver.diagnostics.error(format!(
                "cannot specify '{}{}' when compiling multiple source files",
                arg.spelling(),
                arg.value()
            ));
            args.remove(opt);
        }
    }
    if let Some(arg) = args.last(O::_SLASH_o).filter(|arg| arg.value().is_empty()) {
        driver.diagnostics.error(format!("argument to '{}' is missing (expected 1 value)", arg.spelling()));
        args.remove(O::_SLASH_o);
    }
}

fn drop_conflicting_headers(driver: &DriverContext, args: &mut Args, inputs: usize) {
    if let (Some(create), Some(used)) = (args.value(O::_SLASH_Yc), args.value(O::_SLASH_Yu))
        && create != used
    {
        let text = "support for '/Yc' and '/Yu' with different filenames not implemented yet; flags ignored";
        driver.diagnostics.warn(Warning::ClangClPch, text);
        args.remove([O::_SLASH_Yc, O::_SLASH_Yu]);
    }
    if inputs > 1 && args.has(O::_SLASH_Yc) {
        let text = "support for '/Yc' with more than one source file not implemented yet; flag ignored";
        driver.diagnostics.warn(Warning::ClangClPch, text);
        args.remove(O::_SLASH_Yc);
    }
    if get_final_phase(args, driver.config.mode) == Phase::Preprocess || args.has(O::_SLASH_Y_) {
        args.remove([O::_SLASH_Fp, O::_SLASH_Yc, O::_SLASH_Yu]);
    }
    if args.has(O::include_pch) && args.has(O::ignore_pch) {
        args.remove(O::include_pch);
    }
}

fn prepare_link(driver: &DriverContext, toolchain: &dyn Toolchain, args: &mut Args) {
    let triple = &toolchain.base().triple;
    if let Some(origin) = args.peek(O::hipstdpar).map(Arg::origin) {
        args.extend([O::hip_link, O::frtlib_add_rpath].map(|opt| Arg::flag(opt, origin)));
        args.claim(O::frtlib_add_rpath);
    }
    if args.has(O::emit_llvm) && !args.has(O::hip_link) && !triple.is_spirv() {
        driver.diagnostics.error("-emit-llvm cannot be used when linking");
    }
    let uses_lld = || args.value(O::fuse_ld_EQ).is_some_and(|linker| linker.to_ascii_lowercase().starts_with("lld"));
    if triple.is_windows_msvc() && driver.config.lto.is_some() && !uses_lld() {
        driver.diagnostics.error("LTO requires -fuse-ld=lld");
    }
    if !args.has(O::dumpdir) {
        let image = args.value([O::o, O::_SLASH_o]).unwrap_or("a");
        args.push(Arg::new(O::dumpdir, [format!("{image}-")], DefaultRule::DumpDirectory));
        args.claim(O::dumpdir);
    }
}

fn warn_of_unused_input(context: &ToolchainContext, Input { kind, arg }: &Input, last: Phase) {
    if arg.is_claimed() {
        return;
    }
    arg.claim();
    if context.args.has(O::Qunused_arguments) {
        return;
    }
    let first = kind.phases()[0];
    let text = if context.config.mode == Mode::Cpp {
        format!("{arg}: '{}' input unused in cpp mode", first.name())
    } else if first == Phase::Compile && last == Phase::Preprocess {
        format!("{arg}: previously preprocessed input")
    } else {
        format!("{arg}: '{}' input unused", first.name())
    };
    context.diagnostics.warn(Warning::UnusedCommandLineArgument, text);
}

pub(super) struct Builder<'a> {
    pub context: &'a ToolchainContext<'a>,
    toolchains: &'a Toolchains,
    pub graph: &'a mut Graph,
    pub last: Phase,
    devices: Option<Vec<Device>>,
    /// The devices' assembly for the current input, which is bundled with the host's.
    pub device_assembly: Vec<ActionId>,
}

impl Builder<'_> {
    pub fn get_devices(&mut self) -> &[Device] {
        self.devices.get_or_insert_with(|| {
            let devices = self
                .context
                .driver
                .offloading
                .get()
                .map(|offloading| {
                    crate::pipeline::offload_targets::list_devices(offloading, self.context, self.toolchains)
                })
                .unwrap_or_default();
            self.graph.architectures = devices.iter().map(|device| device.arch_name().to_owned()).collect();
            devices
        })
    }

    /// The new driver works the devices out again for each source, and repeats its errors.
    pub fn take_devices(&mut self) -> Vec<Device> {
        self.get_devices();
        self.devices.take().unwrap_or_default()
    }

    pub fn add_input(&mut self, Input { kind, arg }: &Input) -> ActionId {
        let id = self.graph.add(Kind::Input(arg.clone()), *kind, Vec::new());
        let offloading = self.context.driver.offloading.get().filter(|_| kind.is_source());
        self.graph.actions[id.0].cuid =
            offloading.and_then(|offloading| offloading.cuid.of(self.context.config, self.context.args, arg.value()));
        id
    }

    fn add_cl_precompiled_header(&mut self, input: &Input) {
        if !input.kind.is_source()
            || input.kind.is_objc()
            || input.kind.is_opencl()
            || self.context.driver.model().is_some()
        {
            self.context.refuse("'/Yc' on a file that is not plain C or C++");
        }
        let language = input.kind.language().filter(|language| matches!(language, Language::C | Language::Cxx));
        let header = language.map_or(input.kind, FileType::Header);
        let start = self.add_input(&Input { kind: header, arg: input.arg.clone() });
        let root = header.phases().iter().fold(start, |current, &phase| self.add_phase(phase, current, None));
        self.graph.roots.push(root);
    }

    /// One job reads all the headers whose interface is extracted.
    fn add_api_header(&mut self, input: &Input, header: ActionId) {
        if input.kind.language() == Some(Language::CxxModule) {
            self.context.refuse("extracting the interface of a C++ module");
        }
        let Some(&root) = self.graph.roots.iter().find(|&&root| self.graph[root].step() == Some(Step::ExtractApi))
        else {
            let root = self.graph.add_step(Step::ExtractApi, FileType::ApiInformation, header);
            return self.graph.roots.push(root);
        };
        if self.context.config.save_temps.is_some() || !input.kind.is_source() {
            self.context.refuse("extracting an interface from several preprocessed headers");
        }
        self.graph.actions[root.0].inputs.push(header);
    }

    fn add_inputs(&mut self, inputs: &[Input]) {
        let (context, packages) = (self.context, self.context.driver.uses_new_driver(self.context.args));
        let mut offload_builder = context
            .driver
            .model()
            .filter(|_| !packages && !self.get_devices().is_empty())
            .map(|model| OffloadingActionBuilder::new(self, model));
        if context.driver.model() == Some(Model::Cuda) {
            self.get_devices();
        }

        if matches!(context.driver.model(), Some(Model::Hip | Model::Cuda)) && !packages {
            context.args.claim([O::S, O::emit_llvm]);
        }
        if !packages {
            context.args.claim([O::gpu_bundle_output, O::no_gpu_bundle_output]);
        }
        if context.driver.model() != Some(Model::Hip) && !packages {
            self.emits_relocatable(
                is_relocatable(context.args),
                OffloadMode::from_args(context.args) == OffloadMode::Device,
            );
        }
        let mut linked = Vec::new();
        for input in inputs {
            self.add_phases(input, offload_builder.as_mut(), &mut linked);
        }
        let devices = offload_builder
            .as_mut()
            .filter(|_| self.last == Phase::Link)
            .map(|offload_builder| offload_builder.link(self))
            .unwrap_or_default();
        if linked.is_empty() {
            return self.graph.roots.extend(devices);
        }
        linked.extend(devices.last());
        let step = match context.args.has(O::emit_static_lib) {
            true => Step::Archive,
            false => {
                if packages || context.args.has(O::offload_link) {
                    Step::WrappedLink
                } else {
                    Step::Link
                }
            }
        };
        let stays_bitcode = step == Step::Link && context.triple.is_spirv() && context.args.has(O::emit_llvm);
        let image = self.graph.add(
            Kind::Step(step),
            if stays_bitcode { FileType::LlvmBitcode } else { FileType::Image },
            linked,
        );
        match offload_builder {
            _ if step == Step::WrappedLink => self.mark_host(image),
            Some(offload_builder) => self.graph.actions[image.0].offload_kind = offload_builder.get_link_offload_kind(),
            None => {}
        }
        self.graph.roots.push(image);
    }

    /// Takes one input as far as the link, or else makes what it ends as an output.
    fn add_phases(
        &mut self,
        input: &Input,
        mut offload_builder: Option<&mut OffloadingActionBuilder>,
        linked: &mut Vec<ActionId>,
    ) {
        let phases = &input.kind.phases()[..input.kind.phases().partition_point(|&phase| phase <= self.last)];
        let Some(&last) = phases.last() else { return };
        let first = self.add_input(input);
        let mut host =
            Some(offload_builder.as_mut().map_or(first, |offload_builder| offload_builder.start(self, input, first)));
        for &phase in phases {
            let Some(mut current) = host.filter(|&current| self.graph[current].output != FileType::Nothing) else {
                break;
            };
            if let Some(offload_builder) = &mut offload_builder {
                host = offload_builder.advance(self, current, phase, last);
                let Some(joined) = host else { break };
                current = joined;
            }
            if phase == Phase::Link {
                offload_builder.as_ref().inspect(|offload_builder| offload_builder.mark(self, current));
                let args = self.context.args;
                let is_requested = !(self.context.config.command_line.args.has(O::hip_link) && args.has(O::emit_llvm))
                    && OffloadMode::from_args(args) != OffloadMode::Device;

                linked.extend(host.take().filter(|_| is_requested));
                break;
            }
            if phase == Phase::Precompile && self.context.args.has(O::extract_api) {
                return self.add_api_header(input, current);
            }
            let next = self.add_phase(phase, current, None);
            host = Some(if next != current && self.context.driver.uses_new_driver(self.context.args) {
                self.add_packaged_devices(input, next)
            } else {
                next
            });
        }
        match (offload_builder, host) {
            (Some(offload_builder), _) => offload_builder.finish(self, host),
            (None, Some(mut root)) => {
                if !self.device_assembly.is_empty() {
                    let parts = self.device_assembly.drain(..).chain([root]).collect();
                    root = self.graph.add(Kind::Step(Step::Bundle), self.graph[root].output, parts);
                }
                self.mark_host(root);
                self.graph.roots.push(root);
            }
            (None, None) => {}
        }
    }

    /// A request for a list of CPUs or extensions becomes the one job that prints it.
    fn replace_with_listing(&mut self) {
        for opt in [O::print_supported_cpus, O::print_supported_extensions, O::print_enabled_extensions] {
            let Some(arg) = self.context.args.last(opt) else { continue };
            let triple = self.context.triple;
            let lists_extensions = triple.is_riscv() || triple.is_aarch64();
            let known = match opt {
                O::print_supported_extensions => lists_extensions || triple.is_arm_or_thumb(),
                O::print_enabled_extensions => lists_extensions,
                _ => true,
            };
            if !known {
                return self
                    .context
                    .diagnostics
                    .error(format!("option '--{}' cannot be specified on this target", opt.name()));
            }
            self.context.args.claim(O::INPUT);
            let input = self.add_input(&Input { kind: FileType::Source(Language::C), arg: arg.clone() });
            self.graph.roots = vec![self.graph.add_step(Step::Precompile, FileType::Nothing, input)];
        }
    }
}
