//! Does what `refcc` is asked to: prints a plan, or runs its jobs.

mod compiler;
mod database;
mod jobs;
mod temp_files;

use std::io::{self, Write};

pub use compiler::{Compiler, SettingsError};
use driver::Next;
use host::Host;
use plan::Refusal;

/// Returns the exit status. `argv` starts with the name that the program was started under. As in clang,
/// `-working-directory` changes the current directory of this process.
pub fn run(argv: &[String], host: &dyn Host, compiler: &Compiler) -> Result<i32, Refusal> {
    if let Some(status) = compiler.run_as_tool(argv, host) {
        return status;
    }
    let compilation = driver::compile(argv, host, &compiler.profile)?;
    let mut text = compilation.driver_output.messages_text();
    if compilation.next == Next::Print {
        compilation.commands.iter().for_each(|command| command.job.print(&mut text, true));
    }
    write_stderr(&text);
    if let Some(directory) = &compilation.working_directory
        && std::env::set_current_dir(directory).is_err()
    {
        write_stderr(&format!("{}: error: unable to set working directory: {directory}\n", compilation.program));
        return Ok(1);
    }
    if let Err(error) = database::write(&compilation.database) {
        write_stderr(&format!("{}: error: {error}\n", compilation.program));
        return Ok(1);
    }
    let printed = io::stdout().write_all(compilation.driver_output.stdout.as_bytes());
    let status = match compilation.next {
        Next::Run { verbose } => jobs::run(&compilation, compiler, host, verbose)?,
        _ => compilation.driver_output.status,
    };
    // Freeing a plan argument by argument takes longer than making it.
    std::mem::forget(compilation);
    Ok(if printed.is_err() { status.max(1) } else { status })
}

/// The system's arguments for `error`, without Rust's number after them.
fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

/// Writes to standard error. If that is closed, there is nobody to tell.
fn write_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
