//! Encodes and decodes the files of one topic: a `NAME.plan` for each golden, and their shared `base.plans`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fs::FileError;
use plan::{Job, Plan};
use rayon::prelude::*;

use super::base::BaseJob;
use super::file::{BaseJobs, Golden, HEADING, NumberedLine, format_arguments, join_arguments, join_sections};
use super::release_tags::{merge_versions, select_line};
use crate::releases::Releases;

pub const BASE_FILE_NAME: &str = "base.plans";
const BASE_HEADING: &str = "drivecheck golden base ";
const FORMAT_VERSION: u32 = 2;
/// With fewer jobs than this, whole plans are easier to read than edits.
const MIN_JOBS_PER_BASE: usize = 4;

/// The release that a plan was recorded from, or `None` in a topic that keeps one plan for all.
pub type ReleaseKey = Option<u32>;
pub type Versions = BTreeMap<ReleaseKey, Golden>;

/// The contents of `base.plans`. A topic without the file has the default.
#[derive(Debug, Default)]
pub struct BaseFile(BTreeMap<ReleaseKey, BaseJobs>);

/// A parsed `NAME.plan` or `base.plans`, before a release is selected.
pub struct TaggedText<'a> {
    path: &'a Path,
    release_keys: BTreeSet<ReleaseKey>,
    lines: Vec<NumberedLine<'a>>,
}

pub struct EncodedTopic {
    /// `None` if no job has a base and no release is recorded.
    pub base_text: Option<String>,
    pub golden_texts: BTreeMap<String, String>,
}

impl<'a> TaggedText<'a> {
    /// A golden has the releases of `base_file`, unless it lists its own.
    pub fn parse_golden(text: &'a str, path: &'a Path, base_file: &BaseFile) -> Result<Self, FileError> {
        Self::parse(text, path, HEADING, base_file.0.keys().copied().collect())
    }

    fn parse(text: &'a str, path: &'a Path, heading: &str, inherited: BTreeSet<ReleaseKey>) -> Result<Self, FileError> {
        let mut lines = (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| !line.is_empty()).peekable();
        let version = lines.next().and_then(|(_, line)| line.strip_prefix(heading)?.trim().parse::<u32>().ok());
        let mut release_keys = match version {
            Some(FORMAT_VERSION) if !inherited.is_empty() => inherited,
            Some(1..=FORMAT_VERSION) => [None].into(),
            Some(version) => {
                let cause = format!("this is format version {version}; this drivecheck reads up to {FORMAT_VERSION}");
                return Err(FileError::at(path, 1, cause));
            }
            None => return Err(FileError::at(path, 1, format!("the first line must be `{heading}{FORMAT_VERSION}`"))),
        };
        if let Some((number, line)) = lines.next_if(|(_, line)| line.starts_with("releases: ")) {
            let releases = line["releases: ".len()..].parse::<Releases>().and_then(|releases| releases.to_set());
            release_keys =
                releases.map_err(|cause| FileError::at(path, number, cause))?.into_iter().map(Some).collect();
        }
        Ok(Self { path, release_keys, lines: lines.collect() })
    }

    pub fn release_keys(&self) -> &BTreeSet<ReleaseKey> {
        &self.release_keys
    }

    fn select_lines(&self, key: ReleaseKey) -> Result<Vec<NumberedLine<'a>>, FileError> {
        let select = |&(number, line): &NumberedLine<'a>| match select_line(line, key) {
            Ok(selected) => selected.map(|line| Ok((number, line))),
            Err(cause) => Some(Err(FileError::at(self.path, number, cause))),
        };
        self.lines.iter().filter_map(select).collect()
    }

    pub fn decode(&self, key: ReleaseKey, base_file: &BaseFile) -> Result<Golden, FileError> {
        Golden::parse(&self.select_lines(key)?, base_file.0.get(&key).unwrap_or(&BaseJobs::new()), self.path)
    }

    pub fn decode_all(&self, base_file: &BaseFile) -> Result<Versions, FileError> {
        self.release_keys.iter().map(|key| Ok((*key, self.decode(*key, base_file)?))).collect()
    }
}

impl BaseFile {
    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let tagged_text = TaggedText::parse(text, path, BASE_HEADING, BTreeSet::new())?;
        let parse_release = |key: &ReleaseKey| Ok((*key, parse_bases(&tagged_text.select_lines(*key)?, path)?));
        tagged_text.release_keys.par_iter().map(parse_release).collect::<Result<_, _>>().map(Self)
    }
}

