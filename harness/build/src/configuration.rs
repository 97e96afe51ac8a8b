//! Tells a command's configuration from the files that it is applied to.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;

use options::{Arg, Opt};

use crate::{BuildCommand, Prepared, Provenance, parse_each};

/// Equal for commands that differ only in the names of their source, output and dependency files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Configuration([u64; 2]);

const PER_FILE_OPTIONS: [Opt; 9] = [
    Opt::o,
    Opt::MF,
    Opt::MT,
    Opt::MQ,
    Opt::MJ,
    Opt::_serialize_diags,
    Opt::_SLASH_Fo,
    Opt::_SLASH_Fd,
    Opt::frandom_seed_EQ,
];
const SOURCES: [Opt; 4] = [Opt::INPUT, Opt::_DASH_DASH, Opt::_SLASH_Tc, Opt::_SLASH_Tp];

impl Configuration {
    pub fn new(command: &BuildCommand, prepared: &Prepared) -> Self {
        let (invocation, args) = (&prepared.invocation, &prepared.expanded_args);
        // An entry whose command does not name its `file` has another verdict than one whose command does.
        let entry = match &command.provenance {
            Provenance::Database { source, compiler } => {
                let get_name = |path: &String| path.rsplit(['/', '\\']).next().map(str::to_owned);
                Some((
                    compiler,
                    source
                        .as_ref()
                        .map(|source| prepared.inputs.iter().position(|input| get_name(input) == get_name(source))),
                ))
            }
            _ => None,
        };
        Self::hash_args(args, (entry, &invocation.directory, &invocation.variables))
    }

    /// For commands that share their directory and variables.
    pub fn from_args(args: &[String]) -> Self {
        Self::hash_args(args, ())
    }

    fn hash_args(args: &[String], context: impl Hash) -> Self {
        let mut parts: Vec<(&str, &str)> = Vec::new();
        let parsed = parse_each(args);
        for (arg, range) in &parsed {
            // To clang-cl, an unknown `/flag` is an input too.
            let has_extensions = arg.values().iter().all(|name| Path::new(name).extension().is_some());
            if (arg.is(PER_FILE_OPTIONS) || arg.is(SOURCES)) && has_extensions {
                parts.extend(
                    arg.values().iter().map(|name| (arg.opt().name(), name.rsplit('.').next().unwrap_or(name))),
                );
            } else {
                parts.extend(args[range.clone()].iter().map(|text| ("", text.as_str())));
            }
        }
        Self([0u8, 1].map(|seed| {
            let mut hasher = DefaultHasher::new();
            (seed, &parts, &context).hash(&mut hasher);
            hasher.finish()
        }))
    }
}

/// The command without its macros, include directories, warnings, outputs and further inputs of one type,
/// which seldom cause a change.
pub fn keep_essential_args(args: &[String]) -> Vec<String> {
    let is_routine = |arg: &Arg| {
        arg.is(PER_FILE_OPTIONS)
            || arg.is([Opt::MD, Opt::MMD, Opt::MP, Opt::D, Opt::U, Opt::I, Opt::isystem, Opt::iquote, Opt::W_Group])
            || (arg.is(Opt::Wp_COMMA) && arg.value().starts_with("-D"))
    };
    let mut input_extensions = HashSet::new();
    let kept = |(arg, range): (Arg, Range<usize>)| {
        let is_repeat = arg.is(Opt::INPUT)
            && Path::new(arg.value())
                .extension()
                .is_some_and(|extension| !input_extensions.insert(extension.to_owned()));
        if is_routine(&arg) || is_repeat { &[] } else { &args[range] }
    };
    parse_each(args).into_iter().flat_map(kept).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(first: &str, second: &str, is_shared: bool) {
        let [first, second] = [first, second].map(|line| Configuration::from_args(&options::response::split_gnu(line)));
        assert_eq!(first == second, is_shared);
    }

    #[test]
    fn only_file_names_may_differ_within_a_configuration() {
        check("-c a.c -o a.o -MF a.d", "-c src/b.c -o b.o -MF b.o.d", true);
        check("--driver-mode=cl /Foa.obj -- a.c", "--driver-mode=cl /Fob.obj -- b.c", true);
        check("-c a.c", "-c a.cu", false);
        check("-c a.c -include a.h", "-c a.c -include b.h", false);
        check("-c a.c -DA", "-c a.c -DB", false);
        check("-c a.c -o", "-c a.c -x", false);
    }
}
