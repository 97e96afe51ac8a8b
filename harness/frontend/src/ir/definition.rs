//! Writes the definition of a function whose body is empty: its signature, and the stores of its parameters.

use std::collections::HashSet;
use std::fmt::Write;

use opencl::{Scalar, Type};
use options::Opt as O;
use plan::Refusal;

use super::metadata::{Metadata, Node};
use super::{launch, symbol};
use crate::Dialect;
use crate::invocation::{Invocation, Language, Level};
use crate::source::syntax::{Function, Mark, Variable};

/// Gives each value of a function a distinct name, or the next number.
pub struct Names {
    /// The first block, once it has a label.
    pub entry: String,
    keeps_names: bool,
    numbered: usize,
    taken: HashSet<String>,
    renamed: usize,
}

impl Names {
    pub fn new(invocation: &Invocation) -> Self {
        let taken = HashSet::from_iter((invocation.dialect != Dialect::Clang4).then(|| "entry".into()));
        Self {
            entry: String::new(),
            keeps_names: !invocation.has(O::discard_value_names),
            numbered: 0,
            taken,
            renamed: 0,
        }
    }

    /// The line that opens the first block. Without a name the block takes a number, after the parameters.
    pub fn entry_label(&mut self) -> &'static str {
        let is_named = self.keeps_names && self.taken.contains("entry");
        self.entry = if is_named { "%entry".into() } else { self.fresh("") };
        if is_named { "entry:\n" } else { "" }
    }

    pub fn fresh(&mut self, requested: &str) -> String {
        if requested.is_empty() || !self.keeps_names {
            self.numbered += 1;
            return format!("%{}", self.numbered - 1);
        }
        let mut name = requested.to_owned();
        while !self.taken.insert(name.clone()) {
            self.renamed += 1;
            name = format!("{requested}{}", self.renamed);
        }
        format!("%{name}")
    }
}

pub fn define(
    invocation: &Invocation,
    function: &Function,
    group: usize,
    metadata: &mut Metadata,
) -> Result<String, Refusal> {
    let (triple, is_modern) = (&invocation.target.triple, invocation.dialect != Dialect::Clang4);
    let is_kernel = function.is(Mark::Kernel);
    if let Some(what) = unknown_part(invocation, function) {
        return Err(function.location.refuse(what));
    }
    let mut names = Names::new(invocation);
    let is_amd_kernel = is_kernel && triple.is_amdgcn();
    let (mut parameters, mut values) = (Vec::new(), Vec::new());
    for parameter in &function.parameters {
        let is_moved = is_amd_kernel && parameter.declared.kind.pointee().is_some();
        let value =
            names.fresh(&if is_moved { format!("{}.coerce", parameter.name) } else { parameter.name.to_string() });
        let written = if is_modern || names.keeps_names && !parameter.name.is_empty() {
            format!(" {value}")
        } else {
            String::new()
        };
        parameters.push(signature(invocation, parameter, is_amd_kernel) + &written);
        values.push(value);
    }
    let name = symbol::name(invocation, function)?;
    let convention = if is_kernel && is_modern && invocation.is_device {
        invocation.target.kernel_convention()
    } else {
        invocation.target.convention
    };
    let is_defined =
        function.result != Type::Void && is_modern && (invocation.language.is_cxx() || invocation.optimizes());
    let mut text = format!(
        "define {}{convention}{}{} {name}({}) {}#{group} {{\n",
        symbol::reach(invocation, function),
        if is_defined { "noundef " } else { "" },
        invocation.value_type(&function.result),
        parameters.join(", "),
        if invocation.optimizes() { "local_unnamed_addr " } else { "" },
    );
    text += names.entry_label();
    if !invocation.optimizes() {
        let (stores, slots) = prologue(invocation, function, values, &mut names);
        text += &stores;
        if invocation.launches(function) {
            text += &launch::stub(invocation, &name, &slots, &mut names);
        }
    }
    if is_kernel && !is_modern {
        let types: Vec<_> = function.parameter_types().iter().map(|kind| invocation.value_type(kind)).collect();
        metadata
            .add("nvvm.annotations", Node::tuple(format!("void ({})* {name}, !\"kernel\", i32 1", types.join(", "))));
    }
    Ok(text + if function.result == Type::Void { "  ret void\n}\n" } else { "  ret i32 0\n}\n" })
}

