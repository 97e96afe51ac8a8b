//! AArch64's extensions, and how `+name` and `+noname` spread among them.

use plan::Origin;
use triple::arm;

use crate::features::Features;

use crate::set::Set;

pub struct Extension {
    /// What users write after `+`; empty for one that only an architecture or a CPU brings.
    pub name: &'static str,
    pub alias: &'static str,
    pub on: &'static str,
    pub off: &'static str,
    pub needs: &'static [usize],
}

pub struct Architecture {
    pub name: &'static str,
    pub feature: &'static str,
    pub version: (u8, u8),
    pub extensions: Set,
}

pub struct Cpu {
    pub name: &'static str,
    pub architecture: usize,
    pub extensions: Set,
}

/// The tables of one release. `needs`, `architecture` and each `Set` contain indexes into them.
pub struct Tables {
    pub extensions: &'static [Extension],
    pub architectures: &'static [Architecture],
    pub cpus: &'static [Cpu],
    pub cpu_aliases: &'static [(&'static str, &'static str)],
}

impl Tables {
    pub fn of(release: release::Release) -> &'static Self {
        crate::generated::AARCH64[release as usize]
    }

    pub fn find_architecture(&self, text: &str) -> Option<&'static Architecture> {
        let name = arm::Architecture::parse(text).filter(|_| arm::canonical_name(text).starts_with('v'))?.name;
        self.architectures.iter().find(|row| row.name == name)
    }

    pub fn resolve_cpu_alias<'a>(&self, name: &'a str) -> &'a str {
        self.cpu_aliases.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name)
    }

    pub fn find_cpu(&self, name: &str) -> Option<&'static Cpu> {
        let name = self.resolve_cpu_alias(name);
        self.cpus.iter().find(|cpu| cpu.name == name)
    }
}

const CIPHERS: [&str; 4] = ["+aes", "+sha2", "+sha3", "+sm4"];

/// The extensions chosen so far.
pub struct Selection {
    extensions: &'static [Extension],
    base: Option<(&'static Architecture, Origin)>,
    enabled: Set,
    /// Each change, in order. An extension that never changed is not named at all.
    changes: Vec<(usize, Origin)>,
}

impl Selection {
    pub fn new(tables: &Tables) -> Self {
        Self { extensions: tables.extensions, base: None, enabled: Set::default(), changes: Vec::new() }
    }

    /// Enables or disables the extension whose target feature is `feature`, such as `+neon`.
    pub fn set_feature(&mut self, feature: &str, on: bool, origin: Origin) {
        if let Some(extension) = self.extensions.iter().position(|row| row.on == feature) {
            self.set(extension, on, origin);
        }
    }
    pub fn start(&mut self, base: &'static Architecture, extensions: Set, origin: Origin) {
        self.base = Some((base, origin));
        extensions.iter().for_each(|extension| self.enable(extension, origin));
    }

    /// Applies `name` or `noname`, and returns whether there is such an extension.
    pub fn modify(&mut self, modifier: &str, origin: Origin) -> bool {
        let negated = modifier.strip_prefix("no");
        let name = negated.unwrap_or(modifier);
        let found = self.extensions.iter().position(|row| !name.is_empty() && (row.name == name || row.alias == name));
        found.inspect(|&extension| self.set(extension, negated.is_none(), origin)).is_some()
    }

    fn set(&mut self, extension: usize, on: bool, origin: Origin) {
        if on { self.enable(extension, origin) } else { self.disable(extension, origin) }
    }

    fn enable(&mut self, extension: usize, origin: Origin) {
        if !self.enabled.insert(extension) {
            return;
        }
        self.changes.push((extension, origin));
        let row = &self.extensions[extension];
        let implied: &[&str] = match (row.on, self.base.map(|(base, _)| base.version)) {
            ("+fullfp16", Some((8, 4..))) => &["+fp16fml"],
            ("+crypto", Some((8, 4..) | (9, _))) => &CIPHERS,
            _ => &[],
        };
        row.needs.iter().for_each(|&needed| self.enable(needed, origin));
        implied.iter().for_each(|feature| self.set_feature(feature, true, origin));
    }

    fn disable(&mut self, extension: usize, origin: Origin) {
        // Disabling an older name also disables the extension that replaced it.
        let implied: &[&str] = match self.extensions[extension].on {
            "+crypto" => &CIPHERS,
            "+sve2-aes" => &["+sve-aes"],
            "+sve2-sm4" => &["+sve-sm4"],
            "+sve2-sha3" => &["+sve-sha3"],
            "+sve2-bitperm" => &["+sve-bitperm", "+sve2"],
            _ => &[],
        };
        implied.iter().for_each(|feature| self.set_feature(feature, false, origin));
        if self.enabled.remove(extension) {
            self.changes.push((extension, origin));
            let rows = self.extensions.iter().enumerate();
            rows.filter(|(_, row)| row.needs.contains(&extension))
                .for_each(|(dependent, _)| self.disable(dependent, origin));
        }
    }

    pub fn render(mut self, features: &mut Features) {
        if let Some((base, origin)) = self.base {
            features.push(base.feature, origin);
        }
        self.changes.reverse();
        self.changes.sort_by_key(|&(extension, _)| extension);
        self.changes.dedup_by_key(|&mut (extension, _)| extension);
        for (extension, origin) in self.changes {
            let row = &self.extensions[extension];
            features.push(if self.enabled.contains(extension) { row.on } else { row.off }, origin);
        }
        features.mark_distinct();
    }
}
