//! Checks the origins that `explain` reports by removing each argument of random commands.

use std::collections::HashMap;

use drivecheck_driver::{Profile, explain, plan};
use host::{Disk, Snapshot};
use plan::{Origin, Plan};

const COMMAND_COUNT: usize = 150;
const TARGETS: &str = "x86_64-linux-gnu aarch64-linux-android29 armv7a-none-eabi riscv64-linux-gnu arm64-apple-macos14 \
    x86_64-pc-windows-msvc x86_64-w64-mingw32 wasm32-wasip1 x86_64-unknown-freebsd14 powerpc64-ibm-aix";
const FLAGS: &str = "-c -S -O1 -O2 -Os -g -gdwarf-4 -gsplit-dwarf -fPIC -fno-pic -shared -static -no-pie -pthread -flto \
    -flto=thin -ffast-math -fno-math-errno -fwrapv -fno-strict-aliasing -fno-omit-frame-pointer -ffunction-sections \
    -fstack-protector-strong -fvisibility=hidden -fno-exceptions -fexceptions -fsanitize=address -fsanitize=undefined \
    -fprofile-instr-generate --coverage -fopenmp -ffreestanding -nostdlib -nostdinc -nostartfiles -Wall -DA=1 -Iinclude \
    -Llib -lm -Wl,--as-needed -std=c11 -MD --sysroot=/sysroot --rtlib=compiler-rt -funsigned-char -fno-builtin -pg";

/// A linear congruential generator, so that the commands are the same in every run.
fn choose<'a>(state: &mut u64, list: &'a str) -> &'a str {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    let items: Vec<_> = list.split_whitespace().collect();
    items[(*state >> 33) as usize % items.len()]
}

/// Replaces the counter in the name of a temporary file, which depends on the files before it.
fn normalize(text: &str) -> String {
    if text.contains("-0000") { text.replace(|digit: char| digit.is_ascii_hexdigit(), "") } else { text.to_owned() }
}

fn count_job_args(plan: &Plan) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    plan.jobs.iter().flat_map(|job| job.args.texts()).for_each(|text| *counts.entry(normalize(text)).or_default() += 1);
    counts
}

#[test]
fn removed_argument_is_among_the_origins_of_job_args_that_vanish() {
    let (host, profile, mut state) = (Snapshot::of(Disk::default()), Profile::default(), 16);
    let (mut vanished_count, mut attributed_count, mut direct_count) = (0, 0, 0);
    for _ in 0..COMMAND_COUNT {
        let mut argv = vec!["clang".to_owned(), format!("--target={}", choose(&mut state, TARGETS))];
        argv.extend((0..6).map(|_| choose(&mut state, FLAGS).to_owned()));
        let removable = 1..argv.len();
        argv.extend(["-###", "-xc", "/dev/null"].map(String::from));
        let Ok(explanation) = explain(&argv, &host, &profile, None) else { continue };
        for argv_index in removable {
            let (mut shorter, arg_index) = (argv.clone(), argv_index - 1);
            shorter.remove(argv_index);
            let Ok(reduced) = plan(&shorter, &host, &profile) else { continue };
            // For each text: how many job arguments have it, name the argument at all, and name it as their origin.
            let mut counts: HashMap<String, [usize; 3]> = HashMap::new();
            for (job, dependencies) in explanation.plan.jobs.iter().zip(&explanation.jobs) {
                for (job_arg, others) in job.args.as_slice().iter().zip(&dependencies.args) {
                    let is_direct = job_arg.origin == Origin::Argument(arg_index as u32);
                    let is_attributed =
                        is_direct || others.contains(&arg_index) || dependencies.job.contains(&arg_index);
                    let [total, attributed, direct] = counts.entry(normalize(&job_arg.text)).or_default();
                    *total += 1;
                    *attributed += usize::from(is_attributed);
                    *direct += usize::from(is_direct);
                }
            }
            let remaining = count_job_args(&reduced);
            for (text, [total, attributed, direct]) in counts {
                let vanished = total.saturating_sub(remaining.get(&text).copied().unwrap_or(0));
                vanished_count += vanished;
                attributed_count += attributed.min(vanished);
                direct_count += direct.min(vanished);
            }
        }
    }
    println!(
        "{vanished_count} job arguments vanished: {attributed_count} attributed, {direct_count} by their own origin"
    );
    assert!(vanished_count > 1000, "only {vanished_count} job arguments vanished");
    assert!(attributed_count * 100 >= vanished_count * 98, "{attributed_count} of {vanished_count} are attributed");
}
