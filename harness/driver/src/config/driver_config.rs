//! The settings of one run. They are read from the profile and the command line, and never change.

use host::Host;
use options::{Args, Diagnostics, Opt as O};
use plan::WithOrigin;
use release::{Behavior, VendorPatch};
use target::TripleContext;
use triple::Triple;

use crate::config::command_line::{CommandLine, Installation, Logs, Mode};
use crate::config::host_paths::{get_driver_triple, make_absolute};
use crate::config::profile::Profile;
use crate::types::path;
use crate::types::settings::{EmbedBitcode, Lto, SaveTemps};

pub struct DriverConfig<'a> {
    pub host: &'a dyn Host,
    pub profile: &'a Profile,
    pub behaviors: release::Behaviors,
    /// The arguments as written, with those of configuration files.
    pub command_line: &'a CommandLine,
    pub mode: Mode,
    pub logs: Logs,
    pub installation: Installation,
    pub resource_dir: String,
    pub sysroot: String,
    pub dyld_prefix: String,
    /// The directories and name prefixes of `-B` and `COMPILER_PATH`.
    pub prefixes: Vec<String>,
    /// The target as written, before normalizing.
    pub triple_as_written: String,
    /// The triple of the default toolchain.
    pub host_triple: Triple,

    pub lto: Option<WithOrigin<Lto>>,
    pub offload_lto: Option<WithOrigin<Lto>>,
    pub save_temps: Option<SaveTemps>,
    pub embed_bitcode: Option<EmbedBitcode>,
}

impl<'a> DriverConfig<'a> {
    /// `respell_mingw` adapts a MinGW triple to an installed sysroot after `-m32` or `-m64`.
    pub fn new(
        host: &'a dyn Host,
        profile: &'a Profile,
        diagnostics: &Diagnostics,
        command_line: &'a CommandLine,
        logs: Logs,
        respell_mingw: fn(&dyn Host, &str, &str, &Args, &mut Triple),
    ) -> Self {
        let args = &command_line.args;
        let behaviors = profile.behaviors();
        let mut installation = command_line.installation.clone();
        let resource_dir = match path::is_absolute(&profile.resource_dir) {
            true => profile.resource_dir.clone(),
            false => path::join([path::parent(&installation.directory), &profile.resource_dir]),
        };
        let sysroot = match profile.sysroot.is_empty() || path::is_absolute(&profile.sysroot) {
            true => profile.sysroot.clone(),
            false => path::join([&installation.directory, &profile.sysroot]),
        };
        if let Some(directory) = args.value(O::ccc_install_dir) {
            installation.directory = directory.to_owned();
        }
        let mut prefixes: Vec<String> = args.values(O::B).into_iter().map(str::to_owned).collect();
        prefixes.extend(host.variable("COMPILER_PATH").unwrap_or_default().split_terminator(':').map(str::to_owned));
        let shader =
            (command_line.mode == Mode::Dxc).then(|| super::shader_profile::get_profile_triple(args, diagnostics));
        let named = args.value(O::target).map(str::to_owned).or(shader.flatten());
        let triple_as_written = named.unwrap_or_else(|| default_triple(args, command_line.mode, profile));
        let fix_mingw =
            &|triple: &mut Triple| respell_mingw(host, &installation.directory, &triple_as_written, args, triple);
        let host_triple = get_driver_triple(
            &triple_as_written,
            args,
            host,
            diagnostics,
            behaviors,
            TripleContext { fix_mingw, ..TripleContext::default() },
        );
        Self {
            host,
            profile,
            behaviors,
            command_line,
            mode: command_line.mode,
            logs,
            installation,
            resource_dir: args.value(O::resource_dir).map_or(resource_dir, str::to_owned),
            sysroot: (args.value(O::_sysroot_EQ).map(str::to_owned).or_else(|| get_conda_sysroot(host, profile)))
                .unwrap_or(sysroot),
            dyld_prefix: args.value(O::_dyld_prefix_EQ).unwrap_or_default().to_owned(),
            prefixes,
            triple_as_written,
            host_triple,

            lto: get_lto(args, [O::flto_EQ, O::fno_lto], diagnostics, behaviors),
            offload_lto: get_offload_lto(args, diagnostics, behaviors),
            save_temps: args.value(O::save_temps_EQ).map(|location| match location {
                "obj" => SaveTemps::BesideOutput,
                _ => SaveTemps::CurrentDirectory,
            }),
            embed_bitcode: get_embed_bitcode(args, diagnostics),
        }
    }

