//! Runs real programs through the launcher, well and badly behaved.

#![cfg(unix)]

use std::time::Duration;

use drivecheck_process::{Command, Launcher, Outcome, Sink, Start, Status};

fn create_shell_command(script: &str) -> Command {
    let environment = [("PATH".into(), std::env::var_os("PATH").unwrap())].into();
    Command { args: vec!["-c".into(), script.into()], environment, ..Command::new("sh") }
}

fn run_command(command: &Command) -> Outcome {
    Launcher::new(Start::Warm).run(command)
}

#[test]
fn input_larger_than_a_pipe_comes_back() {
    let outcome =
        run_command(&Command { stdin: vec![b'x'; 3 << 20], ..create_shell_command("cat; echo oops >&2; exit 3") });
    assert_eq!((outcome.status, outcome.stdout.len()), (Status::Exited(3), 3 << 20));
    assert_eq!(outcome.stderr, b"oops\n");
}

#[test]
fn merged_streams_keep_their_order() {
    let outcome = run_command(&Command { stderr: Sink::Stdout, ..create_shell_command("echo a; echo b >&2; echo c") });
    assert_eq!(outcome.stdout, b"a\nb\nc\n");
}

#[test]
fn each_bad_ending_has_its_own_status() {
    let timeout = Some(Duration::from_millis(50));
    assert_eq!(
        run_command(&Command { timeout, ..create_shell_command("sleep 600 & sleep 600") }).status,
        Status::TimedOut
    );
    assert_eq!(
        run_command(&Command { output_limit: 1000, ..create_shell_command("yes") }).status,
        Status::OutputLimitExceeded
    );
    assert_eq!(run_command(&create_shell_command("kill -9 $$")).status, Status::Signalled(9));
    assert!(matches!(run_command(&Command::new("no-such-program")).status, Status::NotStarted(_)));
}

#[test]
fn children_left_behind_are_reported() {
    let outcome = run_command(&create_shell_command("sleep 600 & echo done"));
    assert_eq!((outcome.status, outcome.left_children), (Status::Exited(0), true));
    assert!(!run_command(&create_shell_command("true")).left_children);
}

#[test]
fn an_interrupt_ends_a_run() {
    let launcher = Launcher::new(Start::Cold);
    launcher.interrupt();
    assert_eq!(launcher.run(&create_shell_command("sleep 600")).status, Status::Interrupted);
}

#[test]
fn scope_waits_for_a_descendant_that_holds_the_pipe() {
    let mut scope = drivecheck_process::Scope::default();
    scope.set_keeps_descendants(true);
    let scope = Some(scope.into());
    assert_eq!(
        run_command(&Command { scope, ..create_shell_command("(sleep 0.1; echo late) & echo early") }).stdout,
        b"early\nlate\n"
    );
}
