//! Variables: their names, what parsing has learned of them, and their values during a check.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;

use crate::numeric::Format;
use crate::source::{Cursor, Diagnostic};

/// What the patterns parsed so far have declared.
#[derive(Default)]
pub struct Declarations<'a> {
    pub strings: HashSet<&'a [u8]>,
    pub numbers: HashMap<&'a [u8], NumberDeclaration>,
}

#[derive(Clone, Copy)]
pub struct NumberDeclaration {
    pub format: Format,
    /// The line of the first definition, if that came before any use.
    pub line: Option<usize>,
}

#[derive(Default)]
pub struct Values<'a> {
    local: HashMap<&'a [u8], Value<'a>>,
    global: HashMap<&'a [u8], Value<'a>>,
}

pub enum Value<'a> {
    Text(&'a [u8]),
    Number(BigInt),
}

impl<'a> Values<'a> {
    pub fn get(&self, name: &[u8]) -> Option<&Value<'a>> {
        if name.starts_with(b"$") { &self.global } else { &self.local }.get(name)
    }

    pub fn set(&mut self, name: &'a [u8], value: Value<'a>) {
        if name.starts_with(b"$") { &mut self.global } else { &mut self.local }.insert(name, value);
    }

    pub fn clear_local_variables(&mut self) {
        self.local = HashMap::new();
    }
}

/// Takes a name, with its `$` (global) or `@` (pseudo) if it has one.
pub fn take_name<'a>(cursor: &mut Cursor<'a>) -> Result<Cursor<'a>, Diagnostic> {
    let mut after = *cursor;
    let kind = match after.peek() {
        Some(b'$') => "global ",
        Some(b'@') => "pseudo ",
        _ => "",
    };
    after.take(usize::from(!kind.is_empty()));
    match after.peek() {
        None => Err(after.diagnostic(format!("empty {kind}variable name"))),
        Some(first) if !first.is_ascii_alphabetic() && first != b'_' => Err(cursor.diagnostic("invalid variable name")),
        Some(_) => {
            after.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            Ok(cursor.take(after.at - cursor.at))
        }
    }
}

impl<'a> Declarations<'a> {
    pub fn declare_string(&mut self, name: Cursor<'a>) -> Result<(), Diagnostic> {
        if self.numbers.contains_key(name.rest) {
            return Err(name.diagnostic(format!("numeric variable with name '{}' already exists", name.text())));
        }
        self.strings.insert(name.rest);
        Ok(())
    }
}

pub fn create_undefined_error(name: &Cursor) -> Diagnostic {
    name.diagnostic(format!("undefined variable: {}", name.text()))
}
