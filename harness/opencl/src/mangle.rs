//! A function's symbol under the Itanium C++ ABI, which clang also uses for overloaded C functions.

use crate::{Qualified, Scalar, Space, Type};

/// How a target writes address spaces in symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spaces {
    /// By the target's own numbers, in the order of `Space::ALL`.
    Numbered([u8; 5]),
    /// By name, on a target with one flat space.
    Named,
}

impl Spaces {
    pub const SPIR: Self = Self::Numbered([0, 1, 2, 3, 4]);

    /// The number in IR.
    pub fn number(self, space: Space) -> u8 {
        match self {
            Self::Numbered(numbers) => numbers[space as usize],
            Self::Named => 0,
        }
    }
}

pub fn mangle(name: &str, parameters: &[Type], spaces: Spaces) -> String {
    let mut mangler = Mangler { text: format!("_Z{}{name}", name.len()), seen: Vec::new(), spaces };
    if parameters.is_empty() {
        mangler.text.push('v');
    }
    parameters.iter().for_each(|parameter| mangler.kind(parameter));
    mangler.text
}

/// Something that a later part of the symbol can refer back to.
#[derive(PartialEq)]
enum Component<'a> {
    Plain(&'a Type),
    Qualified(&'a Qualified),
}

struct Mangler<'a> {
    text: String,
    seen: Vec<Component<'a>>,
    spaces: Spaces,
}

impl<'a> Mangler<'a> {
    fn kind(&mut self, kind: &'a Type) {
        match kind {
            Type::Void => self.text.push('v'),
            Type::Scalar(scalar) => self.text.push_str(code(*scalar)),
            Type::Vector(scalar, width) => self.word(kind, &format!("Dv{width}_{}", code(*scalar))),
            Type::Atomic(scalar) => self.word(kind, &format!("U7_Atomic{}", code(*scalar))),
            Type::Enumeration(name) => self.name(kind, name),
            Type::Record(name) => self.name(kind, name),
            Type::Image(shape, access) => {
                self.name(kind, &format!("ocl_image{}_{}", shape.0, ["ro", "wo", "rw"][*access as usize]));
            }
            Type::Handle("sampler_t") => self.name(kind, "ocl_sampler"),
            Type::Handle("event_t") => self.name(kind, "ocl_event"),
            Type::Handle("clk_event_t") => self.name(kind, "ocl_clkevent"),
            Type::Handle("queue_t") => self.name(kind, "ocl_queue"),
            Type::Handle("reserve_id_t") => self.name(kind, "ocl_reserveid"),
            Type::Handle(name) => self.name(kind, &format!("ocl_{name}")),
            Type::Pointer(pointee) => self.once(Component::Plain(kind), |mangler| {
                mangler.text.push('P');
                mangler.qualified(pointee);
            }),
        }
    }

    fn qualified(&mut self, pointee: &'a Qualified) {
        if pointee.space.is_none() && !pointee.constant && !pointee.volatile {
            return self.kind(&pointee.kind);
        }
        // Space 0 is not written, but the type that has it still takes a place among the substitutions.
        self.once(Component::Qualified(pointee), |mangler| {
            let space = pointee.space.and_then(|space| match mangler.spaces {
                Spaces::Named => Some(format!("CL{}", space.name())),
                numbered => Some(numbered.number(space)).filter(|&number| number != 0).map(|n| format!("AS{n}")),
            });
            mangler.text.extend(space.map(|space| format!("U{}{space}", space.len())));
            mangler.text.extend(pointee.volatile.then_some('V'));
            mangler.text.extend(pointee.constant.then_some('K'));
            mangler.kind(&pointee.kind);
        });
    }

    fn name(&mut self, kind: &'a Type, name: &str) {
        self.word(kind, &format!("{}{name}", name.len()));
    }

    fn word(&mut self, kind: &'a Type, word: &str) {
        self.once(Component::Plain(kind), |mangler| mangler.text.push_str(word));
    }

    /// Writes a component in full the first time, and as a substitution after that.
    fn once(&mut self, component: Component<'a>, write: impl FnOnce(&mut Self)) {
        match self.seen.iter().position(|own| *own == component) {
            Some(0) => self.text.push_str("S_"),
            Some(index) => self.text.extend(["S", &base_36(index - 1), "_"]),
            None => {
                write(self);
                self.seen.push(component);
            }
        }
    }
}

fn base_36(number: usize) -> String {
    let digit = char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
    if number < 36 { digit.into() } else { format!("{}{digit}", base_36(number / 36)) }
}

fn code(scalar: Scalar) -> &'static str {
    ["b", "c", "a", "h", "s", "t", "i", "j", "l", "m", "x", "y", "Dh", "f", "d"][scalar as usize]
}
