//! Buffers each job that `-###` prints into one `write`, where clang makes a call for each character.
//!
//! Only a line of standard error that starts with a lone space is buffered, and only until its end or until the
//! program writes elsewhere or exits. clang does nothing else while it prints a job.

use core::ffi::c_int;
use core::sync::atomic::{AtomicBool, Ordering};

use crate::sys;

const STANDARD_ERROR: c_int = 2;
const CAPACITY: usize = 32 << 10;

/// The lock of `BUFFER`. False without `-###`, and while a thread or the code that a signal interrupted holds it.
static IS_AVAILABLE: AtomicBool = AtomicBool::new(false);
static mut BUFFER: LineBuffer = LineBuffer { is_mid_line: false, is_job: false, length: 0, bytes: [0; CAPACITY] };

#[used]
#[unsafe(link_section = ".fini_array")]
static AT_EXIT: extern "C" fn() = flush_at_exit;

#[repr(C)]
struct LineBuffer {
    is_mid_line: bool,
    is_job: bool,
    length: usize,
    bytes: [u8; CAPACITY],
}

pub fn enable_buffering() {
    IS_AVAILABLE.store(true, Ordering::Release);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn write(descriptor: c_int, start: *const u8, length: usize) -> isize {
    let append_or_flush = |buffer: &mut LineBuffer| {
        // SAFETY: the caller passes `length` readable bytes.
        let get_text = || unsafe { core::slice::from_raw_parts(start, length) };
        let is_buffered = descriptor == STANDARD_ERROR && length > 0 && buffer.try_append(get_text());
        if !is_buffered {
            buffer.flush();
        }
        is_buffered
    };
    match with_buffer(append_or_flush) {
        Some(true) => length as isize,
        _ => sys::write_directly(descriptor, start, length),
    }
}

extern "C" fn flush_at_exit() {
    with_buffer(LineBuffer::flush);
}

fn with_buffer<T>(action: impl FnOnce(&mut LineBuffer) -> T) -> Option<T> {
    IS_AVAILABLE.swap(false, Ordering::Acquire).then(|| {
        let buffer = &raw mut BUFFER;
        // SAFETY: the swap above acquired the lock.
        let result = action(unsafe { &mut *buffer });
        IS_AVAILABLE.store(true, Ordering::Release);
        result
    })
}

impl LineBuffer {
    fn try_append(&mut self, text: &[u8]) -> bool {
        let ends_line = text.ends_with(b"\n");
        self.is_job = !ends_line && if self.is_mid_line { self.is_job } else { text == b" " };
        self.is_mid_line = !ends_line;
        let Some(free) = self.bytes.get_mut(self.length..self.length + text.len()).filter(|_| self.is_job) else {
            return false;
        };
        free.iter_mut().zip(text).for_each(|(slot, byte)| *slot = *byte);
        self.length += text.len();
        true
    }

    fn flush(&mut self) {
        sys::write_all(STANDARD_ERROR, self.bytes.get(..core::mem::take(&mut self.length)).unwrap_or_default());
    }
}
