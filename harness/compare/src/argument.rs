//! Splits a job's line into arguments, each an option together with its values.

use options::{Visibility, parse_one};
use plan::{Job, Origin};

/// The options of linkers, assemblers and GPU tools whose value is the next token.
const TAKE_A_VALUE: &[&str] = &[
    "--create",
    "--defsym",
    "--dynamic-linker",
    "--entry",
    "--gpu-name",
    "--image-base",
    "--out-implib",
    "--output-file",
    "--subsystem",
    "--sysroot",
    "--version-script",
    "--wrap",
    "-F",
    "-I",
    "-L",
    "-T",
    "-arch",
    "-compatibility_version",
    "-current_version",
    "-dynamic-linker",
    "-e",
    "-filelist",
    "-final_output",
    "-flavor",
    "-framework",
    "-install_name",
    "-l",
    "-lto_library",
    "-m",
    "-mabi",
    "-march",
    "-mllvm",
    "-o",
    "-object_path_lto",
    "-plugin",
    "-rpath",
    "-rpath-link",
    "-soname",
    "-syslibroot",
    "-u",
    "-x",
    "-z",
];

/// The tokens of one argument.
pub type Argument<'a> = Vec<&'a str>;

pub fn split_arguments(job: &Job) -> Vec<Argument<'_>> {
    let tokens: Vec<_> = job.args.texts().collect();
    let visibility = match tokens.first() {
        Some(&"-cc1") => Some(Visibility::Cc1),
        Some(&"-cc1as") => Some(Visibility::Cc1As),
        Some(&"-fc1") => Some(Visibility::Fc1),
        _ => None,
    };
    let (mut found, mut rest) = (Vec::new(), tokens.as_slice());
    while !rest.is_empty() {
        let length = visibility
            .map_or_else(|| measure_tool_argument(rest), |visibility| measure_frontend_argument(rest, visibility));
        let argument;
        (argument, rest) = rest.split_at(length.min(rest.len()));
        found.push(argument.to_vec());
    }
    found
}

fn measure_frontend_argument(tokens: &[&str], visibility: Visibility) -> usize {
    let known =
        parse_one(&tokens[..tokens.len().min(4)], visibility.into(), Origin::Printed).map_or(1, |(_, length)| length);
    // Another release has options that the table lacks. Its input is last, so any other bare token is a value.
    let has_unknown_value = tokens.len() > 2 && tokens[0].starts_with('-') && !tokens[1].starts_with('-');
    if known == 1 && has_unknown_value { 2 } else { known }
}

fn measure_tool_argument(tokens: &[&str]) -> usize {
    match tokens[0] {
        "-platform_version" => 4,
        token if TAKE_A_VALUE.contains(&token) => 2,
        _ => 1,
    }
}
