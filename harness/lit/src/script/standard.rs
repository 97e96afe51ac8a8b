//! The substitutions that every test has: its own paths, and the driver.

use std::path::Path;

use super::Substitution;
use crate::Driver;
use crate::shell::escape;

/// `temp_path` is the value of `%t`. lit 22 removed `%T`, so a `lit.cfg.py` suite leaves that to lit.
pub fn list_path_substitutions(source: &Path, temp_path: &Path, includes_temp_directory: bool) -> Vec<Substitution> {
    let directory = source.parent().unwrap_or(source);
    let stem = escape(temp_path.file_stem().unwrap_or_default());
    let mut list = vec![
        Substitution::literal("%{pathsep}", ":"),
        Substitution::literal("%basename_t", &stem),
        Substitution::literal("%{s:basename}", escape(source.file_name().unwrap_or_default())),
        Substitution::literal("%{t:stem}", stem),
        Substitution::literal("%{fs-src-root}", "/"),
        Substitution::literal("%{fs-tmp-root}", "/"),
        Substitution::literal("%{fs-sep}", "/"),
        Substitution::literal("%/et", escape(temp_path)),
    ];
    let temp_directory = temp_path.parent().unwrap_or(temp_path);
    let paths = [('s', source), ('S', directory), ('p', directory), ('t', temp_path)];
    for (letter, path) in paths.into_iter().chain(includes_temp_directory.then_some(('T', temp_directory))) {
        let escaped = escape(path);
        let for_sed = escape(path.to_string_lossy().replace('@', r"\@").replace('&', r"\&"));
        list.extend([
            Substitution::literal(format!("%{letter}"), &escaped),
            Substitution::literal(format!("%/{letter}"), &escaped),
            Substitution::literal(format!("%:{letter}"), escaped.trim_start_matches('/')),
            Substitution::literal(format!("%{{/{letter}:regex_replacement}}"), for_sed),
        ]);
        let real = escape(resolve_real_path(path));
        list.extend(["", "/"].map(|slash| Substitution::literal(format!("%{{{slash}{letter}:real}}"), &real)));
    }
    list
}

/// The last component need not exist.
fn resolve_real_path(path: &Path) -> std::path::PathBuf {
    let beside_real_parent = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside_real_parent).unwrap_or_else(|| path.into())
}

pub fn list_driver_substitutions(driver: &Driver) -> Vec<Substitution> {
    let command = driver.command.iter().map(escape).collect::<Vec<_>>().join(" ");
    let headers = driver
        .builtin_headers
        .as_ref()
        .map(|directory| format!(" -internal-isystem {} -nostdsysteminc", escape(directory)));
    let modes = [
        ("%clang_cc1", format!(" -cc1{}", headers.unwrap_or_default())),
        ("%clang_cpp", " --driver-mode=cpp".into()),
        ("%clang_cl", " --driver-mode=cl".into()),
        ("%clang_dxc", " --driver-mode=dxc".into()),
        ("%clangxx", " --driver-mode=g++".into()),
        ("%clang", String::new()),
    ];
    modes.into_iter().map(|(name, arguments)| Substitution::literal(name, format!("{command}{arguments}"))).collect()
}
