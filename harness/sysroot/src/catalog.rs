//! Finds a sysroot's manifest by its name, and reads it with all that it includes.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::Tree;
use crate::manifest::{Manifest, ManifestError};

const MAX_MANIFEST_BYTES: u64 = 16 << 20;
/// Counted over the whole nest, which also ends a cycle.
const MAX_INCLUDES: usize = 64;

/// The built-in manifests.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    built_in: BTreeMap<String, &'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    BuiltIn(String),
    File(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no sysroot is named `{name}`; {}", format_hint(nearest))]
    Unknown { name: String, nearest: Option<String> },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}:{line}: {cause}", path.display())]
    Invalid { path: PathBuf, line: usize, cause: String },
    #[error("cannot unpack into {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
}

fn format_hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or("`drivecheck sysroot list` shows them".into(), |name| format!("did you mean `{name}`?"))
}

impl Source {
    /// As written on a command line: a manifest's path, or a built-in name.
    pub fn parse(argument: &str) -> Self {
        if argument.contains('/') || argument.ends_with(".toml") {
            Source::File(argument.into())
        } else {
            Source::BuiltIn(argument.into())
        }
    }

    pub fn name(&self) -> &OsStr {
        match self {
            Source::BuiltIn(name) => name.as_ref(),
            Source::File(path) => path.file_stem().unwrap_or_default(),
        }
    }
}

impl Catalog {
    /// From each sysroot's name and the text of its manifest.
    pub fn new(manifests: impl IntoIterator<Item = (String, &'static str)>) -> Self {
        Catalog { built_in: manifests.into_iter().collect() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.built_in.keys().map(String::as_str)
    }

    /// `NAME.toml` in the first of `directories` that has it, or else the built-in one.
    pub fn find(&self, name: &str, directories: impl IntoIterator<Item = PathBuf>) -> Result<Source, Error> {
        let mut files = directories.into_iter().map(|directory| directory.join(format!("{name}.toml")));
        if let Some(file) = files.find(|file| !name.contains('/') && file.is_file()) {
            return Ok(Source::File(file));
        }
        self.get_built_in_text(name).map(|_| Source::BuiltIn(name.into()))
    }

    pub fn read(&self, source: &Source) -> Result<Tree, Error> {
        self.read_nested(source, &mut 0)
    }

    fn read_nested(&self, source: &Source, includes: &mut usize) -> Result<Tree, Error> {
        let (path, text) = match source {
            Source::BuiltIn(name) => (format!("{name}.toml").into(), self.get_built_in_text(name)?.into()),
            Source::File(path) => {
                (path.clone(), read_file(path).map_err(|cause| Error::Unreadable { path: path.clone(), cause })?)
            }
        };
        // A checkout's line ends must not reach the files' contents.
        let text = text.replace("\r\n", "\n");
        let invalid = |ManifestError { offset, cause }| {
            let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
            Error::Invalid { path: path.clone(), line, cause }
        };
        let manifest = Manifest::parse(&text).map_err(invalid)?;
        let mut included = Vec::new();
        for name in manifest.include.iter().map(|include| &include.sysroot) {
            let refuse = |cause: String| invalid(ManifestError::at(name)(cause));
            *includes += 1;
            if *includes > MAX_INCLUDES {
                return Err(refuse(format!("more than {MAX_INCLUDES} includes; does a sysroot include itself?")));
            }
            let beside = path.parent().filter(|_| matches!(source, Source::File(_))).map(Path::to_owned);
            let found = self.find(name.get_ref(), beside).map_err(|error| refuse(error.to_string()))?;
            included.push(self.read_nested(&found, includes)?);
        }
        manifest.build_tree(&included).map_err(invalid)
    }

    fn get_built_in_text(&self, name: &str) -> Result<&'static str, Error> {
        self.built_in.get(name).copied().ok_or_else(|| {
            let nearest = self.names().map(|known| (strsim::osa_distance(name, known), known)).min();
            let nearest = nearest.filter(|(distance, _)| *distance <= 2).map(|(_, known)| known.into());
            Error::Unknown { name: name.into(), nearest }
        })
    }
}

fn read_file(path: &Path) -> io::Result<String> {
    let file = std::fs::File::open(path)?;
    let text = io::read_to_string(io::Read::take(file, MAX_MANIFEST_BYTES + 1))?;
    if text.len() as u64 > MAX_MANIFEST_BYTES {
        return Err(io::Error::other("it is larger than the limit of 16 MiB"));
    }
    Ok(text)
}
