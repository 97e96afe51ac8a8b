//! Links a Windows program with GNU ld or lld.

use options::Opt as O;
use plan::DefaultRule;
use release::Behavior;
use triple::Arch;

use crate::toolchain::{Command, JobContext, Linkage};
use crate::tools::cc1::openmp;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::defaults::RuntimeLibrary;
use crate::types::path;
use crate::types::sanitizer_kinds::ADDRESS;

pub fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, sanitizers) = (Link::new_claiming_compile_args(job), SanitizerArgs::parse(&job.context));
    link.add_sysroot_args();
    link.on(O::s, "-s");
    let library = add_kind_of_image_args(&mut link);
    link.on(O::Z_Xlinker__no_demangle, "--no-demangle");
    if let Some(arg) = link.args.enabled(O::fno_auto_import, O::fauto_import) {
        link.add_args(arg, "--disable-auto-import");
    }
    match link.args.last(O::mguard_EQ).map(|arg| (arg, arg.value())) {
        Some((arg, "none")) => link.add_args(arg, "--no-guard-cf"),
        Some((arg, "cf" | "cf-nochecks")) => link.add_args(arg, "--guard-cf"),
        Some((arg, other)) => job.diagnostics.report_unsupported_argument(arg, other),
        None => {}
    }
    link.on(O::fms_hotpatch, "--functionpadmin");
    let image = job.output.path();
    link.job_args.pair(
        "-o",
        [image, if path::extension(image).is_empty() { ".exe" } else { "" }].concat(),
        job.output.origin,
    );
    [O::r, O::s, O::t].into_iter().for_each(|opt| link.args.render_last(opt, &mut link.job_args));
    link.pass(O::u_Group);
    if sanitizers.has(ADDRESS) && !link.has([O::nostdlib, O::nodefaultlibs]) {
        link.add_compiler_rt_args("asan_dynamic", Linkage::Shared, sanitizers.origin);
    }
    let start_files = !link.has([O::nostdlib, O::nostartfiles]);
    if start_files {
        link.add_file(if library {
            "dllcrt2.o"
        } else if link.has(O::municode) {
            "crt2u.o"
        } else {
            "crt2.o"
        });
        if link.has(O::pg) {
            link.add_file("gcrt2.o");
        }
        link.add_file("crtbegin.o");
    }
    link.pass(O::L);
    link.add_library_paths();
    let runtimes = job
        .toolchain
        .base()
        .library_paths
        .iter()
        .cloned()
        .chain([job.toolchain.get_compiler_rt_directory(&job.context)]);
    runtimes
        .filter(|directory| job.config.host.exists(directory))
        .for_each(|directory| link.job_args.push(format!("-L{directory}"), job.driver.record_probe(&directory)));
    link.add_inputs();
    link.add_lto_args();
    if job.context.links_cxx_library() {
        link.add_cxx_library_args();
    }
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        add_libraries(&mut link, &sanitizers);
    }
    if start_files {
        link.add_fast_math_file();
        link.add_file("crtend.o");
    }
    link.finish()
}

/// Returns whether the image is a DLL.
fn add_kind_of_image_args(link: &mut Link) -> bool {
    let triple = link.job.effective;
    link.add_args(DefaultRule::LinkerEmulation, "-m");
    link.add_args(
        DefaultRule::LinkerEmulation,
        match link.triple.arch() {
            Arch::X86 => "i386pe",
            Arch::X86_64 => "i386pep",
            Arch::Arm | Arch::Thumb => "thumb2pe",
            Arch::AArch64 if link.has(O::marm64x) => "arm64xpe",
            Arch::AArch64 => {
                if triple.is_arm64ec() {
                    "arm64ecpe"
                } else {
                    "arm64pe"
                }
            }
            Arch::MipsEl => "mipspe",
            _ => {
                link.job.diagnostics.error(format!("unknown target triple '{triple}'"));
                ""
            }
        },
    );
    if let Some(arg) = link.args.last([O::mwindows, O::mconsole]) {
        link.add_args(arg, if arg.is(O::mwindows) { "--subsystem windows" } else { "--subsystem console" });
    }
    let library = link.on(O::mdll, "--dll") || link.on(O::shared, "--shared");
    if !link.on(O::r#static, "-Bstatic") {
        link.add_args(DefaultRule::DynamicLink, "-Bdynamic");
    }
    if library {
        link.add_args(
            link.get_origin([O::shared, O::mdll], DefaultRule::EntryPoint),
            if triple.arch() == Arch::X86 { "-e _DllMainCRTStartup@12" } else { "-e DllMainCRTStartup" },
        );
        link.add_args(link.get_origin([O::shared, O::mdll], DefaultRule::DynamicLink), "--enable-auto-image-base");
    }
    library
}

