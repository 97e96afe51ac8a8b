//! The target of the `cargo xtask` alias. It has no dependencies, so that `cargo xtask conformance` builds only the product.

use std::process::{Command, ExitCode};

/// The commands that `drivecheck` runs. The `xtask` package runs all others.
const PRODUCT_COMMANDS: [&str; 3] = ["conformance", "golden", "fuzz"];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_product_command =
        arguments.first().is_some_and(|name| PRODUCT_COMMANDS.iter().any(|command| name == command));
    let package = if is_product_command { "drivecheck" } else { "xtask" };
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.toml");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--bins", "--manifest-path", manifest, "--package", package]);
    if !build.status().is_ok_and(|status| status.success()) {
        eprintln!("xtask: error: {package} does not build");
        return ExitCode::from(2);
    }
    let run = std::env::current_exe().and_then(|launcher| {
        let mut program = Command::new(launcher.with_file_name(package));
        program.args(arguments);
        #[cfg(unix)]
        return Err::<u8, _>(std::os::unix::process::CommandExt::exec(&mut program));
        #[cfg(not(unix))]
        Ok(program.status()?.code().unwrap_or(2) as u8)
    });
    ExitCode::from(run.unwrap_or_else(|error| {
        eprintln!("xtask: error: cannot start {package}: {error}");
        2
    }))
}
