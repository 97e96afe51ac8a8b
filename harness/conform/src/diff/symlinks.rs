//! Finds the paths that the mask for `..` makes equal, although a symbolic link takes them to different files.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use compare::{Change, Changes, ItemKind, Role, normalize_path};
use plan::Plan;

/// `plans` are not masked.
pub fn add_diverging_paths(plans: &[Plan; 2], changes: &mut Changes) {
    let list_args = |side: usize| plans[side].jobs.iter().flat_map(|job| job.args.texts().map(move |arg| (arg, job)));
    let spellings = [0, 1]
        .map(|side| list_args(side).map(|(arg, _)| arg).filter(|arg| arg.contains("/..")).collect::<BTreeSet<_>>());
    if spellings[0] == spellings[1] {
        return;
    }
    let normalize = |arg: &str| normalize_path(arg).unwrap_or_else(|| arg.to_owned());
    let resolve = |arg: &str| Path::new(&arg[arg.find('/')?..]).canonicalize().ok();
    let mut targets: HashMap<String, Vec<&str>> = HashMap::new();
    list_args(0)
        .filter(|(arg, _)| arg.contains('/'))
        .for_each(|(arg, _)| targets.entry(normalize(arg)).or_default().push(arg));
    for (arg, job) in list_args(1) {
        let Some(earlier) = targets.get(&normalize(arg)).filter(|earlier| !earlier.contains(&arg)) else { continue };
        if earlier.iter().all(|other| resolve(other) != resolve(arg)) {
            let change = Change::Changed { kind: ItemKind::Argument, from: earlier[0].to_owned(), to: arg.to_owned() };
            changes.entry(change).or_default().insert(Role::of(job));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_parent_after_a_link_is_another_directory() {
        let root = tempfile::tempdir().unwrap();
        ["a/b", "a/lib", "lib"].iter().for_each(|name| std::fs::create_dir_all(root.path().join(name)).unwrap());
        std::os::unix::fs::symlink("a/b", root.path().join("link")).unwrap();
        let count_changes = |spelling: &str| {
            let plans = ["lib", spelling]
                .map(|path| Plan::parse("", &format!(" \"ld\" \"-L{}/{path}\"\n", root.path().display()), 0));
            let mut changes = Changes::new();
            add_diverging_paths(&plans, &mut changes);
            changes.len()
        };
        assert_eq!([count_changes("a/../lib"), count_changes("link/../lib")], [0, 1]);
    }
}
