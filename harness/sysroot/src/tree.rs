//! A file tree in memory. Whatever it holds, it can be written to a directory without touching anything outside.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use crate::unix::{make_executable, symlink};

const MAX_ENTRIES: usize = 200_000;
const MAX_PATH_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Directory,
    File {
        contents: String,
        executable: bool,
    },
    /// Its target is relative, and inside the tree.
    Link(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pub description: String,
    /// Every ancestor of an entry is itself an entry, and a directory.
    entries: BTreeMap<String, Node>,
}

impl Tree {
    /// Each directory comes before what it holds.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.entries.iter().map(|(path, node)| (path.as_str(), node))
    }

    pub fn get(&self, path: &str) -> Option<&Node> {
        self.entries.get(&split_path(path).ok()?.join("/"))
    }

    /// Adds the directories above `path` too. A file replaces a file, and a link a link.
    pub fn insert(&mut self, path: &str, node: Node) -> Result<(), String> {
        let names = split_path(path)?;
        if let Node::Link(target) = &node {
            check_target(target, names.len().saturating_sub(1))
                .map_err(|cause| format!("the link `{path}` {cause}"))?;
        }
        if names.is_empty() && node != Node::Directory {
            return Err(format!("`{path}` is the root, which can only be a directory"));
        }
        if self.entries.len() >= MAX_ENTRIES {
            return Err(format!("a sysroot can have at most {MAX_ENTRIES} entries"));
        }
        // Whatever is here already has all its directories.
        let is_known = |depth: &usize| self.entries.contains_key(&names[..*depth].join("/"));
        for depth in (1..names.len()).rev().find(is_known).unwrap_or(1)..=names.len() {
            let expected = if depth == names.len() { node.clone() } else { Node::Directory };
            let name = names[..depth].join("/");
            if let Some(old) = self.entries.get(&name).filter(|old| old.kind() != expected.kind()) {
                return Err(format!("`{name}` cannot be both a {} and a {}", old.kind(), expected.kind()));
            }
            self.entries.insert(name, expected);
        }
        Ok(())
    }

    /// Takes out an entry, with all that it holds.
    pub fn remove(&mut self, path: &str) -> Result<(), String> {
        let name = split_path(path)?.join("/");
        self.entries.remove(&name).ok_or_else(|| format!("`{path}` cannot be omitted, as nothing provides it"))?;
        self.entries.retain(|other, _| !Path::new(other).starts_with(&name));
        Ok(())
    }

    /// `directory` must be absent or empty. The tree appears there whole, or not at all.
    pub fn unpack(&self, directory: &Path) -> io::Result<()> {
        let directory = if directory.exists() { directory.canonicalize()? } else { std::path::absolute(directory)? };
        if directory.exists() && directory.read_dir()?.next().is_some() {
            return Err(io::Error::other("the directory is not empty"));
        }
        // An existing directory may be someone's current one, or a mount, so it is filled and not replaced.
        let parent = if directory.exists() { &directory } else { directory.parent().unwrap_or(&directory) };
        fs::create_dir_all(parent)?;
        let temp_directory = tempfile::tempdir_in(parent)?;
        self.write(temp_directory.path())?;
        if parent != directory {
            return fs::rename(temp_directory.path(), &directory);
        }
        let mut top = self.entries.keys().filter(|path| !path.contains('/'));
        top.try_for_each(|name| fs::rename(temp_directory.path().join(name), directory.join(name)))
    }

    fn write(&self, root: &Path) -> io::Result<()> {
        // Links come last: where names ignore case, `A/x` would otherwise be written through a link `a`.
        let (links, others): (Vec<_>, Vec<_>) = self.entries().partition(|(_, node)| matches!(node, Node::Link(_)));
        for (name, node) in others.into_iter().chain(links) {
            let path = root.join(name);
            match node {
                Node::Directory => fs::create_dir(&path),
                Node::Link(target) => symlink(target, &path),
                Node::File { contents, executable: false } => fs::write(&path, contents),
                Node::File { contents, executable: true } => {
                    fs::write(&path, contents).and_then(|()| make_executable(&path))
                }
            }
            .map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
        }
        Ok(())
    }
}

impl Node {
    fn kind(&self) -> &'static str {
        match self {
            Node::Directory => "directory",
            Node::File { .. } => "file",
            Node::Link(_) => "link",
        }
    }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

fn split_path(path: &str) -> Result<Vec<&str>, String> {
    let names: Vec<_> = names(path).collect();
    if path.starts_with('/') {
        Err(format!("`{path}` is absolute; write it from the sysroot's root, without the first `/`"))
    } else if names.contains(&"..") {
        Err(format!("`{path}` has `..` in it, which could lead out of the sysroot"))
    } else if names.len() > MAX_PATH_DEPTH {
        Err(format!("a path can be at most {MAX_PATH_DEPTH} directories deep"))
    } else {
        Ok(names)
    }
}

/// A `..` after a name could follow another link and then climb, so they are allowed only at the start.
fn check_target(target: &str, depth: usize) -> Result<(), String> {
    let climbs = names(target).take_while(|name| *name == "..").count();
    if target.is_empty() {
        Err("has no target".into())
    } else if target.starts_with('/') || climbs > depth {
        Err(format!("leads to `{target}`, outside the sysroot"))
    } else if names(target).skip(climbs).any(|name| name == "..") {
        Err(format!("leads to `{target}`; `..` is allowed only at the start of a target"))
    } else {
        Ok(())
    }
}
