//! Links with ld64.

use options::Opt as O;
use plan::DefaultRule;
use release::{Behavior, VendorPatch};
use triple::{Triple, Version};

use super::deployment::Deployment;
use super::libraries;
use super::tools::push_architecture;
use crate::detect::apple_sdk;
use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::{get_remarks_arg, get_statistics_file, profile};
use crate::tools::link::Link;
use crate::types::apple_target::{EnvironmentKind, Platform};
use crate::types::file_type::FileType;
use crate::types::path;
use crate::types::settings::EmbedBitcode;

// In these lists, an option without a value is passed once, and the others each time.
const BEFORE_VERSION: &[O] = &[
    O::dead__strip,
    O::no__dead__strip__inits__and__terms,
    O::dylib__file,
    O::dynamic,
    O::exported__symbols__list,
    O::flat__namespace,
    O::force__load,
    O::headerpad__max__install__names,
    O::image__base,
    O::init,
];
const AFTER_VERSION: &[O] =
    &[O::nomultidefs, O::multi__module, O::single__module, O::multiply__defined, O::multiply__defined__unused];
const BEFORE_SYSROOT: &[O] = &[
    O::prebind,
    O::noprebind,
    O::nofixprebinding,
    O::prebind__all__twolevel__modules,
    O::read__only__relocs,
    O::sectcreate,
    O::sectorder,
    O::seg1addr,
    O::segprot,
    O::segaddr,
    O::segs__read__only__addr,
    O::segs__read__write__addr,
    O::seg__addr__table,
    O::seg__addr__table__filename,
    O::sub__library,
    O::sub__umbrella,
];
const AFTER_SYSROOT: &[O] = &[
    O::twolevel__namespace,
    O::twolevel__namespace__hints,
    O::umbrella,
    O::undefined,
    O::unexported__symbols__list,
    O::weak__reference__mismatches,
    O::X_Flag,
    O::y,
    O::w,
    O::pagezero__size,
    O::segs__read__,
    O::seglinkedit,
    O::noseglinkedit,
    O::sectalign,
    O::sectobjectsymbols,
    O::segcreate,
    O::why_load,
    O::whatsloaded,
    O::dylinker__install__name,
    O::dylinker,
    O::Mach,
];

fn forward(link: &mut Link, ids: &[O]) {
    for &opt in ids {
        if opt.kind() == options::Kind::Flag || opt == O::read__only__relocs {
            link.args.render_last(opt, &mut link.job_args)
        } else {
            link.pass(opt)
        }
    }
}

/// Which linker it is. lld has all that any ld64 has.
#[derive(Clone, Copy)]
struct Linker {
    version: Version,
    is_lld: bool,
}

impl Linker {
    fn has(self, release: u32) -> bool {
        self.is_lld || self.version.major >= release
    }
}

/// `deployment` is `None` for a Mach-O target without a system.
pub fn link(job: &JobContext, deployment: Option<&Deployment>) -> Vec<Command> {
    let (mut link, args) = (Link::new(job), job.args);
    let version = args.last(O::mlinker_version_EQ).and_then(|arg| {
        let version = Version::parse(arg.value());
        version.is_none().then(|| job.diagnostics.error(format!("invalid version number in '{arg}'")));
        version
    });
    let program = job.context.get_linker();
    let linker = Linker { version: version.unwrap_or_default(), is_lld: program.is_lld };
    add_features_args(&mut link, linker);
    add_kind_of_image_args(&mut link);
    forward(&mut link, &[O::all__load, O::allowable__client, O::bind__at__load]);

    forward(&mut link, BEFORE_VERSION);
    deployment
        .inspect(|deployment| add_system_version_args(&mut link, deployment, linker.has(520) || job.triple.is_xros()));
    forward(&mut link, AFTER_VERSION);
    add_code_generation_args(&mut link, deployment, linker);
    forward(&mut link, BEFORE_SYSROOT);
    match args.last(O::_sysroot_EQ).or_else(|| args.last(O::isysroot)) {
        Some(arg) => link.job_args.pair("-syslibroot", arg.value().to_owned(), arg),
        None if job.config.sysroot.is_empty() => {}
        None => link.job_args.pair("-syslibroot", job.config.sysroot.clone(), job.context.get_sysroot_origin()),
    }
    forward(&mut link, AFTER_SYSROOT);
    add_optimizer_args(&mut link, linker);
    link.pass([O::d_Flag, O::s, O::t, O::Z_Flag, O::u_Group]);
    link.job_args.push_if("-ObjC", args.last(O::ObjC).or_else(|| args.last(O::ObjCXX)));
    link.add_output_args();
    if let (false, Some(deployment)) = (link.has([O::nostdlib, O::nostartfiles]), deployment) {
        libraries::start_files(&mut link, deployment.target);
    }
    link.pass(O::L);
    link.add_inputs();
    libraries::add_libraries(&mut link, deployment.map(|deployment| deployment.target));
    link.pass(O::T_Group);
    link.pass(O::F);
    args.peek_all(O::iframework).for_each(|arg| link.job_args.push(format!("-F{}", arg.value()), arg));
    if let Some(arg) =
        args.last(O::fveclib).filter(|arg| arg.value() == "Accelerate" && !args.has([O::nostdlib, O::nodefaultlibs]))
    {
        link.add_args(arg, "-framework Accelerate");
    }
    if let Some(root) =
        args.value(O::isysroot).filter(|_| job.triple.is_driverkit() && linker.version < Version::new(605, 1))
    {
        let system =
            apple_sdk::get_system_directory(job.effective, deployment.and_then(|deployment| deployment.sdk.as_ref()));
        for (option, directory) in [("-L", "usr/lib"), ("-F", "System/Library/Frameworks")] {
            link.job_args.extend(
                job.config
                    .filter_existing(path::join([root, system, directory]))
                    .map(|directory| [option, &directory].concat()),
                DefaultRule::AppleSdk,
            );
        }
    }
    link.finish_with(program.program())
}

