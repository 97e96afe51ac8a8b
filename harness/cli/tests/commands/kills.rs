//! What is left when `drivecheck` is killed.

use std::path::Path;
use std::time::Duration;

use crate::project::Project;

fn wait_until(what: &str, has_happened: impl Fn() -> bool) {
    let pauses = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(10)));
    assert!(pauses.take(6_000).any(|()| has_happened()), "timed out waiting until {what}");
}

#[test]
fn the_child_of_a_hung_driver_does_not_outlive_us() {
    let project =
        Project::with(&[("driver.sh", "cd \"$TMPDIR\"; sleep 600 & echo $! > temp_file; mv temp_file child; wait")]);
    let run = project.command("diff 'sh driver.sh' reference -- -c a.c").start().unwrap();
    // The driver can write only to its own temporary directory, which is two levels below the project.
    let list_directory = |path: &Path| path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let read_child_id = || {
        let mut directories = list_directory(project.0.path()).flat_map(|root| list_directory(&root));
        directories.find_map(|directory| std::fs::read_to_string(directory.join("child")).ok())
    };
    wait_until("the driver started", || read_child_id().is_some());
    run.kill().unwrap();
    let state = format!("/proc/{}/stat", read_child_id().unwrap().trim());
    wait_until("its child ended", || std::fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
}
