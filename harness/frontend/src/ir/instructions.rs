//! Lowers the statements of an OpenCL function. Every variable lives on the stack.

use std::fmt::Write;

use opencl::{Effect, Scalar, Space, Type};

use super::definition::Names;
use super::kernel::Declarations;
use crate::invocation::Invocation;
use crate::source::syntax::{Callee, Expression, Form, Statement};

pub struct Instructions<'a> {
    pub invocation: &'a Invocation,
    pub declarations: &'a mut Declarations,
    pub names: Names,
    /// The address of each variable.
    pub slots: Vec<String>,
    pub text: String,
}

impl Instructions<'_> {
    /// `result` is where a structure is returned.
    pub fn statement(&mut self, statement: &Statement, result: &str) {
        match statement {
            Statement::Evaluate(expression) => drop(self.value(expression)),
            Statement::Store { address, value } => {
                let (operand, address) = (self.value(value), self.typed(address));
                self.store(&value.kind, &operand, &address);
            }
            Statement::Return(Some(value)) if matches!(value.kind, Type::Record(_)) => {
                let operand = self.value(value);
                self.store(&value.kind, &operand, &format!("{} {result}", self.private_pointer()));
                self.line("ret void");
            }
            Statement::Return(Some(value)) => {
                let value = self.typed(value);
                self.line(format!("ret {value}"));
            }
            Statement::Return(None) => self.line("ret void"),
        }
    }

    pub fn line(&mut self, instruction: impl AsRef<str>) {
        let _ = writeln!(self.text, "  {}", instruction.as_ref());
    }

    fn compute(&mut self, name: &str, instruction: String) -> String {
        let name = self.names.fresh(name);
        self.line(format!("{name} = {instruction}"));
        name
    }

    pub fn allocate(&mut self, name: &str, kind: &Type) -> String {
        let space = if self.invocation.target.triple.is_amdgcn() { ", addrspace(5)" } else { "" };
        self.compute(
            name,
            format!("alloca {}, align {}{space}", self.invocation.stored_type(kind), self.invocation.alignment(kind)),
        )
    }

    pub fn private_pointer(&self) -> String {
        self.invocation.pointer_in(Some(Space::Private))
    }

    pub fn store(&mut self, kind: &Type, value: &str, typed_address: &str) {
        let is_bool = *kind == Type::Scalar(Scalar::Bool);
        let value = if is_bool { self.compute("storedv", format!("zext i1 {value} to i8")) } else { value.to_owned() };
        self.line(format!(
            "store {} {value}, {typed_address}, align {}",
            self.invocation.stored_type(kind),
            self.invocation.alignment(kind)
        ));
    }

    fn load(&mut self, kind: &Type, typed_address: &str) -> String {
        let load = format!(
            "load {}, {typed_address}, align {}",
            self.invocation.stored_type(kind),
            self.invocation.alignment(kind)
        );
        let value = self.compute("", load);
        if *kind == Type::Scalar(Scalar::Bool) {
            self.compute("loadedv", format!("trunc i8 {value} to i1"))
        } else {
            value
        }
    }

    fn typed(&mut self, expression: &Expression) -> String {
        format!("{} {}", self.invocation.value_type(&expression.kind), self.value(expression))
    }

    fn value(&mut self, expression: &Expression) -> String {
        let (invocation, kind) = (self.invocation, &expression.kind);
        match &expression.form {
            Form::Integer(value) => self.integer(*value, kind),
            Form::Float(value) => floating(*value, kind),
            Form::Variable(number) => self.slots[*number].clone(),
            Form::Load(address) => {
                let address = self.typed(address);
                self.load(kind, &address)
            }
            Form::Offset(operands) => {
                let element = invocation.stored_type(kind.pointee().map_or(kind, |own| &own.kind));
                let [pointer, index] = [&operands[0], &operands[1]].map(|own| self.typed(own));
                self.compute("arrayidx", format!("getelementptr inbounds {element}, {pointer}, {index}"))
            }
            Form::Convert(operand) => self.convert(operand, kind),
            Form::Vector(lanes) => lanes.iter().enumerate().fold("poison".to_owned(), |vector, (index, lane)| {
                let lane = self.typed(lane);
                self.compute(
                    "vecinit",
                    format!("insertelement {} {vector}, {lane}, i32 {index}", invocation.value_type(kind)),
                )
            }),
            Form::Call(callee, arguments) => {
                let values = arguments.iter().map(|argument| self.value(argument)).collect();
                self.call(callee, values)
            }
        }
    }

    fn integer(&mut self, value: u64, kind: &Type) -> String {
        match kind {
            Type::Scalar(Scalar::Bool) => (value != 0).to_string(),
            Type::Scalar(scalar) => ((value << (64 - scalar.bits())) as i64 >> (64 - scalar.bits())).to_string(),
            Type::Enumeration(_) => (value as i32).to_string(),
            Type::Handle("sampler_t") => {
                let (symbol, parameters) = ("__translate_sampler_initializer".into(), vec![Type::Scalar(Scalar::Int)]);
                self.call(
                    &Callee { symbol, result: Type::SAMPLER, parameters, effect: Effect::Any },
                    vec![(value as i32).to_string()],
                )
            }
            _ if self.invocation.value_type(kind).starts_with("ptr") => "null".into(),
            _ => "zeroinitializer".into(),
        }
    }

    fn convert(&mut self, operand: &Expression, kind: &Type) -> String {
        let (value, invocation) = (self.value(operand), self.invocation);
        let (from, to) = (invocation.value_type(&operand.kind), invocation.value_type(kind));
        let scalar = |kind: &Type| if let Type::Scalar(scalar) = *kind { scalar } else { Scalar::UInt };
        let (source, target) = (scalar(&operand.kind), scalar(kind));
        let operation = match kind {
            _ if from == to || *kind == Type::Void => return value,
            Type::Vector(..) if matches!(operand.form, Form::Integer(_) | Form::Float(_)) => {
                return format!("splat ({from} {value})");
            }
            Type::Vector(_, width) => {
                let first =
                    self.compute("splat.splatinsert", format!("insertelement {to} poison, {from} {value}, i64 0"));
                return self.compute(
                    "splat.splat",
                    format!("shufflevector {to} {first}, {to} poison, <{width} x i32> zeroinitializer"),
                );
            }
            Type::Scalar(Scalar::Bool) => {
                let test = if source.is_float() { "fcmp une" } else { "icmp ne" };
                return self.compute("tobool", format!("{test} {from} {value}, zeroinitializer"));
            }
            Type::Pointer(_) => "addrspacecast",
            _ => match (source.is_float(), target.is_float(), source.bits() < target.bits()) {
                (true, true, true) => "fpext",
                (true, true, false) => "fptrunc",
                (true, false, _) if target.is_signed() => "fptosi",
                (true, false, _) => "fptoui",
                (false, true, _) if source.is_signed() => "sitofp",
                (false, true, _) => "uitofp",
                (false, false, true) if source.is_signed() => "sext",
                (false, false, true) => "zext",
                (false, false, false) => "trunc",
            },
        };
        self.compute("conv", format!("{operation} {from} {value} to {to}"))
    }

    pub fn call(&mut self, callee: &Callee, mut values: Vec<String>) -> String {
        let invocation = self.invocation;
        self.declarations.add(callee);
        let slot = matches!(callee.result, Type::Record(_)).then(|| self.allocate("tmp", &callee.result));
        values.splice(..0, slot.clone());
        let (result, parameters) = invocation.call_signature(&callee.result, &callee.parameters);
        let arguments: Vec<_> =
            parameters.iter().zip(values).map(|(parameter, value)| format!("{parameter} {value}")).collect();
        let call =
            format!("call {}{result} @{}({})", invocation.target.convention, callee.symbol, arguments.join(", "));
        if result != "void" {
            return self.compute("call", call);
        }
        self.line(call);
        slot.map(|slot| self.load(&callee.result, &format!("{} {slot}", self.private_pointer()))).unwrap_or_default()
    }
}

/// In decimal where six digits are exact, as LLVM writes it, and else as the bits of a `double`.
fn floating(value: f64, kind: &Type) -> String {
    if *kind == Type::Scalar(Scalar::Half) {
        return format!("0xH{:04X}", half_bits(value));
    }
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').filter(|_| decimal.parse() == Ok(value)) {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse().unwrap_or(0)),
        None => format!("0x{:X}", value.to_bits()),
    }
}

fn half_bits(value: f64) -> u16 {
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    let steps = (value.abs() / 2_f64.powi(exponent - 10)).round_ties_even().min(2048.0) as i32;
    (((exponent + 14) << 10) + steps).min(0x7C00) as u16 | u16::from(value.is_sign_negative()) << 15
}
