//! The types and constants that OpenCL C has without a declaration in the file.

use opencl::{Scalar, Type};

use crate::invocation::OpenCl;

const CONSTANTS: [(&str, &str); 25] = [
    ("NULL", "((void *)0)"),
    ("CLK_LOCAL_MEM_FENCE", "1"),
    ("CLK_GLOBAL_MEM_FENCE", "2"),
    ("CLK_ADDRESS_NONE", "0"),
    ("CLK_ADDRESS_CLAMP_TO_EDGE", "2"),
    ("CLK_ADDRESS_CLAMP", "4"),
    ("CLK_ADDRESS_REPEAT", "6"),
    ("CLK_ADDRESS_MIRRORED_REPEAT", "8"),
    ("CLK_NORMALIZED_COORDS_FALSE", "0"),
    ("CLK_NORMALIZED_COORDS_TRUE", "1"),
    ("CLK_FILTER_NEAREST", "16"),
    ("CLK_FILTER_LINEAR", "32"),
    ("CHAR_BIT", "8"),
    ("SHRT_MAX", "32767"),
    ("INT_MAX", "2147483647"),
    ("UINT_MAX", "0xffffffff"),
    ("LONG_MAX", "0x7fffffffffffffffL"),
    ("ULONG_MAX", "0xffffffffffffffffUL"),
    ("MAXFLOAT", "3.40282347e38f"),
    ("FLT_MAX", "3.40282347e38f"),
    ("FLT_EPSILON", "1.1920929e-7f"),
    ("M_E_F", "2.718281828459045f"),
    ("M_PI_F", "3.141592653589793f"),
    ("M_E", "2.718281828459045"),
    ("M_PI", "3.141592653589793"),
];

/// The functions that clang checks and lowers by itself, outside its table, by the start of their names.
const INTRINSIC: [&str; 16] = [
    "__",
    "as_",
    "printf",
    "to_global",
    "to_local",
    "to_private",
    "read_pipe",
    "write_pipe",
    "reserve_",
    "commit_",
    "get_pipe_",
    "work_group_reserve_",
    "work_group_commit_",
    "sub_group_reserve_",
    "sub_group_commit_",
    "get_kernel_",
];

impl OpenCl {
    /// The directives that precede every file.
    pub fn macros(&self) -> String {
        let versions =
            [100, 110, 120, 200, 300].map(|own| format!("#define CL_VERSION_{}_{} {own}\n", own / 100, own / 10 % 10));
        let mut text = format!("{}#define __OPENCL_C_VERSION__ {}\n", versions.concat(), self.environment.version.0);
        text.extend(self.environment.macros.iter().flat_map(|name| ["#define ", name, " 1\n"]));
        let image_fence = Some(("CLK_IMAGE_MEM_FENCE", "4")).filter(|_| self.environment.version.0 >= 200);
        let constants = CONSTANTS.into_iter().chain(image_fence).filter(|_| self.has_base_header);
        text.extend(constants.flat_map(|(name, value)| ["#define ", name, " ", value, "\n"]));
        text
    }

    /// The type that a word stands for, if this compilation has it.
    pub fn named_type(&self, name: &str) -> Option<Type> {
        let environment = &self.environment;
        let has = |name| environment.has(name);
        let (kind, is_recent) = (environment.named_type(name)?, environment.version.0 >= 200);
        let has_long_atomics = has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics");
        let is_keyword = matches!(name, "bool" | "half");
        let exists = match kind {
            Type::Atomic(Scalar::Half) => is_recent && has("cl_khr_fp16"),
            Type::Atomic(scalar) => is_recent && (scalar.bits() < 64 || has_long_atomics),
            Type::Handle("sampler_t" | "event_t") => true,
            Type::Handle("reserve_id_t") => has("__opencl_c_pipes"),
            Type::Handle(_) => has("__opencl_c_device_enqueue"),
            Type::Image(shape, _) => {
                let has_images = environment.version.0 < 300 || has("__opencl_c_images");
                has_images && (!shape.0.contains("msaa") || has("cl_khr_gl_msaa_sharing"))
            }
            _ if !self.has_base_header => is_keyword,
            Type::Record(_) => has("__opencl_c_device_enqueue"),
            Type::Vector(Scalar::Half, _) => has("cl_khr_fp16"),
            Type::Enumeration(_) => is_recent,
            _ => is_recent || !matches!(name, "clk_profiling_info" | "kernel_enqueue_flags_t"),
        };
        exists.then_some(kind)
    }

    /// The value of one of the header's enumerators.
    pub fn enumerator(&self, name: &str) -> Option<u64> {
        let (value, needs) = match name.strip_prefix("memory_")? {
            "order_relaxed" | "scope_work_item" => (0, None),
            "scope_work_group" => (1, None),
            "order_acquire" | "scope_device" => (2, None),
            "order_release" => (3, None),
            "order_acq_rel" => (4, None),
            "order_seq_cst" => (5, Some("__opencl_c_atomic_order_seq_cst")),
            "scope_all_svm_devices" => (3, Some("__opencl_c_atomic_scope_all_devices")),
            "scope_all_devices" if self.environment.version.0 == 300 => {
                (3, Some("__opencl_c_atomic_scope_all_devices"))
            }
            "scope_sub_group" => (4, Some("__opencl_subgroup_builtins")),
            _ => return None,
        };
        let exists = self.has_base_header && self.environment.version.0 >= 200;
        (exists && needs.is_none_or(|own| self.environment.has(own))).then_some(value)
    }
}

/// Whether a name may be a function or a macro of clang's that the table does not hold.
pub fn is_intrinsic(name: &str) -> bool {
    let is_macro = name.starts_with(|first: char| first.is_ascii_uppercase());
    is_macro || name == "enqueue_kernel" || name == "vec_step" || INTRINSIC.iter().any(|start| name.starts_with(start))
}
