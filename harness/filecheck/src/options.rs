//! FileCheck's command line, in LLVM's syntax: one dash or two, and `=` or a space before a value.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use bstr::ByteVec;

use crate::scan::is_word_byte;

#[derive(Default)]
pub struct Options {
    pub check_file: Option<PathBuf>,
    pub input_file: Option<PathBuf>,
    pub check_prefixes: Vec<String>,
    pub has_default_prefix: bool,
    pub comment_prefixes: Vec<String>,
    pub implicit_not: Vec<Vec<u8>>,
    pub defines: Vec<Vec<u8>>,
    pub allow_dag_overlap: bool,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
    pub verbose: bool,
    pub very_verbose: bool,
    pub help: bool,
    pub version: bool,
    pub color: Option<bool>,
    pub dump: Option<Dump>,
    pub dump_filter: Option<Filter>,
    pub dump_context: Option<usize>,
}

/// Of several given, the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dump {
    Never,
    Fail,
    Always,
    Help,
}

/// Which lines a dump shows. Of several given, the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filter {
    Error,
    Annotation,
    AnnotationFull,
    All,
}

const DUMPS: [(&str, Dump); 4] =
    [("never", Dump::Never), ("fail", Dump::Fail), ("always", Dump::Always), ("help", Dump::Help)];
const FILTERS: [(&str, Filter); 4] = [
    ("error", Filter::Error),
    ("annotation", Filter::Annotation),
    ("annotation-full", Filter::AnnotationFull),
    ("all", Filter::All),
];

impl Options {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, String> {
        let mut options = Options::default();
        let mut arguments = arguments.into_iter().map(OsString::into_encoded_bytes);
        let mut only_files = false;
        while let Some(argument) = arguments.next() {
            if argument == b"--" && !only_files {
                only_files = true;
            } else if let Some(option) = argument.strip_prefix(b"-").filter(|rest| !only_files && !rest.is_empty()) {
                options.apply(option, &mut arguments)?;
            } else if options.check_file.replace(argument.into_path_buf_lossy()).is_some() {
                return Err("Too many positional arguments specified!".into());
            }
        }
        options.verbose |= options.very_verbose;
        Ok(options)
    }

    fn apply(&mut self, written: &[u8], following: &mut impl Iterator<Item = Vec<u8>>) -> Result<(), String> {
        let option = written.strip_prefix(b"-").unwrap_or(written);
        if let Some(definition) = option.strip_prefix(b"D") {
            self.defines.push(definition.to_vec());
            return if definition.is_empty() { Err("for the -D option: requires a value!".into()) } else { Ok(()) };
        }
        let mut parts = option.splitn(2, |byte| *byte == b'=');
        let (name, joined) = (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next());
        let value = || joined.map(<[u8]>::to_vec).or_else(|| following.next()).ok_or("requires a value!".to_owned());
        let applied = match self.switch(&name) {
            Some(switch) => boolean(joined).map(|on| *switch = on).map(|()| true),
            None if name == "color" => boolean(joined).map(|on| self.color = Some(on)).map(|()| true),
            None => self.set(&name, value),
        };
        match applied {
            Ok(true) => Ok(()),
            Ok(false) => Err(format!(
                "Unknown command line argument '-{}'.  Try: 'FileCheck --help'",
                String::from_utf8_lossy(written)
            )),
            Err(cause) => Err(format!("for the --{name} option: {cause}")),
        }
    }

    fn switch(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "allow-deprecated-dag-overlap" => &mut self.allow_dag_overlap,
            "allow-empty" => &mut self.allow_empty,
            "allow-unused-prefixes" => &mut self.allow_unused_prefixes,
            "enable-var-scope" => &mut self.enable_var_scope,
            "ignore-case" => &mut self.ignore_case,
            "match-full-lines" => &mut self.match_full_lines,
            "strict-whitespace" => &mut self.strict_whitespace,
            "v" => &mut self.verbose,
            "vv" => &mut self.very_verbose,
            "h" | "help" | "help-list" | "help-hidden" => &mut self.help,
            "version" => &mut self.version,
            _ => return None,
        })
    }

    /// Says whether `name` is an option that takes a value.
    fn set(&mut self, name: &str, value: impl FnOnce() -> Result<Vec<u8>, String>) -> Result<bool, String> {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        match name {
            "input-file" => self.input_file = Some(value()?.into_path_buf_lossy()),
            "implicit-check-not" => self.implicit_not.push(value()?),
            "check-prefix" => self.check_prefixes.push(text(value()?)),
            "check-prefixes" => self.check_prefixes.extend(text(value()?).split(',').map(Into::into)),
            "comment-prefixes" => self.comment_prefixes.extend(text(value()?).split(',').map(Into::into)),
            "dump-input" => self.dump = self.dump.max(Some(choose(&DUMPS, &text(value()?))?)),
            "dump-input-filter" => self.dump_filter = self.dump_filter.max(Some(choose(&FILTERS, &text(value()?))?)),
            "dump-input-context" => {
                let count = text(value()?);
                let lines: u32 = count.parse().map_err(|_| format!("'{count}' value invalid for uint argument!"))?;
                self.dump_context = self.dump_context.max(Some(lines as usize));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Fills in the default prefixes, and rejects supplied ones that are malformed or repeated.
    pub fn resolve_prefixes(&mut self) -> Result<(), String> {
        const CHECK: &[&str] = &["CHECK"];
        const COMMENT: &[&str] = &["COM", "RUN"];
        self.has_default_prefix = self.check_prefixes.is_empty();
        let mut kinds = [("check", &mut self.check_prefixes, CHECK), ("comment", &mut self.comment_prefixes, COMMENT)];
        let defaults = kinds.iter().filter(|(_, supplied, _)| supplied.is_empty()).flat_map(|kind| kind.2);
        let mut seen: HashSet<String> = defaults.map(|prefix| prefix.to_string()).collect();
        for (kind, supplied, defaults) in &mut kinds {
            for prefix in supplied.iter() {
                let rule = if prefix.is_empty() {
                    "not be the empty string".into()
                } else if !prefix.bytes().all(is_word_byte) {
                    format!(
                        "start with a letter and contain only alphanumeric characters, hyphens, and underscores: '{prefix}'"
                    )
                } else if !seen.insert(prefix.clone()) {
                    format!("be unique among check and comment prefixes: '{prefix}'")
                } else {
                    continue;
                };
                return Err(format!("error: supplied {kind} prefix must {rule}\n"));
            }
            if supplied.is_empty() {
                supplied.extend(defaults.iter().map(|prefix| prefix.to_string()));
            }
        }
        Ok(())
    }
}

fn boolean(value: Option<&[u8]>) -> Result<bool, String> {
    match value.unwrap_or_default() {
        b"" | b"true" | b"TRUE" | b"True" | b"1" => Ok(true),
        b"false" | b"FALSE" | b"False" | b"0" => Ok(false),
        other => Err(format!("'{}' is invalid value for boolean argument! Try 0 or 1", String::from_utf8_lossy(other))),
    }
}

fn choose<Choice: Copy>(choices: &[(&str, Choice)], name: &str) -> Result<Choice, String> {
    let chosen = choices.iter().find(|choice| choice.0 == name);
    chosen.map(|choice| choice.1).ok_or_else(|| format!("Cannot find option named '{name}'!"))
}
