//! Reads the module flags and function attributes of LLVM IR text.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use regex::Regex;

/// Names, each with the text that states it in full.
pub type Facts = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    /// Such as `PIC Level` with `PIC Level = i32 2`. The data layout is among them.
    pub flags: Facts,
    /// For each function that is defined, facts such as `target-cpu` with `"target-cpu"="x86-64"`.
    pub functions: BTreeMap<String, Facts>,
}

static FLAG: LazyLock<Regex> = crate::pattern!(r#"^!\{i32 \d+, !"([^"]*)", (.*)\}$"#);
static DEFINITION: LazyLock<Regex> = crate::pattern!(r#"^define [^@]*@("[^"]*"|[^(]*)\(.*\)[^#)]*(#\d+)?"#);
static ATTRIBUTE: LazyLock<Regex> =
    crate::pattern!(r#""([^"]*)"(?:="[^"]*")?|(\w+)(?:\((?:[^()]|\([^()]*\))*\)|=\w+)?"#);

impl Module {
    pub fn parse(text: &str) -> Self {
        let named: HashMap<_, _> = text.lines().filter_map(|line| line.split_once(" = ")).collect();
        let listed = named.get("!llvm.module.flags").into_iter().flat_map(|list| list.split(['{', ',', ' ', '}']));
        let mut flags = Facts::new();
        for flag in listed.filter_map(|node| FLAG.captures(named.get(node)?)) {
            flags.insert(flag[1].to_owned(), format!("{} = {}", &flag[1], named.get(&flag[2]).unwrap_or(&&flag[2])));
        }
        flags.extend(
            named.get("target datalayout").map(|layout| ("datalayout".into(), format!("datalayout = {layout}"))),
        );
        let function = |line: &str| {
            let definition = DEFINITION.captures(line)?;
            let group = definition.get(2).and_then(|number| named.get(&*format!("attributes {}", number.as_str())));
            let attributes = ATTRIBUTE.captures_iter(group.unwrap_or(&"")).filter_map(|attribute| {
                Some((attribute.get(1).or(attribute.get(2))?.as_str().to_owned(), attribute[0].to_owned()))
            });
            Some((definition[1].to_owned(), attributes.collect()))
        };
        Self { flags, functions: text.lines().filter_map(function).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_attributes_are_read_through_their_numbers() {
        let module = Module::parse(
            "define dso_local void @f() local_unnamed_addr #1 {\n}\nattributes #0 = { cold }\n\
             attributes #1 = { nounwind denormal_fpenv(float: preservesign) \"a b\"=\"c d\" }\n\
             !llvm.module.flags = !{!1}\n!0 = !{i32 1, !\"unlisted\", i32 0}\n!1 = !{i32 4, !\"ftz\", i32 1}\n",
        );
        assert_eq!(module.flags.values().collect::<Vec<_>>(), ["ftz = i32 1"]);
        let attributes: Vec<_> = module.functions["f"].values().collect();
        assert_eq!(attributes, ["\"a b\"=\"c d\"", "denormal_fpenv(float: preservesign)", "nounwind"]);
    }
}
