//! The program's arguments, with the examples that end each command's help.

use clap::{Command, CommandFactory};

/// Checks that a clang-compatible compiler driver does what it should, and shows what changed.
#[derive(clap::Parser)]
#[command(name = "drivecheck", version)]
#[command(after_help = "Example:\n  drivecheck conformance --driver clang\n\n\
    Exit status: 0 clean, 1 findings, 2 the job could not be done.")]
pub struct Program {
    #[command(subcommand)]
    pub command: crate::commands::Command,
}

/// A command shows the lines that start with its name, unless it sets an `after_help` of its own.
const EXAMPLES: &[&str] = &[
    "drivecheck conformance --driver clang-22",
    "drivecheck conformance --driver clang-22 --driver build/bin/clang --format html > matrix.html",
    "drivecheck conformance driver-tests --driver build/bin/clang --shard 1/4",
    "drivecheck lit --driver clang-22 corpus",
    "drivecheck lit -sv -j8 build/tools/clang/test/Driver",
    "drivecheck filecheck checks.c --input-file plan.txt",
    "drivecheck laws opencl --driver clang-22",
    "drivecheck probes --driver clang-22 -- -c main.c",
    "drivecheck fuzz triples --driver build/bin/clang --against clang-22 --seconds 600",
    "drivecheck fuzz flags --driver clang-22 --cases 10000 --shard 1/4 --out findings-1",
    "drivecheck fuzz commands --driver build/bin/clang --against clang-22 --cases 10000",
    "drivecheck fuzz merge findings-1 findings-2",
    "drivecheck diff clang-19 clang-22 --build build --fail-on build,abi,security",
    "drivecheck diff clang-19 clang-22 --compile-commands commands.json",
    "drivecheck record --out commands.json -- make -j8",
    "drivecheck merge shard-1.json shard-2.json --format markdown",
    "drivecheck diff clang-19 clang-22 -- -fsanitize=undefined -c main.cpp",
    "drivecheck bisect clang-17 clang-19 clang-22 -- -fsanitize=undefined -c main.cpp",
    "drivecheck bisect clang-3.8 clang-3.9 clang-4.0 --test ftz.cu",
    "drivecheck golden check --driver clang-22",
    "drivecheck golden bless --driver clang-22 --filter cuda/",
    "drivecheck golden review --base origin/main --out reports",
    "drivecheck init driver-tests --driver build/bin/clang",
    "drivecheck init driver-tests --driver ./my-cc --topic linux,cuda --compile-commands build",
    "drivecheck github run --out reports -- 'conformance --driver build/bin/clang'",
    "drivecheck github comment --name conformance reports/report.md",
    "drivecheck sysroot list",
    "drivecheck sysroot unpack cuda-windows trees/cuda",
    "drivecheck sysroot capture /usr/local/cuda > sysroots/my-cuda.toml",
    "drivecheck completions bash > ~/.local/share/bash-completion/completions/drivecheck",
    "drivecheck man ~/.local/share/man/man1",
];

pub fn program() -> Command {
    with_examples(Program::command(), "drivecheck")
}

fn with_examples(command: Command, name: &str) -> Command {
    let command = command.mut_subcommands(|inner| {
        let name = format!("{name} {}", inner.get_name());
        with_examples(inner, &name)
    });
    let examples: Vec<_> = EXAMPLES.iter().copied().filter(|example| example.starts_with(name)).collect();
    match command.get_after_help() {
        None if !examples.is_empty() => command.after_help(format!("Examples:\n  {}", examples.join("\n  "))),
        _ => command,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(command: &Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  drivecheck ")).collect();
        assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
        for example in examples {
            let words = shlex::split(example).unwrap().into_iter().take_while(|word| word != ">");
            program().try_get_matches_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        command.get_subcommands().for_each(check);
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check(&program());
    }
}
