//! Parses the statements of an OpenCL function, and checks its declaration.

use opencl::{Access, Scalar, Space, Type};
use plan::Refusal;

use super::parser::{Parser, Stop};
use super::syntax::{Body, Expression, Form, Function, Mark, Statement, Variable};

impl Parser<'_> {
    /// From after `{` to after `}`. A statement that clang rejects is recorded in `errors`, and skipped.
    pub fn body(&mut self, function: &Function) -> Result<Body, Refusal> {
        self.variables.clone_from(&function.parameters);
        let (mut statements, mut has_returned, errors) = (Vec::new(), false, self.errors.len());
        while !self.eat("}") {
            if has_returned {
                return Err(self.unexpected());
            }
            has_returned = self.peek(0) == "return";
            match self.statement(function) {
                Ok(statement) => statements.extend(statement),
                Err(Stop::Refused(refusal)) => return Err(refusal),
                Err(Stop::Rejected(error)) => {
                    self.errors.push(error);
                    while !matches!(self.peek(0), ";" | "{" | "}") && self.next().is_ok() {}
                }
            }
            self.expect(";")?;
        }
        if !has_returned && function.result != Type::Void && self.errors.len() == errors {
            return Err(function.location.refuse("a function that does not return its result"));
        }
        Ok(Body { locals: self.variables.split_off(function.parameters.len()), statements })
    }

    fn statement(&mut self, function: &Function) -> Result<Option<Statement>, Stop> {
        if self.peek(0) == ";" {
            return Ok(None);
        }
        if self.eat("return") {
            let value = if function.result == Type::Void { None } else { Some(self.value_for(&function.result)?) };
            return Ok(Some(Statement::Return(value)));
        }
        if self.starts_type(0) {
            return self.local();
        }
        let expression = self.expression(0)?;
        if self.peek(0) != "=" {
            return Ok(Some(Statement::Evaluate(expression)));
        }
        let Form::Load(address) = expression.form else { return Err(self.unexpected().into()) };
        let is_writable = address.kind.pointee().is_some_and(|own| !own.constant && own.space != Some(Space::Constant));
        if !is_writable || !is_storable(&expression.kind) {
            return Err(self.unexpected().into());
        }
        self.next()?;
        Ok(Some(Statement::Store { address: *address, value: self.value_for(&expression.kind)? }))
    }

    fn local(&mut self) -> Result<Option<Statement>, Stop> {
        let mut variable = self.type_name()?;
        let name = self.name()?;
        if self.variables.iter().any(|own| own.name == name.text)
            || !is_storable(&variable.declared.kind)
            || !self.is_private_value(&variable)
        {
            return Err(name.location.refuse(format!("the variable `{}`", name.text)).into());
        }
        variable.name = name.text.clone();
        let kind = variable.declared.kind.clone();
        self.variables.push(variable);
        if !self.eat("=") {
            return Ok(None);
        }
        Ok(Some(Statement::Store { address: self.address_of(self.variables.len() - 1), value: self.value_for(&kind)? }))
    }

    pub fn address_of(&self, variable: usize) -> Expression {
        let mut pointee = self.variables[variable].declared.clone();
        pointee.space = Some(Space::Private);
        Expression { kind: Type::Pointer(Box::new(pointee)), form: Form::Variable(variable) }
    }

    /// Whether `half` or `double` may be computed with here.
    pub fn allows(&self, scalar: Scalar) -> bool {
        let Some(opencl) = &self.invocation.opencl else { return true };
        match scalar {
            Scalar::Half => self.half_enabled,
            Scalar::Double => {
                opencl.environment.has("cl_khr_fp64") && (opencl.environment.version.0 >= 120 || self.double_enabled)
            }
            _ => !matches!(scalar, Scalar::LongLong | Scalar::ULongLong | Scalar::SChar),
        }
    }

    fn is_private_value(&self, variable: &Variable) -> bool {
        let is_private = matches!(variable.declared.space, None | Some(Space::Private));
        is_private
            && !variable.declared.volatile
            && (variable.declared.kind != Type::Scalar(Scalar::Half) || self.half_enabled)
    }

    /// What makes clang reject an OpenCL function, or puts it outside the slice.
    pub fn opencl_error(&self, function: &Function) -> Option<&'static str> {
        let environment = &self.invocation.opencl.as_ref()?.environment;
        let is_kernel = function.is(Mark::Kernel);
        let is_wrong = |parameter: &Variable| match &parameter.declared.kind {
            _ if !self.is_private_value(parameter) => true,
            Type::Image(_, Access::ReadWrite) if !environment.has("__opencl_c_read_write_images") => true,
            Type::Image(shape, access) => {
                shape.0 == "3d" && *access != Access::Read && !environment.has("cl_khr_3d_image_writes")
            }
            Type::Pointer(pointee) if is_kernel => {
                let is_shared = matches!(pointee.space, Some(Space::Global | Space::Local | Space::Constant));
                !is_shared || matches!(pointee.kind, Type::Pointer(_))
            }
            Type::Scalar(Scalar::Bool) | Type::Handle("event_t" | "clk_event_t" | "reserve_id_t") => is_kernel,
            Type::Record(_) | Type::Atomic(_) => true,
            _ => is_kernel && parameter.is_address_sized,
        };
        let returns_half = function.result == Type::Scalar(Scalar::Half) && !self.half_enabled;
        if function.parameters.iter().any(is_wrong) {
            Some("such a parameter")
        } else if function.result != Type::Void && (is_kernel || returns_half || !is_storable(&function.result)) {
            Some("such a result")
        } else if function.is_variadic || function.marks.iter().any(|&mark| mark != Mark::Kernel) {
            Some("that attribute")
        } else if &*function.name == "main" || opencl::Builtin::find(&function.name).is_some() && self.sees_builtins() {
            Some("that name")
        } else {
            None
        }
    }
}

fn is_storable(kind: &Type) -> bool {
    let is_foreign = matches!(kind, Type::Record(name) if &**name != "ndrange_t");
    !is_foreign && !matches!(kind, Type::Void | Type::Image(..) | Type::Atomic(_) | Type::Handle("sampler_t"))
}
