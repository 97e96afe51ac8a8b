//! Reads the clang configuration files that a command names.

use std::path::{Path, PathBuf};

use options::response::split_config;

const MAX_FILES: usize = 1_000;
const MAX_ARGUMENTS: usize = 200_000;

struct Reader {
    /// The directories of `--config-user-dir` and `--config-system-dir`.
    search_directories: Vec<PathBuf>,
    file_count: usize,
    args: Vec<String>,
}

/// `args` with the contents of each `--config` file in front, where clang puts them. A file that clang would look
/// for in its own installation stays an argument.
pub fn inline_config_files(args: &[String], directory: &Path) -> Result<Vec<String>, String> {
    let mut reader = Reader::new(args, directory);
    let rest = reader.read_named_files(args, &get_working_directory(args, directory))?;
    Ok([reader.args, rest].concat())
}

/// The contents of every file in the configuration directories of `args`, of which clang loads some by default.
pub fn read_default_config_files(args: &[String], directory: &Path) -> Result<Vec<String>, String> {
    let mut reader = Reader::new(args, directory);
    let entries = reader.search_directories.clone().into_iter().filter_map(|directory| directory.read_dir().ok());
    for path in entries.flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == "cfg") {
            reader.read_file(&path)?;
        }
    }
    Ok(reader.args)
}

fn get_working_directory(args: &[String], directory: &Path) -> PathBuf {
    let parsed = crate::parse_each(args);
    let last = parsed.iter().rfind(|(arg, _)| arg.is(options::Opt::working_directory));
    last.map_or_else(|| directory.to_owned(), |(arg, _)| directory.join(arg.value()))
}

fn strip_cl_prefix(arg: &str) -> &str {
    arg.strip_prefix("/clang:").or(arg.strip_prefix("-clang:")).unwrap_or(arg)
}

impl Reader {
    fn new(args: &[String], directory: &Path) -> Self {
        let get_directory = |arg: &String| {
            let (option, path) = strip_cl_prefix(arg).split_once('=')?;
            let path = match (path.strip_prefix("~/"), std::env::home_dir()) {
                (Some(rest), Some(home)) => home.join(rest),
                _ => path.into(),
            };
            let is_search_directory =
                ["--config-user-dir", "--config-system-dir"].contains(&option) && path != Path::new("");
            is_search_directory.then(|| get_working_directory(args, directory).join(path))
        };
        Self { search_directories: args.iter().filter_map(get_directory).collect(), file_count: 0, args: Vec::new() }
    }

    /// Reads the files that `args` names relative to `base`, and returns the other arguments.
    fn read_named_files(&mut self, args: &[String], base: &Path) -> Result<Vec<String>, String> {
        let (mut rest, mut args) = (Vec::new(), args.iter());
        while let Some(arg) = args.next() {
            let name = match strip_cl_prefix(arg) {
                "--config" => args.next().map(|name| strip_cl_prefix(name)),
                arg => arg.strip_prefix("--config="),
            };
            let find_file = |name: &str| match name.contains('/') {
                true => Some(base.join(name)).filter(|path| path.is_file()),
                false => {
                    self.search_directories.iter().map(|directory| directory.join(name)).find(|path| path.is_file())
                }
            };
            match (name, name.and_then(find_file)) {
                (_, Some(path)) => self.read_file(&path)?,
                (Some(name), None) => rest.push(format!("--config={name}")),
                (None, None) => rest.push(arg.clone()),
            }
        }
        Ok(rest)
    }

    fn read_file(&mut self, path: &Path) -> Result<(), String> {
        self.file_count += 1;
        if self.file_count > MAX_FILES || self.args.len() > MAX_ARGUMENTS {
            return Err(format!("its configuration files exceed {MAX_FILES} files or {MAX_ARGUMENTS} arguments"));
        }
        let base = path.parent().unwrap_or(path);
        let text = fs::read_text(path).map_err(|error| format!("a configuration file is unreadable: {error}"))?;
        let args: Vec<_> =
            split_config(&text).iter().map(|arg| arg.replace("<CFGDIR>", &base.to_string_lossy())).collect();
        for arg in self.read_named_files(&args, base)? {
            match arg.strip_prefix('@').map(|name| base.join(name)).filter(|path| path.is_file()) {
                Some(included) => self.read_file(&included)?,
                None => self.args.push(arg),
            }
        }
        Ok(())
    }
}
