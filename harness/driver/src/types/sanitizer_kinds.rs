//! The sanitizers that the driver's rules name.

use crate::types::sanitizers::Sanitizers;

const fn of(names: &str) -> Sanitizers {
    Sanitizers::of(names)
}

pub const ADDRESS: Sanitizers = of("address");
pub const ANY_ADDRESS: Sanitizers = of("address kernel-address");
pub const HWADDRESS: Sanitizers = of("hwaddress");
pub const MEMORY: Sanitizers = of("memory");
pub const MEMTAG: Sanitizers = of("memtag");
pub const THREAD: Sanitizers = of("thread");
pub const LEAK: Sanitizers = of("leak");
pub const TYPE: Sanitizers = of("type");
pub const FUZZER: Sanitizers = of("fuzzer");
pub const FUZZER_NO_LINK: Sanitizers = of("fuzzer-no-link");
pub const FUNCTION: Sanitizers = of("function");
pub const VPTR: Sanitizers = of("vptr");
pub const CFI: Sanitizers = of("cfi");
pub const KCFI: Sanitizers = of("kcfi");
pub const SAFE_STACK: Sanitizers = of("safe-stack");
pub const SCUDO: Sanitizers = of("scudo");

pub const RECOVERABLE_BY_DEFAULT: Sanitizers =
    of("undefined integer implicit-conversion nullability float-divide-by-zero objc-cast vptr");
pub const NEEDS_UBSAN_RUNTIME: Sanitizers = RECOVERABLE_BY_DEFAULT.with("local-bounds cfi");
pub const CAN_TRAP: Sanitizers =
    of("undefined integer implicit-conversion nullability local-bounds cfi float-divide-by-zero objc-cast");
pub const WORKS_WITH_MINIMAL_RUNTIME: Sanitizers = CAN_TRAP.with("scudo shadow-call-stack memtag kcfi alloc-token");
pub const SUPPORTS_COVERAGE: Sanitizers = NEEDS_UBSAN_RUNTIME.with(
    "address hwaddress kernel-address kernel-hwaddress type memtag memory kernel-memory leak dataflow fuzzer fuzzer-no-link \
     safe-stack shadow-call-stack thread kcfi numerical alloc-token",
);

/// With any of the first set, none of the second may be on.
pub const INCOMPATIBLE: &[[Sanitizers; 2]] = &[
    [ADDRESS, of("thread memory")],
    [TYPE, of("address kernel-address memory leak thread")],
    [THREAD, MEMORY],
    [LEAK, of("thread memory")],
    [of("kernel-address"), of("address leak thread memory")],
    [HWADDRESS, of("address thread memory kernel-address")],
    [SCUDO, of("address hwaddress leak thread memory kernel-address")],
    [SAFE_STACK, of("address hwaddress leak thread memory kernel-address")],
    [of("kernel-hwaddress"), of("address hwaddress leak thread memory kernel-address safe-stack")],
    [of("kernel-memory"), of("address hwaddress leak thread memory kernel-address scudo safe-stack")],
    [MEMTAG, of("address kernel-address hwaddress kernel-hwaddress")],
    [KCFI, FUNCTION],
    [of("realtime"), of("address thread undefined memory")],
    [of("alloc-token"), of("address hwaddress kernel-address kernel-hwaddress memory")],
];
