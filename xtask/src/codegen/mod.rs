//! Regenerates the tables of facts from LLVM's installed headers and from the oracle.

mod frontend;
mod options;
mod targets;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use release::Release;

#[derive(clap::Args)]
pub struct Arguments {
    /// The `include` directory of clang's and LLVM's development packages; one per modeled release, oldest first
    #[arg(long, value_name = "DIR", required = true)]
    include: Vec<PathBuf>,
    /// The clang of the same release, for the facts that are in no header; one per --include
    #[arg(long, value_name = "PATH", required = true)]
    oracle: Vec<PathBuf>,
    /// Write nothing, and fail if a table is out of date
    #[arg(long)]
    check: bool,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let majors = Release::ALL.map(Release::major);
        if self.include.len() != majors.len() || self.oracle.len() != majors.len() {
            bail!("expected one --include and one --oracle for each of the releases {majors:?}");
        }
        let mut generators = Vec::new();
        for ((release, include), oracle) in Release::ALL.into_iter().zip(&self.include).zip(&self.oracle) {
            let generator = Generator { release, include: include.clone(), oracle: oracle.clone(), check: self.check };
            if !generator.header("clang/Basic/Version.inc")?.contains(&format!("MAJOR {}\n", release.major())) {
                bail!("{} does not contain the headers of clang {}", include.display(), release.major());
            }
            generators.push(generator);
        }
        options::generate(&generators)?;
        targets::generate(&generators)?;
        frontend::generate(&generators[0])
    }
}

/// Reads the facts of one release.
struct Generator {
    release: Release,
    include: PathBuf,
    oracle: PathBuf,
    check: bool,
}

impl Generator {
    fn header(&self, name: &str) -> Result<String> {
        let path = self.include.join(name);
        std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Replaces the Rust file at `path`, from the top of the checkout, with formatted `code`.
    fn write(&self, path: &str, summary: &str, code: &str) -> Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let source = format!(
            "//! {summary}\n//!\n//! Written by `cargo xtask codegen` from the facts of LLVM \
             (Apache-2.0 WITH LLVM-exception). Do not edit.\n\n{code}"
        );
        let formatted = duct::cmd!("rustfmt", "--edition=2024").dir(&root).stdin_bytes(source).read()? + "\n";
        let destination = root.join(path);
        if std::fs::read_to_string(&destination).is_ok_and(|old| old == formatted) {
            return Ok(());
        }
        if self.check {
            bail!("{path} is out of date; run `cargo xtask codegen`");
        }
        let mut file = tempfile::NamedTempFile::new_in(&root)?;
        file.write_all(formatted.as_bytes())?;
        file.persist(destination).with_context(|| format!("cannot write {path}"))?;
        Ok(())
    }
}
