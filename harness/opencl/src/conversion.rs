//! How one argument becomes one parameter, and which of two such conversions clang prefers.

use std::cmp::Ordering;
use std::fmt;

use crate::{Qualified, Scalar, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub kind: Type,
    /// Its value, if it is an integer constant or `NULL`.
    pub constant: Option<u64>,
}

impl From<Type> for Argument {
    fn from(kind: Type) -> Self {
        Self { kind, constant: None }
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Identical,
    /// A pointer gains qualifiers or a wider address space, or 0 becomes an event or a queue.
    Adjusted,
    Promoted,
    Converted,
    /// A scalar fills a vector.
    Widened,
    /// C allows it and C++ does not.
    OnlyInC,
    /// A pointer loses qualifiers or changes its type. Such a candidate can win, and then be an error.
    Incompatible,
}

impl fmt::Display for Rank {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names =
            ["exact", "adjusted", "promoted", "converted", "scalar to vector", "allowed in C", "incompatible pointer"];
        out.write_str(names[*self as usize])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion<'a> {
    pub rank: Rank,
    /// False if clang reports an error once it has picked this.
    pub is_allowed: bool,
    /// What the parameter points to, if qualifiers break a tie.
    qualified: Option<&'a Qualified>,
}

impl<'a> Conversion<'a> {
    /// None if the argument cannot become the parameter at all.
    pub fn of(argument: &Argument, parameter: &'a Type) -> Option<Self> {
        let is_arithmetic = |kind: &Type| matches!(kind, Type::Scalar(_) | Type::Enumeration(_));
        let (from, is_zero) = (&argument.kind, argument.constant == Some(0));
        let is_integer = is_arithmetic(from) && !from.element().is_some_and(Scalar::is_float);
        let rank = match (from, parameter) {
            (Type::Void, _) => return None,
            _ if from == parameter => Rank::Identical,
            (_, Type::Atomic(value)) if is_arithmetic(from) => Conversion::of(argument, &Type::Scalar(*value))?.rank,
            (Type::Scalar(Scalar::Float), Type::Scalar(Scalar::Double)) => Rank::Promoted,
            (Type::Scalar(narrow), Type::Scalar(Scalar::Int)) if is_integer && narrow.bits() < 32 => Rank::Promoted,
            (Type::Enumeration(_), Type::Scalar(Scalar::UInt)) => Rank::Promoted,
            _ if is_arithmetic(from) && is_arithmetic(parameter) => Rank::Converted,
            (_, Type::Vector(..)) if is_arithmetic(from) => Rank::Widened,
            (_, Type::Pointer(_)) if is_zero => Rank::Converted,
            (Type::Pointer(from), Type::Pointer(to)) => return Self::of_pointer(from, to),
            (Type::Pointer(_), Type::Scalar(Scalar::Bool)) => Rank::Converted,
            (_, Type::Handle("event_t" | "queue_t")) if is_integer && is_zero => Rank::Adjusted,
            (_, Type::Handle("queue_t")) if is_zero => Rank::OnlyInC,
            (_, Type::Handle("sampler_t")) if is_integer && argument.constant.is_some() => Rank::Converted,
            (_, Type::Handle("sampler_t")) if is_integer => Rank::OnlyInC,
            _ => return None,
        };
        Some(Self { rank, is_allowed: true, qualified: None })
    }

    fn of_pointer(from: &Qualified, to: &'a Qualified) -> Option<Self> {
        if !reaches(to, from) {
            return None;
        }
        let (keeps, has_void) = (includes(to, from), from.kind == Type::Void || to.kind == Type::Void);
        let rank = match (&from.kind, &to.kind) {
            _ if !keeps => Rank::Incompatible,
            (from, to) if from == to => Rank::Adjusted,
            (_, Type::Void) => Rank::Converted,
            (Type::Void, _) => Rank::OnlyInC,
            (Type::Enumeration(_), Type::Scalar(Scalar::UInt)) => Rank::Converted,
            _ => Rank::Incompatible,
        };
        let differs_in_sign = matches!((&from.kind, &to.kind), (Type::Scalar(one), Type::Scalar(other))
            if !one.is_float() && !other.is_float() && one.bits() == other.bits());
        let is_allowed = rank != Rank::Incompatible || from.kind == to.kind || has_void || differs_in_sign;
        Some(Self { rank, is_allowed, qualified: (rank <= Rank::Converted).then_some(to) })
    }

    /// `Less` is better. `Equal` also stands for two that cannot be told apart.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank).then_with(|| match (self.qualified, other.qualified) {
            (Some(own), Some(other)) if own.kind == other.kind => includes(own, other).cmp(&includes(other, own)),
            _ => Ordering::Equal,
        })
    }
}

/// Whether the address space of `outer` holds that of `inner`.
fn reaches(outer: &Qualified, inner: &Qualified) -> bool {
    outer.space.zip(inner.space).is_none_or(|(outer, inner)| outer.contains(inner))
}

/// Whether `outer` has every qualifier of `inner`.
fn includes(outer: &Qualified, inner: &Qualified) -> bool {
    outer.constant >= inner.constant && outer.volatile >= inner.volatile && reaches(outer, inner)
}
