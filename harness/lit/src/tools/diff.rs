//! `diff`, with the flags of lit's built-in one. Differences are always shown in unified form.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use regex::bytes::Regex;

use super::{Call, Output, ToolResult, format_path_error};

#[derive(Default)]
struct Flags {
    ignore_all_space: bool,
    ignore_space_change: bool,
    strip_carriage_returns: bool,
    recursive: bool,
    context: Option<usize>,
    /// As in lit, it must match at the start of a line.
    ignored_lines: Option<Regex>,
}

pub fn diff(call: &mut Call) -> ToolResult {
    let (flags, names) = Flags::parse(call.arguments)?;
    let [old, new] = names[..] else { return Err("missing or extra operand".into()) };
    let report =
        if old == new && old == "-" { String::new() } else { compare(call, &flags, Path::new(old), Path::new(new))? };
    Ok(Output { status: u8::from(!report.is_empty()), ..Output::from_stdout(report.into()) })
}

/// Empty if the two are the same.
fn compare(call: &mut Call, flags: &Flags, old: &Path, new: &Path) -> Result<String, String> {
    let directories = [old, new].map(|name| call.working_directory.join(name));
    if flags.recursive && directories.iter().any(|directory| directory.is_dir()) {
        let mut names = BTreeSet::new();
        for directory in &directories {
            names.extend(
                directory.read_dir().map_err(format_path_error(directory))?.flatten().map(|entry| entry.file_name()),
            );
        }
        let entry = |name: OsString| match directories.each_ref().map(|directory| directory.join(&name).exists()) {
            [true, true] => compare(call, flags, &old.join(&name), &new.join(&name)),
            [in_old, _] => Ok(format!("Only in {}: {}\n", if in_old { old } else { new }.display(), name.display())),
        };
        return names.into_iter().map(entry).collect();
    }
    let (before, after) =
        (flags.normalize(&call.read(old.as_os_str())?), flags.normalize(&call.read(new.as_os_str())?));
    if before == after {
        return Ok(String::new());
    }
    let changes = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&before, &after);
    let hunks = changes.unified_diff().context_radius(flags.context.unwrap_or(3)).to_string();
    Ok(format!("--- {}\n+++ {}\n{hunks}", old.display(), new.display()))
}

impl Flags {
    fn parse(arguments: &[OsString]) -> Result<(Self, Vec<&OsString>), String> {
        let (mut flags, mut names) = (Flags::default(), Vec::new());
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            match argument.to_string_lossy().strip_prefix('-') {
                None | Some("") => names.push(argument),
                Some("-strip-trailing-cr") => flags.strip_carriage_returns = true,
                Some(letters) => flags.apply(letters, &mut arguments)?,
            }
        }
        Ok((flags, names))
    }

    fn apply(&mut self, letters: &str, following: &mut std::slice::Iter<OsString>) -> Result<(), String> {
        for (index, letter) in letters.char_indices() {
            let mut value = || match &letters[index + 1..] {
                "" => following.next().map(|word| word.to_string_lossy().into_owned()).unwrap_or_default(),
                joined => joined.to_owned(),
            };
            match letter {
                'w' => self.ignore_all_space = true,
                'b' => self.ignore_space_change = true,
                'r' => self.recursive = true,
                'u' => {}
                'U' => {
                    return value()
                        .parse()
                        .map(|lines| self.context = Some(lines))
                        .map_err(|_| "invalid '-U' argument".into());
                }
                'I' => {
                    return Regex::new(&value())
                        .map(|regex| self.ignored_lines = Some(regex))
                        .map_err(|error| error.to_string());
                }
                _ => return Err(format!("option -{letter} not recognized")),
            }
        }
        Ok(())
    }

    fn normalize(&self, text: &[u8]) -> Vec<u8> {
        let mut normal = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            if self.ignored_lines.as_ref().is_some_and(|regex| regex.find(line).is_some_and(|found| found.start() == 0))
            {
                continue;
            } else if self.ignore_all_space || self.ignore_space_change {
                let words: Vec<_> = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
                normal.extend(words.join(if self.ignore_all_space { &b""[..] } else { b" " }));
                normal.push(b'\n');
            } else if let Some(line) = line.strip_suffix(b"\r\n").filter(|_| self.strip_carriage_returns) {
                normal.extend([line, b"\n"].concat());
            } else {
                normal.extend(line);
            }
        }
        normal
    }
}
