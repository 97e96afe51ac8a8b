//! Splits arguments into arguments.

use plan::Origin;

use crate::generated::rows::BY_NAME;
use crate::{Arg, Kind, Opt, OptionScope};

pub struct Parsed {
    pub args: Vec<Arg>,
    /// For each of `args`, the index of the input string that starts it.
    pub starts: Vec<usize>,
    /// The option at which the arguments ran out, if they did.
    pub missing: Option<Missing>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Missing {
    pub argument: String,
    /// How many values the option takes.
    pub count: usize,
}

/// Parses `arguments`, numbering the arguments' origins from `first_number`.
pub fn parse(arguments: &[impl AsRef<str>], scope: impl Into<OptionScope>, first_number: u32) -> Parsed {
    let scope = scope.into();
    let (mut args, mut starts) = (Vec::with_capacity(arguments.len()), Vec::with_capacity(arguments.len()));
    let mut rest = arguments;
    while let Some(argument) = rest.first() {
        if argument.as_ref().is_empty() {
            rest = &rest[1..];
            continue;
        }
        match parse_one(rest, scope, Origin::Argument(first_number + args.len() as u32)) {
            Ok((arg, used)) => {
                args.push(arg);
                starts.push(arguments.len() - rest.len());
                rest = &rest[used..];
            }
            Err(missing) => return Parsed { args, starts, missing: Some(missing) },
        }
    }
    Parsed { args, starts, missing: None }
}

/// Parses the argument at the start of `arguments`, and returns how many arguments it took.
pub fn parse_one(arguments: &[impl AsRef<str>], scope: OptionScope, origin: Origin) -> Result<(Arg, usize), Missing> {
    let argument = arguments.first().map_or("", AsRef::as_ref);
    let following = arguments.get(1..).unwrap_or_default();
    for (opt, length) in candidates(argument, scope) {
        let joined = &argument[length..];
        let local = || vec![joined.to_owned()];
        let (mut values, count) = match (opt.kind(), joined.is_empty()) {
            (Kind::Flag, true) => (Vec::new(), 0),
            (Kind::Joined, _) | (Kind::JoinedOrSeparate, false) => (local(), 0),
            (Kind::CommaJoined, _) => (joined.split(',').filter(|v| !v.is_empty()).map(str::to_owned).collect(), 0),
            (Kind::Separate | Kind::JoinedOrSeparate, true) => (Vec::new(), 1),
            (Kind::MultiArg(count), true) => (Vec::new(), count.into()),
            (Kind::JoinedAndSeparate, _) => (local(), 1),
            (Kind::RemainingArgs | Kind::RemainingArgsJoined, true) => (Vec::new(), following.len()),
            (Kind::RemainingArgsJoined, false) => (local(), following.len()),
            _ => continue,
        };
        let separate = following.get(..count).ok_or_else(|| Missing { argument: argument.to_owned(), count })?;
        values.extend(separate.iter().map(|value| value.as_ref().to_owned()));
        return Ok((Arg::as_written(opt, prefix_of(argument), values, origin), 1 + count));
    }
    let opt = if argument.starts_with('-') && argument != "-" { Opt::UNKNOWN } else { Opt::INPUT };
    Ok((Arg::new(opt, [argument], origin), 1))
}

fn prefix_of(argument: &str) -> &'static str {
    ["--", "-", "/"].into_iter().find(|prefix| argument.starts_with(prefix)).unwrap_or_default()
}

/// The options whose spelling starts `argument`, longest first, each with the length of that spelling.
pub(crate) fn candidates(argument: &str, scope: OptionScope) -> impl Iterator<Item = (Opt, usize)> {
    let prefix = prefix_of(argument);
    let mut rest = (!prefix.is_empty()).then(|| &argument.as_bytes()[prefix.len()..]);
    let same_name = std::iter::from_fn(move || {
        loop {
            let text = rest?;
            let end = BY_NAME.partition_point(|opt| opt.name_bytes() <= text);
            let name = BY_NAME[..end].last()?.name_bytes();
            let shared = name.iter().zip(text).take_while(|(ours, theirs)| ours == theirs).count();
            if shared == name.len() {
                rest = shared.checked_sub(1).map(|shorter| &text[..shorter]);
                let count = BY_NAME[..end].iter().rev().take_while(|opt| opt.name_bytes() == name).count();
                return Some(&BY_NAME[end - count..end]);
            }
            rest = Some(&text[..shared]);
        }
    });
    same_name
        .flatten()
        .filter(move |opt| opt.is_visible(scope) && opt.prefixes().contains(&prefix))
        .map(move |&opt| (opt, prefix.len() + opt.name_bytes().len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Visibility;

    #[test]
    fn release_selects_visible_options() {
        let parse_in = |release| parse(&["-fstrict-bool"], Visibility::Clang.in_release(release), 0).args[0].opt();
        assert_eq!(release::Release::ALL.map(parse_in), [Opt::UNKNOWN, Opt::fstrict_bool]);
    }

    fn check(line: &str, visibility: Visibility, expected: &[(Opt, &[&str])]) {
        let parsed = parse(&line.split(' ').collect::<Vec<_>>(), visibility, 0);
        let found: Vec<_> = parsed.args.iter().map(|arg| (arg.opt(), arg.values().to_vec())).collect();
        let expected: Vec<(Opt, Vec<String>)> =
            expected.iter().map(|(opt, values)| (*opt, values.iter().map(|&value| value.into()).collect())).collect();
        assert_eq!(found, expected, "{line}");
    }

    #[test]
    fn each_kind_takes_its_values() {
        check("-I a -Ib", Visibility::Clang, &[(Opt::I, &["a"]), (Opt::I, &["b"])]);
        check("-Wl,a,,b", Visibility::Clang, &[(Opt::Wl_COMMA, &["a", "b"])]);
        check("-Xarch_arm -O2", Visibility::Clang, &[(Opt::Xarch__, &["arm", "-O2"])]);
        check("-sectalign a b c", Visibility::Clang, &[(Opt::sectalign, &["a", "b", "c"])]);
        check("-- -c x", Visibility::Clang, &[(Opt::_DASH_DASH, &["-c", "x"])]);
    }

    #[test]
    fn the_longest_name_that_fits_wins() {
        check("-Wall -Wallx", Visibility::Clang, &[(Opt::Wall, &[]), (Opt::W_Joined, &["allx"])]);
    }

    #[test]
    fn an_alias_becomes_its_option() {
        check("-O --output x", Visibility::Clang, &[(Opt::O, &["1"]), (Opt::o, &["x"])]);
    }

    #[test]
    fn the_mode_decides_what_is_an_option() {
        check("/c -zzé", Visibility::Cl, &[(Opt::c, &[]), (Opt::UNKNOWN, &["-zzé"])]);
        check("/c -", Visibility::Clang, &[(Opt::INPUT, &["/c"]), (Opt::INPUT, &["-"])]);
    }

    #[test]
    fn a_missing_value_names_its_option() {
        let missing = parse(&["-c", "-sectalign", "a"], Visibility::Clang, 0).missing;
        assert_eq!(missing, Some(Missing { argument: "-sectalign".into(), count: 3 }));
    }
}
