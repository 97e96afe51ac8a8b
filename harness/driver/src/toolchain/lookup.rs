//! Looks for files and programs along a toolchain's paths.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, Origin, WithOrigin};

use crate::config::host_paths::search_path;
use crate::toolchain::ToolchainContext;
use crate::types::path;

pub struct Linker {
    pub path: String,
    pub origin: Origin,
    pub is_lld: bool,
}

impl Linker {
    pub fn program(self) -> WithOrigin<String> {
        WithOrigin::new(self.path, self.origin)
    }
}

impl ToolchainContext<'_> {
    /// A start file or library: where it was found, or else its bare name.
    pub fn find_file(&self, name: &str) -> WithOrigin<String> {
        let base = self.toolchain.base();
        let among = |directories: &[String]| {
            directories.iter().filter(|directory| !directory.is_empty()).find_map(|directory| {
                match directory.strip_prefix('=') {
                    Some(rest) => {
                        self.config.filter_existing(path::join([&[&self.config.sysroot, rest].concat(), name]))
                    }
                    None => self.config.filter_existing(path::join([directory, name])),
                }
            })
        };
        let found = among(&self.config.prefixes)
            .or_else(|| self.config.filter_existing(path::join([&self.config.resource_dir, name])))
            .or_else(|| {
                self.config.filter_existing(path::join([&self.toolchain.get_compiler_rt_directory(self), name]))
            })
            .or_else(|| self.config.filter_existing(path::join([&self.config.installation.directory, "..", name])))
            .or_else(|| among(&base.library_paths))
            .or_else(|| among(&base.file_paths))
            .or_else(|| self.config.filter_existing(path::join([&self.config.resource_dir, "..", "..", name])));
        match found {
            Some(file) => WithOrigin { origin: self.driver.record_probe(&file), value: file },
            None => WithOrigin::new(name.to_owned(), Origin::Default(DefaultRule::FileNotFound)),
        }
    }

    pub fn push_file(&self, name: &str, job_args: &mut ArgList) {
        let file = self.find_file(name);
        job_args.push(file.value, file.origin);
    }

    /// A tool, preferably one whose name starts with the target: where it was found, or else its bare name.
    pub fn find_program(&self, name: &str) -> WithOrigin<String> {
        let host = self.config.host;
        let executable = |file: String| host.is_executable(&file).then_some(file);
        let by_prefix = self.config.prefixes.iter().find_map(|prefix| {
            let file = executable(if host.is_directory(prefix) {
                path::join([prefix, name])
            } else {
                [prefix, name].concat()
            })?;
            let arg = self.args.peek_all(O::B).find(|arg| arg.value() == prefix);
            Some(WithOrigin::new(file, arg.map_or(Origin::Variable("COMPILER_PATH"), Arg::origin)))
        });
        let search = |name: &str| {
            let program_paths = &self.toolchain.base().program_paths;
            match program_paths.iter().find_map(|directory| executable(path::join([directory, name]))) {
                Some(file) => Some(WithOrigin { origin: self.driver.record_probe(&file), value: file }),
                None => search_path(host, name).map(|file| WithOrigin::new(file, Origin::Variable("PATH"))),
            }
        };
        by_prefix
            .or_else(|| search(&format!("{}-{name}", self.config.triple_as_written)))
            .or_else(|| search(name))
            .unwrap_or_else(|| WithOrigin::new(name.to_owned(), DefaultRule::ProgramNotFound))
    }

    /// The driver's own executable.
    pub fn get_driver_program(&self) -> WithOrigin<String> {
        WithOrigin::new(self.config.installation.executable.clone(), DefaultRule::Installation)
    }

    /// The linker that `--ld-path`, `-fuse-ld` or the toolchain selects.
    pub fn get_linker(&self) -> Linker {
        let chosen = self.config.command_line.args.last(O::fuse_ld_EQ);
        let linker_variant = chosen.map_or(self.config.profile.linker.as_str(), |arg| arg.value());
        let default = self.toolchain.default_linker(self);
        let usable = |path: String| {
            self.config.host.is_executable(&path).then(|| Linker {
                path,
                origin: self.get_origin([O::ld_path_EQ, O::fuse_ld_EQ], DefaultRule::Installation),
                is_lld: linker_variant == "lld",
            })
        };
        let fallback = |blamed: Option<&options::Arg>| {
            if let Some(arg) = blamed {
                self.diagnostics.error(format!("invalid linker name in argument '{arg}'"));
            }
            let WithOrigin { value: path, origin } = match path::is_absolute(default) {
                true => WithOrigin::new(default.to_owned(), DefaultRule::TargetDefault),
                false => self.find_program(default),
            };
            Linker { path, origin, is_lld: false }
        };
        if let Some(arg) = self.config.command_line.args.last(O::ld_path_EQ) {
            let path =
                if arg.value().contains('/') { arg.value().to_owned() } else { self.find_program(arg.value()).value };
            return usable(path).filter(|_| !arg.value().is_empty()).unwrap_or_else(|| fallback(Some(arg)));
        }
        if matches!(linker_variant, "" | "ld") {
            return fallback(None);
        }
        if linker_variant.contains('/') {
            self.diagnostics
                .warn(Warning::FuseLdPath, "'-fuse-ld=' taking a path is deprecated; use '--ld-path=' instead");
        }
        let prefix = if self.triple.is_darwin() { "ld64." } else { "ld." };
        let path = if path::is_absolute(linker_variant) {
            linker_variant.to_owned()
        } else {
            self.find_program(&[prefix, linker_variant].concat()).value
        };
        usable(path).unwrap_or_else(|| fallback(chosen))
    }
}
