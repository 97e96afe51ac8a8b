//! Compares two masked plans by meaning.

use std::collections::{BTreeMap, BTreeSet};

use plan::{Job, Message, Plan, Severity};

use crate::generalize::CommandPaths;
use crate::mask::{MASKED_TEMPORARY, TEMPORARY_DIRECTORY};
use crate::ordering::Tool;
use crate::setting::Settings;
use crate::{Change, ItemKind, Pair, Role, Stage, job_diff, pair_jobs, split_arguments};

/// Each change, with the roles of the jobs that show it.
pub type Changes = BTreeMap<Change, BTreeSet<Role>>;

pub fn compare(before: &Plan, after: &Plan) -> Changes {
    if before == after {
        return Changes::new();
    }
    let mut found: Vec<_> = compare_messages(before, after).into_iter().map(|change| (change, None)).collect();
    // A driver that rejects a command has no jobs, so only its error is reported.
    if !is_rejection(before) && !is_rejection(after) {
        found.extend(compare_jobs(&before.jobs, &after.jobs).into_iter().map(|(change, role)| (change, Some(role))));
    }
    let names = CommandPaths::of([before, after]);
    let mut changes = Changes::new();
    for (change, role) in found {
        changes.entry(names.generalize(change)).or_default().extend(role);
    }
    changes
}

/// Whether the driver stopped at an error, before it had any job.
pub fn is_rejection(plan: &Plan) -> bool {
    plan.jobs.is_empty() && plan.diagnostics().any(|diagnostic| diagnostic.severity >= Severity::Error)
}

/// Whether the text is a driver's output at all: it has a job, an error, a banner or the result of a query.
pub fn is_driver_output(plan: &Plan, args: &[String]) -> bool {
    const QUERIES: [&str; 5] = ["print-", "dump", "version", "help", "autocomplete"];
    let is_query =
        |arg: &String| arg == "/?" || QUERIES.iter().any(|query| arg.trim_start_matches(['-', '/']).starts_with(query));
    let has_banner = || plan.messages.iter().any(|message| message.to_string().starts_with("Target: "));
    !plan.jobs.is_empty() || is_rejection(plan) || (plan.status == 0 && (has_banner() || args.iter().any(is_query)))
}

/// Compares two tables of facts, each a name with the text that states it.
pub fn compare_facts(
    kind: ItemKind,
    before: &BTreeMap<String, String>,
    after: &BTreeMap<String, String>,
) -> Vec<Change> {
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let change = |name| match (before.get(name).cloned(), after.get(name).cloned()) {
        (Some(from), Some(to)) => (from != to).then_some(Change::Changed { kind, from, to }),
        (Some(text), None) => Some(Change::Removed(kind, text)),
        (None, text) => text.map(|text| Change::Added(kind, text)),
    };
    names.into_iter().filter_map(change).collect()
}

fn compare_messages(before: &Plan, after: &Plan) -> Vec<Change> {
    let [old_side, new_side] = [before, after].map(|plan| {
        plan.diagnostics().map(|diagnostic| (diagnostic.severity, diagnostic.text.clone())).collect::<BTreeSet<_>>()
    });
    let mut changes = Vec::new();
    changes.extend(
        old_side.difference(&new_side).cloned().map(|(severity, text)| Change::DiagnosticRemoved(severity, text)),
    );
    changes.extend(
        new_side.difference(&old_side).cloned().map(|(severity, text)| Change::DiagnosticAdded(severity, text)),
    );
    if before.status != after.status {
        changes.push(Change::Status { from: before.status, to: after.status });
    }
    changes.extend(compare_facts(ItemKind::Output, &index_printed_lines(before), &index_printed_lines(after)));
    if let Some((second, first)) =
        before.stdout.lines().zip(after.stdout.lines()).find(|(old, new)| old != new).filter(|_| changes.is_empty())
    {
        changes.push(Change::Reordered { first: first.to_owned(), second: second.to_owned() });
    }
    changes
}

/// Lines such as `Target: ...` are keyed by their label; the only line of standard output has an empty key.
fn index_printed_lines(plan: &Plan) -> BTreeMap<String, String> {
    let texts = plan.messages.iter().filter_map(|message| match message {
        Message::Text(text) => Some(text.as_str()),
        Message::Diagnostic(_) => None,
    });
    let mut lines = BTreeMap::new();
    for line in texts.chain(plan.stdout.lines()) {
        let label = if plan.stdout.trim_end() == line { "" } else { line.split(": ").next().unwrap_or(line) };
        let name = if lines.contains_key(label) { line } else { label };
        lines.insert(name.to_owned(), line.to_owned());
    }
    lines
}

