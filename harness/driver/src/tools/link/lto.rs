//! The code generator's options, passed through the linker for link-time optimization.

use options::{Arg, Opt as O, Warning, number};
use plan::{DefaultRule, Origin};
use release::Behavior;
use target::Tool;

use super::Link;
use crate::tools::cc1::{self, profile};
use crate::types::debug::Debugger;
use crate::types::path;

const VECTOR_LIBRARIES: [(&str, &str); 9] = [
    ("Accelerate", "Accelerate"),
    ("libmvec", "LIBMVEC"),
    ("AMDLIBM", "AMDLIBM"),
    ("MASSV", "MASSV"),
    ("SVML", "SVML"),
    ("SLEEF", "sleefgnuabi"),
    ("Darwin_libsystem_m", "Darwin_libsystem_m"),
    ("ArmPL", "ArmPL"),
    ("none", "none"),
];

impl Link<'_> {
    /// Does nothing unless the command uses LTO.
    pub fn add_lto_args(&mut self) {
        self.job.context.claim_lto_args();
        if let Some(lto) = self.job.context.lto {
            self.add_code_generator_args(lto.origin);
        }
    }

    /// For a link that reads bitcode, whether or not the command requests LTO.
    pub fn add_code_generator_args(&mut self, origin: Origin) {
        self.add_plugin_args(origin);
        self.add_target_and_level_args(origin);
        self.add_code_generation_args();
        self.add_profiles_args();
        self.add_thread_locals_and_sections_args();
        self.add_reports_args();
        cc1::add_outliner_args(&self.job.context, Some(self.plugin_prefix()), &mut self.job_args);
        self.add_assembler_switches_args();
        self.add_plugin_flag_args("-time-passes", self.args.last(O::ftime_report));
        self.add_distribution_args();
    }

    fn plugin_prefix(&self) -> &'static str {
        if self.triple.is_aix() { "-bplugin_opt:" } else { "-plugin-opt=" }
    }

    fn add_plugin_option_args(&mut self, option: &str, origin: impl Into<Origin>) {
        self.job_args.push([self.plugin_prefix(), option].concat(), origin);
    }

    /// An option of the gold plugin's own. AIX's plugin takes it with a dash.
    fn add_plugin_setting_args(&mut self, setting: &str, origin: impl Into<Origin>) {
        self.add_plugin_option_args(&[if self.triple.is_aix() { "-" } else { "" }, setting].concat(), origin);
    }

    fn add_plugin_flag_args(&mut self, option: &str, origin: Option<impl Into<Origin>>) {
        if let Some(origin) = origin {
            self.add_plugin_option_args(option, origin);
        }
    }

    fn add_plugin_value_args(&mut self, option: &str, arg: Option<&Arg>) {
        if let Some(arg) = arg {
            self.add_plugin_option_args(&[option, arg.value()].concat(), arg);
        }
    }

    fn add_plugin_args(&mut self, origin: Origin) {
        let (linker, directory) = (self.job.context.get_linker().path, &self.job.config.installation.directory);
        let is_lld = matches!(self.args.value(O::fuse_ld_EQ), Some("lld" | "lld-link"));
        let fat = self.args.enabled(O::ffat_lto_objects, O::fno_fat_lto_objects);
        if is_lld || path::file_name(&linker) == "ld.lld" || path::stem(&linker) == "ld.lld" || self.triple.is_openbsd()
        {
            self.job_args.push_if("--fat-lto-objects", fat);
            if let Some(arg) = self.args.last(O::flto_partitions_EQ) {
                if number::decimal::<i32>(arg.value()).is_none_or(|count| count < 1) {
                    self.job.diagnostics.report_invalid_integer(arg, arg.value());
                }
                self.job_args.push(format!("--lto-partitions={}", arg.value()), arg);
            }
        } else if self.triple.is_aix() {
            self.job_args.push(format!("-bplugin:{directory}/../lib/libLTO.so"), origin);
        } else {
            self.job_args.pair("-plugin", format!("{directory}/../lib/LLVMgold.so"), origin);
        }
    }

    fn add_target_and_level_args(&mut self, origin: Origin) {
        let args = self.args;
        self.add_plugin_flag_args("-generate-arange-section", args.last(O::gdwarf_aranges));
        if let Some(arg) = args.last(O::fveclib)
            && let Some((_, name)) = VECTOR_LIBRARIES.iter().find(|row| row.0 == arg.value())
        {
            self.add_plugin_option_args(&format!("-vector-library={name}"), arg);
        }
        if let Some(cpu) = self.job.context.target().with_effective(self.triple).get_cpu(Tool::Compiler) {
            self.add_plugin_setting_args(&format!("mcpu={}", cpu.value), cpu.origin);
        }
        if let Some(arg) = args.last(O::O_Group) {
            let level = match (arg.opt(), arg.value()) {
                (O::Ofast, _) => "3",
                // clang reads a value that `-O4` does not have. By what the heap holds there, it picks 0 or crashes.
                (O::O4, _) => return self.job.context.refuse("'-O4' in a link with LTO, on which clang may crash,"),
                (O::O0, _) => "0",
                (_, "g") => "1",
                (_, "s" | "z") => "2",
                (_, level) if number::decimal::<u32>(level).is_some() => level,
                (_, other) => {
                    self.job.diagnostics.report_invalid_integer(arg, other);
                    "0"
                }
            };
            self.add_plugin_setting_args(&format!("O{level}"), arg);
            self.job_args.extend(self.triple.is_amdgcn().then(|| format!("--lto-CGO{level}")), arg);
        }
        if let Some(arg) = args.last(O::gsplit_dwarf) {
            let prefix = args.value(O::dumpdir).map_or_else(|| format!("{}_", self.job.output.path()), str::to_owned);
            self.add_plugin_option_args(&format!("dwo_dir={prefix}dwo"), arg);
        }
        match self.job.context.is_thin_lto() {
            true if self.triple.is_aix() => self.add_args(origin, "-bdbg:thinlto"),
            true => self.add_plugin_option_args("thinlto", origin),
            false => {}
        }
    }

    /// The number of threads that `-flto-jobs=` allows.
    pub fn lto_jobs(&self) -> Option<&Arg> {
        let arg = self.args.last(O::flto_jobs_EQ)?;
        if !matches!(arg.value(), "" | "all") && number::decimal::<u32>(arg.value()).is_none() {
            self.job.diagnostics.report_invalid_integer(arg, arg.value());
        }
        Some(arg).filter(|arg| !arg.value().is_empty())
    }

    fn add_code_generation_args(&mut self) {
        let args = self.args;
        let unlowered =
            self.job.context.is_thin_lto() || args.enabled(O::ffat_lto_objects, O::fno_fat_lto_objects).is_some();
        if args.has(O::funified_lto) || unlowered {
            self.add_plugin_flag_args("-enable-matrix", args.last(O::fenable_matrix));
        }
        let jobs = self.lto_jobs().cloned();
        self.add_plugin_value_args(if self.triple.is_aix() { "-threads=" } else { "jobs=" }, jobs.as_ref());
        if self.job.config.has(Behavior::LtoForwardsSlpVectorize)
            && let Some(arg) = args.last([O::fslp_vectorize, O::fno_slp_vectorize])
        {
            self.add_plugin_option_args(
                if arg.is(O::fslp_vectorize) { "-vectorize-slp=1" } else { "-vectorize-slp=0" },
                arg,
            );
        }
        if let Some(arg) = args.last([O::fglobal_isel, O::fno_global_isel]) {
            self.add_plugin_option_args(if arg.is(O::fglobal_isel) { "-global-isel=1" } else { "-global-isel=0" }, arg);
        }
        if let Some(debugger) = Debugger::from_args(args) {
            self.add_plugin_option_args(&format!("-debugger-tune={}", debugger.value.name()), debugger.origin);
        }
        if self.triple.is_aix() {
            self.add_plugin_flag_args("-no-integrated-as=1", args.enabled(O::fno_integrated_as, O::fintegrated_as));
            let has_debug_information = args.last(O::g_Group).is_some_and(|arg| !arg.is(O::g0) && !arg.is(O::ggdb0));

            let strict = args.flag(O::gstrict_dwarf, O::gno_strict_dwarf, true);
            strict
                .on()
                .filter(|_| has_debug_information)
                .into_iter()
                .for_each(|origin| self.add_plugin_option_args("-strict-dwarf=true", origin));
            self.add_plugin_flag_args(
                "-vec-extabi",
                args.peek_all(O::mabi_EQ)
                    .rfind(|arg| arg.value().starts_with("vec-"))
                    .filter(|arg| arg.value() == "vec-extabi"),
            );
        }
        let separate = cc1::uses_separate_sections(self.job.effective);
        for (yes, no, name) in [
            (O::ffunction_sections, O::fno_function_sections, "function"),
            (O::fdata_sections, O::fno_data_sections, "data"),
        ] {
            let sections = args.flag(yes, no, separate);
            if sections.value || args.has(no) {
                self.add_plugin_option_args(&format!("-{name}-sections={}", u8::from(sections.value)), sections.origin);
            }
        }
        if let Some(arg) = args.last([O::mxcoff_roptr, O::mno_xcoff_roptr]).filter(|_| !self.triple.is_aix()) {
            self.job.diagnostics.report_unsupported_for_target(arg.spelling(), self.triple);
        }
        if let Some(arg) = args.enabled(O::mxcoff_roptr, O::mno_xcoff_roptr) {
            if args.enabled(O::fno_data_sections, O::fdata_sections).is_some() {
                self.job.diagnostics.error("-mxcoff-roptr is supported only with -fdata-sections");
            }
            self.add_plugin_option_args("-mxcoff-roptr", arg);
        }
        self.add_plugin_flag_args(
            "-split-machine-functions",
            args.enabled(O::fsplit_machine_functions, O::fno_split_machine_functions),
        );
        let partitioned = args.enabled(O::fpartition_static_data_sections, O::fno_partition_static_data_sections);
        self.add_plugin_flag_args("-partition-static-data-sections", partitioned);
    }

    fn add_profiles_args(&mut self) {
        self.add_plugin_value_args("sample-profile=", profile::get_sample_use(&self.job.context));
        if let Some(arg) = profile::get_cs_profile_arg(self.args) {
            self.add_plugin_setting_args("cs-profile-generate", arg);
            self.add_plugin_setting_args(&format!("cs-profile-path={}", profile::get_raw_profile_path(arg)), arg);
        } else if let Some(arg) = profile::get_profile_use_arg(self.args) {
            self.add_plugin_setting_args(
                &format!("cs-profile-path={}", profile::get_indexed_profile_path(&self.job.context, arg)),
                arg,
            );
        }
    }

    fn add_thread_locals_and_sections_args(&mut self) {
        let args = self.args;
        match args.enabled(O::fjmc, O::fno_jmc) {
            Some(arg) if self.job.effective.is_elf() => self.add_plugin_option_args("-enable-jmc-instrument", arg),
            Some(_) => self.job.diagnostics.warn(Warning::OptionIgnored, "-fjmc works only for ELF; option ignored"),
            None => {}
        }
        self.add_plugin_flag_args(
            "-emulated-tls",
            args.flag(O::femulated_tls, O::fno_emulated_tls, self.triple.has_default_emulated_tls()).on(),
        );
        if cc1::uses_tls_descriptors(&self.job.context) {
            self.add_plugin_option_args(
                "-enable-tlsdesc",
                self.job.context.get_origin(O::mtls_dialect_EQ, DefaultRule::ThreadModel),
            );
        }
        self.add_plugin_flag_args(
            "-stack-size-section",
            args.enabled(O::fstack_size_section, O::fno_stack_size_section),
        );
        self.add_plugin_flag_args(
            "-call-graph-section",
            args.enabled(O::fexperimental_call_graph_section, O::fno_experimental_call_graph_section),
        );
    }

    fn add_reports_args(&mut self) {
        let args = self.args;
        if let Some((file, arg)) = cc1::get_statistics_file(self.job) {
            self.add_plugin_option_args(&format!("stats-file={file}"), arg);
        }
        self.add_plugin_value_args("-crash-diagnostics-dir=", args.last(O::fcrash_diagnostics_dir));
        for argument in self.job.context.target().get_branch_alignment() {
            self.add_plugin_option_args(&argument.value, argument.origin);
        }
        self.add_plugin_value_args("-pass-remarks=", args.last(O::Rpass_EQ));
        self.add_plugin_value_args("-pass-remarks-missed=", args.last(O::Rpass_missed_EQ));
        self.add_plugin_value_args("-pass-remarks-analysis=", args.last(O::Rpass_analysis_EQ));
        if let Some(arg) = cc1::get_remarks_arg(args) {
            let format = args.value(O::fsave_optimization_record_EQ).unwrap_or("yaml");
            let file = match (args.value(O::foptimization_record_file_EQ), args.value(O::dumpdir)) {
                (Some(file), _) => format!("{file}."),
                (None, Some(prefix)) => prefix.to_owned(),
                (None, None) => format!("{}.", self.job.output.path()),
            };
            self.add_plugin_option_args(&format!("opt-remarks-filename={file}opt.ld.{format}"), arg);
            self.add_plugin_value_args("opt-remarks-passes=", args.last(O::foptimization_record_passes_EQ));
            self.add_plugin_option_args(&format!("opt-remarks-format={format}"), arg);
        }
        self.add_plugin_flag_args(
            "opt-remarks-with-hotness",
            args.enabled(O::fdiagnostics_show_hotness, O::fno_diagnostics_show_hotness),
        );
        self.add_plugin_value_args("opt-remarks-hotness-threshold=", args.last(O::fdiagnostics_hotness_threshold_EQ));
    }

    fn add_assembler_switches_args(&mut self) {
        let (triple, mut crel, mut mapping) = (self.triple, None, None);
        for arg in self.args.peek_all(O::Wa_COMMA) {
            for value in arg.values() {
                let setting = value.strip_prefix("-mmapsyms=");
                if setting.is_some() && !(triple.is_aarch64() && triple.is_elf()) {
                    self.job.diagnostics.report_unsupported_for_target("-Wa,-mmapsyms=", triple);
                }
                match (value.as_str(), setting) {
                    (_, Some(setting @ ("default" | "implicit"))) => {
                        mapping = Some(arg).filter(|_| setting == "implicit")
                    }
                    (_, Some(other)) => {
                        self.job.diagnostics.error(format!("unsupported argument '{other}' to option '-Wa,-mmapsyms='"))
                    }
                    ("--crel" | "--no-crel", _) => crel = Some(arg).filter(|_| value == "--crel"),
                    _ => continue,
                }
                arg.claim();
            }
        }
        if crel.take_if(|_| !triple.is_elf() || triple.is_mips()).is_some() {
            self.job.diagnostics.report_unsupported_for_target("-Wa,--crel", &self.job.config.triple_as_written);
        }
        self.add_plugin_flag_args("-crel", crel);
        self.add_plugin_flag_args("-implicit-mapsyms", mapping);
    }

    /// Distributed ThinLTO.
    pub fn add_distribution_args(&mut self) {
        let Some(arg) = self.args.last(O::fthinlto_distributor_EQ) else { return };
        self.job_args.push(format!("--thinlto-distributor={}", arg.value()), arg);
        self.job_args.push(format!("--thinlto-remote-compiler={}", self.job.config.installation.executable), arg);
        for arg in self.args.all(O::Xthinlto_distributor_EQ) {
            self.job_args.extend(arg.values().iter().map(|value| format!("--thinlto-distributor-arg={value}")), arg);
        }
    }
}
