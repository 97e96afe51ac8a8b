//! Repeats a Mach-O build for each `-arch`, joins the results, and collects their debug information.

use options::Opt as O;
use release::Behavior;

use super::{ActionId, Graph, Kind};
use crate::toolchain::ToolchainContext;
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;

/// The distinct values of `-arch`, or the toolchain's own architecture.
pub fn get_architectures(context: &ToolchainContext) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for arg in context.args.peek_all(O::arch) {
        if target::macho::parse_arch_name(arg.value()) == triple::Arch::Unknown {
            context.diagnostics.error(format!("invalid arch name '{arg}'"));
            continue;
        }
        arg.claim();
        if !names.iter().any(|name| name == arg.value()) {
            names.push(arg.value().to_owned());
        }
    }
    if names.is_empty() {
        names.push(context.get_universal_arch_name().to_owned());
    }
    names
}

pub fn bind(context: &ToolchainContext, graph: &mut Graph, architectures: &[String]) {
    for single in std::mem::take(&mut graph.roots) {
        let output = graph[single].output;
        let can_join = matches!(output, FileType::Nothing | FileType::Image | FileType::Object | FileType::LtoBitcode);
        if architectures.len() > 1 && !can_join {
            context.diagnostics.error(format!("cannot use '{}' output with multiple -arch options", output.name()));
        }
        let bound: Vec<ActionId> =
            architectures.iter().map(|arch| graph.add(Kind::BindArch(arch.clone()), output, vec![single])).collect();
        if bound.len() == 1 || output == FileType::Nothing {
            graph.roots.extend(bound);
        } else {
            let joined = graph.add(Kind::Step(Step::Lipo), output, bound);
            graph.roots.push(joined);
        }
        add_debug_steps(context, graph, output);
    }
}

/// The objects of a one-step build are temporary, so their debug information must be collected before they go.
fn add_debug_steps(context: &ToolchainContext, graph: &mut Graph, output: FileType) {
    let debugging = context.args.last(O::g_Group).is_some_and(|arg| !arg.is([O::g0, O::gstabs]));
    let is_profiling = || {
        context
            .args
            .enabled(O::fpseudo_probe_for_profiling, O::fno_pseudo_probe_for_profiling)
            .or(context.args.enabled(O::fdebug_info_for_profiling, O::fno_debug_info_for_profiling))
            .is_some()
    };
    let requested = (context.config.has(Behavior::DsymutilForProfiling) && is_profiling())
        || debugging
        || crate::tools::cc1::get_remarks_arg(context.args).is_some();
    let compiled = |root: &ActionId| graph.contains(*root, &[Step::Compile, Step::Backend, Step::Assemble]);
    let Some(mut root) = graph.roots.last().copied().filter(|root| requested && compiled(root)) else { return };
    if output == FileType::Image {
        root = graph.add_step(Step::Dsymutil, FileType::DebugSymbols, root);
    }
    if context.args.has(O::verify_debug_info) {
        root = graph.add_step(Step::VerifyDebugInfo, FileType::Nothing, root);
    }
    graph.roots.pop();
    graph.roots.push(root);
}
