//! No command is clean unless it checked something.

use crate::project::{Project, REFCC, assert_output, format_database};

/// Every command that runs a driver. `DRIVER` stands for its quoted name.
pub const PLANNING_COMMANDS: [&str; 16] = [
    "diff DRIVER DRIVER -- -c x.c -o x.o",
    "diff DRIVER DRIVER -- x.c -o app",
    "diff reference DRIVER -- x.c",
    "diff DRIVER DRIVER -- --version",
    "diff DRIVER DRIVER --compile-commands db.json",
    "diff DRIVER DRIVER --corpus --shard 1/40",
    "diff reference DRIVER --write-waivers accepted.toml -- -c x.c",
    "bisect DRIVER DRIVER -- -c x.c",
    "bisect DRIVER DRIVER --test t.c",
    "conformance --driver DRIVER --filter ^cuda/errors",
    "laws lazy --quick --driver DRIVER",
    "fuzz triples --cases 8 --driver DRIVER --out out/findings",
    "golden check --driver DRIVER suite/golden",
    "golden bless --driver DRIVER suite/golden",
    "init out/suite --topic starter --driver DRIVER",
    "profile DRIVER",
];

pub fn create_project() -> Project {
    let project = Project::with(&[
        ("x.c", "int x;"),
        ("t.c", "// RUN: %clang -### -c %s\n"),
        ("db.json", &format_database(&["cc -c x.c -o x.o", "cc x.o -o app"])),
        ("working", &format!("exec '{REFCC}' \"$@\"")),
        ("suite/golden/topic/commands.toml", "version = 1\n[commands]\ncompile = '--target=x86_64-linux-gnu -c a.c'\n"),
    ]);
    project.check("golden bless --driver 'sh working' suite/golden", 0, &[]);
    project
}

#[test]
fn no_command_is_clean_on_a_broken_driver() {
    let drivers = [
        ("silent", "true".to_owned()),
        ("text", "echo 'clang version 22.1.0'; echo 'Target: x86_64-linux-gnu' >&2".into()),
        ("error", "echo 'clang: error: no license' >&2; exit 1".into()),
        ("error-with-status-0", "echo 'clang: error: no license' >&2".into()),
        ("failing", format!("'{REFCC}' \"$@\"; exit 1")),
        ("truncated", format!("'{REFCC}' \"$@\" 2>&1 | head -c 400 >&2")),
        ("without-input", format!("'{REFCC}' \"$@\" 2>&1 | sed 's/ \"-x\" .*//' >&2")),
    ];
    let project = create_project();
    for (name, script) in drivers {
        project.write(name, &script);
        for command in PLANNING_COMMANDS.iter().chain(&["probes --driver DRIVER -- -c x.c"]) {
            let output = project.command(&command.replace("DRIVER", &format!("'sh {name}'"))).run().unwrap();
            let text = String::from_utf8_lossy(&output.stdout);
            assert!(matches!(output.status.code(), Some(1 | 2)), "`{command}` on the {name} driver:\n{text}");
        }
    }
}

#[test]
fn a_plan_that_lacks_its_link_is_not_compared() {
    let project = Project::with(&[("half", &format!("'{REFCC}' \"$@\" 2>&1 | grep -v 'ld\"' >&2"))]);
    project.check("diff 'sh half' 'sh half' -- --target=x86_64-linux-gnu x.c", 2, &["jobs are missing"]);
}

#[test]
fn a_command_that_both_drivers_reject_is_not_compared() {
    let project = Project::with(&[]);
    project.check("diff reference reference -- -fsanitize=undefined -c", 2, &["no input files"]);
    project.check(
        "diff reference reference -- --target=x86_64-linux-gnu -mhard-float -c a.c",
        2,
        &["unsupported option '-mhard-float'"],
    );
    project.check("diff reference reference -- -fno-such-flag -c a.c", 2, &["unknown argument"]);
}

#[test]
fn an_entry_whose_command_does_not_read_its_file_is_not_compared() {
    let entry = |file| format!(r#"{{"directory": ".", "file": "{file}", "command": "cc -c a.c"}}"#);
    let project = Project::with(&[("db.json", &format!("[{0}, {0}, {1}]", entry("a.c"), entry("b.c")))]);
    project.check(
        "diff reference reference --compile-commands db.json",
        2,
        &["no job reads the entry's `file`", "b.c (entry 3)"],
    );
}

#[test]
fn entries_that_run_no_compiler_are_counted_and_prove_nothing() {
    let project = Project::with(&[
        ("tools.json", &format_database(&["ln -s a b", "ninja -t clean"])),
        ("mixed.json", &format_database(&["ln -s a b", ": && cc a.o -o a && :"])),
    ]);
    project.check("diff reference reference --compile-commands tools.json", 2, &["not compiler commands: 2 commands"]);
    project.check("diff reference reference --compile-commands mixed.json", 0, &["No change in 1 command"]);
}

#[test]
fn a_waiver_does_not_make_a_dead_driver_clean() {
    let waiver =
        "version = 1\n[[waiver]]\ncheck = 'diff'\nmatch = 'the driver now *'\nreleases = 'all'\nreason = 'r'\n";
    Project::with(&[("drivecheck-waivers.toml", waiver)]).check(
        "diff reference true -- -c x.c",
        2,
        &["printed nothing"],
    );
}

#[test]
fn the_plans_of_gcc_are_not_compared() {
    let project =
        Project::with(&[("gcc", "printf 'COLLECT_GCC=gcc\\n /usr/lib/cc1 -quiet a.c -o /tmp/cc%s.s\\n' $$ >&2")]);
    project.check("diff 'sh gcc' 'sh gcc' -- -c a.c", 2, &["is GCC, whose plans are not clang's"]);
    project.check("diff 'sh gcc' reference -- -c a.c", 2, &["is GCC"]);
}

#[test]
fn one_entry_that_is_not_utf8_does_not_stop_the_others() {
    let project = Project::with(&[]);
    let database = format_database(&["cc -c a.c", "cc -c caf?.c", r"cc -c \udce9.c"]);
    let bytes: Vec<_> = database.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect();
    std::fs::write(project.0.path().join("db.json"), bytes).unwrap();
    project.check(
        "diff reference reference --compile-commands db.json",
        2,
        &["not UTF-8", "No change in 1 command; 2 could not"],
    );
}

#[test]
fn an_unusable_temporary_directory_is_named() {
    let project = Project::with(&[("100%/file", "")]);
    let run = |temp_dir: std::path::PathBuf| {
        let command =
            duct::cmd!(crate::project::PROGRAM, "diff", "reference", "reference", "--", "x.c").dir(project.0.path());
        command.env("TMPDIR", temp_dir).stderr_to_stdout().stdout_capture().unchecked().run().unwrap()
    };
    assert_output(&run(project.0.path().join("100%")), 2, &["TMPDIR", "`%`"]);
    assert_output(&run(project.0.path().join("absent")), 2, &["TMPDIR", "absent"]);
    assert_output(&run("".into()), 0, &["No change"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces"]
fn a_temporary_directory_that_forbids_execution_is_named() {
    let project = Project::with(&[("temp/file", "")]);
    let script =
        "mount -t tmpfs -o noexec tmpfs temp && TMPDIR=$PWD/temp \"$0\" conformance --only goldens --filter ^cuda";
    let command = duct::cmd!("unshare", "-rm", "sh", "-c", script, crate::project::PROGRAM).dir(project.0.path());
    assert_output(&command.stderr_to_stdout().stdout_capture().unchecked().run().unwrap(), 2, &["noexec"]);
}
