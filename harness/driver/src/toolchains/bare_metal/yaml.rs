//! Reads `multilib.yaml`, and selects the multilibs that it gives for a command.

use std::collections::BTreeSet;

use options::Warning;
use regex::Regex;
use serde::Deserialize;

use crate::detect::gcc::Multilib;
use crate::toolchain::ToolchainContext;

const CUSTOM: &str = "-fmultilib-flag=";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Description {
    multilib_version: String,
    #[serde(default)]
    groups: Vec<Group>,
    variants: Vec<Variant>,
    #[serde(default)]
    mappings: Vec<Mapping>,
    #[serde(default)]
    flags: Vec<CustomFlag>,
}

/// Of a group's variants, only the last that matches is selected.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Group {
    name: String,
    r#type: String,
}

/// Has either a directory or an error.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Variant {
    dir: Option<String>,
    error: Option<String>,
    flags: Vec<String>,
    group: Option<String>,
}

/// Adds flags to a command that has one that matches.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Mapping {
    r#match: String,
    flags: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct CustomFlag {
    name: String,
    values: Vec<Value>,
    default: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Value {
    name: String,
    #[serde(default)]
    macro_defines: Vec<String>,
}

#[derive(Default)]
pub struct Selection {
    pub available: Vec<Multilib>,
    pub selected: Vec<Multilib>,
    pub macros: Vec<String>,
}

/// A file that clang would reject is refused, since the arguments of its YAML reader are not modelled.
pub fn select(context: &ToolchainContext, file: &str, flags: &[String]) -> Selection {
    let description =
        context.config.host.read_text(file).and_then(|text| yaml_serde::from_str::<Description>(&text).ok());
    description.filter(Description::is_valid).and_then(|valid| valid.select(context, flags)).unwrap_or_else(|| {
        context.diagnostics.refuse(format!("the errors in '{file}'"));
        Selection::default()
    })
}

impl Variant {
    fn multilib(&self) -> Option<Multilib> {
        let directory = self.dir.as_ref()?;
        let suffix = if directory == "." { String::new() } else { format!("/{directory}") };
        Some(Multilib { flags: self.flags.clone(), ..Multilib::new(&suffix, "") })
    }
}

impl CustomFlag {
    fn get_value(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|value| value.name == name)
    }
}

