//! Parses the top level of a file: functions, and the typedefs and structures of a small header.

use opencl::{Qualified, Scalar, Space, Type};
use plan::Refusal;

use super::lex::Token;
use super::parser::Parser;
use super::syntax::{Body, Function, Mark, Variable};
use crate::invocation::Invocation;

/// Every function, with those that have a body in the order of their definitions; or else clang's errors.
pub fn parse(invocation: &Invocation, tokens: &[Token]) -> Result<Result<Vec<Function>, Vec<String>>, Refusal> {
    let mut parser = Parser::new(invocation, tokens);
    let mut blocks = 0;
    while !parser.rest.is_empty() || blocks > 0 {
        let mut unmangled = blocks > 0;
        if blocks > 0 && parser.eat("}") {
            blocks -= 1;
            continue;
        }
        if parser.eat("extern") && invocation.language.is_cxx() && parser.eat("\"C\"") {
            unmangled = true;
            if parser.eat("{") {
                blocks += 1;
                continue;
            }
        }
        parser.declaration(unmangled)?;
    }
    Ok(if parser.errors.is_empty() { Ok(parser.functions) } else { Err(parser.errors) })
}

impl Parser<'_> {
    fn declaration(&mut self, unmangled: bool) -> Result<(), Refusal> {
        match [0, 1, 2].map(|ahead| self.peek(ahead)) {
            [";", ..] => self.expect(";"),
            ["EXTENSION", name, ":"] if self.invocation.opencl.is_some() => self.extension(name),
            ["typedef", ..] => self.typedef(),
            ["struct", _, "{" | ";"] => self.record(),
            _ => self.function(unmangled),
        }
    }

    /// The end of a `#pragma OPENCL EXTENSION` line, which the preprocessor passes on.
    fn extension(&mut self, name: &str) -> Result<(), Refusal> {
        self.rest = &self.rest[3..];
        let is_enabled = self.next()?.is("enable");
        let is_supported = self.invocation.opencl.as_ref().is_some_and(|own| own.environment.has(name));
        for (own, enabled) in [("cl_khr_fp16", &mut self.half_enabled), ("cl_khr_fp64", &mut self.double_enabled)] {
            if name == own && is_supported || name == "all" && !is_enabled {
                *enabled = is_enabled;
            }
        }
        Ok(())
    }

    fn typedef(&mut self) -> Result<(), Refusal> {
        self.next()?;
        let variable = self.type_name()?;
        let name = self.name()?;
        self.name_type(name, variable.declared)?;
        if variable.restrict { Err(self.unexpected()) } else { self.expect(";") }
    }

    fn name_type(&mut self, name: &Token, kind: Qualified) -> Result<(), Refusal> {
        let earlier = self.typedefs.insert(name.text.clone(), kind.clone());
        if earlier.is_some_and(|earlier| earlier != kind) || self.by_name.contains_key(&name.text) {
            return Err(name.location.refuse(format!("a second meaning for `{}`", name.text)));
        }
        Ok(())
    }

    /// A structure of scalars and pointers, whose constructors only fill them from their parameters.
    fn record(&mut self) -> Result<(), Refusal> {
        self.next()?;
        let (tag, is_cxx) = (self.name()?, self.invocation.language.is_cxx());
        if is_cxx {
            self.name_type(tag, Type::Record((*tag.text).into()).into())?;
        }
        if !self.records.contains(&tag.text) && self.eat("{") {
            let mut fields = Vec::new();
            while !self.eat("}") {
                while is_cxx && self.marks(&mut Vec::new())? {}
                if is_cxx && self.eat(&tag.text) { self.constructor(&fields) } else { self.fields(&mut fields) }?;
            }
            self.records.push(tag.text.clone());
        }
        self.expect(";")
    }

    fn fields(&mut self, fields: &mut Vec<Variable>) -> Result<(), Refusal> {
        let base = self.base_type(&mut Vec::new())?;
        loop {
            let mut field = self.pointers(base.clone())?;
            field.name = self.name()?.text.clone();
            if !matches!(base.kind, Type::Scalar(_)) || fields.iter().any(|own| own.name == field.name) {
                return Err(self.unexpected());
            }
            fields.push(field);
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    fn constructor(&mut self, fields: &[Variable]) -> Result<(), Refusal> {
        let (parameters, _) = self.parameters()?;
        let mut separator = ":";
        while self.eat(separator) {
            let known = |among: &[Variable], name: &str| among.iter().any(|own| *own.name == *name);
            let [field, open, value, close] = [0, 1, 2, 3].map(|ahead| self.peek(ahead));
            if !(known(fields, field) && open == "(" && known(&parameters, value) && close == ")") {
                return Err(self.unexpected());
            }
            (self.rest, separator) = (&self.rest[4..], ",");
        }
        self.expect("{").and_then(|()| self.expect("}"))
    }

    /// The parameters, and whether `...` follows them.
    fn parameters(&mut self) -> Result<(Vec<Variable>, bool), Refusal> {
        self.expect("(")?;
        if self.peek(1) == ")" {
            self.eat("void");
        }
        let (mut has_default, mut names) = (false, std::collections::HashSet::new());
        let parameters = self.list(|parser| {
            if parser.peek(1) == ")" && !names.is_empty() && parser.eat("...") {
                return Ok(None);
            }
            let mut parameter = parser.type_name()?;
            if !matches!(parser.peek(0), "," | ")" | "=") {
                parameter.name = parser.name()?.text.clone();
            }
            // An array stands for a pointer to its first element, which is private unless it says otherwise.
            let is_array =
                parser.peek(0) == "[" && super::number::integer(parser.peek(1)).is_some_and(|size| size.0 > 0);
            if is_array
                && parser.peek(2) == "]"
                && parser.invocation.opencl.is_some()
                && parameter.declared.kind.lanes().is_some()
            {
                parser.rest = &parser.rest[3..];
                parameter.declared.space.get_or_insert(Space::Private);
                parameter.declared = Type::Pointer(Box::new(parameter.declared)).into();
            }
            let kind = &parameter.declared.kind;
            let repeats = !names.insert(parameter.name.clone()) && !parameter.name.is_empty();
            if repeats || *kind == Type::Void || parser.typedefs.contains_key(&parameter.name) {
                return Err(parser.unexpected());
            }
            if parser.invocation.language.is_cxx() && (has_default || parser.peek(0) == "=") {
                parser.expect("=")?;
                has_default = true;
                let is_number = super::number::integer(parser.peek(0)).is_some() && matches!(kind, Type::Scalar(_));
                if is_number {
                    parser.next().map(drop)
                } else {
                    parser.expect(if kind.pointee().is_some() { "0" } else { "{}" })
                }?;
            }
            Ok(Some(parameter))
        })?;
        let is_variadic = parameters.last().is_some_and(Option::is_none);
        Ok((parameters.into_iter().flatten().collect(), is_variadic))
    }

    fn function(&mut self, unmangled: bool) -> Result<(), Refusal> {
        let mut marks = Vec::from_iter(unmangled.then_some(Mark::Unmangled));
        let base = self.base_type(&mut marks)?;
        let Qualified { kind: result, space: None, .. } = self.pointers(base)?.declared else {
            return Err(self.unexpected());
        };
        let Token { text: name, location, .. } = self.name()?.clone();
        let (parameters, is_variadic) = self.parameters()?;
        while self.peek(0) == "__attribute__" && self.marks(&mut marks)? {}
        let is_defined = !self.eat(";");
        let function =
            Function { name, location, marks, result, parameters, is_variadic, is_defined, body: Body::default() };
        self.declare(function.clone())?;
        if !is_defined {
            return Ok(());
        }
        self.expect("{")?;
        if self.invocation.opencl.is_none() {
            return self.expect("}");
        }
        let (index, body) = (self.functions.len() - 1, self.body(&function)?);
        self.functions[index].body = body;
        Ok(())
    }

    fn declare(&mut self, mut function: Function) -> Result<(), Refusal> {
        let (is_cxx, types) = (self.invocation.language.is_cxx(), function.parameter_types());
        let namesakes = self.by_name.get(&function.name).map_or(&[][..], Vec::as_slice);
        for earlier in namesakes.iter().map(|&index| &self.functions[index]) {
            if is_cxx && earlier.parameter_types() != types && !function.is(Mark::Unmangled) {
                continue;
            }
            if earlier.is(Mark::Unmangled) && !function.is(Mark::Unmangled) {
                function.marks.insert(0, Mark::Unmangled);
            }
            let agrees = earlier.parameter_types() == types && earlier.result == function.result;
            if !agrees || earlier.marks != function.marks || earlier.is_defined && function.is_defined {
                return Err(function.location.refuse(format!("this second declaration of `{}`", function.name)));
            }
        }
        let error = if self.invocation.opencl.is_some() { self.opencl_error(&function) } else { error(&function) };
        if let Some(what) = error.or(self.typedefs.get(&function.name).map(|_| "a type's name")) {
            return Err(function.location.refuse(format!("the function `{}`, with {what},", function.name)));
        }
        self.by_name.entry(function.name.clone()).or_default().push(self.functions.len());
        self.functions.push(function);
        Ok(())
    }
}

/// What puts a function outside the slice, or makes clang reject it.
fn error(function: &Function) -> Option<&'static str> {
    let is_main = &*function.name == "main";
    let by_value = function.parameters.iter().any(|own| matches!(own.declared.kind, Type::Record(_)));
    let is_kernel = function.is(Mark::Kernel);
    let is_plain_main = function.parameters.is_empty() && function.marks.is_empty();
    match function.result {
        _ if is_kernel && (function.is(Mark::Host) || function.is(Mark::Device)) => Some("conflicting attributes"),
        _ if is_kernel && (function.is(Mark::Static) || function.is(Mark::Inline)) => Some("that linkage"),
        _ if function.is(Mark::Static) && function.is(Mark::Unmangled) => Some("that linkage"),
        _ if function.is_variadic && (function.is_defined || is_kernel) => Some("`...`"),
        _ if by_value && function.is_defined => Some("a structure as a parameter"),
        Type::Scalar(Scalar::Int) if is_main && is_plain_main => None,
        _ if is_main => Some("that signature"),
        Type::Void => None,
        _ if is_kernel || function.is_defined => Some("a result"),
        _ => None,
    }
}
