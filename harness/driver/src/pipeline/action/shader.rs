//! The actions that follow the compilation of a DirectX container.

use triple::Arch;

use crate::pipeline::action::Graph;
use crate::toolchain::ToolchainContext;
use crate::toolchains::hlsl::{copies_sections, translates, validates};
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;

/// Adds the steps that follow the last compilation.
pub fn add_steps(context: &ToolchainContext, graph: &mut Graph) {
    if context.triple.arch() != Arch::Dxil || context.triple.os() != triple::Os::ShaderModel {
        return;
    }
    let requested = [
        (copies_sections(context), Step::CopySections),
        (validates(context), Step::Validate),
        (translates(context), Step::Translate),
    ];
    for (_, step) in requested.into_iter().filter(|(requested, _)| *requested) {
        match graph.roots.last() {
            Some(&last) if matches!(graph[last].output, FileType::Object | FileType::DxContainer) => {
                let output = if step == Step::CopySections { FileType::Object } else { FileType::DxContainer };
                let added = graph.add_step(step, output, last);
                graph.roots.push(added);
            }
            Some(_) if step == Step::Translate => {}
            _ => context.refuse("'-Fo' with no container to write"),
        }
    }
}
