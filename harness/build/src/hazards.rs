//! Finds what would make a driver run or load a program that a database names, even under `-###`.

use std::path::Path;

use options::response::split_windows;
use options::{Kind, Visibility, parse_one};
use plan::Origin;

use crate::config_files::{inline_config_files, read_default_config_files};

/// Variables that choose what a process loads, runs or writes to, and that no plan depends on.
const WITHHELD_VARIABLES: &str = "PATH HOME TMPDIR TMP TEMP ENV IFS PS4 SHELL SHELLOPTS CDPATH ZDOTDIR GCONV_PATH LOCPATH \
    NODE_OPTIONS NODE_PATH REFCC_PROFILE LLVM_SYMBOLIZER_PATH GCC_EXEC_PREFIX FORCE_CLANG_DIAGNOSTICS_CRASH";
const WITHHELD_PREFIXES: &str =
    "LD_ DYLD_ GLIBC_ BASH PYTHON PERL RUBY XDG_ CCACHE_ SCCACHE_ BUILDCACHE_ DISTCC ICECC ZIG_";
/// Options that add to the directories in which the driver looks for its tools.
const PROGRAM_SEARCH_OPTIONS: [&str; 12] = [
    "-B",
    "--prefix",
    "-ccc-install-dir",
    "--gcc-toolchain",
    "--gcc-install-dir",
    "--sysroot",
    "--cuda-path",
    "--rocm-path",
    "--hip-path",
    "--ptxas-path",
    "-resource-dir",
    "-working-directory",
];

pub fn is_withheld_variable(name: &str) -> bool {
    WITHHELD_VARIABLES.split(' ').any(|withheld| withheld == name)
        || WITHHELD_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || name.ends_with("SAN_OPTIONS")
}

/// Fails with the reason if planning the command could run foreign code. `args` has its response files expanded.
pub fn check_for_hazards(args: &[String], variables: &[(String, String)], directory: &Path) -> Result<(), String> {
    if args
        .iter()
        .find(|arg| !arg.starts_with("--driver-mode=") && !arg.starts_with("--target="))
        .is_some_and(|first| first.starts_with("-cc1"))
    {
        return Err("it is a `-cc1` job, which no driver plans".into());
    }
    let mut all_args = args.to_vec();
    for (name, value) in variables {
        all_args.extend(read_variable_args(name, value)?);
    }
    if all_args.iter().any(|arg| arg.contains("--config")) {
        all_args =
            [read_default_config_files(&all_args, directory)?, inline_config_files(&all_args, directory)?].concat();
    }
    // Substrings are searched for, since `-Xarch_`, `-Xopenmp-target` and `/clang:` all carry other options.
    let has = |part: &str| all_args.iter().any(|arg| arg.contains(part));
    if all_args.iter().any(|arg| arg.contains("-gen-reproducer") && !arg.ends_with("=off")) {
        return Err("`-gen-reproducer` runs the frontend even under `-###`".into());
    }
    let is_gpu_target = ["amdgcn", "nvptx", "spirv"].into_iter().any(has);
    let has_architecture = has("--offload-arch") || has("-march=");
    let detects_gpu = all_args
        .iter()
        .any(|arg| (arg.contains("offload-arch=") || arg.contains("gpu-arch=")) && arg.contains("native"))
        || (is_gpu_target && (has("=native") || has("-fopenmp") && !has_architecture));
    let names_tool = has("-arch-tool")
        || variables.iter().any(|(name, _)| ["COMPILER_PATH", "ROCM_PATH", "HIP_PATH"].contains(&name.as_str()))
        || all_args.iter().any(|arg| {
            PROGRAM_SEARCH_OPTIONS.iter().any(|option| arg.trim_start_matches("/clang:").starts_with(option))
        });
    if (detects_gpu && names_tool) || (has("-arch-tool") && !has("--offload-arch")) {
        return Err(
            "planning it would run a GPU detection tool that the command chooses; name the GPU architecture".into()
        );
    }
    Ok(())
}

/// The arguments that clang takes from a variable. None may consume or remove our `-###`.
fn read_variable_args(name: &str, value: &str) -> Result<Vec<String>, String> {
    let error = || format!("its variable {name} could turn `-###` into a real compile");
    let is_complete = |arg: &String, visibility: Visibility| {
        let is_open_ended = |kind| matches!(kind, Kind::RemainingArgs | Kind::RemainingArgsJoined);
        !arg.starts_with('@')
            && parse_one(&[arg], visibility.into(), Origin::Printed)
                .is_ok_and(|(arg, _)| !is_open_ended(arg.opt().kind()))
    };
    match name {
        "CL" | "_CL_" => {
            let args = split_windows(value).concat();
            let is_safe = |arg: &String| !arg.starts_with('@') && (name == "_CL_" || is_complete(arg, Visibility::Cl));
            if args.iter().all(is_safe) { Ok(args) } else { Err(error()) }
        }
        "CCC_OVERRIDE_OPTIONS" => {
            let read_edit = |edit: &String| match edit.split_at_checked(1) {
                Some(("+", arg)) => Ok(Some(arg.to_owned())),
                Some(("^", arg)) if is_complete(&arg.to_owned(), Visibility::Any) => Ok(Some(arg.to_owned())),
                Some(("x", arg)) if arg != "-###" => Ok(None),
                Some(("O", _)) | None => Ok(None),
                Some(_) => Err(error()),
            };
            let edits: Vec<_> = value.trim_start_matches('#').split(' ').map(str::to_owned).collect();
            edits.iter().filter_map(|edit| read_edit(edit).transpose()).collect()
        }
        _ => Ok(Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: &str, variable: (&str, &str), is_safe: bool) {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("a.cfg"), "@inner").unwrap();
        std::fs::write(directory.path().join("inner"), "--offload-arch=native\n--amdgpu-arch-tool=<CFGDIR>/tool")
            .unwrap();
        let result = check_for_hazards(
            &options::response::split_gnu(line),
            &[(variable.0.into(), variable.1.into())],
            directory.path(),
        );
        assert_eq!(result.is_ok(), is_safe, "{line}: {result:?}");
    }

    #[test]
    fn a_tool_that_the_command_chooses_is_never_run() {
        let none = ("A", "");
        check("--offload-arch=native --amdgpu-arch-tool=./tool", none, false);
        check("-fopenmp -fopenmp-targets=nvptx64 -B bin", none, false);
        check("--target=amdgcn -mcpu=native", ("COMPILER_PATH", "bin"), false);
        check("--config ./a.cfg", none, false);
        check("--config-user-dir=.", none, false);
        check("-gen-reproducer", none, false);
        check("-cc1 x.c", none, false);
        check("--offload-arch=native", none, true);
        check("-march=native --sysroot=/s -B bin", none, true);
        check("--offload-arch=gfx90a --rocm-path=/r --amdgpu-arch-tool=./tool", none, true);
    }

    #[test]
    fn no_variable_may_remove_the_dry_run_flag() {
        for edit in ["x-###", "s/-###/-v/", "^-o", "^--", "^-v X-v", "+-gen-reproducer"] {
            check("-c x.c", ("CCC_OVERRIDE_OPTIONS", edit), false);
        }
        check("-c x.c", ("CL", "/I"), false);
        check("-c x.c", ("CCC_OVERRIDE_OPTIONS", "#+-g ^-Wall x-Werror O2"), true);
    }
}
