//! The waiver file: findings that somebody has looked at and accepted.

mod index;
mod pattern;

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fs::FileError;
use serde::Deserialize;

use crate::releases::Releases;
use crate::stored;
use index::Index;
use pattern::Pattern;

#[derive(Debug, Default)]
pub struct Waivers {
    waivers: Vec<Waiver>,
    index: OnceLock<Index>,
}

/// One pattern of a `[[waiver]]` table.
#[derive(Debug)]
pub struct Waiver {
    /// The file and line on which the table starts.
    pub location: String,
    /// One of [`CHECKS`], or a part of one, such as `laws/flags`.
    pub check: String,
    pub matches: String,
    pub reason: String,
    /// The most findings that its table may cover, for the checks that count them.
    pub limit: Option<usize>,
    finding: Pattern,
    command: Option<Pattern>,
    releases: Releases,
    is_used: AtomicBool,
}

/// What a waiver is matched against.
#[derive(Clone, Copy, Debug)]
pub struct Finding<'a> {
    /// Such as `diff`, `laws/NAME` or `fuzz/NAME`.
    pub check: &'a str,
    /// The sentence that the report shows.
    pub text: &'a str,
    pub command: &'a str,
    /// Of the driver under test; in a comparison, of the second driver.
    pub release: Option<u32>,
}

/// A table for [`append_waivers`] to write.
#[derive(Clone, Debug, Default)]
pub struct NewWaiver {
    pub check: String,
    /// The sentences of the findings that have one cause.
    pub patterns: Vec<String>,
    pub command: Option<String>,
    pub limit: Option<usize>,
    pub reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: stored::Version,
    #[serde(default)]
    waiver: Vec<toml::Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    check: String,
    #[serde(rename = "match")]
    patterns: Patterns,
    command: Option<String>,
    releases: Releases,
    reason: String,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`match` must be a string or a list of strings")]
enum Patterns {
    One(String),
    Many(Vec<String>),
}

const CHECKS: [&str; 5] = ["diff", "laws", "fuzz", "conformance", "unsupported"];

impl Waivers {
    /// The file that is read from the current directory when none is named.
    pub const FILE_NAME: &str = "drivecheck-waivers.toml";

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&fs::read_text(path)?, path)
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let file: File = stored::parse_toml(text, path)?;
        let (find_line, mut waivers) = (stored::create_line_finder(text), Vec::new());
        for table in file.waiver {
            let line = find_line(table.span().start);
            let location = format!("{}:{line}", path.display());
            waivers
                .extend(table.into_inner().into_waivers(&location).map_err(|cause| FileError::at(path, line, cause))?);
        }
        Ok(Self { waivers, index: OnceLock::new() })
    }

    pub fn extend(&mut self, other: Waivers) {
        self.waivers.extend(other.waivers);
        self.index.take();
    }

    /// The first waiver that covers the finding. Every one that does now counts as used.
    pub fn find_covering(&self, finding: &Finding) -> Option<&Waiver> {
        self.list_covering(finding).into_iter().next()
    }

    /// Every waiver that covers the finding. Each now counts as used.
    pub fn list_covering(&self, finding: &Finding) -> Vec<&Waiver> {
        let [text, command] = [finding.text, finding.command].map(|text| text.replace('`', ""));
        let index = self
            .index
            .get_or_init(|| Index::new(self.waivers.iter().map(|waiver| (&waiver.finding, waiver.command.as_ref()))));
        let covers = |waiver: &&Waiver| {
            waiver.applies_to(finding.check, finding.release)
                && waiver.finding.is_match(&text)
                && waiver.command.as_ref().is_none_or(|pattern| pattern.is_match(&command))
        };
        let covering =
            index.find_candidates(&text, &command).into_iter().map(|index| &self.waivers[index]).filter(covers);
        covering.inspect(|waiver| waiver.is_used.store(true, Ordering::Relaxed)).collect()
    }

    /// The waivers for this check and release that have covered nothing.
    pub fn list_stale(&self, check: &str, release: Option<u32>) -> impl Iterator<Item = &Waiver> {
        self.waivers
            .iter()
            .filter(move |waiver| waiver.applies_to(check, release) && !waiver.is_used.load(Ordering::Relaxed))
    }

    pub fn has_check(&self, check: &str) -> bool {
        self.waivers.iter().any(|waiver| waiver.check == check)
    }

    pub fn is_empty(&self) -> bool {
        self.waivers.is_empty()
    }
}

