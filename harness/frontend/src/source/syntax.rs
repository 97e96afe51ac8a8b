//! What the parser finds in a file.

use std::rc::Rc;

use opencl::{Effect, Qualified, Type};

use super::lex::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Host,
    Device,
    /// CUDA's `__global__` or OpenCL's `kernel`.
    Kernel,
    Static,
    Inline,
    NoInline,
    /// Declared `extern "C"`.
    Unmangled,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Rc<str>,
    pub location: Location,
    pub marks: Vec<Mark>,
    pub result: Type,
    pub parameters: Vec<Variable>,
    pub is_variadic: bool,
    pub is_defined: bool,
    pub body: Body,
}

impl Function {
    pub fn is(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn parameter_types(&self) -> Vec<Type> {
        self.parameters.iter().map(|parameter| parameter.declared.kind.clone()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty if it has none.
    pub name: Rc<str>,
    pub declared: Qualified,
    pub restrict: bool,
    /// Whether it was declared as `size_t` or its like, which a kernel cannot take.
    pub is_address_sized: bool,
}

/// The statements of an OpenCL function. In every other language a body is empty.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Variables are numbered from the parameters on, through these.
    pub locals: Vec<Variable>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Evaluate(Expression),
    Store { address: Expression, value: Expression },
    Return(Option<Expression>),
}

/// An expression whose every conversion is spelled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub kind: Type,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Sign-extended, if its type is signed. 0 is also the null pointer.
    Integer(u64),
    Float(f64),
    /// The address of a variable, by its number.
    Variable(usize),
    Load(Box<Expression>),
    /// A pointer and an index.
    Offset(Box<[Expression; 2]>),
    Convert(Box<Expression>),
    /// One expression for each lane.
    Vector(Vec<Expression>),
    Call(Rc<Callee>, Vec<Expression>),
}

impl Expression {
    pub fn operands(&self) -> &[Expression] {
        match &self.form {
            Form::Integer(_) | Form::Float(_) | Form::Variable(_) => &[],
            Form::Load(operand) | Form::Convert(operand) => std::slice::from_ref(operand),
            Form::Offset(operands) => &operands[..],
            Form::Vector(operands) | Form::Call(_, operands) => operands,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Callee {
    pub symbol: String,
    pub result: Type,
    pub parameters: Vec<Type>,
    pub effect: Effect,
}

impl AsRef<[Type]> for Callee {
    fn as_ref(&self) -> &[Type] {
        &self.parameters
    }
}
