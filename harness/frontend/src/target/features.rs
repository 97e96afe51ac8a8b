//! Works out the `target-features` attribute from the CPU and the `-target-feature` flags.

use std::collections::BTreeMap;

use options::{Args, Opt as O};
use plan::Refusal;
use triple::{Arch, Triple};

use super::generated::{AARCH64_CPUS, AMD_GPUS, ARM_ARCHITECTURES, ARM_CPUS, LEAST_PTX, X86_CPUS, X86_IMPLIED};
use crate::Dialect;

type Features<'a> = BTreeMap<&'a str, bool>;
type Switch<'a> = (&'a str, bool);

pub fn list(triple: &Triple, args: &Args, dialect: Dialect) -> Result<String, Refusal> {
    let (cpu, written) = (args.value(O::target_cpu).unwrap_or_default(), args.values(O::target_feature));
    let unknown = || Refusal::new(format!("-cc1 for the CPU '{cpu}' with the features '{}'", written.join(",")));
    let switch = |word: &&'_ str| word.len() > 1 && word.starts_with(['+', '-']) && !word.contains([',', '"', '\\']);
    if !written.iter().all(switch) {
        return Err(unknown());
    }
    let switches: Vec<Switch> = written.iter().map(|word| (&word[1..], word.starts_with('+'))).collect();
    let features = match triple.arch() {
        _ if dialect == Dialect::Clang4 => release_4(triple, cpu, &switches),
        Arch::X86 | Arch::X86_64 => x86(triple, cpu, &switches),
        Arch::Nvptx | Arch::Nvptx64 => nvptx(cpu, &switches),
        Arch::AmdGcn => amdgcn(cpu, &switches),
        _ if triple.is_arm_or_thumb() => arm(triple, cpu, &switches),
        _ if triple.is_aarch64() => aarch64(cpu, &switches),
        _ => (cpu.is_empty() && switches.is_empty()).then(Features::new),
    };
    let signed =
        features.ok_or_else(unknown)?.into_iter().map(|(name, on)| [if on { "+" } else { "-" }, name].concat());
    let mut signed: Vec<String> = signed.collect();
    signed.sort_unstable();
    Ok(signed.join(","))
}

fn row(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|own| own.0 == name).map(|own| own.1)
}

fn all_on(names: &str) -> Features<'_> {
    names.split_whitespace().map(|name| (name, true)).collect()
}

fn x86<'a>(triple: &Triple, cpu: &str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    let is_64_bit = triple.arch() == Arch::X86_64;
    let own = X86_CPUS.iter().find(|own| own.0 == cpu && (own.1 || !is_64_bit)).map(|own| own.2);
    let mut features = all_on(if cpu.is_empty() { "cx8 x87" } else { own? });
    features.extend(all_on(if is_64_bit { "sse sse2" } else { "" }));
    for &(name, on) in switches {
        features.insert(name, on);
        let implied = row(X86_IMPLIED, name)?;
        let dependants = X86_IMPLIED.iter().filter(|own| own.1.split(' ').any(|needed| needed == name));
        if on { features.extend(all_on(implied)) } else { features.extend(dependants.map(|own| (own.0, false))) }
    }
    for (cause, follower) in [("sse4.2", "popcnt"), ("sse", "mmx"), ("avx", "xsave"), ("sse4.2", "crc32")] {
        if features.get(cause) == Some(&true) && !switches.contains(&(follower, false)) {
            features.insert(follower, true);
        }
    }
    Some(features)
}

fn arm<'a>(triple: &Triple, cpu: &str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    let architecture = || {
        let name = triple::arm::Architecture::parse(triple.arch_name())?.name;
        ARM_ARCHITECTURES.iter().find(|own| own.0 == name)
    };
    let mut features = all_on(match cpu {
        "" => architecture()?.1,
        "generic" => architecture()?.2,
        _ => row(ARM_CPUS, cpu)?,
    });
    features.insert("thumb-mode", triple.is_thumb());
    features.extend(switches.iter().copied().filter(|own| own.0 != "soft-float-abi"));
    Some(features)
}

fn aarch64<'a>(cpu: &str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    const V8: [&str; 10] = ["v8a", "v8.1a", "v8.2a", "v8.3a", "v8.4a", "v8.5a", "v8.6a", "v8.7a", "v8.8a", "v8.9a"];
    const V9: [&str; 8] = ["v9a", "v9.1a", "v9.2a", "v9.3a", "v9.4a", "v9.5a", "v9.6a", "v9.7a"];
    let mut features = Features::new();
    for &(name, on) in switches {
        let step = |line: &[&str]| line.iter().position(|&own| on && own == name);
        // An architecture brings the earlier ones, and Armv9.0 holds Armv8.5.
        let (eights, nines) = step(&V9).map_or((step(&V8).unwrap_or(0), 0), |step| (step + 6, step));
        features.extend(V8.iter().take(eights).chain(&V9[..nines]).map(|&earlier| (earlier, true)));
        features.insert(name, on);
    }
    (cpu.is_empty() || AARCH64_CPUS.contains(&cpu)).then_some(features)
}

/// None if the PTX version is too old for the GPU, where clang stops in the back end.
fn nvptx<'a>(cpu: &'a str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    let least = if cpu.is_empty() { 0 } else { LEAST_PTX.iter().find(|own| own.0 == cpu)?.1 };
    let is_enough = |&(name, on): &Switch| {
        on && name.strip_prefix("ptx").and_then(|version| version.parse().ok()).is_some_and(|ptx: u32| ptx >= least)
    };
    (switches.len() < 2 && switches.iter().all(is_enough))
        .then(|| switches.iter().copied().chain(all_on(cpu)).collect())
}

fn amdgcn<'a>(cpu: &str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    let mut features = all_on(if cpu.is_empty() { "" } else { row(AMD_GPUS, cpu)? });
    for &(name, on) in switches {
        match (name, on) {
            ("wavefrontsize64", true) if !cpu.starts_with("gfx125") => drop(features.remove("wavefrontsize32")),
            ("xnack" | "sramecc" | "cumode" | "tgsplit", _) => {}
            _ => return None,
        }
        features.insert(name, on);
    }
    Some(features)
}

fn release_4<'a>(triple: &Triple, cpu: &str, switches: &[Switch<'a>]) -> Option<Features<'a>> {
    let gpus = ["", "sm_20", "sm_21", "sm_30", "sm_32", "sm_35", "sm_37", "sm_50", "sm_52", "sm_53", "sm_60", "sm_61"];
    match (cpu, switches) {
        (_, [] | [("ptx42", true)]) if triple.is_nvptx() && gpus.contains(&cpu) => {
            Some(switches.iter().copied().chain([("satom", cpu >= "sm_60")]).collect())
        }
        ("", []) => Some(all_on("mmx sse sse2 x87")),
        ("x86-64", []) if triple.is_x86() => Some(all_on("fxsr mmx sse sse2 x87")),
        _ => None,
    }
}
