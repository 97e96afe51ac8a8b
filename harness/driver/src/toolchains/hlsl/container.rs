//! What happens to a DirectX container once it is compiled: its sections are edited, it is validated, it is translated.

use options::{Opt as O, Warning};
use plan::{DefaultRule, WithOrigin};
use triple::Arch;

use crate::config::command_line::Mode;
use crate::toolchain::{Command, JobContext, ToolchainContext};
use crate::tools::link::Link;
use crate::types::action_kind::Step;
use crate::types::file_type::FileType;
use crate::types::path;

fn is_root_signature(context: &ToolchainContext) -> bool {
    context.triple.environment_name() == "rootsignature"
}

pub fn copies_sections(context: &ToolchainContext) -> bool {
    context.args.has(O::dxc_Fo)
        && (context.args.has(O::dxc_strip_rootsignature) || context.args.has(O::dxc_Frs) || is_root_signature(context))
}

/// clang warns of a missing validator each time that it asks.
pub fn validates(context: &ToolchainContext) -> bool {
    if !context.args.has(O::dxc_Fo) || context.args.has(O::dxc_disable_validation) {
        return false;
    }
    let found = context.find_program("dxv").value != "dxv";
    if !found {
        let text = "dxv not found; resulting DXIL will not be validated or signed for use in release environment";
        context.diagnostics.warn(Warning::DxilValidation, text);
    }
    found
}

pub fn translates(context: &ToolchainContext) -> bool {
    context.args.has(O::metal)
}

/// The file that `-Fc` or `-Fo` names, or that stands between two steps. dxc's other output goes to standard output.
pub fn get_output_name(
    context: &ToolchainContext,
    step: Step,
    kind: FileType,
    base_input: &str,
) -> Option<WithOrigin<String>> {
    let named = |opt| context.args.last(opt).map(|arg| WithOrigin::new(arg.value().to_owned(), arg));
    context.args.claim(O::dxc_Fc);
    match kind {
        _ if context.config.mode != Mode::Dxc => None,
        FileType::ASSEMBLY if context.args.has(O::dxc_Fc) => named(O::dxc_Fc),
        FileType::Object | FileType::DxContainer if context.triple.arch() == Arch::Dxil => {
            let last = (translates(context).then_some(Step::Translate))
                .or_else(|| validates(context).then_some(Step::Validate))
                .or_else(|| copies_sections(context).then_some(Step::CopySections));
            named(O::dxc_Fo).filter(|name| !name.value.is_empty() && last.is_none_or(|last| last == step)).or_else(
                || {
                    let stem = path::file_name(base_input).split('.').next().unwrap_or_default();
                    Some(WithOrigin::new(
                        context.driver.allocate_temporary_file(stem, kind.get_suffix(true)),
                        DefaultRule::TemporaryFile,
                    ))
                },
            )
        }
        FileType::Ast => None,
        FileType::Object => named(O::dxc_Fo),
        _ => Some(WithOrigin::new("-".to_owned(), DefaultRule::StandardOutput)),
    }
}

pub fn run(job: &JobContext) -> Vec<Command> {
    let mut tool = Link::new(job);
    job.input().render(&mut tool.job_args);
    let program = match job.step {
        Step::CopySections => {
            job.output.render(&mut tool.job_args);
            tool.on(O::dxc_strip_rootsignature, "--remove-section=RTS0");
            if let Some(arg) = job.args.last(O::dxc_Frs) {
                tool.job_args.push(format!("--extract-section=RTS0={}", arg.value()), arg);
            }
            tool.job_args.push_if(
                "--only-section=RTS0",
                is_root_signature(&job.context).then(|| job.context.get_triple_origin()),
            );
            return tool.finish_with(job.context.find_program("llvm-objcopy"));
        }
        Step::Validate => "dxv",
        Step::Translate => "metal-shaderconverter",
        other => {
            job.context.refuse(&format!("the {} step", other.name()));
            return Vec::new();
        }
    };
    tool.add_output_args();
    tool.finish_with(job.context.find_program(program))
}
