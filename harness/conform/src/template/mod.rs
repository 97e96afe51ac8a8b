//! Creates a user's own suite: a test, a sysroot, and goldens recorded from their driver.

mod build_commands;
mod workflows;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use build::BuildCommand;
use fs::FileError;
use include_dir::{Dir, include_dir};
use lit::Scratch;
use runner::{DriverUnderTest, Failure};

pub use self::workflows::write_workflows;
use crate::golden::{self, BlessError, COMMANDS_FILE_NAME, Checker, State, Suite};

/// Its goldens are upstream clang's, for a suite that is created without a real driver.
static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");
const TEMPLATE_TOPIC: &str = "starter";
const BUILD_TOPIC: &str = "build";

/// The commands that a new suite records, besides those of the template.
pub struct SuiteContents<'a> {
    pub built_in: &'a Suite,
    /// Topics of `built_in`; all of them if `None`.
    pub topics: Option<Vec<String>>,
    pub build_commands: Vec<BuildCommand>,
}

pub struct CreatedSuite {
    /// Relative to the suite's directory.
    pub files: Vec<PathBuf>,
    pub golden_count: usize,
    /// The commands that were left out, because the driver has no plan for them.
    pub omitted_commands: Vec<(String, Failure)>,
    /// The goldens that depend on this machine, each with a directory that shows it.
    pub unportable_goldens: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum InitError {
    #[error("no topic is named `{name}`; the topics are {}", known.join(", "))]
    UnknownTopic { name: String, known: Vec<String> },
    #[error("nothing was written: the driver has no plan for {count} of {total} commands; for {name}, it {failure}")]
    MostlyFailed { count: usize, total: usize, name: String, failure: Failure },
    #[error(transparent)]
    Bless(#[from] BlessError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Writes no file if one of them exists already.
pub fn create_suite(
    directory: &Path,
    contents: &SuiteContents,
    driver: &DriverUnderTest,
    scratch: &Scratch,
) -> Result<CreatedSuite, InitError> {
    driver.check_health().map_err(BlessError::from)?;
    check_absent(directory, &[Path::new(golden::DIRECTORY_NAME).join(TEMPLATE_TOPIC).join(COMMANDS_FILE_NAME)])?;
    let staging = scratch.path().join("new-suite");
    std::fs::create_dir(&staging)
        .and_then(|()| TEMPLATE.extract(&staging))
        .map_err(|error| FileError::new(&staging, error))?;
    let (golden_root, mut commands) = (staging.join(golden::DIRECTORY_NAME), contents.list_commands(driver)?);
    write_command_lists(&golden_root, &commands)?;
    let mut states = record_states(&Suite::open(&golden_root)?, contents, driver, scratch)?;
    let omitted_commands = remove_failed(&mut states)?;
    for (name, _) in &omitted_commands {
        commands.remove(name);
        // A topic may have lost its last command.
        _ = std::fs::remove_file(golden_root.join(name).with_file_name(COMMANDS_FILE_NAME));
    }
    write_command_lists(&golden_root, &commands)?;
    Suite::open(&golden_root)?.write_states(&states, None)?;
    let unportable_goldens = golden::find_unportable(&states).map(|(name, path)| (name.into(), path.into())).collect();
    Ok(CreatedSuite {
        files: copy_files(&staging, directory)?,
        golden_count: states.len(),
        omitted_commands,
        unportable_goldens,
    })
}

impl SuiteContents<'_> {
    /// The text of each command, by its name in the new suite.
    fn list_commands(&self, driver: &DriverUnderTest) -> Result<BTreeMap<String, String>, InitError> {
        let get_topic = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
        let mut known: Vec<_> =
            self.built_in.names().iter().map(|name| get_topic(name)).chain([TEMPLATE_TOPIC.into()]).collect();
        known.dedup();
        if let Some(name) = self.topics.iter().flatten().find(|topic| !known.contains(topic)) {
            return Err(InitError::UnknownTopic { name: name.clone(), known });
        }
        if driver.is_reference() && !self.build_commands.is_empty() {
            return Err(BlessError::Reference.into());
        }
        let is_selected = |name: &&String| self.topics.as_ref().is_none_or(|topics| topics.contains(&get_topic(name)));
        let built_in = self.built_in.names().iter().filter(is_selected);
        let built_in = built_in.filter_map(|name| Some((name.clone(), self.built_in.get_command(name)?.text.clone())));
        let from_build = build_commands::make_portable(&self.build_commands).into_iter();
        Ok(built_in.chain(from_build.map(|(name, text)| (format!("{BUILD_TOPIC}/{name}"), text))).collect())
    }
}

fn write_command_lists(golden_root: &Path, commands: &BTreeMap<String, String>) -> Result<(), FileError> {
    const HEADER: &str = "# Each command has a golden, NAME.plan, beside this file. After an edit, run `drivecheck golden bless`.\n\
                          version = 1\n\n[commands]\n";
    let mut tables = BTreeMap::<&str, toml::Table>::new();
    for (full_name, text) in commands {
        let (topic, name) = full_name.split_once('/').unwrap_or(("", full_name));
        tables.entry(topic).or_default().insert(name.to_owned(), text.as_str().into());
    }
    let write_topic = |(topic, table)| {
        fs::replace_file(&golden_root.join(topic).join(COMMANDS_FILE_NAME), format!("{HEADER}{table}"))
    };
    tables.into_iter().try_for_each(write_topic)
}

/// Goldens never come from the reference, so its suite gets the built-in ones of its release.
fn record_states(
    suite: &Suite,
    contents: &SuiteContents,
    driver: &DriverUnderTest,
    scratch: &Scratch,
) -> Result<Vec<(String, State)>, InitError> {
    if !driver.is_reference() {
        let states = Checker::new(suite, driver, None, scratch).check_each(|| {})?;
        golden::check_rejections(&states)?;
        return Ok(states);
    }
    let copy_golden = |name: &String| {
        let golden = contents.built_in.read_golden(name, driver.identity().release())?;
        Ok((name.clone(), golden.map_or(State::Same, State::New)))
    };
    suite.names().iter().map(copy_golden).collect()
}

/// Some built-in commands crash some releases. Failures of the template's own commands, or of most, are an error.
fn remove_failed(states: &mut Vec<(String, State)>) -> Result<Vec<(String, Failure)>, InitError> {
    let (total, mut failed) = (states.len(), Vec::new());
    states.retain(|(name, state)| match state {
        State::Failed(failure) => {
            failed.push((name.clone(), failure.clone()));
            false
        }
        _ => true,
    });
    let is_fatal = |(name, failure): &&(String, Failure)| {
        failed.len() * 2 > total
            || name.starts_with(TEMPLATE_TOPIC)
            || matches!(failure, Failure::TimedOut | Failure::Interrupted)
    };
    match failed.iter().find(is_fatal).cloned() {
        Some((name, failure)) => Err(InitError::MostlyFailed { count: failed.len(), total, name, failure }),
        None => Ok(failed),
    }
}

fn check_absent(directory: &Path, names: &[PathBuf]) -> Result<(), FileError> {
    match names.iter().map(|name| directory.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(FileError::new(&path, "this file exists already, so nothing was written")),
        None => Ok(()),
    }
}

fn copy_files(source: &Path, destination: &Path) -> Result<Vec<PathBuf>, FileError> {
    let files = walkdir::WalkDir::new(source)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let names: Vec<_> = files.filter_map(|entry| entry.path().strip_prefix(source).ok().map(Path::to_owned)).collect();
    check_absent(destination, &names)?;
    let copy_file = |name: &PathBuf| fs::replace_file(&destination.join(name), fs::read_text(&source.join(name))?);
    // A partial suite would make the next attempt fail.
    let remove_all = |_: &FileError| names.iter().for_each(|name| _ = std::fs::remove_file(destination.join(name)));
    names.iter().try_for_each(copy_file).inspect_err(remove_all)?;
    Ok(names)
}
