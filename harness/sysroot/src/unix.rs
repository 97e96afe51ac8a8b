//! Links and executable bits, which only a Unix has as a manifest means them.

use std::fs::Metadata;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
#[cfg(unix)]
pub use std::os::unix::fs::symlink;
use std::path::Path;

#[cfg(unix)]
pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.permissions().mode() & 0o111 != 0
}

#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755))?;
    // A driver would ignore the tool, and be blamed for the plan that results.
    let cause = "the file system is mounted `noexec`; choose another directory, or set TMPDIR to one";
    nix::unistd::access(path, nix::unistd::AccessFlags::X_OK).map_err(|_| io::Error::other(cause))
}

#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn symlink(_: &str, _: &Path) -> io::Result<()> {
    Err(io::Error::other("a sysroot with a link needs a Unix"))
}
