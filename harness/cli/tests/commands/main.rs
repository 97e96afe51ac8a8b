//! The two programs, run as a user runs them.

#![cfg(unix)]

mod browser;
mod changes;
#[cfg(target_os = "linux")]
mod confinement;
mod conformance;
mod evidence;
mod github;
mod goldens;
mod init;
#[cfg(target_os = "linux")]
mod kills;
mod laws;
mod lit_flags;
mod lit_python;
mod mutations;
mod opencl_law;
mod option_laws;
mod project;
mod real_compilers;
mod refcc;
mod released;
mod suites;
mod upgrade;
mod wrappers;
