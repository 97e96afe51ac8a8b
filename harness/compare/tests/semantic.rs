//! Two plans are compared by what they mean.

use std::collections::BTreeSet;

use drivecheck_compare::{Impact, assign_causes, compare};
use plan::Plan;
use proptest::prelude::*;

/// Jobs are separated by `;`, and a line that starts with `!` is a message.
fn plan(text: &str) -> Plan {
    let line = |job: &str| match job.trim().strip_prefix('!') {
        Some(message) => format!("{message}\n"),
        None => job.split_whitespace().map(|argument| format!(" \"{argument}\"")).chain(["\n".into()]).collect(),
    };
    Plan::parse("", &text.split(';').map(line).collect::<String>(), i32::from(text.contains("error:")))
}

fn findings(before: &str, after: &str) -> Vec<String> {
    let changes = compare(&plan(before), &plan(after)).into_keys();
    changes
        .filter(|change| change.is_finding())
        .map(|change| change.to_message().to_string().replace('`', ""))
        .collect()
}

#[track_caller]
fn check(before: &str, after: &str, expected: &[&str]) {
    assert_eq!(findings(before, after), expected);
}

#[track_caller]
fn check_cc1(before: &str, after: &str, expected: &[&str]) {
    check(&format!("clang -cc1 {before} -x c x.c"), &format!("clang -cc1 {after} -x c x.c"), expected);
}

#[test]
fn an_option_stays_with_its_value() {
    check_cc1("-target-cpu a -tune-cpu b", "-tune-cpu b -target-cpu a", &[]);
    check_cc1("-pic-level 1 -ferror-limit 2", "-pic-level 2 -ferror-limit 2", &["-pic-level 1 is now -pic-level 2"]);
    check_cc1("-fvendor-level 1", "-fvendor-level 2", &["-fvendor-level 1 is now -fvendor-level 2"]);
    check_cc1("-mllvm -a=1 -mllvm -b", "-mllvm -a=2 -mllvm -b", &["-mllvm -a=1 is now -mllvm -a=2"]);
}

#[test]
fn lists_and_features_are_sets() {
    check_cc1("-fsanitize=a,b", "-fsanitize=b -fsanitize=a", &[]);
    check_cc1("-fsanitize=a,vptr,b", "-fsanitize=b,a", &["vptr is no longer in -fsanitize"]);
    check_cc1("-target-feature +a -target-feature +b", "-target-feature +b -target-feature +a", &[]);
    let flipped = ["-target-feature -a is now -target-feature +a"];
    check_cc1("-target-feature +a -target-feature -a", "-target-feature -a -target-feature +a", &flipped);
    let positional = ["-fdenormal-fp-math=a,b is now -fdenormal-fp-math=b,a"];
    check_cc1("-fdenormal-fp-math=a,b", "-fdenormal-fp-math=b,a", &positional);
}

#[test]
fn order_counts_where_it_matters() {
    check_cc1("-I a -I b", "-I b -I a", &["-I b now comes before -I a"]);
    check_cc1("-I a -I b -I a", "-I a -I b", &[]);
    check_cc1("-D A -U A", "-U A -D A", &["-U A now comes before -D A"]);
    check_cc1("-O0 -O2", "-O2 -O0", &["-O2 now comes before -O0"]);
    check_cc1("-fa -fno-a", "-fno-a -fa", &["-fno-a now comes before -fa"]);
    check_cc1("-Wall -Wno-unused", "-Wno-unused -Wall", &["-Wno-unused now comes before -Wall"]);
    check("ld a.o -lm -pie", "ld -pie -lm a.o", &["-lm now comes before a.o"]);
    let features = ["-target-feature -avx now comes before -target-feature +avx2"];
    check_cc1("-target-feature +avx2 -target-feature -avx", "-target-feature -avx -target-feature +avx2", &features);
    check_cc1("-target-feature +a -target-feature -a", "-target-feature -a", &["+a is no longer in -target-feature"]);
    check_cc1(
        "-fopenmp-targets=a,b",
        "-fopenmp-targets=b,a",
        &["-fopenmp-targets=b now comes before -fopenmp-targets=a"],
    );
    check("ld -lgcc -lc -lgcc", "ld -lgcc -lc", &["-lgcc is gone"]);
}

#[test]
fn without_a_rule_order_and_repeats_count() {
    check(
        "ld -z execstack -z noexecstack",
        "ld -z noexecstack -z execstack",
        &["-z noexecstack now comes before -z execstack"],
    );
    check("ld -shared -pie", "ld -pie -shared", &["-pie now comes before -shared"]);
    check("ld -T a -Lb", "ld -Lb -T a", &["-Lb now comes before -T a"]);
    check("ld -rpath a", "ld -rpath a -rpath a", &["-rpath a is new"]);
    check("as --one --two", "as --two --one", &["--two now comes before --one"]);
    check("a x; b y", "b y; a x", &["the b job now runs before the a job"]);
    check_cc1("-ftrapv -fwrapv", "-fwrapv -ftrapv", &["-fwrapv now comes before -ftrapv"]);
    check_cc1("-fa -fb -fc -fd", "-fb -fa -fd -fc", &["-fb now comes before -fa", "-fd now comes before -fc"]);
    check_cc1("-mllvm -a", "-mllvm -a -mllvm -a", &["-mllvm -a is new"]);
}

