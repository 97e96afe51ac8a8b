//! The macros and headers that come with the compiler, as far as the slice knows them.

use crate::invocation::{Invocation, Language, OpenCl};

/// The directives that precede every file.
pub fn text(invocation: &Invocation) -> String {
    let defined = macros(invocation).into_iter().filter_map(|(name, value)| Some((name, value?)));
    let defined = defined.map(|(name, value)| format!("#define {name} {value}\n"));
    defined.chain(invocation.opencl.as_ref().map(OpenCl::macros)).collect()
}

/// Whether a macro switches OpenCL's builtins or types on, in a way that the slice does not follow.
pub fn is_switch(invocation: &Invocation, name: &str) -> bool {
    let is_taken = |opencl: &OpenCl| name.starts_with("cl_arm_") && opencl.environment.has(name);
    (name.starts_with("cl_") || name.starts_with("__opencl_"))
        && invocation.opencl.as_ref().is_some_and(|own| !is_taken(own))
}

/// Whether clang might define a macro that the slice does not.
pub fn may_lack(invocation: &Invocation, name: &str) -> bool {
    let is_guard = name.trim_end_matches('_').ends_with("_H") && !name.contains("STDDEF");
    let is_feature = name.starts_with("__opencl_") && invocation.opencl.is_some();
    let is_constant =
        ["CLK_", "CL_", "M_", "FLT_", "DBL_", "HALF_", "FP_", "as_"].iter().any(|start| name.starts_with(start));
    let is_reserved = name.starts_with('_') && !is_guard && !is_feature || is_constant && invocation.opencl.is_some();
    let is_traditional = ["linux", "unix", "i386", "WIN32", "WIN64", "WINNT", "true", "defined"].contains(&name);
    (is_reserved || is_traditional) && macros(invocation).iter().all(|own| own.0 != name)
}

/// Each macro whose presence is known. One whose value is not known expands to something that is refused.
fn macros(invocation: &Invocation) -> Vec<(&'static str, Option<String>)> {
    let (language, triple) = (invocation.language, &invocation.target.triple);
    let one = |holds: bool| holds.then(|| "1".to_owned());
    let unknown = |holds: bool| holds.then(|| "@".to_owned());
    let architecture = invocation.value(options::Opt::target_cpu).and_then(|cpu| cpu.strip_prefix("sm_"));
    let mut known = vec![
        ("__clang__", one(true)),
        ("__NVCC__", None),
        ("__cplusplus", unknown(language.is_cxx())),
        ("__CUDA__", one(language == Language::Cuda)),
        ("__HIP__", one(language == Language::Hip)),
        ("__HIP_DEVICE_COMPILE__", one(language == Language::Hip && invocation.is_device)),
    ];
    match architecture {
        _ if !invocation.is_device || !triple.is_nvptx() => known.push(("__CUDA_ARCH__", None)),
        Some(number) => known.push(("__CUDA_ARCH__", Some(format!("{}0", number.trim_end_matches(['a', 'f']))))),
        None => {}
    }
    known
}

/// What the slice needs of one of clang's own headers.
pub fn header(invocation: &Invocation, name: &str) -> Option<String> {
    let (signed, unsigned) = invocation.target.size_types();
    (name == "stddef.h" && invocation.opencl.is_none())
        .then(|| format!("typedef {unsigned} size_t; typedef {signed} ptrdiff_t;"))
}
