//! What the name that the driver was started under says about its mode, its target and its home.

use host::Host;
use options::Visibility;

use crate::config::profile::Profile;
use crate::types::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Gcc,
    Gxx,
    Cpp,
    Cl,
    Flang,
    Dxc,
}

impl Mode {
    const ALL: [Self; 6] = [Self::Gcc, Self::Gxx, Self::Cpp, Self::Cl, Self::Flang, Self::Dxc];

    pub fn find_named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.names().0 == name)
    }

    /// The value of `--driver-mode=`, and the program that has this mode by default.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Gcc => ("gcc", "clang"),
            Self::Gxx => ("g++", "clang++"),
            Self::Cpp => ("cpp", "clang-cpp"),
            Self::Cl => ("cl", "clang-cl"),
            Self::Flang => ("flang", "flang"),
            Self::Dxc => ("dxc", "clang-dxc"),
        }
    }

    pub fn visibility(self) -> Visibility {
        match self {
            Self::Gcc | Self::Gxx | Self::Cpp => Visibility::Clang,
            Self::Cl => Visibility::Cl,
            Self::Flang => Visibility::Flang,
            Self::Dxc => Visibility::Dxc,
        }
    }
}

/// The first suffix that fits wins.
const SUFFIXES: &[(&str, Option<Mode>)] = &[
    ("clang", None),
    ("clang++", Some(Mode::Gxx)),
    ("clang-c++", Some(Mode::Gxx)),
    ("clang-cc", None),
    ("clang-cpp", Some(Mode::Cpp)),
    ("clang-g++", Some(Mode::Gxx)),
    ("clang-gcc", None),
    ("clang-cl", Some(Mode::Cl)),
    ("refcc-cpp", Some(Mode::Cpp)),
    ("refcc-cl", Some(Mode::Cl)),
    ("cc", None),
    ("cpp", Some(Mode::Cpp)),
    ("cl", Some(Mode::Cl)),
    ("++", Some(Mode::Gxx)),
    ("flang", Some(Mode::Flang)),
    ("flang-new", Some(Mode::Flang)),
    ("clang-dxc", Some(Mode::Dxc)),
];

/// The parts of a name such as `aarch64-linux-gnu-clang++-22`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramName {
    pub target: String,
    pub suffix: String,
    pub mode: Option<Mode>,
}

impl ProgramName {
    pub fn parse(program: &str, profile: &Profile) -> Self {
        let ignores_case = profile.has_patch(release::VendorPatch::CaseInsensitiveExeSuffix);
        let has_exe_suffix = ignores_case && path::extension(program).eq_ignore_ascii_case(".exe");
        let name = if has_exe_suffix { path::stem(program) } else { path::file_name(program) };
        let plain = name.strip_suffix(".exe").unwrap_or(name);
        let unnumbered = plain.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
        let untagged = unnumbered.rsplit_once('-').map_or(unnumbered, |(before, _)| before);
        let found = [name, plain, unnumbered, untagged].into_iter().find_map(|name| {
            SUFFIXES.iter().find_map(|&(suffix, mode)| Some((name, name.strip_suffix(suffix)?, mode)))
        });
        let Some((name, before, mode)) = found else { return Self::default() };
        let (target, suffix) = before.rfind('-').map_or(("", name), |dash| (&name[..dash], &name[dash + 1..]));
        Self { target: target.to_owned(), suffix: suffix.to_owned(), mode }
    }
}

/// Where the driver believes that it is installed.
#[derive(Clone, Debug)]
pub struct Installation {
    pub executable: String,
    pub directory: String,
}

impl Installation {
    pub fn locate(program: &str, canonical: bool, host: &dyn Host, profile: &Profile) -> Self {
        let executable = if canonical {
            profile.executable.clone()
        } else if program.contains('/') || host.exists(program) {
            program.to_owned()
        } else {
            crate::config::host_paths::search_path(host, program).unwrap_or_else(|| program.to_owned())
        };
        Self { directory: path::parent(&executable).to_owned(), executable }
    }
}

/// Under its own name, the reference is the installation that the profile describes.
pub fn get_program_name<'a>(program: &'a str, profile: &'a Profile) -> &'a str {
    if matches!(path::stem(program), "refcc" | "drivecheck") { &profile.command } else { program }
}

/// The value of the last `--driver-mode=`.
pub fn get_mode_as_written(arguments: &[impl AsRef<str>]) -> Option<&str> {
    arguments.iter().rev().find_map(|argument| argument.as_ref().strip_prefix("--driver-mode="))
}

/// The name before `: error:`.
pub fn get_diagnostic_prefix(program: &str) -> String {
    match path::stem(program) {
        "cl" => "clang-cl".to_owned(),
        stem => stem.strip_prefix("refcc").map_or_else(|| stem.to_owned(), |rest| format!("clang{rest}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(program: &str, target: &str, mode: Option<Mode>) {
        let name = ProgramName::parse(program, &Profile::default());
        assert_eq!((name.target.as_str(), name.mode), (target, mode), "{program}");
    }

    #[test]
    fn a_name_gives_a_target_and_a_mode() {
        check("/bin/clang-22", "", None);
        check("aarch64-linux-gnu-clang++-22", "aarch64-linux-gnu", Some(Mode::Gxx));
        check("clang-cl.exe", "", Some(Mode::Cl));
        check("refcc++", "", Some(Mode::Gxx));
        check("tool", "", None);
        check("clang-cl.EXE", "", None);
    }
}
