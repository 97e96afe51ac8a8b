//! The multilibs of GCC for RISC-V.

use target::Isa;

use super::vendor_layout::VendorDirectories;
use super::{Multilib, Multilibs, Search};

const BARE_METAL: [(&str, &str); 7] = [
    ("rv32i", "ilp32"),
    ("rv32im", "ilp32"),
    ("rv32iac", "ilp32"),
    ("rv32imac", "ilp32"),
    ("rv32imafc", "ilp32f"),
    ("rv64imac", "lp64"),
    ("rv64imafdc", "lp64d"),
];

impl Search<'_> {
    pub(super) fn select_riscv_multilib(&self, directory: &str) -> Option<Multilibs> {
        let abi = self.target().get_abi()?.value;
        if self.triple.os() == triple::Os::Unknown {
            return self.select_bare_riscv_multilib(directory, &abi);
        }
        let variants = [(32, "ilp32"), (32, "ilp32f"), (32, "ilp32d"), (64, "lp64"), (64, "lp64f"), (64, "lp64d")];
        let all = variants
            .map(|(width, abi)| Multilib::new(&format!("/lib{width}/{abi}"), &format!("-m{width} -mabi={abi}")));
        let width = if self.triple.is_64_bit() { "m64" } else { "m32" };
        Multilibs::select(self.filter_installed(directory, all), |flag| {
            flag == width || flag.strip_prefix("mabi=") == Some(&abi)
        })
    }

    /// The multilib for this very instruction set, or else the last whose code can run on it.
    fn select_bare_riscv_multilib(&self, directory: &str, abi: &str) -> Option<Multilibs> {
        let all =
            BARE_METAL.map(|(isa, abi)| Multilib::new(&format!("/{isa}/{abi}"), &format!("-march={isa} -mabi={abi}")));
        let all = self.filter_installed(directory, all);
        let (target, requested) = (self.target(), self.target().get_riscv_isa());
        let usable = |fits: &dyn Fn(&str) -> bool| {
            all.iter().rfind(|multilib| {
                multilib.gcc_suffix[1..].split_once('/').is_some_and(|(isa, local)| local == abi && fits(isa))
            })
        };
        // Clang reuses nothing unless some installed multilib has atomic instructions.
        let knows_atomics = all
            .iter()
            .filter_map(|multilib| get_instruction_set(multilib, self.config.behaviors))
            .any(|isa| isa.has("a"));
        let runs = |isa: &str| {
            Isa::parse(isa, true, self.config.behaviors).ok().zip(requested).is_some_and(|(local, requested)| {
                // Code with atomic instructions and code without them cannot share a lock.
                local.width == requested.width
                    && local.has("a") == requested.has("a")
                    && local.extensions().all(|name| requested.has(name))
            })
        };
        let selected = match usable(&|isa| isa == target.get_riscv_arch().value) {
            Some(exact) => exact.clone(),
            None => select_by_extensions(usable(&runs).filter(|_| knows_atomics)?, self.config.behaviors)?,
        };
        Some(Multilibs { all, selected, directories: VendorDirectories::BareRiscv })
    }
}

fn get_instruction_set(multilib: &Multilib, behaviors: release::Behaviors) -> Option<Isa> {
    Isa::parse(multilib.flags[0].strip_prefix("-march=")?, true, behaviors).ok()
}

/// A multilib that serves another instruction set is described by its extensions.
fn select_by_extensions(multilib: &Multilib, behaviors: release::Behaviors) -> Option<Multilib> {
    let isa = get_instruction_set(multilib, behaviors)?;
    let flags =
        isa.extensions().map(|name| format!("-{name}")).chain([format!("-m{}", isa.width), multilib.flags[1].clone()]);
    Some(Multilib { flags: flags.collect(), ..multilib.clone() })
}
