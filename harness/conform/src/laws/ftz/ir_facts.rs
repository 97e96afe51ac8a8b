//! What a module says of flushing single-precision denormals.

use compare::ir::{Facts, Module};

/// Whether the function's attributes say flush, in the spelling of clang 4, of 22 or of 23.
pub fn attribute_flushes(attributes: &Facts) -> bool {
    let value = |name: &str| attributes.get(name).map(|fact| &fact[fact.find(['=', '(']).unwrap_or(0)..]);
    let flushes = |mode: &str| {
        let output = mode.trim_start_matches(['=', '"', '(', ' ']);
        output.starts_with("preserve") || output.starts_with("positive")
    };
    if let Some(modes) = value("denormal_fpenv") {
        return flushes(modes.split_once("float:").map_or(modes, |(_, float)| float));
    }
    match value("nvptx-f32ftz") {
        Some(old) => old.contains("true"),
        None => value("denormal-fp-math-f32").or(value("denormal-fp-math")).is_some_and(flushes),
    }
}

pub fn module_flag_flushes(module: &Module) -> Option<bool> {
    module.flags.get("nvvm-reflect-ftz").map(|flag| !flag.ends_with(" 0"))
}

/// Whether the ROCm library that a plan links flushes.
pub fn bitcode_flushes<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<bool> {
    words.find_map(|arg| Some(arg.rsplit_once("oclc_daz_opt_")?.1.starts_with("on")))
}

/// Every module flag and every attribute.
pub fn list_facts(module: &Module) -> Vec<&str> {
    module.flags.values().chain(module.functions.values().flat_map(Facts::values)).map(String::as_str).collect()
}

pub fn is_about_denormals(fact: &str) -> bool {
    fact.contains("ftz") || fact.contains("denormal")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(attributes: &str, expected: bool) {
        let module = Module::parse(&format!("define void @f() #0 {{\n}}\nattributes #0 = {{ {attributes} }}\n"));
        assert_eq!(attribute_flushes(&module.functions["f"]), expected, "{attributes}");
    }

    #[test]
    fn all_three_spellings_are_read() {
        check("nounwind", false);
        check(r#""nvptx-f32ftz"="true""#, true);
        check(r#""nvptx-f32ftz"="false""#, false);
        check(r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#, true);
        check(r#""denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee""#, false);
        check(r#""denormal-fp-math"="dynamic,dynamic""#, false);
        check("denormal_fpenv(float: preservesign)", true);
        check("denormal_fpenv(positivezero)", true);
        check("denormal_fpenv(preservesign, float: ieee)", false);
    }
}
