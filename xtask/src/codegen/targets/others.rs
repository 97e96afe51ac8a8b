//! The processors of LoongArch, MSP430, C-SKY and AMD's GPUs.

use anyhow::Result;

use super::{Generator, identifiers, rows, table};

pub fn generate(generator: &Generator) -> Result<()> {
    let tables = [loongarch(generator)?, msp430(generator)?, csky(generator)?];
    generator.write_target("others", "The processors of LoongArch, MSP430 and C-SKY.", &tables)
}

pub fn generate_amd_gpus(generator: &Generator) -> Result<()> {
    let imports = "use triple::Arch;\n\nuse crate::amdgpu::Processor;\n".to_owned();
    generator.write_release_target("amdgpu", "AMD's GPUs.", &[imports, amd_gpus(generator)?])
}

/// The features, each given with its identifier, that `list` mentions.
fn mentioned<'a>(features: &[[&'a str; 2]], list: &str) -> Vec<&'a str> {
    features.iter().filter(|[_, id]| identifiers(list).any(|word| word == *id)).map(|[feature, _]| *feature).collect()
}

fn loongarch(generator: &Generator) -> Result<String> {
    let text = generator.target_header("LoongArchTargetParser.def")?;
    let features = rows(&text, r#"LOONGARCH_FEATURE\("(.+)", (\w+)"#)?;
    let cpus = rows(&text, r#"LOONGARCH_ARCH\("(.+)", \w+, ([^)]*)"#)?;
    Ok(table(
        "LOONGARCH_CPUS",
        "(&str, &[&str])",
        cpus.iter().map(|[name, list]| format!("({name:?}, &{:?})", mentioned(&features, list))),
    ))
}

fn msp430(generator: &Generator) -> Result<String> {
    let text = generator.header("clang/Basic/MSP430Target.def")?;
    let devices = rows(&text, r#"MSP430_MCU(?:_FEAT)?\("(\w+)"[,\x20"]*(\w*)"#)?;
    let pairs: Vec<_> = devices
        .into_iter()
        .map(|[name, multiplier]| (name, if multiplier.is_empty() { "none" } else { multiplier }))
        .collect();
    let lines = pairs.chunks(4).map(|line| format!("{line:?}").trim_matches(['[', ']']).to_owned());
    Ok(table("MSP430_DEVICES", "(&str, &str)", lines))
}

fn csky(generator: &Generator) -> Result<String> {
    let text = generator.target_header("CSKYTargetParser.def")?;
    let cpus = rows(&text, r#"CSKY_CPU_NAME\( "(\w+)", (\w+)"#)?;
    let rows = cpus.iter().filter(|[name, _]| *name != "invalid").map(|[name, family]| {
        let command = generator.command(&format!("--target=csky -mcpu={name}"))?;
        let features: Vec<_> = rows::<1>(&command, r#""-target-feature" "([^"]+)""#)?.concat();
        Ok(format!("({name:?}, {:?}, &{features:?})", family.to_lowercase()))
    });
    Ok(table("CSKY_CPUS", "(&str, &str, &[&str])", rows.collect::<Result<Vec<_>>>()?))
}

fn amd_gpus(generator: &Generator) -> Result<String> {
    let mut table_rows = Vec::new();
    for (arch, variant) in [("amdgcn", "AmdGcn"), ("r600", "R600")] {
        let message = generator.report(&format!("-cc1 -triple {arch} -target-cpu ?"))?;
        for name in rows(&message, "values are: (.*)")?.iter().flat_map(|[names]| names.split(", ")) {
            let command = |switch: &str| generator.command(&format!("--target={arch} -nogpulib -mcpu={name}{switch}"));
            let plain = command(" -mno-cumode")?;
            let has_wgp_mode = !plain.contains("ignoring");
            let [canonical] = rows(&plain, r#""-target-cpu" "([^"]+)""#)?[0];
            let accepts = |switch: &&str| {
                command(&format!(":{switch}+")).is_ok_and(|text| text.contains(&format!("\"+{switch}\"")))
            };
            let switches: Vec<_> = ["sramecc", "xnack"].into_iter().filter(accepts).collect();
            table_rows.push(format!("Processor {{ arch: Arch::{variant}, name: {name:?}, canonical: {canonical:?}, switches: &{switches:?}, \
                 has_wgp_mode: {has_wgp_mode} }}"));
        }
    }
    Ok(table("AMD_GPUS", "Processor", table_rows))
}
