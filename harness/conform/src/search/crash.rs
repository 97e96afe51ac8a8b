//! Names a crash by what its stack dump or its fatal error message says, so that duplicates have one name.

use std::sync::LazyLock;

use regex::Regex;

/// A frame of LLVM's dump without a symbolizer: its module, its address, and its function if that is exported.
static FRAME: LazyLock<Regex> = compare::pattern!(r"(?m)^\d+ +(\S+) +0x[0-9a-f]*([0-9a-f]{3})(?: (.*) \+ \d+)?$");
static FATAL_MESSAGE: LazyLock<Regex> = compare::pattern!(
    r"(?m)(LLVM ERROR: .*|UNREACHABLE executed.*|Assertion .* failed|terminate called .*|panicked at [^\n]*\n.*)"
);
static NUMBER: LazyLock<Regex> = compare::pattern!(r"\d+");
static ARGUMENTS: LazyLock<Regex> = compare::pattern!(r"(\[abi:\w+\])?\(.*");
pub const NO_STACK_DUMP: &str = "without a stack dump";
const SYSTEM_LIBRARIES: [&str; 6] = ["libc.", "libc++", "libgcc", "libpthread", "libstdc++", "libunwind"];

/// `how` completes "it ...".
pub fn compute_signature(how: &str, stderr: &str) -> String {
    if how == "panicked" {
        return format!("it panics with \"{}\"", NUMBER.replace_all(stderr.lines().next().unwrap_or_default(), "N"));
    } else if let Some(words) = FATAL_MESSAGE.find(stderr) {
        return format!("it stops with \"{}\"", NUMBER.replace_all(&words.as_str().replace('\n', " "), "N"));
    }
    let frames: Vec<_> = FRAME.captures_iter(stderr).collect();
    let is_system = |frame: &&regex::Captures| SYSTEM_LIBRARIES.iter().any(|start| frame[1].starts_with(start));
    // The frames of the signal handler come first, and end in the C library.
    let mut item = frames.iter().skip_while(|frame| !is_system(frame)).filter(|frame| !is_system(frame));
    let Some(top) = item.next() else { return format!("it {how} {NO_STACK_DUMP}") };
    match top.get(3) {
        Some(name) => format!("a signal in {}", ARGUMENTS.replace(name.as_str(), "").replace("clang::driver::", "")),
        // Only the location within a page survives the loader's choice of address.
        None => format!("a signal in {} at …{}", &top[1], &top[2]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_is_named_by_its_last_words_or_its_first_frame_of_clang() {
        let dump = "0  libLLVM.so 0x00007f0000001111 llvm::sys::PrintStackTrace(int) + 45\n\
                    1  libc.so.6  0x00007f0000002222\n2  libclang.so 0x00007f0000003333\n";
        assert_eq!(compute_signature("died", dump), "a signal in libclang.so at …333");
        let dump = dump.replace("3333", "3333 clang::driver::Driver::Build(int) const + 9");
        assert_eq!(compute_signature("died", &dump), "a signal in Driver::Build");
        assert_eq!(
            compute_signature("died", &format!("LLVM ERROR: no 6.9\n{dump}")),
            "it stops with \"LLVM ERROR: no N.N\""
        );
        assert_eq!(compute_signature("died", ""), "it died without a stack dump");
    }
}