fn unknown_part(invocation: &Invocation, function: &Function) -> Option<&'static str> {
    let (triple, has_parameters) = (&invocation.target.triple, !function.parameters.is_empty());
    let has_alias_tags = invocation.level != Level::None && !invocation.has(O::relaxed_aliasing);
    let has = |test: fn(&Variable) -> bool| function.parameters.iter().any(test);
    let has_plain_launch = invocation.language == Language::Cuda
        && invocation.dialect != Dialect::Clang4
        && invocation.level == Level::None
        && invocation.target.pointer_bytes() == 8
        && !triple.is_windows()
        && !invocation.has([O::target_sdk_version_EQ, O::fgpu_rdc, O::fvisibility_EQ])
        && invocation.value(O::mrelocation_model) != Some("static");
    let is_freestanding = invocation.has(O::ffreestanding) || triple.is_gpu() || triple.is_spir();
    if &*function.name == "main" && is_freestanding {
        Some("`main` outside a hosted program")
    } else if invocation.launches(function) && !has_plain_launch {
        Some("the host's launch stub for a kernel")
    } else if has_parameters && has_alias_tags && !invocation.optimizes() {
        Some("the alias tags of parameters")
    } else if triple.is_aarch64()
        && invocation.target.has_feature("-fp-armv8")
        && has(|own| own.declared.kind.lanes().is_some_and(|lanes| lanes.0.is_float()))
    {
        Some("a floating-point parameter without such registers")
    } else if has(|own| own.declared.volatile) {
        Some("a volatile parameter")
    } else if invocation.dialect == Dialect::Clang4
        && has(|own| {
            own.declared.kind.element().is_none()
                && own.declared.kind.to_string().trim_start_matches("const ") != "void *"
        })
    {
        Some("a typed pointer to a structure")
    } else {
        None
    }
}

/// A parameter's type and attributes.
fn signature(invocation: &Invocation, parameter: &Variable, is_amd_kernel: bool) -> String {
    let kind = &parameter.declared.kind;
    let is_pointer = kind.pointee().is_some();
    let is_widened = matches!(kind, Type::Scalar(scalar) if !scalar.is_float());
    let words = [
        (is_amd_kernel && is_pointer, " addrspace(1)"),
        (parameter.restrict, " noalias"),
        (invocation.dialect != Dialect::Clang4, " noundef"),
        (!(is_amd_kernel && is_widened), invocation.passing(kind)),
        (is_pointer && invocation.optimizes(), " readnone captures(none)"),
    ];
    words.into_iter().filter(|own| own.0).fold(invocation.value_type(kind), |text, own| text + own.1)
}

/// Puts each parameter on the stack, as clang does before it optimizes. Gives the instructions and the slots.
fn prologue<'a>(
    invocation: &Invocation,
    function: &'a Function,
    mut values: Vec<String>,
    names: &mut Names,
) -> (String, Vec<(String, &'a Type)>) {
    let triple = &invocation.target.triple;
    let mut order: Vec<(usize, &Variable)> = function.parameters.iter().enumerate().collect();
    // An AMD kernel's pointer arrives in the global space, and turns generic by way of a slot of its own.
    let is_moved = |own: &&(usize, &Variable)| {
        function.is(Mark::Kernel) && triple.is_amdgcn() && own.1.declared.kind.pointee().is_some()
    };
    let moved: Vec<_> = order.iter().filter(is_moved).copied().collect();
    if triple.is_windows_msvc() {
        order.reverse();
    }
    let slots = moved.iter().map(|own| (own.1.name.to_string(), &own.1.declared.kind));
    let slots = slots.chain(order.iter().map(|own| (format!("{}.addr", own.1.name), &own.1.declared.kind)));
    let (mut text, space) = (String::new(), if triple.is_amdgcn() { ", addrspace(5)" } else { "" });
    let mut slots: Vec<(String, &Type)> = slots.map(|(name, kind)| (names.fresh(&name), kind)).collect();
    for (slot, kind) in &slots {
        let _ = writeln!(
            text,
            "  {slot} = alloca {}, align {}{space}",
            invocation.stored_type(kind),
            invocation.alignment(kind)
        );
    }
    for (slot, _) in slots.iter_mut().filter(|_| triple.is_amdgcn()) {
        let generic = names.fresh(&format!("{}.ascast", &slot[1..]));
        let _ = writeln!(text, "  {generic} = addrspacecast ptr addrspace(5) {slot} to ptr");
        *slot = generic;
    }
    let store = |value: &str, (slot, kind): &(String, &Type)| {
        format!("  store {value}, {} {slot}, align {}\n", invocation.pointer_to(kind), invocation.alignment(kind))
    };
    for (&(index, parameter), slot) in moved.iter().zip(&slots) {
        text += &store(&format!("ptr addrspace(1) {}", values[index]), slot);
        values[index] = names.fresh(&parameter.name);
        let _ = writeln!(text, "  {} = load ptr, ptr {}, align 8", values[index], slot.0);
    }
    for ((index, _), slot) in order.into_iter().zip(&slots[moved.len()..]) {
        if *slot.1 == Type::Scalar(Scalar::Bool) {
            let wide = names.fresh(if invocation.dialect != Dialect::Clang4 { "storedv" } else { "frombool" });
            let _ = writeln!(text, "  {wide} = zext i1 {} to i8", values[index]);
            values[index] = wide;
        }
        text += &store(&format!("{} {}", invocation.stored_type(slot.1), values[index]), slot);
    }
    (text, slots)
}
