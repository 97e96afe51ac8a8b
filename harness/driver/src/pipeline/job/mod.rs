//! Turns the graph of actions into commands.

mod output;
mod select;
mod unused;

use std::collections::HashMap;
use std::rc::Rc;

use options::{Arg, Opt as O};
use plan::DefaultRule;
use release::Behavior;
use select::Tool;

use crate::pipeline::action::{ActionId, Graph, Kind};
use crate::toolchain::{
    Bound, Command, Device, InputInfo, JobContext, OffloadKind, Source, ToolchainContext, Toolchains,
};
use crate::tools::offload::tools;
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;
use crate::types::offload::OffloadMode;

pub fn build(context: &ToolchainContext, toolchains: &Toolchains, graph: &Graph) -> Vec<Command> {
    let outputs = graph.roots.iter().map(|&root| match &graph[root].kind {
        Kind::Offload { .. } if graph[root].output == FileType::Nothing && !context.args.has(O::fsyntax_only) => {
            graph[root].inputs.len()
        }
        _ => usize::from(graph[root].output != FileType::Nothing),
    });
    let mut named = context.args.value(O::o);
    if named.is_some() && outputs.sum::<usize>() > 1 {
        context.diagnostics.error("cannot specify -o when generating multiple output files");
        named = None;
    }
    let mut architectures = context.args.peek_all(O::arch).map(Arg::value).filter(|_| context.triple.is_macho());
    let names_arch = architectures.next().is_some_and(|first| architectures.any(|other| other != first));
    let mut builder = Builder { context, toolchains, graph, done: HashMap::new(), commands: Vec::new() };
    let bound = toolchains.bind(&toolchains.default, None, None);
    for &root in &graph.roots {
        let joined_output = (graph[root].step() == Some(Step::Lipo))
            .then(|| named.unwrap_or_else(|| context.config.default_image_name()));
        builder.visit(root, &JobRequest { bound: &bound, is_final: true, names_arch, joined_output });
    }
    let mut commands: Vec<Command> = builder.commands.into_iter().map(|(_, command)| command).collect();
    if commands.len() > 1 || crate::pipeline::unmodeled::process_statistics(context.args, context.config.host) {
        commands.iter_mut().for_each(|command| command.job.in_process = false);
    }
    if context.config.has(Behavior::HipUsesNewOffloadDriver)
        && graph.architectures.iter().any(|arch| !arch.is_empty())
        && !commands.is_empty()
    {
        context.args.claim(O::offload_jobs_EQ);
    }
    unused::report(context, &commands, !graph.roots.is_empty());
    commands
}

/// What the consumer of an action requires of it.
#[derive(Clone, Copy)]
struct JobRequest<'a> {
    bound: &'a Rc<Bound>,
    is_final: bool,
    /// Whether files are named for the architecture.
    names_arch: bool,
    joined_output: Option<&'a str>,
}

struct Builder<'a> {
    context: &'a ToolchainContext<'a>,
    toolchains: &'a Toolchains,
    graph: &'a Graph,
    done: HashMap<(ActionId, *const Bound), Vec<InputInfo>>,
    /// Each with the user's file that it works on.
    commands: Vec<(ActionId, Command)>,
}

impl<'a> Builder<'a> {
    /// Adds the commands that make `id`, once, and returns what they make.
    fn visit(&mut self, id: ActionId, request: &JobRequest) -> Vec<InputInfo> {
        self.visit_with(id, request, Vec::new())
    }

    /// `extras` are the files of the other side, for the job that makes `id` or else for its consumer.
    fn visit_with(&mut self, id: ActionId, request: &JobRequest, extras: Vec<InputInfo>) -> Vec<InputInfo> {
        let (action, key) = (&self.graph[id], (id, Rc::as_ptr(request.bound)));
        if let Some(input_infos) = self.done.get(&key) {
            return [input_infos.clone(), extras].concat();
        }
        let input_infos = match &action.kind {
            Kind::Input(arg) => return vec![self.create_input_info(id, arg)],
            Kind::BindArch(arch) => self.visit(
                action.inputs[0],
                &JobRequest { bound: &self.toolchains.for_architecture(self.context, arch), ..*request },
            ),
            Kind::Offload { has_host: false, devices } => self.visit_devices(&action.inputs, devices, request),
            Kind::Offload { .. } => {
                let others = self.visit_other_side(id, request);
                return self.visit_with(self.graph.get_local_input(id, request.bound.model.is_some()), request, others);
            }
            Kind::Unbundle(devices) => return self.unbundle(id, devices, request),
            Kind::Step(step) => vec![self.run(id, *step, request, extras)],
        };
        self.done.insert(key, input_infos.clone());
        input_infos
    }