/// Adds tables to the file at `path`, which is created if it is absent. Its present text is kept.
pub fn append_waivers(path: &Path, waivers: &[NewWaiver]) -> Result<(), FileError> {
    let mut text = if path.exists() { fs::read_text(path)? } else { format!("version = {}\n", stored::FORMAT_VERSION) };
    let quote = |text: &str| toml::Value::from(text).to_string();
    for NewWaiver { check, patterns, command, limit, reason } in waivers {
        let patterns = match patterns.as_slice() {
            [pattern] => quote(pattern),
            _ => {
                format!("[\n{}]", patterns.iter().map(|pattern| format!("  {},\n", quote(pattern))).collect::<String>())
            }
        };
        let command = command.as_ref().map(|command| format!("command = {}\n", quote(command))).unwrap_or_default();
        let limit = limit.map(|limit| format!("limit = {limit}\n")).unwrap_or_default();
        text += &format!(
            "\n[[waiver]]\ncheck = {}\nreason = {}\nreleases = \"all\"\n{limit}{command}match = {patterns}\n",
            quote(check),
            quote(reason)
        );
    }
    Waivers::parse(&text, path)?;
    fs::replace_file(path, text)
}

impl Table {
    fn into_waivers(self, location: &str) -> Result<Vec<Waiver>, String> {
        let patterns = match self.patterns {
            Patterns::One(pattern) => vec![pattern],
            Patterns::Many(patterns) => patterns,
        };
        if !CHECKS.contains(&self.check.split('/').next().unwrap_or_default()) {
            return Err(format!(
                "`{}` is no check; write `diff`, `conformance`, `laws/NAME` or `fuzz/NAME`",
                self.check
            ));
        } else if self.reason.trim().is_empty() {
            return Err("a waiver needs a reason".into());
        } else if self.command.is_none()
            && patterns.iter().any(|pattern| pattern.trim_matches([' ', '*', '`']).is_empty())
        {
            return Err("this waiver would match every finding; make `match` more specific, or add `command`".into());
        }
        let create_waiver = |matches: String| Waiver {
            location: location.to_owned(),
            finding: Pattern::new(&matches),
            command: self.command.as_deref().map(Pattern::new),
            check: self.check.clone(),
            matches,
            reason: self.reason.clone(),
            limit: self.limit,
            releases: self.releases.clone(),
            is_used: AtomicBool::new(false),
        };
        Ok(patterns.into_iter().map(create_waiver).collect())
    }
}

impl Waiver {
    fn applies_to(&self, check: &str, release: Option<u32>) -> bool {
        let is_named =
            |check: &str| check.strip_prefix(&self.check).is_some_and(|part| part.is_empty() || part.starts_with('/'));
        // The fuzzer checks the laws too.
        (is_named(check) || check.strip_prefix("fuzz/").is_some_and(|law| is_named(&format!("laws/{law}"))))
            && self.releases.covers(release)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "version = 1\n\n[[waiver]]\ncheck = 'laws'\nmatch = '-f* is gone'\nreleases = '16, 19-22'\nreason = 'r'\n";

    fn parse(text: &str) -> Result<Waivers, String> {
        Waivers::parse(text, Path::new("w.toml")).map_err(|error| error.to_string())
    }

    fn check(check: &str, text: &str, release: Option<u32>, covered: bool) {
        let waivers = parse(FILE).unwrap();
        assert_eq!(waivers.find_covering(&Finding { check, text, command: "", release }).is_some(), covered);
        assert_eq!(waivers.list_stale("laws/flags", Some(22)).count(), usize::from(!covered));
    }

    #[test]
    fn a_waiver_covers_its_own_check_text_and_releases_and_is_otherwise_stale() {
        check("laws/flags", "`-fa` is gone", Some(22), true);
        check("laws/flags", "`-fa` is gone", Some(23), false);
        check("laws/flags", "`-fa` is gone", None, false);
        check("laws/flags", "`-fa` is gone twice", Some(22), false);
        check("diff", "`-fa` is gone", Some(22), false);
    }

    #[test]
    fn an_error_names_its_line() {
        let check = |from: &str, to: &str, expected: &str| {
            let error = parse(&FILE.replace(from, to)).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        };
        check("version = 1", "version = 2", "w.toml:1: this is format version 2");
        check("19-22", "22-19", "w.toml:6: `16, 22-19` names no releases");
        check("'r'", "' '", "w.toml:3: a waiver needs a reason");
        check("-f* is gone", "*", "w.toml:3: this waiver would match every finding");
        check("'laws'", "'law'", "w.toml:3: `law` is no check");
        check("reason", "raeson", "w.toml:7: unknown field `raeson`");
    }

    #[test]
    fn written_waivers_are_added_to_the_file_and_match() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("w.toml");
        std::fs::write(&path, FILE).unwrap();
        let sentences = ["`-D\"a\\b` is gone", "line\nbreak"];
        append_waivers(
            &path,
            &[NewWaiver {
                check: "diff".into(),
                patterns: sentences.map(String::from).into(),
                reason: "r".into(),
                ..NewWaiver::default()
            }],
        )
        .unwrap();
        let waivers = Waivers::read(&path).unwrap();
        let is_covered =
            |check, text| waivers.find_covering(&Finding { check, text, command: "", release: Some(22) }).is_some();
        assert!(sentences.iter().all(|text| is_covered("diff", text)) && is_covered("laws", "-fa is gone"));
        assert!(!is_covered("diff", "line"));
    }
}
