//! Runs commands that name only built-in sysroots, so that each can be pasted into a shell on any machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use plan::Plan;
use process::Command;
use regex::Regex;
use sysroot::Store;

use crate::{DriverUnderTest, Failure, Invocation, Output};
use compare::{Masks, NormalizedPlan, Purpose};
use plan::shell;

/// A driver, with the sysroots that an argument names as `%{sysroot:NAME}`.
pub struct DriverRunner<'a> {
    pub driver: &'a DriverUnderTest,
    sysroots: &'a Store,
    masks: Arc<Masks>,
    /// Where the driver starts, if not in the empty sysroot.
    directory: Option<PathBuf>,
}

static SYSROOT: LazyLock<Regex> = compare::pattern!(r"^(.*)%\{sysroot:([^}]*)\}(.*)$");

impl<'a> DriverRunner<'a> {
    pub fn new(driver: &'a DriverUnderTest, sysroots: &'a Store) -> Self {
        Self::new_among(driver, &[driver], sysroots)
    }

    /// For a driver whose plans are compared with those of the others in `all`.
    pub fn new_among(driver: &'a DriverUnderTest, all: &[&DriverUnderTest], sysroots: &'a Store) -> Self {
        Self::with_purpose(driver, all, sysroots, Purpose::Compare)
    }

    pub fn with_purpose(
        driver: &'a DriverUnderTest,
        all: &[&DriverUnderTest],
        sysroots: &'a Store,
        purpose: Purpose,
    ) -> Self {
        Self { driver, sysroots, masks: crate::create_masks(all, purpose).into(), directory: None }
    }

    pub fn in_directory(&self, directory: &Path) -> Self {
        Self { masks: self.masks.clone(), directory: Some(directory.to_owned()), ..*self }
    }

    pub fn sysroots(&self) -> &'a Store {
        self.sysroots
    }

    pub fn create_invocation(&self, args: &[String]) -> Result<Invocation, Failure> {
        let resolve = |arg: &String| match split_at_sysroot(arg) {
            Some([prefix, name, suffix]) => Ok(format!("{prefix}{}{suffix}", self.sysroots.get_path(name)?.display())),
            None => Ok(arg.clone()),
        };
        let args = args.iter().map(resolve).collect::<Result<_, sysroot::Error>>();
        let not_started = |error: sysroot::Error| Failure::NotStarted(error.to_string());
        Ok(Invocation {
            args: args.map_err(not_started)?,
            directory: Some(
                self.directory.clone().map_or_else(|| self.sysroots.get_path("empty"), Ok).map_err(not_started)?,
            ),
            // A symbolizer takes seconds for each crash.
            variables: vec![("LLVM_DISABLE_SYMBOLIZATION".into(), "1".into())],
        })
    }

    pub fn create_command(&self, args: &[String]) -> Result<Command, Failure> {
        Ok(self.driver.create_command(&self.create_invocation(args)?))
    }

    pub fn plan(&self, args: &[String]) -> Result<Plan, Failure> {
        self.driver.plan(&self.create_invocation(args)?)
    }

    pub fn plan_normalized(&self, args: &[String]) -> Result<NormalizedPlan, Failure> {
        Ok(self.normalize_plan(&self.plan(args)?, args))
    }

    pub fn normalize_plan(&self, plan: &Plan, args: &[String]) -> NormalizedPlan {
        let plan = self.masks.apply(plan, self.driver.identity().release(), args, &mut BTreeSet::new());
        NormalizedPlan::from_masked(&plan)
    }

    /// Runs a real compile, with `source` on its standard input.
    pub fn compile(&self, args: &[String], source: &str) -> Result<Output, Failure> {
        Output::from_outcome(
            self.driver.launcher().run(&Command { stdin: source.into(), ..self.create_command(args)? }),
        )
    }

    /// The command as a shell takes it. It unpacks its own sysroot.
    pub fn format_command(&self, args: &[String]) -> String {
        let driver = if self.driver.is_reference() { "refcc".into() } else { shell::join(self.driver.command()) };
        driver + &self.format_args(args)
    }

    /// The arguments alone, each after a space.
    pub fn format_args(&self, args: &[String]) -> String {
        let format_arg = |arg: &String| match split_at_sysroot(arg) {
            Some([prefix, name, suffix]) => format!("{prefix}$(drivecheck sysroot unpack {name} $(mktemp -d)){suffix}"),
            None => shell::join([arg]),
        };
        args.iter().flat_map(|arg| [" ".to_owned(), format_arg(arg)]).collect()
    }
}

/// The triple in the banner that `-###` prints.
pub fn get_announced_target(plan: &Plan) -> Option<&str> {
    plan.messages.iter().find_map(|message| match message {
        plan::Message::Text(line) => line.strip_prefix("Target: "),
        plan::Message::Diagnostic(_) => None,
    })
}

fn split_at_sysroot(arg: &str) -> Option<[&str; 3]> {
    Some(arg.contains('}').then(|| SYSROOT.captures(arg))??.extract().1)
}

/// Splits a constant command, in which no argument contains a space.
pub fn split_args(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// The command with `-###` before it.
pub fn add_dry_run_flag(args: &[String]) -> Vec<String> {
    [&["-###".to_owned()], args].concat()
}
