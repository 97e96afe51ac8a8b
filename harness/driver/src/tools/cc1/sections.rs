//! How code and data are divided among sections.

use options::{Arg, Opt as O};
use plan::ArgList;
use release::Behavior;
use triple::{Arch, Triple};

use super::Cc1Context;

pub fn uses_separate_sections(triple: &Triple) -> bool {
    triple.is_ps()
}

pub fn add_sections_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.effective);
    let separate = uses_separate_sections(triple);
    let elf_with = |arm: bool| triple.is_elf() && (triple.is_x86() || arm);
    let only_if = |supported: bool, arg: &Arg, job_args: &mut ArgList| {
        if supported { arg.render(job_args) } else { cc1.diagnostics.report_unsupported_for_target(arg, triple) }
    };
    job_args.push_if("-ffunction-sections", args.flag(O::ffunction_sections, O::fno_function_sections, separate).on());
    let data = args.flag(O::fdata_sections, O::fno_data_sections, separate || triple.is_xcoff()).on();
    let groups_section_flags = cc1.config.has(Behavior::BasicBlockAddressMapOnCoff);
    job_args.push_if("-fdata-sections", data.filter(|_| groups_section_flags));
    let has_address_map = elf_with(triple.is_aarch64())
        || (triple.is_x86() && triple.is_coff() && cc1.config.has(Behavior::BasicBlockAddressMapOnCoff));
    match args.last([O::fbasic_block_address_map, O::fno_basic_block_address_map]) {
        Some(arg) if arg.is(O::fno_basic_block_address_map) && has_address_map => {}
        Some(arg) => only_if(has_address_map, arg, job_args),
        None => {}
    }
    add_basic_blocks_args(cc1, job_args);
    job_args.push_if("-fdata-sections", data.filter(|_| !groups_section_flags));
    args.render_enabled(O::fno_unique_section_names, O::funique_section_names, job_args);
    args.render_enabled(O::fseparate_named_sections, O::fno_separate_named_sections, job_args);
    args.render_enabled(O::funique_internal_linkage_names, O::fno_unique_internal_linkage_names, job_args);
    args.render_enabled(O::funique_basic_block_section_names, O::fno_unique_basic_block_section_names, job_args);
    if let Some(arg) = args.enabled(O::fsplit_machine_functions, O::fno_split_machine_functions) {
        only_if(elf_with(triple.is_aarch64()), arg, job_args);
    }
    if let Some(arg) = args.enabled(O::fpartition_static_data_sections, O::fno_partition_static_data_sections) {
        only_if(elf_with(triple.is_aarch64()), arg, job_args);
        if elf_with(triple.is_aarch64()) {
            job_args.pair("-mllvm", "-memprof-annotate-static-data-prefix", arg);
        }
    }
}

pub fn add_partition_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fsymbol_partition_EQ) {
        if !cc1.triple.is_elf() {
            cc1.diagnostics.report_unsupported_for_target(arg, cc1.triple);
        }
        arg.render(job_args);
    }
}

fn add_basic_blocks_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fbasic_block_sections_EQ) else { return };
    let (triple, value) = (cc1.effective, arg.value());
    let listed = value == "none" || value.starts_with("list=");
    let known = match triple.arch() {
        _ if value == "labels" => {
            let text = format!("argument '{arg}' is deprecated, use '-fbasic-block-address-map' instead");
            cc1.diagnostics.warn(options::Warning::Deprecated, text);
            return job_args.push("-fbasic-block-address-map", arg);
        }
        Arch::X86 | Arch::X86_64 if triple.is_elf() => listed || value == "all",
        _ if triple.is_aarch64() && triple.is_elf() => listed,
        _ if triple.is_nvptx() || value == "none" => return,
        _ => return cc1.diagnostics.report_unsupported_for_target(arg, triple),
    };
    if known { arg.render(job_args) } else { cc1.diagnostics.report_invalid_value(arg, value) }
}
