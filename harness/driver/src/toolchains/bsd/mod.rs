//! The BSDs.

mod assemble;
mod dragonfly;
mod freebsd;
mod netbsd;
mod openbsd;

pub use dragonfly::DRAGONFLY;
pub use freebsd::FREEBSD;
pub use netbsd::NETBSD;
pub use openbsd::OPENBSD;

use crate::tools::link::Link;

/// The libraries that the sanitizers and XRay need, if their runtimes were linked.
fn add_instrumentation_dependencies_args(link: &mut Link, [sanitized, traced]: [bool; 2]) {
    if sanitized {
        link.add_sanitizer_dependencies_args();
    }
    if traced {
        link.add_xray_dependencies_args();
    }
}

/// The object with a program's entry point, on FreeBSD and DragonFly.
fn entry_file(link: &mut crate::tools::link::Link, shared: bool, pie: bool) {
    if shared {
        return;
    }
    let default = if pie { "Scrt1.o" } else { "crt1.o" };
    link.add_files(if link.has(options::Opt::pg) { "gcrt1.o" } else { default });
}
