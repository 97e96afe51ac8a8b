//! Writes the entries of a compilation database.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};

use driver::DatabaseEntry;

/// Each file starts afresh. The error is clang's message.
pub fn write(entries: &[DatabaseEntry]) -> Result<(), String> {
    let mut started = HashSet::new();
    for DatabaseEntry { file, directory, text } in entries {
        let mut add = || {
            directory.iter().try_for_each(fs::create_dir_all)?;
            match file.as_str() {
                "-" => io::stdout().write_all(text.as_bytes()),
                _ if started.insert(file) => fs::write(file, text),
                _ => File::options().append(true).open(file)?.write_all(text.as_bytes()),
            }
        };
        add()
            .map_err(|error| format!("compilation database '{file}' could not be opened: {}", crate::reason(&error)))?;
    }
    Ok(())
}
