//! The OpenCL law on a made-up driver, whose header is small and whose table can be wrong.

use std::os::unix::fs::PermissionsExt;

use crate::project::REFCC;

/// It declares `sin(float)`, and calls `$1` for it with the table.
fn run_law(symbol: &str, flags: &[&str]) -> (Option<i32>, String) {
    let directory = tempfile::tempdir().unwrap();
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n*' -E '*) echo 'float __attribute__((overloadable)) sin(float);'; exit;;\n\
         *-cl-no-stdinc*) symbol=_Z3sinf;;\n*-cl-std*) symbol={symbol};;\n*) exec '{REFCC}' \"$@\";;\nesac\n\
         printf 'define void @f0() {{\\n  call void @%s()\\n}}\\n' \"$symbol\"\n"
    );
    let driver = directory.path().join("driver");
    std::fs::write(&driver, script).unwrap();
    std::fs::set_permissions(&driver, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_drivecheck"));
    let output = command.args(["laws", "opencl", "--driver"]).arg(driver).args(flags).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_law_holds_when_both_modes_agree() {
    let (status, report) = run_law("_Z3sinf", &["--no-waivers"]);
    assert!(status == Some(0) && report.contains("No violation in 3 cases"), "{report}");
}

#[test]
fn a_wrong_symbol_is_reported_under_its_family_and_no_shipped_waiver_hides_it() {
    let (status, report) = run_law("_Z3sind", &[]);
    assert_eq!(status, Some(1));
    assert!(report.contains("math: a symbol mangled for other types than with the header"), "{report}");
    assert!(report.contains("`_Z3sinf` with the reference, `_Z3sind` with the table"), "{report}");
}

#[test]
fn a_driver_that_writes_no_call_does_not_pass() {
    assert_eq!(run_law("llvm.nothing", &[]).0, Some(2));
}