fn compare_jobs(before: &[Job], after: &[Job]) -> Vec<(Change, Role)> {
    let pairs = pair_jobs(before, after);
    let role_of = |pair: &Pair| pair.0.map(|index| &before[index]).or(pair.1.map(|index| &after[index])).map(Role::of);
    let roles: Vec<_> = pairs.iter().filter_map(role_of).collect();
    let old_side = TempFiles::from_jobs(before, pairs.iter().map(|pair| pair.0), &roles);
    let new_side = TempFiles::from_jobs(after, pairs.iter().map(|pair| pair.1), &roles);
    let mut found = Vec::new();
    let paired = pairs.iter().zip(&roles).filter_map(|(pair, role)| Some((pair.0?, pair.1?, role))).collect::<Vec<_>>();
    for window in paired.windows(2).filter(|window| window[0].1 > window[1].1) {
        let (first, second) = (window[1].2.to_string(), window[0].2.to_string());
        found.push((Change::JobsReordered { first, second }, window[1].2.clone()));
    }
    // Only a lone job runs in the driver's process, so this follows from any change in the number of jobs.
    if before.len() == after.len() {
        let changed = paired.iter().filter(|(old, new, _)| before[*old].in_process != after[*new].in_process);
        found.extend(changed.map(|(_, new, role)| (Change::InProcess(after[*new].in_process), (*role).clone())));
    }
    for (pair, role) in pairs.into_iter().zip(roles) {
        let changes = match (pair.0.map(|index| &before[index]), pair.1.map(|index| &after[index])) {
            (Some(old), Some(new)) => compare_job((old, &old_side), (new, &new_side), &role),
            (Some(old), None) => vec![Change::JobRemoved { role: role.to_string(), program: old.program.clone() }],
            (None, Some(new)) => vec![Change::JobAdded { role: role.to_string(), program: new.program.clone() }],
            (None, None) => Vec::new(),
        };
        found.extend(changes.into_iter().map(|change| (change, role.clone())));
    }
    found
}

fn compare_job(before: (&Job, &TempFiles), after: (&Job, &TempFiles), role: &Role) -> Vec<Change> {
    let [old, new] = [before, after].map(|(job, temp_files)| {
        split_arguments(job).iter().map(|parts| temp_files.rename(join_argument(parts))).collect::<Vec<_>>()
    });
    let mut changes = Vec::new();
    if old != new {
        let parse = |arguments: Vec<String>| {
            let tool = match arguments.first() {
                Some(first) if first.starts_with("-cc1") || first == "-fc1" => Tool::Frontend,
                _ if role.stage == Stage::Link => Tool::Linker,
                _ => Tool::Other,
            };
            Settings::parse(arguments, tool)
        };
        changes = job_diff::compare_settings(&parse(old), &parse(new));
        if changes.is_empty() {
            changes.push(Change::Shuffled);
        }
    }
    let (from, to) = (before.0.program.clone(), after.0.program.clone());
    changes.extend((from != to).then_some(Change::Changed { kind: ItemKind::Program, from, to }));
    changes
}

/// An option that has a space in its name is quoted, so that `"-z now"` differs from `-z now`.
fn join_argument(parts: &[&str]) -> String {
    match parts {
        [only]
            if only
                .split_once(' ')
                .is_some_and(|(name, _)| name.starts_with('-') && !name.contains(['=', '/', ','])) =>
        {
            plan::shell::quote(only).into_owned()
        }
        _ => parts.join(" "),
    }
}

/// A temporary file is identified by the job that writes it, since its name is random.
struct TempFiles(BTreeMap<String, String>);

impl TempFiles {
    fn from_jobs(jobs: &[Job], indices: impl Iterator<Item = Option<usize>>, roles: &[Role]) -> Self {
        let mut producers: Vec<_> =
            indices.enumerate().filter_map(|(pair, job_index)| Some((job_index?, pair))).collect();
        producers.sort_unstable();
        let mut names = BTreeMap::new();
        for (job_index, pair) in producers {
            let same_role_count = roles[..pair].iter().filter(|role| **role == roles[pair]).count();
            let producer = if same_role_count == 0 {
                roles[pair].to_string()
            } else {
                format!("{} {}", roles[pair], same_role_count + 1)
            };
            let mut file_count = 0;
            for temporary in jobs[job_index].args.texts().flat_map(|argument| MASKED_TEMPORARY.find_iter(argument)) {
                names.entry(temporary.as_str().to_owned()).or_insert_with(|| {
                    file_count += 1;
                    if file_count == 1 {
                        format!("<from {producer}>")
                    } else {
                        format!("<file {file_count} from {producer}>")
                    }
                });
            }
        }
        Self(names)
    }

    fn rename(&self, argument: String) -> String {
        if !argument.contains(TEMPORARY_DIRECTORY) {
            return argument;
        }
        let name = |found: &regex::Captures| self.0.get(&found[0]).cloned().unwrap_or_else(|| found[0].to_owned());
        MASKED_TEMPORARY.replace_all(&argument, name).into_owned()
    }
}
