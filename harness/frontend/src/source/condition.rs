//! Evaluates the expression of an `#if`, once its macros and names are numbers.

use super::NESTING_LIMIT;
use super::lex::Token;

/// None if it is malformed or needs more than comparisons and logic.
pub fn evaluate(mut tokens: &[Token]) -> Option<bool> {
    let value = binary(&mut tokens, 0, 0)?;
    tokens.is_empty().then_some(value != 0)
}

const LEVELS: [&[&str]; 4] = [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="]];

fn binary(tokens: &mut &[Token], level: usize, depth: usize) -> Option<u64> {
    let Some(operators) = LEVELS.get(level) else { return unary(tokens, depth) };
    let mut left = binary(tokens, level + 1, depth)?;
    while let Some(operator) = tokens.first().filter(|token| operators.contains(&&*token.text)) {
        *tokens = &tokens[1..];
        let right = binary(tokens, level + 1, depth)?;
        left = u64::from(match &*operator.text {
            "||" => left != 0 || right != 0,
            "&&" => left != 0 && right != 0,
            "==" => left == right,
            "!=" => left != right,
            "<" => left < right,
            ">" => left > right,
            "<=" => left <= right,
            _ => left >= right,
        });
    }
    Some(left)
}

fn unary(tokens: &mut &[Token], depth: usize) -> Option<u64> {
    let token = tokens.split_off_first().filter(|_| depth < NESTING_LIMIT)?;
    match &*token.text {
        "!" => Some(u64::from(unary(tokens, depth + 1)? == 0)),
        "(" => binary(tokens, 0, depth + 1).filter(|_| tokens.split_off_first().is_some_and(|next| next.is(")"))),
        number => Some(super::number::integer(number)?.0),
    }
}
