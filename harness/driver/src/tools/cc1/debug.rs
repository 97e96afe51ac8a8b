//! Debug information: how much, in which format, for which debugger.

use options::{Arg, Opt as O, Warning, number};
use plan::{ArgList, DefaultRule, Origin, WithOrigin};
use release::Behavior;

use super::Cc1Context;
use crate::toolchain::{JobContext, ToolchainContext};
use crate::tools::codegen_flags::is_optimizing;
use crate::types::action_kind::Step;
use crate::types::debug::{Debugger, Level};
use crate::types::file_type::Language;
use crate::types::offload::Model;
use crate::types::path;

/// Where split DWARF goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fission {
    SeparateFile,
    SameFile,
}

pub fn get_fission<'a>(context: &ToolchainContext<'a>) -> Option<(Fission, &'a Arg)> {
    let arg = context.args.last([O::gsplit_dwarf, O::gsplit_dwarf_EQ, O::gno_split_dwarf])?;
    match (arg.opt(), arg.value()) {
        (O::gno_split_dwarf, _) => None,
        (O::gsplit_dwarf, _) | (_, "split") => Some((Fission::SeparateFile, arg)),
        (_, "single") => Some((Fission::SameFile, arg)),
        (_, other) => {
            context.diagnostics.report_unsupported_argument(arg, other);
            None
        }
    }
}

pub fn split_file_name(job: &JobContext) -> String {
    let args = job.args;
    if let Some(object) = job.output.file().filter(|_| args.value(O::gsplit_dwarf_EQ) == Some("single")) {
        return object.to_owned();
    }
    let stem = path::stem(&job.input().base_input);
    let name = match (args.value(O::dumpdir), args.value([O::o, O::_SLASH_o])) {
        (Some(prefix), _) => [prefix, stem].concat(),
        (None, _)
            if job.config.has(Behavior::SplitDwarfFollowsObject)
                && args.has([O::o, O::_SLASH_o, O::_SLASH_Fo])
                && args.has(O::c)
                && let Some(object) = job.output.file() =>
        {
            path::join([path::parent(object), path::stem(object)])
        }
        (None, Some(output)) if args.has(O::c) => path::join([path::parent(output), path::stem(output)]),
        _ => stem.to_owned(),
    };
    job.offload_kind
        .device()
        .filter(|device| device.model == Model::Hip)
        .map_or_else(|| format!("{name}.dwo"), |device| format!("{name}_{}.dwo", device.arch_name()))
}

pub const DWARF_FLAGS: [O; 6] = [O::gdwarf_2, O::gdwarf_3, O::gdwarf_4, O::gdwarf_5, O::gdwarf_6, O::gdwarf];

pub fn get_dwarf_version(context: &ToolchainContext) -> u32 {
    let default = context.args.last(O::fdebug_default_version).and_then(|arg| {
        let version = number::decimal(arg.value());
        if version.is_none_or(|version| !(2..=6).contains(&version)) {
            context.diagnostics.report_invalid_integer(arg, arg.value());
        }
        version.filter(|&version| version != 0)
    });
    let named =
        context.args.last(DWARF_FLAGS).and_then(|arg| number::decimal(arg.opt().name().strip_prefix("gdwarf-")?));
    named.or(default).unwrap_or_else(|| context.toolchain.get_dwarf_version())
}

struct Debug<'a> {
    cc1: &'a Cc1Context<'a>,
    level: WithOrigin<Level>,
    fission: Option<(Fission, &'a Arg)>,
    split_inlining: Option<&'a Arg>,
    debugger: WithOrigin<Debugger>,
    codeview: Option<Origin>,
    /// The version that was requested, which the target may cap.
    dwarf: Option<u32>,
}

