//! Check files of the kinds that are slow to match, each of which passes.

use std::path::Path;

use anyhow::Result;

const LINES: usize = 60_000;
/// How many lines each group of DAG checks covers.
const GROUP: usize = 50;

struct Workload {
    name: &'static str,
    checks: String,
    input: String,
    rounds: usize,
}

pub fn run(ours: &Path, original: &Path) -> Result<()> {
    let directory = tempfile::tempdir()?;
    let (checks, input) = (directory.path().join("checks"), directory.path().join("input"));
    println!("{:12} {:>12} {:>12} {:>7}", "", "FileCheck", "drivecheck", "ratio");
    for workload in workloads() {
        std::fs::write(&checks, workload.checks)?;
        std::fs::write(&input, workload.input)?;
        let commands = [duct::cmd!(original, &checks), duct::cmd!(ours, "filecheck", &checks)];
        let times = super::race(commands.map(|command| command.stdin_path(&input)), workload.rounds)?;
        let [theirs, ours] = times.map(|time| time.as_secs_f64() * 1e3);
        println!("{:12} {theirs:9.1} ms {ours:9.1} ms {:6.1}x", workload.name, theirs / ours);
    }
    Ok(())
}

fn workloads() -> [Workload; 5] {
    let lines = |line: &dyn Fn(usize) -> String| (0..LINES).map(|number| line(number) + "\n").collect::<String>();
    let instruction = |number: usize| format!("  %v{} = add nsw i32 %v{number}, {}, !dbg", number + 1, number % 97);
    let large = |name, checks| Workload { name, checks, input: lines(&instruction), rounds: 9 };
    let capture = |number| match number {
        0 => "CHECK: [[V0:%v[0-9]+]] = add".to_owned(),
        _ => format!("CHECK-NEXT: [[V{number}:%v[0-9]+]] = add {{{{.*}}}} [[V{}]], {},", number - 1, number % 97),
    };
    let unordered = |number: usize| match number % GROUP {
        0 => format!("CHECK: {}", instruction(number)),
        offset => format!("CHECK-DAG: {}", instruction(number - offset + GROUP - offset)),
    };
    let sparse = |number: usize| match number % (LINES / 20) {
        0 => format!("CHECK-DAG: %v{} = add {{{{[a-z]+}}}} i32 [[V{number}:%v[0-9]+]],", number + 1),
        _ => String::new(),
    };
    [
        Workload {
            name: "three lines",
            checks: "CHECK: a\nCHECK-NEXT: {{b+}}\nCHECK-NOT: d\n".into(),
            input: "a\nb\nc\n".into(),
            rounds: 201,
        },
        large("literal", lines(&|number| format!("CHECK: {}", instruction(number)))),
        large("captures", lines(&capture)),
        large("DAG groups", lines(&unordered)),
        Workload { rounds: 3, ..large("regex DAG", lines(&sparse)) },
    ]
}