fn parse_bases(lines: &[NumberedLine], path: &Path) -> Result<BaseJobs, FileError> {
    let mut bases = Vec::<(String, BaseJob)>::new();
    for &(number, line) in lines {
        match (line.split_once(' '), bases.last_mut()) {
            (Some(("base:", name)), _) => bases.push((name.trim().to_owned(), BaseJob::default())),
            (Some(("?", name)), Some((_, base))) => _ = base.slots.insert(name.trim().to_owned(), base.defaults.len()),
            (Some(("", argument)), Some((_, base))) => base.defaults.push(argument.trim().to_owned()),
            _ => return Err(FileError::at(path, number, "expected `base: NAME`, an indented argument or `? OPTION`")),
        }
    }
    Ok(bases.into_iter().collect())
}

fn format_bases(bases: &BaseJobs) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, base) in bases {
        lines.push(format!("base: {name}"));
        for index in 0..=base.defaults.len() {
            lines.extend(base.slots.iter().filter(|(_, slot)| **slot == index).map(|(name, _)| format!("? {name}")));
            lines.extend(base.defaults.get(index).map(|argument| format!("  {argument}")));
        }
    }
    lines
}

/// The base of the job's tool for its target, then the base of that tool for any target.
fn get_base_names(job: &Job, plan: &Plan) -> [String; 2] {
    let mode = job.args.texts().next().filter(|argument| ["-cc1", "-cc1as", "-fc1"].contains(argument));
    let mut name: Vec<_> = job.program.rsplit('/').take(1).chain(mode).collect();
    let tool_name = join_arguments(&name);
    name.extend(std::iter::once(job).chain(&plan.jobs).find_map(|job| compare::get_value(job, "-triple")));
    [join_arguments(&name), tool_name]
}

fn derive_bases(goldens: &[&Golden], previous: Option<&BaseJobs>) -> BaseJobs {
    let describe_jobs = |golden: &&Golden| -> Vec<_> {
        golden.plan.jobs.iter().map(|job| (get_base_names(job, &golden.plan), format_arguments(job))).collect()
    };
    let jobs: Vec<_> = goldens.par_iter().flat_map_iter(describe_jobs).collect();
    let mut candidates = BTreeMap::<&String, Vec<&[String]>>::new();
    for (names, arguments) in &jobs {
        BTreeSet::from(names.each_ref())
            .into_iter()
            .for_each(|name| candidates.entry(name).or_default().push(arguments));
    }
    let get_previous = |name: &String| previous.and_then(|bases| bases.get(name));
    candidates.retain(|name, jobs| jobs.len() >= MIN_JOBS_PER_BASE || (jobs.len() > 1 && get_previous(name).is_some()));
    let mut users = BTreeMap::<&String, Vec<&[String]>>::new();
    for (names, arguments) in &jobs {
        if let Some(name) = names.iter().find(|name| candidates.contains_key(name)) {
            users.entry(name).or_default().push(arguments);
        }
    }
    let derive_base = |(name, jobs): (&String, Vec<_>)| {
        let mut base = BaseJob::derive(&candidates[name], get_previous(name));
        base.assign_slots(&jobs);
        (name.clone(), base)
    };
    users.into_par_iter().map(derive_base).collect()
}

/// `previous` keeps the choice of defaults stable. A golden that needs no base and has no release is in version 1.
pub fn encode_topic(goldens: &BTreeMap<String, Versions>, previous: &BaseFile) -> EncodedTopic {
    let mut keys: BTreeSet<ReleaseKey> = goldens.values().flat_map(Versions::keys).copied().collect();
    if keys.len() > 1 {
        keys.remove(&None);
    }
    let mut bases = BTreeMap::<ReleaseKey, BaseJobs>::new();
    for key in &keys {
        let members: Vec<_> = goldens.values().filter_map(|versions| versions.get(key)).collect();
        // A new release starts from its predecessor's defaults, so that few lines need a tag.
        let derived = derive_bases(&members, previous.0.get(key).or(bases.values().last()));
        bases.insert(*key, derived);
    }
    let encode_golden = |(name, versions): (&String, &Versions)| {
        let encode_version = |(key, golden): (&ReleaseKey, &Golden)| {
            let find_base = |job: &Job| {
                get_base_names(job, &golden.plan).iter().find_map(|name| bases.get(key)?.get_key_value(name))
            };
            (*key, golden.format_lines(find_base))
        };
        let versions: BTreeMap<_, _> = versions.iter().map(encode_version).collect();
        let is_whole = versions.get(&None).is_some_and(|lines| !lines.iter().any(|line| line.starts_with("base: ")));
        let heading = format!("{HEADING}{}", if is_whole { 1 } else { FORMAT_VERSION });
        let lists_releases = !versions.keys().eq(&keys);
        (name.clone(), format_file(heading, versions, lists_releases, "job: "))
    };
    let is_needed = bases.iter().any(|(key, bases)| key.is_some() || !bases.is_empty());
    let base_versions = bases.iter().map(|(key, bases)| (*key, format_bases(bases))).collect();
    EncodedTopic {
        golden_texts: goldens.par_iter().map(encode_golden).collect(),
        base_text: is_needed
            .then(|| format_file(format!("{BASE_HEADING}{FORMAT_VERSION}"), base_versions, true, "base: ")),
    }
}

