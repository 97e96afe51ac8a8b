//! What a job argument is about, and what a change to it can affect.

use std::sync::LazyLock;

use regex::RegexSet;

use crate::Impact::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// All changes of the topic have one heading.
    Together(&'static str),
    /// Each option is a cause of its own.
    ByOption,
    /// It follows from what is installed, and not from the driver.
    Installation(&'static str),
    /// A search directory or a file, which each toolchain chooses in its own way.
    Path,
    /// It belongs to the way in which jobs are chained, if that has changed.
    Pipeline,
}
use Grouping::*;

pub const OFFLOADING: &str = "the offloading pipeline";
pub const CUDA_VERSION: &str = "the CUDA and PTX versions";
pub const FEATURES: Grouping = Together("target features");
pub const CPU: Grouping = Together("the target CPU");
pub const SANITIZERS: Grouping = Together("sanitizers");
pub const TRIPLE: Grouping = Together("the target triple");

/// The first row whose pattern matches the argument decides.
const TOPICS: &[(&str, Grouping, Impact)] = &[
    (r"^--(no-)?offload-new-driver", Together(OFFLOADING), Codegen),
    (r"^<install>/bin/[^/]+$", Installation("the tools beside the driver"), Build),
    (r"<(file [0-9]+ )?from |^-(emit-|S$|E$|disable-llvm-(passes|optzns)|fembed-offload-object)", Pipeline, Codegen),
    (
        r"clang_rt\.|<resource>/lib(/|$)|^-L<install>/lib(/[^/]*-[^/]*)?$|<resource>/share/",
        Installation("the compiler's runtime libraries"),
        Build,
    ),
    (r"/gcc(-cross)?/[^/]+/[0-9]|/include/([^/]+/)?c\+\+/", Installation("the GCC or C++ library installation"), Abi),
    (r"LLVMgold\.|libLTO\.", Installation("the LTO plugin"), Build),
    (r"^-mlink-builtin-bitcode ", Together("GPU device libraries"), Codegen),
    (r"^-(aux-)?triple |^--host-triple=", TRIPLE, Abi),
    (r"^-target-feature.[+-]ptx[0-9]", Together(CUDA_VERSION), Codegen),
    (r"^-target-feature.[+-](pauth|bti|shstk|retpoline|lvi-|harden-sls|mte|gcs|seses)", FEATURES, Security),
    (r"^-target-feature.[+-](soft-float|reserve-|outline-atomics)", FEATURES, Abi),
    (r"^-(aux-)?target-feature|^target feature ", FEATURES, Codegen),
    (r"^-(aux-)?(target|tune)-cpu |mcpu=", CPU, Codegen),
    (r"^-f(no-)?sanitize|^-shared-libsan", SANITIZERS, Security),
    (
        r"^-(stack-protector|f(no-)?stack-clash|fcf-protection|mbranch-|msign-return|mguarded|fptrauth|ftrivial-auto-var|fzero-call-used|mspeculative|fstrict-flex|cfguard|mretpoline|guard:)|_FORTIFY_SOURCE|_HARDENING_MODE|^-z ?(no)?(relro|now|lazy|execstack|separate-code|ibt|shstk|force-bti)|^--?(dynamicbase|nxcompat|high-entropy-va)",
        ByOption,
        Security,
    ),
    (
        r"^-(pic-level|pic-is-pie|mrelocation-model|-?pie$|no-pie$|static-pie|fhalf-no-semantic|f(no-)?direct-access-ext)",
        Together("position-independent code"),
        Security,
    ),
    (
        r"^-(target-abi|mfloat-abi|msoft-float|mabi|f(no-)?signed-(w)?char|fwchar-type|fshort-enums|fpack-struct|fclang-abi|fc\+\+-abi|mlong-double|mcmodel|mcode-model|f(no-)?sized-dealloc|f(no-)?aligned-alloc|fno-rtti|fno-use-(init-array|cxa-atexit)|f(no-)?emulated-tls|ftls-model|mms-bitfields|fms-(layout-)?compat|fno-threadsafe|fobjc-runtime|fmax-type-align|fcommon|-?dynamic-linker|m |soname|platform_version|target-sdk-version|-dependent-lib|bcdtors|mregparm|mstack-alignment|fdefault-calling)",
        ByOption,
        Abi,
    ),
    (r"^-f(apply-global-|type-)?visibility", Together("symbol visibility"), Abi),
    (r"^-(f(cxx-|objc-)?exceptions|exception-model)", Together("exception handling"), Abi),
    (
        r"^--(pack-dyn-relocs|use-android-relr|hash-style)|^-z ?(max|common)-page-size",
        Together("the format of dynamic linking data"),
        Abi,
    ),
    (
        r"^-(funwind-tables|fdwarf2-cfi-asm|-eh-frame-hdr)|__GCC_HAVE_DWARF2_CFI_ASM",
        Together("unwind information"),
        Codegen,
    ),
    (
        r"^-(debug-info|debugger-tuning|dwarf-|g[a-z0-9-]*(=|$)|split-dwarf|f(debug|coverage)-(compilation|prefix)|object-file-name|bdbg|-build-id|-compress-debug|debug(:|$))|generate-arange",
        Together("debug information"),
        DebugInfo,
    ),
    (r"^-[WR]|^-(w|pedantic(-errors)?)$", Together("warning flags"), Diagnostics),
    (
        r"^-f(no-)?(error-limit|message-length|color-diag|diagnostics-|caret-|skip-odr-check|spell-check)",
        ByOption,
        Diagnostics,
    ),
    (r"^-f(no-)?(objc-|constant-ns)", Together("Objective-C code generation"), Codegen),
    (r"^-f(no-)?lto|^-?-plugin-opt|^--lto-", Together("link-time optimization"), Codegen),
    (
        r"^-(ffp-|f(no-)?(fast-math|finite-math|rounding-math|math-errno|signed-zeros|denormal|approx-func|reciprocal|unsafe-math)|menable-no-|mreassociate|complex-range|fcx-|fgpu-(flush|approx))|crtfastmath",
        Together("floating-point semantics"),
        Codegen,
    ),
    (
        r"^-(O|mframe-pointer|vectorize-|f(no-)?(unroll|loop-|inline|builtin|wrapv|strict-|addrsig|function-sec|data-sec|pointer-tbaa|delete-null|jump-tables|plt|profile|coverage|xray|split-|merge-)|(no-)?pointer-tbaa|relaxed-aliasing|mllvm|mrelax|mconstructor-aliases|mincremental|disable-red-zone|-gc-sections|-icf|-(no-)?relax|X$|-image=|-image3=)",
        ByOption,
        Codegen,
    ),
    (
        r"^-(std=|fgnuc-version|f(no-)?(ms-|delayed-template|modules|cxx-modules|implicit-modules|char8|coroutines|blocks|gnu-key|declspec|freestanding|openmp|cuda-|hip-|deprecated-macro))",
        ByOption,
        Build,
    ),
    (r"^-[DU]", Together("macros"), Build),
    (
        r"^-l[^ ]*$|^-(B(static|dynamic)|-(no-)?(as-needed|whole-archive)|-(start|end)-group|defaultlib:|framework )",
        Together("the libraries that are linked"),
        Build,
    ),
    (
        r"^-(I|F|L|internal-|isys|iquote|idirafter|c(xx)?-isystem|libpath:|-sysroot|syslibroot|rpath|resource-dir|nostdsysteminc|nobuiltininc)|^[^-].*\.(o|a|so|lib|obj)$",
        Path,
        Build,
    ),
    (r"^-(dependency-file|MT|sys-header-deps|fdepfile-entry|module-file-deps)", Together("dependency files"), Build),
    (
        r"^-(disable-free|clear-ast-before-backend|discard-value-names|disable-llvm-verifier)$",
        Together("the frontend's memory use and self-checks"),
        Cosmetic,
    ),
];

static PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(TOPICS.iter().map(|(pattern, ..)| pattern)).expect("the patterns are constants"));

pub fn find_topic(argument: &str) -> (Grouping, Impact) {
    PATTERNS.matches(argument).iter().next().map_or((ByOption, Unknown), |index| (TOPICS[index].1, TOPICS[index].2))
}