fn add_libraries(link: &mut Link, sanitizers: &SanitizerArgs) {
    // A Windows Store application may use only what `windowsapp` exports.
    let desktop = links_libc(link) && !link.args.values(O::l).contains(&"windowsapp");
    let is_static = link.on(O::r#static, "--start-group");
    link.add_stack_protector_libraries();
    if let Some(arg) = openmp::get_enabling_arg(&link.job.context) {
        link.add_args(
            arg,
            openmp::get_runtime(&link.job.context)
                .map_or("", |runtime| if runtime == openmp::Runtime::Intel { "-liomp5md" } else { runtime.library() }),
        );
    }
    add_runtime_args(link);
    link.on(O::pg, "-lgmon");
    link.on(O::pthread, "-lpthread");
    if sanitizers.has(ADDRESS) {
        let origin = sanitizers.origin;
        link.add_compiler_rt_args("asan_dynamic", Linkage::Shared, origin);
        link.add_compiler_rt_args("asan_dynamic_runtime_thunk", Linkage::Static, origin);
        link.job_args.pair(
            "--require-defined",
            if link.triple.arch() == Arch::X86 { "___asan_seh_interceptor" } else { "__asan_seh_interceptor" },
            origin,
        );
        link.add_args(origin, "--whole-archive");
        link.add_compiler_rt_args("asan_dynamic_runtime_thunk", Linkage::Static, origin);
        link.add_args(origin, "--no-whole-archive");
    }
    link.add_profile_runtime_args();
    if desktop {
        link.on(O::mwindows, "-lgdi32 -lcomdlg32");
        link.add_args(DefaultRule::SystemLibraries, "-ladvapi32 -lshell32 -luser32 -lkernel32");
    }
    if is_static {
        return link.add_args(link.get_origin(O::r#static, DefaultRule::StaticLink), "--end-group");
    }
    add_runtime_args(link);
    if desktop {
        link.add_args(DefaultRule::SystemLibraries, "-lkernel32");
    }
}

fn links_libc(link: &Link) -> bool {
    !(link.job.config.has(Behavior::MingwHonorsNoLibc) && link.has(O::nolibc))
}

fn add_runtime_args(link: &mut Link) {
    link.on(O::mthreads, "-lmingwthrd");
    if links_libc(link) {
        link.add_args(DefaultRule::Libc, "-lmingw32");
    }
    if link.job.toolchain.get_runtime_library(&link.job.context) == RuntimeLibrary::Libgcc {
        let is_static =
            link.has(O::static_libgcc) || link.has(O::r#static) || !(link.has(O::shared) || link.job.config.is_cxx());
        link.add_args(
            link.get_origin([O::r#static, O::static_libgcc, O::shared], DefaultRule::RuntimeLibrary),
            if is_static { "-lgcc -lgcc_eh" } else { "-lgcc_s -lgcc" },
        );
    } else {
        link.add_runtime_libraries();
    }
    if !links_libc(link) {
        return;
    }
    link.add_args(DefaultRule::Libc, "-lmoldname -lmingwex");
    let named = link
        .args
        .values(O::l)
        .into_iter()
        .find(|name| ["msvcr", "ucrt", "crtdll"].iter().any(|prefix| name.starts_with(prefix)));
    link.add_arg(DefaultRule::Libc, format!("-l{}", named.unwrap_or("msvcrt")));
}
