//! From the arguments that the driver was started with to its list of arguments.

mod check;
mod config;
mod environment;
mod expand;
mod host_view;
mod logs;
mod program;
mod token;
mod translate;

pub use check::{get_color_disabling_arg, get_color_enabling_arg};
pub use config::Configuration;
pub use expand::{ExpandError, expand_response_files, expand_to_tokens};
use host::Host;
pub use host_view::HostView;
pub use logs::Logs;
use options::{Arg, Args, Diagnostics, Opt as O, Visibility};
use program::get_mode_as_written;
pub use program::{Installation, Mode, ProgramName};
pub use token::ArgSource;
use token::Token;
pub use translate::translate;
use triple::{Arch, Triple};

use crate::config::profile::Profile;

pub struct CommandLine {
    pub mode: Mode,
    pub installation: Installation,
    pub configuration: Configuration,
    /// The arguments of configuration files, then the user's.
    pub args: Args,
    /// The arguments as clang reads them to set up its own diagnostics.
    pub styling: Args,
    /// Every argument, at the position that its origin names.
    pub numbered: Vec<Arg>,
    /// The source of each of `numbered`.
    pub sources: Vec<ArgSource>,
    /// After an error here, clang goes on to find other errors, but shows no jobs.
    pub rejected: bool,
}

impl CommandLine {
    /// `arguments` starts with the program, and its response files have been expanded. The arguments at the indices
    /// `omitted` of `numbered` are left out.
    pub fn read(
        mut arguments: Vec<Token>,
        omitted: &[usize],
        host: &dyn Host,
        profile: &Profile,
    ) -> (Self, Diagnostics) {
        let started_as = if arguments.is_empty() { "refcc".to_owned() } else { arguments.remove(0).text };
        let program = program::get_program_name(&started_as, profile);
        let name = ProgramName::parse(program, profile);
        let release = profile.behaviors().release();
        let canonical = arguments
            .iter()
            .map(|argument| &argument.text)
            .rfind(|argument| matches!(argument.as_str(), "-canonical-prefixes" | "-no-canonical-prefixes"));
        let installation =
            Installation::locate(program, canonical.is_none_or(|argument| !argument.starts_with("-no")), host, profile);

        let mut diagnostics = Diagnostics::new(program::get_diagnostic_prefix(program));
        if get_mode_as_written(&arguments).map_or(name.mode, Mode::find_named) == Some(Mode::Cl) {
            environment::add_cl_variables(&mut arguments, host);
        }
        environment::apply_overrides(&mut arguments, host, &diagnostics)
            .into_iter()
            .for_each(|line| diagnostics.text(line));
        arguments.splice(
            ..0,
            get_implied_args(&name).into_iter().map(|argument| Token::new(argument, ArgSource::ProgramName)),
        );
        // The arguments of configuration files and of `/clang:` are numbered after those of `arguments`.
        let mut omitted_later = Vec::new();
        if !omitted.is_empty() {
            let visibility =
                get_mode_as_written(&arguments).and_then(Mode::find_named).unwrap_or(Mode::Gcc).visibility();
            let arg_count = check::remove_args(&mut arguments, visibility.in_release(release), omitted);
            let removed_count = omitted.iter().filter(|&&index| index < arg_count).count();
            omitted_later
                .extend(omitted.iter().filter(|&&index| index >= arg_count).map(|index| index - removed_count));
        }
        let mode = get_mode_as_written(&arguments)
            .filter(|as_written| !as_written.is_empty())
            .map_or(Ok(Mode::Gcc), |as_written| Mode::find_named(as_written).ok_or(as_written));

        let mut parser =
            check::Parser { mode: mode.unwrap_or(Mode::Gcc), release, numbered: Vec::new(), sources: Vec::new() };
        let unchecked = parser.split(&arguments, parser.mode.visibility());
        let mut args: Args = unchecked.args.iter().cloned().collect();
        // clang reads the flags that style its own messages first, taking the options of every mode.
        let has_cl_flag = || arguments.iter().any(|argument| argument.text.starts_with("/W") || argument.text == "/w");
        let styling: Args = match args.peek_has([O::W_Group, O::w, O::f_Group]) || has_cl_flag() {
            true => options::parse(&arguments, Visibility::Any.in_release(release), 0).args.into_iter().collect(),
            false => Args::default(),
        };
        diagnostics.follow(&styling);
        if let Err(as_written) = mode {
            diagnostics.error(format!("unsupported argument '{as_written}' to option '--driver-mode='"));
        }
        let mut rejected = !unchecked.check(parser.mode, &diagnostics);

        let mut configuration = Configuration::default();
        if !rejected {
            let (diagnostics, installed_directory) = (&diagnostics, &installation.directory);
            let loader = config::Loader { host, profile, diagnostics, args: &args, name: &name, installed_directory };
            configuration = loader.load(&mut parser);
            rejected = configuration.failed;
        }
        if !configuration.head.is_empty() {
            args = configuration.head.iter().chain(args.iter()).cloned().collect();
        }
        if parser.mode == Mode::Cl && !rejected {
            let errors = diagnostics.error_count();
            let to_token = |arg: &Arg| match arg.origin() {
                plan::Origin::Argument(index) => Token::new(arg.value(), parser.sources[index as usize].clone()),
                _ => Token::new(arg.value(), ArgSource::CommandLine),
            };
            let passed: Vec<Token> = args.all(O::_SLASH_clang).map(to_token).collect();
            let passed = parser.parse(&passed, Visibility::Clang, &diagnostics);
            rejected = diagnostics.error_count() > errors;
            args.extend(passed.into_iter().filter(|_| !rejected));
        }
        let check::Parser { mode, numbered, sources, .. } = parser;
        for omitted in omitted_later.into_iter().filter_map(|index| numbered.get(index)) {
            args = args.iter().filter(|arg| !arg.same(omitted)).cloned().collect();
            configuration.tail.retain(|arg| !arg.same(omitted));
        }
        (Self { mode, installation, configuration, args, styling, numbered, sources, rejected }, diagnostics)
    }
}

/// The arguments that a name such as `aarch64-linux-gnu-clang++` stands for.
fn get_implied_args(name: &ProgramName) -> Vec<String> {
    let known = !name.target.is_empty() && Triple::new(&name.target).arch() != Arch::Unknown;
    let target = known.then(|| ["-target".to_owned(), name.target.clone()]).into_iter().flatten();
    target.chain(name.mode.map(|mode| format!("--driver-mode={}", mode.names().0))).collect()
}
