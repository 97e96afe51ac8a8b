//! Builds the two programs from this checkout.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// Gives the path of `drivecheck`, which has `refcc` beside it.
pub fn build(profile: &str) -> Result<PathBuf> {
    let manifest = crate::root().join("Cargo.toml");
    duct::cmd!(
        env!("CARGO"),
        "build",
        "--bins",
        "--package=drivecheck",
        "--profile",
        profile,
        "--manifest-path",
        manifest
    )
    .run()
    .ok()
    .context("drivecheck does not build")?;
    let this = std::env::current_exe()?;
    let target = this.ancestors().nth(2).context("xtask is not in a target directory")?;
    Ok(target.join(if profile == "dev" { "debug" } else { profile }).join("drivecheck"))
}
