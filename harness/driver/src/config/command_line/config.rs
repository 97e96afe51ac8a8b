//! Finds and reads configuration files.

use host::{Entry, Host};
use options::{Arg, Args, Diagnostics, Opt as O};
use triple::{Arch, Os, Triple};

use super::check::Parser;
use super::expand::{ExpandError, Expander, Syntax};
use super::program::ProgramName;
use super::token::Token;
use crate::config::host_paths::make_absolute;
use crate::config::profile::Profile;
use crate::types::path;

#[derive(Default)]
pub struct Configuration {
    pub system_directory: String,
    pub user_directory: String,
    pub files: Vec<String>,
    /// The arguments that go before the user's.
    pub head: Vec<Arg>,
    /// The arguments marked with `$`, which go last, and only when linking.
    pub tail: Vec<Arg>,
    /// Whether a file could not be found or read.
    pub failed: bool,
}

pub struct Loader<'a> {
    pub host: &'a dyn Host,
    pub profile: &'a Profile,
    pub diagnostics: &'a Diagnostics,
    pub args: &'a Args,
    pub name: &'a ProgramName,
    pub installed_directory: &'a str,
}

impl Loader<'_> {
    /// Stops at the first error, which it reports.
    pub fn load(&self, parser: &mut Parser) -> Configuration {
        let system_directory = self.get_directory(O::config_system_dir_EQ, &self.profile.system_config_dir);
        let user_directory = self.get_directory(O::config_user_dir_EQ, &self.profile.user_config_dir);
        let search = [&user_directory, &system_directory, self.installed_directory];
        let mut configuration = Configuration::default();
        let defaults = self.default_files(parser, &search).into_iter().map(|file| self.filter_present(file));
        let named = self.args.values(O::config).into_iter().map(|name| self.locate(name, &search));
        for file in defaults.chain(named) {
            if file.and_then(|file| self.read(file, &search, parser, &mut configuration)).is_none() {
                configuration.head.clear();
                configuration.tail.clear();
                configuration.failed = true;
                break;
            }
        }
        Configuration { system_directory, user_directory, ..configuration }
    }

    fn get_directory(&self, option: O, built_in: &str) -> String {
        let as_written = self.args.value(option);
        let directory = as_written.unwrap_or(built_in);
        let home = directory.strip_prefix('~').filter(|_| option == O::config_user_dir_EQ);
        match home.and_then(|rest| Some(self.host.variable("HOME")? + rest)) {
            Some(directory) => directory,
            None if directory.is_empty() || path::is_absolute(directory) => directory.to_owned(),
            None if as_written.is_some() => make_absolute(self.host, directory),
            None => path::join([self.installed_directory, directory]),
        }
    }

    fn default_files(&self, parser: &Parser, search: &[&str]) -> Vec<String> {
        let disabled = self.host.variable("CLANG_NO_DEFAULT_CONFIG").is_some_and(|value| !value.is_empty());
        if disabled || self.args.has(O::no_default_config) {
            return Vec::new();
        }
        let triple = self.triple();
        if let Some(file) = self.get_named_by_zos(&triple) {
            return vec![file];
        }
        let triples = get_spellings(triple);
        let for_triple =
            |suffix: &str| triples.iter().find_map(|triple| find(self.host, search, &format!("{triple}{suffix}.cfg")));
        let mode = parser.mode.names().1;
        let suffix = Some(self.name.suffix.as_str()).filter(|&suffix| !suffix.is_empty() && suffix != mode);
        let modes = || std::iter::once(mode).chain(suffix);
        if let Some(file) = modes().find_map(|mode| for_triple(&format!("-{mode}"))) {
            return vec![file];
        }
        let for_mode = modes().find_map(|mode| find(self.host, search, &format!("{mode}.cfg")));
        for_mode.into_iter().chain(for_triple("")).collect()
    }

    /// A name prefix that is no whole triple, such as `qemu-clang`, still picks its own file.
    fn triple(&self) -> Triple {
        let prefix = Triple::new(&self.name.target);
        let partial = prefix.arch() == Arch::Unknown || prefix.os() == Os::Unknown;
        let default = &self.profile.default_triple;
        let real = crate::config::host_paths::get_driver_triple(
            default,
            self.args,
            self.host,
            self.diagnostics,
            self.profile.behaviors(),
            Default::default(),
        );
        if !self.name.target.is_empty() && partial && !self.args.peek_has(O::target) { prefix } else { real }
    }

    /// On z/OS, the file or directory that `CLANG_CONFIG_PATH` names, or else the installation's own file.
    fn get_named_by_zos(&self, triple: &Triple) -> Option<String> {
        if !triple.is_zos() {
            return None;
        }
        match self.host.variable("CLANG_CONFIG_PATH").map(|path| path.trim().to_owned()).filter(|path| !path.is_empty())
        {
            Some(directory) if self.host.is_directory(&directory) => Some(path::join([&directory, "clang.cfg"])),
            Some(file) => Some(file),
            None => Some(format!("{}/etc/clang.cfg", path::parent(self.installed_directory)))
                .filter(|file| self.host.is_file(file)),
        }
    }

    fn filter_present(&self, file: String) -> Option<String> {
        if !self.host.is_file(&file) {
            self.diagnostics.error(format!("configuration file '{file}' cannot be found"));
            return None;
        }
        Some(file)
    }

    fn locate(&self, name: &str, search: &[&str]) -> Option<String> {
        let file =
            if name.contains('/') { Some(make_absolute(self.host, name)) } else { find(self.host, search, name) };
        if file.is_none() {
            self.diagnostics.error(format!("configuration file '{name}' cannot be found"));
            for directory in search.iter().filter(|directory| !directory.is_empty()) {
                self.diagnostics.note(format!("was searched for in the directory: {directory}"));
            }
        }
        file
    }

    fn read(&self, file: String, search: &[&str], parser: &mut Parser, into: &mut Configuration) -> Option<()> {
        let errors = self.diagnostics.error_count();
        let cannot_open = |why| self.diagnostics.error(format!("configuration file '{file}' cannot be opened: {why}"));
        let mut expander = Expander::new(self.host, Syntax::Config(search));
        match self.host.entry(&file) {
            None => cannot_open("No such file or directory"),
            Some(Entry::Directory) => cannot_open("not a regular file"),
            Some(Entry::File { .. }) => match expander.get_include(&make_absolute(self.host, &file)) {
                Ok(()) => {
                    let is_tail = |argument: &Token| argument.text.starts_with('$') && argument.text.len() > 1;
                    let (tail, head): (Vec<_>, Vec<_>) = expander.arguments.into_iter().partition(is_tail);
                    let tail: Vec<Token> =
                        tail.into_iter().map(|argument| Token::new(&argument.text[1..], argument.source)).collect();
                    for (arguments, list) in [(head, &mut into.head), (tail, &mut into.tail)] {
                        list.extend(parser.parse(&arguments, parser.mode.visibility(), self.diagnostics));
                        list.iter().for_each(Arg::claim);
                    }
                }
                Err(ExpandError::Rejected(why)) => {
                    self.diagnostics.error(format!("cannot read configuration file '{file}': {why}"));
                }
                Err(ExpandError::Refused(refusal)) => self.diagnostics.refuse(refusal.what()),
            },
        }
        (self.diagnostics.error_count() == errors).then(|| into.files.push(file))
    }
}

pub fn find(host: &dyn Host, search: &[&str], name: &str) -> Option<String> {
    search
        .iter()
        .filter(|directory| !directory.is_empty())
        .map(|directory| path::join([directory, name]))
        .find(|file| host.is_file(file))
}

/// The triple, then the same with the system's major version alone, then with no version.
fn get_spellings(triple: Triple) -> Vec<String> {
    let version = triple.os_version();
    let mut spellings = vec![triple.to_string()];
    let with_os = |name: &str| {
        let mut changed = triple.clone();
        changed.set_os_name(name);
        changed.to_string()
    };
    if !version.is_empty() {
        spellings.extend(version.minor.map(|_| with_os(&format!("{}{}", triple.os().name(), version.major))));
        spellings.push(with_os(triple.os().name()));
    }
    spellings
}
