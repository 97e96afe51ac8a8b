//! Decides which arguments are inputs, and of what type.

use options::{Arg, Args, Opt as O, Property, Warning, nearest_option};
use plan::DefaultRule;

use crate::config::command_line::Mode;
use crate::toolchain::ToolchainContext;
use crate::tools::codegen_flags;
use crate::types::file_type::{FileType, HeaderUnit, Language};

#[derive(Clone)]
pub struct Input {
    pub kind: FileType,
    /// A file, or an option that the linker takes in order with its files, such as `-lm`.
    pub arg: Arg,
}

const C: FileType = FileType::Source(Language::C);
const CXX: FileType = FileType::Source(Language::Cxx);

pub fn collect(context: &ToolchainContext) -> Vec<Input> {
    let reader = Reader { context, header_unit: get_header_unit(context) };
    let mut forced = get_forced_by_cl(context);
    let last_x = context.args.peek([O::x, O::INPUT]).filter(|arg| arg.is(O::x) && context.args.peek_has(O::INPUT));
    if let Some(arg) = last_x {
        let text = format!("'-x {}' after last input file has no effect", arg.value());
        context.diagnostics.warn(Warning::UnusedCommandLineArgument, text);
    }
    let mut inputs = Vec::new();
    for arg in context.args.iter() {
        match arg.opt() {
            O::INPUT => {
                let kind = reader.get_file_type(arg.value(), forced);
                inputs.extend(reader.exists(arg.value(), kind, true).then(|| Input { kind, arg: arg.clone() }));
            }
            O::_SLASH_Tc | O::_SLASH_Tp => {
                let kind = if arg.is(O::_SLASH_Tc) { C } else { CXX };
                arg.claim();
                let input = Input { kind, arg: arg.derive(O::INPUT, [arg.value()]) };
                inputs.extend(reader.exists(arg.value(), kind, false).then_some(input));
            }
            O::x => forced = Some((reader.get_language(arg), arg)).filter(|(kind, _)| *kind != FileType::Nothing),
            O::U if arg.value().contains(['/', '\\']) => {
                context
                    .diagnostics
                    .warn(Warning::SlashUFilename, format!("'/U{}' treated as the '/U' option", arg.value()));
                context.diagnostics.note("use '--' to treat subsequent arguments as filenames");
            }
            other if other.has(Property::LinkerInput) => {
                inputs.push(Input { kind: FileType::Object, arg: arg.clone() })
            }
            _ => {}
        }
    }
    if context.config.mode == Mode::Dxc && inputs.iter().any(|input| input.kind != FileType::Source(Language::Hlsl)) {
        context.refuse("the dxc mode on a file that is not HLSL");
    }
    if context.config.mode == Mode::Cpp && inputs.is_empty() {
        inputs.push(Input::standard(DefaultRule::CppMode));
    }
    inputs
}

impl Input {
    /// Standard input, as C.
    pub fn standard(origin: impl Into<plan::Origin>) -> Self {
        let arg = Arg::new(O::INPUT, ["-"], origin);
        arg.claim();
        Self { kind: C, arg }
    }
}

pub fn get_header_unit(context: &ToolchainContext) -> Option<HeaderUnit> {
    let arg = context.args.last([O::fmodule_header, O::fmodule_header_EQ])?;
    match (arg.opt(), arg.value()) {
        (O::fmodule_header, _) => Some(HeaderUnit::Path),
        (_, "user") => Some(HeaderUnit::User),
        (_, "system") => Some(HeaderUnit::System),
        _ => None,
    }
}

/// `/TC` and `/TP` apply to every source file, wherever they stand.
fn get_forced_by_cl<'a>(context: &ToolchainContext<'a>) -> Option<(FileType, &'a Arg)> {
    let flags: Vec<&Arg> = context.args.peek_all([O::_SLASH_TC, O::_SLASH_TP]).collect();
    for pair in flags.windows(2) {
        context.diagnostics.report_overriding(pair[0].spelling(), pair[1].spelling());
    }
    if flags.len() > 1 {
        context.diagnostics.note("the last '/TC' or '/TP' option takes precedence over earlier instances");
    }
    flags.last().map(|&arg| (if arg.is(O::_SLASH_TC) { C } else { CXX }, arg))
}

struct Reader<'a> {
    context: &'a ToolchainContext<'a>,
    header_unit: Option<HeaderUnit>,
}

