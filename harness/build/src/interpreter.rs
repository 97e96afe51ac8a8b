//! Finds the compiler commands in a shell command line, each with its directory and variables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use options::response::split_windows;
use runner::Invocation;

use crate::launcher::{implies_cc, strip_launcher};
use crate::program::{CompilerFamily, Program, classify_program, normalize_name};
use crate::shell::{Token, Word, classify_arguments, tokenize_posix};

/// How deep `sh -c` and launchers may nest.
const MAX_DEPTH: usize = 32;

pub struct CompilerCall {
    pub invocation: Invocation,
    pub family: CompilerFamily,
}

/// What a shell carries from one command to the next.
#[derive(Clone)]
struct ShellState {
    directory: PathBuf,
    variables: BTreeMap<String, String>,
}

struct Interpreter<'a> {
    /// The entry's `file`.
    source: Option<&'a str>,
    calls: Vec<CompilerCall>,
    /// The last program that was skipped although it is not known to be a tool.
    unknown_program: Option<String>,
}

/// The error completes "not compared, because ...".
pub fn find_compiler_calls(
    tokens: Vec<Token>,
    directory: PathBuf,
    source: Option<&str>,
) -> Result<Vec<CompilerCall>, String> {
    let mut interpreter = Interpreter { source, calls: Vec::new(), unknown_program: None };
    interpreter.run_list(tokens, ShellState { directory, variables: BTreeMap::new() }, 0)?;
    match interpreter.unknown_program.filter(|_| interpreter.calls.is_empty() && source.is_some_and(is_c_family_source))
    {
        Some(name) => Err(format!("its `file` is a source, but {name} is not a known compiler")),
        None => Ok(interpreter.calls),
    }
}

/// A command line that was written on Windows has backslashes that escape nothing.
pub fn tokenize(line: &str) -> Result<Vec<Token>, String> {
    if line.contains('\\') || line.contains(".exe") {
        let words = split_windows(line).concat();
        let is_windows = |word: &String| {
            word.to_lowercase().ends_with(".exe") || word.get(1..3) == Some(":\\") || normalize_name(word) == "cl"
        };
        let is_program = |word: &&String| !word.starts_with('-') && !crate::launcher::is_compiler_cache(word);
        if words.iter().find(is_program).is_some_and(is_windows) {
            return Ok(classify_arguments(words));
        }
    }
    Ok(tokenize_posix(line)?)
}

