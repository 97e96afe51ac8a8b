//! ARM's floating-point units, architectures, extensions and CPUs.

use anyhow::Result;

use super::{Generator, identifiers, positions, rows, table};

pub fn generate(generator: &Generator) -> Result<()> {
    let (text, header) =
        (generator.target_header("ARMTargetParser.def")?, generator.target_header("ARMTargetParser.h")?);
    let shifts = rows(&header, r"(AEK_\w+) = 1(?:ULL)? << (\d+)")?;
    let bits = |list: &str| -> u64 {
        let named = shifts.iter().filter(|[id, _]| identifiers(list).any(|word| word == *id));
        named.filter_map(|[_, shift]| shift.parse::<u32>().ok()).fold(0, |bits, shift| bits | 1 << shift)
    };
    let fpus = valid(rows(
        &text,
        r#"ARM_FPU\("(.+)", (\w+), FPUVersion::(\w+), NeonSupportLevel::(\w+), FPURestriction::(\w+)"#,
    )?);
    let fpu_ids: Vec<_> = fpus.iter().map(|row| row[1]).collect();
    let fpu = |id| format!("&FPUS[{}]", positions(&fpu_ids, [id]).first().unwrap_or(&0));
    let fpu_rows = fpus.iter().map(|[name, _, version, neon, restriction]| {
        let (version, restriction) = (camel_case(version), camel_case(restriction));
        format!("Fpu {{ name: {name:?}, version: Vfp::{version}, neon: Neon::{neon}, restriction: Restriction::{restriction} }}")
    });
    let architectures =
        valid(rows(&text, r#"ARM_ARCH\("([^"]+)", (\w+), "[^"]*", "\+([^"]*)", [\w:]+, (\w+), ([^)]*)"#)?);
    let architecture_ids: Vec<_> = architectures.iter().map(|row| row[1]).collect();
    let architecture_rows = architectures.iter().map(|[name, _, suffix, unit, list]| {
        format!(
            "Architecture {{ name: {name:?}, suffix: {suffix:?}, fpu: {}, extensions: {:#x} }}",
            fpu(*unit),
            bits(list)
        )
    });
    let cpus = valid(rows(&text, r#"ARM_CPU_NAME\("([^"]+)", (\w+), (\w+), (\w+), ([^)]*)"#)?);
    let cpu_rows = cpus.iter().map(|[name, architecture, unit, is_default, list]| {
        format!(
            "Cpu {{ name: {name:?}, architecture: &ARCHITECTURES{:?}, fpu: {}, is_default: {is_default}, extensions: {:#x} }}",
            positions(&architecture_ids, [*architecture]),
            fpu(*unit),
            bits(list)
        )
    });
    let extensions = rows(&text, r#"ARM_ARCH_EXT_NAME\("([^"]+)", ([^,]+), (\{\}|"[^"]+")"#)?;
    let extension_rows = extensions.iter().filter(|[_, list, _]| bits(list) != 0).map(|[name, list, feature]| {
        let feature = feature.strip_prefix("\"+").map(|rest| format!("Some([\"-{rest}, \"+{rest}])"));
        format!(
            "Extension {{ name: {name:?}, bits: {:#x}, feature: {} }}",
            bits(list),
            feature.as_deref().unwrap_or("None")
        )
    });
    generator.write_target(
        "arm",
        "ARM's floating-point units, architectures, extensions and CPUs.",
        &[
            "use crate::arm::fpu::{Fpu, Neon, Restriction, Vfp};\nuse crate::arm::processor::{Architecture, Cpu, Extension};\n".to_owned(),
            format!("pub const DIVIDE_ARM: u64 = {:#x};", bits("AEK_HWDIVARM")),
            format!("pub const DIVIDE_THUMB: u64 = {:#x};\n", bits("AEK_HWDIVTHUMB")),
            table("FPUS", "Fpu", fpu_rows),
            table("ARCHITECTURES", "Architecture", architecture_rows),
            table("CPUS", "Cpu", cpu_rows),
            table("EXTENSIONS", "Extension", extension_rows),
        ],
    )
}

fn valid(mut rows: Vec<[&str; 5]>) -> Vec<[&str; 5]> {
    rows.retain(|row| row[0] != "invalid");
    rows
}

fn camel_case(id: &str) -> String {
    id.trim_start_matches("VFP").split('_').map(|word| word[..1].to_owned() + &word[1..].to_lowercase()).collect()
}
