//! Rewrites dxc's options as clang's.

use options::{Arg, Args, Opt as O, number};
use plan::DefaultRule;
use triple::Arch;

use crate::toolchain::ToolchainContext;

/// What `-fspv-extension=DXC` stands for, each after `SPV_`.
const DXC_EXTENSIONS: &str = "KHR_16bit_storage KHR_device_group KHR_fragment_shading_rate KHR_multiview \
    KHR_post_depth_coverage KHR_non_semantic_info KHR_shader_draw_parameters KHR_ray_tracing KHR_shader_clock \
    EXT_demote_to_helper_invocation EXT_descriptor_indexing EXT_fragment_fully_covered EXT_fragment_invocation_density \
    EXT_fragment_shader_interlock EXT_mesh_shader EXT_shader_stencil_export EXT_shader_viewport_index_layer \
    GOOGLE_hlsl_functionality1 GOOGLE_user_type KHR_ray_query EXT_shader_image_int64 KHR_fragment_shader_barycentric \
    KHR_physical_storage_buffer KHR_vulkan_memory_model KHR_maximal_reconvergence KHR_float_controls \
    NV_shader_subgroup_partitioned";

pub fn translate(context: &ToolchainContext) -> Args {
    if context.args.peek_has(O::dxc_col_major) && context.args.peek_has(O::dxc_row_major) {
        context.diagnostics.error("cannot specify /Zpr and /Zpc together");
    }
    let mut args = Args::default();
    for arg in context.args.iter() {
        match rewrite(context, arg) {
            Some(replacements) => {
                arg.claim();
                args.extend(replacements);
            }
            None => args.push(arg.clone()),
        }
    }
    if context.triple.arch() == Arch::SpirV {
        args.extend(
            get_extensions(context)
                .map(|list| Arg::new(O::mllvm, [format!("-spirv-ext={list}")], DefaultRule::DxcMode)),
        );
    }
    if !args.has(O::O_Group) {
        args.push(Arg::new(O::O, ["3"], DefaultRule::DxcMode));
    }
    args
}

/// What takes the place of `arg`, if anything does.
fn rewrite(context: &ToolchainContext, arg: &Arg) -> Option<Vec<Arg>> {
    let flags = |opts: &[O]| opts.iter().map(|&opt| arg.derive_flag(opt)).collect();
    let valued = |opt, value: &str| vec![arg.derive(opt, [value])];
    let rejected = |text: String| {
        context.diagnostics.error(text);
        Vec::new()
    };
    Some(match (arg.opt(), arg.value()) {
        (O::dxil_validator_version, version) => {
            rejected(format!("invalid validator version : {version}; {}", get_validator_error(version)?))
        }
        (O::dxc_entrypoint, name) => valued(O::hlsl_entrypoint, name),
        (O::_SLASH_O, "d") => flags(&[O::O0]),
        (O::_SLASH_O, level) => valued(O::O, level),
        (O::emit_pristine_llvm, _) => flags(&[O::emit_llvm, O::disable_llvm_passes]),
        (O::dxc_hlsl_version, year @ ("2016" | "2017" | "2018" | "2021" | "202x" | "202y")) => {
            valued(O::std_EQ, &format!("hlsl{year}"))
        }
        (O::dxc_hlsl_version, other) => rejected(format!("invalid value '{other}' in 'HV'")),
        (O::dxc_gis, _) => valued(O::ffp_model_EQ, "strict"),
        (O::dxc_all_resources_bound, _) => flags(&[O::hlsl_all_resources_bound]),
        (O::enable_16bit_types, _) => flags(&[O::fnative_half_type, O::fnative_int16_type]),
        (O::dxc_col_major, _) => valued(O::fmatrix_memory_layout_EQ, "column-major"),
        (O::dxc_row_major, _) => valued(O::fmatrix_memory_layout_EQ, "row-major"),
        (O::fvk_use_dx_layout, _) => Vec::new(),
        (O::fvk_use_gl_layout | O::fvk_use_scalar_layout, _) => {
            context.diagnostics.report_clang_unsupported(arg);
            Vec::new()
        }
        _ => return None,
    })
}

fn get_validator_error(version: &str) -> Option<&'static str> {
    match version
        .split_once('.')
        .and_then(|(major, minor)| number::decimal::<u32>(major).zip(number::decimal::<u32>(minor)))
    {
        None => Some("format of validator version is \"<major>.<minor>\" (ex:\"1.4\")"),
        Some((0, 1..)) => Some("if validator major version is 0, minor version must also be 0"),
        Some(_) => None,
    }
}

/// The back end's list of the extensions that it may use, unless one is misspelled.
fn get_extensions(context: &ToolchainContext) -> Option<String> {
    let is_name =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let expand = |name: &str| match name {
        "KHR" => Some(name.to_owned()),
        "DXC" => Some(DXC_EXTENSIONS.split(' ').map(|name| format!("+SPV_{name}")).collect::<Vec<_>>().join(",")),
        _ if name.strip_prefix("SPV_").is_some_and(is_name) => Some(format!("+{name}")),
        _ => {
            context.diagnostics.report_invalid_value("-fspv-extension", name);
            None
        }
    };
    // Collected first, so that every misspelled one is reported.
    let lists: Vec<_> = context.args.values(O::fspv_extension_EQ).into_iter().map(expand).collect();
    if lists.is_empty() { Some("all".into()) } else { Some(lists.into_iter().collect::<Option<Vec<_>>>()?.join(",")) }
}
