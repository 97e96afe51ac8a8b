//! Prepares a command for planning: empty files stand in for absent inputs, and outputs move to a directory of ours.

use std::path::{Component, Path, PathBuf};

use options::Opt;
use runner::Invocation;

use crate::hazards::check_for_hazards;
use crate::response::{Expanded, expand_response_files};
use crate::{BuildCommand, Provenance, is_cl, parse_each};

/// A temporary directory that has the layout of `/`.
pub struct Overlay(tempfile::TempDir);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputPolicy {
    /// Moves only the files that clang itself touches under `-###`.
    RedirectSideOutputs,
    /// Also moves `-o`, since a wrapper may write it.
    RedirectAll,
}

/// A command as it is planned.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// It keeps the response files in which nothing had to change, so that the drivers read them.
    pub invocation: Invocation,
    /// The same arguments, with every response file expanded.
    pub expanded_args: Vec<String>,
    /// The input files that it names.
    pub inputs: Vec<String>,
    pub has_stand_ins: bool,
    /// What was put before each relative output path, which a plan should be shown without.
    pub output_prefix: Option<String>,
}

const SIDE_OUTPUTS: [Opt; 2] = [Opt::MJ, Opt::_serialize_diags];
const MAIN_OUTPUTS: [Opt; 5] = [Opt::o, Opt::MF, Opt::_SLASH_o, Opt::_SLASH_Fo, Opt::_SLASH_Fe];

impl Overlay {
    pub fn new() -> std::io::Result<Self> {
        tempfile::Builder::new().prefix("overlay.").tempdir().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The error completes "not compared, because ...".
    pub fn prepare_command(&self, command: &BuildCommand, policy: OutputPolicy) -> Result<Prepared, String> {
        let original = &command.invocation;
        let mut prepared = Prepared {
            invocation: original.clone(),
            expanded_args: original.args.clone(),
            inputs: Vec::new(),
            has_stand_ins: false,
            output_prefix: None,
        };
        if command.provenance.is_built_in() {
            return Ok(prepared);
        }
        let directory = original.directory.clone().map_or_else(std::env::current_dir, Ok);
        let directory = directory.map_err(|error| format!("there is no current directory: {error}"))?;
        let expanded = expand_response_files(&original.args, &directory)?;
        let source = match &command.provenance {
            Provenance::Database { source, .. } => {
                check_for_hazards(&expanded.args, &original.variables, &directory)?;
                source.as_deref()
            }
            _ => None,
        };
        prepared.has_stand_ins = !directory.is_dir();
        let working_directory =
            if prepared.has_stand_ins { self.create_directory(&directory)? } else { directory.clone() };
        prepared.expanded_args = expanded.args.clone();
        self.replace_paths(&mut prepared, source, &directory, policy)?;
        prepared.invocation.args = restore_response_files(&original.args, &expanded, &prepared.expanded_args);
        prepared.invocation.directory = Some(working_directory);
        Ok(prepared)
    }

    fn replace_paths(
        &self,
        prepared: &mut Prepared,
        source: Option<&str>,
        directory: &Path,
        policy: OutputPolicy,
    ) -> Result<(), String> {
        let args = &mut prepared.expanded_args;
        let is_cl = is_cl(args);
        for (arg, range) in parse_each(args) {
            // clang-cl reads an absent `/Users/x.c` as `/U sers/x.c`.
            let is_source = source == Some(&args[range.start]);
            let is_output =
                !is_source && (arg.is(SIDE_OUTPUTS) || (policy == OutputPolicy::RedirectAll && arg.is(MAIN_OUTPUTS)));
            let path_indices = match arg.opt() {
                Opt::_DASH_DASH => range.start + 1..range.end,
                _ if is_source => range.start..range.start + 1,
                _ if is_output || arg.is([Opt::INPUT, Opt::_SLASH_Tc, Opt::_SLASH_Tp]) => range.end - 1..range.end,
                _ => continue,
            };
            for text in &mut args[path_indices] {
                let is_joined = range.len() == 1 && !is_source && arg.opt() != Opt::INPUT;
                let (option, path) = text.split_at(if is_joined { text.len() - arg.value().len() } else { 0 });
                // To clang-cl, an unknown `/flag` is an input too.
                let is_flag =
                    is_cl && !is_source && !is_output && path.starts_with('/') && Path::new(path).extension().is_none();
                if ["", "-"].contains(&path) || path.starts_with("/dev/") || is_flag {
                    continue;
                }
                let absolute_path = directory.join(path.replace('\\', "/"));
                if is_output {
                    *text = format!("{option}{}", self.redirect_output(path, directory, &mut prepared.output_prefix)?);
                    continue;
                }
                prepared.inputs.push(path.to_owned());
                if !directory.join(path).exists() {
                    prepared.has_stand_ins = true;
                    *text = format!("{option}{}", self.create_stand_in(&absolute_path)?.display());
                }
            }
        }
        Ok(())
    }

    /// A relative path stays relative, so that a driver that starts to make it absolute is noticed.
    fn redirect_output(&self, path: &str, directory: &Path, prefix: &mut Option<String>) -> Result<String, String> {
        let real_directory = directory.canonicalize();
        let target = real_directory.as_deref().unwrap_or(directory).join(path);
        self.create_directory(if path.ends_with(['/', '\\']) { &target } else { target.parent().unwrap_or(&target) })?;
        match real_directory {
            _ if path.starts_with('/') => Ok(self.map_path(&target).display().to_string()),
            Ok(directory) if path.matches("..").count() < directory.components().count() => {
                let to_root = vec![".."; directory.components().count() - 1].join("/");
                let mapped_directory = self.create_directory(&directory)?;
                Ok(format!("{}{path}", prefix.insert(format!("{to_root}{}/", mapped_directory.display()))))
            }
            Ok(_) => Ok(self.map_path(&target).display().to_string()),
            // The driver runs inside the overlay.
            Err(_) => Ok(path.to_owned()),
        }
    }

    /// Where `path` is in the overlay. No `..` leads out of it.
    fn map_path(&self, path: &Path) -> PathBuf {
        let mut inside = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir => drop(inside.pop()),
                _ => {}
            }
        }
        self.path().join(inside)
    }

    fn create_directory(&self, path: &Path) -> Result<PathBuf, String> {
        let mapped = self.map_path(path);
        std::fs::create_dir_all(&mapped)
            .map_err(|error| format!("cannot create a stand-in for {}: {error}", path.display()))?;
        Ok(mapped)
    }

    fn create_stand_in(&self, path: &Path) -> Result<PathBuf, String> {
        let mapped = self.map_path(path);
        let created =
            std::fs::create_dir_all(mapped.parent().unwrap_or(&mapped)).and_then(|()| std::fs::File::create(&mapped));
        created.map(|_| mapped).map_err(|error| format!("cannot create a stand-in for {}: {error}", path.display()))
    }
}

/// The arguments as written, with only those response files expanded whose contents had to change.
fn restore_response_files(written: &[String], expanded: &Expanded, changed: &[String]) -> Vec<String> {
    let mut args = Vec::with_capacity(written.len());
    for (arg, range) in written.iter().zip(&expanded.ranges) {
        let is_unchanged = !range.is_empty() && expanded.args[range.clone()] == changed[range.clone()];
        args.extend_from_slice(if is_unchanged { std::slice::from_ref(arg) } else { &changed[range.clone()] });
    }
    args
}
