//! The rules that say when the order or the repetition of arguments has no effect. Without a rule, both count.
//!
//! `tests/real_tools.rs` proves each rule on a real clang and real linkers.

use std::collections::HashMap;
use std::sync::LazyLock;

use options::{Kind, Opt, Visibility};

/// What reads a job's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `-cc1`, `-cc1as` or `-fc1`.
    Frontend,
    Linker,
    Other,
}

/// An argument commutes with every argument of another domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    /// All the arguments that no rule covers.
    Shared,
    /// A row of [`FRONTEND_GROUPS`] or [`LINKER_GROUPS`].
    Group(usize),
    /// Directories that are searched in turn, named by the first option of the list.
    Search(&'static str),
    Macros,
    Warnings,
}

/// Which of several equal arguments has the effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    First,
    Last,
    Each,
}

/// Each row has a sample of the options that can override each other, and that no other option can.
#[rustfmt::skip]
pub const FRONTEND_GROUPS: &[&[&str]] = &[
    &["-triple x86_64-linux-gnu"], &["-aux-triple x86_64-linux-gnu"], &["-target-cpu haswell"], &["-tune-cpu generic"],
    &["-aux-target-cpu x86-64"], &["-target-sdk-version=12.0"], &["-target-linker-version 900"], &["-o a.o"],
    &["-O2", "-O0"], &["-fsyntax-only", "-E"],
    &["-main-file-name a.c"], &["-resource-dir /r"], &["-isysroot /s"], &["-dumpdir a-"], &["-nostdsysteminc"],
    &["-nobuiltininc"], &["-disable-free"], &["-clear-ast-before-backend", "-no-clear-ast-before-backend"],
    &["-disable-llvm-verifier"], &["-discard-value-names"], &["-mrelocation-model pic"], &["-pic-level 2"],
    &["-pic-is-pie"], &["-mframe-pointer=all"], &["-fmath-errno"], &["-mconstructor-aliases"], &["-funwind-tables=2"],
    &["-ffp-contract=on"], &["-fno-rounding-math", "-frounding-math"], &["-mrelax-all"], &["-debugger-tuning=gdb"],
    &["-debug-info-kind=constructor"], &["-dwarf-version=5"], &["-gkey-instructions", "-gno-key-instructions"],
    &["-fdebug-compilation-dir=/b"], &["-fcoverage-compilation-dir=/b"], &["-ferror-limit 19"],
    &["-fmessage-length=80"], &["-fgnuc-version=4.2.1"], &["-fskip-odr-check-in-gmf"], &["-faddrsig"],
    &["-fdwarf2-cfi-asm"], &["-vectorize-loops"], &["-vectorize-slp"], &["-fdeprecated-macro", "-fno-deprecated-macro"],
    &["-fcxx-exceptions"], &["-fexceptions"], &["-ffunction-sections"], &["-fdata-sections"], &["-stack-protector 2"],
    &["-fno-rtti"], &["-fvisibility=hidden"], &["-fvisibility-inlines-hidden"], &["-fno-use-cxa-atexit"],
    &["-fno-use-init-array"], &["-fno-signed-char"], &["-fno-sized-deallocation", "-fsized-deallocation"],
    &["-ffreestanding"], &["-fms-extensions"], &["-fms-compatibility-version=19.33"], &["-fno-implicit-modules"],
    &["-sys-header-deps"], &["-dependency-file a.d"], &["-cuid=1"], &["-fcuda-is-device"],
    &["-fcuda-allow-variadic-functions"], &["-fno-threadsafe-statics"], &["-mincremental-linker-compatible"],
];

/// The same for GNU ld and lld. A name stands for its spellings with one dash and with two.
pub const LINKER_GROUPS: &[&[&str]] = &[
    &["-o a.out", "--output=a.out"],
    &["--eh-frame-hdr", "--no-eh-frame-hdr"],
    &["--hash-style=gnu"],
    &["--build-id=sha1"],
    &["-m elf_x86_64"],
    &["-pie", "--pic-executable", "-no-pie", "-shared", "-Bshareable", "-r", "--relocatable", "-Ur", "-i"],
];

