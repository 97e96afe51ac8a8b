//! What the integrated assembler makes of GNU as's options, given by `-Wa,` and `-Xassembler`.

use options::{Arg, Opt as O, number};
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;

use crate::toolchain::ToolchainContext;

const IMPLICIT_IT: [&str; 4] = ["always", "never", "arm", "thumb"];
const MIPS_LEVELS: &str = "1 2 3 4 5 32 32r2 32r3 32r5 32r6 64 64r2 64r3 64r5 64r6";
const SPARC_LEVELS: &[(&str, &[&str])] = &[
    ("-Av8", &["-v8plus"]),
    ("-Av8plus", &["+v8plus", "+v9"]),
    ("-Av8plusa", &["+v8plus", "+v9", "+vis"]),
    ("-Av8plusb", &["+v8plus", "+v9", "+vis", "+vis2"]),
    ("-Av8plusd", &["+v8plus", "+v9", "+vis", "+vis2", "+vis3"]),
    ("-Av9", &["+v9"]),
    ("-Av9a", &["+v9", "+vis"]),
    ("-Av9b", &["+v9", "+vis", "+vis2"]),
    ("-Av9d", &["+v9", "+vis", "+vis2", "+vis3"]),
];

/// The switches of which the last wins, each held as the argument that turned it on.
#[derive(Default)]
struct Switches<'a> {
    implicit_it: Option<(&'a str, &'a Arg)>,
    crel: Option<&'a Arg>,
    crel_allowed: bool,
    sframe: Option<&'a Arg>,
    sframe_allowed: bool,
    implicit_mapping_symbols: Option<&'a Arg>,
    msa: Option<&'a Arg>,
    unrelaxed: Option<Origin>,
    no_exec_stack: Option<&'a Arg>,
    features: Vec<(String, &'a Arg)>,
    passes_next: bool,
}

/// A compile that stops before the assembler does not call its options unused.
pub fn claim_options(context: &ToolchainContext) {
    if context.uses_integrated_assembler() {
        context.args.claim([
            O::mrelax_all,
            O::mno_relax_all,
            O::mincremental_linker_compatible,
            O::mno_incremental_linker_compatible,
        ]);
        if context.config.host_triple.is_arm_or_thumb() {
            context.args.claim(O::mimplicit_it_EQ);
        }
    }
    context.args.claim([O::Wa_COMMA, O::Xassembler, O::femit_dwarf_unwind_EQ]);
}

pub fn add_assembler_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let (args, triple) = (context.args, &context.config.host_triple);
    args.render_enabled(O::mrelax_all, O::mno_relax_all, job_args);
    let incremental =
        args.flag(O::mincremental_linker_compatible, O::mno_incremental_linker_compatible, triple.is_windows_msvc());
    match context.config.has(Behavior::IncrementalLinkerFlagIsForwarded) {
        true => args.render_last([O::mincremental_linker_compatible, O::mno_incremental_linker_compatible], job_args),
        false => job_args.push_if("-mincremental-linker-compatible", incremental.on()),
    }
    args.render_last(O::femit_dwarf_unwind_EQ, job_args);
    args.render_enabled(O::femit_compact_unwind_non_canonical, O::fno_emit_compact_unwind_non_canonical, job_args);
    let unrelaxed = (!context.toolchain.base().defaults.relax_relocations).then_some(DefaultRule::LinkerDefault.into());
    let mut switches = Switches { unrelaxed, ..Switches::default() };
    for arg in args.all([O::Wa_COMMA, O::Xassembler, O::mimplicit_it_EQ]) {
        if arg.is(O::mimplicit_it_EQ) && triple.is_arm_or_thumb() {
            if !IMPLICIT_IT.contains(&arg.value()) {
                context.diagnostics.report_unsupported_argument(arg, arg.value());
            }
            switches.implicit_it = Some((arg.value(), arg));
            continue;
        }
        for value in arg.values() {
            if std::mem::take(&mut switches.passes_next) {
                job_args.push(value.clone(), arg);
            } else if !switches.read_for_target(context, arg, value, job_args)
                && let Err(error) = switches.read(context, arg, value, job_args)
            {
                context.diagnostics.error(error);
                break;
            }
        }
    }
    switches.render(context, job_args);
    if context.config.embed_bitcode.is_some() {
        args.render_last(O::fembed_bitcode_EQ, job_args);
    }
    if let Some(file) = context.config.host.variable("AS_SECURE_LOG_FILE") {
        job_args.pair("-as-secure-log-file", file, Origin::Variable("AS_SECURE_LOG_FILE"));
    }
}

