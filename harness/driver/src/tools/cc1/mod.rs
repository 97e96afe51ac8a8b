//! The `-cc1` job. `order` lists its arguments from first to last; each topic with state has a file.

mod action;
pub mod assembler;
mod cl;
mod codegen;
pub mod compilation_database;
pub mod context;
pub mod debug;
mod diagnostics;
mod exceptions;
pub mod flang;
mod float;
pub mod language;
mod lto;
mod modules;
mod objc;
pub mod offload;
pub mod openmp;
pub mod optimization;
mod order;
mod output;
mod preprocess;
pub mod profile;
pub mod relocation;
pub mod sanitizers;
mod sections;
mod stack;
mod step;
pub mod systems;
mod target;
mod visibility;

pub use codegen::{add_outliner_args, add_shared_code_data_args};
pub use context::Cc1Context;
use options::Opt as O;
pub use output::{get_remarks_arg, get_statistics_file};
use plan::ArgList;
pub use sections::uses_separate_sections;
pub use target::{add_features_args, uses_tls_descriptors};

use crate::toolchain::{Command, JobContext};
use crate::types::file_type::FileType;
use crate::types::tool_kind::ToolKind;

pub fn create_command(job: &JobContext) -> Command {
    let cc1 = Cc1Context::new(job);
    let mut job_args = ArgList::with_capacity(128);
    let embeds = lto::is_embedding_backend(&cc1);
    step::run(if embeds { order::EMBEDDING_BACKEND } else { order::LINE }, &cc1, &mut job_args);
    let mut command = job.create_clang_command(ToolKind::ClangFrontend, job_args);
    command.job.in_process &= !embeds;
    command.side_outputs.extend(preprocess::get_written_dependency_file(&command.job.args));
    if job.output.kind == FileType::Object
        && job.args.enabled(O::_SLASH_showFilenames, O::_SLASH_showFilenames_).is_some()
    {
        command.announcement = Some(crate::types::path::file_name(&job.input().base_input).to_owned());
    }
    command
}
