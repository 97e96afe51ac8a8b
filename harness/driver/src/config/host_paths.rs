//! Resolves paths against the host's current directory and `PATH`.

use host::Host;
use options::{Args, Diagnostics};
use target::TripleContext;
use triple::Triple;

use crate::types::path;

/// The directory that relative paths start from. As in LLVM, `PWD` is preferred, since it keeps the links in it.
pub fn get_current_directory(host: &dyn Host) -> String {
    let real = host.current_directory().unwrap_or_default();
    let named = host.variable("PWD").filter(|named| *named != real && path::is_absolute(named));
    named.filter(|named| host.real_path(named).is_some_and(|resolved| resolved == real)).unwrap_or(real)
}

pub fn make_absolute(host: &dyn Host, path: &str) -> String {
    if path::is_absolute(path) { path.to_owned() } else { path::join([&get_current_directory(host), path]) }
}

/// The first program called `name` on `PATH`.
pub fn search_path(host: &dyn Host, name: &str) -> Option<String> {
    if name.contains('/') {
        return Some(name.to_owned());
    }
    let directories = host.variable("PATH")?;
    directories
        .split(':')
        .filter(|directory| !directory.is_empty())
        .map(|directory| path::join([directory, name]))
        .find(|file| host.is_executable(file))
}

/// The triple after `-m32`, `-arch` and their like. `as_written` is the value of `--target=`, or the default.
pub fn get_driver_triple(
    as_written: &str,
    args: &Args,
    host: &dyn Host,
    diagnostics: &Diagnostics,
    behaviors: release::Behaviors,
    triple_context: TripleContext,
) -> Triple {
    let object_mode = &|| host.variable("OBJECT_MODE");
    target::driver_triple(as_written, args, diagnostics, behaviors, &TripleContext { object_mode, ..triple_context })
        .value
}