impl Interpreter<'_> {
    fn run_list(&mut self, tokens: Vec<Token>, mut state: ShellState, depth: usize) -> Result<(), String> {
        let (mut words, mut outer_states) = (Vec::new(), Vec::new());
        // The number of open subshells at the `||` whose right side is being skipped.
        let mut fallback_depth = None;
        let mut tokens = tokens.into_iter().chain([Token::Separator]);
        while let Some(token) = tokens.next() {
            match token {
                Token::Word(word) => words.push(word),
                Token::Redirection => drop(tokens.next()),
                _ => {
                    if fallback_depth.is_none() {
                        self.run_command(&words, &mut state, depth)?;
                    }
                    let has_run = !std::mem::take(&mut words).is_empty();
                    match token {
                        Token::Fallback => fallback_depth = fallback_depth.or(Some(outer_states.len())),
                        Token::SubshellStart if has_run => return Err("an unquoted `(` is in its arguments".into()),
                        Token::SubshellStart => outer_states.push(state.clone()),
                        Token::SubshellEnd => {
                            state = outer_states.pop().ok_or("an unquoted `)` is in its arguments")?
                        }
                        _ => fallback_depth = fallback_depth.filter(|depth| outer_states.len() > *depth),
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs a simple command. Only the shell's builtins change `state`.
    fn run_command(&mut self, words: &[Word], state: &mut ShellState, depth: usize) -> Result<(), String> {
        match words.first().map(|word| word.text.as_str()) {
            Some("cd" | "pushd") => {
                let operands: Vec<_> =
                    words[1..].iter().filter(|word| !["/D", "/d", "--"].contains(&&*word.text)).collect();
                let [directory] = operands[..] else { return Err("its `cd` does not name one directory".into()) };
                state.directory.push(get_literal(directory)?);
            }
            Some("export") => drop(state.assign_variables(&words[1..])?),
            Some("unset") => words[1..].iter().for_each(|name| drop(state.variables.remove(&name.text))),
            Some(builtin @ ("." | "source" | "eval" | "popd")) => {
                return Err(format!("it uses the shell's `{builtin}`"));
            }
            _ => self.run_program(words, state.clone(), depth)?,
        }
        Ok(())
    }

    fn run_program(&mut self, words: &[Word], mut state: ShellState, depth: usize) -> Result<(), String> {
        if depth > MAX_DEPTH {
            return Err(format!("its shells and launchers nest past {MAX_DEPTH} levels"));
        }
        let words = state.assign_variables(words)?;
        let Some((program, operands)) = words.split_first() else { return Ok(()) };
        let name = normalize_name(get_literal(program)?);
        if program.text.contains(|character: char| character.is_whitespace() && !character.is_ascii()) {
            return Err("its program name has a space that is not ASCII, such as a no-break space".into());
        }
        let texts: Vec<_> = operands.iter().map(|word| word.text.as_str()).collect();
        let find_after =
            |flag: fn(&str) -> bool| texts.iter().position(|text| flag(text)).map(|index| &operands[index + 1..]);
        match (name.as_str(), texts.as_slice()) {
            ("sh" | "bash" | "dash" | "zsh" | "ksh", [flags, ..]) if flags.starts_with('-') => {
                let script = find_after(|flag| flag.starts_with('-') && !flag.starts_with("--") && flag.ends_with('c'));
                let Some([script, ..]) = script else { return self.run_unknown(words, state) };
                self.run_list(tokenize_posix(get_literal(script)?)?, state, depth + 1)
            }
            ("cmd", ["/C" | "/c", script]) => {
                self.run_list(classify_arguments(split_windows(script).concat()), state, depth + 1)
            }
            ("cmd", ["/C" | "/c", ..]) => self.run_program(&operands[1..], state, depth + 1),
            ("env", _) => self.run_env(operands, state, depth),
            ("cmake", ["-E", "env", ..]) => self.run_env(&operands[2..], state, depth),
            ("cmake", ["-E", "chdir", directory, ..]) => {
                state.directory.push(directory);
                self.run_program(&operands[3..], state, depth + 1)
            }
            ("cmake", ["-E", "__run_co_compile", ..]) => {
                self.run_program(find_after(|flag| flag == "--").unwrap_or_default(), state, depth + 1)
            }
            ("zig", ["cc" | "c++" | "clang", ..]) => self.run_program(operands, state, depth + 1),
            (_, [first, ..]) if implies_cc(&name) && first.starts_with('-') => {
                self.add_call(CompilerFamily::Unspecified, Vec::new(), operands, state)
            }
            _ => match (strip_launcher(words), classify_program(&program.text)) {
                (Some(command), _) => self.run_program(command, state, depth + 1),
                (None, Program::Compiler { family, implied_args }) => {
                    self.add_call(family, implied_args, operands, state)
                }
                (None, Program::Unsupported(reason)) => Err(reason),
                (None, Program::Tool) => Ok(()),
                (None, Program::Unknown) => self.run_unknown(words, state),
            },
        }
    }

    fn run_env(&mut self, mut operands: &[Word], mut state: ShellState, depth: usize) -> Result<(), String> {
        while let Some((option, rest)) = operands.split_first().filter(|(option, _)| option.text.starts_with('-')) {
            operands = rest;
            let (name, value) = match (option.text.as_str(), rest) {
                (name @ ("-u" | "-C"), [value, after @ ..]) => {
                    operands = after;
                    (name, get_literal(value)?)
                }
                (text, _) => text.split_once('=').unwrap_or((text, "")),
            };
            match name {
                "-u" | "--unset" => drop(state.variables.remove(value)),
                "-C" | "--chdir" => state.directory.push(value),
                "-" | "-i" | "--ignore-environment" => state.variables.clear(),
                "--" => {}
                _ => return Err(format!("it uses `env {name}`")),
            }
        }
        let command = state.assign_variables(operands)?;
        self.run_program(
            command.strip_prefix(&[Word { text: "--".into(), needs_expansion: false }]).unwrap_or(command),
            state,
            depth + 1,
        )
    }

    /// A program with an unknown name is a compiler wrapper if it is given `-c` and the entry's source.
    fn run_unknown(&mut self, words: &[Word], state: ShellState) -> Result<(), String> {
        let (name, operands) = (normalize_name(&words[0].text), &words[1..]);
        let has_flag = |words: &[Word], flags: &[&str]| words.iter().any(|word| flags.contains(&word.text.as_str()));
        let is_compiler = |index: &usize| {
            let is_option_value = *index > 0 && ["-o", "-x", "-I", "-L"].contains(&operands[index - 1].text.as_str());
            let text = &operands[*index].text;
            !text.starts_with('-') && !is_option_value && matches!(classify_program(text), Program::Compiler { .. })
        };
        if let Some(index) =
            (0..operands.len()).find(is_compiler).filter(|index| has_flag(&operands[*index..], &["-c", "/c", "-o"]))
        {
            return Err(format!(
                "it runs {} through {name}, which is not a known launcher",
                normalize_name(&operands[index].text)
            ));
        }
        let source = self.source.filter(|source| is_c_family_source(source));
        let names_source = source.is_some_and(|source| {
            operands.iter().any(|word| word.text.rsplit(['/', '\\']).next() == source.rsplit(['/', '\\']).next())
        });
        let is_interpreter = ["sh", "bash", "perl", "node"].contains(&name.as_str()) || name.starts_with("python");
        match (names_source, has_flag(operands, &["-c", "/c"]), is_interpreter) {
            (true, true, false) => self.add_call(CompilerFamily::Unspecified, Vec::new(), operands, state),
            (true, ..) => Err(format!("it gives its source to {name}, which is not a known compiler")),
            (false, true, false) if operands.iter().any(|word| is_c_family_source(&word.text)) => {
                self.add_call(CompilerFamily::Unspecified, Vec::new(), operands, state)
            }
            (false, ..) if has_flag(operands, &["-o"]) && operands.iter().any(|word| word.text.ends_with(".o")) => {
                Err(format!("it gives object files to {name}, which is not a known compiler"))
            }
            (false, ..) => {
                self.unknown_program = Some(name);
                Ok(())
            }
        }
    }

    fn add_call(
        &mut self,
        family: CompilerFamily,
        mut args: Vec<String>,
        operands: &[Word],
        state: ShellState,
    ) -> Result<(), String> {
        for word in operands {
            args.push(get_literal(word)?.to_owned());
        }
        let invocation = Invocation {
            variables: state.variables.into_iter().collect(),
            ..Invocation::new(args).in_directory(state.directory)
        };
        self.calls.push(CompilerCall { invocation, family });
        Ok(())
    }
}

impl ShellState {
    /// Applies the leading `NAME=value` words, and returns the rest.
    fn assign_variables<'a>(&mut self, mut words: &'a [Word]) -> Result<&'a [Word], String> {
        let is_name =
            |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        while let Some((name, value)) =
            words.first().and_then(|word| word.text.split_once('=')).filter(|(name, _)| is_name(name))
        {
            if !crate::hazards::is_withheld_variable(name) {
                get_literal(&words[0])?;
                self.variables.insert(name.to_owned(), value.to_owned());
            }
            words = &words[1..];
        }
        Ok(words)
    }
}

fn get_literal(word: &Word) -> Result<&str, String> {
    if word.needs_expansion {
        Err("its command needs a shell to expand a variable, a command or a glob".into())
    } else {
        Ok(&word.text)
    }
}

pub fn is_c_family_source(path: &str) -> bool {
    const EXTENSIONS: &str = "c cc cpp cxx c++ C m mm cu hip cl S s i ii cppm ixx";
    path.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.split(' ').any(|known| known == extension))
}
