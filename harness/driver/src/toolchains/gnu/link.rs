//! Links as GNU ld does on Linux and the systems like it.

use options::Opt as O;
use plan::DefaultRule;
use release::Behavior;
use target::Tool;
use triple::{Arch, Vendor};

use crate::toolchain::{Command, JobContext, ToolchainContext};
use crate::tools::link::{Link, link_runtimes};

/// What differs between the systems that link this way.
pub struct LinkerVariant<'a> {
    /// The distribution's own options, with spaces between.
    pub options: &'a [&'static str],
    /// A sysroot that the toolchain worked out, and that the linker must be told of.
    pub sysroot: Option<&'a str>,
    pub dynamic_linker: &'a dyn Fn(&ToolchainContext) -> String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Image {
    Fixed,
    Pie,
    Static,
    StaticPie,
}

pub fn link(job: &JobContext, linker_variant: &LinkerVariant) -> Vec<Command> {
    let mut link = Link::new_claiming_compile_args(job);
    let static_pie = link.has(O::static_pie);
    if static_pie && link.has(O::no_pie) {
        job.diagnostics.error("cannot specify 'nopie' along with 'static-pie'");
    }
    link.add_sysroot_args();
    let forwards_after_output = job.config.has(Behavior::GnuLinkOptionOrder);
    if !forwards_after_output {
        link.on(O::s, "-s");
    }
    add_byte_order_and_errata_args(&mut link);
    for (index, options) in linker_variant.options.iter().enumerate() {
        if let Some(sysroot) = linker_variant.sysroot.filter(|_| index + 1 == linker_variant.options.len()) {
            link.add_arg(
                link.get_origin(O::_sysroot_EQ, DefaultRule::InstallationSysroot),
                format!("--sysroot={sysroot}"),
            );
        }
        link.add_args(DefaultRule::LinkerDefault, options);
    }
    link.add_args(
        DefaultRule::UnwindTableHeader,
        if job.config.profile.linker_build_id { "--build-id --eh-frame-hdr" } else { "--eh-frame-hdr" },
    );
    let Some(emulation) = super::get_emulation(&job.context) else {
        job.diagnostics.error(format!("unknown target triple '{}'", job.effective));
        return Vec::new();
    };
    link.job_args.pair("-m", emulation, job.context.get_triple_origin());
    link.add_relaxation_args(&[Arch::LoongArch32, Arch::LoongArch64, Arch::RiscV32, Arch::RiscV64]);
    let image = get_kind_of_image(&mut link, linker_variant);
    link.add_output_args();
    if forwards_after_output {
        link.pass([O::s, O::t, O::u]);
    }
    if link.should_link_start_files() {
        start_files(&mut link, image);
    }
    if forwards_after_output {
        link.pass(O::L)
    } else {
        link.pass([O::L, O::u])
    }
    link.add_library_paths();
    link.add_lto_args();
    link.on(O::Z_Xlinker__no_demangle, "--no-demangle");
    let (sanitized, traced) = (link.add_sanitizers_args(), link.add_xray_args());
    link.compress_debug_sections();
    link.add_inputs();
    link_runtimes(&mut link);
    if link.triple.is_linux() || link.triple.is_ohos() || link.triple.is_iamcu() {
        link.add_pulled_profile_runtime_args()
    } else {
        link.add_profile_runtime_args()
    }
    if job.config.is_cxx() && link.should_link_default_libraries() {
        if job.context.links_cxx_library() {
            link.add_cxx_library_args();
        }
        link.add_args(link.get_origin(O::driver_mode, DefaultRule::Libm), "-lm");
    }
    job.args.claim(O::stdlib_EQ);
    if link.should_link_default_libraries() {
        link.add_fortran_runtime_args();
        add_libraries(&mut link, matches!(image, Image::Static | Image::StaticPie), sanitized, traced);
    }
    if link.should_link_start_files() && !link.triple.is_iamcu() {
        add_end_files(&mut link, image);
    }
    if forwards_after_output {
        link.pass(O::T)
    } else {
        link.pass([O::T, O::t])
    }
    link.finish()
}

pub fn add_byte_order_and_errata_args(link: &mut Link) {
    let (triple, target) = (link.triple, link.job.context.target());
    if triple.is_arm_or_thumb() {
        link.add_args(
            link.get_origin([O::mbig_endian, O::mlittle_endian], DefaultRule::Architecture),
            match target.is_big_endian() {
                true if target.needs_be8() && !link.has(O::r) => "--be8 -EB",
                true => "-EB",
                false => "-EL",
            },
        );
    } else if triple.is_aarch64() {
        link.add_args(
            link.get_origin([O::mbig_endian, O::mlittle_endian], DefaultRule::Architecture),
            if triple.arch() == Arch::AArch64Be { "-EB" } else { "-EL" },
        );
    }
    if triple.arch() == Arch::AArch64 && (triple.is_android() || triple.is_ohos()) {
        let affected =
            || target.get_cpu(Tool::Compiler).is_none_or(|cpu| matches!(&*cpu.value, "generic" | "cortex-a53"));
        let fix = link.args.flag(O::mfix_cortex_a53_843419, O::mno_fix_cortex_a53_843419, true);
        link.job_args.push_if("--fix-cortex-a53-843419", fix.on().filter(|_| affected()));
    }
}

