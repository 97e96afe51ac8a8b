//! `mkdir`, `rm` and `touch`, with the flags that tests commonly pass.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Call, Output, ToolResult, format_path_error};

pub fn create_directories(call: &Call) -> Option<ToolResult> {
    for_each_path(
        call,
        "p",
        |path, flags| if flags.is_empty() { fs::create_dir(path) } else { fs::create_dir_all(path) },
    )
}

/// Only creates: a file that exists needs its time changed, which is left to the real program.
pub fn touch(call: &Call) -> Option<ToolResult> {
    if call.arguments.iter().any(|name| call.working_directory.join(name).exists()) {
        return None;
    }
    for_each_path(call, "", |path, _| fs::File::create(path).map(drop))
}

pub fn remove(call: &Call) -> Option<ToolResult> {
    for_each_path(call, "frR", |path, flags| match path.symlink_metadata() {
        Err(error) if flags.contains('f') && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        Ok(metadata) if metadata.is_dir() && flags.contains(['r', 'R']) => fs::remove_dir_all(path),
        _ => fs::remove_file(path),
    })
}

/// `None` if there is a flag that is not among `known`, or no path.
fn for_each_path(call: &Call, known: &str, act: impl Fn(&Path, &str) -> io::Result<()>) -> Option<ToolResult> {
    let (mut flags, mut paths) = (String::new(), Vec::<PathBuf>::new());
    for argument in call.arguments {
        match argument.to_string_lossy().strip_prefix('-') {
            Some(letters) => flags += letters,
            // Joined to the directory, an empty name would mean the directory itself.
            None if argument.is_empty() => return None,
            None => paths.push(call.working_directory.join(argument)),
        }
    }
    if paths.is_empty() || !flags.chars().all(|flag| known.contains(flag)) {
        return None;
    }
    let errors: Vec<_> =
        paths.iter().filter_map(|path| act(path, &flags).map_err(format_path_error(path)).err()).collect();
    Some(if errors.is_empty() { Ok(Output::default()) } else { Err(errors.join("\n")) })
}
