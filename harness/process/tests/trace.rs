//! Traces of path accesses and of executions.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use drivecheck_process::{Command, Launcher, Start, Status};

fn create_shell_command(script: &str, directory: &Path) -> Command {
    Command {
        args: vec!["-c".into(), script.into()],
        environment: [("PATH".into(), std::env::var_os("PATH").unwrap())].into(),
        working_directory: Some(directory.into()),
        ..Command::new("sh")
    }
}

fn write_executable(path: &Path, contents: &[u8]) {
    // A child process writes it: another test's fork could inherit our descriptor, and `exec` would then fail.
    duct::cmd!("tee", path).stdin_bytes(contents).stdout_null().run().unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn probes_include_descendants_and_existence() {
    let command = create_shell_command("cat /dev/null; cat /no/such/file; exit 4", "/".as_ref());
    let trace = Launcher::new(Start::Cold).trace(&command).unwrap();
    let existed = |path: &str| trace.probes.iter().find(|probe| probe.path.as_os_str() == path).map(|p| p.existed);
    assert_eq!(trace.outcome.status, Status::Exited(4));
    assert_eq!((existed("/dev/null"), existed("/no/such/file")), (Some(true), Some(false)));
    let executions = trace.probes.iter().filter(|probe| probe.call == "execve" && probe.existed);
    assert_eq!(executions.filter(|probe| probe.path.ends_with("cat")).count(), 2);
}

#[test]
fn probe_relative_to_a_descriptor_has_the_full_path() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().canonicalize().unwrap().join("outer/inner/file");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, "").unwrap();
    // `du` walks the tree with `openat` and `fstatat`.
    let trace = Launcher::new(Start::Cold).trace(&create_shell_command("du outer", directory.path())).unwrap();
    assert!(trace.probes.iter().any(|probe| probe.path == file), "{:?}", trace.probes);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn probes_of_a_32_bit_program_are_refused() {
    const BASE: u32 = 0x0804_8000;
    let elf_header = [0x464c_457f, 0x01_0101, 0, 0, 0x03_0002, 1, BASE + 84, 52, 0, 0, 0x20_0034, 1, 0];
    let program_header = [1, 0, BASE, BASE, 93, 93, 5, 0x1000];
    let exit_code = [0xb8, 1, 0, 0, 0, 0x31, 0xdb, 0xcd, 0x80];
    let image = elf_header.into_iter().chain(program_header).flat_map(u32::to_le_bytes).chain(exit_code);
    let directory = tempfile::tempdir().unwrap();
    let command = Command::new(directory.path().join("i386"));
    write_executable(&command.program, &image.collect::<Vec<_>>());
    let launcher = Launcher::new(Start::Cold);
    if launcher.run(&command).status != Status::Exited(0) {
        return eprintln!("this kernel does not run i386 programs");
    }
    assert!(launcher.trace(&command).unwrap_err().to_string().contains("32-bit"));
}

#[test]
fn executions_have_arguments_context_and_parent() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path().canonicalize().unwrap();
    fs::create_dir(root.join("sub")).unwrap();
    write_executable(&root.join("sub/wrapper"), b"#!/bin/sh -e\nexec cat /dev/null\n");
    let script = "./missing; (cd sub && NAME=a=b ./wrapper 'a b' '' && :); ls -d /; exit 3";
    let trace = Launcher::new(Start::Cold).trace_executions(&create_shell_command(script, &root)).unwrap();
    assert_eq!((trace.outcome.status, &trace.outcome.stdout[..]), (Status::Exited(3), &b"/\n"[..]));
    let [shell, wrapper, cat, ls] = &trace.executions[..] else { panic!("{:#?}", trace.executions) };
    assert_eq!([shell, wrapper, cat, ls].map(|execution| execution.parent_index), [None, Some(0), Some(1), Some(0)]);
    assert_eq!((&wrapper.program, &wrapper.working_directory), (&root.join("sub/wrapper"), &root.join("sub")));
    assert_eq!(wrapper.argv, ["./wrapper", "a b", ""]);
    assert_eq!(wrapper.environment[std::ffi::OsStr::new("NAME")], "a=b");
    assert_eq!(cat.argv, ["cat", "/dev/null"]);
    assert!(cat.program.is_absolute() && cat.process_id == wrapper.process_id && ls.process_id != cat.process_id);
}

#[test]
fn foreground_callback_runs_before_the_program() {
    let directory = tempfile::tempdir().unwrap();
    let script = "echo contents > args.rsp; rm args.rsp; kill -34 $$";
    let mut contents = None;
    let command = create_shell_command(script, directory.path());
    let status = Launcher::new(Start::Cold).trace_executions_in_foreground(&command, |execution| {
        if execution.program.ends_with("rm") {
            contents = fs::read_to_string(execution.working_directory.join(&execution.argv[1])).ok();
        }
    });
    assert_eq!((status.unwrap(), contents.as_deref()), (Status::Signalled(34), Some("contents\n")));
}

#[test]
fn foreground_trace_leaves_a_daemon_running() {
    let directory = tempfile::tempdir().unwrap();
    let script = "mkfifo ready request reply; (echo > ready; cat request > reply) & cat ready > /dev/null";
    let launcher = Launcher::new(Start::Cold);
    let status = launcher.trace_executions_in_foreground(&create_shell_command(script, directory.path()), drop);
    assert_eq!(status.unwrap(), Status::Exited(0));
    let client = create_shell_command("echo alive > request & cat reply", directory.path());
    assert_eq!(
        launcher.run(&Command { timeout: Some(std::time::Duration::from_secs(60)), ..client }).stdout,
        b"alive\n"
    );
}
