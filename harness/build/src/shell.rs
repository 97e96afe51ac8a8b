//! Splits a command line into simple commands, as a POSIX shell or `cmd.exe` would. Nothing is expanded or run.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Word(Word),
    /// `&&`, `;`, `&`, `|` or a line break.
    Separator,
    /// `||`: the next command runs only if the build is already failing.
    Fallback,
    /// The next word is the file or descriptor of a redirection.
    Redirection,
    SubshellStart,
    SubshellEnd,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    /// Its value depends on a variable, a command substitution or a glob.
    pub needs_expansion: bool,
}

const UNCLOSED_QUOTE: &str = "a quote in its command is never closed";

/// Tokens from arguments that are already split, among which an operator stands alone.
pub fn classify_arguments(arguments: impl IntoIterator<Item = String>) -> Vec<Token> {
    let classify = |text: String| match text.as_str() {
        "&&" | ";" | "|" => vec![Token::Separator],
        "||" => vec![Token::Fallback],
        ">" | ">>" | "2>" | "<" => vec![Token::Redirection],
        "2>&1" => Vec::new(),
        _ => vec![Token::Word(Word { text, needs_expansion: false })],
    };
    arguments.into_iter().flat_map(classify).collect()
}

pub fn tokenize_posix(line: &str) -> Result<Vec<Token>, &'static str> {
    let (mut tokens, mut characters) = (Vec::new(), line.chars().peekable());
    while let Some(&character) = characters.peek() {
        if !is_delimiter(character) && character != '#' {
            let Some(word) = read_word(&mut characters)? else { continue };
            let is_descriptor = word.text.len() == 1 && word.text.starts_with(|digit: char| digit.is_ascii_digit());
            if !(is_descriptor && matches!(characters.peek(), Some('<' | '>'))) {
                tokens.push(Token::Word(word));
            }
            continue;
        }
        characters.next();
        match character {
            '#' => while characters.next_if(|next| *next != '\n').is_some() {},
            '|' if characters.next_if_eq(&'|').is_some() => tokens.push(Token::Fallback),
            '&' | ';' | '|' | '\n' => tokens.push(Token::Separator),
            '(' => tokens.push(Token::SubshellStart),
            ')' => tokens.push(Token::SubshellEnd),
            '<' if characters.peek() == Some(&'<') => return Err("its command has a here-document"),
            '<' | '>' => {
                characters.next_if(|next| matches!(next, '>' | '&' | '|'));
                tokens.push(Token::Redirection);
            }
            _ => {}
        }
    }
    Ok(tokens)
}

fn is_delimiter(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n' | '&' | ';' | '|' | '(' | ')' | '<' | '>')
}

/// `None` if there was only a line continuation.
fn read_word(characters: &mut Peekable<Chars>) -> Result<Option<Word>, &'static str> {
    let (mut word, mut is_quoted, mut has_quotes) = (Word::default(), false, false);
    while let Some(character) = characters.next_if(|next| is_quoted || !is_delimiter(*next)) {
        match character {
            '"' => (is_quoted, has_quotes) = (!is_quoted, true),
            '\'' if !is_quoted => {
                word.text.extend(std::iter::from_fn(|| characters.next_if(|next| *next != '\'')));
                characters.next().ok_or(UNCLOSED_QUOTE)?;
                has_quotes = true;
            }
            '\\' => match characters.next() {
                Some('\n') => {}
                Some(next) if is_quoted && !"\"\\$`".contains(next) => word.text.extend(['\\', next]),
                next => word.text.push(next.unwrap_or('\\')),
            },
            '`' | '$' if character == '`' || characters.peek().is_some_and(|next| starts_expansion(*next)) => {
                word.needs_expansion = true;
                word.text.push(character);
                copy_substitution(character, characters, &mut word.text);
            }
            _ => {
                // A pattern in an option, as in `-fsanitize-coverage=*`, matches no file and so stays as it is.
                let is_glob = matches!(character, '*' | '?') && !word.text.starts_with('-') && !word.text.contains('=');
                let is_home = character == '~' && word.text.is_empty();
                word.needs_expansion |= !is_quoted && (is_glob || is_home);
                word.text.push(character);
            }
        }
    }
    if is_quoted { Err(UNCLOSED_QUOTE) } else { Ok((has_quotes || !word.text.is_empty()).then_some(word)) }
}

fn starts_expansion(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_({@*$?".contains(character)
}

/// Copies the rest of `$(...)` or of a backquoted command, whose delimiters do not end the word.
fn copy_substitution(start: char, characters: &mut Peekable<Chars>, text: &mut String) {
    let mut depth = 0;
    if start == '$' && characters.peek() != Some(&'(') {
        return;
    }
    for character in characters {
        text.push(character);
        depth += i32::from(character == '(') - i32::from(character == ')');
        if if start == '`' { character == '`' } else { depth == 0 } {
            return;
        }
    }
}