    fn visit_devices(&mut self, inputs: &[ActionId], devices: &[Device], request: &JobRequest) -> Vec<InputInfo> {
        let visit = |(&input, device): (&ActionId, &Device)| {
            let bound = &self.toolchains.bind(&device.toolchain, device.arch.as_deref(), Some(device.model));
            self.visit(input, &JobRequest { bound, names_arch: device.arch.is_some(), ..*request })
        };
        inputs.iter().zip(devices).flat_map(visit).collect()
    }

    /// The devices' inputs of an action that joins both sides, or the host's when building for a device.
    fn visit_other_side(&mut self, id: ActionId, request: &JobRequest) -> Vec<InputInfo> {
        let (action, request) = (&self.graph[id], &JobRequest { is_final: false, ..*request });
        match (&action.kind, request.bound.model) {
            (Kind::Offload { has_host: true, devices }, None) => {
                self.visit_devices(&action.inputs[1..], devices, request)
            }
            (Kind::Offload { has_host: true, .. }, Some(_)) => {
                // With no host job to claim it, the host's IR is left named for the last device.
                let arch = self.graph.architectures.last().filter(|arch| {
                    !arch.is_empty() && OffloadMode::from_args(self.context.args) == OffloadMode::Device
                });
                let bound = &self.toolchains.bind(&self.toolchains.default, arch.map(String::as_str), None);
                self.visit(action.inputs[0], &JobRequest { bound, names_arch: arch.is_some(), ..*request })
            }
            _ => Vec::new(),
        }
    }

    fn create_input_info(&self, id: ActionId, arg: &Arg) -> InputInfo {
        arg.claim();
        let (source, base_input) = match arg.opt() {
            O::INPUT => (Source::File(arg.value().to_owned()), arg.value().to_owned()),
            _ => (Source::Option(arg.clone()), String::new()),
        };
        InputInfo { source, base_input, origin: arg.origin(), ..self.create_empty_input_info(id) }
    }

    fn create_empty_input_info(&self, id: ActionId) -> InputInfo {
        let (action, first) = (&self.graph[id], &self.graph[self.graph.get_base_input(id)]);
        let (offload_kind, cuid) = (action.offload_kind.clone(), first.cuid.clone());
        InputInfo {
            source: Source::Nothing,
            kind: action.output,
            base_input: String::new(),
            base_input_kind: first.output,
            offload_kind,
            cuid,
            origin: DefaultRule::OutputKind.into(),
        }
    }

