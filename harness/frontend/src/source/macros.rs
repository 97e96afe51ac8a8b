//! Macro definitions and their expansion, without `#` and `##`.

use std::collections::HashMap;
use std::rc::Rc;

use plan::Refusal;

use super::NESTING_LIMIT;
use super::lex::Token;

/// How many tokens the macros of one compilation may produce.
const EXPANSION_LIMIT: usize = 2_000_000;

struct Macro {
    /// None if it takes no parentheses. `...` is named `__VA_ARGS__`.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    produced: usize,
}

impl Macros {
    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn remove(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), Refusal> {
        let malformed = || name.location.refuse("this macro definition");
        let (parameters, body) = match rest {
            _ if !name.is_name() || name.is("defined") => return Err(malformed()),
            [open, rest @ ..] if open.is("(") && !open.follows_space => {
                let end = rest.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
                let list = rest[..end].split(|token| token.is(",")).filter(|_| end > 0);
                let names = list.map(|parameter| match parameter {
                    [dots] if dots.is("...") => Ok("__VA_ARGS__".into()),
                    [name] if name.is_name() => Ok(name.text.clone()),
                    _ => Err(malformed()),
                });
                (Some(names.collect::<Result<_, _>>()?), &rest[end + 1..])
            }
            _ => (None, rest),
        };
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn expand(&mut self, tokens: &[Token], out: &mut Vec<Token>) -> Result<(), Refusal> {
        self.expand_within(tokens, &mut Vec::new(), 0, out)
    }

    fn expand_within(
        &mut self,
        mut tokens: &[Token],
        active: &mut Vec<Rc<str>>,
        depth: usize,
        out: &mut Vec<Token>,
    ) -> Result<(), Refusal> {
        while let Some(token) = tokens.split_off_first() {
            let found = self.defined.get(&token.text).filter(|_| !active.contains(&token.text));
            let called = tokens.first().is_some_and(|next| next.is("("));
            let Some(found) = found.filter(|found| found.parameters.is_none() || called).cloned() else {
                out.push(token.clone());
                continue;
            };
            if depth > NESTING_LIMIT || self.produced > EXPANSION_LIMIT {
                return Err(token.location.refuse("a macro expansion this large"));
            }
            let names = found.parameters.as_deref().unwrap_or_default();
            let arguments = match found.parameters {
                Some(_) => arguments(&mut tokens, names).ok_or_else(|| token.location.refuse("this macro call"))?,
                None => Vec::new(),
            };
            let mut replaced = Vec::new();
            for part in &found.body {
                match names.iter().position(|name| *name == part.text) {
                    Some(index) => self.expand_within(arguments[index], active, depth + 1, &mut replaced)?,
                    None => replaced.push(Token { location: token.location.clone(), ..part.clone() }),
                }
                self.produced += 1;
            }
            self.produced += replaced.len();
            active.push(token.text.clone());
            self.expand_within(&replaced, active, depth + 1, out)?;
            active.pop();
            let last = out.last().and_then(|last| self.defined.get(&last.text));
            if last.is_some_and(|last| last.parameters.is_some()) && tokens.first().is_some_and(|next| next.is("(")) {
                return Err(token.location.refuse("a macro that expands to the name of another"));
            }
        }
        Ok(())
    }
}

/// Takes one argument for each of `names` from the parentheses at the start of `tokens`.
fn arguments<'a>(tokens: &mut &'a [Token], names: &[Rc<str>]) -> Option<Vec<&'a [Token]>> {
    let (mut found, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate() {
        let takes_rest = names.get(found.len()).is_some_and(|name| &**name == "__VA_ARGS__");
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 || depth == 1 && token.is(",") && !takes_rest {
            found.push(&tokens[start..index]);
            start = index + 1;
        }
        if depth == 0 {
            *tokens = &tokens[start..];
            return (found.len() == names.len() || names.is_empty() && index == 1).then_some(found);
        }
    }
    None
}
