//! Each file of the corpus as a test of its own, on the reference or on the driver that `DRIVECHECK_DRIVER` names.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use lit::{Driver, Parameters, Runner, Scratch, Test, Verdict};
use process::{Launcher, Start};
use runner::DriverUnderTest;

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::from_args();
    let name = std::env::var("DRIVECHECK_DRIVER").unwrap_or(DriverUnderTest::REFERENCE.into());
    let driver = DriverUnderTest::open(&name, Arc::new(Launcher::new(Start::Warm)))?;
    let shared = Arc::new((conform::corpus::describe(&driver), driver));
    let tests = lit::discover(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")], &Parameters::default())?;
    let trials = tests.into_iter().map(|test| {
        let shared = shared.clone();
        Trial::ignorable_test(test.relative.display().to_string(), move || run(&test, &shared.0, &shared.1))
    });
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}

fn run(test: &Test, description: &Driver, driver: &DriverUnderTest) -> Result<Completion, Failed> {
    // The checkout's manifests lie beside the corpus, so none need be built in.
    let scratch = Scratch::new_in(env!("CARGO_TARGET_TMPDIR").as_ref(), Default::default())?;
    let result =
        Runner { launcher: driver.launcher(), driver: description, scratch: &scratch, overrides: Default::default() }
            .run(test);
    match result.verdict {
        Verdict::Skipped(reason) if !driver.is_reference() => Ok(Completion::ignored_with(reason)),
        Verdict::Pass | Verdict::ExpectedFailure => Ok(Completion::Completed),
        verdict => {
            scratch.keep();
            Err(format!("{}\n{}", verdict.code(), result.log).into())
        }
    }
}
