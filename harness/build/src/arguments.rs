//! Parses a command's arguments with the driver's option table.

use std::ops::Range;

use options::{Arg, Opt, Visibility, parse_one};
use plan::Origin;

pub fn is_cl(args: &[String]) -> bool {
    args.iter().rev().find_map(|arg| arg.strip_prefix("--driver-mode=")) == Some("cl")
}

/// Each option with its values, and its range in `args`. An option whose value is missing counts as unknown.
pub fn parse_each(args: &[String]) -> Vec<(Arg, Range<usize>)> {
    let visibility = if is_cl(args) { Visibility::Cl } else { Visibility::Clang };
    let (mut parsed, mut start) = (Vec::new(), 0);
    while let Some(first) = args.get(start) {
        let unknown = |_| (Arg::new(Opt::UNKNOWN, [first], Origin::Printed), 1);
        let (arg, length) = parse_one(&args[start..], visibility.into(), Origin::Printed).unwrap_or_else(unknown);
        parsed.push((arg, start..start + length));
        start += length;
    }
    parsed
}

/// Adds `flags` after the last option, which is before a `--` or clang-cl's `/link`.
pub fn add_flags(args: &[String], flags: &[String]) -> Vec<String> {
    let takes_the_rest = parse_each(args).into_iter().find(|(arg, _)| arg.is([Opt::_DASH_DASH, Opt::_SLASH_link]));
    let (options, rest) = args.split_at(takes_the_rest.map_or(args.len(), |(_, range)| range.start));
    [options, flags, rest].concat()
}
