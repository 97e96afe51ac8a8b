//! Whenever a wrapper changes the bytes that a build produces, `diff` is not clean.
//!
//! `DRIVECHECK_MUTATIONS` sets the number of cases, and `DRIVECHECK_SEED` the seed.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::project::{Project, format_database, get_clang};

const COMMANDS: [&str; 3] = [
    "-O1 -O2 -g -DLEVEL=1 -ULEVEL -DLEVEL=2 -Ifirst -Isecond -mno-avx -mavx2 -fno-wrapv -fwrapv -ffast-math -fno-finite-math-only -fPIC -c main.c -o main.o",
    "-Os @flags.rsp -isystem second -I first/../second -include first/value.h -fcommon -fno-common -fstack-protector-all -ffp-contract=fast -march=nehalem -mno-sse4.2 -fsigned-char -funsigned-char -c part.c -o part.o",
    "-Wl,-z,noexecstack -Wl,-z,execstack -Wl,-z,lazy -Wl,-z,now -Wl,--as-needed -lm -Wl,--no-as-needed -no-pie -pie main.o part.o -Wl,-rpath,/a -Wl,-rpath,/b -Wl,--build-id=none -o app",
];
const OUTPUTS: [&str; 3] = ["main.o", "part.o", "app"];
const ADDED_ARGUMENTS: &str = "-O0 -O3 -g0 -gdwarf-4 -DLEVEL=3 -ULEVEL -Isecond -Ifirst -mavx -mno-avx -mavx2 -mno-sse4.1 -msse4.2 -fno-fast-math -ffinite-math-only \
    -fno-pic -fcommon -fwrapv -ftrapv -fno-addrsig -ffunction-sections -frecord-command-line -fno-ident -Wl,-z,noexecstack -Wl,-z,lazy -Wl,-z,norelro \
    -Wl,--as-needed -Wl,--no-as-needed -Wl,-rpath,/a -Wl,--build-id -Wl,--hash-style=sysv -lm -s -no-pie -static-libgcc -Wl,--gc-sections";

/// Each index selects an argument, modulo their number.
#[derive(Clone, Debug)]
enum Mutation {
    Drop(usize),
    Add(usize, &'static str),
    Move(usize, usize),
    Rewrite(usize, &'static str),
}

fn generate_mutation() -> impl Strategy<Value = Mutation> {
    let added = prop::sample::select(ADDED_ARGUMENTS.split(' ').collect::<Vec<_>>());
    let edits = prop::sample::select(vec![
        "s/[0-9]$/0/",
        "s/no-//",
        "s/^-[fm]/&no-/",
        "s/^[a-z]/.\\/&/",
        "s/first/second/",
        "s/first.\\.\\..//",
        "s/$/x/",
        "s/=.*//",
    ]);
    prop_oneof![
        (0..1000usize).prop_map(Mutation::Drop),
        (0..1000usize, added).prop_map(|(index, argument)| Mutation::Add(index, argument)),
        (0..1000usize, 0..1000usize).prop_map(|(from, to)| Mutation::Move(from, to)),
        (0..1000usize, edits).prop_map(|(index, edit)| Mutation::Rewrite(index, edit)),
    ]
}

/// The wrapper mutates the commands whose text matches `selector`, and treats `-###` like any other compile.
fn format_wrapper(mutation: &Mutation, selector: &str) -> String {
    let take =
        |index| format!("i=$(({index} % $#)); taken=${{args[i]}}; args=(\"${{args[@]:0:i}}\" \"${{args[@]:i+1}}\")");
    let insert = |index: &dyn std::fmt::Display| {
        format!("i=$(({index} % $#)); args=(\"${{args[@]:0:i}}\" \"$taken\" \"${{args[@]:i}}\")")
    };
    let edit = match mutation {
        Mutation::Drop(index) => take(index),
        Mutation::Add(index, argument) => format!("taken={argument}; {}", insert(index)),
        Mutation::Move(from, to) => format!("{}; {}", take(from), insert(to)),
        Mutation::Rewrite(index, edit) => {
            format!("{}; taken=$(sed '{edit}' <<<\"$taken\"); {}", take(index), insert(index))
        }
    };
    format!(
        "dry=; [ \"$1\" = '-###' ] && dry=$1 && shift\nargs=(\"$@\")\ncase \"$*\" in {selector}) {edit};; esac\nexec {} $dry \"${{args[@]}}\"\n",
        get_clang("22")
    )
}

fn build_program(project: &Project) -> [Option<Vec<u8>>; 3] {
    OUTPUTS.iter().for_each(|name| drop(std::fs::remove_file(project.0.path().join(name))));
    create_sources(project);
    for command in COMMANDS {
        duct::cmd("bash", ["wrapper"].into_iter().chain(command.split(' ')))
            .dir(project.0.path())
            .stdout_null()
            .stderr_null()
            .unchecked()
            .run()
            .unwrap();
    }
    let outputs = OUTPUTS.map(|name| std::fs::read(project.0.path().join(name)).ok());
    // A mutation can make a source the output.
    create_sources(project);
    outputs
}

fn create_sources(project: &Project) {
    project.write("main.c", "#include <value.h>\nint part(char, double);\nint main(int count, char **args) {\n#ifdef __AVX2__\n  count++;\n#endif\n  return part(**args, count / 3.0) + (count + 1 > count) + LEVEL + VALUE;\n}\n");
    project.write("part.c", "#include <value.h>\nint shared;\nint part(char letter, double x) { return letter + x * x + shared + VALUE + SIZE + __builtin_popcount(shared); }\n");
    project.write("first/value.h", "#ifndef VALUE\n#define VALUE 1\n#endif\n");
    project.write("second/value.h", "#undef VALUE\n#define VALUE sizeof __FILE__\n");
    project.write("flags.rsp", "-fPIC -DSIZE=4");
}

#[test]
#[ignore = "needs clang 22"]
fn diff_is_not_clean_when_the_bytes_differ() {
    let read_number = |name, default| std::env::var(name).map_or(default, |text: String| text.parse().unwrap());
    let (cases, seed) = (read_number("DRIVECHECK_MUTATIONS", 40), read_number("DRIVECHECK_SEED", 1));
    let commands = COMMANDS.map(|command| format!("clang {command}"));
    let project = Project::with(&[("db.json", &format_database(&commands.each_ref().map(String::as_str)))]);
    project.write("wrapper", &format_wrapper(&Mutation::Drop(0), "never"));
    let diff = format!("diff {} 'bash wrapper' --plan-only --compile-commands db.json", get_clang("22"));
    let expected = build_program(&project);
    assert!(
        expected.iter().all(Option::is_some) && build_program(&project) == expected,
        "the build must be reproducible"
    );
    project.check(&diff, 0, &["No change in 3 commands"]);

    let differing_count = Cell::new(0);
    let selectors = prop::sample::select(vec!["*main.c*", "*part.c*", "*app*", "*main.[co]*|*part.[co]*"]);
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed.into()),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&(generate_mutation(), selectors), |(mutation, selector)| {
        project.write("wrapper", &format_wrapper(&mutation, selector));
        if build_program(&project) != expected {
            differing_count.set(differing_count.get() + 1);
            prop_assert_eq!(project.command(&diff).run().unwrap().status.code(), Some(1));
        }
        Ok(())
    });
    result.unwrap();
    println!("{} of {cases} mutations changed the bytes", differing_count.get());
    assert!(differing_count.get() > cases / 10);
}
