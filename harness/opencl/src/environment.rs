//! What decides which builtins and types exist: the version, the device and its extensions.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Access, Qualified, Scalar, Shape, Space, Spaces, Type};

/// A version of OpenCL C, as `__OPENCL_C_VERSION__` gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16);

impl Version {
    pub const DEFAULT: Self = Self(120);

    /// Reads `2.0`, `CL2.0` or `cl2.0`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = text.strip_prefix("CL").or(text.strip_prefix("cl")).unwrap_or(text);
        let known = [("1.0", 100), ("1.1", 110), ("1.2", 120), ("2.0", 200), ("3.0", 300)];
        known.into_iter().find(|own| own.0 == number).map(|own| Self(own.1))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.0 / 100, self.0 / 10 % 10)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// SPIR and SPIR-V.
    Spir,
    AmdGcn,
    Nvptx,
    X86,
    /// A CPU for which clang claims no extension.
    Other,
}

/// The extensions and features that clang knows, after the first version that has them.
const KNOWN: [(u16, &str); 5] = [
    (
        100,
        "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics \
        cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_fp64 cl_khr_fp16 \
        cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_gl_msaa_sharing cl_khr_3d_image_writes \
        cl_clang_storage_class_specifiers cl_amd_media_ops cl_amd_media_ops2 cl_intel_bfloat16_conversions",
    ),
    (110, "cles_khr_int64"),
    (
        120,
        "cl_khr_depth_images cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_long \
        cl_intel_subgroups_short cl_intel_subgroup_buffer_prefetch cl_intel_subgroup_local_block_io \
        cl_intel_device_side_avc_motion_estimation",
    ),
    (
        200,
        "cl_ext_float_atomics cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_kernel_clock \
        cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_khr_srgb_image_writes cl_khr_subgroup_ballot \
        cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types cl_khr_subgroup_named_barrier \
        cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate \
        cl_khr_subgroup_shuffle_relative cl_khr_subgroup_shuffle cl_khr_subgroups cl_intel_required_subgroup_size \
        __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_all_devices \
        __opencl_c_atomic_scope_device __opencl_c_device_enqueue __opencl_c_generic_address_space __opencl_c_images \
        __opencl_c_pipes __opencl_c_program_scope_global_variables __opencl_c_read_write_images \
        __opencl_c_work_group_collective_functions __opencl_c_integer_dot_product_input_4x8bit \
        __opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_kernel_clock_scope_device \
        __opencl_c_kernel_clock_scope_sub_group __opencl_c_kernel_clock_scope_work_group \
        __opencl_c_ext_image_raw10_raw12 __opencl_c_ext_image_unorm_int_2_101010 \
        __opencl_c_ext_image_unsigned_10x6_12x4_14x2 \
        __opencl_c_ext_fp16_global_atomic_load_store __opencl_c_ext_fp16_local_atomic_load_store \
        __opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_local_atomic_add \
        __opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add \
        __opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_local_atomic_add \
        __opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_min_max \
        __opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max \
        __opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_min_max",
    ),
    (300, "__opencl_c_3d_image_writes __opencl_c_fp64 __opencl_c_subgroups"),
];

const ON_EVERY_GPU: &str = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics \
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics \
    cl_khr_fp64 cl_clang_storage_class_specifiers __opencl_c_fp64 __opencl_c_generic_address_space";

const ON_AMDGCN: &str = "cl_khr_fp16 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes \
    cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_khr_subgroups cl_amd_media_ops cl_amd_media_ops2 \
    __opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst \
    __opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_device_enqueue __opencl_c_images \
    __opencl_c_pipes __opencl_c_program_scope_global_variables __opencl_c_read_write_images \
    __opencl_c_work_group_collective_functions";

