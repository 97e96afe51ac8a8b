//! The cc1 arguments and header directories of Apple's systems.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::{Arch, Version};

use super::deployment::Deployment;
use crate::detect::apple_sdk::{self, Sdk};
use crate::toolchain::{ToolchainContext, include};
use crate::types::apple_target::{EnvironmentKind, Platform, Target};
use crate::types::defaults::CxxLibrary;
use crate::types::path;

const RELEASE: DefaultRule = DefaultRule::DeploymentTarget;
const SDK: DefaultRule = DefaultRule::AppleSdk;

pub fn add_warning_args(context: &ToolchainContext, target: Option<Target>, job_args: &mut ArgList) {
    let platform = target.map_or(Platform::MacOs, |target| target.platform);
    const STRICTER: DefaultRule = DefaultRule::AppleWarnings;
    job_args.extend(["-Wundef-prefix=TARGET_OS_", "-Werror=undef-prefix"], STRICTER);
    if platform == Platform::WatchOs || context.triple.is_64_bit() {
        job_args.extend(["-Wdeprecated-objc-isa-usage", "-Werror=deprecated-objc-isa-usage"], STRICTER);
        job_args.push_if("-Werror=implicit-function-declaration", (platform != Platform::MacOs).then_some(STRICTER));
    }
}

pub fn add_pointer_authentication_args(context: &ToolchainContext, job_args: &mut ArgList) {
    const PARTS: [[O; 2]; 10] = [
        [O::fptrauth_calls, O::fno_ptrauth_calls],
        [O::fptrauth_returns, O::fno_ptrauth_returns],
        [O::fptrauth_intrinsics, O::fno_ptrauth_intrinsics],
        [O::fptrauth_indirect_gotos, O::fno_ptrauth_indirect_gotos],
        [O::fptrauth_auth_traps, O::fno_ptrauth_auth_traps],
        [O::fptrauth_vtable_pointer_address_discrimination, O::fno_ptrauth_vtable_pointer_address_discrimination],
        [O::fptrauth_vtable_pointer_type_discrimination, O::fno_ptrauth_vtable_pointer_type_discrimination],
        [O::fptrauth_objc_isa, O::fno_ptrauth_objc_isa],
        [O::fptrauth_objc_class_ro, O::fno_ptrauth_objc_class_ro],
        [O::fptrauth_objc_interface_sel, O::fno_ptrauth_objc_interface_sel],
    ];
    let unmentioned = PARTS.into_iter().filter(|&pair| context.triple.is_arm64e() && !context.args.has(pair));
    job_args.extend(unmentioned.map(|[yes, _]| yes.spelling()), DefaultRule::TargetAbi);
}

pub fn add_target_args(context: &ToolchainContext, deployment: &Deployment, job_args: &mut ArgList) {
    let (target, unless) =
        (deployment.target, |pair: [O; 2], applies: bool| (applies && !context.args.peek_has(pair)).then_some(RELEASE));
    let lacks = |mac, ios, watch| {
        target.environment_kind != EnvironmentKind::Catalyst
            && Target { native_version: target.version, ..target }.predates(mac, ios, watch)
    };
    job_args.push_if(
        "-faligned-alloc-unavailable",
        unless([O::faligned_allocation, O::fno_aligned_allocation], lacks((10, 13), 11, 4)),
    );
    if context.config.has(Behavior::ObjcConstantLiterals) && context.triple.is_aarch64() {
        let linker_version =
            context.args.peek(O::mlinker_version_EQ).and_then(|arg| Version::parse(arg.value())).unwrap_or_default();
        for (pair, first_version) in [
            ([O::fobjc_msgsend_selector_stubs, O::fno_objc_msgsend_selector_stubs], Version::new(811, 2)),
            ([O::fobjc_msgsend_class_selector_stubs, O::fno_objc_msgsend_class_selector_stubs], Version::new(1250, 0)),
        ] {
            job_args.push_if(pair[0].spelling(), unless(pair, linker_version >= first_version));
        }
    }
    job_args.push_if(
        "-fno-sized-deallocation",
        unless([O::fsized_deallocation, O::fno_sized_deallocation], lacks((10, 12), 10, 3)),
    );
    versions(deployment, job_args);
    if let Some(path) = deployment
        .sdk
        .as_ref()
        .and_then(|sdk| sdk.settings_path.as_ref())
        .filter(|_| context.config.has(Behavior::DarwinSdkVerification))
    {
        job_args.push(format!("-fdepfile-entry={path}"), SDK);
    }
    job_args.push("-fcompatibility-qualified-id-block-type-checking", DefaultRule::AppleSdk);
    let statics = [O::fvisibility_inlines_hidden_static_local_var, O::fno_visibility_inlines_hidden_static_local_var];
    job_args.push_if("-fvisibility-inlines-hidden-static-local-var", unless(statics, true));
    // The SDKs of 2024 were the first to be built for clang's own modules.
    let is_recent = |sdk: &Sdk, platform: Platform| sdk.version.major >= [15, 18, 18, 11, 2, 0][platform as usize];
    let local = if target.is_mac() { Platform::MacOs } else { target.platform };
    let modular = deployment.sdk.as_ref().is_some_and(|sdk| is_recent(sdk, sdk.platform.unwrap_or(local)));
    job_args.push_if("-fbuiltin-headers-in-system-modules", (!modular).then_some(SDK));
    job_args.push_if(
        "-fdefine-target-os-macros",
        unless([O::fdefine_target_os_macros, O::fno_define_target_os_macros], true),
    );
    if let Some(sdk) = &deployment.sdk
        && context
            .args
            .enabled(O::fmodulemap_allow_subdirectory_search, O::fno_modulemap_allow_subdirectory_search)
            .is_none()
        && is_recent(sdk, target.platform)
        && target.platform != Platform::DriverKit
    {
        job_args.push("-fno-modulemap-allow-subdirectory-search", SDK);
    }
}