#[test]
fn a_link_of_device_code_is_never_paired_with_the_host_link() {
    let after = "clang-linker-wrapper --emit-fatbin-only; clang-linker-wrapper -lc";
    check("ld -lc", after, &["a link job is new: clang-linker-wrapper", "the program ld is now clang-linker-wrapper"]);
}

#[test]
fn changes_that_follow_from_one_another_have_one_cause() {
    let check_causes = |before: &str, after: &str, expected: &[(&str, Impact)]| {
        let [before, after] = [before, after].map(|arguments| plan(&format!("clang -cc1 {arguments} -x c x.c")));
        let choices = assign_causes(&compare(&before, &after), Some(&before));
        let causes = choices
            .into_iter()
            .map(|choice| (choice.in_context.unwrap_or(choice.alone).title.to_string(), choice.impact));
        let expected = expected.iter().map(|(title, impact)| (title.to_string(), *impact));
        assert_eq!(causes.collect::<BTreeSet<_>>(), expected.collect());
    };
    check_causes(
        "-target-cpu a -target-feature +x",
        "-target-cpu b -target-feature +y",
        &[("the CPU `a` is now `b`", Impact::Codegen)],
    );
    let triple = "the triple `a` is now `b`";
    check_causes(
        "-triple a -internal-isystem /a",
        "-triple b -internal-isystem /b/c",
        &[(triple, Impact::Build), (triple, Impact::Abi)],
    );
    check_causes("-internal-isystem /usr/include/c++/12", "", &[("the GCC or C++ library installation", Impact::Abi)]);
    check_causes("", "-fvendor-flag", &[("the option `-fvendor-flag`", Impact::Unknown)]);
    assert_eq!(Impact::combine([Impact::Cosmetic, Impact::Unknown]), Impact::Unknown);
}

#[test]
fn a_rename_hides_no_removal() {
    let jobs = "clang -cc1 -fcuda-is-device -target-cpu sm_80 -o <tmp>/k-1.s -x cuda k.cu; \
                ptxas --gpu-name sm_80 --output-file <tmp>/k-2.o <tmp>/k-1.s; fatbinary";
    let found = findings(
        &format!("{jobs} --image=profile=sm_80,file=<tmp>/k-2.o --image=profile=compute_80,file=<tmp>/k-1.s"),
        &format!("{jobs} --image3=kind=elf,sm=80,file=<tmp>/k-2.o"),
    );
    assert_eq!(found[0], "the PTX image --image=profile=compute_80,file=<from device compile (sm_80)> is gone");
    assert!(found[1].contains("is now spelled --image3=") && found.len() == 2, "{found:?}");
    let replaced = ["-include a.h is gone", "-include c.h is new"];
    check_cc1("-include a.h -include b.h", "-include c.h -include b.h", &replaced);
}

#[test]
fn jobs_pair_by_role_and_temporaries_by_their_producer() {
    let device =
        |cpu: &str, file: &str| format!("clang -cc1 -fcuda-is-device -target-cpu {cpu} -o <tmp>/{file} -x hip k");
    let before = format!("{}; {}; ld <tmp>/b-2.o", device("gfx1", "a-1.o"), device("gfx2", "b-2.o"));
    let after = format!("{}; ld <tmp>/other-1.o", device("gfx2", "other-1.o"));
    check(&before, &after, &["the device compile (gfx1) job is gone: clang"]);
    check("ld a.o", "vendor-linker a.o", &["the program ld is now vendor-linker"]);
}

#[test]
fn a_rejection_is_reported_by_its_error_alone() {
    check("ld a.o", "!clang: error: no", &["the exit status is now 1, not 0", "new error: no"]);
    check("!clang: warning: old; ld a.o", "ld a.o", &["no more warning: old"]);
}

#[test]
fn a_commands_own_names_are_left_out_of_its_changes() {
    let line = "clang -cc1 -main-file-name x.c -o out/x.o";
    check(
        &format!("{line} -x c x.c"),
        &format!("{line} -ftime-trace=out/x.json -x c x.c"),
        &["-ftime-trace=<output>.json is new"],
    );
    check("ld -o a.out", "ld -o b.out", &["-o a.out is now -o b.out"]);
}

proptest! {
    #[test]
    fn no_lost_argument_goes_unreported(
        arguments in prop::sample::subsequence(vec![
            "-O2", "-nogpulib", "-I a", "-I b", "-D A=1", "-fsanitize=a", "-fsanitize=b", "-target-feature +a", "-Wall",
            "-mllvm -a", "-include a.h", "-include b.h", "-fno-rtti", "-D__GCC_HAVE_DWARF2_CFI_ASM=1",
        ], 1..10).prop_shuffle(),
    ) {
        let line = |arguments: &[&str]| format!("clang -cc1 {} -x c x.c", arguments.join(" "));
        let found = findings(&line(&arguments), &line(&arguments[1..]));
        prop_assert!(found.len() == 1 && (found[0].ends_with("is gone") || found[0].contains("no longer")), "{found:?}");
    }
}
