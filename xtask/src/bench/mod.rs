//! Times the product against what it replaces, in one run.

mod commands;
mod filecheck;
mod opencl;
mod reference;
mod workloads;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

#[derive(clap::Args)]
pub struct Benchmarks {
    /// Time this `drivecheck` and the `refcc` beside it, instead of a release build of the checkout
    #[arg(long, global = true)]
    program: Option<PathBuf>,
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Each command beside its peer, at two sizes and with peak memory; needs GNU time, bash, git, strace, ninja and bear
    Commands(commands::Commands),
    /// `drivecheck filecheck` against LLVM's FileCheck
    Filecheck {
        /// LLVM's FileCheck
        original: PathBuf,
    },
    /// `refcc -###` against clang, as a process and in process
    Reference {
        /// A real clang
        oracle: PathBuf,
    },
    /// `refcc` on a tiny kernel against clang's two modes, and lazy lookup against declaring everything
    Opencl {
        /// A real clang
        oracle: PathBuf,
    },
}

impl Benchmarks {
    pub fn run(self) -> Result<()> {
        let program = self.program.map_or_else(|| crate::product::build("release"), |path| Ok(path.canonicalize()?))?;
        match self.benchmark {
            Benchmark::Commands(commands) => commands.run(&program),
            Benchmark::Filecheck { original } => filecheck::run(&program, &original),
            Benchmark::Opencl { oracle } => opencl::run(&program.with_file_name("refcc"), &oracle),
            Benchmark::Reference { oracle } => reference::run(&program, &oracle),
        }
    }
}

/// The median time of each command. They take turns, so that a busy machine slows them alike.
fn race<const N: usize>(commands: [duct::Expression; N], rounds: usize) -> Result<[Duration; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, times) in commands.iter().zip(&mut times) {
            let start = Instant::now();
            command.run()?;
            times.push(start.elapsed());
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable(rounds / 2).1))
}
