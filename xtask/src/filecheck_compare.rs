//! Runs random check files through our matcher and through a real FileCheck, and compares their exit statuses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use filecheck::Invocation;
use process::{Command, Launcher, Start, Status};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[derive(clap::Args)]
pub struct Comparison {
    /// LLVM 22's FileCheck
    filecheck: PathBuf,
    #[arg(long, default_value_t = 2000)]
    cases: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Debug)]
struct Case {
    flags: Vec<&'static str>,
    checks: String,
    input: String,
}

const TIMEOUT: Duration = Duration::from_secs(20);
const FLAGS: &[&str] = &[
    "--match-full-lines",
    "--strict-whitespace",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-empty",
    "--allow-deprecated-dag-overlap",
    "--implicit-check-not=c{{[ab]}}",
    "--check-prefixes=CHECK,CHECK-A --allow-unused-prefixes",
    "-D#M=10",
];
const DIRECTIVES: &[&str] = &[
    "CHECK:",
    "CHECK:",
    "CHECK:",
    "// CHECK:",
    "CHECK-NEXT:",
    "CHECK-SAME:",
    "CHECK-NOT:",
    "CHECK-DAG:",
    "CHECK-DAG:",
    "CHECK-DAG:",
    "CHECK-COUNT-2:",
    "CHECK{LITERAL}:",
    "CHECK-A:",
    "COM: CHECK:",
];
const BLOCKS: &[&str] = &[
    "[[V]]",
    "[[V]]",
    "[[$G]]",
    "[[#N]]",
    "[[#N+1]]",
    "[[#N:]]",
    "[[#M:]]",
    "[[#]]",
    "[[#%x,H:]]",
    "[[#%X,H]]",
    "[[#%d,S:]]",
    "[[#%.2u,]]",
    "[[#%d,N-M]]",
    "[[#M:mul(N,2)]]",
    "[[#div(2,N)]]",
    "[[@LINE]]",
    "[[#@LINE-1]]",
];
const NOISE: &str = r"(CHECK[-_]?|NOT|COUNT-|\{\{|\}\}|\[\[#?|\]\]|@LINE|add\(|[-+*?|()\[\]{}^$\\.,:=%#Vax012 ]){1,7}";

impl Comparison {
    pub fn run(self) -> Result<()> {
        let (directory, launcher) = (tempfile::tempdir()?, Launcher::new(Start::Warm));
        let program = std::path::absolute(&self.filecheck)?;
        duct::cmd!(&program, "--version").read().with_context(|| format!("cannot run {}", program.display()))?;
        let original = Command {
            working_directory: Some(directory.path().into()),
            timeout: Some(TIMEOUT),
            ..Command::new(program)
        };
        let config =
            Config { rng_seed: RngSeed::Fixed(self.seed), failure_persistence: None, ..Config::with_cases(self.cases) };
        let counts = std::cell::RefCell::new([0; 4]);
        let result = TestRunner::new(config).run(&case(), |case| {
            let args = case.write(directory.path())?;
            let stdin = &mut || Ok(Vec::new());
            let (arguments, directory) = (args.as_slice(), directory.path());
            let ours = filecheck::run(Invocation {
                arguments,
                extra_options: "",
                working_directory: directory,
                is_cancelled: &|| false,
                stdin,
                color: false,
                concise: false,
            })
            .status;
            let theirs = launcher.run(&Command { args, ..original.clone() }).status;
            // Its regex engine overflows its stack on some back-references, such as to `((.*))*`.
            if matches!(theirs, Status::Signalled(_) | Status::TimedOut) {
                counts.borrow_mut()[3] += 1;
                return Err(TestCaseError::reject("FileCheck gave no verdict"));
            }
            prop_assert_eq!(Status::Exited(ours.into()), theirs, "ours, then FileCheck's");
            counts.borrow_mut()[usize::from(ours)] += 1;
            Ok(())
        });
        result.map_err(|failure| anyhow!("{failure}"))?;
        let [matched, failed, rejected, crashed] = counts.into_inner();
        println!("{} cases agree: {matched} match, {failed} do not, {rejected} are rejected", self.cases);
        println!("{crashed} more were left out, because FileCheck crashed or hung");
        Ok(())
    }
}

impl Case {
    /// Gives the arguments that check it.
    fn write(&self, directory: &Path) -> std::io::Result<Vec<OsString>> {
        std::fs::write(directory.join("checks"), &self.checks)?;
        std::fs::write(directory.join("input"), &self.input)?;
        let fixed = ["checks", "--input-file=input", "-DV=a", "-D$G=b", "-D#N=1"];
        Ok(fixed.into_iter().chain(self.flags.iter().flat_map(|flags| flags.split(' '))).map(Into::into).collect())
    }
}

/// Most files are well formed, so that most cases test matching and not only parsing.
fn case() -> impl Strategy<Value = Case> {
    let first = prop_oneof![
        20 => "CHECK: [ab1]\n",
        6 => pattern().prop_map(|pattern| format!("CHECK: {pattern}\n")),
        3 => Just(String::new()),
    ];
    let line = prop_oneof![
        40 => (select(DIRECTIVES), pattern()).prop_map(|(directive, pattern)| format!("{directive} {pattern}\n")),
        3 => r"CHECK-LABEL: (a|b|\{\{[ab]\+\}\})\n",
        2 => Just("CHECK-EMPTY:\n".to_owned()),
        1 => NOISE.prop_map(|noise| format!("CHECK{noise}\r\n")),
    ];
    let input = "(a|a|a|b|b|ab|c|A|0|1|1|2|-| | |\t|\n|\n|\r\n){0,120}";
    (subsequence(FLAGS, 0..3), first, vec(line, 1..4), input).prop_map(|(flags, first, lines, input)| Case {
        flags,
        checks: first + &lines.concat(),
        input,
    })
}

fn pattern() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        16 => "a|b|ab|1|a | b",
        8 => regex().prop_map(|regex| format!("{{{{{regex}}}}}")),
        6 => (select(&["V", "$G"][..]), regex()).prop_map(|(name, regex)| format!("[[{name}:{regex}]]")),
        8 => select(BLOCKS).prop_map(str::to_owned),
        1 => (select(&[("", ""), ("{{", "}}"), ("[[", "]]"), ("[[#", "]]")][..]), NOISE)
            .prop_map(|((opener, closer), noise)| format!("{opener}{noise}{closer}")),
    ];
    vec(piece, 1..4).prop_map(|pieces| pieces.concat())
}

fn regex() -> impl Strategy<Value = String> {
    const ATOMS: &[&str] = &["a", "b", "ab", ".", "[ab]", "[^a]", "[0-9]", "[[:space:]]", "[[:alpha:]]", r"\d", " "];
    const REPEATS: &[&str] = &["", "", "*", "+", "?", "{1,2}()"];
    let atom = (select(ATOMS), select(REPEATS)).prop_map(|(atom, repeat)| format!("{atom}{repeat}"));
    prop_oneof![10 => atom, 1 => r"\^|\$"].prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            vec(inner.clone(), 2).prop_map(|parts| parts.concat()),
            vec(inner.clone(), 2).prop_map(|parts| parts.join("|")),
            (inner, select(REPEATS)).prop_map(|(inner, repeat)| format!("({inner}){repeat}")),
        ]
    })
}
