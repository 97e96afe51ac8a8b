//! A function's name in IR, and how far outside the module it is seen.

use opencl::{Scalar, Spaces, Type};
use options::Opt as O;
use plan::Refusal;

use super::quoted;
use crate::Dialect;
use crate::invocation::Invocation;
use crate::source::syntax::{Function, Mark, Variable};

/// The name, with its `@`.
pub fn name(invocation: &Invocation, function: &Function) -> Result<String, Refusal> {
    let name = &format!("{}{}", if invocation.launches(function) { "__device_stub__" } else { "" }, function.name);
    let types = function.parameter_types();
    if !invocation.language.is_cxx() || function.is(Mark::Unmangled) || name == "main" {
        Ok(format!("@{name}"))
    } else if invocation.target.triple.is_windows_msvc() {
        // This ABI also writes the qualifiers of a pointer parameter itself.
        let is_plain = |own: &Variable| !own.restrict && !own.declared.constant && !own.declared.volatile;
        let symbol = microsoft(name, &types, invocation.target.pointer_bytes() == 8);
        let symbol = symbol.filter(|_| function.parameters.iter().all(is_plain));
        Ok(format!(
            "@{}",
            quoted(&symbol.ok_or_else(|| function.location.refuse("Microsoft's name for this function"))?)
        ))
    } else {
        Ok(format!("@{}", opencl::mangle(name, &types, Spaces::Named)))
    }
}

/// The visibility or `dso_local` of a definition, with a space after it.
pub fn reach(invocation: &Invocation, function: &Function) -> &'static str {
    let triple = &invocation.target.triple;
    let is_executable = invocation.value(O::mrelocation_model) == Some("static") || invocation.has(O::pic_is_pie);
    let is_interposable = invocation.has([O::fsemantic_interposition, O::fhalf_no_semantic_interposition]);
    match invocation.value(O::fvisibility_EQ) {
        _ if invocation.dialect == Dialect::Clang4 => "",
        Some("hidden") if function.is(Mark::Kernel) && triple.is_amdgcn() => "protected ",
        Some("hidden") => "hidden ",
        Some("protected") => "protected ",
        _ if triple.is_coff() || triple.is_elf() && (is_executable || !is_interposable) => "dso_local ",
        _ => "",
    }
}

/// The same for a function that the module only declares.
pub fn declaration_reach(invocation: &Invocation) -> &'static str {
    let is_static = invocation.value(O::mrelocation_model) == Some("static") && invocation.target.triple.is_elf();
    match invocation.value(O::fvisibility_EQ).filter(|_| invocation.has(O::fapply_global_visibility_to_externs)) {
        Some("hidden") => "hidden ",
        Some("protected") => "protected ",
        _ if is_static => "dso_local ",
        _ => "",
    }
}

/// The symbol of a `void` function under Microsoft's ABI.
fn microsoft(name: &str, parameters: &[Type], is_64_bit: bool) -> Option<String> {
    let (mut list, mut seen) = (String::new(), Vec::new());
    for parameter in parameters {
        let code = microsoft_type(parameter, 'P', is_64_bit)?;
        match seen.iter().position(|own| *own == code) {
            Some(index) => list += &index.to_string(),
            None => {
                list += &code;
                seen.extend((code.len() > 1 && seen.len() < 10).then_some(code));
            }
        }
    }
    Some(if list.is_empty() { format!("?{name}@@YAXXZ") } else { format!("?{name}@@YAX{list}@Z") })
}

/// `pointer` is the letter that a pointer with this type's own qualifiers starts with.
fn microsoft_type(kind: &Type, pointer: char, is_64_bit: bool) -> Option<String> {
    const SCALARS: [&str; 15] = ["_N", "D", "C", "E", "F", "G", "H", "I", "J", "K", "_J", "_K", "", "M", "N"];
    match kind {
        Type::Void => Some("X".into()),
        Type::Scalar(scalar) if *scalar != Scalar::Half => Some(SCALARS[*scalar as usize].into()),
        Type::Pointer(pointee) => {
            let qualifiers = usize::from(pointee.constant) + 2 * usize::from(pointee.volatile);
            let inner = microsoft_type(&pointee.kind, ['P', 'Q', 'R', 'S'][qualifiers], is_64_bit)?;
            Some(format!("{pointer}{}{}{inner}", if is_64_bit { "E" } else { "" }, ['A', 'B', 'C', 'D'][qualifiers]))
        }
        _ => None,
    }
}
