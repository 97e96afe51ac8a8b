//! Rewrites the options of Apple's GCC, and turns an `-arch` name into the options that it stands for.

use options::{Arg, Args, Opt as O};
use plan::DefaultRule;

use crate::toolchain::ToolchainContext;

const RENAMED: &[(O, &[O])] = &[
    (O::gfull, &[O::g_Flag, O::fno_eliminate_unused_debug_symbols]),
    (O::gused, &[O::g_Flag, O::feliminate_unused_debug_symbols]),
    (O::shared, &[O::dynamiclib]),
    (O::fconstant_cfstrings, &[O::mconstant_cfstrings]),
    (O::fno_constant_cfstrings, &[O::mno_constant_cfstrings]),
    (O::Wnonportable_cfstrings, &[O::mwarn_nonportable_cfstrings]),
    (O::Wno_nonportable_cfstrings, &[O::mno_warn_nonportable_cfstrings]),
];

/// `-arch` names, and the value of `-march=` for each.
const ARCHITECTURES: &[(&str, &str)] = &[
    ("i486", "i486"),
    ("i586", "i586"),
    ("i686", "i686"),
    ("pentium", "pentium"),
    ("pentium2", "pentium2"),
    ("pentpro", "pentiumpro"),
    ("pentIIm3", "pentium2"),
    ("arm", "armv4t"),
    ("armv4t", "armv4t"),
    ("armv5", "armv5tej"),
    ("xscale", "xscale"),
    ("armv6", "armv6k"),
    ("armv6m", "armv6m"),
    ("armv7", "armv7a"),
    ("armv7em", "armv7em"),
    ("armv7k", "armv7k"),
    ("armv7m", "armv7m"),
    ("armv7s", "armv7s"),
];

/// The `-static` that a kernel flag implies stands for that flag.
pub fn translate(context: &ToolchainContext, arch: Option<&str>) -> Args {
    let mut args = Args::default();
    for arg in context.args.iter() {
        match (arg.opt(), RENAMED.iter().find(|row| row.0 == arg.opt())) {
            (_, Some((_, others))) => args.extend(others.iter().map(|&opt| arg.derive_flag(opt))),
            (O::mkernel | O::fapple_kext, _) => args.extend([arg.clone(), arg.derive_flag(O::r#static)]),
            (O::dependency_file, _) => args.push(arg.derive(O::MF, [arg.value()])),
            _ => args.push(arg.clone()),
        }
    }
    let origin = context.get_origin(O::arch, DefaultRule::Architecture);
    args.extend(matches!(arch, Some("x86_64" | "x86_64h")).then(|| Arg::flag(O::m64, origin)));
    args.extend(ARCHITECTURES.iter().find(|row| Some(row.0) == arch).map(|row| Arg::new(O::march_EQ, [row.1], origin)));
    args
}

/// The name that Apple's tools know the architecture by.
pub fn get_architecture_name(context: &ToolchainContext, args: &Args) -> String {
    if !context.triple.is_arm_or_thumb() {
        return context.get_universal_arch_name().to_owned();
    }
    let by_architecture = args.value(O::march_EQ).and_then(|name| match name {
        "armv6k" => Some("armv6".to_owned()),
        "armv5tej" => Some("armv5".to_owned()),
        "armv7a" | "armv7-a" | "armv7r" | "armv7-r" => Some("armv7".to_owned()),
        "armv6m" | "xscale" | "armv4t" | "armv7" | "armv7em" | "armv7e-m" | "armv7k" | "armv7-k" | "armv7m"
        | "armv7-m" | "armv7s" | "armv7-s" => Some(name.replace('-', "")),
        _ => None,
    });
    let by_processor = || {
        let name = target::macho::find_cpu_architecture(args.value(O::mcpu_EQ)?)?;
        let shortened =
            name.starts_with("armv5") || (name.starts_with("armv6") && !name.ends_with("6m")) || name.ends_with("v7a");
        Some(if shortened { name[..5].to_owned() } else { name.to_owned() })
    };
    by_architecture.or_else(by_processor).unwrap_or_else(|| "arm".into())
}
