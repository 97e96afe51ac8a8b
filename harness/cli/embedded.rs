//! The files that the installed program carries with it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use include_dir::{Dir, include_dir};
use lit::{Parameters, Scratch, Test};
use sysroot::Catalog;

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");
static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/golden");
static SYSROOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/sysroots");

pub const GITHUB_ACTION: &str = include_str!("../../.github/actions/drivecheck/action.yml");

pub fn sysroots() -> Catalog {
    let manifests = SYSROOTS
        .files()
        .filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?.to_owned(), file.contents_utf8()?)));
    Catalog::new(manifests)
}

/// Writes the corpus into `scratch`, since drivers read the tests as source files.
pub fn corpus(scratch: &Scratch) -> anyhow::Result<Vec<Test>> {
    Ok(lit::discover(&[unpack(&CORPUS, scratch, "corpus", &|_| true)?], &Parameters::default())?)
}

/// Writes the goldens whose names are selected into `scratch`, with every list of commands, and gives their directory.
pub fn goldens(scratch: &Scratch, is_selected: impl Fn(&str) -> bool) -> anyhow::Result<PathBuf> {
    unpack(&GOLDEN, scratch, "golden", &|path| path.to_string_lossy().strip_suffix(".plan").is_none_or(&is_selected))
}

fn unpack(files: &Dir, scratch: &Scratch, name: &str, is_selected: &dyn Fn(&Path) -> bool) -> anyhow::Result<PathBuf> {
    let directory = scratch.path().join(name);
    write(files, &directory, is_selected).with_context(|| format!("cannot write {}", directory.display()))?;
    Ok(directory)
}

fn write(files: &Dir, root: &Path, is_selected: &dyn Fn(&Path) -> bool) -> std::io::Result<()> {
    std::fs::create_dir_all(root.join(files.path()))?;
    for file in files.files().filter(|file| is_selected(file.path())) {
        std::fs::write(root.join(file.path()), file.contents())?;
    }
    files.dirs().try_for_each(|inner| write(inner, root, is_selected))
}
