//! Generates a file tree from the paths that a driver probes, to reach the branches that depend on a file's existence.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};

use plan::shell;
use proptest::prelude::*;
use proptest::sample::select;
use runner::probes::{FileAccessTrace, Probe};
use runner::{DriverRunner, Failure};
use tempfile::TempDir;

const MAX_ROUNDS: usize = 5;
const FILE_EXTENSIONS: [&str; 12] = ["a", "bc", "dylib", "exe", "h", "json", "ld", "lib", "o", "so", "syms", "tbd"];
/// What a driver may expect in a directory that it lists.
const VERSION_NAMES: [&str; 4] = ["12", "4.9.2", "10.0.1", "v1"];

/// Whether a path is created depends on `seed` and that path alone, so a shrunk command gets a similar tree.
#[derive(Clone, Debug)]
pub struct GeneratedSysroot {
    seed: u64,
    percent_created: u64,
    /// Each round creates some of the missing paths, below which the driver then probes for more.
    round_count: usize,
}

pub struct GeneratedTree {
    root: TempDir,
    directories: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl GeneratedSysroot {
    pub const DIRECTORY: &str = "./sysroot";

    pub fn generate() -> impl Strategy<Value = Self> {
        (any::<u64>().no_shrink(), select(&[15, 35, 70]), 1..=MAX_ROUNDS)
            .prop_map(|(seed, percent_created, round_count)| Self { seed, percent_created, round_count })
    }

    /// Moves the resource directory and the installation into the tree too.
    pub fn list_args(is_cl: bool) -> impl Iterator<Item = String> {
        let args = ["-resource-dir=./resources", "-ccc-install-dir", "./install/bin"];
        args.into_iter().take(if is_cl { 1 } else { args.len() }).map(str::to_owned)
    }

    pub fn grow(&self, oracle: &DriverRunner, args: &[String], inputs: &[&str]) -> Result<GeneratedTree, Failure> {
        let not_started = |error: &dyn std::fmt::Display| Failure::NotStarted(error.to_string());
        let root = tempfile::tempdir().map_err(|error| not_started(&error))?;
        let mut tree = GeneratedTree { root, directories: Vec::new(), files: Vec::new() };
        inputs.iter().try_for_each(|input| tree.create_file(input.as_ref())).map_err(|error| not_started(&error))?;
        let command = oracle.in_directory(tree.path()).create_command(&runner::add_dry_run_flag(args))?;
        for round in 0..self.round_count {
            let trace = FileAccessTrace::record(oracle.driver, &command).map_err(|error| not_started(&error))?;
            for probe in &trace.probes {
                let path = probe.path.strip_prefix(tree.path()).unwrap_or(&probe.path);
                let path = path.strip_prefix(".").unwrap_or(path);
                let mut hasher = DefaultHasher::new();
                (self.seed, round, path).hash(&mut hasher);
                if is_in_tree(path) && hasher.finish() % 100 < self.percent_created {
                    // A file may already exist where a directory is needed.
                    _ = tree.create_probed_path(path, probe, (hasher.finish() / 100) as usize);
                }
            }
        }
        Ok(tree)
    }
}

/// Whether `path` starts in one of the generated directories, and no `..` leads above the tree's root.
fn is_in_tree(path: &Path) -> bool {
    let descend = |depth: usize, component| match component {
        Component::ParentDir => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    ["sysroot", "resources", "install"].iter().any(|name| path.starts_with(name))
        && path.components().try_fold(0, descend).is_some()
}

impl GeneratedTree {
    pub fn path(&self) -> &Path {
        self.root.path()
    }

    /// A shell command that creates this tree in the current directory.
    pub fn format_setup_command(&self) -> String {
        let steps = [("mkdir -p", &self.directories), ("touch", &self.files), ("chmod +x", &self.files)];
        let format_step = |(command, paths): (&str, &Vec<PathBuf>)| {
            format!("{command} {}", shell::join(paths.iter().map(|path| path.to_string_lossy())))
        };
        steps.into_iter().filter(|(_, paths)| !paths.is_empty()).map(format_step).collect::<Vec<_>>().join(" && ")
    }

    fn create_probed_path(&mut self, path: &Path, probe: &Probe, choice: usize) -> io::Result<()> {
        let parent = path.parent().unwrap_or(path);
        let is_program = parent.ends_with("bin") && path.file_name().is_some();
        match path.extension().and_then(|extension| extension.to_str()) {
            extension if is_program || extension.is_some_and(|text| FILE_EXTENSIONS.contains(&text)) => {
                self.create_directory(parent)?;
                self.create_file(path)
            }
            // The contents of these would matter.
            Some("cfg" | "txt" | "yaml") => Ok(()),
            _ if probe.was_opened => self.create_directory(&path.join(VERSION_NAMES[choice % VERSION_NAMES.len()])),
            _ => self.create_directory(path),
        }
    }

    fn create_directory(&mut self, path: &Path) -> io::Result<()> {
        if !self.path().join(path).is_dir() {
            fs::create_dir_all(self.path().join(path))?;
            self.directories.push(path.to_owned());
        }
        Ok(())
    }

    fn create_file(&mut self, path: &Path) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        options.write(true).create_new(true).open(self.path().join(path))?;
        self.files.push(path.to_owned());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_paths_inside_the_tree_are_created() {
        let is_in_tree = |path: &str| super::is_in_tree(path.as_ref());
        assert!(["sysroot/usr/lib", "install/bin/../../lib"].into_iter().all(is_in_tree));
        assert!(!["/usr/lib", "install/bin/../../../lib", "a.c", "../sysroot"].into_iter().any(is_in_tree));
    }
}
