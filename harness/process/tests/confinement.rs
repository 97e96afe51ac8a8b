//! A confined command changes nothing outside its writable directory, cold or traced. `warm` tests warm starts.

#![cfg(target_os = "linux")]

use std::fs;
use std::sync::Arc;

use drivecheck_process::{Command, Confinement, Launcher, Outcome, Start, Status};

const MODIFICATIONS: [&str; 9] = [
    "echo new > file",
    "echo new >> file",
    "touch created",
    "truncate -s 0 file",
    "rm file",
    "mv file renamed",
    "ln file linked",
    "ln -s file symlink",
    "mkdir directory",
];

fn check_confinement(run_command: impl Fn(&Command) -> Outcome) {
    for modification in MODIFICATIONS {
        let [inside, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let confinement = Arc::new(Confinement::new(inside.path()).unwrap());
        for (directory, is_allowed) in [(&inside, true), (&outside, !confinement.is_enforced())] {
            fs::write(directory.path().join("file"), "old").unwrap();
            let outcome = run_command(&Command {
                args: vec!["-c".into(), format!("echo > /dev/null && cat file && ({modification})").into()],
                environment: std::env::vars_os().collect(),
                working_directory: Some(directory.path().into()),
                confinement: Some(confinement.clone()),
                ..Command::new("sh")
            });
            let is_unchanged = fs::read(directory.path().join("file")).is_ok_and(|bytes| bytes == b"old")
                && directory.path().read_dir().unwrap().count() == 1;
            assert_eq!(outcome.stdout, b"old");
            assert_eq!(
                (outcome.status == Status::Exited(0), is_unchanged),
                (is_allowed, !is_allowed),
                "{modification}"
            );
        }
        fs::write(outside.path().join("file"), "the caller is not confined").unwrap();
    }
}

#[test]
fn cold_start_is_confined() {
    check_confinement(|command| Launcher::new(Start::Cold).run(command));
}

#[test]
fn traces_are_confined() {
    check_confinement(|command| Launcher::new(Start::Cold).trace(command).unwrap().outcome);
    check_confinement(|command| Launcher::new(Start::Cold).trace_executions(command).unwrap().outcome);
}

#[test]
fn missing_directory_is_an_error() {
    assert!(Confinement::new("/no/such/directory".as_ref()).is_err());
}
