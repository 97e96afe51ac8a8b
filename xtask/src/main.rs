//! The project's jobs from a checkout, and its maintenance.

mod bench;
mod codegen;
mod coverage;
mod filecheck_compare;
mod frontend_compare;
mod opencl_compare;
mod product;
mod toolchains;
mod triples_compare;

use std::path::Path;
use std::process::ExitCode;

#[derive(clap::Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
#[command(after_help = "`conformance`, `golden` and `fuzz` run the drivecheck commands of those names.")]
enum Task {
    /// Install real releases of clang into .toolchains, and print their paths
    Toolchains(toolchains::Toolchains),
    /// Compare our FileCheck's exit status with a real one's, on random files
    CompareFilecheck(filecheck_compare::Comparison),
    /// Compare the reference's IR for empty functions with a real clang's, on random commands
    CompareFrontend(frontend_compare::Comparison),
    /// Compare the reference's OpenCL builtins with a real clang's, on every overload and on random calls
    CompareOpencl(opencl_compare::Comparison),
    /// Compare the reference's normal and effective triples with a real clang's, on generated and mutated triples
    CompareTriples(triples_compare::Comparison),
    /// Rewrite docs/coverage.md, by fuzzing the reference against a real clang
    Coverage(coverage::Coverage),
    /// Time the product against what it replaces
    Bench(bench::Benchmarks),
    /// Regenerate the tables of facts
    Codegen(codegen::Arguments),
}

fn main() -> ExitCode {
    let result = match clap::Parser::parse() {
        Task::Toolchains(toolchains) => toolchains.run(),
        Task::CompareFilecheck(comparison) => comparison.run(),
        Task::CompareFrontend(comparison) => comparison.run(),
        Task::CompareOpencl(comparison) => comparison.run(),
        Task::CompareTriples(comparison) => comparison.run(),
        Task::Coverage(coverage) => coverage.run(),
        Task::Bench(benchmarks) => benchmarks.run(),
        Task::Codegen(generator) => generator.run(),
    };
    result.map_or_else(
        |error| {
            eprintln!("xtask: error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The checkout's top directory.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a directory of the checkout")
}
