//! Makes a tree of real files: their names and links, and the contents of those that state a version.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use crate::{Node, Tree};

/// The files whose contents a driver reads in order to detect something.
const VERSION_FILES: [&str; 12] = [
    "version.txt",
    "version.json",
    "version",
    ".hipVersion",
    "os-release",
    "lsb-release",
    "debian_version",
    "redhat-release",
    "SuSE-release",
    "SDKSettings.json",
    "multilib.yaml",
    "cuda.h",
];
const MAX_VERSION_FILE_BYTES: u64 = 64 << 10;

pub struct Capture {
    /// With its links resolved.
    root: PathBuf,
    tree: Tree,
}

impl Capture {
    pub fn new(root: &Path, description: String) -> io::Result<Self> {
        let root = root.canonicalize()?;
        root.read_dir()?;
        let mut tree = Tree::default();
        tree.description = description;
        Ok(Self { root, tree })
    }

    /// Everything in an installed SDK.
    pub fn from_directory(root: &Path) -> io::Result<Self> {
        let mut capture = Self::new(root, format!("A capture of {}", root.display()))?;
        capture.add_below(Path::new(""), usize::MAX)?;
        Ok(capture)
    }

    /// Adds what is needed for `path`, which starts at the root, to resolve as it does now. With `depth`, also that
    /// many levels of what it holds.
    pub fn add(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        let mut at = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => match self.add_entry(at.join(name))? {
                    Some(location) => at = location,
                    None => return Ok(()),
                },
                Component::ParentDir if !at.pop() => return Ok(()),
                _ => {}
            }
        }
        self.add_below(&at, depth)
    }

    fn add_below(&mut self, directory: &Path, depth: usize) -> io::Result<()> {
        let entries = self.root.join(directory).read_dir().into_iter().filter(|_| depth > 0).flatten().flatten();
        for entry in entries {
            let location = self.add_entry(directory.join(entry.file_name()))?;
            if let Some(location) = location.filter(|_| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
                self.add_below(&location, depth - 1)?;
            }
        }
        Ok(())
    }

    /// Records one entry and gives the location that it leads to. A link out of the root becomes what it points to.
    fn add_entry(&mut self, path: PathBuf) -> io::Result<Option<PathBuf>> {
        let on_disk = self.root.join(&path);
        let Ok(link_metadata) = on_disk.symlink_metadata() else { return Ok(None) };
        let real = if link_metadata.is_symlink() { on_disk.canonicalize() } else { Ok(on_disk) };
        let (Ok(real), Some(name)) = (real, path.to_str()) else { return Ok(None) };
        let location = real.strip_prefix(&self.root).map_or_else(|_| path.clone(), Path::to_owned);
        let Some(location_name) = location.to_str() else { return Ok(None) };
        let metadata = if link_metadata.is_symlink() { real.metadata()? } else { link_metadata };
        let node = match metadata.is_dir() {
            true => Node::Directory,
            false => Node::File {
                contents: if metadata.is_file() { read_version_text(&real) } else { String::new() },
                executable: crate::unix::is_executable(&metadata),
            },
        };
        self.tree.insert(location_name, node).map_err(io::Error::other)?;
        if location != path {
            let directory = path.parent().unwrap_or(&path);
            let shared = directory.iter().zip(&location).take_while(|(one, other)| one == other).count();
            let climbs = directory.iter().skip(shared).map(|_| "..");
            let target: Vec<_> = climbs.chain(location.iter().skip(shared).filter_map(|name| name.to_str())).collect();
            let target = if target.is_empty() { ".".into() } else { target.join("/") };
            self.tree.insert(name, Node::Link(target)).map_err(io::Error::other)?;
        }
        Ok(Some(location))
    }

    /// The text of the manifest.
    pub fn format_manifest(&self) -> String {
        #[derive(Default, serde::Serialize)]
        struct Written<'a> {
            version: u32,
            description: &'a str,
            #[serde(rename = "folders")]
            directories: Vec<&'a str>,
            files: BTreeMap<&'a str, Vec<&'a str>>,
            executables: BTreeMap<&'a str, Vec<&'a str>>,
            contents: BTreeMap<&'a str, &'a str>,
            links: BTreeMap<&'a str, &'a str>,
        }
        let split = |path| str::rsplit_once(path, '/').unwrap_or((".", path));
        let parents: std::collections::HashSet<_> = self.tree.entries().map(|(path, _)| split(path).0).collect();
        let mut written =
            Written { version: crate::manifest::VERSION, description: &self.tree.description, ..Written::default() };
        for (path, node) in self.tree.entries() {
            let (directory, name) = split(path);
            match node {
                Node::Directory => written.directories.extend((!parents.contains(path)).then_some(path)),
                Node::Link(target) => drop(written.links.insert(path, target)),
                Node::File { contents, executable } => {
                    if !contents.is_empty() {
                        written.contents.insert(path, contents);
                    }
                    if *executable || contents.is_empty() {
                        let listing = if *executable { &mut written.executables } else { &mut written.files };
                        listing.entry(directory).or_default().push(name);
                    }
                }
            }
        }
        toml::to_string_pretty(&written).expect("tables of strings are valid TOML")
    }
}

/// Nothing but for a version file. Of `cuda.h`, which is NVIDIA's text, only the line with the version.
fn read_version_text(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    // The C++ library has a header called `version`.
    let is_header = name == "version" && path.iter().any(|directory| directory == "include");
    let file = (VERSION_FILES.iter().any(|known| name == *known) && !is_header).then(|| std::fs::File::open(path));
    let Some(Ok(file)) = file else { return String::new() };
    if name == "cuda.h" {
        let mut lines =
            BufReader::new(file).split(b'\n').map_while(Result::ok).filter_map(|line| String::from_utf8(line).ok());
        let line = lines.find(|line| line.split_whitespace().take(2).eq(["#define", "CUDA_VERSION"]));
        return line.map(|line| line + "\n").unwrap_or_default();
    }
    io::read_to_string(file.take(MAX_VERSION_FILE_BYTES)).unwrap_or_default()
}
