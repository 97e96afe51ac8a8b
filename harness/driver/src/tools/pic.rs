//! Position independence.

use options::{Arg, Opt as O, Warning};
use plan::{DefaultRule, Origin};
use triple::{Arch, Os, Version};

use crate::toolchain::ToolchainContext;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relocation {
    Static,
    Pic,
    DynamicNoPic,
    /// Code, data or both are addressed from a register, on ARM.
    Embedded {
        read_only: bool,
        read_write: bool,
    },
}

impl Relocation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Pic => "pic",
            Self::DynamicNoPic => "dynamic-no-pic",
            Self::Embedded { read_write: false, .. } => "ropi",
            Self::Embedded { read_only: false, .. } => "rwpi",
            Self::Embedded { .. } => "ropi-rwpi",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub relocation: Relocation,
    /// 0 for none, 1 for `-fpic`, 2 for `-fPIC`.
    pub level: u8,
    pub pie: bool,
    pub origin: Origin,
}

const ENABLING: [O; 4] = [O::fPIC, O::fpic, O::fPIE, O::fpie];
const FLAGS: [O; 8] = [O::fPIC, O::fpic, O::fPIE, O::fpie, O::fno_PIC, O::fno_pic, O::fno_PIE, O::fno_pie];

impl Position {
    fn new(level: u8, pie: bool, origin: Origin) -> Self {
        Self {
            relocation: if level > 0 { Relocation::Pic } else { Relocation::Static },
            level,
            pie: pie && level > 0,
            origin,
        }
    }
}

pub fn get_position(context: &ToolchainContext) -> Position {
    let (args, triple, defaults) = (context.args, context.triple, &context.toolchain.base().defaults);
    let mut position = select_by_default(context);
    let last = args.last(FLAGS);
    if let Some(arg) = last.filter(|arg| {
        arg.is(ENABLING) && triple.is_windows() && !triple.is_windows_gnu() && !triple.is_windows_cygwin()
    }) {
        context.diagnostics.report_unsupported_for_target(arg.spelling(), triple);
        return Position::new(if triple.arch() == Arch::X86_64 { 2 } else { 0 }, false, arg.origin());
    }
    if let Some(arg) = last.filter(|_| !defaults.pic_forced) {
        position = read_position(context, arg, position.level);
    }
    if position.level > 0 && defaults.pic && (triple.is_darwin() || triple.is_ps()) {
        position.level = 2;
    }
    let effective = context.effective;
    let pic_kernel = (effective.is_ios() && effective.os_version() >= Version::major(6))
        || matches!(effective.os(), Os::WatchOs | Os::DriverKit);
    if let Some(arg) = args.last([O::mkernel, O::fapple_kext]).filter(|_| !pic_kernel) {
        position = Position::new(0, false, arg.origin());
    }
    if let Some(arg) = args.last(O::mdynamic_no_pic) {
        if !triple.is_darwin() {
            context.diagnostics.report_unsupported_for_target(arg.spelling(), triple);
        }
        let level = if defaults.pic && defaults.pic_forced { 2 } else { 0 };
        return Position { relocation: Relocation::DynamicNoPic, level, pie: false, origin: arg.origin() };
    }
    embedded(context, &mut position);
    if triple.is_mips() {
        if let Some(arg) = args.last(O::mno_abicalls) {
            return Position::new(0, false, arg.origin());
        }
        if position.level > 0 || context.get_abi_name() == "n64" {
            position = Position::new(1, position.pie, position.origin);
        }
    }
    position
}

fn select_by_default(context: &ToolchainContext) -> Position {
    let triple = context.triple;
    let movable = !(triple.is_macho() && context.args.has(O::r#static));
    let pie = context.toolchain.is_pie_default(context) && movable;
    let pic = pie || (context.toolchain.base().defaults.pic && movable);
    let level = match triple.arch() {
        Arch::X86 | Arch::X86_64 if triple.is_android() => 2,
        _ if !pic && (triple.is_android() || (triple.is_ohos() && triple.arch() == Arch::AArch64)) => 1,
        _ if !pic => 0,
        Arch::Mips64 | Arch::Mips64El | Arch::X86 | Arch::X86_64 | Arch::Arm | Arch::AArch64
            if triple.os() == Os::OpenBsd =>
        {
            1
        }
        _ => 2,
    };
    Position::new(level, pie, Origin::Default(DefaultRule::RelocationModel))
}

fn read_position(context: &ToolchainContext, arg: &Arg, default_level: u8) -> Position {
    if arg.is(ENABLING) {
        return Position::new(if arg.is([O::fPIC, O::fPIE]) { 2 } else { 1 }, arg.is([O::fPIE, O::fpie]), arg.origin());
    }
    let forced = context.effective.is_ps() && context.args.value(O::mcmodel_EQ) != Some("kernel");
    if forced {
        let console = if context.effective.os() == Os::Ps4 { "PS4" } else { "PS5" };
        let text = format!("option '{}' was ignored by the {console} toolchain, using '-fPIC'", arg.spelling());
        context.diagnostics.warn(Warning::OptionIgnored, text);
    }
    Position::new(if forced { default_level } else { 0 }, false, arg.origin())
}

fn embedded(context: &ToolchainContext, position: &mut Position) {
    let flags = [context.args.enabled(O::fropi, O::fno_ropi), context.args.enabled(O::frwpi, O::fno_rwpi)];
    for arg in flags.iter().flatten().filter(|_| !context.triple.is_arm_or_thumb()) {
        context.diagnostics.report_unsupported_for_target(arg.spelling(), context.triple);
    }
    let Some(arg) = flags[0].or(flags[1]) else { return };
    if position.level > 0 {
        return context.diagnostics.error("embedded and GOT-based position independence are incompatible");
    }
    position.relocation = Relocation::Embedded { read_only: flags[0].is_some(), read_write: flags[1].is_some() };
    position.origin = arg.origin();
}
