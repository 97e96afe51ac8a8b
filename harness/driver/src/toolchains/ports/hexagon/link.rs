//! Links for Hexagon.

use options::Opt as O;
use plan::DefaultRule;
use release::Behavior;

use crate::toolchain::{Command, JobContext};
use crate::tools::link::Link;
use crate::types::defaults::UnwindLibrary;
use crate::types::path;

const PASSED_ON: [O; 4] = [O::T_Group, O::s, O::t, O::u_Group];

pub fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, linker) = (Link::new_claiming_compile_args(job), job.context.get_linker());
    let instrumented = [link.add_sanitizers_args(), link.add_xray_args()];
    job.args.claim([O::static_libgcc, O::L, O::pie, O::nostdlib, O::nostartfiles, O::nodefaultlibs]);
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    link.on(O::s, "-s");
    link.on(O::r, "-r");
    let version = job.context.target().get_hexagon_version();
    if !linker.is_lld && !linker.path.ends_with("ld.lld") && !path::stem(&linker.path).ends_with("ld.lld") {
        link.add_args(DefaultRule::Architecture, "-march=hexagon");
        link.job_args.push(format!("-mcpu=hexagon{}", version.value), version.origin);
    }
    let shared = link.on(O::shared, "-shared -call_shared");
    link.on(O::r#static, "-static");
    let uses_sysroot = job.config.has(Behavior::HexagonUsesSysroot);
    let pie = match uses_sysroot {
        true => job
            .args
            .flag(O::pie, O::no_pie, job.toolchain.is_pie_default(&job.context))
            .on()
            .filter(|_| !link.has(O::r)),
        false => job.args.last(O::pie).map(options::Arg::origin),
    };
    link.job_args.push_if("-pie", pie.filter(|_| !shared));
    let small_data = job
        .context
        .target()
        .get_hexagon_small_data()
        .inspect(|size| link.job_args.push(format!("-G{}", size.value), size.origin));
    link.add_output_args();
    if job.triple.is_musl() {
        with_musl(&mut link, instrumented, uses_sysroot && pie.is_some());
    } else {
        let variant = if small_data.is_some_and(|size| size.value == 0) { "/G0" } else { "" };
        let parent =
            if uses_sysroot { super::get_sysroot_directory(&job.context, "lib") } else { "hexagon/lib".to_owned() };
        add_standalone_args(&mut link, &format!("{parent}/{}{variant}", version.value));
    }
    link.finish()
}

fn with_musl(link: &mut Link, [sanitized, traced]: [bool; 2], is_pie: bool) {
    let (job, libraries) = (link.job, format!("{}/usr/lib", link.job.config.sysroot));
    let uses_sysroot = job.config.has(Behavior::HexagonUsesSysroot);
    let is_partial = uses_sysroot && link.has(O::r);
    if !link.has([O::shared, O::r#static]) && !is_partial {
        link.add_args(DefaultRule::DynamicLinker, "-dynamic-linker=/lib/ld-musl-hexagon.so.1");
    }
    if !link.has([O::nostartfiles, O::nostdlib]) && !is_partial {
        link.add_arg(
            link.get_origin(O::shared, DefaultRule::StartFiles),
            format!(
                "{libraries}/{}",
                if link.has(O::shared) {
                    "crti.o"
                } else if is_pie && link.has(O::r#static) {
                    "rcrt1.o"
                } else {
                    "crt1.o"
                }
            ),
        );
    }
    link.add_arg(DefaultRule::LibraryPath, format!("-L{libraries}"));
    link.pass(PASSED_ON);
    link.add_inputs();
    if uses_sysroot {
        link.add_lto_args();
    }
    let unwinds = job.toolchain.get_unwind_library(&job.context) != UnwindLibrary::None;
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        if sanitized {
            link.add_sanitizer_dependencies_args();
            link.job_args.push_if("-lunwind", unwinds.then_some(DefaultRule::RuntimeLibrary));
        }
        if traced {
            link.add_xray_dependencies_args();
        }
        link.job_args.push_if("-lc", (!link.args.has(O::nolibc)).then_some(DefaultRule::Libc));
        link.add_args(DefaultRule::RuntimeLibrary, "-lclang_rt.builtins-hexagon");
    }
    if job.context.links_cxx_library() {
        job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
    }
    link.add_library_paths();
}

/// `directory` holds the start files, below one of the toolchain's directories.
fn add_standalone_args(link: &mut Link, directory: &str) {
    let (job, shared) = (link.job, link.has(O::shared));
    let systems = Some(link.args.values(O::moslib_EQ)).filter(|named| !named.is_empty()).unwrap_or(vec!["standalone"]);
    let uses_sysroot = job.config.has(Behavior::HexagonUsesSysroot);
    let file = |link: &mut Link, name: &str| {
        if uses_sysroot {
            let pic = if shared && !link.has(O::r#static) { "pic" } else { "" };
            return link.add_arg(DefaultRule::StartFiles, path::join([directory, pic, path::file_name(name)]));
        }
        let below = format!("{directory}/{name}");
        link.add_arg(
            DefaultRule::StartFiles,
            job.config
                .filter_existing(job.context.find_file(&below).value)
                .unwrap_or_else(|| format!("{}/{below}", super::get_target_directory(job.driver))),
        );
    };
    let [init, fini] =
        if shared && !link.has(O::r#static) { ["pic/initS.o", "pic/finiS.o"] } else { ["init.o", "fini.o"] };
    let start_files = !link.has([O::nostdlib, O::nostartfiles]);
    if start_files {
        if !shared {
            if systems.contains(&"standalone") {
                file(link, "crt0_standalone.o");
            }
            file(link, "crt0.o");
        }
        file(link, init);
    }
    link.add_library_paths();
    link.pass(PASSED_ON);
    link.add_inputs();
    if uses_sysroot {
        link.add_lto_args();
    }
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        if job.config.is_cxx() {
            if job.context.links_cxx_library() {
                job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
            }
            link.add_args(link.get_origin(O::driver_mode, DefaultRule::Libm), "-lm");
        }
        link.add_args(DefaultRule::LibraryGroup, "--start-group");
        if !shared {
            link.job_args.extend(
                systems.iter().map(|name| format!("-l{name}")),
                job.context.get_origin(O::moslib_EQ, DefaultRule::TargetDefault),
            );
            link.job_args.push_if("-lc", (!link.args.has(O::nolibc)).then_some(DefaultRule::Libc));
        }
        link.add_args(DefaultRule::RuntimeLibrary, "-lgcc --end-group");
    }
    if start_files {
        file(link, fini);
    }
}
