//! A directory of goldens: which topics, commands and recorded files it has.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fs::FileError;
use walkdir::WalkDir;

use super::commands::{COMMANDS_FILE_NAME, Command, read_commands};
use super::file::{Golden, HEADING};
use super::topic::{BASE_FILE_NAME, BaseFile, TaggedText, Versions};

pub const EXTENSION: &str = ".plan";
pub const DIRECTORY_NAME: &str = "golden";
const MAX_TOPIC_DEPTH: usize = 8;

pub struct Suite {
    pub(super) root: PathBuf,
    /// By name, such as `cuda/windows`.
    pub(super) commands: BTreeMap<String, Command>,
    /// The names of the goldens on disk.
    pub(super) recorded: BTreeSet<String>,
    /// The names that [`Suite::retain`] has kept.
    pub(super) selected: BTreeSet<String>,
    /// By topic prefix, such as `cuda/`.
    base_files: BTreeMap<String, OnceLock<Result<BaseFile, FileError>>>,
}

impl Suite {
    /// The nearest suite in `start` or above it. If there is none, the suites in the subdirectories of `start`.
    pub fn find_roots(start: &Path) -> Vec<PathBuf> {
        let is_suite = |root: &PathBuf| {
            let mut entries = WalkDir::new(root).max_depth(MAX_TOPIC_DEPTH).into_iter().flatten();
            entries.any(|entry| entry.file_name() == COMMANDS_FILE_NAME || is_golden_file(entry.path()))
        };
        if let Some(root) = start.ancestors().map(|directory| directory.join(DIRECTORY_NAME)).find(is_suite) {
            return vec![root];
        }
        let walk = WalkDir::new(start).min_depth(1).max_depth(4).same_file_system(true).sort_by_file_name();
        let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let directories = walk.into_iter().filter_entry(|entry| entry.file_type().is_dir() && is_visible(entry));
        let roots = directories.flatten().filter(|entry| entry.file_name() == DIRECTORY_NAME);
        roots.map(walkdir::DirEntry::into_path).filter(is_suite).collect()
    }

    pub fn open(root: &Path) -> Result<Self, FileError> {
        let (mut commands, mut plan_paths) = (BTreeMap::new(), BTreeMap::new());
        for entry in WalkDir::new(root).max_depth(MAX_TOPIC_DEPTH).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) => FileError::new(path, cause),
                _ => FileError::new(root, &error),
            })?;
            let relative_path = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy().into_owned();
            if entry.file_name() == COMMANDS_FILE_NAME {
                let prefix = get_topic_prefix(&relative_path);
                let topic_commands = read_commands(entry.path())?.into_iter();
                commands.extend(topic_commands.map(|(name, command)| (format!("{prefix}{name}"), command)));
            } else if let Some(name) = relative_path.strip_suffix(EXTENSION).filter(|_| entry.file_type().is_file()) {
                plan_paths.insert(name.to_owned(), entry.into_path());
            }
        }
        plan_paths.retain(|name, path| commands.contains_key(name) || is_orphan_of(root, name, path));
        let recorded: BTreeSet<_> = plan_paths.into_keys().collect();
        let selected: BTreeSet<_> = commands.keys().chain(&recorded).cloned().collect();
        let base_files = selected.iter().map(|name| (get_topic_prefix(name).to_owned(), OnceLock::new())).collect();
        Ok(Self { root: root.to_owned(), commands, recorded, selected, base_files })
    }

    /// Limits `check` and `bless` to the names for which `is_selected` holds.
    pub fn retain(&mut self, mut is_selected: impl FnMut(&str) -> bool) {
        self.selected.retain(|name| is_selected(name));
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The name of each selected command and orphan.
    pub fn names(&self) -> &BTreeSet<String> {
        &self.selected
    }

    pub fn has_upstream_plans(&self) -> bool {
        self.commands.values().any(|command| command.is_upstream)
    }

    pub fn get_command(&self, name: &str) -> Option<&Command> {
        self.commands.get(name)
    }

    pub(super) fn get_golden_path(&self, name: &str) -> PathBuf {
        self.root.join(format!("{name}{EXTENSION}"))
    }

    pub(super) fn get_base_path(&self, prefix: &str) -> PathBuf {
        self.root.join(format!("{prefix}{BASE_FILE_NAME}"))
    }

    pub(super) fn get_base_file(&self, prefix: &str) -> Result<&BaseFile, FileError> {
        let read = || match self.get_base_path(prefix) {
            path if path.exists() => BaseFile::parse(&fs::read_text(&path)?, &path),
            _ => Ok(BaseFile::default()),
        };
        self.base_files[prefix].get_or_init(read).as_ref().map_err(FileError::clone)
    }

    pub(super) fn read_versions(&self, name: &str) -> Result<Versions, FileError> {
        self.read_with(name, |text, base_file| text.decode_all(base_file))
    }

    /// The golden for `release`, if it is recorded. A topic that is not per release has one golden for all.
    pub(crate) fn read_golden(&self, name: &str, release: Option<u32>) -> Result<Option<Golden>, FileError> {
        if !self.recorded.contains(name) {
            return Ok(None);
        }
        let is_per_release = self.commands.get(name).is_some_and(|command| command.is_per_release);
        self.read_with(name, |text, base_file| {
            let keys = text.release_keys();
            let key = keys.get(&release).or(keys.get(&None).or(keys.last()).filter(|_| !is_per_release));
            key.map(|key| text.decode(*key, base_file)).transpose()
        })
    }

    fn read_with<T>(
        &self,
        name: &str,
        decode: impl Fn(&TaggedText, &BaseFile) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        let (path, base_file) = (self.get_golden_path(name), self.get_base_file(get_topic_prefix(name))?);
        decode(&TaggedText::parse_golden(&fs::read_text(&path)?, &path, base_file)?, base_file)
    }
}

/// `cuda/` for `cuda/windows`, and the empty string for a name in the root.
pub fn get_topic_prefix(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |index| index + 1)]
}

/// Whether the file has our heading near its start, where a merge conflict may have put a marker first.
pub(super) fn is_golden_file(path: &Path) -> bool {
    let mut start = Vec::new();
    (path.to_string_lossy().ends_with(EXTENSION) || path.ends_with(BASE_FILE_NAME))
        && std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).replace('\0', "").lines().take(2).any(|line| {
            let line = line.trim_start_matches(['\u{feff}', '\u{fffd}']);
            line.strip_prefix(HEADING).is_some_and(|version| matches!(version.trim(), "1" | "2" | "base 2"))
        })
}

/// `bless` deletes orphans, so a file is one only if it is a golden, lies in a topic or in a directory named `golden`,
/// and is not reached through a symbolic link.
fn is_orphan_of(root: &Path, name: &str, path: &Path) -> bool {
    let Ok(real_root) = root.canonicalize() else { return false };
    let is_in_suite = real_root.ends_with(DIRECTORY_NAME) || path.with_file_name(COMMANDS_FILE_NAME).exists();
    let is_direct =
        path.canonicalize().is_ok_and(|real_path| real_path == real_root.join(format!("{name}{EXTENSION}")));
    is_in_suite && is_direct && is_golden_file(path)
}
