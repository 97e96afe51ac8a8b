//! Reads the commands in the files of CMake's Makefile generators. `make -n` is not used, since it may rerun CMake.

use std::collections::HashMap;
use std::path::Path;

use fs::FileError;

use crate::entry::StoredEntry;

pub const TARGET_LIST: &str = "CMakeFiles/TargetDirectories.txt";
const OBJECT_EXTENSIONS: [&str; 4] = [".o", ".obj", ".pch", ".gch"];

pub fn read_entries(build_directory: &Path) -> Result<Vec<StoredEntry>, FileError> {
    let mut entries = Vec::new();
    for target in fs::read_text(&build_directory.join(TARGET_LIST))?.lines().map(Path::new) {
        let [rules, flags, link] = ["build.make", "flags.make", "link.txt"].map(|name| target.join(name));
        // Targets such as `edit_cache` and custom targets compile nothing, and have no flags.
        if flags.is_file() {
            let flags = fs::read_text(&flags)?;
            entries.extend(read_compiles(&fs::read_text(&rules)?, &flags, build_directory));
        }
        if link.is_file() {
            // A target's directory is `<binary directory>/CMakeFiles/<name>.dir`.
            let directory = target.ancestors().nth(2).map(Path::to_owned);
            let create_entry = |line: &str| StoredEntry {
                directory: directory.clone(),
                command: Some(line.into()),
                ..StoredEntry::default()
            };
            entries.extend(fs::read_text(&link)?.lines().filter(|line| !line.trim().is_empty()).map(create_entry));
        }
    }
    Ok(entries)
}

fn read_compiles(rules: &str, flags: &str, build_directory: &Path) -> Vec<StoredEntry> {
    let definitions = rules.lines().chain(flags.lines()).filter(|line| !line.starts_with(['\t', '#']));
    let variables: HashMap<_, _> = definitions.filter_map(|line| line.split_once(" =")).collect();
    let (mut entries, mut is_object_rule) = (Vec::new(), false);
    for line in rules.lines() {
        match line.strip_prefix('\t') {
            // `@` marks the progress messages.
            Some(recipe) if is_object_rule && !recipe.starts_with('@') => {
                let command = expand_variables(recipe, &variables);
                let source = recipe.rsplit_once(" -c ").map(|(_, source)| source.trim().trim_matches('"').to_owned());
                let directory = Some(build_directory.to_owned());
                entries.push(StoredEntry { directory, file: source, command: Some(command), ..StoredEntry::default() });
            }
            Some(_) => {}
            None => {
                let target = line.split_once(": ").map_or("", |(target, _)| target);
                is_object_rule = OBJECT_EXTENSIONS.iter().any(|extension| target.ends_with(extension));
            }
        }
    }
    entries
}

/// Replaces `$(NAME)` and `$$` as make does. CMake's definitions do not refer to each other.
fn expand_variables(recipe: &str, variables: &HashMap<&str, &str>) -> String {
    let expand_part = |part: &str| {
        let mut pieces = part.split("$(");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once(')').unwrap_or((piece, ""));
            expanded += &variables.get(name).unwrap_or(&"").trim().replace("$$", "$").replace("\\#", "#");
            expanded += rest;
        }
        expanded
    };
    recipe.split("$$").map(expand_part).collect::<Vec<_>>().join("$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_recipes_of_object_files_are_compiles() {
        let rules = "a.c.o: flags.make\na.c.o: /s/a.c\n\t@echo Building\n\tcd /b && cc $(C_DEFINES) $(C_FLAGS) -o a.c.o -c /s/a.c\n\n\
                     a.c.i: cmake_force\n\tcc -E /s/a.c\n";
        let entries = read_compiles(rules, "C_DEFINES = -DA=\"\\$$\\#\"\n\nC_FLAGS =\n", Path::new("/b"));
        let found: Vec<_> = entries.iter().map(|entry| (entry.file.as_deref(), entry.command.as_deref())).collect();
        assert_eq!(found, [(Some("/s/a.c"), Some("cd /b && cc -DA=\"\\$#\"  -o a.c.o -c /s/a.c"))]);
    }
}
