//! A warm start must show a program just what a cold one does.

#![cfg(warm_start)]

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use drivecheck_process::{Command, Confinement, Launcher, Outcome, Scope, Sink, Start, Status};

/// The library path is there only to make it look like a program built on LLVM.
fn build_probe(program: &Path) {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/warm/probe.rs");
    duct::cmd!("rustc", source, "--edition=2024", "-Clink-arg=-Wl,-rpath,/libLLVM", "-o", program).run().unwrap();
}

fn get_parent_id(outcome: &Outcome) -> u32 {
    String::from_utf8_lossy(&outcome.stderr).parse().unwrap()
}

#[test]
fn a_warm_run_sees_what_a_cold_one_does() {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("probe");
    build_probe(&program);
    let (warm, cold) = (Launcher::new(Start::Warm), Launcher::new(Start::Cold));
    let mut parents = BTreeSet::new();
    for number in 0..220 {
        let command = Command {
            argv0: Some(format!("name-{number}").into()),
            args: vec!["a b".into(), "".into(), number.to_string().into()],
            environment: [(format!("V{number}").into(), "é".into())].into(),
            working_directory: Some(if number % 2 == 0 { directory.path().into() } else { "/".into() }),
            stdin: vec![b'x'; number % 5],
            umask: (number % 3 == 0).then_some(0o077),
            ..Command::new(&program)
        };
        let (forked, fresh) = (warm.run(&command), cold.run(&command));
        assert_eq!((&forked.status, str::from_utf8(&forked.stdout)), (&fresh.status, str::from_utf8(&fresh.stdout)));
        parents.insert(get_parent_id(&forked));
    }
    assert_eq!(parents.len(), 2, "a server, then a copy of that server");

    let dry = Command { args: vec!["-###".into()], stderr: Sink::Stdout, ..Command::new(&program) };
    assert_eq!(String::from_utf8(warm.run(&dry).stdout), String::from_utf8(cold.run(&dry).stdout));

    let basic = Command::new(&program);
    let hanging = Command { stdin: "hang".into(), timeout: Some(Duration::from_millis(50)), ..basic.clone() };
    assert_eq!(warm.run(&hanging).status, Status::TimedOut);
    assert_ne!(get_parent_id(&warm.run(&basic)), std::process::id());

    let other_loader = Command { environment: [("LD_BIND_NOW".into(), "1".into())].into(), ..basic.clone() };
    assert_eq!(get_parent_id(&warm.run(&other_loader)), std::process::id());

    std::fs::remove_file(&program).unwrap();
    std::os::unix::fs::symlink("/bin/false", &program).unwrap();
    assert_eq!(warm.run(&basic).status, Status::Exited(1));
}

/// Builds `tests/warm/library.rs` as `libLLVM.so` in `directory`, replacing any that is there.
fn build_library(directory: &Path, version: &str) {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/warm/library.rs");
    let flags = ["--edition=2024", "--crate-type=cdylib", "-Cpanic=abort", "-O", "-o", "new.so"];
    duct::cmd("rustc", flags.into_iter().chain([source])).env("VERSION", version).dir(directory).run().unwrap();
    std::fs::rename(directory.join("new.so"), directory.join("libLLVM.so")).unwrap();
}

#[test]
fn server_is_reused_only_if_nothing_observable_differs() {
    let [directory, override_directory, outside] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let [directory, override_directory, outside] = [&directory, &override_directory, &outside].map(|temp| temp.path());
    build_library(directory, "1");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/warm/client.rs");
    duct::cmd!("rustc", source, "--edition=2024", "-L.", "-Clink-arg=-Wl,-rpath,$ORIGIN").dir(directory).run().unwrap();
    let launcher = Launcher::new(Start::Warm);
    let base = Command {
        environment: [("LD_LIBRARY_PATH".into(), override_directory.into())].into(),
        ..Command::new(directory.join("client"))
    };
    let query = |command: &Command, argument: &str| {
        let outcome = launcher.run(&Command { args: vec![argument.into()], ..command.clone() });
        (String::from_utf8_lossy(&outcome.stdout).into_owned(), get_parent_id(&outcome) != std::process::id())
    };
    let with_variable = |name: &str, value: &Path| {
        let mut command = base.clone();
        command.environment.insert(name.into(), value.into());
        command
    };

    assert_eq!(query(&base, "address"), query(&base, "address"));
    let mut scope = Scope::default();
    scope.set_distinct_layouts(true);
    let scoped = Command { scope: Some(Arc::new(scope)), ..base.clone() };
    assert_eq!((0..12).map(|_| query(&scoped, "address").0).collect::<BTreeSet<_>>().len(), 12);

    let confinement = Arc::new(Confinement::new(directory).unwrap());
    let confined = Command { confinement: Some(confinement.clone()), ..base.clone() };
    let [inside_path, outside_path] = [directory, outside].map(|parent| parent.join("file").display().to_string());
    assert_eq!(query(&confined, &outside_path), ((!confinement.is_enforced()).to_string(), true));
    assert_eq!(query(&confined, &inside_path), ("true".into(), true));
    assert_eq!(query(&base, &outside_path), ("true".into(), true));

    assert_eq!(query(&base, "version"), ("1".into(), true));
    build_library(directory, "2");
    assert_eq!(query(&base, "version"), ("2".into(), true));
    build_library(override_directory, "3");
    assert_eq!(query(&base, "version"), ("3".into(), true));

    // The library's constructor opens this file, which a fork would not repeat.
    assert_eq!(query(&with_variable("CONFIG_FILE", &directory.join("file")), "version"), ("3".into(), false));
}

#[test]
#[ignore = "needs a C compiler with AddressSanitizer, named by ASAN_CC"]
fn sanitizer_options_apply_to_each_run() {
    let directory = tempfile::tempdir().unwrap();
    let source = "void *malloc(unsigned long); int main() { for (int i = 0; i < 9; i++) malloc(9); }";
    let flags = ["-xc", "-", "-w", "-fsanitize=address", "-Wl,-rpath,/libLLVM", "-o", "leak"];
    duct::cmd(std::env::var("ASAN_CC").unwrap(), flags).stdin_bytes(source).dir(directory.path()).run().unwrap();
    let launcher = Launcher::new(Start::Warm);
    let statuses = ["detect_leaks=0", "detect_leaks=1:exitcode=23"].map(|options| {
        let environment = [("ASAN_OPTIONS".into(), options.into())].into();
        launcher.run(&Command { environment, ..Command::new(directory.path().join("leak")) }).status
    });
    assert_eq!(statuses, [Status::Exited(0), Status::Exited(23)]);
}
