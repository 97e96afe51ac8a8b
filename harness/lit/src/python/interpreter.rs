//! Finds the lit script to load, and the Python that runs it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

const MAX_SCRIPT_SIZE: u64 = 1 << 20;

/// The command that starts `bridge.py`, without lit's own arguments.
///
/// Without `requested_script`, it uses `lit` or `llvm-lit` on `PATH`, or else the `bin/llvm-lit` of a build directory
/// that contains `test_path`. If there is none, or only a shim such as pyenv's, `python3` must be able to import lit.
pub fn create_bridge_command(requested_script: Option<&Path>, test_path: &Path) -> Command {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let list_on_path = |name| std::env::split_paths(&search_path).map(move |directory| directory.join(name));
    let in_build = test_path.ancestors().map(|directory| directory.join("bin/llvm-lit"));
    let candidates: Vec<PathBuf> = match requested_script {
        Some(script) => vec![script.into()],
        None => list_on_path("lit").chain(list_on_path("llvm-lit")).chain(in_build).collect(),
    };
    let found = candidates.into_iter().find_map(|script| Some((read_interpreter(&script)?, script)));
    let (interpreter, script) = found.unwrap_or_else(|| (vec!["python3".into()], PathBuf::new()));
    let mut command = Command::new(&interpreter[0]);
    command.args(&interpreter[1..]).args(["-c", include_str!("bridge.py")]).arg(script);
    command
}

/// The arguments of the `#!` line, if `script` is Python that imports lit. This program can itself be named `lit`.
fn read_interpreter(script: &Path) -> Option<Vec<OsString>> {
    let mut text = String::new();
    std::fs::File::open(script).ok()?.take(MAX_SCRIPT_SIZE).read_to_string(&mut text).ok()?;
    let line = text.lines().next()?.strip_prefix("#!").filter(|line| line.contains("python"))?;
    let imports_lit = ["from lit", "import lit", "lit=="].iter().any(|import| text.contains(import));
    imports_lit.then(|| line.split_whitespace().map(Into::into).collect())
}
