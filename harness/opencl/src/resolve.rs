//! Picks the overload that a call reaches.

use std::cmp::Ordering;

use crate::{Argument, Conversion, Rank, Type};

/// Why a call is an error. A number is a position among the candidates or the arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    NoMatch,
    /// The candidates that no other beats.
    Ambiguous(Vec<usize>),
    /// The only candidate takes this many arguments.
    Count(usize),
    /// The best or only candidate cannot take one of the arguments.
    Argument {
        candidate: usize,
        argument: usize,
    },
}

/// The position of the candidate that is best for some argument and worse for none.
pub fn resolve(candidates: &[impl AsRef<[Type]>], arguments: &[Argument]) -> Result<usize, Mismatch> {
    // A name with one declaration is called as in plain C, and its errors say which argument is wrong.
    let winner = if let [_] = candidates { 0 } else { best(candidates, arguments)? };
    let parameters = candidates[winner].as_ref();
    if parameters.len() != arguments.len() {
        return Err(Mismatch::Count(parameters.len()));
    }
    let is_wrong = |(argument, parameter)| !Conversion::of(argument, parameter).is_some_and(|own| own.is_allowed);
    match arguments.iter().zip(parameters).position(is_wrong) {
        Some(argument) => Err(Mismatch::Argument { candidate: winner, argument }),
        None => Ok(winner),
    }
}

fn best(candidates: &[impl AsRef<[Type]>], arguments: &[Argument]) -> Result<usize, Mismatch> {
    let sized = candidates.iter().map(AsRef::as_ref).enumerate().filter(|own| own.1.len() == arguments.len());
    let viable = sized.filter_map(|(index, parameters)| {
        let conversions = arguments.iter().zip(parameters).map(|(argument, own)| Conversion::of(argument, own));
        Some((index, conversions.collect::<Option<Vec<_>>>()?))
    });
    let viable: Vec<(usize, Vec<Conversion>)> = viable.collect();
    let leader = viable.iter().reduce(|leader, next| if beats(&next.1, &leader.1) { next } else { leader });
    let leader = leader.ok_or(Mismatch::NoMatch)?;
    if viable.iter().all(|other| other.0 == leader.0 || beats(&leader.1, &other.1)) {
        return Ok(leader.0);
    }
    let unbeaten = viable.iter().filter(|own| !viable.iter().any(|other| beats(&other.1, &own.1)));
    Err(Mismatch::Ambiguous(unbeaten.map(|own| own.0).collect()))
}

fn beats(one: &[Conversion], other: &[Conversion]) -> bool {
    let pairs = one.iter().zip(other);
    // Sparing an incompatible pointer outweighs everything else about a candidate.
    let is_bad = |conversion: &Conversion| conversion.rank == Rank::Incompatible;
    let mut errors = pairs.clone().map(|(one, other)| is_bad(one).cmp(&is_bad(other)));
    let mut orders = pairs.map(|(one, other)| one.compare(other));
    !errors.clone().any(Ordering::is_gt)
        && (errors.any(Ordering::is_lt) || orders.clone().any(Ordering::is_lt) && !orders.any(Ordering::is_gt))
}