fn add_features_args(link: &mut Link, linker: Linker) {
    let (job, args) = (link.job, link.args);
    if linker.has(100) && !link.has(O::Z_Xlinker__no_demangle) {
        link.add_args(link.get_origin(O::mlinker_version_EQ, DefaultRule::LinkerVersion), "-demangle");
    }
    link.job_args.push_if("-export_dynamic", args.last(O::rdynamic).filter(|_| linker.has(137)));
    link.job_args
        .push_if("-application_extension", args.enabled(O::fapplication_extension, O::fno_application_extension));
    // The objects that LTO makes must outlive the link, for dsymutil.
    if let Some(lto) =
        job.context.lto.filter(|_| linker.has(116) && job.inputs.iter().any(|input| input.kind != FileType::Object))
    {
        link.job_args.pair(
            "-object_path_lto",
            if job.context.is_thin_lto() {
                job.driver.allocate_temporary_directory("thinlto")
            } else {
                job.driver.allocate_temporary_file("cc", "o")
            },
            lto.origin,
        );
    }
    if linker.version.major >= 133 && !linker.is_lld {
        link.job_args.pair(
            "-lto_library",
            get_lto_library_path(job),
            link.get_origin(O::mlinker_version_EQ, DefaultRule::LinkerVersion),
        );
    }
    let unoptimized = || args.last(O::O_Group).map_or(!job.is_first, |arg| arg.is(O::O0) || arg.has_value("1"));
    if linker.version.major >= 262 && unoptimized() {
        link.add_args(link.get_origin(O::O_Group, DefaultRule::LinkerVersion), "-no_deduplicate");
    }
    if link.has(O::r#static) {
        link.pass(O::r#static)
    } else {
        link.add_args(DefaultRule::DynamicLink, "-dynamic")
    }
    args.claim(O::fgnu_runtime);
}

fn get_lto_library_path(job: &JobContext) -> String {
    let prefix = match job.config.has_patch(VendorPatch::LibLtoInResourceDir) {
        true => &job.config.resource_dir,
        false => path::parent(&job.config.installation.directory),
    };
    let name = match job.config.has_patch(VendorPatch::VersionedLibLto) {
        true => format!("libLTO.{}.dylib", job.config.profile.version.rsplit_once('.').unwrap_or_default().0),
        false => "libLTO.dylib".to_owned(),
    };
    path::join([prefix, "lib", &name])
}

fn add_kind_of_image_args(link: &mut Link) {
    const FOR_PROGRAMS: [O; 6] = [
        O::bundle,
        O::bundle__loader,
        O::client__name,
        O::force__flat__namespace,
        O::keep__private__externs,
        O::private__bundle,
    ];
    const FOR_LIBRARIES: [O; 3] = [O::compatibility__version, O::current__version, O::install__name];
    let (args, diagnostics) = (link.args, link.job.diagnostics);
    if !link.on(O::dynamiclib, "-dylib") {
        push_architecture(link);
        forward(link, &[O::force__cpusubtype__ALL]);
        FOR_LIBRARIES
            .into_iter()
            .find_map(|opt| args.last(opt))
            .inspect(|arg| diagnostics.report_only_allowed_with(arg, "-dynamiclib"));
        return forward(link, &FOR_PROGRAMS);
    }
    FOR_PROGRAMS
        .into_iter()
        .find_map(|opt| args.last(opt))
        .inspect(|arg| diagnostics.report_not_allowed_with(arg, "-dynamiclib"));
    for (opt, argument) in
        FOR_LIBRARIES.into_iter().zip(["-dylib_compatibility_version", "-dylib_current_version", "-dylib_install_name"])
    {
        if opt == O::install__name {
            push_architecture(link);
        }
        args.all(opt).for_each(|arg| link.job_args.pair(argument, arg.value().to_owned(), arg));
    }
}

fn add_system_version_args(link: &mut Link, Deployment { target, sdk, variant }: &Deployment, is_modern: bool) {
    let local = (target.platform, target.environment_kind, target.version, link.job.effective);
    let other = variant.as_ref().map(|triple: &Triple| match triple.is_macos() {
        true => (Platform::MacOs, EnvironmentKind::Native, triple.macos_version().unwrap_or_default(), triple),
        false => (Platform::Ios, EnvironmentKind::Catalyst, triple.ios_version(), triple),
    });
    for (platform, environment_kind, version, triple) in std::iter::once(local).chain(other) {
        // ld64 520 and later get the first release for arm64e in two parts.
        let is_raised =
            is_modern && triple.is_arm64e() && matches!(platform, Platform::Ios | Platform::TvOs) && version.major < 14;
        let version = if is_raised { Version::new(14, 0) } else { version };
        let (name, simulated) = (
            if platform == Platform::MacOs { "macos" } else { platform.os().name() },
            environment_kind == EnvironmentKind::Simulator,
        );
        let version = if triple.minimum_os_version() > version { triple.minimum_os_version() } else { version };
        let arguments = if is_modern {
            let name = if environment_kind == EnvironmentKind::Catalyst {
                "mac catalyst".into()
            } else {
                [name, if simulated { "-simulator" } else { "" }].concat()
            };
            let with_minor = |version: Version| {
                if version.minor.is_none() { Version::new(version.major, 0) } else { version.without_build() }
            };
            let built_with = match environment_kind {
                EnvironmentKind::Catalyst => {
                    sdk.as_ref().and_then(|sdk| sdk.catalyst_version()).unwrap_or(Version::new(13, 1))
                }
                _ => sdk.as_ref().map_or(version, |sdk| with_minor(sdk.version)),
            };
            vec!["-platform_version".to_owned(), name, version.to_string(), built_with.to_string()]
        } else {
            let name = match (platform, environment_kind) {
                (_, EnvironmentKind::Catalyst) => "maccatalyst",
                (Platform::Ios, EnvironmentKind::Native) => "iphoneos",
                _ => platform.os().name(),
            };
            vec![format!("-{name}{}_version_min", if simulated { "_simulator" } else { "" }), version.to_string()]
        };
        link.job_args.extend(arguments, DefaultRule::DeploymentTarget);
    }
}

fn add_code_generation_args(link: &mut Link, deployment: Option<&Deployment>, linker: Linker) {
    let (job, args) = (link.job, link.args);
    if let Some(arg) = args.last([O::fpie, O::fPIE, O::fno_pie, O::fno_PIE]) {
        link.add_args(arg, if arg.is([O::fpie, O::fPIE]) { "-pie" } else { "-no_pie" });
    }
    if let Some(embedding) = job.config.embed_bitcode {
        let origin = job.context.get_origin(O::fembed_bitcode_EQ, DefaultRule::EmbeddedBitcode);
        match deployment
            .is_some_and(|deployment| !(deployment.target.is_ios_device() && deployment.target.is_ios_before(6, 0)))
        {
            true if embedding == EmbedBitcode::Marker && linker.version.major >= 278 => {
                link.add_args(origin, "-bitcode_bundle -bitcode_process_mode marker")
            }
            true => link.add_args(origin, "-bitcode_bundle"),
            false => job.diagnostics.error("-fembed-bitcode is not supported on versions of iOS prior to 6.0"),
        }
    }
    args.enabled(O::fglobal_isel, O::fno_global_isel)
        .inspect(|&arg| link.add_args(arg, "-mllvm -global-isel -mllvm -global-isel-abort=0"));
    link.on([O::mkernel, O::fapple_kext, O::ffreestanding], "-mllvm -disable-atexit-based-global-dtor-lowering");
}

fn add_optimizer_args(link: &mut Link, linker: Linker) {
    let (job, args) = (link.job, link.args);
    if linker.is_lld {
        if let Some(arg) = profile::get_cs_profile_arg(args) {
            link.job_args.extend(
                [
                    "--cs-profile-generate".to_owned(),
                    format!("--cs-profile-path={}", profile::get_raw_profile_path(arg)),
                ],
                arg,
            );
        } else if let Some(arg) = profile::get_profile_use_arg(args) {
            link.job_args
                .push(format!("--cs-profile-path={}", profile::get_indexed_profile_path(&job.context, arg)), arg);
        }
        args.last(O::fcodegen_data_generate_EQ)
            .inspect(|&arg| link.job_args.push(format!("--codegen-data-generate-path={}", arg.value()), arg));
    } else if job.config.has(Behavior::DarwinLtoOptions) {
        if let Some(arg) = profile::get_cs_profile_arg(args) {
            link.job_args.pair("-mllvm", "-cs-profile-generate", arg);
            link.job_args.pair("-mllvm", format!("-cs-profile-path={}", profile::get_raw_profile_path(arg)), arg);
        } else if let Some(arg) = profile::get_profile_use_arg(args) {
            link.job_args.pair(
                "-mllvm",
                format!("-cs-profile-path={}", profile::get_indexed_profile_path(&job.context, arg)),
                arg,
            );
        }
    }
    if let Some(arg) =
        job.config.has(Behavior::DarwinLtoOptions).then(|| profile::get_sample_profile_arg(args)).flatten()
    {
        link.job_args.pair("-mllvm", format!("-sample-profile-file={}", arg.value()), arg);
    }
    add_remarks_args(link);
    match args.last([O::moutline, O::mno_outline]) {
        Some(arg) if arg.is(O::mno_outline) => link.add_args(arg, "-mllvm -enable-machine-outliner=never"),
        Some(arg) if job.context.get_universal_arch_name() == "arm64" => {
            link.add_args(arg, "-mllvm -enable-machine-outliner")
        }
        _ => {}
    }
    link.add_args(DefaultRule::LinkerDefault, "-mllvm -enable-linkonceodr-outlining");
    crate::tools::cc1::add_shared_code_data_args(&job.context, None, &mut link.job_args);
    get_statistics_file(job)
        .into_iter()
        .for_each(|(file, arg)| link.job_args.pair("-mllvm", format!("-lto-stats-file={file}"), arg));
    if let Some(arg) = job.config.has(Behavior::DarwinLtoOptions).then(|| job.args.last(O::fstack_usage)).flatten() {
        link.job_args.pair(
            "-mllvm",
            format!("-stack-usage-file={}", path::with_extension(job.output.path(), "su")),
            arg,
        );
    }
}

fn add_remarks_args(link: &mut Link) {
    let (job, args) = (link.job, link.args);
    let Some(origin) = get_remarks_arg(args) else { return };
    let (named, format) =
        (args.value(O::foptimization_record_file_EQ), args.value(O::fsave_optimization_record_EQ).unwrap_or("yaml"));
    if named.is_some() && args.all(O::arch).count() > 1 {
        return job.diagnostics.error("cannot use '-foptimization-record-file' output with multiple -arch options");
    }
    let mut options = vec![
        "-lto-pass-remarks-output".to_owned(),
        named.map_or_else(|| format!("{}.opt.{format}", job.output.path()), str::to_owned),
    ];
    options.extend(
        args.value(O::foptimization_record_passes_EQ).map(|passes| format!("-lto-pass-remarks-filter={passes}")),
    );
    options.extend((!format.is_empty()).then(|| format!("-lto-pass-remarks-format={format}")));
    if profile::get_profile_use_arg(args).is_some() {
        options.push("-lto-pass-remarks-with-hotness".into());
        options.extend(
            args.value(O::fdiagnostics_hotness_threshold_EQ)
                .map(|least| format!("-lto-pass-remarks-hotness-threshold={least}")),
        );
    }
    options.into_iter().for_each(|option| link.job_args.pair("-mllvm", option, origin));
}
