//! The in-process commands under a `lit.cfg.py`. Each behaves as lit's does, or leaves the command to the real program.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::{Call, Output, format_path_error, read_file};

/// `Ok(None)` leaves the command to a program. `Err` stands for an exception in lit.
pub fn run_as_lit(name: &str, call: &mut Call) -> Result<Option<Output>, String> {
    Ok(match name {
        "mkdir" => Some(create_directories(call)?),
        "rm" => Some(remove_paths(call)),
        "cat" => concatenate_files(call),
        "diff" => are_files_identical(call).then(Output::default),
        "echo" if !is_portable_echo(call.arguments) => None,
        "true" | "false" if !call.arguments.is_empty() => None,
        _ => super::run(name, call, false),
    })
}

/// Whether lit's `echo` and the `echo` program both print what the built-in one does.
pub fn is_portable_echo(arguments: &[OsString]) -> bool {
    let (flags, words) = arguments.split_at(arguments.iter().take_while(|word| *word == "-e" || *word == "-n").count());
    let is_flag_like = |word: &OsString| match word.as_encoded_bytes() {
        [b'-', letters @ ..] => {
            letters.iter().all(|letter| b"neE".contains(letter)) || word == "--help" || word == "--version"
        }
        _ => false,
    };
    let has_only_simple_escapes = |word: &OsString| {
        let mut bytes = word.as_encoded_bytes().iter();
        word.is_ascii()
            && std::iter::from_fn(|| bytes.any(|byte| *byte == b'\\').then(|| bytes.next()))
                .all(|escaped| escaped.is_some_and(|byte| b"nrt\\".contains(byte)))
    };
    !words.first().is_some_and(is_flag_like)
        && (!flags.iter().any(|flag| flag == "-e") || words.iter().all(has_only_simple_escapes))
}

/// Returns the flag letters and the operands. As in lit, a relative operand has its links resolved.
fn parse_arguments(call: &Call) -> (String, Vec<PathBuf>) {
    let (flags, operands): (Vec<_>, Vec<_>) = call.arguments.iter().partition(|word| is_flag(word));
    let resolve_operand = |operand: &OsString| match call.working_directory.join(operand) {
        path if operand.as_encoded_bytes().starts_with(b"/") => path,
        path => path.canonicalize().unwrap_or(path),
    };
    (flags.iter().map(|flag| flag.to_string_lossy()).collect(), operands.into_iter().map(resolve_operand).collect())
}

fn is_flag(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn create_directories(call: &Call) -> Result<Output, String> {
    let (flags, paths) = parse_arguments(call);
    let mut errors = Vec::new();
    for path in &paths {
        if flags.contains('p') {
            fs::create_dir_all(path).map_err(format_path_error(path))?;
        } else if !path.is_dir() {
            errors.extend(fs::create_dir(path).map_err(format_path_error(path)).err());
        }
    }
    Ok(Output::from_errors("mkdir", &errors))
}

fn remove_paths(call: &Call) -> Output {
    let (flags, paths) = parse_arguments(call);
    let mut errors = Vec::new();
    for path in paths.iter().filter(|path| !flags.contains('f') || path.exists()) {
        let is_directory = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        if is_directory && !flags.contains(['r', 'R']) {
            errors.push(format!("{} is a directory", path.display()));
        }
        let result = if is_directory { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        errors.extend(result.map_err(format_path_error(path)).err());
    }
    Output::from_errors("rm", &errors)
}

fn read_regular_file(call: &Call, name: &OsString) -> Option<Vec<u8>> {
    let path = call.working_directory.join(name);
    (!is_flag(name) && !path.starts_with("/dev") && path.is_file()).then(|| read_file(&path).ok())?
}

/// lit's releases differ in whether `cat` translates carriage returns, and whether it reads standard input.
fn concatenate_files(call: &Call) -> Option<Output> {
    let contents: Option<Vec<_>> = call.arguments.iter().map(|name| read_regular_file(call, name)).collect();
    let text = contents.filter(|contents| !contents.is_empty())?.concat();
    (!text.contains(&b'\r')).then(|| Output::from_stdout(text))
}

fn are_files_identical(call: &Call) -> bool {
    let is_harmless_flag = |word: &&OsString| {
        ["-u", "-b", "-w", "-ub", "-U0", "-U1", "--strip-trailing-cr"].iter().any(|flag| word == flag)
    };
    let operands: Vec<_> = call.arguments.iter().filter(|word| !is_harmless_flag(word)).collect();
    match operands[..] {
        [stdin, file] | [file, stdin] if stdin == "-" => {
            read_regular_file(call, file).is_some_and(|text| text == *call.stdin)
        }
        [old, new] => read_regular_file(call, old).is_some_and(|text| Some(text) == read_regular_file(call, new)),
        _ => false,
    }
}
