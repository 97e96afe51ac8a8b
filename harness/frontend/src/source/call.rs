//! Resolves a call, to a function of the file or to a builtin that is looked up then and there.

use std::rc::Rc;

use opencl::{Argument, Builtin, Device, Effect, Environment, Mismatch, Scalar, Type, Version};
use options::Opt as O;
use plan::Refusal;

use super::base_header::is_intrinsic;
use super::lex::Token;
use super::parser::{Parser, Stop};
use super::syntax::{Callee, Expression, Form, Mark};
use crate::invocation::Builtins;

impl Parser<'_> {
    pub fn call(&mut self, depth: usize) -> Result<Expression, Stop> {
        let name = self.name()?;
        let candidates = self.candidates(name)?;
        if candidates.is_empty() {
            self.check_header_agrees(name, None, &[])?;
            return Err(name.reject(format!("use of undeclared identifier '{}'", name.text)));
        }
        self.next()?;
        let mut starts = Vec::new();
        let values = self.list(|parser| {
            starts.extend(parser.rest.first());
            parser.expression(depth + 1)
        })?;
        let arguments: Vec<_> = values.iter().map(Expression::as_argument).collect();
        let outcome = opencl::resolve(&candidates, &arguments);
        self.check_header_agrees(name, outcome.as_ref().ok().map(|&index| &candidates[index]), &arguments)?;
        let callee = &candidates[outcome.map_err(|mismatch| match mismatch {
            Mismatch::NoMatch => name.reject(format!("no matching function for call to '{}'", name.text)),
            Mismatch::Ambiguous(_) => name.reject(format!("call to '{}' is ambiguous", name.text)),
            Mismatch::Count(expected) => {
                let (have, amount) = (arguments.len(), if arguments.len() < expected { "few" } else { "many" });
                name.reject(format!("too {amount} arguments to function call, expected {expected}, have {have}"))
            }
            Mismatch::Argument { candidate, argument } => {
                let (from, to) = (&arguments[argument].kind, &candidates[candidate].parameters[argument]);
                starts[argument].reject(format!("passing '{from}' to parameter of incompatible type '{to}'"))
            }
        })?];
        let values: Vec<_> =
            values.into_iter().zip(&callee.parameters).map(|(value, kind)| value.converted(kind)).collect();
        // clang lets an integer variable pass for a sampler, and then fails to generate code for it.
        let is_computed = |value: &Expression| value.kind == Type::SAMPLER && matches!(value.form, Form::Convert(_));
        if let Some(index) = values.iter().position(is_computed).filter(|_| !self.invocation.has(O::fsyntax_only)) {
            return Err(starts[index].reject("a sampler must be a constant or a sampler_t".into()));
        }
        Ok(Expression { kind: callee.result.clone(), form: Form::Call(Rc::new(callee.clone()), values) })
    }

    pub fn sees_builtins(&self) -> bool {
        self.invocation.opencl.as_ref().is_some_and(|own| own.builtins != Builtins::None)
    }

    fn candidates(&mut self, name: &Token) -> Result<Rc<[Callee]>, Refusal> {
        let unknown = || name.location.refuse(format!("a call to `{}`", name.text));
        let opencl = self
            .invocation
            .opencl
            .as_ref()
            .filter(|_| !is_intrinsic(&name.text) || self.by_name.contains_key(&name.text))
            .ok_or_else(unknown)?;
        if let Some(function) =
            self.by_name.get(&name.text).and_then(|all| all.last()).map(|&index| &self.functions[index])
        {
            let (symbol, result, parameters) =
                (name.text.to_string(), function.result.clone(), function.parameter_types());
            let callee = Callee { symbol, result, parameters, effect: Effect::Any };
            return if function.is(Mark::Kernel) { Err(unknown()) } else { Ok([callee].into()) };
        }
        if let Some(known) = self.builtins.get(&name.text) {
            return Ok(known.clone());
        }
        let overloads =
            Builtin::find(&name.text).filter(|_| self.sees_builtins()).map(|own| own.overloads(&opencl.environment));
        let overloads = overloads.unwrap_or_default();
        // The table names some types by their typedefs, and clang fails without the header that has them.
        let uses_typedef =
            ["atomic_", "ndrange_", "barrier", "fence", "event"].iter().any(|part| name.text.contains(part));
        if !opencl.has_base_header && !overloads.is_empty() && uses_typedef {
            return Err(unknown());
        }
        let spaces = opencl.environment.spaces();
        let callees = overloads.into_iter().map(|own| Callee {
            symbol: own.symbol(spaces),
            result: own.result,
            parameters: own.parameters,
            effect: own.effect,
        });
        Ok(self.builtins.entry(name.text.clone()).or_insert(callees.collect()).clone())
    }

    /// The reference has only the table. With `opencl-c.h` in its place, it answers where the two agree.
    fn check_header_agrees(
        &self,
        name: &Token,
        picked: Option<&Callee>,
        arguments: &[Argument],
    ) -> Result<(), Refusal> {
        let Some(opencl) = self.invocation.opencl.as_ref().filter(|own| own.builtins == Builtins::Header) else {
            return Ok(());
        };
        let Environment { version: Version(version), device, .. } = opencl.environment;
        let is_complete = device == Device::Spir && version >= 120 && !self.invocation.has(O::cl_ext_EQ);
        let is_c11 = |kind: &Type| kind.pointee().is_some_and(|own| matches!(own.kind, Type::Atomic(_)));
        let agrees_on = |(argument, parameter): (&Argument, &Type)| match (argument.kind.pointee(), parameter.pointee())
        {
            (Some(given), Some(taken)) => {
                given.space == taken.space || version == 200 && !parameter.element().is_some_and(Scalar::is_float)
            }
            _ => !matches!(parameter, Type::Atomic(_)),
        };
        let agrees = match (Builtin::find(&name.text).map(Builtin::family), picked) {
            (None, _) => !name.text.starts_with("intel_"),
            (Some("atomics"), Some(callee)) if !callee.parameters.iter().any(is_c11) => true,
            (Some("atomics"), Some(callee)) => is_complete && arguments.iter().zip(&callee.parameters).all(agrees_on),
            (Some("atomics" | "images"), _) => is_complete && (picked.is_some() || version == 120),
            _ => !name.is("wait_group_events") || is_complete,
        };
        if agrees {
            Ok(())
        } else {
            Err(name.location.refuse(format!("what opencl-c.h makes of this call to `{}`", name.text)))
        }
    }
}