/// For cc1as too.
pub fn versions(Deployment { target, sdk, variant }: &Deployment, job_args: &mut ArgList) {
    variant.iter().for_each(|triple| {
        job_args.pair("-darwin-target-variant-triple", triple.to_string(), DefaultRule::TargetVariant)
    });
    let Some(sdk) = sdk else { return };
    let mut versions: [Option<Version>; 2] = [Some(sdk.version), sdk.catalyst_version()];
    if target.environment_kind == EnvironmentKind::Catalyst {
        versions.reverse();
    }
    job_args.extend(versions[0].map(|version| format!("-target-sdk-version={version}")), SDK);
    job_args.extend(
        variant.as_ref().and(versions[1]).map(|version| format!("-darwin-target-variant-sdk-version={version}")),
        SDK,
    );
}

/// The directory that the system's headers are under.
pub fn get_sysroot(context: &ToolchainContext, sdk: Option<&Sdk>) -> String {
    let root = context.args.value(O::isysroot).unwrap_or(if context.config.sysroot.is_empty() {
        "/"
    } else {
        &context.config.sysroot
    });
    path::join([root, apple_sdk::get_system_directory(context.effective, sdk)])
}

pub fn add_system_includes(context: &ToolchainContext, root: &str, job_args: &mut ArgList) {
    let bare = context.args.has(O::nostdinc);
    let standard = !context.args.has(O::nostdlibinc) && !bare;
    if standard {
        include::add_system_args(job_args, path::join([root, "usr/local/include"]));
    }
    if context.args.flag(O::ibuiltininc, O::nobuiltininc, !bare).value {
        include::add_system_args(job_args, path::join([&context.config.resource_dir, "include"]));
    }
    if standard {
        include::add_extern_c_args(job_args, path::join([root, "usr/include"]));
    }
    for directory in ["System/Library/Frameworks", "System/Library/SubFrameworks", "Library/Frameworks"]
        .into_iter()
        .filter(|_| standard && context.triple.is_darwin())
    {
        job_args.pair("-internal-iframework", path::join([root, directory]), DefaultRule::SystemHeaders);
    }
}

pub fn add_cxx_includes(context: &ToolchainContext, root: &str, job_args: &mut ArgList) {
    context.args.render_all(O::stdlib_EQ, job_args);
    if !include::should_include_cxx_headers(context) {
        return;
    }
    if context.toolchain.get_cxx_library(context) == CxxLibrary::Libstdcxx {
        return add_libstdcxx_includes(context, root, job_args);
    }
    for directory in [
        path::join([&context.config.installation.directory, "../include/c++/v1"]),
        path::join([root, "usr/include/c++/v1"]),
    ] {
        if include::add_system_if_present(context, job_args, directory.clone()) {
            return;
        }
        if context.args.has(O::v) {
            context.diagnostics.text(format!("ignoring nonexistent directory \"{directory}\""));
        }
    }
}

fn add_libstdcxx_includes(context: &ToolchainContext, root: &str, job_args: &mut ArgList) {
    let layouts: &[(&str, &str)] = match context.triple.arch() {
        _ if !context.triple.is_darwin() => return,
        Arch::X86 => &[("4.2.1", "i686-apple-darwin10"), ("4.0.0", "i686-apple-darwin8")],
        Arch::X86_64 => &[("4.2.1", "i686-apple-darwin10/x86_64"), ("4.0.0", "i686-apple-darwin8")],
        Arch::Arm | Arch::Thumb => &[("4.2.1", "arm-apple-darwin10/v7"), ("4.2.1", "arm-apple-darwin10/v6")],
        Arch::AArch64 => &[("4.2.1", "arm64-apple-darwin10")],
        _ => return,
    };
    let mut found = false;
    for (version, target) in layouts {
        let directory = path::join([root, "usr/include/c++", version]);
        found |= context.config.host.exists(&directory);
        ["", target, "backward"]
            .into_iter()
            .for_each(|part| include::add_system_args(job_args, path::join([&directory, part])));
    }
    if !found {
        let text = "include path for libstdc++ headers not found; pass '-stdlib=libc++' on the command line to use the libc++ standard library instead";
        context.diagnostics.warn(Warning::StdlibcxxNotFound, text);
    }
}
