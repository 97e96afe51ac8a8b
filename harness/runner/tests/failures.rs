//! Every way in which a driver can misbehave comes back as a value.

use std::sync::Arc;
use std::time::Duration;

use drivecheck_runner::{DriverUnderTest, Invocation};
use process::{Launcher, Start};

fn open(name: &str) -> Result<DriverUnderTest, String> {
    DriverUnderTest::open(name, Arc::new(Launcher::new(Start::Warm))).map_err(|error| error.to_string())
}

fn script(text: &str) -> DriverUnderTest {
    open(&shlex::try_join(["sh", "-c", text, "sh"]).unwrap()).unwrap()
}

fn check(driver: DriverUnderTest, expected: &str) {
    assert_eq!(driver.plan(&Invocation::new(["x.c"])).unwrap_err().to_string(), expected);
}

#[test]
fn a_quoted_command_is_a_driver() {
    let plan = script(r#"echo " \"cc\" \"$1\" \"$2\"" >&2"#).plan(&Invocation::new(["x.c"])).unwrap();
    assert_eq!(plan.jobs[0].args.texts().collect::<Vec<_>>(), ["-###", "x.c"]);
}

#[test]
fn misbehaviour_is_named() {
    check(script("kill -SEGV $$"), "crashed: it was killed by SIGSEGV");
    check(script("exit 134"), "crashed: it was killed by SIGABRT");
    check(script("sleep 60").with_timeout(Duration::from_millis(50)), "hung: it ran past its deadline");
    check(script("yes"), "flooded its output");
    check(script(r"printf '\377'"), "printed text that is not UTF-8");
    check(script("true"), "printed nothing, and exited with status 0");
    check(script("echo 'refcc: not modelled: -fx' >&2; exit 69"), "does not model -fx");
}

#[test]
fn a_driver_that_cannot_run_is_an_error_at_once() {
    assert!(open("no-such-driver -O2").err().unwrap().contains("`no-such-driver` does not exist"));
    assert!(open("'cc").err().unwrap().contains("never closed"));
    assert!(open("./Cargo.toml").err().unwrap().contains("not an executable file"));
}

#[test]
fn a_driver_tells_its_release() {
    let driver = script("echo 'Vendor clang version 19.1.7git (abc)'");
    assert_eq!(driver.identity().release(), Some(19));
    assert_eq!(driver.identity().banner.as_deref(), Some("Vendor clang version 19.1.7git"));
}
