//! Prints what a run can see of its environment, and on standard error who started it.

use std::io::Read;

/// Large enough to be moved onto huge pages.
static TABLE: [u8; 5 << 20] = [7; 5 << 20];

unsafe extern "C" {
    safe fn getpgrp() -> u32;
    safe fn umask(mask: u32) -> u32;
    fn dl_iterate_phdr(visit: extern "C" fn(&Library, usize, usize) -> i32, data: usize) -> i32;
}

#[repr(C)]
struct Library {
    address: usize,
    name: *const std::ffi::c_char,
}

/// A program that crashes opens each of its libraries by name, to print a stack trace.
extern "C" fn is_lost(library: &Library, _: usize, _: usize) -> i32 {
    let name = unsafe { std::ffi::CStr::from_ptr(library.name) }.to_str().unwrap();
    i32::from(name.starts_with('/') && !std::path::Path::new(name).is_file())
}

/// A character at a time, with a job longer than the shim's buffer, and two that are never finished.
fn print_jobs() {
    let jobs = format!("Target: x\n \"cc\" \"{}\"\n \"ld\"", "long ".repeat(20_000));
    jobs.chars().for_each(|character| eprint!("{character}"));
    println!("on standard output");
    "\n \"last".chars().for_each(|character| eprint!("{character}"));
}

fn main() {
    if std::env::args().any(|word| word == "-###") {
        return print_jobs();
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let descriptors = std::fs::read_dir("/proc/self/fd").unwrap().count();
    let sum: usize = std::hint::black_box(&TABLE).iter().step_by(1 << 16).map(|byte| usize::from(*byte)).sum();
    println!("{:?} {:?} {:?}", std::env::args(), std::env::vars(), std::env::current_dir());
    println!("{input} {descriptors} {sum} {:o} {}", umask(0), getpgrp() == std::process::id());
    println!("lost libraries: {}", unsafe { dl_iterate_phdr(is_lost, 0) });
    eprint!("{}", std::os::unix::process::parent_id());
    if input == "hang" {
        std::thread::sleep(std::time::Duration::MAX);
    }
    std::process::exit(input.len() as i32);
}
