//! Finds a MinGW installation and the GCC within it.

use options::Args;
use triple::{Arch, Triple};

use crate::config::driver_config::DriverConfig;
use crate::config::host_paths::search_path;
use crate::detect::gcc::GccVersion;
use crate::types::path;

pub struct Installation {
    /// Ends with a slash.
    pub root: String,
    /// The name of the directory for the target.
    pub triple_directory: String,
    /// That directory, or the sysroot that Fedora and openSUSE keep inside it.
    pub target_directory: String,
    /// Empty if there is no GCC.
    pub gcc_directory: String,
    pub gcc_version: GccVersion,
}

/// The names that the target's directories and tools may go by.
fn get_names(as_written: &str, triple: &Triple) -> [String; 4] {
    let mut literal = Triple::new(as_written);
    literal.set_arch_name(triple.arch_name());
    let arch = triple.arch_name();
    [literal.to_string(), triple.to_string(), format!("{arch}-w64-mingw32"), format!("{arch}-w64-mingw32ucrt")]
}

struct Search<'a> {
    host: &'a dyn host::Host,
    /// The directory above the driver's.
    prefix: &'a str,
    names: [String; 4],
}

impl Search<'_> {
    fn beside_driver(&self) -> Option<&String> {
        self.names.iter().find(|name| self.host.is_directory(&format!("{}/{name}", self.prefix)))
    }

    fn prefix_is_sysroot(&self) -> bool {
        ["include/_mingw.h", "lib/libkernel32.a"]
            .iter()
            .all(|file| self.host.exists(&format!("{}/{file}", self.prefix)))
    }

    fn gcc(&self) -> Option<String> {
        self.names
            .iter()
            .map(String::as_str)
            .chain(["mingw32"])
            .find_map(|name| search_path(self.host, &format!("{name}-gcc")))
    }
}

impl Installation {
    pub fn find(config: &DriverConfig, triple: &Triple) -> Self {
        let (host, prefix) = (config.host, path::parent(&config.installation.directory));
        let search = Search { host, prefix, names: get_names(&config.triple_as_written, triple) };
        let beside_driver = config.sysroot.is_empty().then(|| search.beside_driver()).flatten();
        let root = match beside_driver {
            _ if !config.sysroot.is_empty() => config.sysroot.clone(),
            None if !search.prefix_is_sysroot() => {
                search.gcc().map_or(prefix.to_owned(), |gcc| path::parent(path::parent(&gcc)).to_owned())
            }
            _ => prefix.to_owned(),
        } + "/";
        let newest = |(lib, name): (&str, &str)| {
            let parent = path::join([&root, lib, "gcc", name]);
            let versions = host.list(&parent).into_iter().filter_map(|name| GccVersion::parse(&name));
            let version = versions.reduce(|best, next| if next.rank() > best.rank() { next } else { best })?;
            Some((name.to_owned(), path::join([&parent, &version.text]), version))
        };
        let locations = ["lib", "lib64"]
            .into_iter()
            .flat_map(|lib| search.names.iter().map(String::as_str).chain(["mingw32"]).map(move |name| (lib, name)));
        let without_gcc = || {
            (
                beside_driver.unwrap_or(&search.names[2]).clone(),
                String::new(),
                GccVersion::parse("0.0.0").unwrap_or_default(),
            )
        };
        let (triple_directory, gcc_directory, gcc_version) =
            locations.into_iter().find_map(newest).unwrap_or_else(without_gcc);
        let nested = format!("{triple_directory}/sys-root/mingw");
        let target_directory = if host.exists(&[&*root, &nested].concat()) { nested } else { triple_directory.clone() };
        Self { root, triple_directory, target_directory, gcc_directory, gcc_version }
    }

    pub fn join_target_path(&self, directory: &str) -> String {
        format!("{}{}/{directory}", self.root, self.target_directory)
    }
}

/// After `-m32` or `-m64`, takes the spelling of the architecture that an installation has.
pub fn respell(host: &dyn host::Host, driver_directory: &str, as_written: &str, args: &Args, triple: &mut Triple) {
    let spellings: &[&str] = match triple.arch() {
        _ if args.peek(options::Opt::_sysroot_EQ).is_some_and(|arg| !arg.value().is_empty()) => return,
        Arch::X86 => &["i386", "i486", "i586", "i686"],
        Arch::Arm | Arch::Thumb => &["armv7"],
        _ => return,
    };
    let respelled = spellings.iter().map(|name| {
        let mut other = triple.clone();
        other.set_arch_name(name);
        other
    });
    let is_installed = |triple: &Triple| {
        let search = Search { host, prefix: path::parent(driver_directory), names: get_names(as_written, triple) };
        search.beside_driver().is_some() || (!search.prefix_is_sysroot() && search.gcc().is_some())
    };
    if let Some(found) = std::iter::once(triple.clone()).chain(respelled).find(is_installed) {
        *triple = found;
    }
}
