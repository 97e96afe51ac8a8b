//! What each command is timed on, and against what.

use std::fs::{create_dir_all, write};
use std::io;
use std::path::Path;

/// Its commands are shell text, run in the directory that `prepare` and then `setup` filled for the size `$N`.
pub struct Workload {
    pub name: &'static str,
    pub sizes: &'static [usize],
    pub rounds: usize,
    pub prepare: fn(&Path, usize) -> io::Result<()>,
    pub setup: &'static str,
    pub ours: &'static str,
    pub peer: Peer,
}

pub enum Peer {
    Command(&'static str),
    /// A shell loop that makes just the runs of clang that our command makes, and judges none.
    SameRuns,
    None,
}

const PLAIN: Workload =
    Workload { name: "", sizes: &[1], rounds: 3, prepare: |_, _| Ok(()), setup: "", ours: "", peer: Peer::None };

const BLESS: &str = r#"drivecheck golden bless --driver "$CLANG""#;
const CLANG_LOOP: Peer = Peer::Command(r#"for n in $(seq $N); do "$CLANG" -### -DN=$n -c a.c || exit; done"#);
const CLANG_LINK: Peer = Peer::Command(r#""$CLANG" -### @link.rsp"#);
const LIT: Workload = Workload {
    rounds: 1,
    ours: r#"drivecheck lit -q --lit "$LIT" suite"#,
    peer: Peer::Command(r#""$LIT" -q suite"#),
    ..PLAIN
};
const FILECHECK: Workload = Workload {
    ours: "drivecheck filecheck checks < input",
    peer: Peer::Command(r#""$FILECHECK" checks < input"#),
    ..PLAIN
};
const LINK: Workload = Workload { sizes: &[5_000, 50_000], rounds: 5, prepare: link, ..PLAIN };
const GOLDENS: Workload = Workload { sizes: &[20, 200], prepare: goldens, peer: CLANG_LOOP, ..PLAIN };
const REPLAYED: Workload = Workload { rounds: 1, peer: Peer::SameRuns, ..PLAIN };
/// Copies of the program, which no warm start can share, beside the libraries of the original.
const INSTALL: &str = r#"for n in $(seq $N); do
    mkdir -p $n/bin && cp "$CLANG" $n/bin/clang && ln -s "$(dirname "$(realpath "$CLANG")")/../lib" $n/lib; done"#;

#[rustfmt::skip]
pub const WORKLOADS: &[Workload] = &[
    Workload { name: "lit, tests of clang", sizes: &[30, 300],
        prepare: |directory, size| suite(directory, size, "%clang -### -c %s 2>&1"), ..LIT },
    Workload { name: "lit, tests of echo", sizes: &[1_500, 15_000],
        prepare: |directory, size| suite(directory, size, "echo x -cc1"), ..LIT },
    Workload { name: "filecheck, MB of input", sizes: &[10, 100],
        prepare: |directory, size| checked_text(directory, size * 20_000, 10), ..FILECHECK },
    Workload { name: "filecheck, CHECK lines", sizes: &[1_000, 10_000], rounds: 9,
        prepare: |directory, size| checked_text(directory, size, size), ..FILECHECK },
    Workload { name: "refcc, link arguments", ours: "refcc -### @link.rsp", peer: CLANG_LINK, ..LINK },
    Workload { name: "explain, link arguments", ours: "drivecheck explain -- @link.rsp", peer: CLANG_LINK, ..LINK },
    Workload { name: "diff, one compile", rounds: 15, ours: r#"drivecheck diff "$CLANG" "$CLANG" -- -c a.c"#,
        peer: Peer::Command(r#""$CLANG" -### -c a.c 2> a && "$CLANG" -### -c a.c 2> b && diff a b"#), ..PLAIN },
    Workload { name: "diff, link arguments", ours: r#"drivecheck diff "$CLANG" "$CLANG" -- @link.rsp"#,
        peer: Peer::Command(r#""$CLANG" -### @link.rsp 2> a && "$CLANG" -### @link.rsp 2> b && diff a b"#), ..LINK },
    Workload { name: "diff, unlike entries", sizes: &[20, 200], rounds: 1, prepare: database,
        ours: r#"drivecheck diff "$CLANG" "$CLANG" --compile-commands ."#,
        peer: Peer::Command(r#"for n in $(seq $N) $(seq $N); do "$CLANG" -### -DN=$n -c a.c || exit; done"#), ..PLAIN },
    Workload { name: "diff, like entries", sizes: &[100, 1_000], rounds: 1, prepare: create_like_entries,
        ours: r#"drivecheck diff "$CLANG" "$CLANG" --compile-commands ."#,
        peer: Peer::Command(r#"for n in $(seq $N) $(seq $N); do "$CLANG" -### -c a.c -o $n.o || exit; done"#), ..PLAIN },
    Workload { name: "diff --build, Ninja targets", sizes: &[10, 100], rounds: 1, prepare: create_ninja_build,
        ours: r#"drivecheck diff "$CLANG" "$CLANG" --build ."#,
        peer: Peer::Command(r#"ninja -t commands | while read -r cc args; do
            "$CLANG" -### $args; "$CLANG" -### $args; done; true"#), ..PLAIN },
    Workload { name: "record, compiles", sizes: &[10, 100], prepare: create_ninja_build,
        ours: "ninja -t clean; drivecheck record --out db.json -- ninja",
        peer: Peer::Command("ninja -t clean; bear -- ninja"), ..PLAIN },
    Workload { name: "probes, link arguments", sizes: &[500, 5_000, 50_000], rounds: 1,
        ours: r#"drivecheck probes --driver "$CLANG" -- @link.rsp"#,
        peer: Peer::Command(r#"strace -f -e trace=%file "$CLANG" -### @link.rsp"#), ..LINK },
    Workload { name: "bisect, names of one clang", sizes: &[3, 30], rounds: 5, peer: CLANG_LOOP,
        ours: r#"for n in $(seq $N); do set -- "$@" "$CLANG"; done; drivecheck bisect "$@" -- -c a.c"#, ..PLAIN },
    Workload { name: "bisect, installations", sizes: &[3, 30], rounds: 5, setup: INSTALL,
        ours: "drivecheck bisect */bin/clang -- -c a.c",
        peer: Peer::Command("for clang in */bin/clang; do $clang -### -c a.c || exit; done"), ..PLAIN },
    Workload { name: "golden bless, commands", ours: BLESS, ..GOLDENS },
    Workload { name: "golden check, commands", setup: BLESS, ours: r#"drivecheck golden check --driver "$CLANG""#,
        ..GOLDENS },
    Workload { name: "golden review, changed goldens", rounds: 9,
        setup: r#"drivecheck golden bless --driver "$CLANG" && git init && git add golden &&
            git -c user.name=bench -c user.email=bench@example.invalid commit -m Start &&
            sed -i 's/^  -cc1$/&\n  -O2/' golden/*/base.plans"#,
        ours: "drivecheck golden review; [ $? = 1 ]", peer: Peer::Command("git diff HEAD"), ..GOLDENS },
    Workload { name: "conformance, goldens", sizes: &[20, 200],
        ours: r#"drivecheck conformance --driver "$CLANG" --filter "^sweep/0*($(seq -s'|' $N))-""#, ..REPLAYED },
    Workload { name: "conformance, the corpus of CUDA",
        ours: r#"drivecheck conformance --driver "$CLANG" --only corpus --filter ^cuda/"#, ..REPLAYED },
    Workload { name: "conformance, all of it on the reference", ours: "drivecheck conformance", ..PLAIN },
    Workload { name: "laws, triples, quick", ours: r#"drivecheck laws triples --quick --driver "$CLANG""#, ..REPLAYED },
    Workload { name: "fuzz flags, cases", sizes: &[20, 200],
        ours: r#"drivecheck fuzz flags --cases $N --driver "$CLANG"; [ $? -lt 2 ]"#, ..REPLAYED },
    Workload { name: "init", rounds: 9, ours: r#"drivecheck init --topic linux --no-workflows --driver "$CLANG" suite-$$"#, ..REPLAYED },
    Workload { name: "profile", rounds: 9, ours: r#"drivecheck profile "$CLANG""#, ..REPLAYED },
    Workload { name: "sysroot unpack, files", sizes: &[200, 2_000], rounds: 5, prepare: tree,
        setup: "drivecheck sysroot capture tree > tree.toml && tar cf tree.tar -C tree .",
        ours: "drivecheck sysroot unpack ./tree.toml out-$$",
        peer: Peer::Command("mkdir out-$$ && tar xf tree.tar -C out-$$") },
    Workload { name: "sysroot capture, files", sizes: &[200, 2_000], rounds: 5, prepare: tree,
        ours: "drivecheck sysroot capture tree", peer: Peer::Command(r"find tree -printf '%y %m %p %l\n' | sort"), ..PLAIN },
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn suite(directory: &Path, size: usize, command: &str) -> io::Result<()> {
    const CONFIGURATION: &str = "import lit.formats, os\n\
        config.name, config.suffixes, config.test_format = 'bench', ['.c'], lit.formats.ShTest()\n\
        config.substitutions += [('%clang', os.environ['CLANG']), ('%check', os.environ['FILECHECK'])]\n";
    let suite = directory.join("suite");
    create_dir_all(&suite)?;
    write(suite.join("lit.cfg.py"), CONFIGURATION)?;
    let test = format!("// RUN: {command} | %check %s\n// CHECK: -cc1\n");
    (0..size).try_for_each(|number| write(suite.join(format!("{number}.c")), &test))
}

/// Lines of 50 bytes, with the checks spread evenly over them.
fn checked_text(directory: &Path, length: usize, checks: usize) -> io::Result<()> {
    write(
        directory.join("input"),
        lines(length, |number| format!("  %v{number:07} = add nsw i32 %w{number:07}, 1, !dbg !123")),
    )?;
    let check = |number| format!("CHECK: %v{:07} = add {{{{.*}}}} i32", (number + 1) * (length / checks) - 1);
    write(directory.join("checks"), lines(checks, check))
}

fn link(directory: &Path, size: usize) -> io::Result<()> {
    (0..size).step_by(2).try_for_each(|number| write(directory.join(format!("{number}.o")), ""))?;
    let argument = |number| if number % 2 == 0 { format!("{number}.o") } else { format!("-l{number}") };
    write(directory.join("link.rsp"), lines(size, argument))
}

fn database(directory: &Path, size: usize) -> io::Result<()> {
    let entry =
        |n| serde_json::json!({ "directory": directory, "file": "a.c", "command": format!("cc -DN={n} -c a.c") });
    write(directory.join("compile_commands.json"), serde_json::Value::from_iter((0..size).map(entry)).to_string())
}

fn goldens(directory: &Path, size: usize) -> io::Result<()> {
    let topic = directory.join("golden/bench");
    create_dir_all(&topic)?;
    let commands = lines(size, |number| format!("c{number} = '-DN={number} -c a.c'"));
    write(topic.join("commands.toml"), format!("version = 1\n[commands]\n{commands}"))
}

fn tree(directory: &Path, size: usize) -> io::Result<()> {
    (0..size).try_for_each(|number| {
        let part = directory.join(format!("tree/usr/lib/{}", number / 20));
        create_dir_all(&part).and_then(|()| write(part.join(format!("lib{number}.a")), ""))
    })
}

fn create_like_entries(directory: &Path, size: usize) -> io::Result<()> {
    let create_entry = |number| serde_json::json!({ "directory": directory, "file": "a.c", "command": format!("cc -c a.c -o {number}.o") });
    write(
        directory.join("compile_commands.json"),
        serde_json::Value::from_iter((0..size).map(create_entry)).to_string(),
    )
}

/// Each target is one compile and one link.
fn create_ninja_build(directory: &Path, size: usize) -> io::Result<()> {
    let rules =
        "rule cc\n  command = cc -DN=$out -fPIC -c $in -o $out\nrule link\n  command = cc -shared $in -o $out\n";
    let edges: String =
        (0..size).map(|number| format!("build {number}.o: cc a.c\nbuild {number}.so: link {number}.o\n")).collect();
    write(directory.join("build.ninja"), format!("{rules}{edges}"))
}
