//! The parser's position in the tokens, and the names that it has met.

use std::collections::HashMap;
use std::rc::Rc;

use opencl::Qualified;
use plan::Refusal;

use super::lex::Token;
use super::syntax::{Callee, Function, Variable};
use crate::invocation::Invocation;

/// Words that some dialect reserves, apart from those that start with two underscores.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual \
    void volatile wchar_t while xor xor_eq linux unix i386";

/// Words that OpenCL C reserves too, with or without two underscores.
const OPENCL_KEYWORDS: &str = "kernel global local constant generic read_only write_only read_write pipe";

/// Why parsing cannot go on.
pub enum Stop {
    Refused(Refusal),
    /// clang would report this error, and go on with the next statement.
    Rejected(String),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Token {
    pub fn reject(&self, text: String) -> Stop {
        Stop::Rejected(format!("{}: error: {text}", self.location))
    }
}

pub struct Parser<'a> {
    pub invocation: &'a Invocation,
    pub rest: &'a [Token],
    pub typedefs: HashMap<Rc<str>, Qualified>,
    /// The tags of the structures that have a definition.
    pub records: Vec<Rc<str>>,
    pub functions: Vec<Function>,
    /// The positions in `functions` of those with each name.
    pub by_name: HashMap<Rc<str>, Vec<usize>>,
    /// The overloads of each builtin that has been called.
    pub builtins: HashMap<Rc<str>, Rc<[Callee]>>,
    /// Those of the function whose body is being read.
    pub variables: Vec<Variable>,
    /// What `#pragma OPENCL EXTENSION` has set for `cl_khr_fp16` and `cl_khr_fp64`.
    pub half_enabled: bool,
    pub double_enabled: bool,
    pub errors: Vec<String>,
}

impl<'a> Parser<'a> {
    pub fn new(invocation: &'a Invocation, rest: &'a [Token]) -> Self {
        let (typedefs, records, functions, by_name, builtins, variables, errors) = Default::default();
        Self {
            invocation,
            rest,
            typedefs,
            records,
            functions,
            by_name,
            builtins,
            variables,
            half_enabled: false,
            double_enabled: false,
            errors,
        }
    }

    /// The text of a coming token; empty past the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| &token.text)
    }

    pub fn next(&mut self) -> Result<&'a Token, Refusal> {
        self.rest.split_off_first().ok_or_else(|| self.unexpected())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek(0) == text && self.next().is_ok()
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Refusal> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// A name that a program is free to declare.
    pub fn name(&mut self) -> Result<&'a Token, Refusal> {
        let is_free = |token: &Token| {
            let is_reserved = matches!(token.text.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
            let is_opencls = self.invocation.opencl.as_ref().is_some_and(|opencl| {
                opencl.environment.named_type(&token.text).is_some() || is_among(OPENCL_KEYWORDS, &token.text)
            });
            token.is_name() && !is_opencls && token.text.is_ascii() && !is_reserved && !is_among(KEYWORDS, &token.text)
        };
        if self.rest.first().is_some_and(is_free) { self.next() } else { Err(self.unexpected()) }
    }

    /// The items up to and including a `)`, with commas between them.
    pub fn list<T, E: From<Refusal>>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, E>) -> Result<Vec<T>, E> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn unexpected(&self) -> Refusal {
        match self.rest.first() {
            Some(token) => token.location.refuse(format!("the source from `{}`", token.text.escape_debug())),
            None => Refusal::new(format!("a declaration that {} leaves unfinished", self.invocation.input_name())),
        }
    }
}

fn is_among(words: &str, name: &str) -> bool {
    words.contains(name) && words.split(' ').any(|word| word == name)
}
