//! Suites with a `lit.cfg.py`, whose verdicts must be those of the lit that `DRIVECHECK_LIT` names.

use crate::project::{Project, assert_output};

const CONFIG: &str =
    "import lit.formats\nconfig.name = 's'\nconfig.suffixes = ['.t']\nconfig.test_format = lit.formats.ShTest()\n";

fn get_lit() -> String {
    std::env::var("DRIVECHECK_LIT").expect("DRIVECHECK_LIT names lit")
}

/// Each test of `tests` has a name that starts with its expected result code.
fn create_suite(extra_config: &str, tests: &[(&str, &str)]) -> Project {
    // lit does not quote the paths that it substitutes, so this directory's name has no space.
    let project = Project(tempfile::tempdir().unwrap());
    project.write("s/lit.cfg.py", &format!("{CONFIG}{extra_config}"));
    for (index, (code, text)) in tests.iter().enumerate() {
        project.write(&format!("s/{code}-{index}.t"), &format!("{text}\n"));
    }
    project
}

/// Runs both programs, checks that they print the same summary, and returns drivecheck's output.
#[track_caller]
fn compare_with_lit(project: &Project, flags: &str) -> String {
    let flags = format!("--show-pass --show-unsupported --show-xfail --show-skipped {flags}");
    let lit = duct::cmd(get_lit(), shlex::split(&flags).unwrap()).dir(project.0.path());
    let expected = lit.stderr_to_stdout().stdout_capture().unchecked().run().unwrap();
    let actual = project.command(&format!("lit --lit {} {flags}", get_lit())).run().unwrap();
    let [expected_text, actual_text] =
        [&expected, &actual].map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let get_summary = |text: &str| -> Vec<String> {
        let lines = text.lines().skip_while(|line| !line.contains(" Tests ("));
        lines.filter(|line| line.starts_with("  ") || line.contains("Tests")).map(Into::into).collect()
    };
    assert_eq!(get_summary(&actual_text), get_summary(&expected_text), "{actual_text}");
    assert!(!get_summary(&actual_text).is_empty());
    assert_output(&actual, expected.status.code().unwrap(), &[]);
    actual_text
}

