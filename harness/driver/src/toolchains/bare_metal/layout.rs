//! Where the libraries are: in a GCC installation, in the directories of `multilib.yaml`, or in a plain sysroot.

use options::{Args, Opt as O, Warning};
use release::Behavior;
use triple::Triple;

use super::{get_multilib_flags, yaml};
use crate::detect::gcc::{Gcc, Multilib, Multilibs};
use crate::toolchain::{Base, DriverContext, ToolchainContext};
use crate::types::path;

#[derive(Default)]
pub struct Layout {
    pub gcc: Gcc,
    /// Whether a GNU toolchain for the target shares the driver's installation.
    beside_gcc: bool,
    pub sysroot: String,
    pub available: Vec<Multilib>,
    /// Each is a layer over those before it.
    pub selected: Vec<Multilib>,
    /// What the custom flags define.
    pub macros: Vec<String>,
    /// The directory of `multilib.yaml`, in a release that also searches below it.
    yaml_directory: Option<String>,
}

/// The sysroot that was named, or else `below` in the installation's own runtimes.
fn get_runtimes(driver: &DriverContext, below: &str) -> String {
    match driver.config.sysroot.is_empty() {
        true => path::join([&driver.config.installation.directory, "../lib/clang-runtimes", below]),
        false => driver.config.sysroot.clone(),
    }
}

impl Layout {
    /// GCC is looked for only where the command says that it is.
    pub fn detect(driver: &DriverContext, args: &Args, triple: &Triple) -> Self {
        let named = args.has([O::gcc_toolchain, O::gcc_install_dir_EQ]);
        let gcc = if named { Gcc::detect(driver.config, args, triple, driver.diagnostics) } else { Gcc::default() };
        let beside = path::join([&driver.config.installation.directory, "..", &driver.config.triple_as_written]);
        let beside_gcc = driver.config.host.exists(&path::join([&beside, "lib/crt0.o"]));
        let inferred = gcc.selected.as_ref().map(|gcc| gcc.tool_directory()).or(beside_gcc.then_some(beside));
        let sysroot = inferred
            .filter(|directory| driver.config.sysroot.is_empty() && driver.config.host.exists(directory))
            .unwrap_or_else(|| get_runtimes(driver, &driver.config.triple_as_written));
        if gcc.selected.is_some() && !(triple.is_riscv() && triple.is_bare_metal()) {
            let text = "no multilib structure encoded for Arm, Aarch64 and PPC targets";
            driver.diagnostics.warn(Warning::MultilibNotFound, text);
        }
        let Multilibs { all: available, selected, .. } = gcc.multilibs();
        let selected = gcc.selected.iter().map(|_| selected.clone()).collect();
        Self { gcc, beside_gcc, sysroot, available, selected, macros: Vec::new(), yaml_directory: None }
    }

    /// `plain`, with the multilibs that the installation describes or that RISC-V has by convention.
    pub fn without_gcc(context: &ToolchainContext, plain: &Self) -> Self {
        let (gcc, sysroot) = (plain.gcc.clone(), plain.sysroot.clone());
        let layout = Self { gcc, beside_gcc: plain.beside_gcc, sysroot, ..Self::default() };
        let named = context.args.value(O::multi_lib_config);
        let file =
            named.map_or_else(|| path::join([&get_runtimes(context.driver, ""), "multilib.yaml"]), str::to_owned);
        if context.config.host.exists(&file) {
            let yaml::Selection { available, selected, macros } =
                yaml::select(context, &file, &get_multilib_flags(context));
            let yaml_directory =
                context.config.has(Behavior::MultilibYamlEverywhere).then(|| path::parent(&file).to_owned());
            let sysroot = if yaml_directory.is_some() && selected.is_empty() {
                layout.sysroot.clone()
            } else {
                get_runtimes(context.driver, "")
            };
            return Self { sysroot, yaml_directory, available, selected, macros, ..layout };
        }
        if named.is_some() {
            context.diagnostics.report_no_such_file(file);
        } else if context.triple.is_riscv()
            && context.triple.is_bare_metal()
            && !layout.beside_gcc
            && let Some(Multilibs { all, selected, .. }) = get_riscv_multilibs(context)
        {
            return Self { available: all, selected: vec![selected], ..layout };
        }
        layout
    }

    /// Whether programs start and end as GCC's do, with its constructor files and libgloss.
    pub fn is_gnu(&self) -> bool {
        self.gcc.selected.is_some() || self.beside_gcc
    }

    /// The sysroot's directory for each selected multilib, the topmost first. `suffix` picks which of its names to use.
    pub fn get_layers(&self, suffix: fn(&Multilib) -> &str) -> impl Iterator<Item = String> {
        let suffixes = self.selected.iter().rev().map(suffix).chain(self.selected.is_empty().then_some(""));
        suffixes.map(|suffix| path::join([&self.sysroot, suffix]))
    }

    pub fn add_paths(&self, driver: &DriverContext, base: &mut Base) {
        if base.library_paths.is_empty() {
            base.library_paths.push(path::join([&driver.config.resource_dir, "lib", base.triple.as_str()]));
        }
        if let Some(directory) = &self.yaml_directory {
            let suffixes =
                || self.selected.iter().rev().map(|multilib| &multilib.gcc_suffix).filter(|suffix| !suffix.is_empty());
            let runtime_directory = base.library_paths[0].clone();
            base.file_paths.splice(..0, suffixes().map(|suffix| path::join([directory, suffix])));
            base.library_paths.splice(..0, suffixes().map(|suffix| path::join([&runtime_directory, suffix])));
        }
        let Some(gcc) = &self.gcc.selected else {
            base.program_paths.push(driver.config.installation.directory.clone());
            let directories =
                || self.get_layers(|multilib| &multilib.os_suffix).map(|layer| path::join([&layer, "lib"]));
            base.file_paths.extend(directories());
            return base.library_paths.extend(directories());
        };
        base.file_paths.extend(gcc.find_multilib_paths(driver.config));
        base.file_paths.extend([gcc.directory.clone(), format!("{}/lib", self.sysroot)]);
        base.program_paths.extend([gcc.tool_directory() + "/bin", format!("{}/../bin", gcc.parent_lib)]);
    }
}

fn get_riscv_multilibs(context: &ToolchainContext) -> Option<Multilibs> {
    const NARROW: &[(&str, &str, bool)] = &[
        ("rv32i", "ilp32", true),
        ("rv32im", "ilp32", true),
        ("rv32iac", "ilp32", true),
        ("rv32imac", "ilp32", false),
        ("rv32imafc", "ilp32f", true),
    ];
    const WIDE: &[(&str, &str, bool)] = &[("rv64imac", "lp64", false), ("rv64imafdc", "lp64d", true)];
    let all = if context.triple.is_64_bit() { WIDE } else { NARROW }.iter().map(|(isa, abi, has_directory)| {
        let directory = if *has_directory { format!("/{isa}/{abi}") } else { String::new() };
        Multilib::new(&directory, &format!("-march={isa} -mabi={abi}"))
    });
    // Libraries for a smaller instruction set serve some larger ones.
    let isa = match context.target().get_riscv_arch().value {
        "rv32ic" => "rv32i",
        "rv32imc" => "rv32im",
        "rv32imafdc" | "rv32gc" => "rv32imafc",
        "rv64gc" => "rv64imafdc",
        other => other,
    };
    let requested = [format!("march={isa}"), format!("mabi={}", context.get_abi_name())];
    Multilibs::select(all.collect(), |flag| requested.iter().any(|requested| requested == flag))
}
