//! The flags whose effect on the slice is known. Any other is refused.

use options::{Arg, Opt as O};
use plan::Refusal;

use super::{Invocation, Language};
use crate::Dialect;

/// These shape the IR, with any value that they take.
#[rustfmt::skip]
const READ: &[O] = &[
    O::triple, O::aux_triple, O::target_cpu, O::tune_cpu, O::target_feature, O::target_abi, O::x, O::o, O::O0, O::Ofast,
    O::emit_llvm, O::emit_llvm_only, O::fsyntax_only, O::D, O::U, O::I, O::iquote, O::isystem, O::include,
    O::main_file_name, O::fdebug_compilation_dir_EQ, O::discard_value_names, O::disable_llvm_passes,
    O::disable_O0_optnone, O::fcuda_is_device, O::cuid_EQ, O::pic_is_pie, O::fsemantic_interposition,
    O::fhalf_no_semantic_interposition, O::fno_signed_char, O::fshort_enums, O::ffreestanding, O::fno_builtin,
    O::fno_inline, O::fno_inline_functions, O::fno_jump_tables, O::disable_red_zone, O::no_implicit_float,
    O::ffast_math, O::ffinite_math_only, O::menable_no_infs, O::menable_no_nans, O::fno_signed_zeros,
    O::funsafe_math_optimizations, O::fno_optimize_sibling_calls, O::msoft_float, O::relaxed_aliasing, O::Qn,
    O::fapply_global_visibility_to_externs, O::fcuda_short_ptr, O::fconvergent_functions, O::w,
];

/// These change nothing in a function that does nothing.
#[rustfmt::skip]
const INERT: &[O] = &[
    O::disable_free, O::clear_ast_before_backend, O::disable_llvm_verifier, O::resource_dir, O::isysroot,
    O::internal_isystem, O::internal_externc_isystem, O::idirafter, O::nostdsysteminc, O::nobuiltininc, O::nostdincxx,
    O::fcoverage_compilation_dir_EQ, O::debugger_tuning_EQ, O::fno_dwarf_directory_asm, O::fdwarf2_cfi_asm,
    O::faddrsig, O::fno_integrated_as, O::fno_verbose_asm, O::mrelax_all, O::mincremental_linker_compatible,
    O::mconstructor_aliases, O::enable_tlsdesc, O::femulated_tls, O::ffunction_sections, O::fdata_sections,
    O::fno_use_init_array, O::fno_use_cxa_atexit, O::fno_threadsafe_statics, O::fno_autolink, O::fcommon,
    O::fmath_errno, O::fno_rounding_math, O::fapprox_func, O::mreassociate, O::freciprocal_math, O::complex_range_EQ,
    O::fgpu_approx_transcendentals, O::fwrapv, O::fwrapv_pointer, O::vectorize_loops, O::vectorize_slp,
    O::funroll_loops, O::fno_unroll_loops, O::fgnuc_version_EQ, O::fskip_odr_check_in_gmf, O::fdeprecated_macro,
    O::fexceptions, O::fcxx_exceptions, O::fno_rtti, O::fno_sized_deallocation, O::fsized_deallocation,
    O::fno_implicit_modules, O::fms_extensions, O::fms_compatibility, O::fms_compatibility_version, O::fms_volatile,
    O::fdelayed_template_parsing, O::fdeclspec, O::fms_layout_compatibility_EQ, O::fno_signed_wchar,
    O::ferror_limit, O::fmessage_length_EQ, O::fcolor_diagnostics, O::fno_color_diagnostics, O::fno_caret_diagnostics, O::fno_spell_checking, O::dumpdir,
    O::aux_target_cpu, O::aux_target_feature, O::fcuda_allow_variadic_functions, O::fhip_new_launch_api,
    O::offload_new_driver, O::no_offloadlib, O::aligned_alloc_unavailable, O::fgpu_rdc, O::fblocks, O::fencode_extended_block_signature,
    O::fregister_global_dtors_with_atexit, O::fmax_type_align_EQ, O::fdefine_target_os_macros,
    O::fno_assume_unique_vtables, O::fvisibility_inlines_hidden_static_local_var,
];

