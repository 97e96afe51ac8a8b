//! A real compile of a source of our own, with those flags of a command that name no file and load no code.

use std::path::Path;

use build::{Prepared, add_flags, inline_config_files, is_cl, parse_each};
use compare::{Role, Stage, get_value};
use options::{Arg, Opt};
use plan::{Job, Plan, Severity};
use runner::{DriverUnderTest, Invocation, Output};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Probe {
    pub flags: Vec<String>,
    variables: Vec<(String, String)>,
    extension: &'static str,
    pub is_device: bool,
}

#[derive(Clone, Copy)]
pub enum Action {
    PrintMacros,
    EmitIr,
    CheckSyntax,
}

const LANGUAGES: [(&str, &str); 8] = [
    ("c", "c"),
    ("c++", "cpp"),
    ("objective-c", "m"),
    ("objective-c++", "mm"),
    ("cuda", "cu"),
    ("hip", "hip"),
    ("cl", "cl"),
    ("clcpp", "clcpp"),
];
/// Options that choose the inputs, the action or the outputs, or that only matter to the user's own source.
#[rustfmt::skip]
const OMITTED_OPTIONS: &[Opt] = &[
    Opt::INPUT, Opt::_DASH_DASH, Opt::x, Opt::o, Opt::Action_Group, Opt::emit_llvm, Opt::M_Group, Opt::D, Opt::v, Opt::B,
    Opt::U, Opt::Wp_COMMA, Opt::I_Group, Opt::Link_Group, Opt::save_temps_EQ, Opt::_serialize_diags, Opt::fmodules,
    Opt::fmodule_output, Opt::frandom_seed_EQ, Opt::offload_arch_EQ, Opt::no_offload_arch_EQ, Opt::offload_host_only,
    Opt::offload_device_only, Opt::offload_host_device, Opt::_SLASH_Tc, Opt::_SLASH_Tp, Opt::_SLASH_TC, Opt::_SLASH_TP,
    Opt::_SLASH_Fo, Opt::_SLASH_Fd, Opt::_SLASH_Fp, Opt::_SLASH_Yc, Opt::_SLASH_Yu, Opt::_SLASH_P, Opt::_SLASH_EP,
    Opt::_SLASH_link, Opt::_SLASH_showIncludes, Opt::fopenmp_targets_EQ, Opt::working_directory,
];
/// The only paths that stay.
#[rustfmt::skip]
const TOOLCHAIN_PATHS: &[Opt] = &[
    Opt::_sysroot_EQ, Opt::isysroot, Opt::_SLASH_winsysroot, Opt::cuda_path_EQ, Opt::rocm_path_EQ, Opt::gcc_toolchain,
    Opt::gcc_install_dir_EQ, Opt::resource_dir, Opt::config,
];

impl Probe {
    /// `None` if the job compiles no source.
    pub fn new(job: &Job, prepared: &Prepared) -> Option<Result<Self, String>> {
        let role = Some(Role::of(job)).filter(|role| role.stage == Stage::Compile)?;
        let language = get_value(job, "-x")?.trim_end_matches("-header").trim_end_matches("-module");
        let (_, extension) = LANGUAGES.into_iter().find(|(name, _)| *name == language)?;
        let mut added = vec!["-Qunused-arguments".to_owned()];
        if ["cu", "hip"].contains(&extension) {
            added.extend(["-nocudainc", "-nocudalib"].map(String::from));
            match &role.device {
                Some(architecture) => {
                    added.extend(["--cuda-device-only".into(), format!("--cuda-gpu-arch={architecture}")])
                }
                None => added.push("--cuda-host-only".into()),
            }
        } else if role.device.is_some() {
            return None;
        }
        // With no toolkit the driver requests PTX 4.2, in which the back end refuses every recent GPU.
        if job.args.contains("+ptx42") {
            added.extend(["-Xclang", "-target-feature", "-Xclang", "-ptx42"].map(String::from));
        }
        let directory = prepared.invocation.directory.as_deref().unwrap_or(Path::new("."));
        Some(inline_config_files(&prepared.expanded_args, directory).map(|args| Self {
            flags: [select_portable_flags(&args, directory), added].concat(),
            variables: prepared.invocation.variables.clone(),
            extension,
            is_device: role.device.is_some(),
        }))
    }

    pub fn with_flags(&self, flags: &[String]) -> Self {
        Self { flags: add_flags(&self.flags, flags), ..self.clone() }
    }

    pub fn without_warning_flags(&self) -> Self {
        let kept = parse_each(&self.flags).into_iter().filter(|(arg, _)| !arg.is(Opt::W_Group));
        Self {
            flags: kept.flat_map(|(_, range)| self.flags[range].to_vec()).chain(["-w".into()]).collect(),
            ..self.clone()
        }
    }

