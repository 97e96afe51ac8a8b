//! Finds the GCC installation whose start files, libraries and C++ headers a toolchain uses.

mod candidates;
mod headers;
mod layout;
pub mod mips;
mod multilib;
mod riscv;
mod vendor_layout;
mod version;

use std::collections::BTreeSet;

use candidates::{Candidates, get_candidates};
pub use multilib::{Multilib, Multilibs};
use options::{Args, Diagnostics, Opt as O, Warning};
use target::Target;
use triple::{Triple, Vendor};
pub use version::GccVersion;

use crate::config::driver_config::DriverConfig;
use crate::types::path;

#[derive(Clone, Debug)]
pub struct Installation {
    /// The triple in its directory's name, which may not be the target's.
    pub triple: String,
    /// As in `/usr/lib/gcc/x86_64-linux-gnu/12`.
    pub directory: String,
    /// The `lib` directory that holds it, spelled from `directory` upwards.
    pub parent_lib: String,
    pub version: GccVersion,
    pub multilibs: Multilibs,
}

impl Installation {
    fn at(directory: &str, triple: &str, multilibs: Multilibs) -> Self {
        let text = path::file_name(directory);
        let version = GccVersion::parse(text).unwrap_or_default().with_text(text);
        Self {
            triple: triple.to_owned(),
            directory: directory.to_owned(),
            parent_lib: format!("{directory}/../../.."),
            version,
            multilibs,
        }
    }

    /// The vendor's library directories for the selected multilib, if they exist.
    pub fn find_multilib_paths(&self, config: &DriverConfig) -> Vec<String> {
        let suffixes = self.multilibs.directories.get_libraries(&self.multilibs.selected);
        suffixes.iter().filter_map(|suffix| config.filter_existing(self.directory.clone() + suffix)).collect()
    }

    /// The directory named for the triple, which holds a cross compiler's own `bin`, `lib` and `include`.
    pub fn tool_directory(&self) -> String {
        format!("{}/../{}", self.parent_lib, self.triple)
    }
}

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Gcc {
    pub selected: Option<Installation>,
    considered: BTreeSet<String>,
}

impl Gcc {
    pub fn detect(config: &DriverConfig, args: &Args, triple: &Triple, diagnostics: &Diagnostics) -> Self {
        let mut search = Search { config, diagnostics, args, triple, found: Self::default(), last_scanned: None };
        search.run();
        // Of the chosen installation's multilibs, clang keeps only the selected one.
        if let (Some(gcc), Some(last)) = (&mut search.found.selected, search.last_scanned) {
            gcc.multilibs = Multilibs { selected: std::mem::take(&mut gcc.multilibs.selected), ..last };
        }
        search.found
    }

    /// The lines of `-v`.
    pub fn describe(&self, out: &Diagnostics) {
        self.considered.iter().for_each(|directory| out.text(format!("Found candidate GCC installation: {directory}")));
        let Some(Installation { directory, multilibs, .. }) = &self.selected else { return };
        out.text(format!("Selected GCC installation: {directory}"));
        multilibs.all.iter().for_each(|multilib| out.text(format!("Candidate multilib: {multilib}")));
        if !multilibs.all.is_empty() || !multilibs.selected.gcc_suffix.is_empty() {
            out.text(format!("Selected multilib: {}", multilibs.selected));
        }
    }

    pub fn multilibs(&self) -> Multilibs {
        self.selected.as_ref().map(|gcc| gcc.multilibs.clone()).unwrap_or_default()
    }
}

struct Search<'a> {
    config: &'a DriverConfig<'a>,
    diagnostics: &'a Diagnostics,
    args: &'a Args,
    triple: &'a Triple,
    found: Gcc,
    last_scanned: Option<Multilibs>,
}

