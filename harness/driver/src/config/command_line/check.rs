//! Parses arguments, and reports those that clang does not take.

use options::{
    Arg, Args, Diagnostics, Opt as O, OptionScope, Property, Visibility, Warning, exact_option, nearest_option,
};

use super::expand::END_OF_LINE;
use super::program::Mode;
use super::token::{ArgSource, Token};

/// Numbers the arguments of one run, wherever they come from, and keeps them for `explain`.
pub struct Parser {
    pub mode: Mode,
    pub release: release::Release,
    pub numbered: Vec<Arg>,
    /// The source of each of `numbered`.
    pub sources: Vec<ArgSource>,
}

/// Arguments that have been parsed, and not yet checked.
pub struct Unchecked<'a> {
    pub args: Vec<Arg>,
    missing: Option<options::Missing>,
    arguments: &'a [Token],
    scope: OptionScope,
}

/// Removes the tokens of the arguments at the indices `omitted`, and returns the argument count before the removal.
pub fn remove_args(arguments: &mut Vec<Token>, scope: OptionScope, omitted: &[usize]) -> usize {
    let (mut kept, mut arg_count) = (Vec::new(), 0);
    for line in arguments.split_inclusive(|argument| argument.text == END_OF_LINE) {
        let (line, terminator) = line.split_at(line.len() - usize::from(line[line.len() - 1].text == END_OF_LINE));
        let starts = options::parse(line, scope, 0).starts;
        for (index, &start) in starts.iter().enumerate().filter(|(index, _)| !omitted.contains(&(arg_count + index))) {
            kept.extend_from_slice(&line[start..starts.get(index + 1).copied().unwrap_or(line.len())]);
        }
        kept.extend_from_slice(terminator);
        arg_count += starts.len();
    }
    *arguments = kept;
    arg_count
}

impl Parser {
    pub fn split<'a>(&mut self, arguments: &'a [Token], visibility: Visibility) -> Unchecked<'a> {
        let scope = visibility.in_release(self.release);
        let (start, mut missing) = (self.numbered.len(), None);
        for line in arguments.split(|argument| argument.text == END_OF_LINE) {
            let parsed = options::parse(line, scope, self.numbered.len() as u32);
            self.numbered.extend(parsed.args);
            self.sources.extend(parsed.starts.iter().map(|&start| line[start].source.clone()));
            missing = missing.or(parsed.missing);
        }
        Unchecked { args: self.numbered[start..].to_vec(), missing, arguments, scope }
    }

    pub fn parse(&mut self, arguments: &[Token], visibility: Visibility, diagnostics: &Diagnostics) -> Vec<Arg> {
        let unchecked = self.split(arguments, visibility);
        unchecked.check(self.mode, diagnostics);
        unchecked.args
    }
}

impl Unchecked<'_> {
    /// Returns whether clang accepts them.
    pub fn check(&self, mode: Mode, diagnostics: &Diagnostics) -> bool {
        let errors = diagnostics.error_count();
        if let Some(options::Missing { argument, count }) = &self.missing {
            let plural = if *count == 1 { "" } else { "s" };
            diagnostics.error(format!("argument to '{argument}' is missing (expected {count} value{plural})"));
        }
        for arg in &self.args {
            if arg.opt().has(Property::Unsupported) {
                diagnostics.error(format!("unsupported option '{arg}'"));
            } else if arg.opt() == O::mcpu_EQ && arg.has_value("") {
                let text = format!("joined argument expects additional value: '{arg}'");
                diagnostics.warn(Warning::UnusedCommandLineArgument, text);
            }
        }
        for arg in self.args.iter().filter(|arg| arg.opt() == O::UNKNOWN) {
            report_unknown(arg.value(), self.scope, mode, diagnostics);
        }
        let is_accepted = diagnostics.error_count() == errors;
        let mut arguments = self.arguments.iter().map(|argument| &argument.text);
        for arg in self.args.iter().filter(|arg| arg.opt_as_written() == O::o) {
            let joined = arguments
                .find(|argument| *argument == "-o" || argument.strip_prefix("-o") == Some(arg.value()))
                .filter(|argument| argument.strip_prefix("-o") == Some(arg.value()));
            if let Some(meant) = joined.and_then(|argument| exact_option(&format!("-{argument}"), self.scope)) {
                diagnostics.warn(
                    Warning::UnknownArgument,
                    format!("joined argument treated as '{arg}'; did you mean '{meant}'?"),
                );
            }
        }
        is_accepted
    }
}

fn report_unknown(argument: &str, scope: OptionScope, mode: Mode, diagnostics: &Diagnostics) {
    let nearest = nearest_option(argument, scope);
    let cc1_scope = Visibility::Cc1.in_release(scope.release);
    if mode == Mode::Cl {
        let text = match nearest {
            Some(meant) => format!("unknown argument ignored in clang-cl '{argument}'; did you mean '{meant}'?"),
            None => format!("unknown argument ignored in clang-cl: '{argument}'"),
        };
        return diagnostics.warn(Warning::UnknownArgument, text);
    }
    diagnostics.error(match nearest.or_else(|| Some(format!("-Xclang {}", exact_option(argument, cc1_scope)?))) {
        Some(meant) => format!("unknown argument '{argument}'; did you mean '{meant}'?"),
        None => format!("unknown argument: '{argument}'"),
    });
}

/// The argument that disables color, as opposed to leaving it to the terminal.
pub fn get_color_disabling_arg(args: &Args) -> Option<&Arg> {
    get_last_color_arg(args).filter(|arg| arg.is(O::fno_color_diagnostics) || arg.value() == "never")
}

/// The argument that turns color on.
pub fn get_color_enabling_arg(args: &Args) -> Option<&Arg> {
    get_last_color_arg(args).filter(|arg| arg.is(O::fcolor_diagnostics) || arg.value() == "always")
}

fn get_last_color_arg(args: &Args) -> Option<&Arg> {
    let mut flags = args.peek_all([O::fcolor_diagnostics, O::fno_color_diagnostics, O::fdiagnostics_color_EQ]);
    flags.rfind(|arg| !arg.is(O::fdiagnostics_color_EQ) || matches!(arg.value(), "always" | "never" | "auto"))
}