    pub fn is_cl(&self) -> bool {
        self.mode == Mode::Cl
    }

    pub fn is_cxx(&self) -> bool {
        self.mode == Mode::Gxx
    }

    pub fn has(&self, behavior: Behavior) -> bool {
        self.behaviors.has(behavior)
    }

    pub fn release(&self) -> release::Release {
        self.behaviors.release()
    }

    pub fn has_patch(&self, patch: VendorPatch) -> bool {
        self.behaviors.has_patch(patch)
    }

    /// `path`, if it exists.
    pub fn filter_existing(&self, path: String) -> Option<String> {
        self.host.exists(&path).then_some(path)
    }

    /// `path`, which starts with a slash, below the sysroot.
    pub fn join_sysroot(&self, path: &str) -> String {
        path::join([&self.sysroot, path])
    }

    pub fn make_absolute(&self, path: &str) -> String {
        make_absolute(self.host, path)
    }

    pub fn default_image_name(&self) -> &'static str {
        let triple = Triple::normalized(&self.triple_as_written);
        if triple.is_windows() { "a.exe" } else { "a.out" }
    }
}

pub fn get_conda_sysroot(host: &dyn Host, profile: &Profile) -> Option<String> {
    profile.has_patch(release::VendorPatch::CondaBuildSysroot).then(|| host.variable(Profile::CONDA_SYSROOT)).flatten()
}

fn default_triple(args: &Args, mode: Mode, profile: &Profile) -> String {
    if mode != Mode::Cl {
        return profile.default_triple.clone();
    }
    let native = profile.default_triple.split('-').next().unwrap_or_default();
    format!("{}-pc-windows-msvc-coff", if args.has(O::_SLASH_arm64EC) { "arm64ec" } else { native })
}

fn get_lto(
    args: &Args,
    [yes, no]: [O; 2],
    diagnostics: &Diagnostics,
    behaviors: release::Behaviors,
) -> Option<WithOrigin<Lto>> {
    if !behaviors.has(Behavior::LtoModePerToolchain) {
        args.claim([yes, no]);
    }
    let arg = args.peek([yes, no]).filter(|arg| arg.is(yes))?;
    let kind = [Lto::Full, Lto::Thin].into_iter().find(|kind| kind.name() == arg.value());
    if kind.is_none() && !(arg.value() == "none" && behaviors.has(Behavior::LtoModePerToolchain)) {
        diagnostics.report_unsupported_argument(arg, arg.value());
    }
    Some(WithOrigin::new(kind?, arg))
}

fn get_offload_lto(args: &Args, diagnostics: &Diagnostics, behaviors: release::Behaviors) -> Option<WithOrigin<Lto>> {
    let requested = get_lto(args, [O::foffload_lto_EQ, O::fno_offload_lto], diagnostics, behaviors);
    let jit_flags = [O::fopenmp_target_jit, O::fno_openmp_target_jit];
    if !behaviors.has(Behavior::LtoModePerToolchain) {
        args.claim(jit_flags);
    }
    let Some(jit) = args.peek(jit_flags).filter(|arg| arg.is(O::fopenmp_target_jit)) else { return requested };
    if behaviors.has(Behavior::LtoModePerToolchain) && args.peek_has([O::foffload_lto_EQ, O::fno_offload_lto]) {
        diagnostics.refuse("'-fopenmp-target-jit' with an explicit LTO mode");
    }
    if let Some(arg) = args.last([O::foffload_lto_EQ, O::fno_offload_lto])
        && requested.is_none_or(|lto| lto.value != Lto::Full)
    {
        diagnostics.error(format!("the combination of '{}' and '-fopenmp-target-jit' is incompatible", arg.spelling()));
    }
    Some(WithOrigin::new(Lto::Full, jit))
}

fn get_embed_bitcode(args: &Args, diagnostics: &Diagnostics) -> Option<EmbedBitcode> {
    let arg = args.last(O::fembed_bitcode_EQ)?;
    match arg.value() {
        "all" | "bitcode" => return Some(EmbedBitcode::InObject),
        "marker" => return Some(EmbedBitcode::Marker),
        "off" => {}
        other => diagnostics.report_invalid_value(arg, other),
    }
    None
}
