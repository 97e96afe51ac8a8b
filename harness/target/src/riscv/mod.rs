//! RISC-V.

pub mod isa;
mod parse;

use options::{Arg, Opt as O};
use plan::{ArgList, WithOrigin};
use triple::Os;

use self::isa::Isa;
use crate::Target;
use crate::features::{Features, PLATFORM, get_origin};
use options::number::decimal;
use release::Behavior;

/// The tables of one release.
pub struct Tables {
    /// In canonical order.
    pub extensions: &'static [isa::Extension],
    /// Indexes into `extensions`: the ratified extensions by name, then the experimental ones by name.
    pub alphabetical: &'static [usize],
    pub profiles: &'static [isa::Profile],
    pub cpus: &'static [Cpu],
}

impl Tables {
    fn of(release: release::Release) -> &'static Self {
        crate::generated::RISCV[release as usize]
    }

    fn find_extension(&self, name: &str) -> Option<usize> {
        let search = |experimental: bool| {
            let key = |&index: &usize| (self.extensions[index].experimental, self.extensions[index].name);
            self.alphabetical.binary_search_by_key(&(experimental, name), key).ok()
        };
        search(false).or_else(|| search(true)).map(|index| self.alphabetical[index])
    }
}

pub struct Cpu {
    pub name: &'static str,
    pub unaligned_scalar: bool,
    pub unaligned_vector: bool,
    pub isa: &'static str,
}

const RESERVABLE: &[O] = &[
    O::ffixed_x1,
    O::ffixed_x2,
    O::ffixed_x3,
    O::ffixed_x4,
    O::ffixed_x5,
    O::ffixed_x6,
    O::ffixed_x7,
    O::ffixed_x8,
    O::ffixed_x9,
    O::ffixed_x10,
    O::ffixed_x11,
    O::ffixed_x12,
    O::ffixed_x13,
    O::ffixed_x14,
    O::ffixed_x15,
    O::ffixed_x16,
    O::ffixed_x17,
    O::ffixed_x18,
    O::ffixed_x19,
    O::ffixed_x20,
    O::ffixed_x21,
    O::ffixed_x22,
    O::ffixed_x23,
    O::ffixed_x24,
    O::ffixed_x25,
    O::ffixed_x26,
    O::ffixed_x27,
    O::ffixed_x28,
    O::ffixed_x29,
    O::ffixed_x30,
    O::ffixed_x31,
];

impl<'a> Target<'a> {
    /// The ISA string as written, or else that of the CPU, the ABI or the triple. It may be invalid.
    pub fn get_riscv_arch(self) -> WithOrigin<&'a str> {
        if let Some(arg) = self.args.last(O::march_EQ).filter(|arg| arg.value() != "unset") {
            return WithOrigin::new(arg.value(), arg);
        }
        if let Some((arg, Some(cpu))) = get_named_cpu(self) {
            return WithOrigin::new(cpu.isa, arg);
        }
        let triple = self.triple;
        let wide = match triple.os() {
            _ if triple.is_android() => "rv64imafdcv_zba_zbb_zbs",
            Os::Fuchsia => "rva22u64_v",
            _ => "rv64imafdc",
        };
        let for_abi = self.args.last(O::mabi_EQ).and_then(|arg| {
            let abi = arg.value().to_ascii_lowercase();
            let isa = match abi.as_str() {
                "ilp32e" => "rv32e",
                "lp64e" => "rv64e",
                _ if abi.starts_with("ilp32") => "rv32imafdc",
                _ if abi.starts_with("lp64") => wide,
                _ => return None,
            };
            Some(WithOrigin::new(isa, arg))
        });
        let for_triple = match (triple.is_riscv32(), triple.os()) {
            (true, Os::Unknown) => "rv32imac",
            (true, _) => "rv32imafdc",
            (false, Os::Unknown) => "rv64imac",
            (false, _) => wide,
        };
        for_abi.unwrap_or(WithOrigin::new(for_triple, PLATFORM))
    }

    /// The instruction set, if [`Target::riscv_arch`] is valid with experimental extensions allowed.
    pub fn get_riscv_isa(self) -> Option<Isa> {
        Isa::parse(self.get_riscv_arch().value, true, self.behaviors).ok()
    }
}

fn get_named_cpu(target: Target<'_>) -> Option<(&Arg, Option<&'static Cpu>)> {
    target
        .get_option(O::mcpu_EQ)
        .map(|arg| (arg, Tables::of(target.get_release()).cpus.iter().find(|cpu| cpu.name == arg.value())))
}

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    let generic = if target.triple.is_riscv64() { "generic-rv64" } else { "generic-rv32" };
    target.get_cpu_or(O::mcpu_EQ, generic).map(|cpu| if cpu.is_empty() { generic.into() } else { cpu })
}

