//! The parts that need a Unix: process groups, signals, and pipes that do not block.

mod child;
mod streams;
mod supervise;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

pub(crate) use child::{Child, Cold};
pub(crate) use streams::Streams;
#[cfg(warm_start)]
pub(crate) use streams::is_ready;

pub(crate) fn disable_core_dumps() {
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_CORE) {
        let _ = setrlimit(Resource::RLIMIT_CORE, 0, hard);
    }
}

/// Sets the umask and the resource limits (resource, soft, hard) of this process, and so of its later children.
pub fn set_inherited_limits(umask: Option<u32>, resource_limits: &[(i32, u64, u64)]) {
    if let Some(umask) = umask {
        nix::sys::stat::umask(nix::sys::stat::Mode::from_bits_truncate(umask as libc::mode_t));
    }
    for &(resource, soft, hard) in resource_limits {
        let limit = libc::rlimit { rlim_cur: soft as libc::rlim_t, rlim_max: hard as libc::rlim_t };
        // SAFETY: `limit` is a valid `rlimit`.
        unsafe { libc::setrlimit(resource as _, &limit) };
    }
}
