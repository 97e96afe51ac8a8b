//! A stand-in for libLLVM, with a version and a constructor that opens the file named by `CONFIG_FILE`.

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = open_config_file;

extern "C" fn open_config_file() {
    let _ = std::env::var_os("CONFIG_FILE").map(std::fs::File::open);
}

#[unsafe(no_mangle)]
pub extern "C" fn get_version() -> u8 {
    env!("VERSION").as_bytes()[0] - b'0'
}