impl Reader<'_> {
    fn args(&self) -> &Args {
        self.context.args
    }

    fn get_language(&self, arg: &Arg) -> FileType {
        arg.claim();
        let kind = FileType::find_named(arg.value()).unwrap_or_else(|| {
            self.context.diagnostics.error(format!("language not recognized: '{}'", arg.value()));
            FileType::Object
        });
        self.header_unit.filter(|_| kind == FileType::Header(Language::Cxx)).map_or(kind, FileType::UnitHeader)
    }

    fn classify_by_extension(&self, file: &str) -> Option<FileType> {
        match FileType::for_extension(file.rsplit_once('.')?.1)? {
            FileType::Preprocessed(Language::Fortran) if self.context.config.mode == Mode::Flang => {
                Some(FileType::Source(Language::Fortran))
            }
            kind => Some(self.context.toolchain.get_input_type(kind)),
        }
    }

    fn get_file_type(&self, file: &str, forced: Option<(FileType, &Arg)>) -> FileType {
        let kind = match forced {
            Some((_, by)) if !by.is(O::x) && self.classify_by_extension(file) == Some(FileType::Object) => {
                FileType::Object
            }
            Some((kind, by)) => {
                by.claim();
                kind
            }
            None => self.infer_type(file),
        };
        let offloaded = matches!(kind, C | CXX) && self.args().peek_has(O::hipstdpar);
        if offloaded { FileType::Source(Language::Hip) } else { kind }
    }

    fn infer_type(&self, file: &str) -> FileType {
        let mut kind = if file == "-" { self.standard_input() } else { self.get_named_file(file) };
        if kind != FileType::Object && self.args().has(O::ObjC) {
            kind = FileType::Source(Language::ObjC);
        } else if kind != FileType::Object && self.args().has(O::ObjCXX) {
            kind = FileType::Source(Language::ObjCxx);
        }
        let header = matches!(kind, FileType::Header(Language::C | Language::Cxx));
        self.header_unit.filter(|_| header).map_or(kind, FileType::UnitHeader)
    }

    fn standard_input(&self) -> FileType {
        if self.context.config.mode == Mode::Dxc {
            return FileType::Source(Language::Hlsl);
        }
        if !self.args().peek_has(O::E) && self.context.config.mode != Mode::Cpp {
            self.context.diagnostics.error(match self.context.config.mode {
                Mode::Cl => "use /Tc or /Tp to set input type for standard input",
                _ => "-E or -x required when input is from standard input",
            });
        }
        C
    }

    fn get_named_file(&self, file: &str) -> FileType {
        let plain = self.classify_by_extension(file).unwrap_or(match self.context.config.mode {
            Mode::Cl if self.args().peek_has(O::E) => CXX,
            Mode::Cpp => C,
            _ => FileType::Object,
        });
        let kind = if self.context.config.is_cxx() { plain.as_cxx() } else { plain };
        if kind != plain && !(plain == FileType::Header(Language::C) && self.header_unit.is_some()) {
            let (plain, kind) = (plain.name(), kind.name());
            let text = format!("treating '{plain}' input as '{kind}' when in C++ mode, this behavior is deprecated");
            self.context.diagnostics.warn(Warning::Deprecated, text);
        }
        match kind {
            FileType::Object if self.args().peek_has(O::fthinlto_index_EQ) => FileType::LlvmBitcode,
            FileType::Object => kind,
            _ if self.args().has(O::sycl_link) => FileType::Object,
            _ => kind,
        }
    }

    fn exists(&self, file: &str, kind: FileType, may_be_typo: bool) -> bool {
        let cxx20 = || !self.args().peek_has(O::fmodules) && codegen_flags::has_cxx20(self.args().peek(O::std_EQ));
        let searched_later = match kind {
            FileType::UnitHeader(unit) => unit != HeaderUnit::Path,
            FileType::Header(Language::Cxx) => cxx20(),
            _ => false,
        };
        if file == "-" || searched_later || self.context.config.host.exists(file) {
            return true;
        }
        if let Some(meant) = nearest_option(file, self.context.config.mode.visibility()).filter(|_| may_be_typo) {
            self.context.diagnostics.error(format!("no such file or directory: '{file}'; did you mean '{meant}'?"));
            return false;
        }
        // link.exe looks for objects and libraries along paths that the driver does not know.
        let left_to_linker = self.context.config.is_cl() && kind == FileType::Object && !file.starts_with('/');
        if !left_to_linker {
            self.context.diagnostics.report_no_such_file(file);
        }
        left_to_linker
    }
}
