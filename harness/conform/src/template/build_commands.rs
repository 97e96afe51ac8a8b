//! Turns the commands of a build into golden commands, which have the same plan on every machine.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use build::{BuildCommand, Configuration, MacroValues, parse_each};
use options::Opt;
use plan::shell;

use crate::golden::is_name_character;

/// It comes first, so a command's own `--sysroot` overrides it.
const SYSROOT_ARGUMENT: &str = "--sysroot=%{sysroot:starter}";
const INPUT_OPTIONS: [Opt; 4] = [Opt::INPUT, Opt::_DASH_DASH, Opt::_SLASH_Tc, Opt::_SLASH_Tp];

/// One command for each distinct set of flags, by a name that is taken from its source file.
pub fn make_portable(commands: &[BuildCommand]) -> BTreeMap<String, String> {
    let project_root = find_project_root(commands);
    let (mut configurations, mut portable) = (HashSet::new(), BTreeMap::new());
    for command in commands {
        let args = rewrite_args(&command.invocation.args, project_root.as_deref());
        if configurations.insert(Configuration::from_args(&args)) {
            let stem = Path::new(&command.name).file_name().unwrap_or_default().to_string_lossy();
            let stem: String = stem.chars().take(60).map(|c| if is_name_character(c) { c } else { '-' }).collect();
            let mut names = (1..)
                .map(|number| if number == 1 && !stem.is_empty() { stem.clone() } else { format!("{stem}-{number}") });
            let name = names.find(|name| !portable.contains_key(name)).unwrap_or_default();
            let sysroot = if build::is_cl(&args) { "" } else { SYSROOT_ARGUMENT };
            portable.insert(name, format!("{sysroot} {}", shell::join(args)).trim_start().to_owned());
        }
    }
    portable
}

/// The deepest directory that holds every working directory and absolute input, unless that is the root.
fn find_project_root(commands: &[BuildCommand]) -> Option<PathBuf> {
    let list_directories = |command: &BuildCommand| {
        let source = Path::new(&command.name).parent().filter(|parent| parent.is_absolute()).map(Path::to_owned);
        command.invocation.directory.clone().into_iter().chain(source)
    };
    let keep_common =
        |one: PathBuf, other: PathBuf| one.iter().zip(&other).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
    commands
        .iter()
        .flat_map(list_directories)
        .reduce(keep_common)
        .filter(|root| root.is_absolute() && root.parent().is_some())
}

/// Inputs keep only their file names, macros lose their values, which may be secret, and paths become relative.
fn rewrite_args(args: &[String], project_root: Option<&Path>) -> Vec<String> {
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let prefixes = [(project_root, "."), (home.as_deref(), "home")];
    let make_relative = |arg: String| {
        let replace = |arg: String, (path, name): &(Option<&Path>, &str)| match path.and_then(Path::to_str) {
            Some(path) if arg.ends_with(path) => arg.replace(path, name),
            Some(path) => arg.replace(&format!("{path}/"), &format!("{name}/")),
            None => arg,
        };
        prefixes.iter().fold(arg, replace)
    };
    let macro_values = MacroValues::find_in(args);
    let mut rewritten: Vec<_> = args.iter().map(|arg| macro_values.redact(arg)).collect();
    for (arg, indexes) in parse_each(args).into_iter().filter(|(arg, _)| arg.is(INPUT_OPTIONS)) {
        let has_extension = arg.values().iter().all(|value| Path::new(value).extension().is_some());
        for text in rewritten[indexes].iter_mut().filter(|text| has_extension && !text.starts_with(['-'])) {
            *text = text.rsplit('/').next().unwrap_or(text).to_owned();
        }
    }
    rewritten.into_iter().map(make_relative).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_become_relative_and_macro_values_are_removed() {
        let args = "-I/p/src -I /p -I/people -DA=key -Wp,-DC=key -std=c11 -c /p/src/a.c ../b.c";
        let args: Vec<_> = args.split(' ').map(String::from).collect();
        let expected = "-I./src -I . -I/people -DA=... -Wp,-DC=... -std=c11 -c a.c b.c";
        assert_eq!(super::rewrite_args(&args, Some("/p".as_ref())).join(" "), expected);
    }
}
