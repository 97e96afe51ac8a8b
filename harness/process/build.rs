//! Compiles the library that warm starts preload, so that it can be embedded in the program.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=shim");
    let get_variable = |name: &str| env::var(name).unwrap_or_default();
    if get_variable("CARGO_CFG_TARGET_OS") != "linux"
        || get_variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || !["x86_64", "aarch64"].contains(&get_variable("CARGO_CFG_TARGET_ARCH").as_str())
    {
        return;
    }
    let mut rustc = Command::new(get_variable("RUSTC"));
    // Lints are for `cargo clippy`: a warning that a newer rustc adds must not break `cargo install`.
    rustc
        .args(["shim/lib.rs", "--edition=2024", "--crate-type=cdylib", "--cfg=preload", "--cap-lints=allow"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Clto", "-Cstrip=symbols"])
        .args(["--target", &get_variable("TARGET")])
        .args(["-o", &format!("{}/shim.so", get_variable("OUT_DIR"))]);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().is_ok_and(|status| status.success()), "cannot compile shim/lib.rs");
    println!("cargo::rustc-cfg=warm_start");
}