pub(super) fn add_debug_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let profiling = cc1.args.enabled(O::fdebug_info_for_profiling, O::fno_debug_info_for_profiling);
    job_args.push_if("-fdebug-info-for-profiling", profiling.filter(|arg| is_supported(cc1.context, arg)));
    cc1.args.render_enabled(O::fno_debug_record_sysroot, O::fdebug_record_sysroot, job_args);
    if cc1.triple.is_aix() && (cc1.kind().is_llvm_ir() || cc1.args.peek_has(O::g_Group)) {
        if let Some(arg) = cc1.args.last(O::gsplit_dwarf) {
            return cc1.diagnostics.report_unsupported_for_target(arg, cc1.triple);
        }
        cc1.args
            .last(DWARF_FLAGS)
            .filter(|arg| arg.is(O::gdwarf_5))
            .inspect(|arg| cc1.diagnostics.report_unsupported_for_target(arg, cc1.triple));
    }
    let mut debug = Debug::read(cc1);
    debug.render_detail(job_args);
    debug.render_level(job_args);
    debug.render_tables(job_args);
    debug.render_paths(job_args);
    cc1.describes_frames.update(|before| before || debug.level.value != Level::None);
}

/// Warns if the target has no use for this debug option.
fn is_supported(context: &ToolchainContext, arg: &Arg) -> bool {
    let supported = context.toolchain.supports_debug_option(arg);
    if !supported {
        let text = format!("debug information option '{arg}' is not supported for target '{}'", context.triple);
        context.diagnostics.warn(Warning::UnsupportedTargetOpt, text);
    }
    supported
}

impl<'a> Debug<'a> {
    fn read(cc1: &'a Cc1Context<'a>) -> Self {
        let (args, defaults) = (cc1.args, &cc1.toolchain.base().defaults);
        let supported = |arg: &&Arg| is_supported(cc1.context, arg);
        let mut split_inlining = args.enabled(O::fsplit_dwarf_inlining, O::fno_split_dwarf_inlining);
        let mut fission = (cc1.kind().is_llvm_ir() || args.has(O::g_Group)).then(|| get_fission(cc1.context)).flatten();
        if fission.take_if(|(_, arg)| !is_supported(cc1.context, arg)).is_some() {
            split_inlining = None;
        }

        let mut level = WithOrigin::new(Level::None, DefaultRule::DebugInfo);
        if let Some(arg) = args.last(O::g_Group) {
            let value = match arg.opt() {
                _ if !is_supported(cc1.context, arg) => Level::Constructor,
                O::g0 | O::ggdb0 => Level::None,
                O::gline_tables_only | O::ggdb1 => Level::LineTables,
                O::gline_directives_only => Level::LineDirectives,
                _ => Level::Constructor,
            };
            level = WithOrigin::new(value, arg);
            fission = fission
                .filter(|_| value > Level::LineTables || (value == Level::LineTables && split_inlining.is_none()));
        }
        let debugger = Debugger::from_args(args)
            .filter(|_| args.peek([O::gTune_Group, O::ggdbN_Group]).filter(supported).is_some());
        let mut dwarf = args.last(DWARF_FLAGS).filter(supported).is_some();
        let mut codeview = args.last(O::gcodeview).filter(supported).map(Arg::origin);
        if !dwarf && codeview.is_none() && level.value != Level::None {
            (dwarf, codeview) = (!defaults.codeview, defaults.codeview.then_some(level.origin));
        }
        args.claim(O::fdebug_default_version);
        if !dwarf && level.value == Level::LineDirectives {
            level.value = Level::None;
        }
        let debugger = debugger.unwrap_or(WithOrigin::new(defaults.debugger, DefaultRule::DebugInfo));
        Self {
            cc1,
            level,
            fission,
            split_inlining,
            debugger,
            codeview,
            dwarf: dwarf.then(|| get_dwarf_version(cc1.context)),
        }
    }

