//! The cc1 arguments that follow from the relocation model.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use triple::Arch;

use crate::tools::cc1::Cc1Context;
use crate::tools::pic::{Position, Relocation};

pub fn add_relocation_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, Position { relocation, level, pie, origin }) = (cc1.args, *cc1.position());
    let data = args.last([O::mno_pic_data_is_text_relative, O::mpic_data_is_text_relative]);
    let far_data = data.filter(|arg| arg.is(O::mno_pic_data_is_text_relative));
    if let Some(arg) = far_data.filter(|_| level == 0) {
        cc1.diagnostics.report_only_allowed_with(arg, "-fpic/-fpie");
    }
    if let Some(arg) = data.filter(|_| cc1.triple.arch() != Arch::SystemZ) {
        cc1.diagnostics.report_unsupported_for_target(arg.spelling(), cc1.triple);
    }
    let (read_only, read_write) = match relocation {
        Relocation::Embedded { read_only, read_write } => (read_only, read_write),
        _ => (false, false),
    };
    if args.has(O::mcmse) && !args.has(O::fallow_unsupported) {
        for (_, name) in [(read_only, "ROPI"), (read_write, "RWPI")].into_iter().filter(|kind| kind.0) {
            cc1.diagnostics.error(format!("cmse is not compatible with {name}"));
        }
    }
    if read_only && cc1.kind().is_cxx() && !args.has(O::fallow_unsupported) {
        cc1.diagnostics.error("ROPI is not compatible with c++");
    }
    job_args.pair("-mrelocation-model", relocation.name(), origin);
    if level > 0 {
        job_args.pair("-pic-level", if level == 1 { "1" } else { "2" }, origin);
        job_args.push_if("-pic-is-pie", pie.then_some(origin));
        job_args.push_if("-mcmodel=medium", far_data);
    }
    job_args.push_if("-fropi", read_only.then_some(origin));
    job_args.push_if("-frwpi", read_write.then_some(origin));
}

pub fn add_interposition_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (triple, position) = (cc1.effective, cc1.position());
    if !triple.is_elf() {
        return;
    }
    let requested = cc1.args.last([O::fsemantic_interposition, O::fno_semantic_interposition]);
    if position.relocation == Relocation::Static || position.pie {
        return;
    }
    let local_aliases = triple.is_aarch64() || triple.is_riscv() || triple.is_x86();
    match requested {
        Some(arg) if arg.is(O::fsemantic_interposition) => arg.render(job_args),
        Some(arg) if !local_aliases => job_args.push("-fhalf-no-semantic-interposition", arg),
        None => job_args.push("-fhalf-no-semantic-interposition", position.origin),
        _ => {}
    }
}

pub fn add_external_data_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    match cc1.args.last([O::fdirect_access_external_data, O::fno_direct_access_external_data]) {
        // Only a choice that differs from what the position implies is passed on.
        Some(arg) if arg.is(O::fdirect_access_external_data) != (cc1.position().level == 0) => arg.render(job_args),
        None if cc1.position().level == 0 && cc1.effective.is_loongarch() => {
            job_args.push("-fno-direct-access-external-data", DefaultRule::Architecture);
        }
        _ => {}
    }
}
