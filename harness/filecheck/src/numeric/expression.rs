//! Numeric expressions, on integers of any size: parsing and evaluation.

use num_bigint::BigInt;

use super::{Format, Syntax};
use crate::source::{Cursor, Diagnostic};
use crate::variables::{Declarations, NumberDeclaration, Value, Values, create_undefined_error, take_name};

/// Bounds the depth of every walk over an expression.
const MAX_OPERANDS: usize = 200;
const MISSING_OPERAND: &str = "missing operand in expression";

pub struct Expression<'a> {
    text: Cursor<'a>,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Literal(BigInt),
    Line(Option<usize>),
    Variable(Format),
    Binary(Operator, Box<[Expression<'a>; 2]>),
}

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Max,
    Min,
}

impl Expression<'_> {
    /// `None` for a division by zero, or after noting each undefined variable.
    pub fn evaluate(&self, values: &Values, diagnostics: &mut Vec<Diagnostic>) -> Option<BigInt> {
        match (&self.kind, values.get(self.text.rest)) {
            (Kind::Literal(value), _) | (Kind::Variable(_), Some(Value::Number(value))) => Some(value.clone()),
            (Kind::Line(Some(line)), _) => Some((*line).into()),
            (Kind::Line(None) | Kind::Variable(_), _) => {
                diagnostics.push(create_undefined_error(&self.text));
                None
            }
            (Kind::Binary(operator, operands), _) => {
                let [left, right] = operands.each_ref().map(|operand| operand.evaluate(values, diagnostics));
                let (left, right) = (left?, right?);
                match operator {
                    Operator::Add => Some(left + right),
                    Operator::Subtract => Some(left - right),
                    Operator::Multiply => Some(left * right),
                    Operator::Divide => left.checked_div(&right),
                    Operator::Max => Some(left.max(right)),
                    Operator::Min => Some(left.min(right)),
                }
            }
        }
    }

    pub fn implicit_format(&self) -> Result<Option<Format>, Diagnostic> {
        let [left, right] = match &self.kind {
            Kind::Literal(_) => return Ok(None),
            Kind::Line(_) => return Ok(Some(Format::default())),
            Kind::Variable(format) => return Ok(Some(*format)),
            Kind::Binary(_, operands) => &**operands,
        };
        match (left.implicit_format()?, right.implicit_format()?) {
            (Some(one), Some(other)) if one != other => Err(self.text.diagnostic(format!(
                "implicit format conflict between '{}' ({one}) and '{}' ({other}), need an explicit format specifier",
                left.text.text(),
                right.text.text()
            ))),
            (one, other) => Ok(one.or(other)),
        }
    }
}

pub struct Parser<'a, 'd> {
    pub cursor: Cursor<'a>,
    pub line: Option<usize>,
    pub declarations: &'d mut Declarations<'a>,
    pub operands: usize,
}

type Parsed<'a> = Result<Expression<'a>, Diagnostic>;