fn get_kind_of_image(link: &mut Link, linker_variant: &LinkerVariant) -> Image {
    let (job, is_static) = (link.job, link.has(O::r#static));
    let shared = link.on(O::shared, "-shared");
    if link.on(O::static_pie, "-static -pie --no-dynamic-linker -z text") {
        return Image::StaticPie;
    }
    if is_static {
        link.on(O::r#static, "-static");
        return Image::Static;
    }
    if link.has(O::r) {
        return Image::Fixed;
    }
    link.on(O::rdynamic, "-export-dynamic");
    if shared {
        return Image::Fixed;
    }
    let pie = link.args.flag(O::pie, O::no_pie, job.toolchain.is_pie_default(&job.context));
    link.job_args.push_if("-pie", pie.on());
    link.job_args.pair(
        "-dynamic-linker",
        job.config.dyld_prefix.clone() + &(linker_variant.dynamic_linker)(&job.context),
        DefaultRule::DynamicLinker,
    );
    if pie.value { Image::Pie } else { Image::Fixed }
}

fn has_constructor_files(link: &Link) -> bool {
    link.triple.has_environment() || link.triple.vendor() != Vendor::MipsTechnologies
}

fn start_files(link: &mut Link, image: Image) {
    let (android, shared) = (link.triple.is_android(), link.has(O::shared));
    if !android && !link.triple.is_iamcu() {
        match image {
            _ if shared => {}
            _ if link.has(O::pg) => link.add_file("gcrt1.o"),
            Image::Pie => link.add_file("Scrt1.o"),
            Image::StaticPie => link.add_file("rcrt1.o"),
            Image::Fixed | Image::Static => link.add_file("crt1.o"),
        }
        link.add_file("crti.o");
    }
    if link.triple.arch() == Arch::Ve {
        link.add_args(DefaultRule::Architecture, "-z max-page-size=0x4000000");
    }
    let begin = match (android, image) {
        (true, _) if shared => "crtbegin_so.o",
        (true, Image::Static) => "crtbegin_static.o",
        (true, _) => "crtbegin_dynamic.o",
        (false, Image::Static) if !shared => "crtbeginT.o",
        (false, Image::Fixed) if !shared => "crtbegin.o",
        (false, _) => "crtbeginS.o",
    };
    if link.triple.is_iamcu() {
        link.add_file("crt0.o");
    } else if has_constructor_files(link) {
        link.add_constructor_file("crtbegin", begin);
    }
    link.add_fast_math_file();
    if android && link.args.enabled(O::fandroid_pad_segment, O::fno_android_pad_segment).is_some() {
        link.add_file("crt_pad_segment.o");
    }
}

fn add_libraries(link: &mut Link, is_static: bool, sanitized: bool, traced: bool) {
    let triple = link.triple;
    if is_static {
        link.add_args(link.get_origin([O::r#static, O::static_pie], DefaultRule::StaticLink), "--start-group");
    }
    if sanitized {
        link.add_sanitizer_dependencies_args();
    }
    if traced {
        link.add_xray_dependencies_args();
    }
    let threads = link.args.last(O::pthread).or_else(|| link.args.last(O::pthreads));
    let threads = if link.add_openmp_args(true, true) {
        threads.or(link.args.peek([O::fopenmp, O::fopenmp_EQ]))
    } else {
        threads
    };
    link.add_runtime_libraries();
    if triple.arch() == Arch::Sparc {
        link.add_args(DefaultRule::RuntimeLibrary, "--push-state --as-needed -latomic --pop-state");
    }
    link.job_args.push_if("-lpthread", threads.filter(|_| !triple.is_android() && !triple.is_ohos()));
    link.on(O::fsplit_stack, "--wrap=pthread_create");
    if !link.has(O::nolibc) {
        link.add_args(DefaultRule::Libc, "-lc");
    }
    if triple.is_musl() && link.job.config.has(Behavior::MuslLinkDefaults) {
        let protector = link.args.last([
            O::fno_stack_protector,
            O::fstack_protector,
            O::fstack_protector_all,
            O::fstack_protector_strong,
        ]);
        let is_installed = || link.job.context.find_file("libssp_nonshared.a").value != "libssp_nonshared.a";
        let protector = protector.filter(|arg| !arg.is(O::fno_stack_protector) && is_installed());
        link.job_args.push_if("-lssp_nonshared", protector);
    }
    if triple.is_iamcu() {
        link.add_args(DefaultRule::SystemLibraries, "-lgloss");
    }
    if is_static {
        link.add_args(link.get_origin([O::r#static, O::static_pie], DefaultRule::StaticLink), "--end-group")
    } else {
        link.add_runtime_libraries()
    }
    if triple.is_iamcu() {
        link.add_args(DefaultRule::RuntimeLibrary, "--as-needed -lsoftfp --no-as-needed");
    }
}

fn add_end_files(link: &mut Link, image: Image) {
    let (android, shared) = (link.triple.is_android(), link.has(O::shared));
    let end = match android {
        true => {
            if shared {
                "crtend_so.o"
            } else {
                "crtend_android.o"
            }
        }
        false => {
            if shared || matches!(image, Image::Pie | Image::StaticPie) {
                "crtendS.o"
            } else {
                "crtend.o"
            }
        }
    };
    if has_constructor_files(link) {
        link.add_constructor_file("crtend", end);
    }
    if !android {
        link.add_file("crtn.o");
    }
}

/// `--emit-static-lib`.
pub fn build_archive_commands(job: &JobContext) -> Vec<Command> {
    let mut archive = Link::new_claiming_compile_args(job);
    job.args.claim(O::stdlib_EQ);
    if job.output.path().starts_with("/dev/") || job.config.host.is_directory(job.output.path()) {
        job.context.refuse("an archive in place of a directory or a device");
    }
    archive.add_args(archive.get_origin(O::emit_static_lib, DefaultRule::ToolInterface), "rcsD");
    let files = std::iter::once(job.output).chain(job.inputs).filter(|input_info| input_info.file().is_some());
    files.for_each(|input_info| input_info.render(&mut archive.job_args));
    archive.finish_with(job.context.find_program("llvm-ar"))
}
