//! `drivecheck diff`: what changes between two drivers.

use std::path::PathBuf;

use compare::Impact;
use conform::diff::{Commands, Depth, DiffOptions, list_acceptance_probes, list_corpus_commands, run_diff};
use conform::shard::Shard;
use conform::waiver::append_waivers;
use lit::Scratch;

use super::build_input::BuildInput;
use crate::arguments::{ReportArguments, StartArguments, WaiverArguments};
use crate::embedded;
use crate::exit::Exit;

/// Show what changes between two drivers, what it affects, and the flags that undo it
///
/// Nothing of yours is built or run, and the drivers can write only to a temporary directory.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("commands").required(true).args(["build", "compile_commands", "corpus", "args"]))]
#[command(
    override_usage = "drivecheck diff [OPTIONS] <A> <B> <--build <DIRECTORY> | --compile-commands <FILE> | --corpus | -- <ARGS>...>"
)]
pub struct Arguments {
    /// The driver in use: `reference`, a path, a name on PATH, or a quoted command
    a: String,
    /// The driver that would replace it
    b: String,
    #[command(flatten)]
    input: BuildInput,
    /// Compare the commands of the built-in corpus, and whether every option and common triple is still accepted
    #[arg(long)]
    corpus: bool,
    /// Plan every entry, even where two others have the same flags
    #[arg(long)]
    exhaustive: bool,
    /// Exit 1 only for these classes: build, abi, security, codegen, debug-info, diagnostics, cosmetic, unknown
    #[arg(long, value_name = "IMPACT", value_delimiter = ',')]
    fail_on: Vec<Impact>,
    /// Compare only every Nth command, starting at the Ith; `drivecheck merge` joins the JSON reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Accept the present changes, by adding one waiver for each cause to this file
    #[arg(long, value_name = "FILE")]
    write_waivers: Option<PathBuf>,
    #[command(flatten)]
    waivers: WaiverArguments,
    #[command(flatten)]
    report: ReportArguments,
    #[command(flatten)]
    start: StartArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let drivers = self.start.open(&[self.a, self.b])?;
        let mut waivers = self.waivers.read()?;
        if let Some(path) = self.write_waivers.as_ref().filter(|path| path.exists()) {
            waivers.extend(conform::waiver::Waivers::read(path)?);
        }
        let scratch = self.corpus.then(|| Scratch::new(embedded::sysroots())).transpose()?;
        let commands = match &scratch {
            Some(scratch) => {
                let tests = list_corpus_commands(&embedded::corpus(scratch)?, &drivers[0], scratch);
                let probes = (self.input.get_depth() > Depth::Plan)
                    .then(|| list_acceptance_probes([&drivers[0], &drivers[1]], scratch.path()));
                Commands::List([tests, probes.transpose()?.unwrap_or_default()].concat())
            }
            None => self.input.read_commands(drivers[0].launcher())?,
        };
        let options = DiffOptions {
            depth: self.input.get_depth(),
            is_exhaustive: self.exhaustive,
            should_find_remedies: self.input.get_depth() > Depth::Plan,
            shard: self.shard.unwrap_or(Shard::ALL),
            fail_on: if self.fail_on.is_empty() { Impact::ALL.into() } else { self.fail_on.into_iter().collect() },
            scratch_directory: scratch.as_ref().map(|scratch| scratch.path().to_owned()),
        };
        let bar = crate::progress::create_bar(options.shard.count_cases(commands.entry_count() as u64), "commands");
        let mut diff = run_diff([&drivers[0], &drivers[1]], &commands, &options, &waivers, &|| bar.inc(1))?;
        bar.finish_and_clear();
        if let Some(path) = &self.write_waivers {
            crate::interrupt::fail_if_interrupted(Exit::Clean)?;
            drivers.iter().try_for_each(|driver| driver.check_health())?;
            append_waivers(path, &diff.accept_findings())?;
        }
        let mut document = report::diff::create_document(&diff);
        document.facts.extend(self.shard.map(|shard| (report::merge::SHARD_FACT.into(), shard.to_string())));
        document.notes.extend(self.write_waivers.map(|path| format!("The waivers are in {}.", path.display()).into()));
        self.report.print(&document)
    }
}