/// These are known for OpenCL alone.
#[rustfmt::skip]
const OPENCL: &[O] = &[
    O::cl_std_EQ, O::cl_ext_EQ, O::cl_opt_disable, O::finclude_default_header, O::fdeclare_opencl_builtins,
    O::cl_single_precision_constant, O::cl_mad_enable, O::cl_kernel_arg_info, O::cl_strict_aliasing,
    O::cl_fp32_correctly_rounded_divide_sqrt, O::cl_no_signed_zeros, O::cl_finite_math_only, O::cl_fast_relaxed_math,
    O::cl_unsafe_math_optimizations, O::foffload_uniform_block,
];

const DENORMAL_MODES: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];

pub fn is_known(arg: &Arg) -> bool {
    let value = arg.value();
    let among = |values: &str| values.split(' ').any(|own| own == value);
    match arg.opt() {
        O::O => among("0 1 2 3 s z"),
        O::mrelocation_model => among("static pic"),
        O::pic_level | O::funwind_tables_EQ => among("0 1 2"),
        O::stack_protector => among("0 1 2 3"),
        O::mframe_pointer_EQ => among("none all non-leaf reserved non-leaf-no-reserve"),
        O::mfloat_abi => among("soft softfp hard"),
        O::ffp_contract => among("on off fast fast-honor-pragmas"),
        O::ffp_exception_behavior_EQ => among("ignore"),
        O::fvisibility_EQ => among("default hidden protected"),
        O::fwchar_type_EQ => among("char short int"),
        O::exception_model => among("seh dwarf"),
        O::mcode_object_version_EQ => among("4 5 6"),
        O::mprintf_kind_EQ => among("hostcall buffered"),
        O::mllvm => among("-enable-memcpyopt-without-libcalls -amdgpu-internalize-symbols --nvptx-short-ptr"),
        O::std_EQ => {
            let year = value.trim_start_matches("gnu").trim_start_matches('c');
            ["99", "11", "17", "++11", "++14", "++17", "++20", "++23"].contains(&year) && year != value
        }
        O::stack_protector_buffer_size | O::gpu_max_threads_per_block_EQ => {
            value.parse::<u16>().is_ok_and(|number| number.to_string() == value)
        }
        O::fdenormal_fp_math_EQ | O::fdenormal_fp_math_f32_EQ => {
            value.splitn(2, ',').all(|mode| DENORMAL_MODES.contains(&mode))
        }
        O::target_sdk_version_EQ => value.splitn(3, '.').all(|part| part.parse::<u16>().is_ok()),
        // The slice gives no warnings, so it cannot tell which of them would become errors.
        _ if arg.is(O::W_Group) => {
            !value.starts_with("error")
                || among(
                    "error=atomic-alignment error=undef-prefix error=deprecated-objc-isa-usage error=implicit-function-declaration",
                )
        }
        _ => [READ, INERT, OPENCL].iter().any(|list| list.contains(&arg.opt())),
    }
}

/// Refuses flags that are known apart but not in this combination.
pub fn check_together(invocation: &Invocation) -> Result<(), Refusal> {
    let (language, triple) = (invocation.language, &invocation.target.triple);
    let is_opencl = language == Language::OpenCl;
    let unknown = [
        (!is_opencl && invocation.has(OPENCL), "an OpenCL flag for another language"),
        (is_opencl && invocation.has([O::std_EQ, O::fno_signed_char, O::fshort_enums]), "this dialect of OpenCL"),
        (is_opencl && invocation.dialect == Dialect::Clang4, "OpenCL for clang 4"),
        (
            invocation.value(O::std_EQ).is_some_and(|standard| standard.contains("++") != language.is_cxx()),
            "this -std= for this language",
        ),
        (invocation.optimizes() && invocation.has(O::fsemantic_interposition), "optimising with interposition"),
        (invocation.has(O::fapply_global_visibility_to_externs) && !triple.is_gpu(), "visibility on externs"),
        (language.offloads() && triple.is_gpu() != invocation.is_device, "this side of an offload on this target"),
        (language == Language::Cuda && invocation.is_device && !triple.is_nvptx(), "CUDA on this target"),
        (language == Language::Hip && invocation.is_device && !triple.is_amdgcn(), "HIP on this target"),
        (invocation.has(O::target_sdk_version_EQ) && triple.is_darwin(), "an Apple SDK"),
    ];
    unknown.into_iter().find(|own| own.0).map_or(Ok(()), |own| Err(Refusal::new(format!("-cc1 with {}", own.1))))
}
