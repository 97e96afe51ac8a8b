//! Records what loading the program depended on, so that the harness can tell when a server is out of date.
//!
//! A record is a tag byte and a NUL-terminated string: `VARIABLE_TAG` for an environment variable that a constructor
//! read, `PATH_TAG` for a library or a library search directory, and `OPEN_TAG` for a file that a constructor opened.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering};

use crate::sys;

const VARIABLE_TAG: u8 = b'V';
const PATH_TAG: u8 = b'P';
const OPEN_TAG: u8 = b'O';
const CAPACITY: usize = 64 << 10;

const PRELOAD_PATH: &CStr = c"/proc/self/fd/0";
/// No longer than `PRELOAD_PATH`. Like the vDSO's name, it is not the path of any file.
const SHIM_NAME: &CStr = c"drivecheck-shim";

const RTLD_LAZY: c_int = 1;
const RTLD_DI_SERINFO: c_int = 4;
const RTLD_DI_SERINFOSIZE: c_int = 5;

static IS_LOADING: AtomicBool = AtomicBool::new(true);
static LENGTH: AtomicUsize = AtomicUsize::new(0);
static mut RECORDS: [u8; CAPACITY] = [0; CAPACITY];

/// The header of `Dl_serinfo`, which `count` entries follow.
#[repr(C)]
#[derive(Default)]
struct SearchInfo {
    size: usize,
    count: c_uint,
}

/// `Dl_serpath`.
#[repr(C)]
struct SearchEntry {
    name: *const c_char,
    flags: c_uint,
}

/// Adds the libraries and their search directories, stops recording, and returns all records.
pub fn finish() -> &'static [u8] {
    sys::visit_loaded_objects(&mut |object| {
        // SAFETY: the loader provides a C string.
        let name = unsafe { CStr::from_ptr(object.name) };
        if name == PRELOAD_PATH {
            // After a crash, LLVM's symbolizer opens each library by name, and would read its own standard input.
            // SAFETY: the loader allocated this name on its heap, and the new name is no longer.
            unsafe { object.name.copy_from(SHIM_NAME.as_ptr(), SHIM_NAME.count_bytes() + 1) };
        } else if name.to_bytes().starts_with(b"/") {
            add_record(PATH_TAG, name);
        }
    });
    add_search_directories();
    IS_LOADING.store(false, Ordering::Relaxed);
    // SAFETY: `LENGTH` bytes are initialized, and nothing writes to them once `IS_LOADING` is false.
    unsafe { core::slice::from_raw_parts((&raw const RECORDS).cast(), LENGTH.load(Ordering::Relaxed)) }
}

fn add_search_directories() {
    let mut header = SearchInfo::default();
    // SAFETY: a null path requests the program's own handle.
    let program = unsafe { sys::dlopen(core::ptr::null(), RTLD_LAZY) };
    // SAFETY: this request writes only the header.
    let has_size = unsafe { sys::dlinfo(program, RTLD_DI_SERINFOSIZE, (&raw mut header).cast()) } == 0;
    let (count, info) = (header.count as usize, sys::malloc(header.size).cast::<SearchInfo>());
    assert!(has_size && !info.is_null());
    // SAFETY: `info` has the size that the loader asked for, and the loader writes `count` entries after the header.
    let entries = unsafe {
        info.write(header);
        assert!(sys::dlinfo(program, RTLD_DI_SERINFO, info.cast()) == 0);
        core::slice::from_raw_parts(info.add(1).cast::<SearchEntry>(), count)
    };
    // SAFETY: each name is a C string inside `info`, which is never freed.
    entries.iter().for_each(|entry| add_record(PATH_TAG, unsafe { CStr::from_ptr(entry.name) }));
}

fn add_record(tag: u8, text: &CStr) {
    if !IS_LOADING.load(Ordering::Relaxed) {
        return;
    }
    let bytes = text.to_bytes_with_nul();
    let offset = LENGTH.fetch_add(1 + bytes.len(), Ordering::Relaxed);
    assert!(offset + bytes.len() < CAPACITY);
    let record = (&raw mut RECORDS).cast::<u8>().wrapping_add(offset);
    // SAFETY: the range was reserved above, and lies inside `RECORDS`.
    unsafe {
        record.write(tag);
        record.add(1).copy_from(bytes.as_ptr(), bytes.len());
    }
}

/// Defines a function that records its string parameter `$text` and then calls glibc's function of the same name.
///
/// On x86-64 and AArch64 Linux, a variadic `mode` is passed like a named parameter.
macro_rules! interpose {
    ($name:ident($($parameter:ident: $type:ty),*) -> $result:ty, $tag:expr, $text:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            type Function = unsafe extern "C" fn($($type),*) -> $result;
            const NAME: &[u8] = concat!(stringify!($name), "\0").as_bytes();
            static NEXT: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
            if IS_LOADING.load(Ordering::Relaxed) && !$text.is_null() {
                // SAFETY: the caller passes a C string.
                add_record($tag, unsafe { CStr::from_ptr($text) });
            }
            if NEXT.load(Ordering::Relaxed).is_null() {
                NEXT.store(sys::find_next(CStr::from_bytes_with_nul(NAME).unwrap_or_default()), Ordering::Relaxed);
            }
            // SAFETY: glibc's function has the same signature and the same preconditions.
            unsafe { core::mem::transmute::<*mut c_void, Function>(NEXT.load(Ordering::Relaxed))($($parameter),*) }
        }
    };
}

interpose!(open(path: *const c_char, flags: c_int, mode: c_uint) -> c_int, OPEN_TAG, path);
interpose!(open64(path: *const c_char, flags: c_int, mode: c_uint) -> c_int, OPEN_TAG, path);
interpose!(openat(directory: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int, OPEN_TAG, path);
interpose!(openat64(directory: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int, OPEN_TAG, path);
interpose!(fopen(path: *const c_char, mode: *const c_char) -> *mut c_void, OPEN_TAG, path);
interpose!(fopen64(path: *const c_char, mode: *const c_char) -> *mut c_void, OPEN_TAG, path);
interpose!(opendir(path: *const c_char) -> *mut c_void, OPEN_TAG, path);
interpose!(secure_getenv(name: *const c_char) -> *mut c_char, VARIABLE_TAG, name);

/// Implemented here because `dlsym` can call `malloc`, and a replacement allocator calls `getenv` to initialize.
#[unsafe(no_mangle)]
unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    add_record(VARIABLE_TAG, name);
    // SAFETY: as with glibc's `getenv`, the caller ensures that no thread changes the environment.
    let entries = unsafe { sys::environ };
    if entries.is_null() || name.is_empty() {
        return null_mut();
    }
    // SAFETY: the list is read only up to its terminating null.
    let entries = (0..).map(|index| unsafe { *entries.add(index) }).take_while(|entry| !entry.is_null());
    let get_value = |entry: *mut c_char| {
        // SAFETY: each entry is a C string.
        let rest = unsafe { CStr::from_ptr(entry) }.to_bytes().strip_prefix(name.to_bytes())?;
        rest.starts_with(b"=").then(|| entry.wrapping_add(name.count_bytes() + 1))
    };
    { entries }.find_map(get_value).unwrap_or(null_mut())
}
