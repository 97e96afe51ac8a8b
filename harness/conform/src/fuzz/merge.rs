//! Merges the records of several runs or shards.

use std::path::{Path, PathBuf};

use fs::FileError;

use super::record::{RECORD_SUFFIX, Record, SavedFinding, save_test};

const MERGED_SHARD: &str = "all";

/// Reads the records in `directories` and below, and returns one for each target, driver and set of options. With
/// `output_directory`, they and their tests are written there.
pub fn merge_records(directories: &[PathBuf], output_directory: Option<&Path>) -> Result<Vec<Record>, FileError> {
    let (mut merged, mut inputs) = (Vec::<Record>::new(), Vec::new());
    for path in find_records(directories, output_directory)? {
        let record = Record::read(&path)?;
        // Only a copy is left out. Two runs with one seed can still have different findings.
        if inputs.contains(&record) {
            continue;
        }
        let get_key = |record: &Record| (record.target.clone(), record.driver.clone(), record.options.clone());
        let index = merged.iter().position(|total| get_key(total) == get_key(&record)).unwrap_or_else(|| {
            let Record { version, target, driver, banner, options, seed, .. } = record.clone();
            let shard = MERGED_SHARD.into();
            merged.push(Record { version, target, driver, banner, options, seed, shard, ..Record::default() });
            merged.len() - 1
        });
        merged[index].add_counts(&record);
        for finding in &record.findings {
            let is_shortest = merged[index].add_finding(finding.clone());
            if let Some((directory, file)) = output_directory.zip(finding.file.as_ref()).filter(|_| is_shortest) {
                save_test(&directory.join(file), &fs::read_text(&path.with_file_name(file))?)?;
            }
        }
        inputs.push(record);
    }
    output_directory.iter().try_for_each(|directory| merged.iter().try_for_each(|record| record.write(directory)))?;
    Ok(merged)
}

impl Record {
    fn add_counts(&mut self, other: &Record) {
        self.checked_count += other.checked_count;
        self.refused_count += other.refused_count;
        other.refusals.iter().for_each(|(feature, count)| *self.refusals.entry(feature.clone()).or_default() += count);
        other
            .toolchains
            .iter()
            .for_each(|(name, counts)| self.toolchains.entry(name.clone()).or_default().add(*counts));
    }

    /// Returns whether `finding` has the shortest reproducer among its duplicates.
    fn add_finding(&mut self, mut finding: SavedFinding) -> bool {
        let is_duplicate =
            |known: &&mut SavedFinding| known.signature == finding.signature && known.waiver == finding.waiver;
        let Some(known) = self.findings.iter_mut().find(is_duplicate) else {
            self.findings.push(finding);
            return true;
        };
        let is_shorter = finding.command.len() < known.command.len();
        if is_shorter {
            std::mem::swap(known, &mut finding);
        }
        known.count += finding.count;
        for command in finding.other_commands {
            if command != known.command && !known.other_commands.contains(&command) {
                known.other_commands.push(command);
            }
        }
        is_shorter
    }
}

/// What an earlier merge wrote into `output_directory` is not counted again.
fn find_records(directories: &[PathBuf], output_directory: Option<&Path>) -> Result<Vec<PathBuf>, FileError> {
    let output_directory = output_directory.and_then(|directory| directory.canonicalize().ok());
    let is_earlier_output = |path: &Path| {
        path.to_string_lossy().ends_with(&format!("-{MERGED_SHARD}{RECORD_SUFFIX}"))
            && path.parent().and_then(|directory| directory.canonicalize().ok()) == output_directory
    };
    let mut paths = Vec::new();
    for directory in directories {
        let previous_count = paths.len();
        for entry in walkdir::WalkDir::new(directory).sort_by_file_name() {
            let path =
                entry.map_err(|error| FileError::new(directory, std::io::Error::from(error).kind()))?.into_path();
            paths
                .extend((path.to_string_lossy().ends_with(RECORD_SUFFIX) && !is_earlier_output(&path)).then_some(path));
        }
        if paths.len() == previous_count {
            return Err(FileError::new(
                directory,
                format!("there is no `*{RECORD_SUFFIX}` record of `drivecheck fuzz` here"),
            ));
        }
    }
    Ok(paths)
}
