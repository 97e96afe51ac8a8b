//! Rewrites the few arguments that the driver must see through before any toolchain does.

use options::{Arg, Args, Opt as O};
use plan::DefaultRule;

use super::Mode;
use crate::config::profile::Profile;

pub fn translate(args: &Args, profile: &Profile, mode: Mode) -> Args {
    let keeps_stdcxx = [O::nostdlib, O::nostdlibxx, O::nodefaultlibs].map(|opt| args.has(opt)).contains(&true);
    let mut translated = Args::default();
    let mut may_be_unused = false;
    for arg in args.iter() {
        if may_be_unused {
            arg.claim();
        }
        match (arg.opt(), arg.value()) {
            (O::start_no_unused_arguments, _) => may_be_unused = true,
            (O::end_no_unused_arguments, _) => may_be_unused = false,
            (O::Wl_COMMA | O::Xlinker, _) if arg.has_value("--no-demangle") => {
                translated.push(arg.derive_flag(O::Z_Xlinker__no_demangle));
                let others = arg.values().iter().filter(|value| *value != "--no-demangle");
                translated.extend(others.map(|value| arg.derive(O::Xlinker, [value])));
            }
            (O::Wp_COMMA, flag @ ("-MD" | "-MMD")) => {
                translated.push(arg.derive_flag(if flag == "-MD" { O::MD } else { O::MMD }));
                if let [_, file] = arg.values() {
                    translated.push(arg.derive(O::MF, [file]));
                }
            }
            (O::l, "stdc++") if !keeps_stdcxx => translated.push(arg.derive_flag(O::Z_reserved_lib_stdcxx)),
            (O::l, "cc_kext") => translated.push(arg.derive_flag(O::Z_reserved_lib_cckext)),
            (O::_DASH_DASH, _) => {
                arg.claim();
                translated.extend(arg.values().iter().map(|file| Arg::new(O::INPUT, [file], arg)));
            }
            _ => translated.push(arg.clone()),
        }
    }
    if mode == Mode::Dxc && !args.has(O::dxc_Fo) {
        translated.push(Arg::flag(O::S, DefaultRule::DxcMode));
    }
    if let Some(arg) = args.enabled(O::miamcu, O::mno_iamcu) {
        translated.push(Arg::flag(O::r#static, arg));
    }
    if !profile.linker_version.is_empty() && !args.has(O::mlinker_version_EQ) {
        translated.push(Arg::new(
            O::mlinker_version_EQ,
            [&profile.linker_version],
            DefaultRule::InstallationLinkerVersion,
        ));
        translated.claim(O::mlinker_version_EQ);
    }
    translated
}
