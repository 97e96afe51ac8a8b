//! The types that a parameter can have. They print as OpenCL C spells them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Char,
    SChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// Those that vectors are made of.
    pub const ELEMENTS: [Self; 11] = {
        use Scalar::*;
        [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::SChar => "signed char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::LongLong => "long long",
            Self::ULongLong => "unsigned long long",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// The width in OpenCL C, where `long` has 64 bits on every target.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Char | Self::SChar | Self::UChar => 8,
            Self::Short | Self::UShort | Self::Half => 16,
            Self::Int | Self::UInt | Self::Float => 32,
            Self::Long | Self::ULong | Self::LongLong | Self::ULongLong | Self::Double => 64,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    /// In OpenCL C, where `char` is signed on every target.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::SChar | Self::Short | Self::Int | Self::Long | Self::LongLong)
    }

    pub fn integer(bits: u32, signed: bool) -> Self {
        let found = Self::ELEMENTS.into_iter().find(|own| own.bits() == bits && own.is_signed() == signed);
        found.unwrap_or(Self::Bool)
    }
}

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
}

impl Space {
    pub const ALL: [Self; 5] = [Self::Private, Self::Global, Self::Constant, Self::Local, Self::Generic];

    pub fn name(self) -> &'static str {
        ["private", "global", "constant", "local", "generic"][self as usize]
    }

    /// Whether a pointer into `other` converts to a pointer into this one.
    pub fn contains(self, other: Self) -> bool {
        self == other || self == Self::Generic && other != Self::Constant
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

impl Access {
    pub const ALL: [Self; 3] = [Self::Read, Self::Write, Self::ReadWrite];

    pub fn name(self) -> &'static str {
        ["read_only", "write_only", "read_write"][self as usize]
    }
}

/// The kind of an image: its type's name without `image` and `_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(pub &'static str);

impl Shape {
    pub const ALL: [Self; 12] = [
        Self("1d"),
        Self("1d_array"),
        Self("1d_buffer"),
        Self("2d"),
        Self("2d_array"),
        Self("2d_depth"),
        Self("2d_array_depth"),
        Self("2d_msaa"),
        Self("2d_array_msaa"),
        Self("2d_msaa_depth"),
        Self("2d_array_msaa_depth"),
        Self("3d"),
    ];

    /// The shape of a type such as `image2d_t`.
    pub fn of_type(name: &str) -> Option<Self> {
        let shape = name.strip_prefix("image")?.strip_suffix("_t")?;
        Self::ALL.into_iter().find(|own| own.0 == shape)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Atomic(Scalar),
    /// `memory_order` or `memory_scope`.
    Enumeration(&'static str),
    Image(Shape, Access),
    /// One of the language's handles, such as `sampler_t` or `event_t`, by name.
    Handle(&'static str),
    /// A `struct`, by its tag or else by the name of its `typedef`.
    Record(Box<str>),
    Pointer(Box<Qualified>),
}

/// What a pointer points to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Qualified {
    pub kind: Type,
    pub constant: bool,
    pub volatile: bool,
    /// None outside OpenCL.
    pub space: Option<Space>,
}

impl Type {
    pub const WIDTHS: [u8; 5] = [2, 3, 4, 8, 16];
    pub const SAMPLER: Self = Self::Handle("sampler_t");

    /// A vector, or the scalar itself if the width is 1.
    pub fn numeric(element: Scalar, width: u8) -> Self {
        if width == 1 { Self::Scalar(element) } else { Self::Vector(element, width) }
    }

    /// The type that a name such as `uchar` or `float4` stands for.
    pub fn named_numeric(name: &str) -> Option<Self> {
        let (element, width) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        let element = Scalar::ELEMENTS.into_iter().find(|own| own.name() == element)?;
        let width = ["", "2", "3", "4", "8", "16"].into_iter().zip([1, 2, 3, 4, 8, 16]).find(|own| own.0 == width)?;
        Some(Self::numeric(element, width.1))
    }

    /// The element and the width of a scalar or a vector.
    pub fn lanes(&self) -> Option<(Scalar, u8)> {
        match *self {
            Self::Scalar(element) => Some((element, 1)),
            Self::Vector(element, width) => Some((element, width)),
            _ => None,
        }
    }

    pub fn pointee(&self) -> Option<&Qualified> {
        if let Self::Pointer(pointee) = self { Some(pointee) } else { None }
    }

    /// The scalar that it is made of or points to.
    pub fn element(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(element) | Self::Vector(element, _) | Self::Atomic(element) => Some(*element),
            Self::Pointer(pointee) => pointee.kind.element(),
            _ => None,
        }
    }
}

impl From<Type> for Qualified {
    fn from(kind: Type) -> Self {
        Self { kind, constant: false, volatile: false, space: None }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Scalar(element) => out.write_str(element.name()),
            Self::Vector(element, width) => write!(out, "{}{width}", element.name()),
            Self::Atomic(element) => write!(out, "atomic_{}", element.name()),
            Self::Enumeration(name) | Self::Handle(name) => out.write_str(name),
            Self::Record(name) => out.write_str(name),
            Self::Image(shape, access) => write!(out, "{} image{}_t", access.name(), shape.0),
            Self::Pointer(pointee) => {
                let qualifiers = [
                    pointee.constant.then_some("const"),
                    pointee.volatile.then_some("volatile"),
                    pointee.space.map(Space::name),
                ];
                let qualifiers: String = qualifiers.into_iter().flatten().flat_map(|word| [word, " "]).collect();
                match &pointee.kind {
                    inner @ Self::Pointer(_) => write!(out, "{inner}{qualifiers}*"),
                    inner => write!(out, "{qualifiers}{inner} *"),
                }
            }
        }
    }
}
