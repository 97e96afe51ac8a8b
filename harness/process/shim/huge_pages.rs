//! Moves the code and constants of large libraries onto huge pages.
//!
//! A fork inherits no page tables for mapped files, so each child would fault LLVM in again, a few pages at a
//! time. It does inherit those of private memory, where one entry covers 2 MiB. No address or byte changes.

use core::ffi::c_int;

use crate::sys;

const HUGE_PAGE_SIZE: usize = 2 << 20;
/// The base page size on machines whose huge pages have that size.
const BASE_PAGE_SIZE: c_int = 4096;
const MAX_COPIED_BYTES: usize = 512 << 20;

const PT_LOAD: u32 = 1;
const PF_X: u32 = 1;
const PF_W: u32 = 2;
const PROT_READ: c_int = 1;
const PROT_WRITE: c_int = 2;
const PROT_EXEC: c_int = 4;
const MAP_PRIVATE_ANONYMOUS: c_int = 0x22;
const MAP_FAILED: usize = usize::MAX;
const MREMAP_MAYMOVE_FIXED: c_int = 3;
const MADV_HUGEPAGE: c_int = 14;
const MADV_COLLAPSE: c_int = 25;

/// Stops at the first segment for which the system has no huge pages, and leaves the rest as they are.
pub fn remap_segments() {
    let mut remaining_bytes = if sys::getpagesize() == BASE_PAGE_SIZE { MAX_COPIED_BYTES } else { 0 };
    sys::visit_loaded_objects(&mut |object| {
        for segment in object.segments().iter().filter(|segment| segment.kind == PT_LOAD && segment.flags & PF_W == 0) {
            let start = (object.base + segment.address).next_multiple_of(HUGE_PAGE_SIZE);
            let end = object.base + segment.address + segment.size;
            let length = end.saturating_sub(start) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
            if (1..=remaining_bytes).contains(&length) {
                let protection = if segment.flags & PF_X == 0 { PROT_READ } else { PROT_READ | PROT_EXEC };
                // SAFETY: the range lies inside a loaded read-only segment.
                let is_remapped = unsafe { remap_range(start, length, protection) };
                remaining_bytes = if is_remapped { remaining_bytes - length } else { 0 };
            }
        }
    });
}

/// # Safety
/// The `length` bytes at `start` must be readable and never written.
unsafe fn remap_range(start: usize, length: usize, protection: c_int) -> bool {
    let area_length = length + HUGE_PAGE_SIZE;
    // SAFETY: a new anonymous mapping affects no existing memory.
    let area = unsafe { sys::mmap(0, area_length, PROT_READ | PROT_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0) };
    if area == MAP_FAILED {
        return false;
    }
    let copy = area.next_multiple_of(HUGE_PAGE_SIZE);
    // SAFETY: the `length` bytes at `copy` lie inside the new mapping, and the caller guarantees those at `start`.
    unsafe {
        sys::madvise(copy, length, MADV_HUGEPAGE);
        (copy as *mut u8).copy_from_nonoverlapping(start as *const u8, length);
    }
    // A copy on base pages would make every fork slower, and only a successful collapse proves that there are none.
    // SAFETY: the copy atomically replaces identical bytes that have the same protection.
    let is_remapped = unsafe {
        sys::madvise(copy, length, MADV_COLLAPSE) == 0
            && sys::mprotect(copy, length, protection) == 0
            && sys::mremap(copy, length, length, MREMAP_MAYMOVE_FIXED, start) == start
    };
    // SAFETY: nothing refers to what remains of the new mapping.
    unsafe { sys::munmap(area, area_length) };
    is_remapped
}
