//! Links with AIX's own linker.

use options::Opt as O;
use plan::{DefaultRule, WithOrigin};
use release::Behavior;

use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::{openmp, profile};
use crate::tools::link::Link;
use crate::types::path;

pub fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, args, wide) = (Link::new(job), job.args, job.triple.is_64_bit());
    super::reject_small_data(&job.context);
    link.on(O::r#static, "-bnso");
    let shared = link.on(O::shared, "-bM:SRE -bnoentry");
    if let Some(arg) = args.enabled(O::mxcoff_roptr, O::mno_xcoff_roptr) {
        if shared {
            job.diagnostics.error("-mxcoff-roptr is not supported with -shared");
        }
        link.add_args(arg, "-bforceimprw");
    }
    let (has_new_defaults, version) = (job.config.has(Behavior::AixLinkerDefaults), job.triple.os_version());
    if !has_new_defaults {
        link.job_args.push_if("-bdbg:namedsects:ss", profile::get_profile_generation_arg(args));
    } else if version.major == 0 || version >= triple::Version::new(7, 2) {
        link.add_args(DefaultRule::LinkerDefault, "-bdbg:namedsects:ss");
    }
    add_build_id_args(&mut link);
    link.add_output_args();
    link.add_args(
        DefaultRule::Architecture,
        if wide { "-b64 -bpT:0x100000000 -bpD:0x110000000" } else { "-b32 -bpT:0x10000000 -bpD:0x20000000" },
    );
    let sampled = args.peek([O::p, O::pg]);
    if !link.has([O::nostdlib, O::nostartfiles, O::shared, O::r]) {
        let (entry, suffix) =
            (sampled.map_or("", |arg| if arg.is(O::pg) { "g" } else { "m" }), if wide { "_64" } else { "" });
        link.add_files(&format!("{entry}crt0{suffix}.o crti{suffix}.o"));
    }
    link.add_args(DefaultRule::LinkerDefault, if has_new_defaults { "-bcdtors:mbr:0:s" } else { "-bcdtors:all:0:s" });
    search_path(&mut link);
    link.add_inputs();
    link.add_lto_args();
    let mut commands = if shared { export_list(&mut link) } else { Vec::new() };
    link.pass(O::L);
    if !link.has(O::r) {
        // The linker searches the system's directories by default.
        let system = ["/usr/lib", "/lib"].map(|directory| format!("{}{directory}", job.config.sysroot));
        let directories =
            job.toolchain.base().file_paths.iter().filter(|search_directory| !system.contains(search_directory));
        link.job_args
            .extend(directories.map(|search_directory| format!("-L{search_directory}")), DefaultRule::LibraryPath);
        if let Some(arg) = profile::needs_runtime(args) {
            link.add_args(arg, "-u__llvm_profile_runtime");
            let atomic =
                args.peek(O::fprofile_update_EQ).filter(|arg| matches!(arg.value(), "atomic" | "prefer-atomic"));
            link.job_args.push_if(if has_new_defaults { "-lcompiler_rt" } else { "-latomic" }, atomic);
        }
        link.add_profile_runtime_args();
        if job.context.links_cxx_library() {
            job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
        }
    }
    if link.should_link_default_libraries() {
        link.add_runtime_libraries();
        openmp::get_enabling_arg(&job.context)
            .inspect(|&arg| link.add_args(arg, openmp::get_runtime(&job.context).map_or("", openmp::Runtime::library)));
        link.job_args.push_if("-lpthreads", openmp::get_enabling_arg(&job.context).filter(|_| has_new_defaults));
        link.on([O::pthreads, O::pthread], "-lpthreads");
        link.add_args(DefaultRule::Libc, if job.config.is_cxx() { "-lm -lc" } else { "-lc" });
        sampled.inspect(|&arg| {
            link.job_args.extend(
                ["lib", "usr/lib"]
                    .map(|search_directory| format!("-L{}/{search_directory}/profiled", job.config.sysroot)),
                arg,
            )
        });
    }
    commands.extend(link.finish());
    commands
}

/// `-rpath` becomes the linker's own option, which replaces the default directories and so must repeat them.
fn search_path(link: &mut Link) {
    let args = link.args;
    let Some(last) = args.last(O::rpath) else { return };
    let direct = args.all(O::b).map(|arg| ("-b", arg.value()));
    let passed = args
        .all(O::Wl_COMMA)
        .flat_map(|arg| arg.values())
        .filter_map(|argument| Some(("-Wl,-b", argument.strip_prefix("-b")?)));
    let single = args.all(O::Xlinker).filter_map(|arg| Some(("-Xlinker -b", arg.value().strip_prefix("-b")?)));
    for (option, value) in
        direct.chain(passed).chain(single).filter(|(_, value)| value.starts_with("libpath:") || *value == "nolibpath")
    {
        link.job.diagnostics.error(format!("cannot specify '{option}{value}' along with '-rpath'"));
    }
    let directories: String = args.all(O::rpath).map(|arg| format!("{}:", arg.value())).collect();
    link.job_args.push(format!("-blibpath:{directories}/usr/lib:/lib"), last);
}

fn add_build_id_args(link: &mut Link) {
    let Some(arg) = link.args.last(O::mxcoff_build_id_EQ) else { return };
    match arg
        .value()
        .strip_prefix("0x")
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    {
        Some(digits) => link.job_args.push(
            format!("-bdbg:ldrinfo:xcoff_binary_id:0x{}{}", "0".repeat(digits.len() % 2), digits.to_lowercase()),
            arg,
        ),
        None => link.job.diagnostics.report_unsupported_argument(arg, arg.value()),
    }
}

/// A library exports nothing unless it is given a list, so one is made from its objects.
fn export_list(link: &mut Link) -> Vec<Command> {
    let (job, arguments) = (link.job, link.job_args.texts().collect::<Vec<_>>());
    let exports =
        |flag: &str| flag.starts_with("E:") || flag.starts_with("export:") || matches!(flag, "expall" | "expfull");
    if arguments.iter().any(|argument| argument.strip_prefix("-b").is_some_and(exports))
        || arguments.windows(2).any(|pair| pair[0] == "-b" && exports(pair[1]))
    {
        return Vec::new();
    }
    if !link.has(O::_HASH_HASH_HASH) {
        job.context.refuse("writing a library's list of exports");
    }
    let mut lister = Link::new(job);
    job.inputs.iter().filter(|input| input.file().is_some()).for_each(|input| input.render(&mut lister.job_args));
    lister.add_args(
        DefaultRule::ToolInterface,
        if job.triple.is_64_bit() { "--export-symbols -X 64" } else { "--export-symbols -X 32" },
    );
    link.add_arg(
        link.get_origin(O::shared, DefaultRule::TemporaryFile),
        format!("-bE:{}", job.driver.allocate_temporary_file("CreateExportList", "exp")),
    );
    let program = path::join([path::parent(&job.config.installation.executable), "llvm-nm"]);
    lister.finish_with(WithOrigin::new(program, DefaultRule::Installation))
}
