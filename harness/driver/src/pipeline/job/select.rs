//! Chooses the tool for an action, and merges into it the earlier steps that the same tool can do.

use options::Opt as O;

use crate::config::command_line::Mode;
use crate::pipeline::action::{ActionId, Graph, Kind};
use crate::toolchain::ToolchainContext;
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language};
use crate::types::settings::EmbedBitcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `clang -cc1`.
    Frontend,
    /// `flang -fc1`.
    Flang,
    /// `clang -cc1as`.
    IntegratedAssembler,
    /// One of clang's programs for offloading.
    Offload(Step),
    /// The toolchain's own program for the step.
    External(Step),
}

pub struct Selection {
    pub tool: Tool,
    /// The inputs of the earliest step that was merged.
    pub inputs: Vec<ActionId>,
    /// The actions between the merged steps that bring in the other side of an offloading compile.
    pub joins: Vec<ActionId>,
}

/// An earlier step, and the join that stands between.
type Earlier = (ActionId, Option<ActionId>);

pub fn select(context: &ToolchainContext, graph: &Graph, id: ActionId) -> Selection {
    let selector = Selector { context, graph, for_device: graph[id].offload_kind.device().is_some() };
    let chain = selector.merge_actions(id).unwrap_or_default();
    let first = chain.last().map_or(id, |earlier| earlier.0);
    let tool = selector.get_tool(first);
    if tool == Tool::Frontend {
        // clang asks when it first needs the compiler, so a flag that the target lacks is reported even under `-E`.
        context.uses_integrated_backend();
    }
    let mut selection =
        Selection { tool, inputs: Vec::new(), joins: chain.iter().filter_map(|earlier| earlier.1).collect() };
    let merges = selector.merges_preprocessor()
        && (matches!(tool, Tool::Frontend | Tool::Flang) || tool == Tool::External(Step::Compile));
    for &input in &graph[first].inputs {
        let (source, join) = selector
            .through(input, Step::Preprocess)
            .filter(|_| merges)
            .map_or((input, None), |(step, join)| (graph[step].inputs[0], join));
        selection.inputs.push(source);
        selection.joins.extend(join);
    }
    selection
}

struct Selector<'a> {
    context: &'a ToolchainContext<'a>,
    graph: &'a Graph,
    for_device: bool,
}

impl Selector<'_> {
    fn get_tool(&self, id: ActionId) -> Tool {
        let action = &self.graph[id];
        match action.step().unwrap_or(Step::Unbundle) {
            step @ (Step::Preprocess | Step::Precompile | Step::Compile | Step::Backend) => match action.inputs[..] {
                [input]
                    if self.context.config.mode == Mode::Flang
                        && self.graph[input].output.language() == Some(Language::Fortran) =>
                {
                    Tool::Flang
                }
                [input] if self.graph[input].output.is_accepted_by_clang() => Tool::Frontend,
                _ => Tool::External(step),
            },
            Step::Analyze | Step::VerifyPch | Step::ExtractApi => Tool::Frontend,
            Step::Assemble
                if self.context.uses_integrated_assembler()
                    && self.context.toolchain.base().defaults.reads_assembly =>
            {
                Tool::IntegratedAssembler
            }
            step @ (Step::Bundle | Step::Unbundle | Step::Package | Step::WrappedLink) => Tool::Offload(step),
            other => Tool::External(other),
        }
    }

    /// `input`, or this side's part of it, if that is a step which can be merged.
    fn through_any(&self, input: ActionId) -> Option<Earlier> {
        let earlier = match &self.graph[input].kind {
            Kind::Offload { has_host, devices } if if self.for_device { devices.len() == 1 } else { *has_host } => {
                (self.graph.get_local_input(input, self.for_device), Some(input))
            }
            _ => (input, None),
        };
        Some(earlier).filter(|&(id, _)| self.graph[id].step().is_some() && !self.graph[id].is_separate)
    }

    fn through(&self, input: ActionId, step: Step) -> Option<Earlier> {
        self.through_any(input).filter(|&(id, _)| self.graph[id].step() == Some(step))
    }

    fn find_preceding(&self, id: ActionId, step: Step) -> Option<Earlier> {
        if let [input] = self.graph[id].inputs[..] { self.through(input, step) } else { None }
    }

    /// The earlier steps, latest first, where the compiler can go on to the back end or the assembler.
    fn merge_actions(&self, id: ActionId) -> Option<Vec<Earlier>> {
        // clang asks this wherever two steps follow each other, so a link of compiled files uses `/FA` too.
        let follows = matches!(self.graph[id].inputs[..], [input] if self.through_any(input).is_some());
        let merges_assembler = follows && self.merges_assembler();
        let embeds =
            self.context.config.embed_bitcode == Some(EmbedBitcode::InObject) && self.context.config.lto.is_none();
        let is_clangs = |compile| self.get_tool(compile) == Tool::Frontend;
        let apart = |compile| {
            embeds
                || (is_clangs(compile)
                    && !self.context.uses_integrated_backend()
                    && !self.graph[id].output.is_llvm_ir())
        };
        let chain: Vec<Earlier> = match self.graph[id].step()? {
            Step::Assemble => {
                let backend = self.find_preceding(id, Step::Backend).filter(|_| merges_assembler)?;
                std::iter::once(backend)
                    .chain(self.find_preceding(backend.0, Step::Compile).filter(|compile| !apart(compile.0)))
                    .collect()
            }
            Step::Backend => {
                let compile = self.find_preceding(id, Step::Compile)?;
                let from_ir = self.graph[compile.0]
                    .inputs
                    .iter()
                    .all(|&input| matches!(self.graph[input].output, FileType::LlvmBitcode | FileType::LlvmText));
                vec![
                    Some(compile)
                        .filter(|_| !apart(compile.0) && (from_ir || self.context.config.save_temps.is_none()))?,
                ]
            }
            _ => return None,
        };
        matches!(self.get_tool(chain.last()?.0), Tool::Frontend | Tool::Flang | Tool::External(Step::Compile))
            .then_some(chain)
    }

    fn merges_assembler(&self) -> bool {
        let keeps_assembly = || {
            [O::via_file_asm, O::_SLASH_FA, O::_SLASH_Fa, O::dxc_Fc].into_iter().any(|opt| self.context.args.has(opt))
        };
        self.context.uses_integrated_assembler() && self.context.config.save_temps.is_none() && !keeps_assembly()
    }

    fn merges_preprocessor(&self) -> bool {
        let args = self.context.args;
        !args.has(O::no_integrated_cpp)
            && !args.has(O::traditional_cpp)
            && self.context.config.save_temps.is_none()
            && !args.has(O::rewrite_objc)
    }
}
