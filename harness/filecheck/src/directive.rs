//! Reads a check file into its list of directives.

use std::collections::BTreeSet;

use crate::lint::{self, Lint};
use crate::pattern::{Parser, Pattern, PatternKind};
use crate::scan::{Prefixes, Suffix, is_word_byte, take_directive};
use crate::source::{Cursor, Diagnostic, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain {
        count: u32,
    },
    Next,
    Same,
    Empty,
    Label,
    Dag,
    Not,
    /// Stands for the end of the input, after the last `-DAG` and `-NOT` directives.
    End,
}

pub struct Directive<'a> {
    pub kind: Kind,
    pub literal: bool,
    pub prefix: &'a str,
    pub pattern: Pattern<'a>,
    pub source: &'a Source,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Line(usize),
    /// Which `--implicit-check-not`, from one.
    Implicit(usize),
    /// The end of the input, which takes the line of the last directive.
    End(usize),
}

pub struct CheckFile<'a> {
    pub directives: Vec<Directive<'a>>,
    /// They precede the directives that lead up to each positive one.
    pub implicit: Vec<Directive<'a>>,
}

pub enum ReadError<'a> {
    Invalid(&'a Source, Diagnostic),
    UnusedPrefixes(Vec<&'a str>),
}

impl Kind {
    pub fn is_positive(self) -> bool {
        !matches!(self, Kind::Dag | Kind::Not)
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Kind::Plain { count: 1 } | Kind::End => "",
            Kind::Plain { .. } => "-COUNT",
            Kind::Next => "-NEXT",
            Kind::Same => "-SAME",
            Kind::Empty => "-EMPTY",
            Kind::Label => "-LABEL",
            Kind::Dag => "-DAG",
            Kind::Not => "-NOT",
        }
    }
}

impl Directive<'_> {
    pub fn description(&self) -> String {
        match self.kind {
            Kind::End => "implicit EOF".into(),
            kind => format!("{}{}{}", self.prefix, kind.suffix(), if self.literal { "{LITERAL}" } else { "" }),
        }
    }
}

const IMPLICIT_OPENER: &[u8] = b"-implicit-check-not='";

/// The text in which diagnostics show a pattern given by `--implicit-check-not`.
pub fn create_implicit_source(pattern: &[u8]) -> Source {
    Source::new("command line", [IMPLICIT_OPENER, pattern, b"'"].concat())
}

impl<'a> CheckFile<'a> {
    pub fn read(source: &'a Source, implicit: &'a [Source], parser: &mut Parser<'a>) -> Result<Self, ReadError<'a>> {
        let options = parser.options;
        let mut file = CheckFile { directives: Vec::new(), implicit: Vec::new() };
        for (number, source) in (1..).zip(implicit) {
            let (text, prefix) = (source.cursor(IMPLICIT_OPENER.len()..source.text.len() - 1), "IMPLICIT-CHECK");
            let pattern = parser
                .parse(text, PatternKind::Excluded, prefix, None)
                .map_err(|diagnostic| ReadError::Invalid(source, diagnostic))?;
            let origin = Origin::Implicit(number);
            file.implicit.push(Directive { kind: Kind::Not, literal: false, prefix, pattern, source, origin });
        }
        file.scan(source, parser).map_err(|diagnostic| ReadError::Invalid(source, diagnostic))?;

        let mut unused: BTreeSet<_> = options.check_prefixes.iter().map(String::as_str).collect();
        unused.retain(|prefix| !file.directives.iter().any(|directive| directive.prefix == *prefix));
        let is_mistake = file.directives.is_empty() || (!unused.is_empty() && !options.allow_unused_prefixes);
        if is_mistake && (implicit.is_empty() || !options.has_default_prefix) {
            return Err(ReadError::UnusedPrefixes(unused.into_iter().collect()));
        }
        if !implicit.is_empty() || file.directives.last().is_some_and(|last| !last.kind.is_positive()) {
            file.add_end(source);
        }
        Ok(file)
    }

    fn add_end(&mut self, source: &'a Source) {
        let last_line = match self.directives.last().map(|last| last.origin) {
            Some(Origin::Line(line)) => line,
            _ => 1,
        };
        let end = self.directives.last().map_or(0, |last| source.find_line_around(last.pattern.text.at).end);
        let (pattern, origin) = (Pattern::empty(source.cursor(end..end)), Origin::End(last_line));
        self.directives.push(Directive { kind: Kind::End, literal: false, prefix: "", pattern, source, origin });
    }

    fn scan(&mut self, source: &'a Source, parser: &mut Parser<'a>) -> Result<(), Diagnostic> {
        let (options, text) = (parser.options, &source.text);
        let mut prefixes = Prefixes::new(text, options.check_prefixes.iter().chain(&options.comment_prefixes));
        let (mut from, mut line, mut counted, mut has_positive) = (0, 1, 0, false);
        while let Some((at, prefix)) = prefixes.find(from) {
            line += memchr::memchr_iter(b'\n', &text[counted..at]).count();
            counted = at;
            let start = source.cursor(at..text.len());
            let mut rest = start;
            let starts_word = at == from || !is_word_byte(text[at - 1]);
            if starts_word && options.comment_prefixes.iter().any(|comment| comment == prefix) {
                if text.get(at + prefix.len()) == Some(&b':') {
                    from = at + take_line(&mut rest).rest.len();
                    continue;
                }
            } else if starts_word {
                if let Some(Suffix { kind, literal }) = take_directive(&mut rest, prefix)? {
                    if !(options.strict_whitespace && options.match_full_lines) {
                        rest.skip_blanks();
                    }
                    let pattern =
                        parser.parse(take_line(&mut rest), pattern_kind(kind, literal), prefix, Some(line))?;
                    let directive = Directive { kind, literal, prefix, pattern, source, origin: Origin::Line(line) };
                    check_placement(&directive, has_positive).map_err(|message| start.diagnostic(message))?;
                    has_positive |= kind.is_positive();
                    self.directives.push(directive);
                    from = rest.at;
                    continue;
                }
                let lint = lint::lint_near_directive(source, at, prefix);
                parser.lints.extend(lint.map(|message| Lint { line: Some(line), message }));
            }
            from = at + text[at..].iter().take_while(|byte| is_word_byte(**byte)).count();
        }
        Ok(())
    }
}

fn take_line<'a>(cursor: &mut Cursor<'a>) -> Cursor<'a> {
    cursor.take(memchr::memchr2(b'\n', b'\r', cursor.rest).unwrap_or(usize::MAX))
}

fn pattern_kind(kind: Kind, literal: bool) -> PatternKind {
    match kind {
        Kind::Empty => PatternKind::EmptyLine,
        _ if literal => PatternKind::Literal,
        Kind::Not => PatternKind::Excluded,
        _ => PatternKind::Expected,
    }
}

fn check_placement(directive: &Directive, has_positive: bool) -> Result<(), String> {
    let (prefix, suffix) = (directive.prefix, directive.kind.suffix());
    match directive.kind {
        Kind::Label if directive.pattern.has_variables() => {
            Err(format!("found '{prefix}-LABEL:' with variable definition or use"))
        }
        Kind::Next | Kind::Same | Kind::Empty if !has_positive => {
            Err(format!("found '{prefix}{suffix}' without previous '{prefix}: line"))
        }
        _ => Ok(()),
    }
}