pub fn get_abi(target: Target) -> WithOrigin<String> {
    if let Some(arg) = target.args.last(O::mabi_EQ) {
        return WithOrigin::new(arg.value().into(), arg);
    }
    target.get_riscv_arch().map(|text| {
        Isa::parse(text, true, target.behaviors).map(Isa::default_abi).unwrap_or_else(|_| {
            let base = if target.triple.is_riscv32() { "ilp32" } else { "lp64" };
            [base, if target.triple.os() == Os::Unknown { "" } else { "d" }].concat()
        })
    })
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let WithOrigin { value: text, origin } = target.get_riscv_arch();
    let experimental = args.last(O::menable_experimental_extensions);
    let isa = match Isa::parse(text, experimental.is_some(), target.behaviors) {
        Ok(isa) => isa,
        Err(reason) => return diagnostics.error(format!("invalid arch name '{text}', {reason}")),
    };
    features.arguments.reserve(isa.tables().extensions.len() + 8);
    features.extend(isa.rows().map(|row| row.on), origin);
    let absent = isa.tables().alphabetical.iter().filter(|&&position| !isa.set.contains(position));
    features.extend(absent.map(|&position| isa.tables().extensions[position].off), origin);
    features.mark_distinct();
    features.push_if("+experimental", experimental);

    let cpu = get_named_cpu(target);
    let width = triple.arch().pointer_width();
    match cpu {
        Some((arg, None)) => return diagnostics.report_unsupported_argument(arg, arg.value()),
        Some((_, Some(cpu))) if cpu.isa.starts_with("rv64") != (width == 64) => {
            return diagnostics.error(format!("cpu '{}' does not support rv{width}", cpu.name));
        }
        _ => {}
    }
    features.reserve(args, RESERVABLE);
    let relax = args.flag(O::mrelax, O::mno_relax, true);
    features.push(if relax.value { "+relax" } else { "-relax" }, relax.origin);
    let fast = |is_fast: fn(&Cpu) -> bool| cpu.filter(|(_, cpu)| cpu.is_some_and(is_fast)).map(|(arg, _)| arg);
    for (name, strict, lax, fast) in [
        ("unaligned-scalar-mem", O::mscalar_strict_align, O::mno_scalar_strict_align, fast(|cpu| cpu.unaligned_scalar)),
        ("unaligned-vector-mem", O::mvector_strict_align, O::mno_vector_strict_align, fast(|cpu| cpu.unaligned_vector)),
    ] {
        match args.last([O::mstrict_align, O::mno_strict_align, strict, lax]) {
            Some(arg) => features.set(name, arg.is([O::mno_strict_align, lax]), arg),
            None if fast.is_some() || triple.is_android() => features.set(name, true, get_origin(fast)),
            None => {}
        }
    }
    if target.has(Behavior::RiscvZilsdAlignment) && triple.is_riscv32() {
        let relaxed = [O::mno_strict_align, O::mno_scalar_strict_align, O::mzilsd_word_align];
        let strict = [O::mstrict_align, O::mscalar_strict_align, O::mzilsd_strict_align];
        if let Some(arg) = args.last([relaxed, strict].as_flattened()) {
            features.set("zilsd-word-align", arg.is(relaxed), arg);
        }
    } else if let Some(arg) = args.last([O::mzilsd_word_align, O::mzilsd_strict_align]) {
        diagnostics.report_unsupported_for_target(arg.spelling(), triple);
    }
    if target.has(Behavior::RiscvTuneFeatures)
        && let Some(arg) = args.last(O::mtune_EQ)
    {
        args.claim([O::mexperimental_mtune_syntax, O::mno_experimental_mtune_syntax]);
        if arg.value().contains(':') {
            diagnostics.refuse(format!("the tuning features in '{arg}'"));
        }
    }
    features.group(args, O::m_riscv_Features_Group);
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    target.add_abi(job_args);
    if let Some(arg) = target.args.last(O::G) {
        job_args.pair("-msmall-data-limit", arg.value().to_owned(), arg);
    }
    target.add_no_implicit_float(job_args);
    target.add_tuning(job_args);
    let Some(arg) = target.args.last(O::mrvv_vector_bits_EQ) else { return };
    let least = target.get_riscv_isa().map_or(0, Isa::minimum_vector_length);
    let bits = if arg.value() == "zvl" { Some(least) } else { decimal(arg.value()) };
    match bits.filter(|bits| (least.max(64)..=65536).contains(bits) && bits.is_power_of_two()) {
        Some(bits) => job_args.extend(["max", "min"].map(|end| format!("-mvscale-{end}={}", bits / 64)), arg),
        None if arg.value() == "scalable" => {}
        None => target.diagnostics.report_unsupported_argument(arg, arg.value()),
    }
}

pub fn add_gnu_assembler_args(target: Target, job_args: &mut ArgList) {
    let (abi, isa) = (get_abi(target), target.get_riscv_arch());
    job_args.pair("-mabi", abi.value, abi.origin);
    job_args.pair("-march", isa.value.to_owned(), isa.origin);
    target.args.render_enabled(O::mno_relax, O::mrelax, job_args);
}

pub fn get_multilib_flags(target: Target) -> Vec<String> {
    let isa = target.get_riscv_isa().map(|isa| format!("-march={isa}"));
    isa.into_iter().chain([format!("-mabi={}", get_abi(target).value)]).collect()
}
