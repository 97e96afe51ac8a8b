//! Times `refcc -###` against clang, as a process and in process, on a small command and on a huge link.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

const BUILD: &str = "-### --target=x86_64-linux-gnu -O2 -g -Wall -DNDEBUG -Iinclude -fPIC a.c -o a -lm";

pub fn run(drivecheck: &Path, oracle: &Path) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let profile = directory.path().join("profile.toml");
    duct::cmd!(drivecheck, "profile", oracle).stdout_path(&profile).run()?;
    std::fs::write(directory.path().join("a.c"), "")?;
    std::fs::write(directory.path().join("many.rsp"), (0..50_000).map(|n| format!("-lx{n}\n")).collect::<String>())?;
    for (name, more, rounds) in [("compile and link", "", 201), ("50,000 arguments", " @many.rsp", 5)] {
        let source = directory.path().join("a.c").display().to_string();
        let line = format!("{BUILD}{more}").replace('@', &format!("@{}/", directory.path().display()));
        let words: Vec<&str> = line.split(' ').map(|word| if word == "a.c" { &source } else { word }).collect();
        let command = |program| duct::cmd(program, &words).env("REFCC_PROFILE", &profile).stderr_null();
        let [clang, process] = super::race([command(oracle), command(&drivecheck.with_file_name("refcc"))], rounds)?;
        let bench = ["bench", "--quiet", "--package=drivecheck-driver", "--bench=planning", "--"];
        let printed = duct::cmd(env!("CARGO"), bench.iter().chain(&words))
            .dir(crate::root())
            .env("REFCC_PROFILE", &profile)
            .read()?;
        let planned = printed.lines().map(|line| line.parse().map(Duration::from_nanos));
        let times = [vec![clang, process], planned.collect::<Result<_, _>>()?].concat();
        for (how, time) in ["clang", "refcc", "in process", "in process, snapshot"].into_iter().zip(times) {
            println!("{name:18} {how:22} {time:>10.2?} {:7.1}x", clang.div_duration_f64(time));
        }
    }
    Ok(())
}
