//! Where a GCC installation keeps libstdc++'s headers.

use host::Host;
use triple::{Arch, Triple};

use super::Installation;

impl Installation {
    /// The main directory, the target's own, and `backward`, if `directory` exists.
    pub fn get_header_directories(&self, host: &dyn Host, directory: String) -> Option<[String; 3]> {
        let local = format!("{directory}/{}{}", self.triple, self.multilibs.selected.include_suffix);
        host.exists(&directory).then(|| [directory.clone(), local, directory + "/backward"])
    }

    /// Tries each layout that GCC itself or a distribution uses.
    pub fn get_libstdcxx_directories(&self, host: &dyn Host) -> Option<[String; 3]> {
        let (lib, triple, version) = (&self.parent_lib, &self.triple, &self.version.text);
        let default = format!("{lib}/../include/c++/{version}");
        let debian = || {
            let multiarch = match Triple::new(triple).arch() {
                Arch::X86 if triple.ends_with("86-gnu") => "i386-gnu",
                Arch::X86 if triple.contains("linux") => "i386-linux-gnu",
                _ => triple,
            };
            let local = format!("{lib}/../include/{multiarch}/c++/{version}{}", self.multilibs.selected.include_suffix);
            (host.exists(&default) && host.exists(&local))
                .then(|| [default.clone(), local, format!("{default}/backward")])
        };
        let gentoo = |version| self.get_header_directories(host, format!("{}/include/g++-v{version}", self.directory));
        self.get_header_directories(host, format!("{}/include/c++/{version}", self.tool_directory()))
            .or_else(|| self.get_header_directories(host, format!("{lib}/gcc/{triple}/{version}/include/c++/")))
            .or_else(debian)
            .or_else(|| self.get_header_directories(host, default.clone()))
            .or_else(|| self.version.spellings().into_iter().find_map(gentoo))
    }
}
