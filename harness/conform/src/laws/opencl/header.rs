//! Reads the overloads that a preprocessed `opencl-c.h` declares.

use std::sync::LazyLock;

use regex::Regex;

use super::call::{Argument, Call};

static ATTRIBUTE: LazyLock<Regex> = compare::pattern!(r"__attribute__\s*\(\([^;]*?\)\)+|(?m)^#.*$");

const QUALIFIERS: &str =
    "const volatile restrict private global local constant generic read_only write_only read_write";
const KEYWORDS: [&str; 6] = ["char", "short", "int", "long", "unsigned", "*"];

/// A call with the exact types of each, in the header's order.
pub fn list_declared_calls(header: &str) -> Vec<Call> {
    let declarations = header.split(';').filter(|text| text.contains("overloadable"));
    let call = |declaration: &str| {
        let declaration = ATTRIBUTE.replace_all(declaration, " ");
        let (start, parameters) = declaration.trim_end().strip_suffix(')')?.split_once('(')?;
        let parameters = parameters.split(',').filter(|item| !matches!(item.trim(), "" | "void"));
        let name = start.split([' ', '*', '\n']).rfind(|word| !word.is_empty())?.to_owned();
        Some(Call { name, arguments: parameters.map(|item| Argument::Parameter(strip_parameter_name(item))).collect() })
    };
    declarations.filter_map(call).collect()
}

/// A parameter's type, in one spelling: single spaces, and no underscores before a qualifier.
fn strip_parameter_name(parameter: &str) -> String {
    let (parameter, brackets) = parameter.split_at(parameter.find('[').unwrap_or(parameter.len()));
    let spaced = parameter.replace('*', " * ");
    let qualifier = |word: &str| QUALIFIERS.split(' ').find(|item| *item == word.trim_start_matches("__"));
    let mut words: Vec<&str> = spaced.split_whitespace().map(|word| qualifier(word).unwrap_or(word)).collect();
    let is_named = words.iter().filter(|word| qualifier(word).is_none()).count() > 1;
    words.pop_if(|last| is_named && !KEYWORDS.contains(last) && qualifier(last).is_none());
    words.join(" ") + brackets.trim_end()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_declaration_gives_its_name_and_the_types_of_its_parameters() {
        let header = "typedef int t;\n#pragma x\nint __attribute__((overloadable)) __attribute__((const))\none(void);\n\
            t *__attribute__((overloadable)) two(const __global uint*p, unsigned int,\n  read_only image2d_t i, const size_t[2]);";
        let calls: Vec<_> = super::list_declared_calls(header).iter().map(ToString::to_string).collect();
        assert_eq!(calls, ["one()", "two(const global uint *, unsigned int, read_only image2d_t, const size_t[2])"]);
    }
}
