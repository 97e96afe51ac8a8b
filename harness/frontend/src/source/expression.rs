//! Parses and types OpenCL's expressions: variables, literals, casts, pointers and calls.

use opencl::{Argument, Conversion, Rank, Scalar, Type};
use options::Opt as O;

use super::lex::Token;
use super::parser::{Parser, Stop};
use super::syntax::{Expression, Form};
use super::{NESTING_LIMIT, number};

impl Parser<'_> {
    /// An expression, converted as by assignment.
    pub fn value_for(&mut self, kind: &Type) -> Result<Expression, Stop> {
        let start = self.rest.first().ok_or_else(|| self.unexpected())?;
        let value = self.expression(0)?;
        if !Conversion::of(&value.as_argument(), kind).is_some_and(|own| own.is_allowed) {
            return Err(start.reject(format!("cannot convert '{}' to '{kind}'", value.kind)));
        }
        Ok(value.converted(kind))
    }

    /// `|` joins constants, as flags are written. No other operator is binary.
    pub fn expression(&mut self, depth: usize) -> Result<Expression, Stop> {
        let mut left = self.unary(depth)?;
        while self.peek(0) == "|" {
            let (bar, right) = (self.next()?, self.unary(depth)?);
            left.form = match (&left.form, right.form) {
                (Form::Integer(one), Form::Integer(other)) if left.kind == right.kind && is_promoted(&left.kind) => {
                    Form::Integer(one | other)
                }
                _ => return Err(bar.location.refuse("the operator `|`").into()),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Expression, Stop> {
        let first = self.rest.first().filter(|_| depth < NESTING_LIMIT).ok_or_else(|| self.unexpected())?;
        let unknown = || Stop::from(first.location.refuse(format!("this use of `{}`", first.text)));
        if first.is("(") && self.starts_type(1) {
            return self.cast(depth);
        }
        if !matches!(&*first.text, "-" | "&" | "*") {
            return self.postfix(depth);
        }
        self.next()?;
        let operand = self.unary(depth + 1)?;
        match (&*first.text, &operand.form) {
            ("-", Form::Integer(value)) if is_promoted(&operand.kind) => {
                Ok(integer(value.wrapping_neg(), &operand.kind))
            }
            ("-", Form::Float(value)) => Ok(Expression { form: Form::Float(-value), ..operand }),
            ("&", Form::Load(address)) if !matches!(operand.kind, Type::Image(..) | Type::Handle("sampler_t")) => {
                Ok((**address).clone())
            }
            ("*", _) => self.load(operand).ok_or_else(unknown),
            _ => Err(unknown()),
        }
    }

    fn load(&self, address: Expression) -> Option<Expression> {
        let pointee = address.kind.pointee()?;
        let is_value = match pointee.kind {
            Type::Scalar(scalar) => self.allows(scalar),
            Type::Void | Type::Atomic(_) => false,
            _ => true,
        };
        let is_null = matches!(address.form, Form::Integer(_));
        (is_value && !is_null).then(|| Expression {
            kind: address.kind.pointee().map_or(Type::Void, |own| own.kind.clone()),
            form: Form::Load(Box::new(address)),
        })
    }

    fn postfix(&mut self, depth: usize) -> Result<Expression, Stop> {
        let mut operand = self.primary(depth)?;
        while self.peek(0) == "[" {
            let (bracket, index) = (self.next()?, self.expression(depth + 1)?);
            self.expect("]")?;
            let is_index = matches!(index.kind, Type::Scalar(scalar) if !scalar.is_float());
            let index =
                index.converted(&Type::Scalar(Scalar::integer(8 * self.invocation.target.pointer_bytes(), true)));
            if index.form != Form::Integer(0) {
                operand = Expression { kind: operand.kind.clone(), form: Form::Offset(Box::new([operand, index])) };
            }
            operand =
                self.load(operand).filter(|_| is_index).ok_or_else(|| bracket.location.refuse("this subscript"))?;
        }
        Ok(operand)
    }

    fn primary(&mut self, depth: usize) -> Result<Expression, Stop> {
        if self.eat("(") {
            let inner = self.expression(depth + 1)?;
            return Ok(self.expect(")").map(|()| inner)?);
        }
        let word = self.peek(0);
        let found = match self.variables.iter().position(|own| *own.name == *word && !word.is_empty()) {
            Some(variable) => {
                let kind = self.variables[variable].declared.kind.clone();
                Some(Expression { kind, form: Form::Load(Box::new(self.address_of(variable))) })
            }
            None if self.peek(1) == "(" => return self.call(depth),
            None => self.rest.first().and_then(|token| self.literal(token)),
        };
        let found = found.ok_or_else(|| self.unexpected())?;
        Ok(self.next().map(|_| found)?)
    }

    fn literal(&self, token: &Token) -> Option<Expression> {
        let (value, scalar) = match token.text.as_bytes() {
            b"true" | b"false" => (token.is("true").into(), Scalar::Bool),
            [b'\'', letter @ b' '..=b'~', b'\''] if *letter != b'\\' => ((*letter).into(), Scalar::Int),
            _ if !token.is_number() => (self.invocation.opencl.as_ref()?.enumerator(&token.text)?, Scalar::Int),
            _ => match number::floating(&token.text) {
                None => number::integer(&token.text)?,
                Some((value, Scalar::Double))
                    if !self.allows(Scalar::Double) || self.invocation.has(O::cl_single_precision_constant) =>
                {
                    return Some(floating(value, Scalar::Float));
                }
                Some((value, scalar)) => return self.allows(scalar).then(|| floating(value, scalar)),
            },
        };
        Some(integer(value, &Type::Scalar(scalar)))
    }

    fn cast(&mut self, depth: usize) -> Result<Expression, Stop> {
        let open = self.next()?;
        let target = self.type_name()?.declared;
        self.expect(")")?;
        let unknown = || Stop::from(open.location.refuse("this cast"));
        let kind = target.kind;
        if target.space.is_some() || matches!(kind, Type::Scalar(scalar) if !self.allows(scalar)) {
            return Err(unknown());
        }
        let operand = match kind {
            Type::Vector(element, width) if self.peek(0) == "(" && !self.starts_type(1) => {
                self.next()?;
                let mut lanes = self.list(|parser| parser.expression(depth + 1))?;
                if lanes.len() == usize::from(width) && lanes.iter().all(|lane| matches!(lane.kind, Type::Scalar(_))) {
                    let lanes = lanes.into_iter().map(|lane| lane.converted(&Type::Scalar(element)));
                    return Ok(Expression { kind, form: Form::Vector(lanes.collect()) });
                }
                lanes.pop().filter(|_| lanes.is_empty()).ok_or_else(unknown)?
            }
            _ => self.unary(depth + 1)?,
        };
        let is_valid = match (&operand.kind, &kind) {
            (_, Type::Void) => true,
            (Type::Pointer(from), Type::Pointer(to)) if operand.form != Form::Integer(0) => {
                from.space.zip(to.space).is_some_and(|(from, to)| from.contains(to) || to.contains(from))
            }
            (_, Type::Atomic(_) | Type::Image(..) | Type::Record(_) | Type::Handle("sampler_t" | "queue_t")) => false,
            _ => Conversion::of(&operand.as_argument(), &kind).is_some_and(|own| own.rank <= Rank::Widened),
        };
        // Only a cast to plain `void *` leaves a null pointer constant one.
        let default_space = self.invocation.opencl.as_ref().map(|own| own.environment.default_space());
        let is_plain_void = kind
            .pointee()
            .is_some_and(|to| to.kind == Type::Void && !to.constant && !to.volatile && to.space == default_space);
        let is_kept = kind.pointee().is_some() && !(is_plain_void && operand.kind.pointee().is_none());
        let mut cast = operand.converted(&kind);
        if is_kept && cast.form == Form::Integer(0) || matches!(cast.form, Form::Load(_)) {
            cast = Expression { kind, form: Form::Convert(Box::new(cast)) };
        }
        if is_valid { Ok(cast) } else { Err(unknown()) }
    }
}

/// Whether an integer is at least as wide as `int`, so that an operator keeps its type.
fn is_promoted(kind: &Type) -> bool {
    matches!(kind, Type::Scalar(scalar) if scalar.bits() >= 32)
}

/// The constant of type `kind` that has the low bits of `value`.
fn integer(value: u64, kind: &Type) -> Expression {
    let value = match *kind {
        Type::Scalar(Scalar::Bool) => u64::from(value != 0),
        Type::Scalar(scalar) if scalar.is_signed() => {
            (((value << (64 - scalar.bits())) as i64) >> (64 - scalar.bits())) as u64
        }
        Type::Scalar(scalar) => value << (64 - scalar.bits()) >> (64 - scalar.bits()),
        _ => u64::from(value as u32),
    };
    Expression { kind: kind.clone(), form: Form::Integer(value) }
}

fn floating(value: f64, scalar: Scalar) -> Expression {
    let value = if scalar == Scalar::Double { value } else { f64::from(value as f32) };
    Expression { kind: Type::Scalar(scalar), form: Form::Float(value) }
}

impl Expression {
    pub fn as_argument(&self) -> Argument {
        let is_constant = matches!(self.kind, Type::Scalar(_) | Type::Enumeration(_) | Type::Pointer(_));
        let constant = if let Form::Integer(value) = self.form { Some(value) } else { None };
        Argument { kind: self.kind.clone(), constant: constant.filter(|_| is_constant) }
    }

    /// The same value as another type, which the caller has found it can be. Constants are folded.
    pub fn converted(self, kind: &Type) -> Self {
        let is_signed = self.kind.element().is_some_and(Scalar::is_signed);
        match (&self.form, kind) {
            _ if self.kind == *kind => self,
            (_, &Type::Atomic(scalar)) => self.converted(&Type::Scalar(scalar)),
            (_, &Type::Vector(element, _)) => {
                Self { kind: kind.clone(), form: Form::Convert(Box::new(self.converted(&Type::Scalar(element)))) }
            }
            (&Form::Integer(value), &Type::Scalar(scalar)) if scalar.is_float() => {
                floating(if is_signed { value as i64 as f64 } else { value as f64 }, scalar)
            }
            (&Form::Float(value), &Type::Scalar(scalar)) if scalar.is_float() => floating(value, scalar),
            (&Form::Float(value), Type::Scalar(Scalar::Bool)) => integer((value != 0.0).into(), kind),
            (&Form::Float(value), Type::Scalar(_) | Type::Enumeration(_)) => integer(value as i128 as u64, kind),
            (&Form::Integer(value), _) if *kind != Type::Void => integer(value, kind),
            _ => Self { kind: kind.clone(), form: Form::Convert(Box::new(self)) },
        }
    }
}
