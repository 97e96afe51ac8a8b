//! Writes OpenCL's functions and kernels, and the declarations of what they call.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write;

use opencl::{Effect, Type};
use plan::Refusal;

use super::attributes::Attributes;
use super::definition::Names;
use super::instructions::Instructions;
use super::{Groups, pruning, symbol};
use crate::invocation::Invocation;
use crate::source::syntax::{Callee, Function, Mark, Statement};

/// The functions that the module calls, in the order of first use.
#[derive(Default)]
pub struct Declarations {
    list: Vec<Callee>,
    symbols: HashSet<String>,
}

impl Declarations {
    pub fn add(&mut self, callee: &Callee) {
        if self.symbols.insert(callee.symbol.clone()) {
            self.list.push(callee.clone());
        }
    }
}

/// What a definition is for. A kernel is an entry point, and an implementation that the entry point calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    Entry,
    Implementation,
}

pub fn emit(invocation: &Invocation, functions: &[Function], groups: &mut Groups) -> Result<String, Refusal> {
    let functions: Vec<_> = functions.iter().filter(|own| own.is_defined).collect();
    let defined: HashSet<&str> = functions.iter().map(|own| &*own.name).collect();
    let mut text = String::new();
    let mut declarations = Declarations::default();
    for function in functions {
        let (known, is_kernel) = (declarations.list.len(), function.is(Mark::Kernel));
        for &role in if is_kernel { &[Role::Entry, Role::Implementation][..] } else { &[Role::Plain] } {
            let attributes = Attributes::of_opencl(invocation, function, role)?;
            let _ = write!(text, "\n; Function Attrs: {}\n", attributes.keywords());
            text += &define(invocation, function, role, groups.number(attributes.to_string()), &mut declarations)?;
        }
        for callee in declarations.list[known..].iter().filter(|own| own.symbol != implementation(function)) {
            let is_defined = defined.contains(&*callee.symbol);
            // The optimizer inlines the file's own functions, and on AMD's GPUs it rewrites calls to the library.
            if invocation.optimizes()
                && (is_defined
                    || invocation.target.triple.is_amdgcn()
                        && callee.effect != Effect::Any
                        && !callee.symbol.contains("get_"))
            {
                return Err(function.location.refuse(format!("optimising a call to `{}`", callee.symbol)));
            }
            if !is_defined {
                text += &declare(invocation, callee, groups)?;
            }
        }
    }
    Ok(text)
}

fn implementation(kernel: &Function) -> String {
    format!("__clang_ocl_kern_imp_{}", kernel.name)
}

fn declare(invocation: &Invocation, callee: &Callee, groups: &mut Groups) -> Result<String, Refusal> {
    let (result, parameters) = invocation.call_signature(&callee.result, &callee.parameters);
    let attributes = Attributes::of_declaration(invocation, callee)?;
    Ok(format!(
        "\n; Function Attrs: {}\ndeclare {}{}{result} @{}({}) {}#{}\n",
        attributes.keywords(),
        symbol::declaration_reach(invocation),
        invocation.target.convention,
        callee.symbol,
        parameters.join(", "),
        if invocation.optimizes() { "local_unnamed_addr " } else { "" },
        groups.number(attributes.to_string()),
    ))
}

fn define(
    invocation: &Invocation,
    function: &Function,
    role: Role,
    group: usize,
    declarations: &mut Declarations,
) -> Result<String, Refusal> {
    let types = function.parameter_types();
    let (result, signature) = invocation.call_signature(&function.result, &types);
    let mut names = Names::new(invocation);
    let returned = matches!(function.result, Type::Record(_)).then(|| names.fresh("agg.result"));
    let values: Vec<_> = function.parameters.iter().map(|own| names.fresh(&own.name)).collect();
    let parameters =
        signature.iter().zip(returned.iter().chain(&values)).map(|(kind, value)| format!("{kind} {value}"));
    let text = format!(
        "define {}{}{result} @{}({}) {}#{group} {{\n{}",
        symbol::reach(invocation, function),
        if role == Role::Entry { invocation.target.kernel_convention() } else { invocation.target.convention },
        if role == Role::Implementation { implementation(function) } else { function.name.to_string() },
        parameters.collect::<Vec<_>>().join(", "),
        if invocation.optimizes() { "local_unnamed_addr " } else { "" },
        names.entry_label(),
    );
    let mut body = Instructions { invocation, declarations, names, slots: Vec::new(), text };
    let statements = match invocation.optimizes() {
        true => Cow::Owned(
            pruning::surviving(&function.body.statements)
                .ok_or_else(|| function.location.refuse("optimising two stores to one place"))?,
        ),
        false => Cow::Borrowed(&function.body.statements),
    };
    // The optimizer inlines an implementation into its entry point, except on NVPTX.
    let is_inlined = invocation.optimizes() && (!invocation.target.triple.is_nvptx() || statements.is_empty());
    if role == Role::Entry && !is_inlined {
        body.call(
            &Callee { symbol: implementation(function), result: Type::Void, parameters: types, effect: Effect::Any },
            values,
        );
        return Ok(body.text + "  ret void\n}\n");
    }
    let parameters = function.parameters.iter().map(|own| (format!("{}.addr", own.name), own));
    for (name, variable) in parameters.chain(function.body.locals.iter().map(|own| (own.name.to_string(), own))) {
        let slot = body.allocate(&name, &variable.declared.kind);
        body.slots.push(slot);
    }
    for (index, (kind, value)) in types.iter().zip(&values).enumerate() {
        body.store(kind, value, &format!("{} {}", body.private_pointer(), body.slots[index]));
    }
    let last = (!matches!(statements.last(), Some(Statement::Return(_)))).then_some(Statement::Return(None));
    statements.iter().chain(&last).for_each(|own| body.statement(own, returned.as_deref().unwrap_or_default()));
    Ok(body.text + "}\n")
}
