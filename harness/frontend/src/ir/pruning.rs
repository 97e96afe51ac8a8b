//! Finds the statements that survive the optimizer, which drops a call whose only effect is an unused result.

use std::collections::HashSet;

use opencl::Effect;

use crate::source::syntax::{Expression, Form, Statement};

/// None if one store may hide another, where the answer needs real analysis.
pub fn surviving(statements: &[Statement]) -> Option<Vec<Statement>> {
    let (mut kept, mut read, mut written) = (Vec::new(), HashSet::new(), HashSet::new());
    statements.iter().flat_map(roots).for_each(|root| note_escapes(root, &mut read));
    let escaped = read.clone();
    for statement in statements.iter().rev() {
        let before = kept.len();
        match statement {
            Statement::Evaluate(unused) => keep_effects(unused, &mut kept),
            Statement::Store { address: Expression { form: Form::Variable(number), .. }, value }
                if !escaped.contains(number) =>
            {
                if read.remove(number) {
                    kept.push(statement.clone())
                } else {
                    keep_effects(value, &mut kept)
                }
            }
            Statement::Store { address, .. } if !written.insert(format!("{address:?}")) => return None,
            _ => kept.push(statement.clone()),
        }
        kept[before..].iter().flat_map(roots).for_each(|root| note_reads(root, &mut read));
    }
    kept.reverse();
    Some(kept)
}

/// The expressions that a statement evaluates.
fn roots(statement: &Statement) -> Vec<&Expression> {
    match statement {
        Statement::Store { address, value } if !matches!(address.form, Form::Variable(_)) => vec![address, value],
        Statement::Evaluate(value) | Statement::Store { value, .. } | Statement::Return(Some(value)) => vec![value],
        Statement::Return(None) => Vec::new(),
    }
}

/// Keeps, last first, the calls inside an unused expression that do more than give a result.
fn keep_effects(unused: &Expression, kept: &mut Vec<Statement>) {
    match &unused.form {
        Form::Call(callee, _) if callee.effect == Effect::Any => kept.push(Statement::Evaluate(unused.clone())),
        Form::Integer(_) if unused.kind == opencl::Type::SAMPLER => kept.push(Statement::Evaluate(unused.clone())),
        _ => unused.operands().iter().rev().for_each(|operand| keep_effects(operand, kept)),
    }
}

fn note_reads(expression: &Expression, read: &mut HashSet<usize>) {
    match expression.form {
        Form::Variable(number) => drop(read.insert(number)),
        _ => expression.operands().iter().for_each(|operand| note_reads(operand, read)),
    }
}

/// Notes the variables whose address is used for more than loading them.
fn note_escapes(expression: &Expression, escaped: &mut HashSet<usize>) {
    match &expression.form {
        Form::Load(address) if matches!(address.form, Form::Variable(_)) => {}
        Form::Variable(number) => drop(escaped.insert(*number)),
        _ => expression.operands().iter().for_each(|operand| note_escapes(operand, escaped)),
    }
}
