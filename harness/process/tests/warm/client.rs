//! Prints its library's version, an address, or whether it can write a path; and its parent's ID on standard error.

#[link(name = "LLVM")]
unsafe extern "C" {
    safe fn get_version() -> u8;
}

fn main() {
    match std::env::args().nth(1).unwrap().as_str() {
        "version" => print!("{}", get_version()),
        "address" => print!("{:p}", main as fn()),
        path => print!("{}", std::fs::write(path, "").is_ok()),
    }
    eprint!("{}", std::os::unix::process::parent_id());
}
