//! Each golden as a test of its own, which compares the reference with real clang on a machine that has none.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use conform::build_settings::BuildSettings;
use conform::golden::{Checker, State, Suite};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use lit::Scratch;
use process::{Launcher, Start};
use runner::DriverUnderTest;

const ADVICE: &str = "If real clang has changed, run: cargo xtask golden bless --driver REAL-CLANG";

struct Fixture {
    suite: Suite,
    driver: DriverUnderTest,
    settings: Option<BuildSettings>,
    scratch: Scratch,
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::from_args();
    let name = std::env::var("DRIVECHECK_DRIVER").unwrap_or(DriverUnderTest::REFERENCE.into());
    let driver = DriverUnderTest::open(&name, Arc::new(Launcher::new(Start::Warm)))?;
    let fixture = Arc::new(Fixture {
        suite: Suite::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("golden"))?,
        settings: (!driver.is_reference()).then(|| BuildSettings::detect(&driver)).flatten(),
        driver,
        // The checkout's manifests are beside the goldens, so none need be built in.
        scratch: Scratch::new_in(env!("CARGO_TARGET_TMPDIR").as_ref(), Default::default())?,
    });
    let create_trial = |name: &String| {
        let (name, fixture) = (name.clone(), fixture.clone());
        Trial::ignorable_test(name.clone(), move || check_golden(&name, &fixture))
    };
    Ok(libtest_mimic::run(&arguments, fixture.suite.names().iter().map(create_trial).collect()).exit_code())
}

fn check_golden(name: &str, Fixture { suite, driver, settings, scratch }: &Fixture) -> Result<Completion, Failed> {
    match Checker::new(suite, driver, settings.as_ref(), scratch).check_golden(name)? {
        State::Same => Ok(Completion::Completed),
        State::Skipped(reason) if !driver.is_reference() => Ok(Completion::ignored_with(reason)),
        state => Err(format!("{}{ADVICE}", state.format_detail()).into()),
    }
}
