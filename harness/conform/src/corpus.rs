//! Runs RUN/CHECK tests on a driver.

use std::ops::ControlFlow;
use std::path::Path;

use lit::results::Finished;
use lit::schedule::{self, Order};
use lit::{Driver, Overrides, Runner, Scratch, Test};

use runner::DriverUnderTest;

/// What `%clang` stands for, and the features that tests may require.
pub fn describe(driver: &DriverUnderTest) -> Driver {
    let mut description = Driver::detect_confined(
        driver.launcher(),
        driver.command().to_vec(),
        driver.environment().clone(),
        runner::TempRoot::get_path().map(|_| driver.confinement().clone()),
    );
    description.features.extend(driver.is_reference().then(|| "reference".to_owned()));
    description.release = driver.identity().release().or(description.release);
    // Some distributions ship the driver without its resource directory. The reference needs no header.
    let lacks_headers = driver
        .identity()
        .resource_dir
        .as_ref()
        .is_some_and(|path| !Path::new(path).join("include/opencl-c-base.h").exists());
    description.features.extend((driver.is_reference() || !lacks_headers).then(|| "builtin-headers".to_owned()));
    description
}

/// Runs `tests` on every processor, and calls `report_progress` as each one ends.
pub(crate) fn run_tests<'a>(
    driver: &DriverUnderTest,
    mut tests: Vec<&'a Test>,
    scratch: &Scratch,
    overrides: Overrides,
    report_progress: impl Fn(),
) -> Vec<Finished<'a>> {
    let runner = Runner { launcher: driver.launcher(), driver: &describe(driver), scratch, overrides };
    Order::SlowestFirst.sort(&mut tests);
    let mut finished = schedule::run_all(&runner, &tests, schedule::count_processors(), |_| {
        report_progress();
        ControlFlow::Continue(())
    });
    finished.sort_by_key(|finished| &finished.test.relative);
    finished
}
