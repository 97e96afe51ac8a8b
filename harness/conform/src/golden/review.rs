//! Compares the goldens on disk with those of an earlier commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use fs::FileError;
use rayon::prelude::*;

use super::comparison::{Comparison, State};
use super::file::HEADING;
use super::suite::{EXTENSION, Suite, get_topic_prefix};
use super::topic::{BASE_FILE_NAME, BaseFile, TaggedText, Versions};

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error("cannot run git: {0}")]
    NoGit(#[from] std::io::Error),
    #[error("git cannot read `{revision}`: {message}")]
    Git { revision: String, message: String },
    #[error(transparent)]
    File(#[from] FileError),
}

/// The text of each golden and base file of a commit, by its path below the suite's root.
struct Commit<'a> {
    revision: &'a str,
    texts: BTreeMap<String, String>,
}

impl Suite {
    /// No driver runs: the files are all that is compared.
    pub fn review(&self, revision: &str) -> Result<Comparison, ReviewError> {
        let commit = Commit::read(&self.root, revision)?;
        let old_names = commit.texts.keys().filter_map(|path| path.strip_suffix(EXTENSION));
        let mut topics = BTreeMap::<&str, BTreeSet<&str>>::new();
        for name in old_names.chain(self.recorded.iter().map(String::as_str)) {
            topics.entry(get_topic_prefix(name)).or_default().insert(name);
        }
        let states = topics.into_par_iter().map(|(prefix, names)| self.review_topic(&commit, prefix, names));
        Ok(Comparison::new(states.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()))
    }

    fn review_topic(
        &self,
        commit: &Commit,
        prefix: &str,
        names: BTreeSet<&str>,
    ) -> Result<Vec<(String, State)>, FileError> {
        let is_unchanged = |path: &str| commit.texts.get(path) == fs::read_text(&self.root.join(path)).ok().as_ref();
        let base_path = format!("{prefix}{BASE_FILE_NAME}");
        let is_base_unchanged = is_unchanged(&base_path);
        let old_base = commit.get_file(&base_path).map(|(text, path)| BaseFile::parse(text, &path)).transpose()?;
        let old_base = old_base.unwrap_or_default();
        let review_golden = |name: &str| {
            let path = format!("{name}{EXTENSION}");
            if is_base_unchanged && is_unchanged(&path) {
                return Ok(vec![(name.to_owned(), State::Same)]);
            }
            let decode =
                |(text, path): (_, PathBuf)| TaggedText::parse_golden(text, &path, &old_base)?.decode_all(&old_base);
            let old = commit.get_file(&path).map(decode).transpose()?;
            let new = self.recorded.contains(name).then(|| self.read_versions(name)).transpose()?;
            Ok(compare_versions(name, old.unwrap_or_default(), new.unwrap_or_default()))
        };
        let states: Vec<_> = names.into_par_iter().map(review_golden).collect::<Result<_, FileError>>()?;
        Ok(states.into_iter().flatten().collect())
    }
}

/// One state for each release whose plan changed, or else one for the golden.
fn compare_versions(name: &str, mut old: Versions, mut new: Versions) -> Vec<(String, State)> {
    if old.contains_key(&None) || new.contains_key(&None) {
        let [old, new] = [old, new].map(|mut versions| versions.pop_last().map(|(_, golden)| golden));
        return vec![(name.to_owned(), State::between(old, new))];
    }
    let releases: BTreeSet<u32> = old.keys().chain(new.keys()).flatten().copied().collect();
    let compare_release = |release| {
        (format!("{name} (clang {release})"), State::between(old.remove(&Some(release)), new.remove(&Some(release))))
    };
    let states: Vec<_> =
        releases.into_iter().map(compare_release).filter(|(_, state)| !matches!(state, State::Same)).collect();
    if states.is_empty() { vec![(name.to_owned(), State::Same)] } else { states }
}

impl<'a> Commit<'a> {
    fn read(root: &Path, revision: &'a str) -> Result<Self, ReviewError> {
        let run_git = |arguments: &[&str], input: String| {
            let command = duct::cmd("git", arguments).dir(root).stdin_bytes(input);
            let output = command.stdout_capture().stderr_capture().unchecked().run()?;
            let message = String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
            let error = || ReviewError::Git { revision: revision.into(), message };
            output.status.success().then_some(output.stdout).ok_or_else(error)
        };
        let listing = run_git(&["ls-tree", "-r", "-z", "--end-of-options", revision], String::new())?;
        let listing = String::from_utf8_lossy(&listing);
        let parse_entry = |entry| {
            let (metadata, path) = str::split_once(entry, '\t')?;
            let is_ours = path.ends_with(EXTENSION) || Path::new(path).ends_with(BASE_FILE_NAME);
            Some((metadata.rsplit(' ').next()?, path)).filter(|_| is_ours)
        };
        let files: Vec<(&str, &str)> = listing.split('\0').filter_map(parse_entry).collect();
        let object_ids = files.iter().map(|(object_id, _)| format!("{object_id}\n")).collect();
        let contents = run_git(&["cat-file", "--batch=%(objectsize)"], object_ids)?;
        let (mut texts, mut rest) = (BTreeMap::new(), contents.as_slice());
        for (_, path) in files {
            let location = PathBuf::from(format!("{revision}:{path}"));
            let bytes =
                take_object(&mut rest).ok_or_else(|| FileError::new(&location, "git lacks this file's contents"))?;
            // A project may have files of its own that end in `.plan`.
            texts.extend(
                fs::decode_text(bytes, &location)
                    .ok()
                    .filter(|text| text.starts_with(HEADING))
                    .map(|text| (path.to_owned(), text)),
            );
        }
        Ok(Self { revision, texts })
    }

    /// The text, and the location for errors.
    fn get_file(&self, path: &str) -> Option<(&str, PathBuf)> {
        Some((self.texts.get(path)?, format!("{}:{path}", self.revision).into()))
    }
}

/// Takes a line with a size, that many bytes, and a line break.
fn take_object<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
    let (object, after) = after.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(object)
}
