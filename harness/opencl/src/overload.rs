//! One signature of a builtin.

use std::fmt;

use crate::{Environment, Spaces, Type, mangle};

/// What a call may do besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `__attribute__((const))`
    None,
    /// `__attribute__((pure))`
    Reads,
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    pub name: &'static str,
    pub result: Type,
    pub parameters: Vec<Type>,
    pub effect: Effect,
    /// The macros and the version that it needs, with spaces between them.
    pub needs: &'static str,
}

impl Overload {
    /// Reads `RESULT(PARAMETER,...) EFFECT`.
    pub(crate) fn read(
        name: &'static str,
        signature: &str,
        needs: &'static str,
        environment: &Environment,
    ) -> Option<Self> {
        let (result, rest) = signature.split_once('(')?;
        let (parameters, effect) = rest.split_once(')')?;
        let effect = match effect.trim() {
            "const" => Effect::None,
            "pure" => Effect::Reads,
            "" => Effect::Any,
            _ => return None,
        };
        let parameters =
            parameters.split_terminator(',').map(|own| environment.read_type(own)).collect::<Option<_>>()?;
        Some(Self { name, result: environment.read_type(result)?, parameters, effect, needs })
    }

    pub fn symbol(&self, spaces: Spaces) -> String {
        mangle(self.name, &self.parameters, spaces)
    }
}

impl AsRef<[Type]> for Overload {
    fn as_ref(&self) -> &[Type] {
        &self.parameters
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<String> = self.parameters.iter().map(Type::to_string).collect();
        write!(out, "{} {}({})", self.result, self.name, parameters.join(", "))
    }
}
