//! Links for the PlayStation 4 and 5.

use options::Opt as O;
use plan::{DefaultRule, Origin};
use release::Behavior;

use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::systems::get_playstation_sanitizer_stubs;
use crate::tools::link::Link;

pub fn link(job: &JobContext, sysroot: &str) -> Vec<Command> {
    let mut link = Link::new_claiming_compile_args(job);
    let ps4 = job.triple.is_ps4();
    link.add_args(DefaultRule::LinkerEmulation, if ps4 { "" } else { "-m elf_x86_64_fbsd" });
    link.job_args
        .push(format!("--sysroot={sysroot}"), job.context.get_origin(O::_sysroot_EQ, DefaultRule::ConsoleDefault));
    if ps4 {
        link_ps4(&mut link)
    } else {
        link_ps5(&mut link)
    }
    if job.args.has(O::fuse_ld_EQ) {
        job.diagnostics.report_unsupported_for_target("-fuse-ld", job.triple);
    }
    link.finish_with(job.context.find_program(if ps4 { "orbis-ld" } else { "prospero-lld" }))
}

/// Adds the kind of image and its name, and returns the code generator's options.
fn get_image(link: &mut Link, threads: &str, is_fixed: bool) -> Vec<(String, Origin)> {
    let (job, args) = (link.job, link.args);
    link.on(O::r#static, "-static");
    link.on(O::rdynamic, "-export-dynamic");
    link.on(O::shared, "--shared");
    link.add_args(
        link.get_origin([O::no_pie, O::r#static], DefaultRule::ConsoleDefault),
        if is_fixed { "--image-base=0x400000" } else { "" },
    );
    link.add_output_args();
    if job.triple.is_ps5() {
        link.add_distribution_args();
    }
    let unified = args.flag(O::funified_lto, O::fno_unified_lto, true).on();
    link.job_args.push_if(if job.context.is_thin_lto() { "--lto=thin" } else { "--lto=full" }, unified);
    let sizes = job.triple.is_ps5().then(|| args.enabled(O::fstack_size_section, O::fno_stack_size_section)).flatten();
    let options = [
        args.enabled(O::fjmc, O::fno_jmc).map(|arg| ("-enable-jmc-instrument".to_owned(), arg.origin())),
        sizes.map(|arg| ("-stack-size-section".to_owned(), arg.origin())),
        args.last(O::fcrash_diagnostics_dir)
            .map(|arg| (format!("-crash-diagnostics-dir={}", arg.value()), arg.origin())),
        link.lto_jobs().map(|arg| (format!("{threads}={}", arg.value()), arg.origin())),
        (link.triple.is_ps5() && link.job.config.has(Behavior::PlayStationDefaults))
            .then(|| link.job.context.target().get_cpu(target::Tool::Compiler))
            .flatten()
            .map(|cpu| (format!("mcpu={}", cpu.value), cpu.origin)),
    ];
    options.into_iter().flatten().collect()
}

fn add_sanitizer_stubs_args(link: &mut Link) {
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        link.job_args.extend(
            get_playstation_sanitizer_stubs(&link.job.context).into_iter().map(|stub| format!("-l{stub}")),
            link.job.context.get_origin(O::fsanitize_EQ, DefaultRule::DefaultSanitizers),
        );
    }
}

fn link_ps4(link: &mut Link) {
    link.on(O::pie, "-pie");
    let options = get_image(link, "-threads", false);
    if let Some((_, origin)) = options.first() {
        link.job_args.push(
            options.iter().fold("-lto-debug-options=".to_owned(), |argument, (option, _)| argument + " " + option),
            *origin,
        );
    }
    add_sanitizer_stubs_args(link);
    link.pass([O::L, O::T_Group, O::s, O::t]);
    link.on(O::Z_Xlinker__no_demangle, "--no-demangle");
    link.add_inputs();
    link.on(O::pthread, "-lpthread");
    link.args
        .enabled(O::fjmc, O::fno_jmc)
        .inspect(|&arg| link.add_args(arg, "--whole-archive -lSceDbgJmc --no-whole-archive"));
}

fn link_ps5(link: &mut Link) {
    let (args, relocatable, shared, is_static) =
        (link.args, link.has(O::r), link.has(O::shared), link.has(O::r#static));
    let pie = args.flag(O::pie, O::no_pie, !relocatable && !shared && !is_static);
    link.job_args.push_if("-pie", pie.on());
    if !relocatable {
        link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr --hash-style=sysv");
        link.add_args(DefaultRule::BuildId, if is_static { "" } else { "--build-id=uuid" });
        link.add_args(
            DefaultRule::LinkerDefault,
            "--unresolved-symbols=report-all -z now -z start-stop-visibility=hidden",
        );
        link.add_args(DefaultRule::LinkerDefault, "-z rodynamic -z common-page-size=0x4000 -z max-page-size=0x4000 -z dead-reloc-in-nonalloc=.debug_*=0xffffffffffffffff");
        link.add_args(DefaultRule::LinkerDefault, "-z dead-reloc-in-nonalloc=.debug_ranges=0xfffffffffffffffe -z dead-reloc-in-nonalloc=.debug_loc=0xfffffffffffffffe");
        if !args.peek_has(O::T) {
            link.job_args.pair(
                "--default-script",
                if is_static {
                    "static.script"
                } else if shared {
                    "prx.script"
                } else {
                    "main.script"
                },
                link.get_origin([O::r#static, O::shared], DefaultRule::LinkerScript),
            );
        }
    }
    let options = get_image(link, "jobs", !relocatable && !shared && !pie.value);

    link.job_args.push_if("--fat-lto-objects", args.enabled(O::ffat_lto_objects, O::fno_fat_lto_objects));
    link.add_args(DefaultRule::LinkerDefault, "-plugin-opt=-emit-jump-table-sizes-section");
    options.into_iter().for_each(|(option, origin)| link.job_args.push(format!("-plugin-opt={option}"), origin));
    link.pass(O::L);
    link.add_library_paths();
    link.add_args(DefaultRule::LibraryPath, "-L.");
    link.pass([O::T_Group, O::s, O::t]);
    link.on(O::Z_Xlinker__no_demangle, "--no-demangle");
    add_sanitizer_stubs_args(link);
    let has_start_files = !link.has(O::r) && link.should_link_start_files();
    if has_start_files {
        link.add_args(
            link.get_origin([O::r#static, O::shared], DefaultRule::StartFiles),
            if shared {
                "-l:crti.o -l:crtbeginS.o"
            } else if is_static {
                "-l:crt1.o -l:crti.o -l:crtbeginT.o"
            } else {
                "-l:crt1.o -l:crti.o -l:crtbegin.o"
            },
        );
    }
    link.add_inputs();
    if link.should_link_default_libraries() {
        args.enabled(O::fjmc, O::fno_jmc)
            .inspect(|&arg| link.add_args(arg, "--push-state --whole-archive -lSceJmc_nosubmission --pop-state"));
        link.on(O::pthread, "-lpthread");
        link.add_args(
            link.get_origin(O::r#static, DefaultRule::CxxLibrary),
            if is_static && !link.has(O::nostdlibxx) { "-lstdc++" } else { "" },
        );
        link.add_args(
            link.get_origin(O::r#static, DefaultRule::Libc),
            if link.has(O::nolibc) {
                ""
            } else if is_static {
                "-lm -lc"
            } else if link.has(O::nostdlibxx) {
                ""
            } else {
                "-lc_stub_weak"
            },
        );
        link.add_args(
            link.get_origin(O::r#static, DefaultRule::SystemLibraries),
            if is_static { "-lcompiler_rt -lkernel" } else { "-lkernel_stub_weak" },
        );
    }
    if has_start_files {
        link.add_args(
            link.get_origin(O::shared, DefaultRule::StartFiles),
            if shared { "-l:crtendS.o -l:crtn.o" } else { "-l:crtend.o -l:crtn.o" },
        );
    }
}
