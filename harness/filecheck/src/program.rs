//! One whole run of FileCheck, from its command line to its exit status.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::cancellation::Cancellation;
use crate::checker::Checker;
use crate::defines::Defines;
use crate::directive::{CheckFile, ReadError, create_implicit_source};
use crate::explain::{Explainer, Printer};
use crate::lint::Lint;
use crate::options::{Dump, Options};
use crate::pattern::Parser;
use crate::source::{Diagnostic, Source};
use crate::variables::Values;

/// The maximum number of bytes in an input or a check file.
const MAX_FILE_SIZE: u64 = 1 << 30;
const FAILURE_STATUS: u8 = 1;
const ERROR_STATUS: u8 = 2;

pub struct Invocation<'a> {
    /// Without the program's name.
    pub arguments: &'a [OsString],
    /// The value of `FILECHECK_OPTS`.
    pub extra_options: &'a str,
    /// What relative paths start from.
    pub working_directory: &'a Path,
    pub stdin: &'a mut dyn FnMut() -> io::Result<Vec<u8>>,
    /// Polled during matching. Once it returns true, the run stops with status 2.
    pub is_cancelled: &'a dyn Fn() -> bool,
    /// Whether to use color when `--color` is not given.
    pub color: bool,
    /// Only a person will read the diagnostics, so long lines are cut and `-###` lines compared by argument.
    pub concise: bool,
}

#[derive(Debug, Default)]
pub struct Report {
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// They do not affect the status.
    pub lints: Vec<Lint>,
}

pub fn run(invocation: Invocation) -> Report {
    let printer = Printer { concise: invocation.concise, ..Printer::default() };
    let mut run = Run { invocation, printer, report: Report::default() };
    let status = run.start().unwrap_or_else(|(status, message)| {
        run.printer.print_text(&message);
        status
    });
    Report { status, stderr: run.printer.output, ..run.report }
}

/// Reads to the end, unless there is more than FileCheck accepts.
pub fn read_limited(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    if expected_size > MAX_FILE_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    let size = reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    if size as u64 > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}

struct Run<'a> {
    invocation: Invocation<'a>,
    printer: Printer,
    report: Report,
}

/// An early exit: the status, and the message.
type EarlyExit = (u8, String);

fn create_usage_error(message: String) -> EarlyExit {
    (ERROR_STATUS, message)
}

impl Run<'_> {
    fn start(&mut self) -> Result<u8, EarlyExit> {
        let extra = shlex::Shlex::new(self.invocation.extra_options).map(OsString::from);
        let mut options = Options::parse(extra.chain(self.invocation.arguments.iter().cloned()))
            .map_err(|cause| (FAILURE_STATUS, format!("FileCheck: {cause}\n")))?;
        self.printer.color = options.color.unwrap_or(self.invocation.color);
        let outputs = [
            (options.help, include_str!("help/usage.txt")),
            (
                options.version,
                concat!("drivecheck ", env!("CARGO_PKG_VERSION"), ", compatible with FileCheck of LLVM version 22.1\n"),
            ),
            (options.dump == Some(Dump::Help), include_str!("help/dump.txt")),
        ];
        if let Some((_, output)) = outputs.into_iter().find(|(is_requested, _)| *is_requested) {
            self.report.stdout = output.into();
            return Ok(0);
        }
        let check_file = options.check_file.take().ok_or(create_usage_error("<check-file> not specified\n".into()))?;
        let defines = Defines::new(&options.defines).map_err(create_usage_error)?;
        options.resolve_prefixes().map_err(create_usage_error)?;
        let checks = self.read("check", &check_file, &options)?;
        self.check(&options, &defines, &checks)
    }

    fn check(&mut self, options: &Options, defines: &Defines, checks: &Source) -> Result<u8, EarlyExit> {
        let implicit: Vec<_> = options.implicit_not.iter().map(|pattern| create_implicit_source(pattern)).collect();
        let mut parser = Parser { options, declarations: Default::default(), lints: Vec::new() };
        let mut values = Values::default();
        let diagnostics = defines.apply(&mut parser.declarations, &mut values);
        if !diagnostics.is_empty() {
            diagnostics.iter().for_each(|diagnostic| self.printer.diagnostic(&defines.source, diagnostic));
            return Ok(ERROR_STATUS);
        }
        let file = CheckFile::read(checks, &implicit, &mut parser);
        self.report.lints = parser.lints;
        let file = file.map_err(|error| self.reject(error))?;

        let input = self.read("input", options.input_file.as_deref().unwrap_or(Path::new("-")), options)?;
        if input.text.is_empty() && !options.allow_empty {
            let words: Vec<_> = self.invocation.arguments.iter().map(|word| word.to_string_lossy()).collect();
            let command = words.join(" ");
            return Err(create_usage_error(format!(
                "FileCheck error: '{}' is empty.\nFileCheck command line:  FileCheck {command}\n",
                input.name
            )));
        }
        let mut explainer = Explainer::new(options, &input, &mut self.printer);
        let cancellation = &Cancellation::new(self.invocation.is_cancelled);
        let passed =
            Checker { cancellation, file: &file, input: &input.text, options, values, explainer: &mut explainer }
                .check_all();
        if cancellation.poll(0) {
            self.printer.output.clear();
            return Err(create_usage_error("FileCheck: matching was cancelled\n".into()));
        }
        explainer.finish(&checks.name, passed);
        Ok(if passed { 0 } else { FAILURE_STATUS })
    }

    fn reject(&mut self, error: ReadError) -> EarlyExit {
        match error {
            ReadError::Invalid(source, diagnostic) => {
                self.printer.diagnostic(source, &diagnostic);
                (
                    if diagnostic.message == Diagnostic::UNBALANCED_BRACKET { FAILURE_STATUS } else { ERROR_STATUS },
                    String::new(),
                )
            }
            ReadError::UnusedPrefixes(prefixes) => {
                let plural = if prefixes.len() > 1 { "es" } else { "" };
                create_usage_error(format!(
                    "error: no check strings found with prefix{plural} '{}:'\n",
                    prefixes.join(":', '")
                ))
            }
        }
    }

    fn read(&mut self, role: &str, path: &Path, options: &Options) -> Result<Source, EarlyExit> {
        let (name, bytes) = if path == Path::new("-") {
            ("<stdin>".into(), (self.invocation.stdin)())
        } else {
            let file = File::open(self.invocation.working_directory.join(path));
            (path.to_string_lossy(), file.and_then(|file| read_limited(&file, file.metadata()?.len())))
        };
        let bytes =
            bytes.map_err(|cause| create_usage_error(format!("Could not open {role} file '{name}': {cause}\n")))?;
        Ok(Source::canonical(name, bytes, options.strict_whitespace))
    }
}
