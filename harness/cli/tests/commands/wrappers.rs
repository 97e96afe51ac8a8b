//! Drivers for tests: shell scripts around the reference.

use crate::project::{Project, REFCC};

/// A script that runs `prelude` and then the reference.
pub fn format_wrapper(prelude: &str) -> String {
    format!("{prelude}\nexec '{REFCC}' \"$@\"\n")
}

/// A script that edits the reference's output with `sed`, and keeps its exit status.
pub fn format_output_filter(sed_script: &str) -> String {
    format!(
        "text=$('{REFCC}' \"$@\" 2>&1); status=$?\nprintf '%s\\n' \"$text\" | sed '{sed_script}' >&2; exit $status\n"
    )
}

/// `'sh old'` is the reference, and `'sh new'` has lost `-faddrsig`.
pub fn create_project() -> Project {
    Project::with(&[("old", &format_wrapper("")), ("new", &format_wrapper("set -- \"$@\" -fno-addrsig"))])
}

pub fn commit_all(project: &Project) {
    let identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
    for arguments in ["init -q", "add -A", &format!("{identity} commit -qm base")] {
        duct::cmd("git", arguments.split(' ')).dir(project.0.path()).stdout_null().run().unwrap();
    }
}

pub fn list_changed_files(project: &Project, directory: &str) -> Vec<String> {
    let status = duct::cmd!("git", "status", "--porcelain", directory).dir(project.0.path()).read().unwrap();
    status.lines().map(|line| line[3..].to_owned()).collect()
}