    fn filter_supported(&self, arg: Option<&'a Arg>) -> Option<&'a Arg> {
        arg.filter(|arg| is_supported(self.cc1.context, arg))
    }

    fn effective_dwarf(&self) -> u32 {
        self.dwarf.unwrap_or(0).min(self.cc1.toolchain.base().defaults.max_dwarf_version)
    }

    fn render_detail(&mut self, job_args: &mut ArgList) {
        let (cc1, args, debugger) = (self.cc1, self.cc1.args, self.debugger.value);
        self.filter_supported(args.last(O::gstrict_dwarf));
        job_args.push_if(
            "-gstrict-dwarf",
            args.flag(O::gstrict_dwarf, O::gno_strict_dwarf, debugger == Debugger::Dbx).on(),
        );
        args.claim(O::g_flags_Group);
        self.filter_supported(args.last(O::gcolumn_info));
        let columns = (self.codeview.is_none() || super::profile::get_sample_profile_arg(args).is_some())
            && !matches!(debugger, Debugger::Sce | Debugger::Dbx);
        job_args.push_if("-gno-column-info", args.flag(O::gcolumn_info, O::gno_column_info, columns).off());
        args.render_enabled(O::gno_call_site_info, O::gcall_site_info, job_args);
        let lines_only = matches!(self.level.value, Level::LineTables | Level::LineDirectives);
        if let Some(arg) = self.filter_supported(args.enabled(O::gmodules, O::gno_modules)).filter(|_| !lines_only) {
            self.level = WithOrigin::new(Level::Constructor, arg);
            job_args.extend(["-dwarf-ext-refs", "-fmodule-format=obj"], arg);
        }
        job_args.push_if("-fsplit-dwarf-inlining", self.split_inlining.filter(|_| cc1.triple.is_elf()));
        let standalone = debugger == Debugger::Lldb || cc1.toolchain.base().defaults.standalone_debug;
        let standalone = args.flag(O::fstandalone_debug, O::fno_standalone_debug, standalone).value;
        self.filter_supported(args.last(O::fstandalone_debug));
        if self.level.value == Level::Constructor {
            if let Some(arg) = args.enabled(O::fno_eliminate_unused_debug_types, O::feliminate_unused_debug_types) {
                self.level = WithOrigin::new(Level::UnusedTypes, arg);
            } else if standalone {
                self.level.value = Level::Standalone;
            }
        }
        self.render_embedded_source(job_args);
        let plain = cc1.kind().is_derived_from_c()
            && !cc1.kind().is_objc()
            && !cc1.kind().is_opencl()
            && !matches!(cc1.kind().language(), Some(Language::Cuda | Language::Hip));
        let key_instructions = self.dwarf.is_some() && plain && is_optimizing(args);
        job_args.push_if(
            "-gkey-instructions",
            args.flag(O::gkey_instructions, O::gno_key_instructions, key_instructions).on(),
        );
        args.render_enabled(O::gno_structor_decl_linkage_names, O::gstructor_decl_linkage_names, job_args);
        if let Some(origin) = self.codeview {
            job_args.push("-gcodeview", origin);
            args.render_enabled(O::gcodeview_ghash, O::gno_codeview_ghash, job_args);
            args.render_enabled(O::gno_codeview_command_line, O::gcodeview_command_line, job_args);
        }
        args.render_enabled(O::gno_inline_line_tables, O::ginline_line_tables, job_args);
    }

    fn render_embedded_source(&self, job_args: &mut ArgList) {
        let cc1 = self.cc1;
        let Some(arg) = cc1.args.enabled(O::gembed_source, O::gno_embed_source) else { return };
        if self.dwarf.unwrap_or(0) < 5 {
            cc1.diagnostics.report_only_allowed_with(arg, "-gdwarf-5");
        } else if self.effective_dwarf() < 5 {
            let (target, version) = (cc1.triple, self.effective_dwarf());
            let text = format!(
                "debug information option '{arg}' is not supported; requires DWARF-5 but target '{target}' only provides DWARF-{version}"
            );
            cc1.diagnostics.warn(Warning::UnsupportedTargetOpt, text);
        } else if is_supported(cc1.context, arg) {
            arg.render(job_args);
        }
    }

    fn render_level(&mut self, job_args: &mut ArgList) {
        let cc1 = self.cc1;
        // Remarks need source locations.
        if let Some(arg) = super::get_remarks_arg(cc1.args).filter(|_| self.level.value <= Level::LineDirectives) {
            self.level = WithOrigin::new(Level::LineTables, arg);
        }
        self.level.value = cc1.toolchain.get_debug_level(cc1.context, self.level.value);
        Level::render(self.level, job_args);
        if self.dwarf.is_some() {
            job_args.push(
                format!("-dwarf-version={}", self.effective_dwarf()),
                cc1.context.get_origin(DWARF_FLAGS, DefaultRule::DebugInfo),
            );
        }
        let named = matches!(self.debugger.origin, Origin::Argument(_));
        if named || cc1.toolchain.base().defaults.names_debugger {
            job_args.push(["-debugger-tuning=", self.debugger.value.name()].concat(), self.debugger.origin);
        }
        job_args
            .push_if("-debug-info-macro", self.filter_supported(cc1.args.enabled(O::fdebug_macro, O::fno_debug_macro)));
    }

    fn render_tables(&self, job_args: &mut ArgList) {
        let (cc1, args, sce) = (self.cc1, self.cc1.args, self.debugger.value == Debugger::Sce);
        let names = args.last([O::ggnu_pubnames, O::gno_gnu_pubnames, O::gpubnames, O::gno_pubnames]);
        match if self.fission.is_some() { names } else { self.filter_supported(names) } {
            Some(arg) if arg.is([O::gpubnames, O::ggnu_pubnames]) => arg.render(job_args),
            None if self.debugger.value != Debugger::Lldb => {
                job_args.push_if("-ggnu-pubnames", self.fission.map(|(_, arg)| arg))
            }
            _ => {}
        }
        let simple = match args.last([O::gsimple_template_names, O::gno_simple_template_names]).filter(|arg| {
            (arg.is(O::gno_simple_template_names) && cc1.config.has(Behavior::DarwinSimpleTemplateNames))
                || is_supported(cc1.context, arg)
        }) {
            Some(arg) => arg.is(O::gsimple_template_names).then(|| arg.origin()),
            None => cc1.toolchain.uses_simple_template_names(cc1.context).then_some(self.level.origin),
        };
        job_args.push_if("-gsimple-template-names=simple", simple);
        let aliases = match self.filter_supported(args.last([O::gtemplate_alias, O::gno_template_alias])) {
            Some(arg) => arg.is(O::gtemplate_alias).then(|| arg.origin()),
            None => (sce && self.dwarf >= Some(4)).then_some(self.debugger.origin),
        };
        job_args.push_if("-gtemplate-alias", aliases);
        args.render_last(O::gsrc_hash_EQ, job_args);
        args.render_enabled(O::fdebug_ranges_base_address, O::fno_debug_ranges_base_address, job_args);
        if let Some(arg) = self.filter_supported(args.last(O::gdwarf_aranges)) {
            job_args.pair("-mllvm", "-generate-arange-section", arg);
        }
        args.render_enabled(O::fforce_dwarf_frame, O::fno_force_dwarf_frame, job_args);
        let mut type_units = args.enabled(O::fdebug_types_section, O::fno_debug_types_section);
        if let Some(arg) = type_units.take_if(|_| !cc1.triple.is_elf() && !cc1.triple.is_wasm()) {
            cc1.diagnostics.report_unsupported_for_target(arg, cc1.triple);
        }
        let type_units =
            self.filter_supported(type_units).inspect(|&arg| job_args.pair("-mllvm", "-generate-type-units", arg));
        self.filter_supported(args.last([O::gomit_unreferenced_methods, O::gno_omit_unreferenced_methods]));
        if self.level.value == Level::Constructor && type_units.is_none() {
            args.render_enabled(O::gomit_unreferenced_methods, O::gno_omit_unreferenced_methods, job_args);
        }
        let directories = args.flag(
            O::fdwarf_directory_asm,
            O::fno_dwarf_directory_asm,
            cc1.context.uses_integrated_assembler() || self.effective_dwarf() >= 5,
        );
        job_args.push_if("-fno-dwarf-directory-asm", directories.off());
        job_args.push_if("-debug-forward-template-params", simple.or(sce.then_some(self.debugger.origin)));
        job_args.push_if("-dwarf-explicit-import", sce.then_some(self.debugger.origin));
        add_dwarf_format_args(cc1.context, self.effective_dwarf(), job_args);
        add_compression_args(cc1.context, job_args);
        self.render_just_my_code(job_args);
    }

    fn render_just_my_code(&self, job_args: &mut ArgList) {
        let cc1 = self.cc1;
        let Some(arg) = cc1.args.enabled(O::fjmc, O::fno_jmc) else { return };
        let (flag, remedy) = if cc1.config.is_cl() { ("/JMC", "'/Zi', '/Z7'") } else { ("-fjmc", "-g") };
        if !cc1.triple.is_elf() && !cc1.triple.is_windows_msvc() {
            cc1.diagnostics.warn(Warning::OptionIgnored, "-fjmc works only for ELF; option ignored");
        } else if self.level.value >= Level::Constructor {
            arg.render(job_args);
        } else {
            let text = format!(
                "{flag} requires debug info. Use {remedy} or debug options that enable debugger's stepping function; option ignored"
            );
            cc1.diagnostics.warn(Warning::OptionIgnored, text);
        }
    }

    fn render_paths(&self, job_args: &mut ArgList) {
        let cc1 = self.cc1;
        let directory = get_compilation_directory(cc1.context, O::fdebug_compilation_dir_EQ, job_args);
        add_prefix_maps_args(cc1.context, O::fdebug_prefix_map_EQ, job_args);
        if self.codeview.is_some() {
            add_object_file_name_args(cc1.job, &directory, job_args);
        }
        let splits = cc1.triple.is_elf() || cc1.triple.is_wasm() || cc1.triple.is_coff();
        if let Some((fission, arg)) =
            self.fission.filter(|_| splits && matches!(cc1.job.step, Step::Compile | Step::Backend | Step::Assemble))
        {
            let name = split_file_name(cc1.job);
            job_args.pair("-split-dwarf-file", name.clone(), arg);
            if fission == Fission::SeparateFile {
                job_args.pair("-split-dwarf-output", name, arg);
            }
        }
    }
}

pub fn add_dwarf_format_args(context: &ToolchainContext, version: u32, job_args: &mut ArgList) {
    let Some(arg) = context.args.last([O::gdwarf64, O::gdwarf32]) else { return };
    let needs = [
        (version >= 3, "DWARFv3 or greater"),
        (context.triple.is_64_bit(), "64 bit architecture"),
        (context.triple.is_elf(), "ELF platforms"),
    ];
    if let Some((_, need)) = needs.into_iter().find(|(met, _)| !met && arg.is(O::gdwarf64)) {
        context.diagnostics.report_only_allowed_with(arg, need);
    }
    arg.render(job_args);
}

pub fn add_compression_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let Some(arg) = context.args.last(O::gz_EQ).filter(|arg| is_supported(context, arg)) else { return };
    match (arg.value(), context.config.profile.zlib, context.config.profile.zstd) {
        (kind @ "none", ..) | (kind @ "zlib", true, _) | (kind @ "zstd", _, true) => {
            job_args.push(format!("--compress-debug-sections={kind}"), arg)
        }
        (kind @ ("zlib" | "zstd"), ..) => {
            context.diagnostics.warn(
                Warning::DebugCompressionUnavailable,
                format!("cannot compress debug sections ({kind} not enabled)"),
            );
        }
        (other, ..) => context.diagnostics.report_unsupported_argument(arg, other),
    }
}

