//! The request loop of the fork server.

use core::ffi::{CStr, c_char, c_int, c_long};
use core::ptr::null_mut;

use crate::sys::{self, IoVec, MessageHeader, PollFd, StringList};
use crate::{huge_pages, job_lines};

const GREETING_MAGIC: &[u8] = b"\0warm\0";
const SOCKET: c_int = 1;
const KEEP_UMASK: u32 = u32::MAX;

const MSG_WAITALL: c_int = 0x100;
const SYS_PIDFD_OPEN: c_long = 434;
const SYS_CLONE: c_long = if cfg!(target_arch = "x86_64") { 56 } else { 220 };
const CLONE_PARENT: c_long = 0x8000;
const SIGCHLD: c_long = 17;
const SIGKILL: c_int = 9;
const POLLIN: i16 = 1;

#[repr(C)]
#[derive(Default)]
struct RequestHeader {
    text_length: u32,
    argument_count: u32,
    variable_count: u32,
    umask: u32,
}

/// A `struct cmsghdr` of type `SCM_RIGHTS`, with its data.
#[repr(C)]
#[derive(Default)]
struct ControlMessage {
    length: usize,
    level: c_int,
    kind: c_int,
    descriptors: [c_int; 3],
}

pub fn send_greeting(records: &[u8]) {
    for part in [GREETING_MAGIC, &(records.len() as u32).to_ne_bytes(), records] {
        sys::write_all(SOCKET, part);
    }
}

/// Returns only in a child, with `argc` and `argv` for its `main`.
pub fn serve_requests() -> (c_int, StringList) {
    let mut has_huge_pages = false;
    loop {
        let (header, descriptors) = receive_header();
        if header.argument_count == 0 {
            if !core::mem::replace(&mut has_huge_pages, true) {
                huge_pages::remap_segments();
            }
            copy_server(descriptors);
            continue;
        }
        let text = receive_text(header.text_length as usize);
        // SAFETY: the harness discards a server that has more than one thread.
        let child = unsafe { sys::fork() };
        if child == 0 {
            return prepare_child(&header, text, descriptors);
        }
        sys::setpgid(child, child);
        // SAFETY: `text` came from `malloc`, and is not used again.
        unsafe { sys::free(text.as_mut_ptr().cast()) };
        descriptors.into_iter().for_each(|descriptor| _ = sys::close(descriptor));
        send_response(child);
        if child > 0 {
            send_response(wait_for_child(child));
        }
    }
}

fn send_response(value: c_int) {
    sys::write_all(SOCKET, &value.to_ne_bytes());
}

/// Exits if the harness has closed the socket.
fn receive_header() -> (RequestHeader, [c_int; 3]) {
    let (mut header, mut control) = (RequestHeader::default(), ControlMessage::default());
    let mut buffer = IoVec((&raw mut header).cast(), size_of::<RequestHeader>());
    let mut message = MessageHeader {
        name: IoVec(null_mut(), 0),
        buffers: &mut buffer,
        buffer_count: 1,
        control: IoVec((&raw mut control).cast(), size_of::<ControlMessage>()),
        flags: 0,
    };
    // SAFETY: `message` points to local buffers of the stated sizes, for which any bytes are valid.
    if unsafe { sys::recvmsg(SOCKET, &mut message, MSG_WAITALL) } != size_of::<RequestHeader>() as isize {
        sys::_exit(0);
    }
    (header, control.descriptors)
}

/// The result is allocated with `malloc`.
fn receive_text(length: usize) -> &'static mut [u8] {
    let text = sys::malloc(length);
    // SAFETY: `text` has room for `length` bytes.
    if text.is_null() || unsafe { sys::recv(SOCKET, text, length, MSG_WAITALL) } != length as isize {
        sys::_exit(0);
    }
    // SAFETY: `recv` initialized all `length` bytes.
    unsafe { core::slice::from_raw_parts_mut(text.cast(), length) }
}

/// Returns in both servers.
fn copy_server(descriptors: [c_int; 3]) {
    let null: c_long = 0;
    // SAFETY: without `CLONE_VM` this is a `fork` of a single-threaded process.
    match unsafe { sys::syscall(SYS_CLONE, CLONE_PARENT | SIGCHLD, null, null, null, null) } {
        0 => [SOCKET, 2].into_iter().for_each(|target| _ = sys::dup2(descriptors[0], target)),
        id => send_response(id as c_int),
    }
    descriptors.into_iter().for_each(|descriptor| _ = sys::close(descriptor));
}

/// Returns the wait status of `child`. Kills its process group if the harness exits first.
fn wait_for_child(child: c_int) -> c_int {
    // SAFETY: the call takes no pointer.
    let pidfd = unsafe { sys::syscall(SYS_PIDFD_OPEN, c_long::from(child), c_long::from(0)) } as c_int;
    if pidfd >= 0 {
        let mut polls = [pidfd, SOCKET].map(|descriptor| PollFd { descriptor, events: POLLIN, returned_events: 0 });
        // SAFETY: the count is the length of `polls`.
        if unsafe { sys::poll(polls.as_mut_ptr(), polls.len(), -1) } > 0 && polls[1].returned_events != 0 {
            sys::kill(-child, SIGKILL);
        }
        sys::close(pidfd);
    }
    let mut status = 0;
    sys::waitpid(child, &mut status, 0);
    status
}

/// Gives the child the state that `exec` would have given it, and returns `argc` and `argv`.
fn prepare_child(header: &RequestHeader, text: &'static mut [u8], descriptors: [c_int; 3]) -> (c_int, StringList) {
    sys::setpgid(0, 0);
    for (target, descriptor) in (0..).zip(descriptors) {
        sys::dup2(descriptor, target);
        sys::close(descriptor);
    }
    if header.umask != KEEP_UMASK {
        sys::umask(header.umask);
    }
    let mut strings = text.split_inclusive_mut(|byte| *byte == 0);
    let mut take_string = || strings.next().map_or(null_mut(), |string| string.as_mut_ptr().cast::<c_char>());
    // SAFETY: the first string of a request is the NUL-terminated working directory.
    assert!(unsafe { sys::chdir(take_string()) } == 0);

    // The kernel's layout: arguments, a null, variables, a null.
    let argc = header.argument_count as usize;
    let slot_count = argc + header.variable_count as usize + 2;
    let argv: StringList = sys::malloc(slot_count * size_of::<usize>()).cast();
    assert!(!argv.is_null());
    for index in 0..slot_count {
        let string = if index == argc { null_mut() } else { take_string() };
        // SAFETY: `argv` has `slot_count` slots.
        unsafe { argv.add(index).write(string) };
        if index < argc {
            // SAFETY: the request has `argc` NUL-terminated arguments.
            inspect_argument(index, unsafe { CStr::from_ptr(string) });
        }
    }
    // SAFETY: the process has one thread, and the list is never freed.
    unsafe { sys::environ = argv.add(argc + 1) };
    (argc as c_int, argv)
}

fn inspect_argument(index: usize, argument: &'static CStr) {
    if index == 0 {
        let name_offset = argument.to_bytes().iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1);
        // SAFETY: the process has one thread, and the string is never freed.
        unsafe {
            sys::program_invocation_name = argument.as_ptr().cast_mut();
            sys::program_invocation_short_name = argument.as_ptr().add(name_offset).cast_mut();
        }
    } else if argument == c"-###" {
        job_lines::enable_buffering();
    }
}