#[track_caller]
fn check_verdicts(extra_config: &str, tests: &[(&str, &str)]) {
    let output = compare_with_lit(&create_suite(extra_config, tests), "-j4 s");
    for (index, (code, text)) in tests.iter().enumerate() {
        assert!(output.contains(&format!("\n{code}: s :: {code}-{index}.t")), "{text}\n{output}");
    }
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT"]
fn shell_constructs_get_lit_verdicts() {
    check_verdicts(
        r#"config.substitutions += [('%unquote', r'''sed -E 's/"(.*)"/\1/' '''), (r'%word\b', r'a\\nb')]"#,
        &[
            ("FAIL", "RUN: echo '\"x\"' | %unquote | not grep x"),
            ("PASS", "RUN: test %word = 'a\\nb'"),
            ("FAIL", "RUN: echo 'a;' > %t.a && echo 'b;' > %t.b && diff -I ';' %t.a %t.b"),
            ("PASS", "RUN: echo a > %t.a && echo b > %t.b && not diff %t.a %t.b | grep '^! a'"),
            ("PASS", "RUN: mkdir -p %t && mkdir %t"),
            ("PASS", "RUN: printf 'a\\r\\n' > %t && cat %t | cmp - %t"),
            ("PASS", "RUN: printenv LIT_CURRENT_TESTCASE | grep 's :: PASS'"),
            ("PASS", "RUN: printenv TMPDIR | grep lit-tmp-"),
            ("PASS", "RUN: sh -c '(sleep 0.2; echo late > %t) &'\nRUN: grep late %t"),
            ("PASS", "RUN: seq 200000 | head -n 1"),
            ("PASS", "RUN: echo -e 'a\\tb' | grep -c b"),
            ("PASS", "RUN: cd %t.absent"),
            ("FAIL", "RUN: export A=1 B=2"),
            ("FAIL", "RUN: env A=1 echo a"),
            ("FAIL", "RUN: cat -n %s"),
            ("FAIL", "RUN: echo a | mkdir -p %t"),
            ("FAIL", "RUN: true 1> %t"),
            ("UNRESOLVED", "XFAIL: *\nRUN: sort < %t.absent"),
            ("UNRESOLVED", "REQUIRES: clang>=17\nRUN: true"),
        ],
    );
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT"]
fn external_shell_gets_lit_verdicts() {
    let long_script = format!("RUN: true {}\n", "x".repeat(1000)).repeat(140);
    check_verdicts(
        "config.test_format.execute_external = True",
        &[
            ("FAIL", "RUN: true # comment"),
            ("FAIL", "RUN: echo a > %t\nRUN: test %{readfile:%t} != a"),
            ("PASS", &long_script),
        ],
    );
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT"]
fn configuration_attributes_are_honored() {
    check_verdicts(
        "config.available_features = {'gpu-a', 'other'}\nconfig.limit_to_features = {'gpu-a'}",
        &[("FAIL", "REQUIRES: gpu-{{.*}}\nRUN: false"), ("UNSUPPORTED", "REQUIRES: gpu-a || other\nRUN: false")],
    );
    let exclusive = ("PASS", "RUN: sh -c 'mkdir lock && sleep 0.05 && rmdir lock'");
    check_verdicts("lit_config.parallelism_groups['one'] = 1\nconfig.parallelism_group = 'one'", &[exclusive; 5]);
    check_verdicts(
        "import atexit, os, resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (333, 333))\n\
         open('s/server', 'w').close()\natexit.register(os.remove, 's/server')",
        &[("PASS", "RUN: test -f %S/server"), ("PASS", "RUN: sh -c 'ulimit -n' | grep 333")],
    );
    check_verdicts(
        "import lit.TestRunner\nlit.TestRunner.getDefaultSubstitutions = lambda *_, **__: [('true', 'false')]",
        &[("FAIL", "RUN: true")],
    );
    let project = create_suite("lit_config.warning('from the configuration')", &[("PASS", "RUN: true")]);
    let output = compare_with_lit(&project, "s s/absent.t");
    assert!(["from the configuration", "contained no tests", "2 warning(s)"].iter().all(|text| output.contains(text)));
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT"]
fn two_build_directories_both_run_a_source_suite() {
    let project = create_suite("", &[("a", "RUN: %tool")]);
    for (build, tool) in [("one", "true"), ("two", "false")] {
        let paths = "config.test_source_root = os.path.abspath('s')\nconfig.test_exec_root = os.path.dirname(__file__)";
        project.write(
            &format!("{build}/lit.site.cfg.py"),
            &format!("{CONFIG}{paths}\nconfig.substitutions = [('%tool', '{tool}')]"),
        );
    }
    assert!(compare_with_lit(&project, "one two").contains("Failed: 1"));
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT, and GoogleTest for `c++`"]
fn shtest_and_googletest_share_one_report() {
    let project = create_suite("", &[("PASS", "RUN: true"), ("FAIL", "RUN: false")]);
    project.write(
        "s/unit/lit.cfg.py",
        "import lit.formats\nconfig.name = 'unit'\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')",
    );
    project.write(
        "unit.cpp",
        "#include <gtest/gtest.h>\nTEST(Sum, Passes) { EXPECT_EQ(2, 1 + 1); }\nTEST(Sum, Fails) { EXPECT_EQ(3, 1 + 1); }\n\
         TEST(Sum, Skips) { GTEST_SKIP(); }\nTEST(Sum, DISABLED_Never) {}",
    );
    duct::cmd!("c++", "unit.cpp", "-lgtest_main", "-lgtest", "-o", "s/unit/SumTests")
        .dir(project.0.path())
        .run()
        .unwrap();
    assert!(compare_with_lit(&project, "s").contains("unit :: ./SumTests/Sum/Fails"));
    compare_with_lit(&project, "--no-gtest-sharding s");
    compare_with_lit(&project, "--filter PASS s");
}

#[test]
#[ignore = "needs lit 23, named by DRIVECHECK_LIT, and a dynamically linked clang, named by DRIVECHECK_CLANG"]
fn compared_runs_have_distinct_address_layouts() {
    let dump = format!("{} -Xclang -ast-dump -fsyntax-only -xc /dev/null", std::env::var("DRIVECHECK_CLANG").unwrap());
    let write_dumps = format!("RUN: {dump} > %t.a\nRUN: {dump} > %t.b\nRUN:");
    let capture_address = "CHECK: TranslationUnitDecl [[ADDRESS:0x[0-9a-f]+]]\nCHECK: TranslationUnitDecl [[ADDRESS]]";
    check_verdicts(
        "config.environment['PATH'] = os.path.abspath('tools') + ':' + config.environment['PATH']\nos.makedirs('tools', exist_ok=True)\n\
         os.path.lexists('tools/FileCheck') or os.symlink('PROGRAM', 'tools/FileCheck')"
            .replace("PROGRAM", crate::project::PROGRAM)
            .as_str(),
        &[
            ("FAIL", &format!("{write_dumps} diff %t.a %t.b")),
            ("FAIL", &format!("{write_dumps} cmp %t.a %t.b")),
            ("FAIL", &format!("{write_dumps} cat %t.a %t.b | FileCheck %s\n{capture_address}")),
            ("FAIL", &format!("RUN: {dump} > %t\nRUN: {dump} >> %t\nRUN: FileCheck %s < %t\n{capture_address}")),
        ],
    );
}
