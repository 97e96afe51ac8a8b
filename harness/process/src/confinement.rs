//! Restricts the writes of a program and its descendants to one directory.

use std::io;
use std::path::{Path, PathBuf};

/// A Landlock ruleset, shared through an `Arc` by any number of commands.
///
/// A confined process can write, create, truncate, delete, rename and link only under the writable directory. It can
/// also write to `/dev/null` and to the descriptors that it inherits. Landlock does not restrict changes of mode,
/// owner or timestamps, nor `truncate(2)` before Linux 6.2.
#[derive(Debug)]
pub struct Confinement {
    writable_directory: PathBuf,
    /// `None` if the kernel has no Landlock.
    #[cfg(target_os = "linux")]
    ruleset: Option<std::os::fd::OwnedFd>,
}

impl Confinement {
    /// Fails if `writable_directory` is not a directory. A system without Landlock is not an error: see `is_enforced`.
    pub fn new(writable_directory: &Path) -> io::Result<Self> {
        writable_directory.read_dir()?;
        Ok(Confinement {
            writable_directory: writable_directory.into(),
            #[cfg(target_os = "linux")]
            ruleset: create_ruleset(writable_directory).map_err(io::Error::other)?,
        })
    }

    pub fn writable_directory(&self) -> &Path {
        &self.writable_directory
    }

    /// Whether the kernel enforces the restriction. If not, commands run unrestricted.
    pub fn is_enforced(&self) -> bool {
        cfg_select! {
            target_os = "linux" => self.ruleset.is_some(),
            _ => false,
        }
    }

    /// Calls `spawn` on a restricted thread, whose children inherit the restriction.
    ///
    /// A `pre_exec` hook would do the same, but would replace `posix_spawn` with a much slower `fork`.
    #[cfg(unix)]
    pub(crate) fn spawn_under<T: Send>(
        confinement: Option<&Self>,
        spawn: impl FnOnce() -> io::Result<T> + Send,
    ) -> io::Result<T> {
        let Some(confinement) = confinement.filter(|confinement| confinement.is_enforced()) else { return spawn() };
        std::thread::scope(|scope| {
            let restricted_spawn = || confinement.restrict_current_thread().and_then(|()| spawn());
            let thread = std::thread::Builder::new().spawn_scoped(scope, restricted_spawn)?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Irreversible, and async-signal-safe.
    #[cfg(unix)]
    pub(crate) fn restrict_current_thread(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let Some(ruleset) = self.ruleset.as_ref().map(std::os::fd::AsRawFd::as_raw_fd) {
            nix::sys::prctl::set_no_new_privs()?;
            // SAFETY: the call takes a descriptor that `self` owns, and no pointer.
            nix::errno::Errno::result(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;
        }
        Ok(())
    }
}

#[cfg(target_os = "linux")]
fn create_ruleset(
    writable_directory: &Path,
) -> Result<Option<std::os::fd::OwnedFd>, Box<dyn std::error::Error + Send + Sync>> {
    use landlock::{ABI, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};

    let write_access = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default()
        .handle_access(write_access)?
        .create()?
        .add_rule(PathBeneath::new(PathFd::new(writable_directory)?, write_access))?
        .add_rules(path_beneath_rules(["/dev/null"], write_access))?;
    Ok(ruleset.into())
}