fn format_file(
    heading: String,
    mut versions: BTreeMap<ReleaseKey, Vec<String>>,
    lists_releases: bool,
    section_key: &str,
) -> String {
    let mut lines = vec![heading];
    if let Some(only_version) = versions.remove(&None) {
        lines.extend(only_version);
    } else {
        let versions: BTreeMap<u32, _> = versions.into_iter().filter_map(|(key, lines)| Some((key?, lines))).collect();
        let releases = Releases::from_set(&versions.keys().copied().collect(), None);
        lines.extend(lists_releases.then(|| format!("releases: {releases}")));
        lines.extend(merge_versions(&versions));
    }
    join_sections(&lines, section_key)
}

#[cfg(test)]
mod tests {
    use plan::Origin;
    use proptest::prelude::*;

    use super::*;

    const BASE: &str = "drivecheck golden base 2\nreleases: 21-22\nbase: cc\n  -a\n? -x\n[22+]   -b\n  -c\n";

    fn decode(text: &str) -> Result<Vec<String>, String> {
        let base_file = BaseFile::parse(BASE, Path::new("base.plans")).unwrap();
        let versions = TaggedText::parse_golden(text, Path::new("g.plan"), &base_file);
        let versions = versions.and_then(|text| text.decode_all(&base_file)).map_err(|error| error.to_string())?;
        Ok(versions.values().map(|golden| golden.plan.jobs[0].args.texts().collect::<Vec<_>>().join(" ")).collect())
    }

    #[test]
    fn edits_and_tags_select_each_release() {
        let jobs = decode("drivecheck golden 2\njob: cc\nbase: cc\n[21] - -a\n+ -x 1\n@ -c\n+ -y\n");
        assert_eq!(jobs.unwrap(), ["-x 1 -c -y", "-a -x 1 -b -c -y"]);
        assert_eq!(decode("drivecheck golden 2\nreleases: 22\njob: cc\nbase: cc\n").unwrap(), ["-a -b -c"]);
    }

    #[test]
    fn an_error_names_its_line() {
        let check = |text: &str, expected: &str| {
            let error = decode(&format!("drivecheck golden {text}")).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        };
        check("3\n", "g.plan:1: this is format version 3");
        check("1\n\n<<<<<<< HEAD\n", "g.plan:3: expected");
        check("1\njob: a\n  \"b\n", "g.plan:3: a quoted argument");
        check("1\n[22] job: a\n", "g.plan:2: this line has a release tag");
        check("2\njob: cc\nbase: ld\n", "g.plan:3: base.plans has no base named `ld`");
        check("2\njob: cc\nbase: cc\n- -b\n", "g.plan:4: `cc` has no such argument");
        check("2\nreleases: 19+\n", "g.plan:2: `19+` is not a finite list");
    }

    fn generate_golden() -> impl Strategy<Value = Golden> {
        let create_job = |(program, arguments): (String, Vec<String>)| {
            let mut job = Job { program, ..Job::default() };
            job.args.extend(arguments, Origin::Printed);
            job
        };
        let argument = prop_oneof![4 => "-[a-e]", 1 => "[-+@?\\[oa é\"\\\\\n\u{a0}]{0,4}"];
        let job = ("cc|l d", prop::collection::vec(argument, 0..9)).prop_map(create_job);
        let create_golden = |jobs| Golden { command: vec!["a b".into()], plan: Plan { jobs, ..Plan::default() } };
        prop::collection::vec(job, 0..3).prop_map(create_golden)
    }

    proptest! {
        #[test]
        fn a_written_topic_reads_back(
            goldens in prop::collection::btree_map("[a-h]", prop_oneof![
                prop::collection::btree_map((20..23u32).prop_map(Some), generate_golden(), 1..4),
                prop::collection::btree_map(Just(None), generate_golden(), 1),
            ], 1..7),
        ) {
            let (encoded, path) = (encode_topic(&goldens, &BaseFile::default()), Path::new("x"));
            let base_file = encoded.base_text.map(|text| BaseFile::parse(&text, path).unwrap()).unwrap_or_default();
            for (name, text) in &encoded.golden_texts {
                let decoded = TaggedText::parse_golden(text, path, &base_file).unwrap().decode_all(&base_file);
                prop_assert_eq!(&decoded.unwrap(), &goldens[name]);
            }
        }
    }
}
