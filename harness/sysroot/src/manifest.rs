//! The text form of a sysroot.

use std::collections::BTreeMap;

use toml::Spanned;

use crate::{Node, Tree};

pub const VERSION: u32 = 1;

type Text = Spanned<String>;

#[derive(serde::Deserialize)]
struct Header {
    version: Spanned<u32>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    version: u32,
    description: String,
    pub include: Vec<Include>,
    omit: Vec<Text>,
    #[serde(rename = "folders")]
    directories: Vec<Text>,
    /// The empty files of each directory.
    files: BTreeMap<String, Vec<Text>>,
    executables: BTreeMap<String, Vec<Text>>,
    contents: BTreeMap<Text, String>,
    links: BTreeMap<Text, String>,
}

/// Another sysroot, laid into a directory of this one.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Include {
    pub sysroot: Text,
    #[serde(default)]
    at: String,
}

/// What is wrong, and at which byte of the manifest.
pub struct ManifestError {
    pub offset: usize,
    pub cause: String,
}

impl ManifestError {
    pub fn at<T>(location: &Spanned<T>) -> impl Fn(String) -> Self {
        move |cause| ManifestError { offset: location.span().start, cause }
    }
}

impl From<toml::de::Error> for ManifestError {
    fn from(error: toml::de::Error) -> Self {
        ManifestError { offset: error.span().map_or(0, |span| span.start), cause: error.message().into() }
    }
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self, ManifestError> {
        let Header { version } = toml::from_str(text)?;
        if *version.get_ref() != VERSION {
            let cause = format!("it has version {version}, and this release reads version {VERSION}");
            return Err(ManifestError::at(&version)(cause));
        }
        Ok(toml::from_str(text)?)
    }

    /// `included` has the tree of each `include`, in order.
    pub fn build_tree(&self, included: &[Tree]) -> Result<Tree, ManifestError> {
        let mut tree = Tree::default();
        tree.description.clone_from(&self.description);
        for (include, other) in self.include.iter().zip(included) {
            for (path, node) in other.entries() {
                tree.insert(&join(&include.at, path), node.clone()).map_err(ManifestError::at(&include.sysroot))?;
            }
        }
        for path in &self.omit {
            tree.remove(path.get_ref()).map_err(ManifestError::at(path))?;
        }
        for path in &self.directories {
            tree.insert(path.get_ref(), Node::Directory).map_err(ManifestError::at(path))?;
        }
        for (listing, executable) in [(&self.files, false), (&self.executables, true)] {
            for (directory, names) in listing {
                for name in names {
                    let file = Node::File { contents: String::new(), executable };
                    tree.insert(&join(directory, name.get_ref()), file).map_err(ManifestError::at(name))?;
                }
            }
        }
        for (path, contents) in &self.contents {
            let executable = matches!(tree.get(path.get_ref()), Some(Node::File { executable: true, .. }));
            let file = Node::File { contents: contents.clone(), executable };
            tree.insert(path.get_ref(), file).map_err(ManifestError::at(path))?;
        }
        for (path, target) in &self.links {
            tree.insert(path.get_ref(), Node::Link(target.clone())).map_err(ManifestError::at(path))?;
        }
        Ok(tree)
    }
}

/// An absolute name stays absolute, to be refused as such.
fn join(directory: &str, name: &str) -> String {
    std::path::Path::new(directory).join(name).to_string_lossy().into_owned()
}
