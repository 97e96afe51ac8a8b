//! Shaders in HLSL, for DirectX and Vulkan, and the dxc mode.

mod container;
mod translate;

use std::rc::Rc;

pub use container::{copies_sections, get_output_name, translates, validates};
use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use triple::Triple;

use crate::toolchain::{Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext};
use crate::types::action_kind::Step;
use crate::types::defaults::Defaults;

struct Hlsl(Base);

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let defaults = Defaults { dwarf_version: 4, ..Defaults::plain(&triple) };
    let mut base = Base::new(driver, args, triple, defaults);
    base.program_paths.extend(args.value(O::dxc_validator_path_EQ).map(str::to_owned));
    Rc::new(Hlsl(base))
}

impl Toolchain for Hlsl {
    fn base(&self) -> &Base {
        &self.0
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        job.context.refuse("linking");
        Vec::new()
    }

    fn run_other_step(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(container::run(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::CopySections => Some("hlsl::LLVMObjcopy"),
            Step::Validate => Some("hlsl::Validator"),
            Step::Translate => Some("hlsl::MetalConverter"),
            _ => None,
        }
    }

    fn translate(&self, context: &ToolchainContext, _arch: Option<&str>) -> Option<Args> {
        Some(translate::translate(context))
    }

    fn add_warning_args(&self, _context: &ToolchainContext, job_args: &mut ArgList) {
        job_args.push("-Wconversion", DefaultRule::DxcMode);
    }
}
