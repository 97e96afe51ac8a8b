//! Guesses at the driver flags that would undo a change. Only running the driver shows which of them do.

use std::collections::BTreeSet;

use plan::Severity;

use crate::{Change, ItemKind, Role, Stage, WarningLevel};

/// The start of a job argument, and the driver flags that set it. `{}` stands for the rest of the argument.
const SETTERS: &[(&str, &[&str])] = &[
    ("-target-cpu ", &["-march={}", "-mcpu={}", "--offload-arch={}"]),
    ("-tune-cpu ", &["-mtune={}"]),
    ("-triple ", &["--target={}"]),
    ("Target: ", &["--target={}"]),
    ("-target-abi ", &["-mabi={}"]),
    ("-mfloat-abi ", &["-mfloat-abi={}", "-mfloat-abi=softfp"]),
    ("-dwarf-version=", &["-fdebug-default-version={}", "-gdwarf-{}"]),
    ("-debugger-tuning=", &["-g{}"]),
    ("-debug-info-kind=standalone", &["-fstandalone-debug"]),
    ("-debug-info-kind=", &["-fno-standalone-debug", "-g"]),
    ("-mframe-pointer=none", &["-fomit-frame-pointer"]),
    (
        "-mframe-pointer=",
        &[
            "-fno-omit-frame-pointer",
            "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer",
            "-fno-omit-frame-pointer -momit-leaf-frame-pointer",
            "-mno-reserve-frame-pointer-reg",
        ],
    ),
    ("-mrelocation-model static", &["-fno-pic"]),
    ("-mrelocation-model pic", &["-fPIE", "-fPIC"]),
    ("-pic-", &["-fPIE", "-fPIC", "-fpie", "-fpic"]),
    ("-funwind-tables=2", &["-fasynchronous-unwind-tables"]),
    ("-funwind-tables=1", &["-funwind-tables -fno-asynchronous-unwind-tables"]),
    ("-stack-protector ", &["-fstack-protector", "-fstack-protector-strong", "-fstack-protector-all"]),
    ("-vectorize-loops", &["-fvectorize"]),
    ("-vectorize-slp", &["-fslp-vectorize"]),
    ("-relaxed-aliasing", &["-fno-strict-aliasing"]),
    ("-complex-range=", &["-fcomplex-arithmetic={}"]),
    ("--image=profile=compute_", &["--cuda-include-ptx=all"]),
    ("--image3=kind=ptx", &["--cuda-include-ptx=all"]),
    ("-lgcc", &["--rtlib=libgcc", "--unwindlib=libgcc"]),
    ("-lunwind", &["--unwindlib=libunwind"]),
    ("-lstdc++", &["-stdlib=libstdc++"]),
    ("-lc++", &["-stdlib=libc++"]),
];

/// The start of a new job argument, and the driver flags that remove it.
const REMOVERS: &[(&str, &[&str])] = &[
    ("-pic-", &["-fno-pic"]),
    ("-pie", &["-no-pie"]),
    ("-funwind-tables", &["-fno-asynchronous-unwind-tables", "-fno-asynchronous-unwind-tables -fno-unwind-tables"]),
    ("-stack-protector", &["-fno-stack-protector"]),
    ("-vectorize-loops", &["-fno-vectorize"]),
    ("-vectorize-slp", &["-fno-slp-vectorize"]),
    ("-relaxed-aliasing", &["-fstrict-aliasing"]),
    ("-debug-info-kind", &["-g0"]),
    ("-fsanitize=", &["-fno-sanitize=all"]),
    ("-lunwind", &["--unwindlib=none"]),
    ("--build-id", &["-Wl,--build-id=none"]),
];

