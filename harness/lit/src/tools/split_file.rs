//! `split-file`: writes each part of a file that follows a `//--- NAME` line to a file of that name.

use std::collections::BTreeMap;
use std::fs;

use super::{Call, Output, ToolResult, format_path_error};

pub fn split(call: &mut Call) -> ToolResult {
    let (flags, paths): (Vec<_>, Vec<_>) =
        call.arguments.iter().partition(|word| word.to_string_lossy().ends_with("-leading-lines"));
    let keeps_line_numbers = flags.last().is_some_and(|flag| !flag.to_string_lossy().contains("no-"));
    let [input, directory] = paths[..] else { return Err("usage: split-file [--leading-lines] FILE DIRECTORY".into()) };
    let text = call.read(input)?;
    let parts = split_parts(&text, keeps_line_numbers).map_err(|cause| format!("{}:{cause}", input.display()))?;
    let directory = call.working_directory.join(directory);
    if directory.is_file() {
        fs::remove_file(&directory).map_err(format_path_error(&directory))?;
    }
    for (name, contents) in parts {
        let path = directory.join(name.trim_start_matches('/'));
        fs::create_dir_all(path.parent().unwrap_or(&directory))
            .and_then(|()| fs::write(&path, contents))
            .map_err(format_path_error(&path))?;
    }
    Ok(Output::default())
}

fn split_parts(text: &[u8], keeps_line_numbers: bool) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let mut parts = BTreeMap::new();
    let mut current: Option<&mut Vec<u8>> = None;
    for (number, line) in (1..).zip(text.split_inclusive(|byte| *byte == b'\n')) {
        let marker_length = if line.starts_with(b"//") { 2 } else { 1 };
        let Some(name) = line[marker_length..].strip_prefix(b"--- ") else {
            current.iter_mut().for_each(|part| part.extend(line));
            continue;
        };
        let name = String::from_utf8_lossy(name).trim_end_matches(['\r', '\n']).to_owned();
        if name.is_empty() {
            return Err(format!("{number}: empty part name"));
        } else if name.trim() != name {
            return Err(format!("{number}: part name cannot have leading or trailing space"));
        } else if parts.contains_key(&name) {
            return Err(format!("{number}: '{name}' occurs more than once"));
        }
        current = Some(parts.entry(name).or_insert(vec![b'\n'; if keeps_line_numbers { number } else { 0 }]));
    }
    if parts.is_empty() { Err(" no part separator was found".into()) } else { Ok(parts) }
}
