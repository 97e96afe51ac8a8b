//! Takes a command's own file names out of its changes, so that one change in many commands is one group.

use plan::Plan;

use super::change::Change;
use super::role::get_value;
use crate::mask::{TEMPORARY_DIRECTORY, replace_whole};

pub struct CommandPaths(Vec<(String, &'static str)>);

impl CommandPaths {
    pub fn of(plans: [&Plan; 2]) -> Self {
        let mut names = Vec::new();
        for job in plans.iter().flat_map(|plan| &plan.jobs) {
            let mut add = |name: Option<&str>, placeholder| {
                let name = name.filter(|name| name.len() > 1 && !name.starts_with(TEMPORARY_DIRECTORY));
                names.extend(name.map(|name| (name.to_owned(), placeholder)));
            };
            let source = get_value(job, "-main-file-name");
            add(job.args.texts().last().filter(|_| source.is_some()), "<source>");
            add(source, "<source>");
            let output = get_value(job, "-o");
            add(output, "<output>");
            add(output.and_then(|output| Some(&output[..=output.rfind('.')?])), "<output>.");
            add(get_value(job, "-dependency-file"), "<dependencies>");
            add(get_value(job, "-isysroot"), "<sysroot>");
            add(job.args.texts().find_map(|argument| argument.strip_prefix("--sysroot=")), "<sysroot>");
            let directory = job.args.texts().find_map(|argument| argument.strip_prefix("-fdebug-compilation-dir="));
            if let Some((directory, output)) = directory.zip(output) {
                add(Some(&format!("{directory}/{output}")), "<output>");
                add(output.rfind('.').map(|dot| format!("{directory}/{}", &output[..=dot])).as_deref(), "<output>.");
            }
            add(directory.filter(|directory| directory.starts_with('/')), "<folder>");
        }
        names.sort_by(|(a, _), (b, _)| b.len().cmp(&a.len()).then(a.cmp(b)));
        names.dedup_by(|a, b| a.0 == b.0);
        Self(names)
    }

    pub fn generalize(&self, change: Change) -> Change {
        let mut general = change.clone();
        let mut texts = general.texts_mut();
        for text in &mut texts {
            for (name, placeholder) in &self.0 {
                if let Some(replaced) = replace_whole(text, name, placeholder) {
                    **text = replaced;
                }
            }
        }
        // A change in the names themselves has to keep them.
        if matches!(texts.as_slice(), [from, to] if from == to) { change } else { general }
    }
}
