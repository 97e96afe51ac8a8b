//! Each rule that folds a reordering or a repetition, on the clang and lld of `cargo xtask toolchains 22` and on GNU ld.

use std::collections::BTreeSet;
use std::path::Path;

use drivecheck_compare::compare;
use drivecheck_compare::ordering::{FRONTEND_GROUPS, FRONTEND_SEARCHES, LINKER_GROUPS};
use plan::Plan;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.toolchains/22/bin");

/// Asserts that the comparison folds the two lines, and that `observe` gives the same result for both.
#[track_caller]
fn check_fold(program: &str, before: &str, after: &str, observe: impl Fn(&str) -> Vec<u8>) {
    let [old, new] = [before, after].map(|line| Plan::parse("", &format!(" \"{program}\" {line}\n"), 0));
    assert!(compare(&old, &new).keys().all(|change| !change.is_finding()), "no rule folds `{before}` and `{after}`");
    assert!(observe(before) == observe(after), "`{before}` and `{after}` give different results");
}

fn run_tool(program: &str, line: &str, directory: &Path) -> Vec<u8> {
    let output = duct::cmd(program, line.split_whitespace())
        .dir(directory)
        .stderr_to_stdout()
        .stdout_capture()
        .unchecked()
        .run()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stdout));
    output.stdout
}

fn run_frontend(line: &str, directory: &Path) -> Vec<u8> {
    run_tool(&format!("{TOOLS}/clang"), line, directory)
}

#[test]
#[ignore = "needs clang 22"]
fn a_frontend_group_commutes_with_all_other_arguments() {
    let directory = tempfile::tempdir().unwrap();
    // The frontend prints the arguments that it regenerates from its parsed settings.
    let print_settings = |line: &str| {
        run_frontend(&format!("{line} -MT a -Rround-trip-cc1-args -round-trip-args -x c++ /dev/null"), directory.path())
    };
    let ungrouped = "-std=c++20 -fwrapv -ffast-math -flto=thin -fno-builtin -fno-inline -Wall -DA -Ia -fsanitize=null -target-feature +avx -mllvm -debug-pass=Disabled";
    for (index, samples) in FRONTEND_GROUPS.iter().enumerate() {
        let others =
            FRONTEND_GROUPS.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, samples)| samples[0]);
        let others = others.chain([ungrouped]).collect::<Vec<_>>().join(" ");
        for sample in *samples {
            check_fold(
                "clang",
                &format!("-cc1 {sample} {others} -w"),
                &format!("-cc1 {sample} {others} {sample} -w"),
                print_settings,
            );
            check_fold(
                "clang",
                &format!("-cc1 {sample} {others} -w"),
                &format!("-cc1 {others} {sample} -w"),
                print_settings,
            );
        }
    }
}

#[test]
#[ignore = "needs clang 22"]
fn search_lists_macros_and_warnings_commute_with_each_other() {
    let directory = tempfile::tempdir().unwrap();
    let options: BTreeSet<_> = FRONTEND_SEARCHES.iter().map(|(_, list)| *list).collect();
    let mut arguments: Vec<_> = options.iter().map(|option| format!("{option} dir{option}")).collect();
    options.iter().for_each(|option| std::fs::create_dir(directory.path().join(format!("dir{option}"))).unwrap());
    arguments.extend(["-D A=1 -U B -D B", "-Wall -Wno-unused-variable", "-fno-builtin"].map(String::from));
    std::fs::write(directory.path().join("a.c"), "int f(void) { int unused; return A + B; }\nstatic void g(void) {}\n")
        .unwrap();
    let observe = |line: &str| {
        let output =
            String::from_utf8(run_frontend(&format!("{line} -v -emit-llvm -o - a.c"), directory.path())).unwrap();
        output.lines().filter(|line| !line.starts_with("ignoring duplicate")).collect::<String>().into()
    };
    let forward = format!("-cc1 {}", arguments.join(" "));
    arguments.reverse();
    check_fold("clang", &forward, &format!("-cc1 {}", arguments.join(" ")), observe);
    check_fold("clang", &forward, &format!("{forward} {}", arguments.join(" ")), observe);
}

#[test]
#[ignore = "needs clang 22"]
fn sanitizers_and_features_of_one_sign_commute() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("a.c"), "int f(int *p, int n) { return *p / n << n; }\n").unwrap();
    let observe = |line: &str| run_frontend(&format!("{line} -emit-llvm -o - a.c"), directory.path());
    for option in
        ["-fsanitize", "-fsanitize=null,shift-base -fsanitize-trap", "-fsanitize=null,shift-base -fsanitize-recover"]
    {
        check_fold(
            "clang",
            &format!("-cc1 {option}=null,shift-base"),
            &format!("-cc1 {option}=shift-base,null,null"),
            observe,
        );
    }
    let targets = [
        ("x86_64 -target-cpu haswell", "avx2 sse4.1 fma"),
        ("aarch64 -target-cpu cortex-a710", "sve2 neon fullfp16"),
        ("armv7 -target-cpu cortex-a15", "neon vfp4 dsp"),
        ("riscv64", "d f zicsr"),
    ];
    for ((target, features), sign) in targets.into_iter().flat_map(|target| [(target, '+'), (target, '-')]) {
        let mut features: Vec<_> =
            features.split(' ').map(|feature| format!("-target-feature {sign}{feature}")).collect();
        let forward = format!("-cc1 -triple {target} {}", features.join(" "));
        features.reverse();
        check_fold("clang", &forward, &format!("-cc1 -triple {target} {0} {0}", features.join(" ")), observe);
    }
}

#[test]
#[ignore = "needs clang 22, lld and GNU ld"]
fn a_linker_group_and_the_library_path_commute_with_all_other_arguments() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("a.c"), "int g(void); int _start(void) { return g(); }\n").unwrap();
    std::fs::write(directory.path().join("g.c"), "int g(void) { return 1; }\n").unwrap();
    run_frontend("-fPIC -c a.c g.c", directory.path());
    run_tool("ar", "rc libg.a g.o", directory.path());
    let rows: Vec<_> = LINKER_GROUPS.iter().map(|samples| samples[0]).chain(["-L. -L/"]).collect();
    for linker in ["ld", &format!("{TOOLS}/ld.lld")] {
        let link = |line: &str| {
            run_tool(linker, line, directory.path());
            std::fs::read(directory.path().join("a.out")).unwrap()
        };
        for row in &rows {
            let others = rows.iter().filter(|other| *other != row).copied().collect::<Vec<_>>().join(" ");
            let others = format!("{others} -z now --gc-sections a.o --as-needed -Bstatic -lg");
            check_fold("ld", &format!("{row} {others}"), &format!("{others} {row}"), link);
            check_fold("ld", &format!("{row} {others}"), &format!("{row} {others} {row}"), link);
        }
    }
}
