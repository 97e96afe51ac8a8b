//! The warm-start shim: preloaded into a program, it stops before `main` and forks once per request.
//!
//! Standard input is the shim's own file. Standard output and standard error are a socket to the harness.
//!
//! The greeting is `GREETING_MAGIC`, a `u32` length, and the records described in `load_log`. A request is four `u32`s
//! (text length, argument count, variable count, umask) with three descriptors attached, then NUL-terminated strings:
//! working directory, arguments, variables. The responses are the child's process ID, then its wait status.
//!
//! A request with no arguments asks for a copy of the server, on the first attached descriptor. The copy is a child of
//! the harness, and shares this server's memory. The response is its process ID.

#![no_std]
#![cfg(any(preload, warm_start))]

mod huge_pages;
mod job_lines;
mod load_log;
mod server;
mod sys;

use core::ffi::{c_int, c_void};

use sys::StringList;

type StartMain = unsafe extern "C" fn(usize, c_int, StringList, usize, usize, usize, usize) -> c_int;

#[cfg(preload)]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    sys::_exit(127)
}

/// Called by the program's entry point, after the constructors of its libraries and before its own.
#[unsafe(no_mangle)]
extern "C" fn __libc_start_main(
    main: usize,
    _argc: c_int,
    _argv: StringList,
    init: usize,
    fini: usize,
    loader_fini: usize,
    stack_end: usize,
) -> c_int {
    // SAFETY: the next definition of this symbol is glibc's, which has this signature.
    let start_main = unsafe { core::mem::transmute::<*mut c_void, StartMain>(sys::find_next(c"__libc_start_main")) };
    server::send_greeting(load_log::finish());
    let (argc, argv) = server::serve_requests();
    // SAFETY: `argv` is laid out as the kernel does it, and the other arguments are passed through.
    unsafe { start_main(main, argc, argv, init, fini, loader_fini, stack_end) }
}
