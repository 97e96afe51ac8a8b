//! Feeds seeded noise to the parsers of arguments, response files, triples, `-###` text and IR.
//!
//! Those of CHECK patterns, RUN lines and source code have such tests in their own crates. `PROPTEST_CASES` sets the
//! length of a run.

use std::io;
use std::sync::LazyLock;

use host::{Entry, Host};
use options::{Opt, Visibility};
use plan::Plan;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use triple::Triple;

const TRIPLE: &str = "(x86_64|i686|arm|thumb|aarch64|riscv32|mips|amdgcn|spirv|dxil|eb|v7|v8\\.1|m\\.main|é)\
    (-|-|-|linux|windows|apple|macos|ios|android|gnu|eabi|hf|msvc|elf|none|shadermodel|[0-9.]|99999999999|é){0,7}";
const VALUE: &str = r"([-+=,:./ \\a0é]|all|no|1|4294967296|armv8|rv64|sm_70|gfx906|address){0,4}";

static SPELLINGS: LazyLock<Vec<String>> =
    LazyLock::new(|| Opt::all().filter(|opt| opt.is_visible(Visibility::Clang)).map(Opt::spelling).collect());

/// A machine whose every file has the same bytes.
struct Files(Vec<u8>);

impl Host for Files {
    fn entry(&self, path: &str) -> Option<Entry> {
        (!path.starts_with('/') || path.ends_with("noise")).then_some(Entry::File { executable: false })
    }

    // Without a longest path, a file could name ever longer ones.
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path.len() < 4096 { Ok(self.0.clone()) } else { Err(io::ErrorKind::InvalidFilename.into()) }
    }

    fn list(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Some(path.into())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn current_directory(&self) -> Option<String> {
        Some("/work".into())
    }
}

/// The reference refuses, or gives a plan whose jobs can be read back from its text.
fn answers(words: &[String], file: &[u8]) -> Result<(), TestCaseError> {
    let argv = [&["clang".into(), "-###".into()], words].concat();
    if let Ok(plan) = driver::plan(&argv, &Files(file.into()), &driver::Profile::default()) {
        prop_assert_eq!(Plan::parse("", &plan.stderr(), plan.status).jobs.len(), plan.jobs.len());
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_arguments_get_an_answer(
        target in "(x86_64|aarch64|armv7|riscv64)-linux-gnu|x86_64-(pc-windows-msvc|w64-mingw32|apple-darwin)",
        input in "a\\.(c|cpp|m|s|cu|hip|cl|o)",
        options in prop::collection::vec((any::<prop::sample::Index>(), VALUE), 1..4),
    ) {
        let mut words = vec![format!("--target={target}"), input];
        for (index, value) in options {
            let spelling = index.get(&SPELLINGS);
            words.push(if spelling.ends_with(['=', ',']) { format!("{spelling}{value}") } else { spelling.clone() });
        }
        answers(&words, b"")?;
    }

    #[test]
    fn any_response_or_configuration_file_gets_an_answer(
        text in r#"(@noise|-O2|-D|<CFGDIR>|[ "'\\\r\n#$aé\x00\u{feff}]){0,12}"#,
        mark in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"\xc3"]),
        reader in "@noise|--rsp-quoting=windows @noise|--driver-mode=cl @noise|--config=./noise",
    ) {
        answers(&reader.split(' ').map(String::from).collect::<Vec<_>>(), &[mark, text.as_bytes()].concat())?;
    }

    #[test]
    fn any_triple_gets_an_answer(text in TRIPLE) {
        prop_assert_eq!(Triple::new(&text).to_string(), text.clone());
        answers(&[format!("--target={text}"), "a.c".into()], b"")?;
    }

    #[test]
    fn any_printed_plan_differs_from_silence_if_it_has_a_job(
        text in r#"( "| "-cc1"| "-o"| \(in-process\)\n|clang: error: |\x1b\[|[ "\\\n\rma1é]){0,16}"#,
    ) {
        let plan = Plan::parse("", &text, 0);
        prop_assert!(plan.jobs.len() <= text.lines().count());
        let changes = compare::compare(&Plan::default(), &plan);
        prop_assert!(plan.jobs.is_empty() || !changes.is_empty());
    }

    #[test]
    fn any_ir_has_no_more_functions_than_definitions(
        text in r#"(define void @|attributes #0 = |!llvm.module.flags = |!0| = |!\{i32 1, !"|#0|[(){}"\n fé,]){0,16}"#,
    ) {
        prop_assert!(compare::ir::Module::parse(&text).functions.len() <= text.matches("define").count());
    }
}
