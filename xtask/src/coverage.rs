//! Writes the page of the manual that says what the reference models and what it refuses.

use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use conform::fuzz::commands::{Flag, TOOLCHAINS, list_all_options};
use process::{Launcher, Start};
use rayon::prelude::*;
use runner::{DriverUnderTest, Failure, Invocation};

#[derive(clap::Args)]
pub struct Coverage {
    /// The real clang
    oracle: String,
    /// The number of commands for each toolchain
    #[arg(long, default_value_t = 2000)]
    lines: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Coverage {
    pub fn run(self) -> Result<()> {
        let Self { oracle, lines, seed } = &self;
        let (drivecheck, work) = (crate::product::build("release")?, tempfile::tempdir()?);
        let profile_path = work.path().join("oracle.toml");
        duct::cmd!(&drivecheck, "profile", oracle).stdout_path(&profile_path).run()?;
        let budget = [format!("--cases={}", lines * TOOLCHAINS.len()), format!("--seed={seed}")];
        let fuzz = duct::cmd!(
            &drivecheck,
            "fuzz",
            "commands",
            "--against",
            oracle,
            "--out",
            work.path(),
            &budget[0],
            &budget[1]
        );
        let status = fuzz.env("REFCC_PROFILE", &profile_path).unchecked().run()?.status;
        ensure!(matches!(status.code(), Some(0 | 1)), "`drivecheck fuzz commands` failed");
        let record = conform::fuzz::merge_records(&[work.path().into()], None)?.pop().context("there is no record")?;

        let mut page = format!(
            "# What the reference models\n\n\
             `cargo xtask coverage ORACLE --lines {lines} --seed {seed}` writes this page. It runs \
             [`fuzz commands`](fuzzing.md#commands) on the reference against {}.\n\n\
             ## Toolchains\n\n\
             | Toolchain | Command | Same | Refused | Wrong |\n| --- | --- | ---: | ---: | ---: |\n",
            record.banner.as_deref().unwrap_or("a real clang"),
        );
        for toolchain in TOOLCHAINS {
            let (command, counts) = (toolchain.base.replace('@', "SYSROOT"), record.toolchains[toolchain.name]);
            let cells = format!("{} | {} | {}", counts.passed, counts.refused, counts.failed);
            writeln!(page, "| {} | `{command}` | {cells} |", toolchain.name)?;
        }
        page += "\n## Refused in those commands\n\n";
        record.refusals.iter().try_for_each(|(feature, count)| writeln!(page, "- {feature}: {count}"))?;
        page += &format_refused_options(&drivecheck.with_file_name("refcc").to_string_lossy())?;
        Ok(fs::replace_file(&crate::root().join("docs/coverage.md"), page)?)
    }
}

fn format_refused_options(refcc: &str) -> Result<String> {
    let reference = DriverUnderTest::open(refcc, Arc::new(Launcher::new(Start::Warm)))?;
    let is_refused = |flag: &&Flag| {
        let args =
            ["--target=x86_64-linux-gnu", "-xc++", "/dev/null"].into_iter().chain(flag.iter().map(String::as_str));
        matches!(reference.plan(&Invocation::new(args).in_directory(reference.temp_dir())), Err(Failure::Refused(_)))
    };
    let options = list_all_options(false);
    let refused: Vec<_> =
        options.par_iter().filter(is_refused).map(|flag| format!("`{}`", flag[0].trim_end_matches('1'))).collect();
    Ok(format!(
        "\n## Refused options\n\nOf {} options, each given alone to a C++ compile and link for Linux, with `1` as any value, \
         these {} are refused:\n\n{}\n",
        options.len(),
        refused.len(),
        refused.join(" ")
    ))
}