/// In OpenCL 3.0, the first of each pair needs the second.
const DEPENDENCIES: [(&str, &str); 5] = [
    ("__opencl_c_read_write_images", "__opencl_c_images"),
    ("__opencl_c_3d_image_writes", "__opencl_c_images"),
    ("__opencl_c_pipes", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_generic_address_space"),
    ("__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"),
];

/// In OpenCL 3.0, each extension must agree with its feature.
const EQUIVALENTS: [(&str, &str); 2] =
    [("cl_khr_fp64", "__opencl_c_fp64"), ("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes")];

#[derive(Clone, Debug)]
pub struct Environment {
    pub version: Version,
    pub device: Device,
    pub address_bits: u32,
    /// The extension and feature macros. clang asks the preprocessor, so `-D` switches a builtin on too.
    pub macros: BTreeSet<String>,
}

impl Environment {
    /// `switches` are the values of `-cl-ext=`, such as `-all` and `+cl_khr_fp64`.
    pub fn new(version: Version, device: Device, address_bits: u32, switches: &[&str]) -> Self {
        let lists = |list: &str, name| list.split(' ').any(|own| own == name);
        let is_on = |name| {
            let switch = switches.iter().rev().find(|own| [name, "all"].contains(&own.trim_start_matches(['+', '-'])));
            switch.map(|own| !own.starts_with('-')).unwrap_or_else(|| match device {
                Device::Spir | Device::X86 => true,
                Device::AmdGcn => lists(ON_EVERY_GPU, name) || lists(ON_AMDGCN, name),
                Device::Nvptx => lists(ON_EVERY_GPU, name),
                Device::Other => false,
            })
        };
        let known = KNOWN.iter().filter(|own| own.0 <= version.0).flat_map(|own| own.1.split(' '));
        let is_supported = |&name: &&'static str| {
            is_on(name) && (!name.starts_with("__opencl_c_ext_fp64") || is_on("__opencl_c_fp64"))
        };
        let macros = known.filter(is_supported).chain(["__opencl_c_int64"]).map(str::to_owned).collect();
        Self { version, device, address_bits, macros }
    }

    /// 64-bit SPIR with every extension, and the default header.
    pub fn spir64(version: Version) -> Self {
        Self::new(version, Device::Spir, 64, &[]).with_default_header()
    }

    /// Adds the macros that clang's default header derives from the others.
    pub fn with_default_header(mut self) -> Self {
        if !self.has("__opencl_c_generic_address_space") {
            self.macros.insert("__opencl_c_named_address_space_builtins".into());
        }
        if ["cl_intel_subgroups", "cl_khr_subgroups", "__opencl_c_subgroups"].iter().any(|own| self.has(own)) {
            self.macros.insert("__opencl_subgroup_builtins".into());
        }
        self
    }

    /// What clang says of features that contradict each other.
    pub fn conflicts(&self) -> Vec<String> {
        let lacking = DEPENDENCIES.iter().filter(|own| self.has(own.0) && !self.has(own.1));
        let lacking =
            lacking.map(|(feature, needed)| format!("feature {feature} requires support of {needed} feature"));
        let differing = EQUIVALENTS.iter().filter(|own| self.has(own.0) != self.has(own.1));
        let differing = differing.map(|(one, other)| format!("options {one} and {other} are set to different values"));
        let lacking: Vec<String> = lacking.filter(|_| self.version.0 == 300).collect();
        if lacking.is_empty() { differing.filter(|_| self.version.0 == 300).collect() } else { lacking }
    }

    pub fn has(&self, name: &str) -> bool {
        self.macros.contains(name)
    }

    /// Whether a condition of the table holds.
    pub(crate) fn meets(&self, condition: &str) -> bool {
        self.has(condition) || Version::parse(condition).is_some_and(|first| self.version >= first)
    }

    /// Where a pointer points if it does not say.
    pub fn default_space(&self) -> Space {
        let has_generic = self.version.0 == 200 || self.has("__opencl_c_generic_address_space");
        if has_generic { Space::Generic } else { Space::Private }
    }

    pub fn spaces(&self) -> Spaces {
        match self.device {
            Device::Spir => Spaces::SPIR,
            Device::AmdGcn => Spaces::Numbered([5, 1, 4, 3, 0]),
            Device::Nvptx => Spaces::Numbered([0, 1, 4, 3, 0]),
            Device::X86 | Device::Other => Spaces::Named,
        }
    }

    /// The type that one word stands for, whether or not this version and device have it.
    pub fn named_type(&self, name: &str) -> Option<Type> {
        let among = |names: &[&'static str]| names.iter().copied().find(|&own| own == name);
        Type::named_numeric(name).or_else(|| match name {
            "void" => Some(Type::Void),
            "bool" => Some(Type::Scalar(Scalar::Bool)),
            "__half" => Some(Type::Scalar(Scalar::Half)),
            "size_t" | "uintptr_t" => Some(Type::Scalar(Scalar::integer(self.address_bits, false))),
            "ptrdiff_t" | "intptr_t" => Some(Type::Scalar(Scalar::integer(self.address_bits, true))),
            "cl_mem_fence_flags" => Some(Type::Scalar(Scalar::UInt)),
            "clk_profiling_info" | "kernel_enqueue_flags_t" => Some(Type::Scalar(Scalar::Int)),
            "atomic_flag" => Some(Type::Atomic(Scalar::Int)),
            "ndrange_t" => Some(Type::Record(name.into())),
            _ if name.starts_with("atomic_") => {
                let inner = name
                    .strip_prefix("atomic_")
                    .filter(|inner| inner.ends_with("_t") || Type::named_numeric(inner).is_some());
                match self.named_type(inner.filter(|inner| !inner.starts_with("atomic_"))?)? {
                    Type::Scalar(scalar) if scalar.bits() >= 32 || scalar == Scalar::Half => Some(Type::Atomic(scalar)),
                    _ => None,
                }
            }
            _ => (Shape::of_type(name).map(|shape| Type::Image(shape, Access::Read)))
                .or(among(&["memory_order", "memory_scope"]).map(Type::Enumeration))
                .or(among(&["sampler_t", "event_t", "clk_event_t", "queue_t", "reserve_id_t"]).map(Type::Handle)),
        })
    }

    /// Reads a type as it prints, such as `const global float4 *` or `write_only image2d_t`.
    pub fn read_type(&self, text: &str) -> Option<Type> {
        let (words, is_pointer) = text.trim_end().strip_suffix('*').map_or((text, false), |words| (words, true));
        let (mut pointee, mut kind, mut access) = (Qualified::from(Type::Void), None, None);
        for word in words.split_whitespace() {
            let bare = word.trim_start_matches("__");
            if let Some(space) = Space::ALL.into_iter().find(|own| own.name() == bare) {
                pointee.space = Some(space);
            } else if let Some(given) = Access::ALL.into_iter().find(|own| own.name() == bare) {
                access = Some(given);
            } else if word == "const" || word == "volatile" {
                *(if word == "const" { &mut pointee.constant } else { &mut pointee.volatile }) = true;
            } else if kind.replace(self.named_type(word)?).is_some() {
                return None;
            }
        }
        let kind = match (kind?, access) {
            (Type::Image(shape, _), Some(access)) => Type::Image(shape, access),
            (kind, access) => access.is_none().then_some(kind)?,
        };
        let space = pointee.space.or(Some(self.default_space()));
        Some(if is_pointer { Type::Pointer(Box::new(Qualified { kind, space, ..pointee })) } else { kind })
    }
}