    fn run(&mut self, id: ActionId, step: Step, request: &JobRequest, mut extras: Vec<InputInfo>) -> InputInfo {
        let mut output = self.create_empty_input_info(id);
        let untranslated = self.context.as_seen_by(&*request.bound.toolchain);
        let selection = select::select(&untranslated, self.graph, id);
        selection.joins.iter().for_each(|&join| extras.extend(self.visit_other_side(join, request)));
        let below = JobRequest {
            is_final: request.is_final && matches!(step, Step::Dsymutil | Step::VerifyDebugInfo | Step::VerifyPch),
            ..*request
        };
        let mut inputs: Vec<InputInfo> = selection.inputs.iter().flat_map(|&input| self.visit(input, &below)).collect();
        output.base_input = match output.kind {
            FileType::DebugSymbols => inputs[0].path().to_owned(),
            _ => inputs.iter().find(|input| input.file().is_some()).unwrap_or(&inputs[0]).base_input.clone(),
        };
        inputs.extend(extras);
        let context = request.bound.context(self.context);
        let effective =
            context.compute_effective_triple(if inputs.len() == 1 { inputs[0].kind } else { FileType::Nothing });
        let context = context.with_effective(&effective);
        if output.kind != FileType::Nothing {
            let has_offload_infix = output.offload_kind.device().is_some()
                || step == Step::Package
                || (output.offload_kind.model().is_some() && !request.is_final);
            let infix =
                if has_offload_infix { output.offload_kind.get_file_infix(context.effective) } else { String::new() };
            self.name(
                &mut output,
                step,
                request.is_final,
                request.names_arch.then(|| request.bound.arch.as_deref().unwrap_or_default()),
                &infix,
            );
        }
        let job = self.create_job_context(context, step, &inputs, &output, request);
        let host = output.offload_kind.device().map(|_| self.toolchains.bind(&self.toolchains.default, None, None));
        let host_context = host.as_ref().map(|host| host.context(self.context));
        let job = JobContext { host_context: host_context.as_ref(), is_final: request.is_final, ..job };
        let commands = if prints_bindings(&context) {
            print_binding(&job, selection.tool, std::slice::from_ref(&output))
        } else {
            build_commands(&job, selection.tool)
        };
        if commands.iter().any(|command| command.job.args.texts().next() == Some("-cc1as")) {
            let local = self.graph.get_base_input(id);
            let earlier = self.commands.iter_mut().filter(|(source, _)| *source == local);
            crate::tools::cc1as::name_object(&job, earlier.map(|(_, command)| command));
        }
        self.record(id, commands);
        output
    }

    fn record(&mut self, id: ActionId, commands: Vec<Command>) {
        self.commands.extend(commands.into_iter().map(|command| (self.graph.get_base_input(id), command)));
    }

    fn create_job_context<'t>(
        &self,
        toolchain_context: ToolchainContext<'t>,
        step: Step,
        inputs: &'t [InputInfo],
        output: &'t InputInfo,
        request: &JobRequest<'t>,
    ) -> JobContext<'t>
    where
        'a: 't,
    {
        let (outer, toolchains, architectures) = (self.context, self.toolchains, &self.graph.architectures);
        let ToolchainContext { driver, config, diagnostics, toolchain, args, triple, effective, .. } =
            toolchain_context;
        JobContext {
            context: toolchain_context,
            driver,
            config,
            diagnostics,
            toolchain,
            args,
            triple,
            effective,
            outer,
            toolchains,
            host_context: None,
            is_first: self.commands.is_empty(),
            is_final: false,
            architectures,
            step,
            offload_kind: &output.offload_kind,
            inputs,
            output,
            joined_output: request.joined_output,
        }
    }

    fn name(&self, input_info: &mut InputInfo, step: Step, is_final: bool, arch: Option<&str>, infix: &str) {
        let name = output::Output {
            context: self.context,
            step,
            kind: input_info.kind,
            offload_kind: &input_info.offload_kind,
            base_input: &input_info.base_input,
            is_final,
            arch,
            infix,
        }
        .name();
        (input_info.source, input_info.origin) = (Source::File(name.value), name.origin);
    }

    /// One command makes the file of every side.
    fn unbundle(&mut self, id: ActionId, devices: &[Device], request: &JobRequest) -> Vec<InputInfo> {
        let inputs = self.visit(self.graph[id].inputs[0], request);
        // clang works the arguments and the triple out for the unbundler too, and repeats its warnings.
        let asker = self.toolchains.bind(&request.bound.toolchain, request.bound.arch.as_deref(), None);
        let context = asker.context(self.context);
        context.compute_effective_triple(inputs[0].kind);
        let offload_mode = std::iter::once(OffloadKind::None).chain(devices.iter().cloned().map(OffloadKind::Device));
        let outputs = offload_mode.map(|offload_kind| {
            let (arch, triple) = offload_kind
                .device()
                .map_or((None, self.context.triple), |device| (device.arch.as_deref(), device.triple()));
            let mut input_info = InputInfo {
                base_input: inputs[0].base_input.clone(),
                offload_kind: offload_kind.clone(),
                ..self.create_empty_input_info(id)
            };
            let arch = arch.or(request.names_arch.then_some(""));
            self.name(&mut input_info, Step::Unbundle, false, arch, &offload_kind.get_file_infix(triple));
            input_info
        });
        let outputs: Vec<InputInfo> = outputs.collect();
        let job = self.create_job_context(
            ToolchainContext::new(self.context.driver, self.context.toolchain, context.args),
            Step::Unbundle,
            &inputs,
            &outputs[0],
            request,
        );
        let seen = job.with_context(self.context.as_seen_by(&*request.bound.toolchain));
        let commands = if prints_bindings(self.context) {
            print_binding(&seen, Tool::Offload(Step::Unbundle), &outputs)
        } else {
            tools::unbundle(&job, &outputs)
        };
        self.record(id, commands);
        for input_info in outputs {
            let bound = input_info
                .offload_kind
                .device()
                .map(|device| self.toolchains.bind(&device.toolchain, device.arch.as_deref(), Some(device.model)));
            // clang unbundles a file again for the devices if the host asked first.
            let bound = match (bound, request.bound.model) {
                (Some(_), None) => continue,
                (None, None) => request.bound.clone(),
                (bound, Some(_)) => bound.unwrap_or_else(|| self.toolchains.bind(&self.toolchains.default, None, None)),
            };
            self.done.insert((id, Rc::as_ptr(&bound)), vec![input_info]);
        }
        self.done.get(&(id, Rc::as_ptr(request.bound))).cloned().unwrap_or(inputs)
    }
}

