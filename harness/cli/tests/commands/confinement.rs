//! Planning changes no file of the user's, and runs nothing that a database names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::evidence::{PLANNING_COMMANDS, create_project};
use crate::project::{Project, REFCC, format_database};

fn read_tree(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read_entry = |entry: std::io::Result<std::fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => read_tree(&path).into_iter().chain([(path, Vec::new())]).collect(),
        path => vec![(path.clone(), std::fs::read(path).unwrap())],
    };
    directory.read_dir().unwrap().flat_map(read_entry).collect()
}

#[test]
fn a_driver_cannot_change_the_project() {
    let project = create_project();
    ["written", "deleted", "renamed", "truncated"].iter().for_each(|name| project.write(&format!("tree/{name}"), name));
    let tree = project.0.path().join("tree");
    let actions = "echo x >>written; rm deleted; mv renamed moved; true >truncated; mkdir made; ln -s written link";
    project.write(
        "destructive",
        &format!("(cd '{}' && {{ {actions}; }}) 2>/dev/null\nexec '{REFCC}' \"$@\"", tree.display()),
    );
    let expected = read_tree(&tree);
    let others = [
        "probes --driver DRIVER -- -c x.c",
        "diff DRIVER DRIVER --deep --cold -- -c x.c",
        "explain --driver DRIVER -- -c x.c",
    ];
    for command in PLANNING_COMMANDS.iter().chain(&others) {
        let output = project.command(&command.replace("DRIVER", "'sh destructive'")).run().unwrap();
        assert!(!String::from_utf8_lossy(&output.stdout).contains("Usage:"), "`{command}` is not a valid command");
        assert_eq!(read_tree(&tree), expected, "after `{command}`");
    }
    duct::cmd!("sh", "destructive", "--version").dir(project.0.path()).stdout_null().run().unwrap();
    assert_ne!(read_tree(&tree), expected, "the driver does change the tree when it is not confined");
}

#[test]
fn a_wrapper_that_writes_its_output_still_works() {
    let script = format!(
        "for arg; do [ \"$last\" = -o ] && {{ echo stale >\"$arg\" || exit 1; }}; last=$arg; done\nexec '{REFCC}' \"$@\""
    );
    let project = Project::with(&[("cache", &script), ("out/a.o", "current"), ("a.c", "")]);
    project.check("diff reference 'sh cache' -- -g -gsplit-dwarf --coverage -c a.c -o out/a.o", 0, &["No change"]);
    assert_eq!(project.read("out/a.o"), "current");
}

#[test]
fn a_command_that_would_run_a_tool_of_its_own_is_not_compared() {
    let project = Project::with(&[(
        "db.json",
        &format_database(&["clang -c k.hip --offload-arch=native --amdgpu-arch-tool=./tool"]),
    )]);
    project.check("diff reference reference --compile-commands db.json", 2, &["would run a GPU detection tool"]);
}

#[test]
fn no_report_shows_the_value_of_a_macro() {
    let project = Project::with(&[
        ("new", &format!("case \"$*\" in *KEY*) set -- \"$@\" -fno-addrsig; esac; exec '{REFCC}' \"$@\"")),
        ("db.json", &format_database(&["cc -c a.c -Wp,-DKEY=secret -DOTHER=secret -Xclang -D -Xclang THIRD=secret"])),
    ]);
    for format in ["terminal", "json", "html", "markdown", "junit"] {
        let report = project
            .command(&format!("diff reference 'sh new' --compile-commands db.json -v --format {format}"))
            .read()
            .unwrap();
        assert!(report.contains("-faddrsig") && !report.contains("secret"), "{report}");
    }
}
