//! Runs jobs in order, and reports their failures as clang does.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use driver::{Command, Compilation, ResponseFile};
use host::Host;
use plan::Refusal;

use crate::temp_files::{TempFiles, remove_output};
use crate::{Compiler, write_stderr};

/// Longer lines go in a response file.
const LONGEST_LINE: usize = 64 * 1024;

enum Ending {
    Exited(i32),
    /// How the system describes the signal.
    Killed(String),
    NotStarted(io::Error),
}

pub fn run(compilation: &Compilation, compiler: &Compiler, host: &dyn Host, verbose: bool) -> Result<i32, Refusal> {
    let error = |text: String| write_stderr(&format!("{}: error: {text}\n", compilation.program));
    let temp_files = TempFiles::new();
    if let Err(error_message) = compilation.temporaries.iter().try_for_each(|temporary| temp_files.create(temporary)) {
        error(format!("unable to make temporary file: {error_message}"));
        return Ok(1);
    }
    let (mut unmade, mut failures) = (HashSet::new(), Vec::new());
    for command in &compilation.commands {
        if command.inputs.iter().any(|input| unmade.contains(input))
            || (command.is_skipped_after_failure && !failures.is_empty())
        {
            unmade.extend(&command.outputs);
            continue;
        }
        if verbose {
            let mut line = String::new();
            command.job.print(&mut line, false);
            write_stderr(&line);
        }
        command.announcement.iter().for_each(|name| _ = writeln!(io::stdout(), "{name}"));
        let arguments: Vec<String> = command.job.args.texts().map(str::to_owned).collect();
        let ending = match command.is_clang().then(|| compiler.run_slice(&arguments, host)).flatten() {
            Some(status) => Ending::Exited(status?),
            None => start(command, arguments, &temp_files).unwrap_or_else(Ending::NotStarted),
        };
        match &ending {
            Ending::Exited(0) => continue,
            Ending::Exited(_) => {}
            Ending::Killed(how) => error(format!("unable to execute command: {how}")),
            Ending::NotStarted(error_message) if error_message.kind() == io::ErrorKind::NotFound => {
                error(format!("unable to execute command: Executable \"{}\" doesn't exist!", command.job.program));
            }
            Ending::NotStarted(error_message) => error(format!("unable to execute command: {error_message}")),
        }
        unmade.extend(&command.outputs);
        failures.push((command, ending));
    }
    let statuses = failures.iter().map(|(command, ending)| {
        if !compilation.keeps_failed_outputs {
            let side_outputs = command.side_outputs.iter().filter(|_| matches!(ending, Ending::Killed(_)));
            command.outputs.iter().chain(side_outputs).for_each(|output| remove_output(output));
        }
        let (status, how) = match ending {
            Ending::Exited(1) if command.reports_own_errors => return 1,
            Ending::Exited(status) => (*status, format!("with exit code {status}")),
            Ending::Killed(_) => (1, "due to signal".to_owned()),
            Ending::NotStarted(_) => (1, "with exit code 1".to_owned()),
        };
        error(format!("{} command failed {how} (use -v to see invocation)", command.tool.name()));
        status
    });
    let status = statuses.collect::<Vec<_>>().first().copied().unwrap_or(0);
    let crashed = failures.iter().any(|(command, ending)| command.is_clang() && matches!(ending, Ending::Killed(_)));
    match crashed && compilation.reproduces_crashes {
        true => Err(Refusal::new("the reproducer that clang writes after a crash")),
        false => Ok(status),
    }
}

fn start(command: &Command, mut arguments: Vec<String>, temp_files: &TempFiles) -> io::Result<Ending> {
    if command.response_file == ResponseFile::Gnu
        && arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() > LONGEST_LINE
    {
        let (mut file, path) = tempfile::Builder::new().prefix("response-").suffix(".txt").tempfile()?.keep()?;
        let path = path.to_string_lossy().into_owned();
        temp_files.lock().adopt(path.clone());
        let quoted =
            arguments.iter().map(|argument| format!("\"{}\" ", argument.replace('\\', "\\\\").replace('"', "\\\"")));
        file.write_all(quoted.collect::<String>().as_bytes())?;
        arguments = vec![format!("@{path}")];
    }
    let job = command
        .environment
        .iter()
        .fold(duct::cmd(&command.job.program, arguments), |job, (name, value)| job.env(name, value));
    let handle = {
        let mut state = temp_files.lock();
        command.generated.iter().try_for_each(|(path, text)| std::fs::write(path, text))?;
        state.running.insert((Arc::new(job.unchecked().start()?), command.outputs.clone())).0.clone()
    };
    let status = handle.wait()?.status;
    temp_files.lock().running = None;
    Ok(status.code().map_or_else(|| Ending::Killed(status.to_string()), Ending::Exited))
}