    /// Compiles `source`, and returns the driver's output and the file that it wrote, if any.
    pub fn compile(
        &self,
        driver: &DriverUnderTest,
        action: Action,
        source: &str,
    ) -> Result<(Output, Option<String>), String> {
        let directory = tempfile::tempdir_in(driver.temp_dir()).map_err(|error| error.to_string())?;
        let file_name = format!("probe.{}", self.extension);
        std::fs::write(directory.path().join(&file_name), source).map_err(|error| error.to_string())?;
        let action = match action {
            Action::PrintMacros => "-E -Xclang -dM",
            Action::CheckSyntax => "-fsyntax-only",
            Action::EmitIr if is_cl(&self.flags) => "/c -Xclang -emit-llvm /Foprobe.ll -Xclang -disable-llvm-passes",
            Action::EmitIr => "-S -emit-llvm -o probe.ll -Xclang -disable-llvm-passes",
        };
        let args = self.flags.iter().map(String::as_str).chain(action.split(' ')).chain([file_name.as_str()]);
        let invocation =
            Invocation { variables: self.variables.clone(), ..Invocation::new(args).in_directory(directory.path()) };
        check_plan(&driver.plan(&invocation).map_err(|failure| failure.to_string())?)?;
        let output = driver.run(&invocation).map_err(|failure| failure.to_string())?;
        Ok((output, std::fs::read_to_string(directory.path().join("probe.ll")).ok()))
    }
}

/// The plan is checked, and not only the flags, since a default configuration file or a variable can add to them.
fn check_plan(plan: &Plan) -> Result<(), String> {
    if let Some(error) = plan.diagnostics().find(|diagnostic| diagnostic.severity >= Severity::Error) {
        Err(format!("rejects the flags without their files: {}", error.text))
    } else if plan.jobs.is_empty() || plan.jobs.iter().any(|job| Role::of(job).stage != Stage::Compile) {
        Err("would run more than the frontend".into())
    } else if plan.jobs.iter().flat_map(|job| job.args.texts()).any(loads_code) {
        Err("would load a plugin".into())
    } else {
        Ok(())
    }
}

fn loads_code(arg: &str) -> bool {
    let option = arg.split('=').next().unwrap_or(arg);
    option.starts_with('-')
        && !option.contains('/')
        && (option.contains("plugin") || option.trim_start_matches('-').starts_with("load"))
}

/// The command's flags, as they can be used in another directory and on another source.
fn select_portable_flags(args: &[String], directory: &Path) -> Vec<String> {
    let is_file = |value: &String| {
        value.contains(['/', '\\'])
            || (value.contains('.') && directory.join(value.rsplit('=').next().unwrap_or(value)).is_file())
    };
    // `-Xclang -include -Xclang a.h` goes or stays as one.
    let is_one_unit = |(first, _): &(Arg, _), (second, _): &(Arg, _)| {
        first.is(Opt::Xclang)
            && second.is(Opt::Xclang)
            && (!second.value().starts_with('-') || first.value().starts_with("-plugin-arg"))
    };
    let mut flags = Vec::new();
    for unit in parse_each(args).chunk_by(is_one_unit) {
        let (arg, range) = &unit[0];
        let texts = &args[range.start..unit[unit.len() - 1].1.end];
        let values = || unit.iter().flat_map(|(arg, _)| arg.values());
        if arg.is(TOOLCHAIN_PATHS) {
            let path = directory
                .join(arg.value())
                .canonicalize()
                .map_or(arg.value().into(), |path| path.display().to_string());
            flags.extend(
                texts.iter().map(|text| {
                    text.strip_suffix(arg.value()).map_or(text.clone(), |option| format!("{option}{path}"))
                }),
            );
        } else if !arg.is(OMITTED_OPTIONS)
            && !values().any(is_file)
            && !texts.iter().chain(values()).any(|text| loads_code(text))
        {
            flags.extend_from_slice(texts);
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_or_plugin_of_the_user_is_left() {
        let line = "-O2 -c a.c -o a.o -MD -MF a.d -ftime-trace=/x/t -Xclang -include-pch -Xclang /x/p -Xclang -fa -Wall \
                    -fplugin=a.so -Xclang -load -Xclang b.so -mllvm -load=c.so --sysroot=/";
        let args: Vec<_> = line.split(' ').map(String::from).collect();
        assert_eq!(select_portable_flags(&args, Path::new("/")), ["-O2", "-Xclang", "-fa", "-Wall", "--sysroot=/"]);
    }
}
