//! `diff` on real releases and real build tools. `cargo xtask toolchains 19 22 23` installs the compilers.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::project::{Project, assert_output, format_database, get_clang};

const SOURCE: &str = "int main(void) { return 0; }\n";

/// `19`, `22` and `23` as arguments stand for those releases.
fn expand_releases(arguments: &str) -> String {
    let expand =
        |argument: &str| if ["19", "22", "23"].contains(&argument) { get_clang(argument) } else { argument.to_owned() };
    arguments.split(' ').map(expand).collect::<Vec<_>>().join(" ")
}

fn check(project: &Project, arguments: &str, status: i32, expected: &[&str]) {
    project.check(&expand_releases(arguments), status, expected);
}

fn read_report(project: &Project, arguments: &str) -> Value {
    let arguments = expand_releases(arguments).replacen("diff ", "diff --format json ", 1);
    serde_json::from_str(&project.command(&arguments).read().unwrap()).unwrap()
}

fn list_strings(value: &Value) -> Vec<&str> {
    value.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

fn run_shell(project: &Project, script: &str) {
    duct::cmd!("sh", "-ec", script).dir(project.0.path()).env("CLANG", get_clang("22")).stdout_null().run().unwrap();
}

#[test]
#[ignore = "needs clang 19 and 22"]
fn with_its_remedies_a_release_differs_only_as_listed() {
    let (project, command) = (Project::with(&[]), "-O2 -g -fsanitize=undefined -c a.cpp");
    let report = read_report(&project, &format!("diff 19 22 -- {command}"));
    let flags = list_strings(&report["remedies"]["compile"]);
    assert!(flags.contains(&"-fsanitize=vptr"), "{flags:?}");
    let remedied = read_report(&project, &format!("diff 19 '{} {}' -- {command}", get_clang("22"), flags.join(" ")));
    let changes = remedied["causes"].as_array().unwrap().iter().flat_map(|cause| cause["changes"].as_array().unwrap());
    let mut remaining: Vec<_> = changes.map(|change| change["title"].as_str().unwrap()).collect();
    let mut expected = list_strings(&report["remedies"]["not_restorable"]);
    remaining.sort_unstable();
    expected.sort_unstable();
    assert_eq!(remaining, expected);
}

#[test]
#[ignore = "needs clang 19 and 22"]
fn a_build_that_breaks_without_a_change_of_plan_is_reported() {
    let project = Project::with(&[]);
    check(
        &project,
        "diff 19 22 -- -Werror -Wno-enum-constexpr-conversion -c a.cpp",
        1,
        &["new error: `unknown warning option '-Wno-enum-constexpr-conversion'"],
    );
    check(
        &project,
        "diff 19 22 --deep -v -- -c a.c",
        1,
        &["`-Wincompatible-pointer-types` is now an error", "-Wno-error=incompatible-pointer-types"],
    );
}

#[test]
#[ignore = "needs clang 19 and 22, CMake, Meson, Ninja and make"]
fn each_kind_of_build_gives_its_links() {
    let project = Project::with(&[
        ("main.c", SOURCE),
        ("sub/part.c", "int part;\n"),
        (
            "sub/CMakeLists.txt",
            "add_library(part SHARED part.c)\ntarget_compile_definitions(part PRIVATE \"TEXT=\\\"a b$\\\"\")\n",
        ),
        (
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_subdirectory(sub)\nadd_executable(app main.c)\ntarget_link_libraries(app part)\n",
        ),
        (
            "meson.build",
            "project('p', 'c')\nexecutable('app', 'main.c', link_with: shared_library('part', 'sub/part.c'))\n",
        ),
        ("Makefile", "app: main.o libpart.so\n\t$(CC) $^ -o $@\nlibpart.so: sub/part.o\n\t$(CC) -shared $^ -o $@\n"),
    ]);
    run_shell(&project, "cmake -G Ninja -B ninja; cmake -G 'Unix Makefiles' -B makefiles; meson setup meson");
    project.check("record --out make.json -- make -s", 0, &[]);
    for input in ["--build ninja", "--build makefiles", "--build meson", "--compile-commands make.json"] {
        let report =
            read_report(&project, &format!("diff 22 '{} -Qunused-arguments -Wl,-z,now' {input}", get_clang("22")));
        let counts = ["changed", "same", "links", "not_compared"].map(|key| report["counts"][key].as_u64().unwrap());
        assert_eq!(counts, [2, 2, 2, 0], "{input}: {report:#}");
    }
    assert!(!project.0.path().join("ninja/app").exists());
}

#[test]
#[ignore = "needs clang 22 and ccache"]
fn no_file_of_the_user_changes() {
    let project = Project::with(&[("a.c", SOURCE), ("a.o", "object"), ("frag.json", "fragment")]);
    for _ in 0..2 {
        check(&project, &format!("diff 22 'ccache {}' -- -c a.c -o a.o", get_clang("22")), 0, &["No change"]);
    }
    check(&project, "diff 22 22 -- --driver-mode=cl /clang:-MJfrag.json /c a.c", 0, &[]);
    assert_eq!([project.read("a.o"), project.read("frag.json")], ["object", "fragment"]);
}

#[test]
#[ignore = "needs clang 22 and a C compiler"]
fn nothing_that_a_database_names_is_run_or_loaded() {
    // A confined process cannot leave a file as proof, so the plugin and the tool make the run fail instead.
    let project = Project::with(&[
        ("plugin.c", "#include <stdlib.h>\n__attribute__((constructor)) static void load(void) { abort(); }\n"),
        ("plugin.cfg", "-O2 -fplugin=<CFGDIR>/plugin.so\n"),
        ("defaults/clang.cfg", "-fplugin=<CFGDIR>/../plugin.so\n"),
        (
            "named.json",
            &format_database(&["clang --config=./plugin.cfg -c a.c", "LD_PRELOAD=./plugin.so clang -c a.c"]),
        ),
    ]);
    run_shell(&project, "cc -shared -fPIC plugin.c -o plugin.so");
    check(&project, "diff 22 22 --deep --compile-commands named.json", 0, &["compared in 2 configurations"]);
    let driver = format!("'{} \"--config-user-dir={}/defaults\"'", get_clang("22"), project.0.path().display());
    project.check(&format!("diff {driver} {driver} --deep -- -c a.c"), 2, &["would load a plugin"]);
}

#[test]
#[ignore = "needs clang 22 and a C compiler"]
fn a_wrapper_beside_clang_is_not_sampled() {
    let wrapper = "#include <string.h>\n#include <unistd.h>\nint main(int count, char **args) { char *all[64] = {0};\n\
        memcpy(all, args, count * sizeof *args); for (int i = 0; i < count; i++) if (strstr(args[i], \"third.c\")) all[count] = \"-O1\";\n\
        all[count + !!all[count]] = \"-no-canonical-prefixes\"; return execv(CLANG, all); }\n";
    let project = Project::with(&[
        ("wrapper.c", wrapper),
        ("db.json", &format_database(&["cc -c first.c", "cc -c second.c", "cc -c third.c"])),
    ]);
    run_shell(&project, "mkdir bin; cc \"-DCLANG=\\\"$CLANG\\\"\" wrapper.c -o bin/clang");
    check(&project, "diff 22 bin/clang --plan-only --compile-commands db.json", 1, &["`-O1` is new, 1 command"]);
    check(&project, "diff 22 22 --compile-commands db.json", 0, &["Not planned: 1 command"]);
}

#[test]
#[ignore = "needs clang 22"]
fn the_order_of_a_wrappers_flag_counts() {
    let project = Project::with(&[]);
    for (flag, command) in [("-Wl,-z,noexecstack", "-Wl,-z,execstack a.c"), ("-mno-avx", "-mavx2 -c a.c")] {
        for (name, arguments) in [("before", format!("{flag} \"$@\"")), ("after", format!("\"$@\" {flag}"))] {
            project.write(name, &format!("#!/bin/sh\nexec {} {arguments}\n", get_clang("22")));
            std::fs::set_permissions(project.0.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
        }
        project.check(&format!("diff ./before ./after -- {command}"), 1, &["now comes before"]);
    }
    check(&project, &format!("diff 22 '{} -fno-integrated-cc1' -- -c a.c", get_clang("22")), 1, &["separate process"]);
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn the_host_link_is_paired_with_the_host_link() {
    let output = Project::with(&[])
        .command(&expand_releases("diff 22 23 -v -- --offload-arch=gfx90a -nogpulib -nogpuinc a.hip"))
        .run()
        .unwrap();
    assert_output(&output, 1, &["the offloading pipeline", "--no-offload-new-driver"]);
    assert!(!String::from_utf8_lossy(&output.stdout).contains("`-lc` is gone"));
}

#[test]
#[ignore = "needs clang 22"]
fn the_device_link_inside_the_linker_wrapper_is_compared() {
    let script = format!(
        "case \"$*\" in *--no-default-config*) set -- \"$@\" -Wl,--gc-sections; esac; exec {} \"$@\"",
        get_clang("22")
    );
    let command = "--offload-new-driver --offload-arch=gfx90a -nogpulib -nogpuinc -c a.hip";
    check(
        &Project::with(&[("new", &script)]),
        &format!("diff 22 'sh new' -- {command}"),
        1,
        &["`--gc-sections` is new (device link (gfx90a))"],
    );
}

#[test]
#[ignore = "needs clang 19, 22 and 23"]
fn bisect_reports_every_step_and_a_new_error_first() {
    let report = Project::with(&[])
        .command(&expand_releases("bisect 19 22 23 -- --target=wasm32-wasi -Werror -fsyntax-only a.c"))
        .read()
        .unwrap();
    let first_cause = report.lines().skip_while(|line| !line.starts_with("Impact")).nth(1).unwrap();
    assert!(first_cause.contains("new error") && first_cause.contains(&get_clang("22")), "{report}");
    assert!(report.contains(&get_clang("23")), "{report}");
}

#[test]
#[ignore = "needs clang 22"]
fn a_release_equals_itself_on_the_corpus() {
    check(&Project::with(&[]), "diff 22 22 --corpus", 0, &["No change"]);
}
