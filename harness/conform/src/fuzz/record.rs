//! The files of one run: a record in JSON, and a RUN/CHECK test for each finding.

use std::collections::BTreeMap;
use std::path::Path;

use fs::FileError;
use serde::{Deserialize, Serialize};

use crate::search::{CaseCounts, DefectKind, TestScript};
use crate::stored::{self, FORMAT_VERSION};

pub(super) const RECORD_SUFFIX: &str = ".fuzz.json";
/// A directory with this file is a suite, so `drivecheck lit DIRECTORY` runs every finding.
const SUITE_FILE: (&str, &str) = ("drivecheck.toml", "version = 1\nname = \"findings\"\n");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    /// `triples`, `flags` or `commands`.
    pub target: String,
    pub driver: String,
    pub banner: Option<String>,
    /// The other flags that change the findings, such as `--against`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    pub seed: u64,
    pub shard: String,
    /// The cases that had a verdict.
    #[serde(rename = "judged")]
    pub checked_count: usize,
    #[serde(rename = "refused")]
    pub refused_count: usize,
    /// How often each feature was refused.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub refusals: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub toolchains: BTreeMap<String, CaseCounts>,
    pub findings: Vec<SavedFinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFinding {
    pub kind: DefectKind,
    pub signature: String,
    pub text: String,
    pub command: String,
    /// Other minimal commands that crash in the same location.
    pub other_commands: Vec<String>,
    /// How many cases showed it.
    pub count: usize,
    /// Its result in a new process, and on the other drivers.
    pub replays: Vec<String>,
    /// The reason of the waiver that covers it. A waived finding has no test.
    pub waiver: Option<String>,
    /// The name of its test.
    pub file: Option<String>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "version")]
    _version: stored::Version,
}

impl Record {
    pub(super) fn write(&self, directory: &Path) -> Result<(), FileError> {
        let configuration = compute_digest(&[std::slice::from_ref(&self.driver), &self.options].concat().join("\n"));
        let name = format!("{}-{configuration}-{}-{}", self.target, self.seed, self.shard.replace('/', "of"));
        let name: String =
            name.chars().filter(|character| character.is_ascii_alphanumeric() || *character == '-').collect();
        let text = serde_json::to_string_pretty(self).map_err(|error| FileError::new(directory, error))?;
        fs::replace_file(&directory.join(name + RECORD_SUFFIX), text + "\n")
    }

    /// A name that the same finding has in every run and every shard.
    pub(super) fn get_test_name(&self, kind: DefectKind, signature: &str) -> String {
        format!("{}-{}.c", kind.name(), compute_digest(&format!("{}\n{}\n{signature}", self.target, self.driver)))
    }

    pub(super) fn write_test(
        &self,
        saved: &SavedFinding,
        script: &TestScript,
        directory: &Path,
    ) -> Result<(), FileError> {
        let Some(file) = &saved.file else { return Ok(()) };
        let driver = self.banner.as_ref().unwrap_or(&self.driver);
        let description = [
            saved.text.clone(),
            format!("Found in {driver} by `drivecheck fuzz {}`; finding format {FORMAT_VERSION}.", self.target),
            format!("To reproduce: {}", saved.command),
        ];
        save_test(&directory.join(file), &script.format_file(&[&description[..], &saved.replays].concat()))
    }

    pub(super) fn read(path: &Path) -> Result<Self, FileError> {
        let text = fs::read_text(path)?;
        let locate_error = |error: serde_json::Error| FileError::at(path, error.line(), error);
        serde_json::from_str::<Header>(&text).map_err(locate_error)?;
        let record: Self = serde_json::from_str(&text).map_err(locate_error)?;
        let mut files = record.findings.iter().filter_map(|saved| saved.file.as_ref());
        match files.find(|file| Path::new(file).file_name().is_none_or(|name| name != file.as_str())) {
            Some(file) => Err(FileError::new(path, format!("`{file}` is not the name of a file beside it"))),
            None => Ok(record),
        }
    }
}

pub(super) fn save_test(path: &Path, text: &str) -> Result<(), FileError> {
    let suite_path = path.with_file_name(SUITE_FILE.0);
    if !suite_path.exists() {
        fs::replace_file(&suite_path, SUITE_FILE.1)?;
    }
    fs::replace_file(path, text)
}

fn compute_digest(text: &str) -> String {
    format!("{:x}", md5::compute(text))[..8].to_owned()
}
