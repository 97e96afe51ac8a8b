//! The options that ARM and AArch64 read in the same way.

use options::{Arg, Args, Opt as O};
use plan::ArgList;

use crate::{Target, Tool};

pub const ALIGNMENT: [O; 4] = [O::mstrict_align, O::mno_strict_align, O::munaligned_access, O::mno_unaligned_access];

pub fn is_strict(alignment: &Arg) -> bool {
    alignment.is([O::mstrict_align, O::mno_unaligned_access])
}

/// `name+a+b` as the name and its modifiers.
pub fn split_modifiers(text: &str) -> (&str, Vec<&str>) {
    let mut parts = text.split('+');
    (parts.next().unwrap_or_default(), parts.filter(|part| !part.is_empty()).collect())
}

/// The name before any modifier, in lower case.
pub fn get_base_name(text: &str) -> String {
    text.split('+').next().unwrap_or_default().to_ascii_lowercase()
}

/// The last value of `-Wa,` or `-Xassembler` that starts with `prefix`, without it. Claims nothing.
pub fn get_assembler_value<'a>(args: &'a Args, tool: Tool, prefix: &str) -> Option<(&'a Arg, &'a str)> {
    let mut latest_first = args.peek_all([O::Wa_COMMA, O::Xassembler]).rev().filter(|_| tool == Tool::Assembler);
    latest_first.find_map(|arg| Some((arg, arg.values().iter().rev().find_map(|value| value.strip_prefix(prefix))?)))
}

pub fn invalid_thread_pointer(target: Target, arg: &Arg) {
    target.diagnostics.error(format!("invalid thread pointer reading mode '{arg}'"));
}

pub fn add_global_merge_args(target: Target, option: &str, job_args: &mut ArgList) {
    if let Some(arg) = target.args.last([O::mglobal_merge, O::mno_global_merge]) {
        job_args.pair("-mllvm", format!("{option}={}", arg.is(O::mglobal_merge)), arg);
    }
}

pub fn add_bit_fields_args(target: Target, job_args: &mut ArgList) {
    target.args.render_enabled(O::fno_aapcs_bitfield_width, O::faapcs_bitfield_width, job_args);
    target.args.render_last(O::ForceAAPCSBitfieldLoad, job_args);
}

/// Looks at the features already on the line.
pub fn add_unaligned_access_warning_args(job_args: &mut ArgList) {
    let last = job_args
        .as_slice()
        .iter()
        .rev()
        .find(|argument| argument.text == "+strict-align" || argument.text == "-strict-align");
    job_args.push_if(
        "-Wunaligned-access",
        last.filter(|argument| argument.text.starts_with('+')).map(|argument| argument.origin),
    );
}

/// `extensions` gives each name with its negative and its positive feature.
pub fn get_multilib_flags(
    target: Target,
    base: Option<&str>,
    extensions: impl Iterator<Item = (&'static str, [&'static str; 2])> + Clone,
    features: &ArgList,
) -> Vec<String> {
    let mut architecture = format!("-march={}", base.unwrap_or_default());
    for (prefix, offload_kind) in [("+", 1), ("+no", 0)] {
        let named = extensions.clone().filter(|(_, feature)| features.contains(feature[offload_kind]));
        architecture.extend(named.flat_map(|(name, _)| [prefix, name]));
    }
    let alignment = if features.contains("+strict-align") { "-mno-unaligned-access" } else { "-munaligned-access" };
    let as_written =
        [target.args.peek(O::mbranch_protection_EQ), target.args.enabled(O::mbig_endian, O::mlittle_endian)];
    base.map(|_| architecture)
        .into_iter()
        .chain([alignment.into()])
        .chain(as_written.into_iter().flatten().map(Arg::to_string))
        .collect()
}

/// The GNU assembler does not know Qualcomm's cores, so it gets their nearest relatives.
pub fn add_gnu_assembler_cpu_args(target: Target, job_args: &mut ArgList) {
    match target.args.last(O::mcpu_EQ) {
        Some(arg) if arg.value().eq_ignore_ascii_case("krait") => job_args.push("-mcpu=cortex-a15", arg),
        Some(arg) if arg.value().eq_ignore_ascii_case("kryo") => job_args.push("-mcpu=cortex-a57", arg),
        Some(arg) => arg.render(job_args),
        None => {}
    }
}
