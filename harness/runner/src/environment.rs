//! The variables that a driver is allowed to see.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use process::Environment;

/// What a program or a wrapper needs in order to start. `CPATH`, `ROCM_PATH` and their like change plans.
const INHERITED_VARIABLES: [&str; 5] = ["HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PATH", "REFCC_PROFILE"];

/// Where wrappers keep their caches, which a confined driver can write only in our temporary directory.
const CACHE_VARIABLES: [&str; 5] =
    ["CCACHE_DIR", "CCACHE_TEMPDIR", "BUILDCACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"];

pub fn scrub_environment(inherited: impl Iterator<Item = (OsString, OsString)>, temp_dir: &Path) -> Environment {
    let mut environment: Environment =
        inherited.filter(|(name, _)| INHERITED_VARIABLES.iter().any(|kept| name == kept)).collect();
    environment.entry("PATH".into()).and_modify(|path| {
        let directories =
            std::env::split_paths(path).filter(|directory| !is_cuda_toolkit(directory)).map(make_absolute);
        *path = std::env::join_paths(directories).unwrap_or_default();
    });
    environment.entry("REFCC_PROFILE".into()).and_modify(|profile| {
        if Path::new(profile).is_file() {
            *profile = make_absolute(PathBuf::from(&*profile)).into();
        }
    });
    environment.extend([("LC_ALL".into(), "C".into()), ("TMPDIR".into(), temp_dir.into())]);
    environment.extend(CACHE_VARIABLES.map(|name| (name.into(), temp_dir.join("cache").into())));
    environment
}

/// A toolkit that clang finds through `ptxas` beats the sysroot's. The system's own directory has to stay, for wrappers.
fn is_cuda_toolkit(directory: &Path) -> bool {
    directory.join("ptxas").exists() && !directory.join("env").exists()
}

/// The driver starts in other directories than inherited.
fn make_absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_leads_to_a_toolkit_is_kept() {
        let toolkit = tempfile::tempdir().unwrap();
        std::fs::write(toolkit.path().join("ptxas"), "").unwrap();
        let path = format!("{}:/bin", toolkit.path().display());
        let inherited = [("PATH", &*path), ("ROCM_PATH", "/opt/rocm"), ("TMPDIR", "/theirs")];
        let mut found = scrub_environment(
            inherited.into_iter().map(|(name, value)| (name.into(), value.into())),
            Path::new("/ours"),
        );
        found.retain(|name, _| !CACHE_VARIABLES.iter().any(|cache| name == cache));
        let expected = [("LC_ALL", "C"), ("PATH", "/bin"), ("TMPDIR", "/ours")];
        assert_eq!(found, expected.into_iter().map(|(name, value)| (name.into(), value.into())).collect());
    }
}