impl<'a> Parser<'a, '_> {
    pub fn whole(mut self, syntax: Syntax, constrained: bool) -> Parsed<'a> {
        if syntax == Syntax::Full {
            return self.chain(b"", if constrained { "" } else { "matching constraint or " });
        }
        let start = self.cursor;
        let name = take_name(&mut self.cursor)?;
        let mut expression = self.variable(name)?;
        if !self.cursor.is_empty() {
            let operator = self.operator()?;
            let offset = self.literal(Some(10), "")?;
            expression = self.spanning(start, Kind::Binary(operator, Box::new([expression, offset])));
        }
        if !self.cursor.is_empty() {
            return Err(self
                .cursor
                .diagnostic(format!("unexpected characters at end of expression '{}'", self.cursor.text())));
        }
        Ok(expression)
    }

    fn spanning(&self, mut start: Cursor<'a>, kind: Kind<'a>) -> Expression<'a> {
        Expression { text: start.take(self.cursor.at - start.at), kind }
    }

    /// Operands joined by `+` and `-`, up to one of `closers` or the end.
    fn chain(&mut self, closers: &[u8], also_invalid: &str) -> Parsed<'a> {
        let start = self.cursor;
        let mut left = self.parse_operand(also_invalid)?;
        while self.cursor.skip_blanks().peek().is_some_and(|byte| !closers.contains(&byte)) {
            let operator = self.operator()?;
            let right = self.parse_operand("")?;
            left = self.spanning(start, Kind::Binary(operator, Box::new([left, right])));
        }
        Ok(left)
    }

    fn operator(&mut self) -> Result<Operator, Diagnostic> {
        let sign = self.cursor.skip_blanks().take(1);
        let operator = match sign.rest {
            b"+" => Operator::Add,
            b"-" => Operator::Subtract,
            _ => return Err(sign.diagnostic(format!("unsupported operation '{}'", sign.text()))),
        };
        if self.cursor.skip_blanks().is_empty() { Err(self.cursor.diagnostic(MISSING_OPERAND)) } else { Ok(operator) }
    }

    fn parse_operand(&mut self, also_invalid: &str) -> Parsed<'a> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return Err(self.cursor.diagnostic(format!("expression has more than {MAX_OPERANDS} operands")));
        }
        if self.cursor.eat("(") {
            if self.cursor.skip_blanks().is_empty() {
                return Err(self.cursor.diagnostic(MISSING_OPERAND));
            }
            let inner = self.chain(b")", "")?;
            return self.close("nested").map(|()| inner);
        }
        let start = self.cursor;
        match take_name(&mut self.cursor) {
            Ok(name) if self.cursor.clone().skip_blanks().starts_with("(") => self.call(start, name),
            Ok(name) => self.variable(name),
            Err(_) => self.literal(None, also_invalid),
        }
    }

    fn close(&mut self, what: &str) -> Result<(), Diagnostic> {
        if self.cursor.eat(")") {
            Ok(())
        } else {
            Err(self.cursor.diagnostic(format!("missing ')' at end of {what} expression")))
        }
    }

    fn call(&mut self, start: Cursor<'a>, name: Cursor<'a>) -> Parsed<'a> {
        let operator = match name.rest {
            b"add" => Operator::Add,
            b"sub" => Operator::Subtract,
            b"mul" => Operator::Multiply,
            b"div" => Operator::Divide,
            b"max" => Operator::Max,
            b"min" => Operator::Min,
            _ => return Err(name.diagnostic(format!("call to undefined function '{}'", name.text()))),
        };
        self.cursor.skip_blanks().eat("(");
        let mut arguments = Vec::new();
        while self.cursor.skip_blanks().peek().is_some_and(|byte| byte != b')') {
            let separated = arguments.is_empty() || self.cursor.eat(",");
            if !separated || matches!(self.cursor.skip_blanks().peek(), Some(b',' | b')')) {
                return Err(self.cursor.diagnostic("missing argument"));
            }
            arguments.push(self.chain(b",)", "")?);
        }
        self.close("call")?;
        let count = arguments.len();
        let wrong_count =
            |_| name.diagnostic(format!("function '{}' takes 2 arguments but {count} given", name.text()));
        Ok(self.spanning(start, Kind::Binary(operator, arguments.try_into().map_err(wrong_count)?)))
    }

    fn variable(&mut self, name: Cursor<'a>) -> Parsed<'a> {
        if name.rest == b"@LINE" {
            return Ok(Expression { text: name, kind: Kind::Line(self.line) });
        } else if name.starts_with("@") {
            return Err(name.diagnostic(format!("invalid pseudo numeric variable '{}'", name.text())));
        }
        let unseen = NumberDeclaration { format: Format::default(), line: None };
        let declaration = self.declarations.numbers.entry(name.rest).or_insert(unseen);
        if declaration.line.is_some() && declaration.line == self.line {
            let message = format!("numeric variable '{}' defined earlier in the same CHECK directive", name.text());
            return Err(name.diagnostic(message));
        }
        Ok(Expression { text: name, kind: Kind::Variable(declaration.format) })
    }

    fn literal(&mut self, radix: Option<u32>, also_invalid: &str) -> Parsed<'a> {
        let start = self.cursor;
        let negative = self.cursor.eat("-");
        let (radix, prefix) = match (radix, self.cursor.rest) {
            (Some(radix), _) => (radix, 0),
            (_, [b'0', b'x' | b'X', ..]) => (16, 2),
            (_, [b'0', b'b' | b'B', ..]) => (2, 2),
            (_, [b'0', b'o', ..]) => (8, 2),
            (_, [b'0', b'0'..=b'9', ..]) => (8, 1),
            _ => (10, 0),
        };
        self.cursor.take(prefix);
        let digits = self.cursor.take_while(|byte| char::from(byte).is_digit(radix));
        let invalid = || start.diagnostic(format!("invalid {also_invalid}operand format"));
        let value = BigInt::parse_bytes(digits.rest, radix).ok_or_else(invalid)?;
        Ok(self.spanning(start, Kind::Literal(if negative { -value } else { value })))
    }
}