impl Description {
    fn is_valid(&self) -> bool {
        let is_variant = |variant: &Variant| {
            variant.dir.is_some() != variant.error.is_some()
                && variant.dir.as_ref().is_none_or(|directory| !directory.is_empty() && !directory.starts_with('/'))
                && variant.group.as_ref().is_none_or(|name| self.groups.iter().any(|group| group.name == *name))
        };
        let mut names = BTreeSet::new();
        matches!(&*self.multilib_version, "1" | "1.0")
            && self.groups.iter().all(|group| group.r#type == "Exclusive")
            && self.variants.iter().all(is_variant)
            && self.mappings.iter().all(|mapping| !mapping.r#match.is_empty() && !mapping.flags.is_empty())
            && self.flags.iter().all(|flag| !flag.name.is_empty() && flag.get_value(&flag.default).is_some())
            && self.values().all(|name| !name.is_empty() && names.insert(name))
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().flat_map(|flag| &flag.values).map(|value| &*value.name)
    }

    /// `None` if a mapping's pattern is invalid.
    fn select(&self, context: &ToolchainContext, as_written: &[String]) -> Option<Selection> {
        let values = self.get_custom_values(context, as_written);
        let standard = as_written.iter().filter(|flag| !flag.starts_with(CUSTOM)).cloned();
        let given: Vec<String> = standard.chain(values.iter().map(|value| [CUSTOM, &value.name].concat())).collect();
        let mut flags: BTreeSet<&String> = given.iter().collect();
        for mapping in &self.mappings {
            let pattern = Regex::new(&format!("^{}$", mapping.r#match)).ok()?;
            if given.iter().any(|flag| pattern.is_match(flag)) {
                flags.extend(&mapping.flags);
            }
        }
        let mut groups = BTreeSet::new();
        let mut matching: Vec<&Variant> = (self.variants.iter().rev())
            .filter(|variant| variant.flags.iter().all(|flag| flags.contains(flag)))
            .filter(|variant| variant.group.as_ref().is_none_or(|group| groups.insert(group)))
            .collect();
        matching.reverse();
        let available: Vec<Multilib> = self.variants.iter().filter_map(Variant::multilib).collect();
        let selected: Vec<_> =
            matching.iter().map(|variant| variant.multilib()).collect::<Option<_>>().unwrap_or_default();
        if selected.is_empty() {
            let text = format!("no multilib found matching flags: {}", as_written.join(" "));
            context.diagnostics.warn(Warning::MissingMultilib, text);
            let list: String = available.iter().map(|multilib| format!("\n{}", multilib.flags.join(" "))).collect();
            if context.diagnostics.is_enabled(Warning::MissingMultilib) {
                context.diagnostics.note(format!("available multilibs are:{list}"));
            }
            for error in matching.iter().filter_map(|variant| variant.error.as_ref()) {
                context.diagnostics.error(format!("multilib configuration error: {error}"));
            }
        }
        let macros = values.iter().flat_map(|value| value.macro_defines.clone()).collect();
        Some(Selection { available, selected, macros })
    }

    /// One value of each custom flag: those that were named, the last first, then the defaults.
    fn get_custom_values(&self, context: &ToolchainContext, as_written: &[String]) -> Vec<&Value> {
        let named = || as_written.iter().filter_map(|flag| flag.strip_prefix(CUSTOM));
        for unknown in named().filter(|name| self.values().all(|known| known != *name)) {
            let nearest = self.values().min_by_key(|known| get_distance(unknown, known));
            let hint = nearest.map(|known| format!("; did you mean '{CUSTOM}{known}'?")).unwrap_or_default();
            context.diagnostics.error(format!("unsupported option '{CUSTOM}{unknown}'{hint}"));
        }
        let mut settled = BTreeSet::new();
        let candidates = named().rev().chain(self.flags.iter().map(|flag| &*flag.default));
        candidates
            .filter_map(|name| {
                self.flags.iter().enumerate().find_map(|(index, flag)| Some((index, flag.get_value(name)?)))
            })
            .filter_map(|(index, value)| settled.insert(index).then_some(value))
            .collect()
    }
}

/// Names that are plainly unlike all count as equally far apart.
fn get_distance(as_written: &str, known: &str) -> usize {
    const FAR: usize = 6;
    let mut starts = known.char_indices().map(|(end, _)| &known[..end]).chain([known]);
    let unlike = as_written.len().abs_diff(known.len()) >= FAR
        || starts.all(|start| strsim::levenshtein(as_written, start) >= FAR);
    if unlike { FAR } else { strsim::levenshtein(as_written, known) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn validates_descriptions() {
        let cases = [
            ("MultilibVersion: 1.0, Variants: []", true),
            ("MultilibVersion: 1.0, Variants: [{Dir: a, Flags: [-x]}, {Error: b, Flags: []}]", true),
            (
                "MultilibVersion: 1.0, Groups: [{Name: g, Type: Exclusive}], Variants: [{Dir: a, Flags: [], Group: g}]",
                true,
            ),
            ("MultilibVersion: 1.0, Variants: [], Flags: [{Name: f, Values: [{Name: v}], Default: v}]", true),
            ("Variants: []", false),
            ("MultilibVersion: 1.0", false),
            ("MultilibVersion: 2.0, Variants: []", false),
            ("MultilibVersion: 1.0, Variants: [], Unknown: 1", false),
            ("MultilibVersion: 1.0, Variants: [{Flags: []}]", false),
            ("MultilibVersion: 1.0, Variants: [{Dir: /a, Flags: []}]", false),
            ("MultilibVersion: 1.0, Variants: [{Dir: a, Flags: [], Group: g}]", false),
            ("MultilibVersion: 1.0, Variants: [], Flags: [{Name: f, Values: [{Name: v}], Default: w}]", false),
        ];
        for (fields, expected) in cases {
            let description = yaml_serde::from_str::<Description>(&format!("{{{fields}}}"));
            assert_eq!(description.is_ok_and(|description| description.is_valid()), expected, "{fields}");
        }
    }
}
