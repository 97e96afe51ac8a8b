//! How the source's types are written, aligned and passed in IR.

use opencl::{Scalar, Space, Type};
use options::Opt as O;

use super::float::Float;
use crate::Dialect;
use crate::invocation::Invocation;

impl Invocation {
    /// The type of a value.
    pub fn value_type(&self, kind: &Type) -> String {
        match kind {
            Type::Void => "void".into(),
            Type::Scalar(scalar) if scalar.is_float() => scalar.name().into(),
            Type::Scalar(scalar) => format!("i{}", self.bits(*scalar)),
            Type::Vector(element, width) => format!("<{width} x {}>", self.value_type(&Type::Scalar(*element))),
            Type::Atomic(value) => self.value_type(&Type::Scalar(*value)),
            Type::Enumeration(_) => "i32".into(),
            Type::Pointer(pointee) if pointee.space.is_some() => self.pointer_in(pointee.space),
            Type::Pointer(pointee) => self.pointer_to(&pointee.kind),
            Type::Record(_) => {
                format!("{{ i32{} }}", format!(", [3 x i{}]", 8 * self.target.pointer_bytes()).repeat(3))
            }
            Type::Image(..) | Type::Handle(_) if self.target.convention == "spir_func " => spirv_type(kind),
            Type::Image(..) if self.target.triple.is_nvptx() => self.pointer_in(Some(Space::Global)),
            Type::Image(..) | Type::Handle("sampler_t") => self.pointer_in(Some(Space::Constant)),
            Type::Handle(_) => "ptr".into(),
        }
    }

    fn bits(&self, scalar: Scalar) -> u32 {
        if self.opencl.is_some() { scalar.bits() } else { self.target.bits(scalar) }
    }

    pub fn pointer_in(&self, space: Option<Space>) -> String {
        match self.opencl.as_ref().zip(space).map_or(0, |(opencl, space)| opencl.environment.spaces().number(space)) {
            0 => "ptr".into(),
            number => format!("ptr addrspace({number})"),
        }
    }

    /// The result and the parameters of an OpenCL function, with their attributes. A structure is returned in memory.
    pub fn call_signature(&self, result: &Type, parameters: &[Type]) -> (String, Vec<String>) {
        let passed = |kind: &Type| {
            if let Type::Atomic(value) = *kind { self.passing(&Type::Scalar(value)) } else { self.passing(kind) }
        };
        let parameters = parameters.iter().map(|kind| {
            let is_opaque = matches!(kind, Type::Image(..) | Type::Handle(_));
            format!("{}{}{}", self.value_type(kind), if is_opaque { "" } else { " noundef" }, passed(kind))
        });
        if let Type::Record(_) = result {
            let slot = format!("{} sret({})", self.pointer_in(Some(Space::Private)), self.value_type(result));
            return ("void".into(), std::iter::once(slot).chain(parameters).collect());
        }
        (format!("{} {}", passed(result), self.value_type(result)).trim_start().to_owned(), parameters.collect())
    }

    /// The type of a value in memory.
    pub fn stored_type(&self, kind: &Type) -> String {
        if *kind == Type::Scalar(Scalar::Bool) { "i8".into() } else { self.value_type(kind) }
    }

    pub fn pointer_to(&self, kind: &Type) -> String {
        match self.dialect {
            Dialect::Clang22 | Dialect::Clang23 => "ptr".into(),
            Dialect::Clang4 if *kind == Type::Void => "i8*".into(),
            Dialect::Clang4 => self.stored_type(kind) + "*",
        }
    }

    pub fn alignment(&self, kind: &Type) -> u32 {
        match kind {
            Type::Scalar(scalar) | Type::Atomic(scalar) => self.bits(*scalar).div_ceil(8),
            Type::Vector(element, width) => element.bits() / 8 * u32::from(*width).next_power_of_two(),
            Type::Enumeration(_) => 4,
            _ => self.target.pointer_bytes(),
        }
    }

    pub fn is_signed(&self, scalar: Scalar) -> bool {
        scalar.is_signed() && !(scalar == Scalar::Char && self.has(O::fno_signed_char))
    }

    /// How a value is widened or restricted as it is passed, with a space before it.
    pub fn passing(&self, kind: &Type) -> &'static str {
        match *kind {
            Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float() => Float::of(self).excluded_classes(),
            Type::Scalar(scalar) if !self.target.extends(scalar) => "",
            Type::Scalar(scalar) if self.is_signed(scalar) => " signext",
            Type::Scalar(_) => " zeroext",
            _ => "",
        }
    }
}

fn spirv_type(kind: &Type) -> String {
    let name = match kind {
        Type::Image(shape, access) => {
            let dimension = ["1d_buffer", "1d", "2d", "3d"].iter().position(|own| shape.0.starts_with(own));
            let dimension = [5, 0, 1, 2][dimension.unwrap_or_default()];
            let [depth, array, msaa] = ["depth", "array", "msaa"].map(|part| u8::from(shape.0.contains(part)));
            return format!(
                "target(\"spirv.Image\", void, {dimension}, {depth}, {array}, {msaa}, 0, 0, {})",
                *access as u8
            );
        }
        Type::Handle("sampler_t") => "Sampler",
        Type::Handle("event_t") => "Event",
        Type::Handle("clk_event_t") => "DeviceEvent",
        Type::Handle("queue_t") => "Queue",
        _ => "ReserveId",
    };
    format!("target(\"spirv.{name}\")")
}