/// An option that starts with the first text of a row adds to the search list that the second names.
pub const FRONTEND_SEARCHES: [(&str, &str); 11] = [
    ("-I", "-I"),
    ("-F", "-I"),
    ("-internal-isystem ", "-internal-isystem"),
    ("-internal-externc-isystem ", "-internal-isystem"),
    ("-internal-iframework ", "-internal-isystem"),
    ("-isystem ", "-isystem"),
    ("-iwithsysroot ", "-isystem"),
    ("-iquote ", "-iquote"),
    ("-idirafter ", "-idirafter"),
    ("-c-isystem ", "-c-isystem"),
    ("-cxx-isystem ", "-cxx-isystem"),
];

static FRONTEND_INDEX: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| index_groups(FRONTEND_GROUPS));
static LINKER_INDEX: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| index_groups(LINKER_GROUPS));

fn index_groups(groups: &[&[&'static str]]) -> HashMap<&'static str, usize> {
    let rows = groups.iter().enumerate();
    rows.flat_map(|(index, samples)| samples.iter().map(move |sample| (get_option_name(sample), index))).collect()
}

fn get_option_name(argument: &str) -> &str {
    let name = argument.split([' ', '=']).next().unwrap_or_default();
    // The frontend takes the last of all optimization levels, and the last of all actions.
    match Opt::spelled(name, Visibility::Cc1) {
        _ if name.starts_with("-O") => "O",
        Some(opt) if opt.unaliased().lineage().any(|group| group == Opt::Action_Group) => "E",
        _ => name.trim_start_matches('-'),
    }
}

/// `has_script` says that a linker is given a script, which can add to the library search list.
pub fn classify_argument(argument: &str, tool: Tool, has_script: bool) -> (Domain, Repetition) {
    let find_group = |index: &HashMap<&str, usize>| index.get(get_option_name(argument)).copied();
    match tool {
        _ if !argument.starts_with('-') => (Domain::Shared, Repetition::Each),
        Tool::Frontend => {
            match (FRONTEND_SEARCHES.iter().find(|(start, _)| argument.starts_with(start)), find_group(&FRONTEND_INDEX))
            {
                (Some((_, list)), _) => (Domain::Search(list), Repetition::First),
                (None, Some(group)) => (Domain::Group(group), Repetition::Last),
                _ if argument.starts_with("-D") || argument.starts_with("-U") => (Domain::Macros, Repetition::Last),
                _ if argument.starts_with("-W") => (Domain::Warnings, Repetition::Last),
                _ if Opt::spelled(argument, Visibility::Cc1).is_some_and(|opt| opt.kind() == Kind::Flag) => {
                    (Domain::Shared, Repetition::Last)
                }
                _ => (Domain::Shared, Repetition::Each),
            }
        }
        Tool::Linker if argument.starts_with("-L") && has_script => (Domain::Shared, Repetition::First),
        Tool::Linker if argument.starts_with("-L") => (Domain::Search("-L"), Repetition::First),
        Tool::Linker => find_group(&LINKER_INDEX)
            .map_or((Domain::Shared, Repetition::Each), |group| (Domain::Group(group), Repetition::Last)),
        Tool::Other => (Domain::Shared, Repetition::Each),
    }
}

/// Whether the order of two members of a list option, such as `-target-feature`, has no effect.
pub fn do_members_commute(option: &str, first: &str, second: &str) -> bool {
    // Enabling a feature enables those that it needs, and disabling one disables those that need it.
    let has_same_sign = || first.starts_with('+') == second.starts_with('+');
    option.starts_with("-fsanitize") || (crate::setting::FEATURES.contains(&option) && has_same_sign())
}
