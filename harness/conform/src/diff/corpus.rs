//! The driver commands that RUN/CHECK tests hold.

use lit::{Runner, Scratch, Test};
use process::Command;
use rayon::prelude::*;

use build::{BuildCommand, Entry, NotCompared, Provenance};
use runner::{DriverUnderTest, Invocation};

/// The files that the commands name stay in `scratch`.
pub fn list_corpus_commands(tests: &[Test], driver: &DriverUnderTest, scratch: &Scratch) -> Vec<Entry> {
    let description = crate::corpus::describe(driver);
    let runner = Runner { launcher: driver.launcher(), driver: &description, scratch, overrides: Default::default() };
    let list_commands = |test: &Test| {
        let name = test.relative.display();
        let commands = match runner.dry_run(test) {
            Ok(commands) => commands,
            Err(cause) => {
                return vec![Entry::NotCompared(NotCompared { name: name.to_string(), reason: cause.to_string() })];
            }
        };
        let create_entry = |(line, command)| {
            Some(Entry::Command(BuildCommand {
                name: format!("{name}:{line}"),
                invocation: create_invocation(command, driver)?,
                provenance: Provenance::Test,
            }))
        };
        commands.into_iter().filter_map(create_entry).collect()
    };
    tests.par_iter().flat_map(list_commands).collect()
}

/// `None` for a `-cc1` line, which has no plan.
fn create_invocation(command: Command, driver: &DriverUnderTest) -> Option<Invocation> {
    let text = |text: &std::ffi::OsString| text.to_string_lossy().into_owned();
    let args: Vec<_> =
        command.args.iter().skip(driver.command().len() - 1).map(text).filter(|arg| arg != "-###").collect();
    let local = command
        .environment
        .iter()
        .filter(|(name, value)| *name != "TMPDIR" && driver.environment().get(*name) != Some(value));
    let variables = local.map(|(name, value)| (text(name), text(value))).collect();
    (!args.first().is_some_and(|first| first.starts_with("-cc1"))).then_some(Invocation {
        args,
        directory: command.working_directory,
        variables,
    })
}
