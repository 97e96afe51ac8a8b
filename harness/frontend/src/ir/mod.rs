//! Writes the module as LLVM's assembly text.

mod attributes;
mod definition;
mod float;
mod instructions;
mod kernel;
mod launch;
mod metadata;
mod module_flags;
mod pruning;
mod symbol;
mod types;

use std::fmt::Write;

use options::Opt as O;
use plan::Refusal;

use self::attributes::Attributes;
use self::metadata::Metadata;
use crate::Dialect;
use crate::invocation::{Invocation, Language};
use crate::source::syntax::{Function, Mark};

pub fn emit(invocation: &Invocation, functions: &[Function]) -> Result<String, Refusal> {
    let name = &invocation.input;
    let mut text = format!(
        "; ModuleID = '{}'\nsource_filename = {}\ntarget datalayout = \"{}\"\ntarget triple = {}\n",
        name.replace('\n', " "),
        quoted(name),
        invocation.target.layout,
        quoted(invocation.target.triple.as_str()),
    );
    text += &unit_marker(invocation);
    let (mut groups, mut metadata) = (Groups::default(), Metadata::default());
    let mut has_launched = false;
    if invocation.opencl.is_some() {
        text += &kernel::emit(invocation, functions, &mut groups)?;
    }
    for function in functions.iter().filter(|function| invocation.opencl.is_none() && is_emitted(invocation, function))
    {
        let attributes = Attributes::of(invocation, function)?;
        let _ = write!(text, "\n; Function Attrs: {}\n", attributes.keywords());
        text += &definition::define(invocation, function, groups.number(attributes.to_string()), &mut metadata)?;
        if invocation.launches(function) && !std::mem::replace(&mut has_launched, true) {
            text += launch::DECLARATIONS;
        }
    }
    module_flags::describe(invocation, &mut metadata);
    Ok(text + &groups.text() + &metadata.text())
}

fn is_emitted(invocation: &Invocation, function: &Function) -> bool {
    let (on_device, is_kernel) = (function.is(Mark::Device), function.is(Mark::Kernel));
    let is_this_side = if invocation.is_device { on_device } else { !on_device || function.is(Mark::Host) };
    let is_internalised =
        invocation.optimizes() && invocation.args.values(O::mllvm).contains(&"-amdgpu-internalize-symbols");
    let is_kept = is_kernel || is_this_side && !(is_internalised && invocation.target.triple.is_amdgcn());
    function.is_defined && is_kept && !function.is(Mark::Static) && !function.is(Mark::Inline)
}

/// The variable by which HIP tells one translation unit from another.
fn unit_marker(invocation: &Invocation) -> String {
    if invocation.language != Language::Hip {
        return String::new();
    }
    let hash = invocation.value(O::cuid_EQ).filter(|id| !id.is_empty()).map(md5::compute);
    let hash = hash.map(|hash| format!("{:x}", u128::from_le_bytes(hash.0) as u64)).unwrap_or_default();
    let name = format!("@__hip_cuid_{hash}");
    let (space, used) = match invocation.is_device {
        true => ("addrspace(1) ", format!("addrspacecast (ptr addrspace(1) {name} to ptr)")),
        false => ("", name.clone()),
    };
    format!(
        "\n{name} = {space}global i8 0\n\
         @llvm.compiler.used = appending {space}global [1 x ptr] [ptr {used}], section \"llvm.metadata\"\n"
    )
}

/// The distinct sets of function attributes, numbered by first use.
#[derive(Default)]
struct Groups(Vec<String>);

impl Groups {
    fn number(&mut self, group: String) -> usize {
        self.0.iter().position(|own| *own == group).unwrap_or_else(|| {
            self.0.push(group);
            self.0.len() - 1
        })
    }

    fn text(&self) -> String {
        let lines = self.0.iter().enumerate().map(|(number, group)| format!("attributes #{number} = {{ {group} }}\n"));
        lines.enumerate().map(|(index, line)| if index == 0 { format!("\n{line}") } else { line }).collect()
    }
}

/// A string constant.
fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'\\' => "\\\\".to_owned(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn producer(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Clang22 => "clang version 22.1.0",
        Dialect::Clang23 => "clang version 23.1.0",
        Dialect::Clang4 => "clang version 4.0.0",
    }
}