/// Lists of flags to try, the most idiomatic first.
pub fn suggest_remedies<'a>(changes: impl IntoIterator<Item = (&'a Change, &'a BTreeSet<Role>)>) -> Vec<Vec<String>> {
    let (mut idiomatic, mut passed_through, mut warning_flags, mut features) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (change, roles) in changes {
        let is_link = roles.iter().any(|role| role.stage == Stage::Link);
        let pass_through = |argument: &str| match is_link {
            true => vec![format!("-Wl,{}", argument.replace(' ', ","))],
            false => argument.splitn(2, ' ').flat_map(|part| ["-Xclang".into(), part.to_owned()]).collect(),
        };
        match change {
            Change::Removed(ItemKind::Argument, text)
            | Change::Changed { kind: ItemKind::Argument | ItemKind::Output, from: text, .. } => {
                idiomatic.extend(look_up(SETTERS, text));
                if let Change::Changed { to, .. } = change {
                    idiomatic.extend(negate_flag(to));
                }
                if let Some(feature) = text.strip_prefix("-target-feature ") {
                    features.push(feature.to_owned());
                } else if text.starts_with('-') && !text.starts_with("-internal-") {
                    idiomatic.push(text.splitn(2, ' ').map(String::from).collect());
                    passed_through.push(pass_through(text));
                } else if is_link {
                    idiomatic.extend(text.contains("clang_rt.builtins").then(|| vec!["--rtlib=compiler-rt".into()]));
                    passed_through.push(pass_through(text));
                }
            }
            Change::Added(ItemKind::Argument, text) => {
                idiomatic.extend(look_up(REMOVERS, text));
                idiomatic.extend(negate_flag(text));
            }
            Change::MemberRemoved { set, member } if set == "-target-feature" => features.push(member.clone()),
            Change::MemberAdded { set, member } if set == "-target-feature" => {
                idiomatic.push(format_feature_flag(&crate::setting::negate_feature(member)))
            }
            Change::MemberRemoved { set, member } => idiomatic.push(vec![format!("{set}={member}")]),
            Change::MemberAdded { set, member } => {
                idiomatic.push(vec![format!("{}={member}", set.replacen("-f", "-fno-", 1))])
            }
            Change::Changed { kind: ItemKind::Program, from, .. } if is_link => {
                let linker = from.rsplit('/').next().unwrap_or(from);
                idiomatic.push(vec![format!("-fuse-ld={}", linker.strip_prefix("ld.").unwrap_or(linker))]);
                idiomatic.extend([vec![format!("--ld-path={from}")], vec!["--no-offload-new-driver".into()]]);
            }
            Change::JobAdded { .. } | Change::JobRemoved { .. } | Change::Changed { kind: ItemKind::Program, .. } => {
                let flags =
                    ["--no-offload-new-driver", "--offload-new-driver", "-fintegrated-as", "-fno-integrated-as"];
                idiomatic.extend(flags.map(|flag| vec![flag.to_owned()]));
            }
            Change::InProcess(is_in_process) => {
                idiomatic.push(vec![if *is_in_process { "-fno-integrated-cc1" } else { "-fintegrated-cc1" }.into()])
            }
            Change::DiagnosticAdded(severity, text) => {
                let name =
                    text.rsplit_once("-W").filter(|_| text.ends_with(']')).map(|(_, name)| name.trim_end_matches(']'));
                idiomatic
                    .extend(name.filter(|_| *severity >= Severity::Warning).map(|name| vec![format!("-Wno-{name}")]));
            }
            Change::WarningRaised { name, from: WarningLevel::Warning, .. } => {
                warning_flags.push(format!("-Wno-error={name}"))
            }
            Change::WarningRaised { name, .. } => warning_flags.push(format!("-Wno-{name}")),
            _ => {}
        }
    }
    idiomatic.extend(features.iter().map(|feature| format_feature_flag(feature)));
    passed_through.push(
        features
            .iter()
            .flat_map(|feature| ["-Xclang", "-target-feature", "-Xclang", feature].map(String::from))
            .collect(),
    );
    let mut seen = BTreeSet::new();
    // A masked path or an elided list cannot be given to a driver.
    let is_usable = |flags: &Vec<String>| {
        !flags.is_empty() && !flags.iter().any(|flag| flag.contains('<') || flag.ends_with("..."))
    };
    [vec![warning_flags], idiomatic, passed_through]
        .concat()
        .into_iter()
        .filter(|flags| is_usable(flags) && seen.insert(flags.clone()))
        .collect()
}

fn look_up(table: &[(&str, &[&str])], argument: &str) -> Vec<Vec<String>> {
    let row = table.iter().find_map(|(start, flags)| Some((argument.strip_prefix(start)?, *flags)));
    let (value, templates) = row.unwrap_or_default();
    templates.iter().map(|template| template.split(' ').map(|flag| flag.replace("{}", value)).collect()).collect()
}

/// `-fno-x` for `-fx` and the reverse, also for `-m`, `-g`, `-W` and `--` flags.
fn negate_flag(argument: &str) -> Option<Vec<String>> {
    let option = argument.split([' ', '=']).next()?;
    let prefix = ["--", "-f", "-m", "-g", "-W"].into_iter().find(|prefix| option.starts_with(prefix));
    let (prefix, name) = prefix.map_or(("-f", option.strip_prefix('-')?), |prefix| (prefix, &option[prefix.len()..]));
    let negation =
        name.strip_prefix("no-").map_or_else(|| format!("{prefix}no-{name}"), |name| format!("{prefix}{name}"));
    Some(vec![negation]).filter(|flags| is_known_flag(&flags[0]) || prefix == "-W" || !is_known_flag(option))
}

fn is_known_flag(flag: &str) -> bool {
    options::Opt::spelled(flag, options::Visibility::Any).is_some()
}

fn format_feature_flag(feature: &str) -> Vec<String> {
    let flag = feature.strip_prefix('+').map_or_else(|| format!("-mno{feature}"), |name| format!("-m{name}"));
    Some(flag).filter(|flag| is_known_flag(flag)).into_iter().collect()
}
