//! Installs real releases of clang, each into `.toolchains/NAME`: conda-forge's builds, and the unpatched ones that the
//! Zig project publishes on PyPI.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// The release that the reference models, with the tools that the project's own checks need.
const ORACLE: &[&str] = &["clang-22=22.1.0", "clang-tools=22.1.0", "llvm-tools=22.1.0", "lld=22.1.0", "lit=22.1.1"];
/// The releases around the changes that the corpus describes. They name a dependency that is gone, and need none.
const UNSOLVABLE: &[&str] = &["3.8.1", "3.9.1", "4.0.0"];
/// Each unpatched build, with the version of the `ziglang` package that contains it.
const UPSTREAM_BUILDS: [(&str, &str); 4] =
    [("upstream-19", "0.14.1"), ("upstream-20", "0.15.2"), ("upstream-21", "0.16.0"), ("upstream-22", "0.17.1")];
/// Written last, so that an interrupted install is not taken for a finished one.
const RECEIPT: &str = "installed";

#[derive(clap::Args)]
pub struct Toolchains {
    /// conda-forge's 22, 19, 17.0.6, 4.0 and so on, or the unpatched upstream-19 to upstream-22
    #[arg(value_name = "RELEASE", required = true, value_parser = parse_release)]
    releases: Vec<String>,
}

fn parse_release(text: &str) -> Result<String> {
    let is_number = text.split('.').all(|part| part.parse::<u16>().is_ok());
    let is_upstream = UPSTREAM_BUILDS.iter().any(|(name, _)| *name == text);
    ensure!(is_number || is_upstream, "a release is a number such as 22 or 4.0, or upstream-19 to upstream-22");
    Ok(text.into())
}

impl Toolchains {
    pub fn run(self) -> Result<()> {
        for release in &self.releases {
            let prefix = crate::root().join(".toolchains").join(release);
            if !prefix.join(RECEIPT).exists() {
                install(release, &prefix).with_context(|| format!("cannot install clang {release}"))?;
            }
            println!("{}", prefix.join("bin/clang").display());
        }
        Ok(())
    }
}

fn install(release: &str, prefix: &Path) -> Result<()> {
    eprintln!("Installing clang {release}");
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    match UPSTREAM_BUILDS.iter().find(|(name, _)| *name == release) {
        Some((_, zig_version)) => install_from_zig(zig_version, prefix)?,
        None => install_from_conda(release, prefix)?,
    }
    let banner = duct::cmd!(prefix.join("bin/clang"), "--version").read().context("it does not start")?;
    Ok(fs::write(prefix.join(RECEIPT), banner)?)
}

/// `zig clang` is clang's own driver. `bin/clang` is a script that starts it.
fn install_from_zig(zig_version: &str, prefix: &Path) -> Result<()> {
    let package = format!("ziglang=={zig_version}");
    let pip = duct::cmd!(
        "python3",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--no-deps",
        "--target",
        prefix,
        package
    );
    pip.stdout_to_stderr().run().context("pip failed; it needs python3 with the pip module")?;
    let (clang, zig) = (prefix.join("bin/clang"), prefix.join("ziglang/zig"));
    fs::create_dir_all(prefix.join("bin"))?;
    fs::write(&clang, format!("#!/bin/sh\nexec {} clang \"$@\"\n", plan::shell::quote(&zig.to_string_lossy())))?;
    #[cfg(unix)]
    fs::set_permissions(&clang, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

fn install_from_conda(release: &str, prefix: &Path) -> Result<()> {
    let major = release.split('.').next().unwrap_or(release);
    let list = tempfile::Builder::new().suffix(".txt").tempfile()?;
    let packages = match UNSOLVABLE.iter().find(|old| format!("{old}.").starts_with(&format!("{release}."))) {
        Some(version) => format!("@EXPLICIT\n{}", find_package_url(&format!("clangdev={version}"))?),
        None if release == "22" => ORACLE.join("\n"),
        None => format!("clang-{major}={release}"),
    };
    fs::write(list.path(), packages + "\n")?;
    run_micromamba(&[
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        &prefix.to_string_lossy(),
        "--file",
        &list.path().to_string_lossy(),
    ])?;
    let clang = prefix.join("bin/clang");
    #[cfg(unix)]
    if !clang.exists() {
        std::os::unix::fs::symlink(format!("clang-{major}"), &clang)?;
    }
    Ok(())
}

fn find_package_url(package: &str) -> Result<String> {
    let found: serde_json::Value = serde_json::from_str(&run_micromamba(&["search", "--json", package])?)?;
    let address = found["result"]["pkgs"][0]["url"].as_str();
    Ok(address.with_context(|| format!("conda-forge has no {package} for this platform"))?.into())
}

fn run_micromamba(arguments: &[&str]) -> Result<String> {
    match duct::cmd("micromamba", arguments.iter().chain(&["--override-channels", "--channel", "conda-forge"])).read() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "micromamba is not on PATH; install it (`brew install micromamba`, `conda install -c conda-forge \
             micromamba`, or the single file that the mamba project releases) and run this again"
        ),
        result => Ok(result?),
    }
}
