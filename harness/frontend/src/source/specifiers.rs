//! Parses the parts of a declaration around its name: attributes, the base type and pointers.

use opencl::{Access, Qualified, Scalar, Space, Type};
use plan::Refusal;

use super::NESTING_LIMIT;
use super::parser::Parser;
use super::syntax::{Mark, Variable};
use crate::invocation::Language;

impl Parser<'_> {
    /// Takes a keyword or an attribute list that applies to a function, if one comes next.
    pub fn marks(&mut self, marks: &mut Vec<Mark>) -> Result<bool, Refusal> {
        let offloads = self.invocation.language.offloads();
        if self.eat("__attribute__") {
            self.expect("(")?;
            self.expect("(")?;
            marks.extend(self.list(|parser| {
                let mark = match parser.peek(0) {
                    "host" | "__host__" if offloads => Mark::Host,
                    "device" | "__device__" if offloads => Mark::Device,
                    "global" | "__global__" if offloads => Mark::Kernel,
                    "noinline" | "__noinline__" => Mark::NoInline,
                    _ => return Err(parser.unexpected()),
                };
                parser.next().map(|_| mark)
            })?);
            return self.expect(")").map(|()| true);
        }
        marks.push(match self.peek(0) {
            "static" => Mark::Static,
            "kernel" | "__kernel" if self.invocation.opencl.is_some() => Mark::Kernel,
            "inline" if self.invocation.language.is_cxx() => Mark::Inline,
            _ => return Ok(false),
        });
        self.next().map(|_| true)
    }

    /// A type without its pointers, and the marks that stand among its words.
    pub fn base_type(&mut self, marks: &mut Vec<Mark>) -> Result<Qualified, Refusal> {
        let (mut base, mut named, mut words) = (Qualified::from(Type::Void), None, Vec::new());
        let mut access = None;
        loop {
            if self.marks(marks)? || self.qualifier(&mut base) {
                continue;
            }
            match self.peek(0) {
                word if access.is_none() && self.access(word).is_some() => access = self.access(word),
                word @ ("signed" | "unsigned" | "char" | "short" | "int" | "long" | "float" | "double" | "void") => {
                    words.push(word);
                }
                _ if named.is_some() || !words.is_empty() => break,
                "struct" => {
                    self.next()?;
                    named = Some(Type::Record((*self.name()?.text).into()).into());
                    continue;
                }
                word => named = Some(self.named_type(word).ok_or_else(|| self.unexpected())?),
            }
            self.next()?;
        }
        let found = match named {
            Some(named) => Some(named).filter(|_| words.is_empty()),
            None => basic_type(words).map(Qualified::from),
        };
        let mut found = found.ok_or_else(|| self.unexpected())?;
        match (&mut found.kind, access) {
            (Type::Image(_, own), Some(access)) => *own = access,
            (kind, None) if kind.element().is_none_or(|own| own == Scalar::Half || self.allows(own)) => {}
            _ => return Err(self.unexpected()),
        }
        if base.space.is_some() && found.space.is_some() {
            return Err(self.unexpected());
        }
        found.space = found.space.or(base.space);
        Ok(Qualified { constant: base.constant || found.constant, volatile: base.volatile || found.volatile, ..found })
    }

    fn named_type(&self, name: &str) -> Option<Qualified> {
        match (name, self.invocation.language) {
            ("_Bool", Language::C) | ("bool", Language::Cxx | Language::Cuda | Language::Hip) => {
                Some(Type::Scalar(Scalar::Bool).into())
            }
            _ => self
                .typedefs
                .get(name)
                .cloned()
                .or_else(|| Some(self.invocation.opencl.as_ref()?.named_type(name)?.into())),
        }
    }

    /// Whether a type starts at a coming token.
    pub fn starts_type(&self, ahead: usize) -> bool {
        let word = self.peek(ahead);
        let is_keyword = matches!(
            word,
            "const"
                | "volatile"
                | "signed"
                | "unsigned"
                | "char"
                | "short"
                | "int"
                | "long"
                | "float"
                | "double"
                | "void"
        );
        is_keyword || self.space(word).is_some() || self.named_type(word).is_some()
    }

    fn access(&self, word: &str) -> Option<Access> {
        self.invocation.opencl.as_ref()?;
        Access::ALL.into_iter().find(|own| own.name() == word.strip_prefix("__").unwrap_or(word))
    }

    fn space(&self, word: &str) -> Option<Space> {
        let default = self.invocation.opencl.as_ref()?.environment.default_space();
        let space = Space::ALL.into_iter().find(|own| own.name() == word.strip_prefix("__").unwrap_or(word));
        space.filter(|&space| space != Space::Generic || default == space)
    }

    fn qualifier(&mut self, qualified: &mut Qualified) -> bool {
        match self.peek(0) {
            "const" => qualified.constant = true,
            "volatile" => qualified.volatile = true,
            word if qualified.space.is_none() && self.space(word).is_some() => qualified.space = self.space(word),
            _ => return false,
        }
        self.next().is_ok()
    }

    /// An unnamed variable of `base` under the stars that come next.
    pub fn pointers(&mut self, base: Qualified) -> Result<Variable, Refusal> {
        let mut variable = Variable { name: "".into(), declared: base, restrict: false, is_address_sized: false };
        while self.eat("*") {
            let depth = std::iter::successors(Some(&variable.declared), |own| own.kind.pointee()).count();
            let is_opaque = matches!(variable.declared.kind, Type::Image(..) | Type::Handle("sampler_t"));
            if variable.restrict || is_opaque || depth > NESTING_LIMIT {
                return Err(self.unexpected());
            }
            let default_space = self.invocation.opencl.as_ref().map(|own| own.environment.default_space());
            variable.declared.space = variable.declared.space.or(default_space);
            variable.declared = Type::Pointer(Box::new(variable.declared)).into();
            loop {
                let has_keyword = !self.invocation.language.is_cxx();
                if self.eat("__restrict") || self.eat("__restrict__") || has_keyword && self.eat("restrict") {
                    variable.restrict = true;
                } else if !self.qualifier(&mut variable.declared) {
                    break;
                }
            }
        }
        Ok(variable)
    }

    /// A type that has no marks, and its pointers.
    pub fn type_name(&mut self) -> Result<Variable, Refusal> {
        let (mut marks, start) = (Vec::new(), self.rest);
        let base = self.base_type(&mut marks)?;
        let words = &start[..start.len() - self.rest.len()];
        let is_address_sized =
            words.iter().any(|word| matches!(&*word.text, "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t"));
        if marks.is_empty() {
            Ok(Variable { is_address_sized, ..self.pointers(base)? })
        } else {
            Err(self.unexpected())
        }
    }
}

fn basic_type(mut words: Vec<&str>) -> Option<Type> {
    use Scalar::*;
    words.sort_unstable();
    let sign = words.pop_if(|word| word.ends_with("signed"));
    let (plain, signed, unsigned) = match (&words[..], sign) {
        (["void"], None) => return Some(Type::Void),
        (["float"], None) => return Some(Type::Scalar(Float)),
        (["double"], None) => return Some(Type::Scalar(Double)),
        (["char"], _) => (Char, SChar, UChar),
        (["short"] | ["int", "short"], _) => (Short, Short, UShort),
        (["int"], _) | ([], Some(_)) => (Int, Int, UInt),
        (["long"] | ["int", "long"], _) => (Long, Long, ULong),
        (["long", "long"] | ["int", "long", "long"], _) => (LongLong, LongLong, ULongLong),
        _ => return None,
    };
    Some(Type::Scalar(sign.map_or(plain, |sign| if sign == "signed" { signed } else { unsigned })))
}
