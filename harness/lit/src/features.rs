//! The features that a test may require, and which names are probably misspelled.

use std::collections::BTreeSet;

use crate::suite::{Origin, Suite};

/// The name in `NAME-registered-target`, and a name that `--print-targets` lists for it.
pub const BACKENDS: &[(&str, &str)] = &[
    ("aarch64", "aarch64"),
    ("amdgpu", "amdgcn"),
    ("arm", "arm"),
    ("avr", "avr"),
    ("bpf", "bpf"),
    ("csky", "csky"),
    ("directx", "dxil"),
    ("hexagon", "hexagon"),
    ("lanai", "lanai"),
    ("loongarch", "loongarch64"),
    ("m68k", "m68k"),
    ("mips", "mips"),
    ("msp430", "msp430"),
    ("nvptx", "nvptx64"),
    ("powerpc", "ppc64"),
    ("riscv", "riscv64"),
    ("sparc", "sparc"),
    ("spirv", "spirv64"),
    ("systemz", "systemz"),
    ("ve", "ve"),
    ("webassembly", "wasm32"),
    ("x86", "x86-64"),
    ("xcore", "xcore"),
    ("xtensa", "xtensa"),
];
const SYSTEMS: &[&str] =
    &["aix", "cygwin", "darwin", "freebsd", "linux", "netbsd", "openbsd", "solaris", "windows", "zos"];
const ALWAYS: &[&str] = &["clang", "clang-driver", "shell", "symlinks"];

pub fn list_host_features() -> BTreeSet<String> {
    let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    ALWAYS.iter().map(|name| name.to_string()).chain([format!("system-{system}")]).collect()
}

pub struct Features<'a> {
    pub suite: &'a Suite,
    /// Empty in a `lit.cfg.py` suite.
    pub of_driver: &'a BTreeSet<String>,
    pub release: Option<u32>,
}

impl Features<'_> {
    pub fn has(&self, name: &str) -> bool {
        let is_turned_off = || self.declared().any(|declared| declared == name);
        name == "true" || self.suite.features.contains(name) || (self.of_driver.contains(name) && !is_turned_off())
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.suite.features.iter().chain(self.of_driver).filter(|name| self.has(name))
    }

    fn declared(&self) -> impl Iterator<Item = &String> {
        let declared = if let Origin::Toml { declared } = &self.suite.origin { Some(declared) } else { None };
        declared.into_iter().flatten()
    }

    /// Why `name` looks like a feature that no run will ever have.
    pub fn lint_name(&self, name: &str) -> Option<String> {
        if self.has(name) || name.starts_with("target=") || name.starts_with("host=") {
            return None;
        }
        let backends = BACKENDS.iter().map(|(backend, _)| format!("{backend}-registered-target"));
        let systems = SYSTEMS.iter().map(|system| format!("system-{system}"));
        let others = self.all().chain(self.declared()).cloned().chain([
            "false".into(),
            "reference".into(),
            "builtin-headers".into(),
        ]);
        let (distance, nearest) =
            backends.chain(systems).chain(others).map(|known| (strsim::osa_distance(name, &known), known)).min()?;
        let letters = |text: &str| text.chars().filter(|c| !c.is_ascii_digit()).collect::<String>();
        if distance == 0 {
            None
        } else if distance <= name.len().min(16) / 8 && letters(name) != letters(&nearest) {
            Some(format!("no feature is named `{name}`; did you mean `{nearest}`?"))
        } else {
            matches!(self.suite.origin, Origin::Toml { .. })
                .then(|| format!("no feature is named `{name}`; declare it under [features] in drivecheck.toml"))
        }
    }
}
