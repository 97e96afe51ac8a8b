//! Compiles many calls at once, and finds the symbol that each reaches.

use std::fmt;
use std::sync::LazyLock;

use opencl::{Overload, Version};
use rayon::prelude::*;
use regex::Regex;

use plan::shell;
use runner::{DriverUnderTest, Invocation};

/// How many calls go into one file.
const BATCH_SIZE: usize = 3500;
const PRAGMA: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable";

static ERROR: LazyLock<Regex> = compare::pattern!(r"(?m)^calls\.cl:(\d+):\d+: error: (.*)$");

/// A function whose body calls a builtin once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument {
    /// A parameter of this type, which may end in an array's brackets.
    Parameter(String),
    Literal(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Symbol(String),
    /// With the first error.
    Rejected(String),
}

/// Where the declarations of builtins come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Header,
    Table,
}

/// A driver, and how it is invoked to compile OpenCL.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub driver: &'a DriverUnderTest,
    pub version: Version,
    pub mode: Mode,
}

impl Call {
    /// The call that passes exactly an overload's types.
    pub fn from_overload(overload: &Overload) -> Self {
        let passed = |kind: &opencl::Type| match kind {
            opencl::Type::Atomic(value) => Argument::Parameter(value.name().into()),
            _ => Argument::Parameter(kind.to_string()),
        };
        Self { name: overload.name.into(), arguments: overload.parameters.iter().map(passed).collect() }
    }

    fn format_source(&self, number: usize) -> String {
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for (index, argument) in self.arguments.iter().enumerate() {
            match argument {
                Argument::Literal(text) => values.push(text.clone()),
                Argument::Parameter(kind) => {
                    let (kind, brackets) = kind.split_at(kind.find('[').unwrap_or(kind.len()));
                    parameters.push(format!("{kind} a{index}{brackets}"));
                    values.push(format!("a{index}"));
                }
            }
        }
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        format!("void f{number}({parameters}) {{ {}({}); }}", self.name, values.join(", "))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let texts = self.arguments.iter().map(|(Argument::Parameter(text) | Argument::Literal(text))| text.as_str());
        write!(out, "{}({})", self.name, texts.collect::<Vec<_>>().join(", "))
    }
}

impl Resolution {
    pub fn symbol(&self) -> Option<&str> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }
}

impl Compiler<'_> {
    fn build_args(&self, action: &str) -> Vec<String> {
        let header = if self.mode == Mode::Header { "-cl-no-stdinc -Xclang -finclude-default-header" } else { "" };
        let line = format!("--target=spir64 -cl-std=CL{} {header} {action}", self.version);
        line.split_whitespace().map(str::to_owned).collect()
    }

    /// A shell command that shows the IR for one call.
    pub fn format_command(&self, call: &Call) -> String {
        let driver = self.driver.command().iter().cloned().chain(self.build_args("-O0 -w -S -emit-llvm -o - -x cl -"));
        format!("{} | {}", shell::join(["printf", r"%s\n", PRAGMA, &call.format_source(0)]), shell::join(driver))
    }

    /// The default header, preprocessed.
    pub fn preprocess_header(&self) -> Result<String, String> {
        match self.run("-E -P", "")? {
            runner::Output { status: 0, stdout, .. } => Ok(stdout),
            failed => Err(format_failure(&failed)),
        }
    }

    /// How each call resolves. The error says why the driver failed.
    pub fn resolve_calls(&self, calls: &[Call]) -> Result<Vec<Resolution>, String> {
        let batches: Result<Vec<_>, String> =
            calls.par_chunks(BATCH_SIZE).map(|batch| Ok(self.compile(batch)?.0)).collect();
        Ok(batches?.concat())
    }

    /// Also gives the IR. One error means no IR at all, so the rejected calls are taken out and the rest compiled again.
    pub fn compile(&self, calls: &[Call]) -> Result<(Vec<Resolution>, String), String> {
        let mut resolutions_by_call: Vec<Option<Resolution>> = vec![None; calls.len()];
        let ir = loop {
            let lines = calls.iter().zip(&resolutions_by_call).enumerate().map(|(number, (call, known))| {
                if known.is_some() { "\n".into() } else { call.format_source(number) + "\n" }
            });
            let source = format!("{PRAGMA}\n{}", lines.collect::<String>());
            let output = self
                .run("-O0 -w -S -emit-llvm -o - -ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking", &source)?;
            if output.status == 0 {
                break output.stdout;
            }
            let mut has_progressed = false;
            for error in ERROR.captures_iter(&output.stderr) {
                let number = error[1].parse::<usize>().ok().and_then(|line| line.checked_sub(2));
                if let Some(slot @ None) = number.and_then(|number| resolutions_by_call.get_mut(number)) {
                    (*slot, has_progressed) = (Some(Resolution::Rejected(error[2].to_owned())), true);
                }
            }
            if !has_progressed {
                return Err(format_failure(&output));
            }
        };
        for (number, symbol) in list_called_symbols(&ir) {
            if let Some(slot @ None) = resolutions_by_call.get_mut(number) {
                *slot = Some(Resolution::Symbol(symbol.to_owned()));
            }
        }
        let resolutions = resolutions_by_call
            .into_iter()
            .zip(calls)
            .map(|(reach, call)| reach.ok_or(format!("wrote no call for `{call}`")));
        Ok((resolutions.collect::<Result<_, _>>()?, ir))
    }

    fn run(&self, action: &str, source: &str) -> Result<runner::Output, String> {
        let directory = tempfile::tempdir_in(self.driver.temp_dir());
        let directory = directory
            .and_then(|directory| std::fs::write(directory.path().join("calls.cl"), source).map(|()| directory));
        let directory = directory.map_err(|error| format!("could not be given its source: {error}"))?;
        let invocation = Invocation::new(self.build_args(&format!("{action} calls.cl"))).in_directory(directory.path());
        self.driver.run(&invocation).map_err(|failure| failure.to_string())
    }
}

fn format_failure(output: &runner::Output) -> String {
    format!("exited with status {}: {}", output.status, output.stderr.lines().next().unwrap_or("no message"))
}

/// The number of each function `fN`, with each symbol that it calls, apart from the compiler's own helpers.
fn list_called_symbols(ir: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut function = None;
    ir.lines().filter_map(move |line| {
        let symbol = line.split_once('@')?.1.split_once('(')?.0;
        if line.starts_with("define ") {
            function = symbol.strip_prefix('f').and_then(|number| number.parse().ok());
        }
        let is_call = line.starts_with(' ') && !symbol.starts_with("llvm.") && !symbol.starts_with("__");
        Some((function?, symbol)).filter(|_| is_call)
    })
}