/// Gives `specific`, from itself, `-ffile-compilation-dir=` or the current directory, and returns the directory.
pub fn get_compilation_directory(context: &ToolchainContext, specific: O, job_args: &mut ArgList) -> String {
    let named = context.args.last([O::ffile_compilation_dir_EQ, specific]).filter(|arg| !arg.value().is_empty());
    let directory = named.map_or_else(
        || crate::config::host_paths::get_current_directory(context.config.host),
        |arg| arg.value().to_owned(),
    );
    job_args.push(
        ["-", specific.name(), &directory].concat(),
        named.map_or(DefaultRule::CurrentDirectory.into(), Arg::origin),
    );
    directory
}

/// Gives `specific` for each of itself and of `-ffile-prefix-map=`.
pub fn add_prefix_maps_args(context: &ToolchainContext, specific: O, job_args: &mut ArgList) {
    for arg in context.args.all([O::ffile_prefix_map_EQ, specific]) {
        match arg.value().contains('=') {
            true => job_args.push(["-", specific.name(), arg.value()].concat(), arg),
            false => context.diagnostics.report_invalid_argument_to(arg, arg.value()),
        }
    }
    match context.toolchain.get_debug_prefix_map(context).filter(|_| specific == O::fdebug_prefix_map_EQ) {
        Some(map) if map.value.contains('=') => job_args.push(format!("-fdebug-prefix-map={}", map.value), map.origin),
        Some(map) => context.diagnostics.error(format!("invalid argument '{}' to -environment", map.value)),
        None => {}
    }
}

