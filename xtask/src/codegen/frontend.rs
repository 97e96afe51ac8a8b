//! The target features that each CPU puts on a function.

use anyhow::{Context, Result};

use super::Generator;
use super::targets::{rows, table};

/// Features that x86's frontend adds last, beside SSE and its successors, unless they were switched off.
const X86_LATE: [&str; 4] = ["crc32", "mmx", "popcnt", "xsave"];

pub fn generate(generator: &Generator) -> Result<()> {
    let cpus = |triple| generator.cpus(triple);
    let row = |name: &str, features: Vec<String>| format!("({name:?}, {:?})", features.join(" "));
    let rows_for = |triple, cpus: Vec<String>| -> Result<Vec<String>> {
        cpus.iter().map(|cpu| Ok(row(cpu, generator.features(&format!("{triple} -target-cpu {cpu}"))?))).collect()
    };

    let own = |line: String| -> Result<Vec<String>> {
        let without_sse = generator.features(&format!("i386 {line} -target-feature -sse"))?;
        let all = generator.features(&format!("i386 {line}"))?.into_iter();
        Ok(all.filter(|feature| !X86_LATE.contains(&feature.as_str()) || without_sse.contains(feature)).collect())
    };
    let long_mode = cpus("x86_64")?;
    let x86 = cpus("i386")?.into_iter().map(|cpu| {
        Ok(format!("({cpu:?}, {}, {:?})", long_mode.contains(&cpu), own(format!("-target-cpu {cpu}"))?.join(" ")))
    });
    let header = generator.header("llvm/TargetParser/X86TargetParser.def")?;
    let implied = rows(&header, r#"(?m)^X86_FEATURE\w* \(\w+, "([^"]+)""#)?.into_iter().map(|[name]| {
        let implied = own(format!("-target-cpu i386 -target-feature +{name}"))?.into_iter();
        Ok(row(name, implied.filter(|feature| feature != "x87" && feature != name).collect()))
    });

    let header = generator.header("llvm/TargetParser/ARMTargetParser.def")?;
    let mut arm_architectures = Vec::new();
    for [name] in rows(&header, r#"(?m)^ARM_ARCH\( "(armv[^"]+)""#)? {
        let triple = name.replace('-', "");
        let bare = generator.features(&triple)?.join(" ");
        let generic = generator.features(&format!("{triple} -target-cpu generic"))?.join(" ");
        arm_architectures.push(format!("({name:?}, {bare:?}, {generic:?})"));
    }

    let ptx = cpus("nvptx")?.into_iter().map(|cpu| {
        let text = generator.compile(&format!("nvptx -target-cpu {cpu} -target-feature +ptx32"))?;
        let least = rows(&text, r"required PTX version is (\d+)\.(\d)")
            .map_or("32".into(), |found: Vec<[&str; 2]>| found[0].concat());
        Ok(format!("({cpu:?}, {least})"))
    });
    let pair = "(&str, &str)";
    let tables = [
        table("X86_CPUS", "(&str, bool, &str)", x86.collect::<Result<Vec<_>>>()?),
        table("X86_IMPLIED", pair, implied.collect::<Result<Vec<_>>>()?),
        table("ARM_ARCHITECTURES", "(&str, &str, &str)", arm_architectures),
        table("ARM_CPUS", pair, rows_for("arm", cpus("arm")?)?),
        table("AARCH64_CPUS", "&str", cpus("aarch64")?.iter().map(|cpu| format!("{cpu:?}"))),
        table("AMD_GPUS", pair, rows_for("amdgcn-amd-amdhsa", cpus("amdgcn")?)?),
        table("LEAST_PTX", "(&str, u32)", ptx.collect::<Result<Vec<_>>>()?),
    ];
    let summary = "The target features that each CPU puts on a function.";
    generator.write("harness/frontend/src/target/generated.rs", summary, &tables.join("\n"))
}

impl Generator {
    /// The IR, or the diagnostic, for an empty function. `line` starts with a triple.
    fn compile(&self, line: &str) -> Result<String> {
        let line = format!("-cc1 -emit-llvm -o - -xc - -triple {line}");
        Ok(duct::cmd(&self.oracle, line.split(' ')).stdin_bytes("void f() {}").stderr_to_stdout().unchecked().read()?)
    }

    fn cpus(&self, triple: &str) -> Result<Vec<String>> {
        let text = self.compile(&format!("{triple} -target-cpu ?"))?;
        let list = text.split_once("values are: ").with_context(|| format!("no CPUs in: {text}"))?.1;
        Ok(list.trim().split(", ").map(str::to_owned).collect())
    }

    /// The features that are on.
    fn features(&self, line: &str) -> Result<Vec<String>> {
        let text = self.compile(line)?;
        let list = rows(&text, r#""target-features"="([^"]*)""#).map_or("", |found: Vec<[&str; 1]>| found[0][0]);
        let on = list.split(',').filter_map(|feature| feature.strip_prefix('+'));
        Ok(on.filter(|&feature| feature != "thumb-mode").map(str::to_owned).collect())
    }
}