fn build_commands(job: &JobContext, tool: Tool) -> Vec<Command> {
    let is_msvc_link = job.triple.is_windows_msvc() && job.step == Step::Archive;
    if is_msvc_link
        || (matches!(job.step, Step::Link | Step::WrappedLink) && job.toolchain.base().defaults.links_bitcode)
    {
        job.context.claim_lto_args();
    }
    match tool {
        Tool::Frontend => vec![crate::tools::cc1::create_command(job)],
        Tool::Flang => vec![crate::tools::cc1::flang::create_command(job)],
        Tool::IntegratedAssembler => vec![crate::tools::cc1as::build_integrated_command(job)],
        Tool::Offload(Step::Package) => tools::build_package_commands(job),
        Tool::Offload(Step::WrappedLink) => tools::wrap_link(job),
        Tool::Offload(_) => tools::bundle(job),
        Tool::External(Step::Assemble) => {
            job.toolchain.assemble(job).unwrap_or_else(|| vec![crate::tools::cc1as::build_integrated_command(job)])
        }
        Tool::External(Step::Link) => job.toolchain.link(job),
        Tool::External(step) => {
            let job = &JobContext { step, ..*job };
            job.toolchain.run_other_step(job).unwrap_or_else(|| crate::toolchains::gnu::run_other_step(job))
        }
    }
}

fn prints_bindings(context: &ToolchainContext) -> bool {
    context.args.has(O::ccc_print_bindings)
}

/// Prints the job in place of planning its commands.
fn print_binding(job: &JobContext, tool: Tool, outputs: &[InputInfo]) -> Vec<Command> {
    let name = match tool {
        Tool::Frontend => Some("clang"),
        Tool::Flang => Some("flang"),
        Tool::IntegratedAssembler => Some("clang::as"),
        Tool::Offload(Step::Package) => Some("Offload::Packager"),
        Tool::Offload(Step::WrappedLink) => Some("Offload::Linker"),
        Tool::Offload(_) => Some("offload bundler"),
        Tool::External(step) => job.toolchain.get_tool_name(step),
    };
    let describe = |input_info: &InputInfo| match &input_info.source {
        Source::Nothing => "(nothing)".to_owned(),
        Source::File(path) => format!("\"{path}\""),
        Source::Option(_) => "(input arg)".to_owned(),
    };
    let list = |input_infos: &[InputInfo]| input_infos.iter().map(describe).collect::<Vec<_>>().join(", ");
    let made = if job.step == Step::Unbundle {
        format!("outputs: [{}] ", list(outputs))
    } else {
        format!("output: {}", list(outputs))
    };
    match name {
        Some(name) => job.diagnostics.text(format!(
            "# \"{}\" - \"{name}\", inputs: [{}], {made}",
            if job.config.has(Behavior::UnifiedAmdGpuToolchain) { job.effective } else { job.triple },
            list(job.inputs)
        )),
        None => job.context.refuse(&format!("the {} tool", job.step.name())),
    }
    Vec::new()
}
