//! Builds a vendor's set of multilibs as the product of independent choices, each a level of directories.

use super::Multilib;

/// A directory and its flags. A directory that starts with `+` is left out of the system's suffix.
pub type Choice<'a> = (&'a str, &'a str);

pub struct Layout(pub Vec<Multilib>);

impl Layout {
    pub fn of(choices: &[Choice]) -> Self {
        Self(vec![Multilib::default()]).either(choices)
    }

    pub fn optional(choice: Choice) -> Self {
        Self(vec![Multilib::default()]).maybe(choice)
    }

    /// Each multilib so far, continued by each choice whose flags do not contradict its own.
    pub fn either(self, choices: &[Choice]) -> Self {
        let continued = |outer: &Multilib, &(directory, flags): &Choice| {
            let (local, system) = directory.strip_prefix('+').map_or((directory, directory), |local| (local, ""));
            let added = flags.split_ascii_whitespace();
            let clashes = |new: &str| outer.flags.iter().any(|old| old[1..] == new[1..] && old != new);
            (!added.clone().any(clashes)).then(|| Multilib {
                gcc_suffix: [&outer.gcc_suffix, local].concat(),
                os_suffix: [&outer.os_suffix, system].concat(),
                include_suffix: [&outer.include_suffix, local].concat(),
                flags: outer.flags.iter().cloned().chain(added.map(str::to_owned)).collect(),
            })
        };
        Self(choices.iter().flat_map(|choice| self.0.iter().filter_map(|outer| continued(outer, choice))).collect())
    }

    /// The choice, or no directory for a command that lacks its flags.
    pub fn maybe(self, choice: Choice) -> Self {
        let required = choice.1.split_ascii_whitespace().filter_map(|flag| flag.strip_prefix('-'));
        let absent: String = required.flat_map(|flag| [" !", flag]).collect();
        self.either(&[choice, ("", &absent)])
    }

    /// Drops those whose directory has one of `parts`.
    pub fn without(mut self, parts: &[&str]) -> Self {
        self.0.retain(|multilib| !parts.iter().any(|part| multilib.gcc_suffix.contains(part)));
        self
    }
}
