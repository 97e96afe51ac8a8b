//! Where compiler-rt's libraries are, in both layouts of the resource directory.

use options::{Opt as O, Warning};
use triple::{Arch, Environment, Os, Triple};

use crate::toolchain::{DriverContext, ToolchainContext};
use crate::types::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Object,
    Static,
    Shared,
}

pub fn get_system_directory_name(triple: &Triple) -> &str {
    match triple.os() {
        _ if triple.is_darwin() => "darwin",
        Os::FreeBsd | Os::NetBsd | Os::OpenBsd | Os::Aix => triple.os().name(),
        Os::Solaris => "sunos",
        _ => triple.os_name(),
    }
}

/// The directory under `parent` that is named for the target, or for a target that can stand in for it.
pub fn get_target_directory(driver: &DriverContext, triple: &Triple, parent: &str) -> Option<String> {
    let directory = |triple: &Triple| driver.config.filter_existing(path::join([parent, triple.as_str()]));
    let changed = |change: &dyn Fn(&mut Triple)| {
        let mut changed = triple.clone();
        change(&mut changed);
        changed
    };
    if let Some(exact) = directory(triple) {
        return Some(exact);
    }
    if triple.is_aix() {
        return directory(&changed(&|triple| {
            triple.set_os_name("aix");
            *triple = Triple::new(triple.as_str().splitn(4, '-').take(3).collect::<Vec<_>>().join("-"));
        }));
    }
    if triple.os() == Os::Zos {
        return directory(&changed(&|triple| triple.set_os_name("zos")));
    }
    if triple.arch() == Arch::Arm
        && !triple.is_arm_m_class()
        && let Some(generic) = directory(&changed(&|triple| triple.set_arch_name("arm")))
    {
        return Some(generic);
    }
    triple.is_android().then(|| get_android_directory(driver, triple, parent)).flatten()
}

/// The directory for the highest API level below the target's.
fn get_android_directory(driver: &DriverContext, triple: &Triple, parent: &str) -> Option<String> {
    let mut unversioned = triple.clone();
    unversioned.set_environment_name("android");
    let names = driver.config.host.list(parent);
    let levels = names
        .iter()
        .filter_map(|name| Some((options::number::decimal::<u32>(name.strip_prefix(unversioned.as_str())?)?, name)));
    if let Some((_, name)) = levels.filter(|(level, _)| (1..triple.environment_version().major).contains(level)).max() {
        return Some(path::join([parent, name]));
    }
    let directory = path::join([parent, names.iter().find(|name| *name == unversioned.as_str())?]);
    let text = format!(
        "using unversioned Android target directory {directory} for target {triple}; unversioned directories will not be \
         used in Clang 19 -- provide a versioned directory for the target version or lower instead"
    );
    driver.diagnostics.warn(Warning::AndroidUnversionedFallback, text);
    Some(directory)
}

pub fn get_compiler_rt_directory(context: &ToolchainContext) -> String {
    let system = if context.triple.os() == Os::Unknown { "" } else { &context.toolchain.base().system_directory };
    path::join([&context.config.resource_dir, "lib", system])
}

pub fn get_compiler_rt(context: &ToolchainContext, component: &str, linkage: Linkage) -> String {
    let name = context.get_compiler_rt_name(component, linkage, false);
    let by_target = context.toolchain.base().library_paths.iter().map(|directory| path::join([directory, &name]));
    if let Some(file) = by_target.clone().find(|file| context.config.host.exists(file)) {
        return file;
    }
    let by_system = path::join([
        &context.toolchain.get_compiler_rt_directory(context),
        &context.get_compiler_rt_name(component, linkage, true),
    ]);
    if context.config.host.exists(&by_system) {
        return by_system;
    }
    // With neither there, the name that the linker will report is that of the layout by target.
    let expected = || Some(path::join([&context.get_runtime_directory()?, &name]));
    by_target.into_iter().find(|_| !context.triple.is_aix()).or_else(expected).unwrap_or(by_system)
}

impl ToolchainContext<'_> {
    /// The resource directory's directory for this target, whether or not it exists.
    pub fn get_runtime_directory(&self) -> Option<String> {
        let parent = path::join([&self.config.resource_dir, "lib"]);
        let default = || (!self.triple.is_darwin()).then(|| path::join([&parent, self.triple.as_str()]));
        get_target_directory(self.driver, self.triple, &parent).or_else(default)
    }

    /// The installation's directory of libraries for this target, if it has one.
    pub fn get_library_directory(&self) -> Option<String> {
        get_target_directory(self.driver, self.triple, &path::join([&self.config.installation.directory, "../lib"]))
    }

    /// The installation's directory of headers for this target, if it has one.
    pub fn get_header_directory(&self) -> Option<String> {
        get_target_directory(self.driver, self.triple, &path::join([&self.config.installation.directory, "../include"]))
    }

    /// Whether the target is not the machine that the installation runs on.
    pub fn is_cross_compiling(&self) -> bool {
        let native = Triple::new(&self.config.profile.default_triple);
        if native.is_arm_or_thumb() { !self.triple.is_arm_or_thumb() } else { native.arch() != self.triple.arch() }
    }

    pub fn get_compiler_rt(&self, component: &str, linkage: Linkage) -> String {
        self.toolchain.get_compiler_rt(self, component, linkage)
    }

    pub fn get_compiler_rt_name(&self, component: &str, linkage: Linkage, with_arch: bool) -> String {
        let triple = self.triple;
        let msvc_style =
            triple.is_windows_msvc() || (triple.is_windows() && triple.environment() == Environment::Itanium);
        let prefix = if msvc_style || linkage == Linkage::Object { "" } else { "lib" };
        let suffix = match linkage {
            Linkage::Object if msvc_style => ".obj",
            Linkage::Object => ".o",
            Linkage::Static if msvc_style => ".lib",
            Linkage::Static => ".a",
            Linkage::Shared if triple.is_windows_gnu() || triple.is_windows_cygwin() => ".dll.a",
            Linkage::Shared if triple.is_windows() => ".lib",
            Linkage::Shared if triple.is_aix() => ".a",
            Linkage::Shared => ".so",
        };
        let android = if triple.is_android() { "-android" } else { "" };
        let arch = if with_arch { format!("-{}{android}", self.get_compiler_rt_arch()) } else { String::new() };
        format!("{prefix}clang_rt.{component}{arch}{suffix}")
    }

    fn get_compiler_rt_arch(&self) -> String {
        let triple = self.triple;
        match triple.arch() {
            _ if triple.is_bare_metal() => triple.arch_name(),
            Arch::Arm | Arch::ArmEb if self.has_hard_float() && !triple.is_windows() => "armhf",
            Arch::Arm | Arch::ArmEb => "arm",
            Arch::X86 if triple.is_android() => "i686",
            Arch::X86_64 if triple.is_x32() => "x32",
            arch => arch.name(),
        }
        .to_owned()
    }

    pub fn links_cxx_library(&self) -> bool {
        self.config.is_cxx() && !self.args.has([O::nostdlib, O::nodefaultlibs, O::nostdlibxx])
    }
}