impl Search<'_> {
    fn target(&self) -> Target<'_> {
        Target::new(self.triple, self.args, self.diagnostics, self.config.behaviors)
    }

    fn run(&mut self) {
        if let Some(as_written) = self.args.value(O::gcc_install_dir_EQ).filter(|directory| !directory.is_empty()) {
            let directory = as_written.strip_suffix('/').unwrap_or(as_written);
            let triple = path::file_name(path::parent(directory));
            self.found.selected =
                self.get_multilibs(as_written, false).map(|multilibs| Installation::at(directory, triple, multilibs));
            if self.found.selected.is_none() {
                self.diagnostics.error(format!("'{as_written}' does not contain a GCC installation"));
            }
            return;
        }
        let mut candidates = get_candidates(self.triple, self.config.profile.behaviors());
        if let Some(triple) = self.args.value(O::gcc_triple_EQ) {
            candidates[0].triples = vec![triple.to_owned()];
        }
        let prefixes = match self.args.value(O::gcc_toolchain).filter(|directory| !directory.is_empty()) {
            Some(directory) => vec![directory.strip_suffix('/').unwrap_or(directory).to_owned()],
            None if self.follow_gentoo(&candidates) => return,
            None => self.default_prefixes(),
        };
        for prefix in prefixes.iter().filter(|prefix| self.config.host.exists(prefix)) {
            for (index, Candidates { directories, triples }) in candidates.iter().enumerate() {
                directories.iter().for_each(|directory| {
                    self.scan_library_directory(&path::join([prefix, directory]), triples, index == 1)
                });
            }
            if self.found.selected.is_some() {
                break;
            }
        }
    }

    fn default_prefixes(&self) -> Vec<String> {
        let (config, triple) = (self.config, self.triple);
        let beside_driver = format!("{}/..", config.installation.directory);
        let newest_first = |directory: String, version: &dyn Fn(&str) -> Option<GccVersion>| {
            let mut named: Vec<_> =
                config.host.list(&directory).into_iter().filter_map(|name| Some((version(&name)?, name))).collect();
            named.sort_by(|(left, _), (right, _)| right.rank().cmp(&left.rank()));
            named.into_iter().map(move |(_, name)| format!("{directory}/{name}"))
        };
        let system: Vec<String> = if triple.is_haiku() {
            vec![config.join_sysroot("/boot/system/develop/tools")]
        } else if triple.is_solaris() {
            let usable = |name: &str| GccVersion::parse(name).filter(|version| !version.is_too_old());
            newest_first(config.join_sysroot("/usr/gcc"), &usable)
                .filter(|prefix| config.host.exists(&format!("{prefix}/lib/gcc")))
                .collect()
        } else {
            let toolset =
                |name: &str| GccVersion::parse(name.strip_prefix("gcc-toolset-").or(name.strip_prefix("devtoolset-"))?);
            let red_hat =
                (config.sysroot.is_empty() && triple.is_linux()).then(|| newest_first("/opt/rh".into(), &toolset));
            red_hat
                .into_iter()
                .flatten()
                .map(|directory| directory + "/root/usr")
                .chain([config.join_sysroot("/usr")])
                .collect()
        };
        match config.sysroot.is_empty() {
            true => [vec![beside_driver], system].concat(),
            false => [vec![config.sysroot.clone()], system, vec![beside_driver]].concat(),
        }
    }

    fn scan_library_directory(&mut self, directory: &str, triples: &[String], is_sibling: bool) {
        let host = self.config.host;
        if !host.exists(directory) {
            return;
        }
        let layouts = [("gcc/", "../.."), ("gcc-cross/", "../..")]
            .map(|layout| (layout, host.list(&format!("{directory}/{}", layout.0))));
        let flat = matches!(self.triple.vendor(), Vendor::Freescale | Vendor::OpenEmbedded);
        for triple in triples {
            let present = layouts.iter().filter(|(_, names)| names.contains(triple)).map(|(layout, _)| *layout);
            let mut usable = Vec::new();
            for (below, upwards) in present.chain(flat.then_some(("", ".."))) {
                let parent = format!("{directory}/{below}{triple}");
                for name in host.list(&parent) {
                    usable.extend(self.consider(format!("{parent}/{name}"), triple, upwards, is_sibling));
                }
            }
            self.select(usable);
        }
    }

    fn consider(&mut self, directory: String, triple: &str, upwards: &str, is_sibling: bool) -> Option<Installation> {
        let version = GccVersion::parse(path::file_name(&directory))?;
        let is_new = self.found.considered.insert(directory.clone());
        if !is_new
            || version.is_too_old()
            || self.found.selected.as_ref().is_some_and(|best| version.rank() <= best.version.rank())
        {
            return None;
        }
        let multilibs = self.last_scanned.insert(self.get_multilibs(&directory, is_sibling)?).clone();
        Some(Installation {
            triple: triple.to_owned(),
            parent_lib: format!("{directory}/../{upwards}"),
            directory,
            version,
            multilibs,
        })
    }

    /// Takes the newest, with a warning if it is not the newest that has C++ headers.
    fn select(&mut self, mut usable: Vec<Installation>) {
        usable.sort_by(|left, right| right.version.rank().cmp(&left.version.rank()));
        let with_headers = (usable.len() > 1)
            .then(|| usable.iter().position(|gcc| gcc.get_libstdcxx_directories(self.config.host).is_some()));
        if let Some(index @ 1..) = with_headers.flatten() {
            let text = format!(
                "future releases of the clang compiler will prefer GCC installations containing libstdc++ include directories; \
                 '{}' would be chosen over '{}'",
                usable[index].directory, usable[0].directory
            );
            self.diagnostics.warn(Warning::GccInstallDirLibstdcxx, text);
        }
        self.found.selected = usable.into_iter().next().or(self.found.selected.take());
    }

    /// Gentoo's `gcc-config` names the installation to use. Returns whether it did.
    fn follow_gentoo(&mut self, candidates: &[Candidates; 2]) -> bool {
        let settings = self.config.join_sysroot("/etc/env.d/gcc");
        if self.config.host.exists(&settings) {
            let mut triples = candidates
                .iter()
                .enumerate()
                .flat_map(|(index, each)| each.triples.iter().map(move |triple| (triple, index == 1)));
            self.found.selected =
                triples.find_map(|(triple, is_sibling)| self.get_gentoo_installation(&settings, triple, is_sibling));
        }
        self.found.selected.is_some()
    }

    fn get_gentoo_installation(&self, settings: &str, triple: &str, is_sibling: bool) -> Option<Installation> {
        let host = self.config.host;
        let choice = host.read_text(&format!("{settings}/config-{triple}"))?;
        choice.lines().filter_map(|line| line.trim().strip_prefix("CURRENT=")).find_map(|current| {
            let (triple, version) = current.rsplit_once('-').unwrap_or((current, ""));
            let profile = host.read_text(&format!("{settings}/{current}")).unwrap_or_default();
            let listed = profile
                .lines()
                .filter_map(|line| line.trim().strip_prefix("LDPATH="))
                .flat_map(|list| list.trim_matches('"').split(':'));
            let default = format!("/usr/lib/gcc/{triple}/{version}");
            listed.chain([&*default]).map(|directory| self.config.join_sysroot(directory)).find_map(|directory| {
                self.config.filter_existing(format!("{directory}/crtbegin.o"))?;
                let found = Installation::at(&directory, triple, self.get_multilibs(&directory, is_sibling)?);
                Some(Installation {
                    version: GccVersion::parse(version).unwrap_or_default().with_text(version),
                    ..found
                })
            })
        })
    }
}
