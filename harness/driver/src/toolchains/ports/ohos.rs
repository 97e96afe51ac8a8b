//! OpenHarmony, on Linux or LiteOS.

use options::Opt as O;
use plan::DefaultRule;
use target::{FloatAbi, Target};
use triple::{Arch, Os, Triple};

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, DriverContext, include, libraries};
use crate::toolchains::unix::System;
use crate::toolchains::{gnu, linux};
use crate::types::defaults::{Defaults, RuntimeLibrary, UnwindLibrary};
use crate::types::path;
use crate::types::sanitizers::Sanitizers as S;

pub const OHOS: System = System {
    defaults: |_, gnu| Defaults {
        pic: false,
        pie: true,
        math_errno: false,
        links_bitcode: true,
        linker: "ld.lld",
        runtime_library: RuntimeLibrary::CompilerRt,
        unwind_library: UnwindLibrary::Libunwind,
        ..gnu
    },
    paths,
    link: |job, _| {
        let hashes = if job.triple.is_mips() { "" } else { "--hash-style=both" };
        let pages =
            if job.triple.arch() == Arch::LoongArch64 { "-z max-page-size=16384" } else { "-z max-page-size=4096" };
        let options = &["-z now -z relro", pages, hashes, "--enable-new-dtags"];
        gnu::link(job, &gnu::LinkerVariant { options, sysroot: None, dynamic_linker: &linux::get_dynamic_linker })
    },
    system_includes: |context, _, job_args| {
        if include::start(context, job_args) {
            let root = get_sysroot(context.driver, context.triple);
            for directory in [&format!("/usr/include/{}", get_multiarch(context.triple)), "/include", "/usr/include"] {
                include::add_extern_c_args(job_args, [&root, directory].concat());
            }
        }
    },
    cxx_includes: Some(|context, job_args| {
        if context.args.has([O::nostdlibinc, O::nostdincxx]) {
            return;
        }
        libraries::require_libcxx(context);
        let installed = path::join([&context.config.installation.directory, "../include"]);
        if let Some(local) =
            context.config.filter_existing(path::join([&installed, &get_multiarch(context.triple), "c++/v1"]))
        {
            include::add_system_args(job_args, path::join([&installed, "c++/v1"]));
            include::add_system_args(job_args, local);
        }
    }),
    cxx_library: libraries::require_libcxx,
    runtime_library: |context| crate::toolchain::libraries::require_compiler_rt(context, "OHOS"),
    unwind_library: |context| {
        if context.args.has(O::unwindlib_EQ) {
            libraries::get_unwind_library(context)
        } else {
            UnwindLibrary::Libunwind
        }
    },
    cxx_libraries: |context, job_args| {
        libraries::require_libcxx(context);
        job_args.extend(["-lc++", "-lc++abi", "-lunwind"], DefaultRule::CxxLibrary);
    },
    compiler_rt: |context, component, linkage| {
        let name = context.get_compiler_rt_name(component, linkage, false);
        path::join([
            &context.config.resource_dir,
            "lib",
            &get_multiarch(context.triple),
            get_variant(context.driver, context.triple),
            &name,
        ])
    },
    sanitizers: |_| {
        const { S::of("address pointer-compare pointer-subtract fuzzer fuzzer-no-link memory vptr safe-stack scudo") }
    },
    ..System::DEFAULT
};

fn get_multiarch(triple: &Triple) -> String {
    match triple.arch() {
        Arch::Arm | Arch::Thumb if triple.os() == Os::LiteOs => "arm-liteos-ohos".into(),
        Arch::Arm | Arch::Thumb => "arm-linux-ohos".into(),
        Arch::X86 => "i686-linux-ohos".into(),
        arch @ (Arch::RiscV32 | Arch::RiscV64 | Arch::MipsEl | Arch::X86_64 | Arch::AArch64 | Arch::LoongArch64) => {
            format!("{}-linux-ohos", arch.name())
        }
        _ => triple.to_string(),
    }
}

/// The Cortex-A7 has libraries of its own for each way of passing floats.
fn get_variant(driver: &DriverContext, triple: &Triple) -> &'static str {
    let args = &driver.config.command_line.args;
    let (tuned, neon) = (args.value(O::mcpu_EQ) == Some("cortex-a7"), args.value(O::mfpu_EQ) == Some("neon-vfpv4"));
    // The choice is read as ARM reads it, whatever the processor.
    let mut arm = triple.clone();
    arm.set_arch_name(if triple.is_arm_or_thumb() { triple.arch_name() } else { "arm" });
    match Target::new(&arm, args, driver.diagnostics, driver.config.behaviors)
        .get_float_abi()
        .filter(|_| tuned)
        .map(|abi| abi.value)
    {
        Some(FloatAbi::Soft) => "/a7_soft",
        Some(FloatAbi::SoftFp) if neon => "/a7_softfp_neon-vfpv4",
        Some(FloatAbi::Hard) if neon => "/a7_hard_neon-vfpv4",
        _ => "",
    }
}

fn get_sysroot(driver: &DriverContext, triple: &Triple) -> String {
    let root = match driver.config.sysroot.is_empty() {
        true => path::join([&driver.config.installation.directory, "../../sysroot"]),
        false => driver.config.sysroot.clone(),
    };
    let Some(root) = driver.config.filter_existing(root) else { return String::new() };
    driver.config.filter_existing(path::join([&root, &get_multiarch(triple)])).unwrap_or(root)
}

fn paths(driver: &DriverContext, _: &Gcc, base: &mut Base) {
    let (local, variant) = (get_multiarch(&base.triple), get_variant(driver, &base.triple));
    // clang leaves a slash where there is no variant.
    let variant = if variant.is_empty() { "/" } else { variant };
    let libraries = path::join([&get_sysroot(driver, &base.triple), "usr/lib"]);
    let runtimes = |name, variant| path::join([&driver.config.resource_dir, "lib", name, variant]);
    let present = |directories: Vec<String>| {
        directories.into_iter().filter(|directory| driver.config.host.exists(directory)).collect()
    };
    base.library_paths = present(
        [&driver.config.triple_as_written, base.triple.as_str(), &local].map(|name| runtimes(name, variant)).into(),
    );
    base.file_paths = present(vec![
        runtimes(&local, ""),
        path::join([&libraries, variant]),
        path::join([&driver.config.installation.directory, "../lib", &local, variant]),
        path::join([&libraries, &local, variant]),
    ]);
}