impl<'a> Switches<'a> {
    /// Returns whether `value` is an option of the target's own.
    fn read_for_target(
        &mut self,
        context: &ToolchainContext,
        arg: &'a Arg,
        value: &'a str,
        job_args: &mut ArgList,
    ) -> bool {
        let triple = &context.config.host_triple;
        let (name, setting) = value.split_once('=').unwrap_or((value, ""));
        let check = |supported: bool, known: &[&str]| {
            if !supported {
                context.diagnostics.report_unsupported_for_target(format!("-Wa,{name}="), triple);
            } else if !known.contains(&setting) {
                context.diagnostics.error(format!("unsupported argument '{setting}' to option '-Wa,{name}='"));
            }
        };
        let (mips, mut feature) = (triple.is_mips(), |name: &'static str| job_args.pair("-target-feature", name, arg));
        match name {
            "-mbig-obj" if triple.is_coff() => {}
            "-mrelax-relocations" | "--mrelax-relocations" if triple.is_x86() => {
                self.unrelaxed = (setting != "yes").then(|| arg.origin());
                check(triple.is_elf(), &["yes", "no"]);
            }
            "-msse2avx" if triple.is_x86() => job_args.push("-msse2avx", arg),
            "--no-type-check" if triple.is_wasm() => job_args.push("-mno-type-check", arg),
            "-mimplicit-it" if triple.is_arm_or_thumb() => {
                self.implicit_it = Some((setting, arg));
                check(true, &IMPLICIT_IT);
            }
            "-mthumb" if triple.is_arm_or_thumb() => {}
            "-mmapsyms" if triple.is_aarch64() => {
                self.implicit_mapping_symbols = Some(arg).filter(|_| setting == "implicit");
                check(triple.is_elf(), &["default", "implicit"]);
            }
            "--trap" if mips => feature("+use-tcc-in-div"),
            "--break" if mips => feature("-use-tcc-in-div"),
            "-msoft-float" if mips => feature("+soft-float"),
            "-mhard-float" if mips => feature("-soft-float"),
            "-mmsa" | "-mno-msa" if mips => self.msa = Some(arg).filter(|_| value == "-mmsa"),
            "--undeclared-regs" if triple.is_sparc() => {}
            _ if mips => {
                let level =
                    value.strip_prefix("-mips").filter(|level| MIPS_LEVELS.split(' ').any(|known| known == *level));
                self.features = level.map(|level| (format!("+mips{level}"), arg)).into_iter().collect();
                return level.is_some();
            }
            _ if triple.is_sparc() => {
                let names = SPARC_LEVELS.iter().find(|level| level.0 == value).map_or(&[][..], |level| level.1);
                self.features = names.iter().map(|&name| (name.to_owned(), arg)).collect();
                return !names.is_empty();
            }
            _ => return false,
        }
        true
    }

    /// An error ends the reading of `arg`.
    fn read(
        &mut self,
        context: &ToolchainContext,
        arg: &'a Arg,
        value: &str,
        job_args: &mut ArgList,
    ) -> Result<(), String> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| value.starts_with(prefix));
        match value {
            "-force_cpusubtype_ALL" => {}
            "-L" => job_args.push("-msave-temp-labels", arg),
            "--fatal-warnings" => job_args.push("-massembler-fatal-warnings", arg),
            "--no-warn" | "-W" => job_args.push("-massembler-no-warn", arg),
            "--noexecstack" => self.no_exec_stack = Some(arg),
            "--crel" | "--no-crel" => self.crel = Some(arg).filter(|_| value == "--crel"),
            "--allow-experimental-crel" => self.crel_allowed = true,
            "--gsframe" => self.sframe = Some(arg),
            "--allow-experimental-sframe" => self.sframe_allowed = true,
            "-I" | "-fdebug-compilation-dir" => {
                job_args.push(value.to_owned(), arg);
                self.passes_next = true;
            }
            "-gdwarf-2" | "-gdwarf-3" | "-gdwarf-4" | "-gdwarf-5" | "-gdwarf-6" => {
                job_args.extend(
                    ["-debug-info-kind=constructor".to_owned(), value.replace("-gdwarf-", "-dwarf-version=")],
                    arg,
                );
            }
            "-defsym" | "--defsym" => {
                check_definition(arg, value)?;
                job_args.push("--defsym", arg);
                self.passes_next = true;
            }
            "--version" => crate::toolchain::banner::get_banner(&context.as_seen_by(context.toolchain))
                .iter()
                .for_each(|job_args| context.driver.sink.stdout.borrow_mut().push_str(&format!("{job_args}\n"))),
            "-nocompress-debug-sections" | "--nocompress-debug-sections" => job_args.push(value.to_owned(), arg),
            _ if starts(&["-compress-debug-sections", "--compress-debug-sections", "-I", "-gdwarf-"]) => {
                job_args.push(value.to_owned(), arg)
            }
            _ if starts(&["--reloc-section-sym="])
                && context.config.has(Behavior::IncrementalLinkerFlagIsForwarded) =>
            {
                context.refuse(&format!("'{value}'"))
            }
            _ if starts(&["-mcpu", "-mfpu", "-mhwdiv", "-march"]) => {}
            _ => match value.strip_prefix("-fdebug-compilation-dir=") {
                Some(directory) => job_args.pair("-fdebug-compilation-dir", directory.to_owned(), arg),
                None => context.diagnostics.report_unsupported_argument(arg, value),
            },
        }
        Ok(())
    }

    fn render(self, context: &ToolchainContext, job_args: &mut ArgList) {
        let triple = &context.config.host_triple;
        if let Some((setting, arg)) = self.implicit_it.filter(|(setting, _)| !setting.is_empty()) {
            job_args.pair("-mllvm", format!("-arm-implicit-it={setting}"), arg);
        }
        if let Some(arg) = self.crel {
            if !self.crel_allowed {
                context.diagnostics.error(
                    "-Wa,--allow-experimental-crel must be specified to use -Wa,--crel. CREL is experimental and uses a \
                     non-standard section type code",
                );
            }
            match triple.is_elf() && !triple.is_mips() {
                true => job_args.push("--crel", arg),
                false => {
                    context.diagnostics.report_unsupported_for_target("-Wa,--crel", &context.config.triple_as_written)
                }
            }
        }
        match self.sframe {
            Some(_) if !(triple.is_elf() && triple.is_x86()) => context.diagnostics.report_unsupported_for_target("-Wa,--gsframe", &context.config.triple_as_written),
            Some(arg) if self.sframe_allowed => job_args.push("--gsframe", arg),
            Some(_) => context.diagnostics.error(
                "-Wa,--allow-experimental-sframe must be specified to use -Wa,--gsframe. SFrames are experimental and may be \
                 removed at any time without warning",
            ),
            None => {}
        }
        job_args.push_if("-mmapsyms=implicit", self.implicit_mapping_symbols);
        job_args.push_if("-mmsa", self.msa);
        job_args.push_if("-mrelax-relocations=no", self.unrelaxed);
        job_args.push_if("-mnoexecstack", self.no_exec_stack);
        self.features.into_iter().for_each(|(name, arg)| job_args.pair("-target-feature", name, arg));
    }
}

fn check_definition(arg: &Arg, option: &str) -> Result<(), String> {
    let malformed = |text: &str| format!("defsym must be of the form: sym=value: {text}");
    let [_, definition] = arg.values() else { return Err(malformed(option)) };
    match definition.split_once('=') {
        None | Some(("", _) | (_, "")) => Err(malformed(definition)),
        Some((_, value)) => {
            number::any_radix::<i64>(value).map(drop).ok_or_else(|| format!("value is not an integer: {value}"))
        }
    }
}
