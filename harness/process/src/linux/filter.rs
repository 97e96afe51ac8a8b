//! Starts a program under a seccomp filter, so that it stops for its tracer only at selected system calls.
//!
//! clang prints a plan with a call for each character, and a stop at each would cost far more than the probes do.

use std::ffi::{CString, OsStr};
use std::io;
use std::mem::offset_of;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, seccomp_data, sock_filter};
use nix::errno::Errno;

use crate::Command;

/// The `AUDIT_ARCH_*` value of this program: its ELF machine, with flags for 64 bits and little endian.
pub const NATIVE_ARCHITECTURE: u32 = ELF_MACHINE as u32
    | (cfg!(target_pointer_width = "64") as u32) << 31
    | (cfg!(target_endian = "little") as u32) << 30;

const ELF_MACHINE: u16 = cfg_select! {
    target_arch = "x86_64" => libc::EM_X86_64,
    target_arch = "x86" => libc::EM_386,
    target_arch = "aarch64" => libc::EM_AARCH64,
    target_arch = "arm" => libc::EM_ARM,
    target_arch = "riscv64" => libc::EM_RISCV,
    target_arch = "powerpc64" => libc::EM_PPC64,
    target_arch = "s390x" => libc::EM_S390,
    target_arch = "loongarch64" => 258,
    _ => libc::EM_NONE,
};

/// All that the child needs between `fork` and `exec`, where it may not allocate.
pub struct Filtered {
    path: CString,
    arguments: Strings,
    variables: Strings,
    filter: Vec<sock_filter>,
}

/// A list as `execve` takes it.
struct Strings {
    addresses: Vec<usize>,
    _texts: Vec<CString>,
}

impl Filtered {
    pub fn new(path: &Path, command: &Command, calls: &[c_long]) -> io::Result<Self> {
        let arguments = std::iter::once(command.get_argv0()).chain(command.args.iter().map(OsStr::new));
        let variable = |(name, value): (&OsStr, &OsStr)| [name.as_bytes(), b"=", value.as_bytes()].concat();
        let variables = Strings::new(command.environment.iter().map(|(name, value)| variable((name, value))))?;
        Ok(Self {
            path: CString::new(path.as_os_str().as_bytes())?,
            arguments: Strings::new(arguments.map(|argument| argument.as_bytes().to_vec()))?,
            filter: build_filter(calls, variables.addresses.as_ptr() as u64),
            variables,
        })
    }

    /// Installs the filter and executes the program. Returns only on failure.
    pub fn exec(&self) -> io::Error {
        let program = libc::sock_fprog { len: self.filter.len() as u16, filter: self.filter.as_ptr().cast_mut() };
        let mode = libc::SECCOMP_MODE_FILTER as libc::c_ulong;
        // SAFETY: `program` points to the filter that `self` holds.
        let install_filter = || unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) };
        if nix::sys::prctl::set_no_new_privs().is_err() || install_filter() != 0 {
            return Errno::EPERM.into();
        }
        let [arguments, variables] = [&self.arguments, &self.variables].map(|list| list.addresses.as_ptr().cast());
        // SAFETY: each pointer is to data that `self` holds, and each list ends with a null.
        unsafe { libc::execvpe(self.path.as_ptr(), arguments, variables) };
        io::Error::last_os_error()
    }
}

impl Strings {
    fn new(texts: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let texts = texts.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { addresses: texts.iter().map(|text| text.as_ptr() as usize).chain([0]).collect(), _texts: texts })
    }
}

/// A call that would stop fails instead until the tracer is ready, which is after the first `execve`. That one is
/// known by the address of its variables, and let through.
fn build_filter(calls: &[c_long], first_envp: u64) -> Vec<sock_filter> {
    let step =
        |code: u32, k: u32, jt: usize, jf: usize| sock_filter { code: code as u16, jt: jt as u8, jf: jf as u8, k };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let skip = |value: u32, if_equal, otherwise| step(BPF_JMP | BPF_JEQ, value, if_equal, otherwise);
    let [allow, stop] = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_TRACE].map(|action| step(BPF_RET, action, 0, 0));
    let third_argument = offset_of!(seccomp_data, args) + 2 * size_of::<u64>();
    let halves = [first_envp as u32, (first_envp >> 32) as u32];
    let [first_half, second_half] = if cfg!(target_endian = "little") { halves } else { [halves[1], halves[0]] };
    // System call numbers differ between architectures, so every call of a foreign one stops.
    let mut steps = vec![load(offset_of!(seccomp_data, arch)), skip(NATIVE_ARCHITECTURE, 1, 0), stop];
    steps.push(load(offset_of!(seccomp_data, nr)));
    steps.extend(calls.iter().enumerate().map(|(index, call)| skip(*call as u32, calls.len() - index, 0)));
    steps.extend([allow, load(third_argument), skip(first_half, 0, 3)]);
    steps.extend([load(third_argument + size_of::<u32>()), skip(second_half, 0, 1), allow, stop]);
    steps
}
