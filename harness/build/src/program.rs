//! What a program's name says: whether it is a compiler, and the driver mode and target that it implies.

/// The compiler that a command was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompilerFamily {
    Clang,
    Gcc,
    /// `cc`, `c++` or a wrapper.
    Unspecified,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    Compiler {
        family: CompilerFamily,
        implied_args: Vec<String>,
    },
    /// A compiler whose commands clang cannot stand in for, with the reason.
    Unsupported(String),
    /// A well-known program that compiles nothing.
    Tool,
    Unknown,
}

/// Compilers whose flags are not clang's, or that add to them in ways that their command does not show.
const FOREIGN_COMPILERS: &str = "nvcc nvc nvc++ pgcc gfortran flang flang-new ifort ifx f77 f95 nasm yasm rustc swiftc \
    valac rc llvm-rc windres ml ml64 armasm armcc iccarm sdcc xlc xlc++ qcc q++ icc icpc hipcc ldc2 gdc dmd clang-dxc";
const TOOLS: &str = ": true false set test [ echo printf ln cp mv rm mkdir rmdir touch chmod cat sed install tar gzip \
    git ninja make gmake cmake ctest cpack ccmake cmake-gui meson ar ranlib lib nm strip objcopy objdump size ld lld \
    ld.lld ld.bfd ld.gold link as dsymutil lipo install_name_tool codesign mt moc rcc uic protoc flatc bison flex yacc \
    lex m4 doxygen gcc-ar gcc-ranlib gcc-nm clang-tidy clang-format clang-scan-deps cppcheck include-what-you-use";
/// The name suffixes that clang recognizes, longest first, each with its `--driver-mode`.
const SUFFIXES: [(&str, Option<&str>); 14] = [
    ("clang-c++", Some("g++")),
    ("clang-cpp", Some("cpp")),
    ("clang-g++", Some("g++")),
    ("clang-gcc", None),
    ("clang-cc", None),
    ("clang-cl", Some("cl")),
    ("clang", None),
    ("++", Some("g++")),
    ("cpp", Some("cpp")),
    ("cxx", Some("g++")),
    ("icpx", Some("g++")),
    ("icx", None),
    ("cc", None),
    ("cl", Some("cl")),
];
/// Parts of a name that show it to be a cross compiler's.
const SYSTEM_NAMES: [&str; 8] = ["elf", "linux", "none", "eabi", "mingw32", "unknown", "rtems", "zephyr"];

/// The program's name in lower case, without its directory, its extension on Windows, or its version.
pub fn normalize_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let suffixes = [".exe", ".bat", ".cmd", ".py", ".real", "-posix", "-win32"];
    let name = suffixes.iter().fold(name.as_str(), |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
    let is_version = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    name.rsplit_once('-').filter(|(_, version)| is_version(version)).map_or(name, |(name, _)| name).to_owned()
}

pub fn classify_program(program: &str) -> Program {
    let name = normalize_name(program);
    let is_listed = |list: &str| {
        let mut suffixes =
            std::iter::once(name.as_str()).chain(name.match_indices('-').map(|(index, _)| &name[index + 1..]));
        suffixes.any(|suffix| list.split(' ').any(|listed| listed == suffix))
    };
    if is_listed(FOREIGN_COMPILERS) {
        return Program::Unsupported(format!("its compiler is {name}, whose flags are not clang's"));
    } else if is_listed(TOOLS) {
        return Program::Tool;
    }
    // As clang does, try the whole name, then without a trailing version, then without a last component.
    let without_version = name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    let without_component = name.rsplit_once('-').map(|(start, _)| start).filter(|start| is_named_compiler(start));
    let candidates = [Some(name.as_str()), Some(without_version), without_component];
    candidates.into_iter().flatten().find_map(read_compiler_name).unwrap_or(Program::Unknown)
}

/// `clang++-tot` and `gcc-mp` are compilers; `cc-wrapper` and `clang-doc` need not be.
fn is_named_compiler(name: &str) -> bool {
    name.ends_with("++") || name.ends_with("gcc")
}

fn read_compiler_name(name: &str) -> Option<Program> {
    let (suffix, mode) = SUFFIXES.into_iter().find(|(suffix, _)| name.ends_with(suffix))?;
    let start = &name[..name.len() - suffix.len()];
    let (prefix, stem_start) = start.rsplit_once('-').unwrap_or(("", start));
    // `perl-tcl` and `main.cpp` end as a compiler's name does.
    if (["cl", "cpp", "icx"].contains(&suffix) && !stem_start.is_empty()) || stem_start.ends_with('.') {
        return None;
    }
    let stem = format!("{stem_start}{suffix}");
    let target = match (stem.as_str(), prefix) {
        ("emcc" | "em++", _) => Some("wasm32-unknown-emscripten"),
        (_, "") => None,
        _ if triple::Triple::new(prefix).arch() != triple::Arch::Unknown => Some(prefix),
        _ if SYSTEM_NAMES.iter().any(|system| prefix.contains(system)) || prefix.starts_with("xc") => {
            return Some(Program::Unsupported(format!(
                "its compiler is for {prefix}, a target that clang does not know"
            )));
        }
        _ => None,
    };
    let family = match stem.as_str() {
        _ if stem.contains("clang") || stem.starts_with("em") => CompilerFamily::Clang,
        "gcc" | "g++" => CompilerFamily::Gcc,
        _ => CompilerFamily::Unspecified,
    };
    let mode = mode.map(|mode| format!("--driver-mode={mode}"));
    let implied_args = mode.into_iter().chain(target.map(|target| format!("--target={target}"))).collect();
    Some(Program::Compiler { family, implied_args })
}
