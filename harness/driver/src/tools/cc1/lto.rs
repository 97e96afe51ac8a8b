//! Link-time optimization and embedded bitcode, as the compiler sees them.

use options::Opt as O;
use plan::{ArgList, DefaultRule, Origin, WithOrigin};
use release::Behavior;
use triple::Os;

use super::Cc1Context;
use crate::types::action_kind::Step;
use crate::types::offload::{Model, is_relocatable};
use crate::types::settings::{EmbedBitcode, Lto};

fn is_unified(cc1: &Cc1Context) -> Option<Origin> {
    cc1.context.lto.and_then(|_| cc1.args.flag(O::funified_lto, O::fno_unified_lto, cc1.effective.is_ps()).on())
}

pub fn add_unified_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if("-funified-lto", is_unified(cc1));
}

fn push_kind(lto: WithOrigin<Lto>, job_args: &mut ArgList) {
    job_args.push(format!("-flto={}", lto.value.name()), lto.origin);
}

pub fn add_unit_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(lto) = cc1.context.lto else { return };
    if cc1.job.offload_kind.device_model() == Some(Model::Cuda)
        && !(cc1.driver.uses_new_driver(cc1.args) && is_relocatable(cc1.args))
    {
        return match cc1.args.peek(O::foffload_lto_EQ) {
            None => cc1.context.refuse("OpenMP's JIT in a CUDA compile, on which clang crashes,"),
            Some(arg) if !cc1.driver.uses_new_driver(cc1.args) => {
                cc1.diagnostics.report_unsupported_for_target(arg, cc1.triple)
            }
            Some(arg) => cc1.diagnostics.error(format!("unsupported option '{arg}' for language mode '-fno-gpu-rdc'")),
        };
    }
    push_kind(lto, job_args);
    if cc1.triple.os() != Os::Ps4 || lto.value == Lto::Full || is_unified(cc1).is_none() {
        job_args.push("-flto-unit", lto.origin);
    }
}

pub fn add_thin_index_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fthinlto_index_EQ) else { return };
    if !cc1.kind().is_llvm_ir() {
        cc1.diagnostics.error(format!("option '{arg}' requires input to be LLVM bitcode"));
    }
    arg.render(job_args);
}

pub fn is_embedding_backend(cc1: &Cc1Context) -> bool {
    cc1.config.embed_bitcode == Some(EmbedBitcode::InObject)
        && cc1.context.lto.is_none()
        && matches!(cc1.job.step, Step::Backend | Step::Assemble)
}

pub fn add_bitcode_marker_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.config.embed_bitcode == Some(EmbedBitcode::Marker) && cc1.context.lto.is_none() {
        job_args
            .push("-fembed-bitcode=marker", cc1.context.get_origin(O::fembed_bitcode_EQ, DefaultRule::EmbeddedBitcode));
    }
}

/// These change the object file without leaving a trace in the bitcode.
const NOT_EMBEDDABLE: &[O] = &[
    O::mkernel,
    O::fapple_kext,
    O::ffunction_sections,
    O::fno_function_sections,
    O::fdata_sections,
    O::fno_data_sections,
    O::fbasic_block_sections_EQ,
    O::funique_internal_linkage_names,
    O::fno_unique_internal_linkage_names,
    O::funique_section_names,
    O::fno_unique_section_names,
    O::funique_basic_block_section_names,
    O::fno_unique_basic_block_section_names,
    O::mrestrict_it,
    O::mno_restrict_it,
    O::mstackrealign,
    O::mno_stackrealign,
    O::mstack_alignment,
    O::mcmodel_EQ,
    O::mlong_calls,
    O::mno_long_calls,
    O::ggnu_pubnames,
    O::gdwarf_aranges,
    O::fdebug_types_section,
    O::fno_debug_types_section,
    O::fdwarf_directory_asm,
    O::fno_dwarf_directory_asm,
    O::mrelax_all,
    O::mno_relax_all,
    O::ftrap_function_EQ,
    O::ffixed_r9,
    O::mfix_cortex_a53_835769,
    O::mno_fix_cortex_a53_835769,
    O::ffixed_x18,
    O::mglobal_merge,
    O::mno_global_merge,
    O::mred_zone,
    O::mno_red_zone,
    O::Wa_COMMA,
    O::Xassembler,
    O::mllvm,
    O::mmlir,
];

pub fn check_embeddable(cc1: &Cc1Context, _: &mut ArgList) {
    for arg in cc1.args.peek_all(NOT_EMBEDDABLE) {
        cc1.diagnostics.error(format!("{} is not supported with -fembed-bitcode", arg.spelling()));
    }
}

pub fn add_whole_program_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, diagnostics) = (cc1.args, cc1.diagnostics);
    let (full, unified) = (cc1.context.lto.is_some_and(|lto| lto.value == Lto::Full), is_unified(cc1).is_some());
    let elimination = args.enabled(O::fvirtual_function_elimination, O::fno_virtual_function_elimination);
    if let Some(arg) = elimination {
        if !full {
            diagnostics.report_only_allowed_with(arg, "-flto=full");
        }
        arg.render(job_args);
    }
    let vtables = args.flag(O::fwhole_program_vtables, O::fno_whole_program_vtables, elimination.is_some());
    if let Some(arg) = elimination.filter(|_| !vtables.value) {
        diagnostics.report_not_allowed_with("-fno-whole-program-vtables", arg);
    }
    let ps4 = cc1.triple.os() == Os::Ps4;
    let other_lto = match cc1.job.offload_kind.device() {
        _ if !cc1.config.has(Behavior::LtoModePerToolchain) => cc1.config.lto.xor(cc1.config.offload_lto),
        Some(_) => cc1.config.lto,
        None => cc1.driver.model().and(cc1.config.offload_lto),
    };
    let on_host = other_lto.is_some() && cc1.context.lto.is_none();
    if vtables.value && !on_host && (cc1.context.lto.is_none() || (ps4 && !unified && !full)) {
        diagnostics
            .report_only_allowed_with("-fwhole-program-vtables", if ps4 && !unified { "-flto=full" } else { "-flto" });
    }
    job_args.push_if("-fwhole-program-vtables", vtables.on().filter(|_| cc1.context.lto.is_some()));

    let needed = cc1.sanitizers().needs_lto();
    let can_split = full || !(cc1.triple.is_darwin() || cc1.triple.is_apple_macho() || cc1.triple.is_ps4());
    let split = args.flag(
        O::fsplit_lto_unit,
        O::fno_split_lto_unit,
        ((vtables.value || needed) && can_split) || (!ps4 && unified),
    );
    if needed && !split.value {
        diagnostics.report_not_allowed_with("-fno-split-lto-unit", "-fsanitize=cfi");
    }
    job_args.push_if("-fsplit-lto-unit", split.on());

    if let (Some(arg), Some(lto)) = (args.enabled(O::ffat_lto_objects, O::fno_fat_lto_objects), cc1.context.lto) {
        if !cc1.effective.is_elf() && !cc1.effective.is_coff() {
            diagnostics.report_unsupported_for_target(arg, cc1.triple);
        }
        push_kind(lto, job_args);
        job_args.extend(["-flto-unit", "-ffat-lto-objects", "-ffat-lto-objects"], arg);
    }
}
