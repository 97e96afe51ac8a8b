//! Decides from its ELF tables whether a program can be started warm.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use memchr::memmem;

const SECTION_HEADER_SIZE: usize = 64;
const SHT_DYNSYM: u64 = 11;
const SHT_PREINIT_ARRAY: u64 = 16;
const MAX_TABLE_SIZE: u64 = 64 << 20;
const SET_ID_BITS: u32 = 0o6000;

const LLVM_MARKERS: [&str; 3] = ["libLLVM", "libclang", "_ZN4llvm"];
/// A sanitizer runtime reads its options from `/proc/self/environ` before `main`, where the shim cannot see it.
const SANITIZER_MARKERS: [&str; 5] = ["san_init\0", "__ubsan_handle_", "__sanitizer_set_", "san.so", "libclang_rt."];

/// True of a dynamically linked, uninstrumented glibc program built on LLVM. Other programs load quickly, or may do
/// things in their constructors that a fork would not repeat.
pub fn is_forkable(path: &Path) -> bool {
    read_dynamic_strings(path).is_some_and(|strings| {
        let contains = |name: &str| memmem::find(&strings, name.as_bytes()).is_some();
        contains("__libc_start_main")
            && contains("libc.so.6")
            && LLVM_MARKERS.into_iter().any(contains)
            && !SANITIZER_MARKERS.into_iter().any(contains)
    })
}

/// `None` also for a program that is set-ID, foreign, or runs code before the constructors of its libraries.
fn read_dynamic_strings(path: &Path) -> Option<Vec<u8>> {
    let file = File::open(path).ok()?;
    let read_range = |offset: u64, length: u64| {
        let mut bytes = vec![0; length.min(MAX_TABLE_SIZE) as usize];
        file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
    };
    let header = read_range(0, 64)?;
    let native = if cfg!(target_arch = "x86_64") { libc::EM_X86_64 } else { libc::EM_AARCH64 };
    // The loader ignores a preload for a set-ID program, which would then really run.
    let is_set_id = file.metadata().ok()?.mode() & SET_ID_BITS != 0;
    if is_set_id || !header.starts_with(b"\x7fELF\x02\x01") || decode_integer(&header[0x12..0x14]) != u64::from(native)
    {
        return None;
    }
    let section_count = decode_integer(&header[0x3c..0x3e]);
    let table = read_range(decode_integer(&header[0x28..0x30]), section_count * SECTION_HEADER_SIZE as u64)?;
    let sections = || table.chunks_exact(SECTION_HEADER_SIZE);
    let find_section = |kind| sections().find(|section| decode_integer(&section[4..8]) == kind);
    if find_section(SHT_PREINIT_ARRAY).is_some_and(|section| decode_integer(&section[0x20..0x28]) > 0) {
        return None;
    }
    let strings = sections().nth(decode_integer(&find_section(SHT_DYNSYM)?[0x28..0x2c]) as usize)?;
    read_range(decode_integer(&strings[0x18..0x20]), decode_integer(&strings[0x20..0x28]))
}

fn decode_integer(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
}
