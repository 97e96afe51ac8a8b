//! Declarations from glibc, for x86-64 and AArch64. The shim is compiled without Cargo, so it cannot use `libc`.

use core::ffi::{CStr, c_char, c_int, c_long, c_uint, c_void};

/// A null-terminated array of C strings.
pub type StringList = *mut *mut c_char;

const RTLD_NEXT: *mut c_void = usize::MAX as *mut c_void;

#[repr(C)]
pub struct IoVec(pub *mut c_void, pub usize);

/// `struct msghdr`.
#[repr(C)]
pub struct MessageHeader {
    pub name: IoVec,
    pub buffers: *mut IoVec,
    pub buffer_count: usize,
    pub control: IoVec,
    pub flags: c_int,
}

/// `struct pollfd`.
#[repr(C)]
pub struct PollFd {
    pub descriptor: c_int,
    pub events: i16,
    pub returned_events: i16,
}

/// The start of `struct dl_phdr_info`.
#[repr(C)]
pub struct LoadedObject {
    pub base: usize,
    pub name: *mut c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
pub struct Segment {
    pub kind: u32,
    pub flags: u32,
    offset: usize,
    pub address: usize,
    physical_address: usize,
    file_size: usize,
    pub size: usize,
    alignment: usize,
}

type ObjectVisitor<'a> = &'a mut dyn FnMut(&LoadedObject);

#[link(name = "c")]
unsafe extern "C" {
    pub static mut environ: StringList;
    pub static mut program_invocation_name: *mut c_char;
    pub static mut program_invocation_short_name: *mut c_char;

    pub safe fn _exit(code: c_int) -> !;
    pub safe fn close(descriptor: c_int) -> c_int;
    pub safe fn dup2(from: c_int, to: c_int) -> c_int;
    pub safe fn getpagesize() -> c_int;
    pub safe fn kill(process: c_int, signal: c_int) -> c_int;
    pub safe fn malloc(size: usize) -> *mut c_void;
    pub safe fn setpgid(process: c_int, group: c_int) -> c_int;
    pub safe fn umask(mask: c_uint) -> c_uint;
    pub safe fn waitpid(process: c_int, status: &mut c_int, flags: c_int) -> c_int;

    pub fn chdir(path: *const c_char) -> c_int;
    pub fn dlinfo(handle: *mut c_void, request: c_int, result: *mut c_void) -> c_int;
    pub fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    pub fn fork() -> c_int;
    pub fn free(block: *mut c_void);
    pub fn madvise(start: usize, length: usize, advice: c_int) -> c_int;
    pub fn mmap(start: usize, length: usize, protection: c_int, flags: c_int, descriptor: c_int, offset: i64) -> usize;
    pub fn mprotect(start: usize, length: usize, protection: c_int) -> c_int;
    pub fn mremap(start: usize, length: usize, new_length: usize, flags: c_int, ...) -> usize;
    pub fn munmap(start: usize, length: usize) -> c_int;
    pub fn poll(polls: *mut PollFd, count: usize, timeout: c_int) -> c_int;
    pub fn recv(socket: c_int, buffer: *mut c_void, length: usize, flags: c_int) -> isize;
    pub fn recvmsg(socket: c_int, message: *mut MessageHeader, flags: c_int) -> isize;
    pub fn syscall(number: c_long, ...) -> c_long;

    fn dl_iterate_phdr(visit: extern "C" fn(&LoadedObject, usize, *mut c_void) -> c_int, data: *mut c_void) -> c_int;
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
}

impl LoadedObject {
    pub fn segments(&self) -> &[Segment] {
        // SAFETY: the loader provides `segment_count` program headers.
        unsafe { core::slice::from_raw_parts(self.segments, self.segment_count.into()) }
    }
}

/// Calls `visitor` for the program and each of its libraries.
pub fn visit_loaded_objects(mut visitor: ObjectVisitor) {
    extern "C" fn call_visitor(object: &LoadedObject, _: usize, visitor: *mut c_void) -> c_int {
        // SAFETY: this is the pointer passed below, and the visitor outlives the iteration.
        (unsafe { &mut *visitor.cast::<ObjectVisitor>() })(object);
        0
    }
    // SAFETY: `call_visitor` has the signature of the callback.
    unsafe { dl_iterate_phdr(call_visitor, (&raw mut visitor).cast()) };
}

/// Returns the definition of `name` that the shim's own definition interposes.
pub fn find_next(name: &CStr) -> *mut c_void {
    // SAFETY: `name` is a C string.
    unsafe { dlsym(RTLD_NEXT, name.as_ptr()) }
}

/// The `write` system call, bypassing the shim's own `write`.
pub fn write_directly(descriptor: c_int, start: *const u8, length: usize) -> isize {
    const SYS_WRITE: c_long = if cfg!(target_arch = "x86_64") { 1 } else { 64 };
    // SAFETY: the kernel validates the buffer, and only reads it.
    unsafe { syscall(SYS_WRITE, c_long::from(descriptor), start, length) as isize }
}

/// Stops at the first error.
pub fn write_all(descriptor: c_int, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        let written = write_directly(descriptor, bytes.as_ptr(), bytes.len());
        bytes = bytes.get(written as usize..).unwrap_or_default();
    }
}
