//! The report of `drivecheck init`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use build::NotCompared;
use compare::RichText;
use conform::diff::DriverDescription;
use conform::template::CreatedSuite;
use plan::shell;
use runner::DriverUnderTest;

use crate::diff::describe_driver;
use crate::{Document, Evidence, Item, Section, Severity, format_count};

/// A directory with more files than this is listed as one item.
const MAX_LISTED_FILES: usize = 4;

pub struct InitResults<'a> {
    pub directory: &'a Path,
    pub suite: CreatedSuite,
    /// Each path, and whether it was written.
    pub workflows: Vec<(PathBuf, bool)>,
    pub unusable_entries: Vec<NotCompared>,
}

pub fn create_document(results: &InitResults, driver: &DriverDescription) -> Document {
    let InitResults { directory, suite, workflows, unusable_entries } = results;
    let list_workflows = |is_written: bool| {
        workflows
            .iter()
            .filter(move |(_, was_written)| *was_written == is_written)
            .map(|(path, _)| Item::new(path.display().to_string()))
    };
    let omitted = suite.omitted_commands.iter().map(|(name, failure)| (name, format!("the driver {failure}")));
    let omitted = omitted.chain(unusable_entries.iter().map(|entry| (&entry.name, entry.reason.clone())));
    let omitted = omitted.map(|(name, reason)| Item::new(RichText::default().code(name).text(format!(": {reason}"))));
    let unportable =
        suite.unportable_goldens.iter().map(|(name, path)| Item::new(crate::golden::describe_unportable(name, path)));
    let format_command = |command: &[&str], path: &Path| {
        shell::join([&["drivecheck"], command, &[&path.to_string_lossy(), "--driver", &driver.name]].concat())
    };
    let mut notes = vec![RichText::from("Check the driver: ").code(format_command(&["conformance"], directory))];
    notes.push(match driver.name == DriverUnderTest::REFERENCE {
        true => RichText::from("The goldens are upstream clang's. Record your own with ")
            .code("drivecheck golden bless --driver DRIVER"),
        false => {
            RichText::from("Accept a change:  ").code(format_command(&["golden", "bless"], &directory.join("golden")))
        }
    });
    notes.extend(
        list_workflows(true).next().map(|_| "Add the steps that build or install the driver to each workflow.".into()),
    );
    Document {
        title: "drivecheck init".into(),
        summary: format!("Created a suite of {}.", format_count(suite.golden_count, "golden")),
        facts: vec![("Driver".into(), describe_driver(driver))],
        sections: vec![
            Section::new("Written", Severity::Good, list_files(directory, &suite.files).chain(list_workflows(true))),
            Section::new("Kept, because they exist", Severity::Skipped, list_workflows(false)),
            Section::new("Not recorded", Severity::Skipped, omitted),
            Section::new("Goldens that depend on this machine", Severity::Skipped, unportable),
        ],
        evidence: Evidence::new(suite.golden_count, suite.omitted_commands.len()),
        notes,
        ..Document::default()
    }
}

fn list_files(root: &Path, files: &[PathBuf]) -> impl Iterator<Item = Item> {
    let mut directories = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|file| directories.entry(file.parent().unwrap_or(file)).or_default().push(file));
    let format_path = move |path: &Path| root.strip_prefix(".").unwrap_or(root).join(path).display().to_string();
    let describe = move |(directory, files): (&Path, Vec<&PathBuf>)| match files.len() {
        ..=MAX_LISTED_FILES => files.iter().map(|file| format_path(file)).collect(),
        count => vec![format!("{}/ ({})", format_path(directory), format_count(count, "file"))],
    };
    directories.into_iter().flat_map(describe).map(Item::new)
}
