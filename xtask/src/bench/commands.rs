//! Times each command as a user starts it, beside its peer, on an input and on one ten times the size.

use std::fs::{read_to_string, write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::workloads::{Peer, WORKLOADS, Workload};

#[derive(clap::Args)]
pub struct Commands {
    /// A real clang, with `lit` beside it
    oracle: PathBuf,
    /// LLVM's FileCheck
    filecheck: PathBuf,
    /// Run only the workloads whose names match
    #[arg(long)]
    filter: Option<regex::Regex>,
}

/// Writes a driver that notes each command in `runs` before it hands it to clang, and makes it the clang of what follows.
const RECORD: &str = r#"printf '#!/bin/bash\necho "${*@Q}" >> "%s/runs"\nexec "%s" "$@"\n' "$PWD" "$CLANG" > recorder
    chmod +x recorder; CLANG=$PWD/recorder"#;
const REPLAY: &str = r#"while read -r words; do eval "\"\$CLANG\" $words" < /dev/null; done < runs; true"#;

impl Commands {
    pub fn run(&self, program: &Path) -> Result<()> {
        println!("| Command, and what is counted | Count | Peer | Ours | Ratio | Peer's memory | Ours |");
        println!("| --- | --- | --- | --- | --- | --- | --- |");
        let chosen = |workload: &&Workload| self.filter.as_ref().is_none_or(|filter| filter.is_match(workload.name));
        for workload in WORKLOADS.iter().filter(chosen) {
            for &size in workload.sizes {
                self.measure(program, workload, size).with_context(|| format!("{}: {size}", workload.name))?;
            }
        }
        Ok(())
    }

    fn measure(&self, program: &Path, workload: &Workload, size: usize) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let directory = scratch.path();
        write(directory.join("a.c"), "")?;
        (workload.prepare)(directory, size)?;
        let (oracle, filecheck) = (std::path::absolute(&self.oracle)?, std::path::absolute(&self.filecheck)?);
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let directories = program.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited));
        let path = std::env::join_paths(directories)?;
        // GNU time gives the resident size of the largest process, in KiB.
        let shell = |text: &str, memory: &str| {
            duct::cmd!("time", "-f%M", "-o", memory, "sh", "-c", text)
                .dir(directory)
                .env("PATH", &path)
                .env("CLANG", &oracle)
                .env("LIT", oracle.with_file_name("lit"))
                .env("FILECHECK", &filecheck)
                .env("N", size.to_string())
                .env_remove("CI")
                .stdout_null()
                .stderr_null()
        };
        shell(workload.setup, "ours").run()?;
        let peer = match workload.peer {
            Peer::Command(text) => Some(text),
            Peer::SameRuns => shell(&format!("{RECORD}; {}", workload.ours), "ours").run().map(|_| Some(REPLAY))?,
            Peer::None => None,
        };
        let times = super::race([shell(peer.unwrap_or(""), "peer"), shell(workload.ours, "ours")], workload.rounds)?;
        let [peer_time, our_time] = times.map(|time| time.as_secs_f64() * 1e3);
        let memory = |name| anyhow::Ok(read_to_string(directory.join(name))?.trim().parse::<u64>()? / 1024);
        let (name, our_memory) = (workload.name, memory("ours")?);
        let compared =
            [format!("{peer_time:.0} ms"), format!("{:.1}", peer_time / our_time), format!("{} MB", memory("peer")?)];
        let [peer_time, ratio, peer_memory] = if peer.is_some() { compared } else { Default::default() };
        println!("| {name} | {size} | {peer_time} | {our_time:.0} ms | {ratio} | {peer_memory} | {our_memory} MB |");
        Ok(())
    }
}
