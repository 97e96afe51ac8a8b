//! Reads a `-cc1` line: its input, language, target and action.

mod known;
mod opencl;
mod release_4;

use options::{Arg, Args, Ids, Opt as O};
use plan::Refusal;

pub use self::opencl::{Builtins, OpenCl};
use crate::source::syntax::{Function, Mark};
use crate::target::Target;
use crate::{Destination, Dialect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Cuda,
    Hip,
    OpenCl,
}

impl Language {
    pub fn is_cxx(self) -> bool {
        self == Self::Cxx || self.offloads()
    }

    pub fn offloads(self) -> bool {
        matches!(self, Self::Cuda | Self::Hip)
    }

    /// By the value of `-x`, or else by the input's extension.
    fn of(named: Option<&str>, input: &str) -> Result<Self, Refusal> {
        match (named, input.rsplit_once('.').map_or("", |parts| parts.1)) {
            (Some("c"), _) | (None, "c" | "") => Ok(Self::C),
            (Some("c++"), _) | (None, "cpp" | "cc" | "cxx" | "C") => Ok(Self::Cxx),
            (Some("cuda"), _) | (None, "cu") => Ok(Self::Cuda),
            (Some("hip"), _) | (None, "hip") => Ok(Self::Hip),
            (Some("cl"), _) | (None, "cl") => Ok(Self::OpenCl),
            _ => Err(Refusal::new(format!("-cc1 for the language of {input}"))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    None,
    One,
    Size,
    LeastSize,
    Speed,
}

pub struct Invocation {
    pub args: Args,
    pub dialect: Dialect,
    pub input: String,
    /// None if the action writes nothing.
    pub destination: Option<Destination>,
    pub language: Language,
    pub target: Target,
    /// Whether this is the device side of CUDA or HIP.
    pub is_device: bool,
    pub level: Level,
    pub opencl: Option<OpenCl>,
}

impl Invocation {
    /// The inner error is what clang says of a line that it rejects.
    pub fn read(words: &[impl AsRef<str>], dialect: Dialect) -> Result<Result<Self, String>, Refusal> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let words = words.strip_prefix(&["-cc1"]).unwrap_or(&words);
        let words = if dialect == Dialect::Clang4 { release_4::translate(words) } else { words.to_vec() };
        let parsed = options::parse(&words, dialect.get_option_scope(), 0);
        if let Some(missing) = parsed.missing {
            return Err(Refusal::new(format!("-cc1 {} without its value", missing.argument)));
        }
        let args: Args = parsed.args.into_iter().collect();
        if let Some(unknown) = args.peek_all(O::UNKNOWN).next().filter(|_| dialect != Dialect::Clang4) {
            return Ok(Err(match options::nearest_option(unknown.value(), dialect.get_option_scope()) {
                Some(nearest) => format!("unknown argument '{unknown}'; did you mean '{nearest}'?"),
                None => format!("unknown argument: '{unknown}'"),
            }));
        }
        let is_known = |arg: &Arg| known::is_known(arg) && (dialect != Dialect::Clang4 || release_4::is_known(arg));
        if let Some(arg) = args.options().find(|arg| !is_known(arg)) {
            return Err(Refusal::new(format!("-cc1 {arg}")));
        }
        let input = match args.values(O::INPUT)[..] {
            [] => "-".to_owned(),
            [input] => input.to_owned(),
            _ => return Err(Refusal::new("-cc1 with several inputs")),
        };
        let language = Language::of(args.value(O::x), &input)?;
        let is_device = language.offloads() && args.has(O::fcuda_is_device);
        let default_level = if language == Language::OpenCl && !args.has(O::cl_opt_disable) { "2" } else { "0" };
        let level =
            match args.last(O::O_Group).map_or(default_level, |arg| if arg.is(O::O0) { "0" } else { arg.value() }) {
                "0" => Level::None,
                "1" => Level::One,
                "s" => Level::Size,
                "z" => Level::LeastSize,
                _ => Level::Speed,
            };
        let (destination, target) = (destination(&args, &input)?, Target::new(&args, is_device, dialect)?);
        let opencl = (language == Language::OpenCl)
            .then(|| OpenCl::read(&args, &target.triple, target.pointer_bytes()))
            .transpose()?;
        if let Some(conflicts) = opencl.as_ref().map(|own| own.environment.conflicts()).filter(|all| !all.is_empty()) {
            return Ok(Err(conflicts.join("\nerror: ")));
        }
        let invocation = Self { args, dialect, input, destination, language, target, is_device, level, opencl };
        known::check_together(&invocation)?;
        Ok(Ok(invocation))
    }

    pub fn has(&self, ids: impl Ids) -> bool {
        self.args.has(ids)
    }

    pub fn value(&self, ids: impl Ids) -> Option<&str> {
        self.args.value(ids)
    }

    /// The value of an option that takes a number; 0 if it is absent.
    pub fn number(&self, option: O) -> u32 {
        self.value(option).and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    /// The input as messages and the module name it.
    pub fn input_name(&self) -> &str {
        if self.input == "-" { "<stdin>" } else { &self.input }
    }

    /// Whether a kernel is only a stub that launches it.
    pub fn launches(&self, function: &Function) -> bool {
        function.is(Mark::Kernel) && self.language.offloads() && !self.is_device
    }

    /// Whether LLVM's optimizer runs over the module.
    pub fn optimizes(&self) -> bool {
        self.level != Level::None && !self.has(O::disable_llvm_passes)
    }
}

fn destination(args: &Args, input: &str) -> Result<Option<Destination>, Refusal> {
    if args.all(O::Action_Group).count() > 1 {
        return Err(Refusal::new("-cc1 with several actions"));
    }
    let stem = input.rsplit_once('.').filter(|parts| !parts.1.contains('/')).map_or(input, |parts| parts.0);
    Ok(args.has(O::emit_llvm).then(|| match (args.value(O::o), input) {
        (Some("-"), _) | (None, "-") => Destination::Stdout,
        (Some(path), _) => Destination::File(path.to_owned()),
        (None, _) => Destination::File(format!("{stem}.ll")),
    }))
}