/// CodeView records the object file's own name.
pub fn add_object_file_name_args(job: &JobContext, compilation_directory: &str, job_args: &mut ArgList) {
    let Some(output) = job.output.file() else { return };
    if job.args.has(O::object_file_name_EQ)
        || job.args.peek_all(O::Xclang).any(|arg| arg.value().starts_with("-object-file-name"))
    {
        return;
    }
    let name = if output != "-" && path::is_absolute(compilation_directory) {
        job.config.make_absolute(output)
    } else {
        output.to_owned()
    };
    let name = match path::is_absolute(&name) {
        true => path::without_dots(&name, true),
        false => path::without_dots(&name.replace('\\', "/"), true).replace('/', "\\"),
    };
    job_args.push(format!("-object-file-name={name}"), job.output.origin);
}

pub(super) fn add_variable_liveness_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    match (cc1.args.last(O::fextend_variable_liveness_EQ), cc1.args.last(O::O_Group)) {
        (Some(arg), _) => arg.render(job_args),
        (None, Some(level)) if level.has_value("g") => job_args.push("-fextend-variable-liveness=all", level),
        _ => {}
    }
}

/// The whole command as one argument, with its spaces and backslashes escaped.
pub fn get_command_text(context: &ToolchainContext) -> String {
    let arguments = std::iter::once(context.config.installation.executable.clone())
        .chain(context.args.iter().flat_map(Arg::arguments));
    arguments.map(|argument| argument.replace('\\', "\\\\").replace(' ', "\\ ")).collect::<Vec<_>>().join(" ")
}

pub(super) fn add_recorded_command_line_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let in_debug = cc1.args.enabled(O::grecord_command_line, O::gno_record_command_line).map(Arg::origin);
    let in_section = cc1.args.enabled(O::frecord_command_line, O::fno_record_command_line);
    let triple = cc1.effective;
    if let Some(arg) = in_section.filter(|_| !(triple.is_elf() || triple.is_xcoff() || triple.is_macho())) {
        cc1.diagnostics.report_unsupported_for_target(arg, triple);
    }
    if let Some(origin) =
        in_debug.or(cc1.toolchain.records_debug_flags(cc1.context).then_some(Origin::Variable("RC_DEBUG_OPTIONS")))
    {
        job_args.pair("-dwarf-debug-flags", get_command_text(cc1.context), origin);
    }
    if let Some(arg) = in_section {
        job_args.pair("-record-command-line", get_command_text(cc1.context), arg);
    }
}
