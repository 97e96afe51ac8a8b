//! The facts about a system that do not depend on the command line.

use serde::{Deserialize, Serialize};
use triple::Triple;

use crate::types::debug::Debugger;
use crate::types::tool_kind::ToolKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CxxLibrary {
    #[serde(rename = "libc++")]
    Libcxx,
    #[serde(rename = "libstdc++")]
    Libstdcxx,
}

impl CxxLibrary {
    pub const ALL: [Self; 2] = [Self::Libcxx, Self::Libstdcxx];

    pub fn name(self) -> &'static str {
        match self {
            Self::Libcxx => "libc++",
            Self::Libstdcxx => "libstdc++",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeLibrary {
    CompilerRt,
    Libgcc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnwindLibrary {
    None,
    Libunwind,
    Libgcc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnwindTables {
    None,
    Synchronous,
    Asynchronous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExceptionModel {
    Dwarf,
    SjLj,
    Seh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StackProtector {
    Off,
    On,
    Strong,
    All,
}

/// A toolchain starts from [`Defaults::plain`] and states where it differs.
#[derive(Clone, Debug)]
pub struct Defaults {
    /// Whether clang builds it on its generic GCC toolchain, which lists installations under `-v`, hands Fortran to
    /// GCC, and adapts the arguments for OpenMP's and SYCL's devices.
    pub is_like_gcc: bool,
    pub pic: bool,
    pub pie: bool,
    /// Whether the position flags are powerless.
    pub pic_forced: bool,
    pub math_errno: bool,
    pub strict_aliasing: bool,
    pub unwind_tables: UnwindTables,
    pub exception_model: Option<ExceptionModel>,
    pub stack_protector: StackProtector,
    pub blocks: bool,
    pub blocks_runtime: bool,
    /// Whether `-mthread-model single` is allowed.
    pub single_threading: bool,
    pub integrated_assembler: bool,
    /// Whether the integrated assembler also takes files of assembly, besides what the compiler generates.
    pub reads_assembly: bool,
    /// The external assembler.
    pub assembler: ToolKind,
    /// Whether `-fintegrated-as` and its negation are powerless.
    pub assembler_forced: bool,
    /// Whether inline assembly is parsed even for an external assembler.
    pub parses_inline_assembly: bool,
    /// Whether `-fno-integrated-objemitter` is allowed.
    pub separate_backend: bool,
    pub dwarf_version: u32,
    pub max_dwarf_version: u32,
    pub codeview: bool,
    pub debugger: Debugger,
    /// Whether cc1 is told of the debugger even when the command names none.
    pub names_debugger: bool,
    pub standalone_debug: bool,
    pub simple_template_names: bool,
    pub profiling: bool,
    /// Whether the linker reads LLVM bitcode.
    pub links_bitcode: bool,
    pub linker: &'static str,
    pub runtime_library: RuntimeLibrary,
    pub cxx_library: CxxLibrary,
    pub unwind_library: UnwindLibrary,
    pub objc_nonfragile_abi: bool,
    pub relax_relocations: bool,
    pub outlined_atomics: bool,
    /// Whether CUDA and ROCm are looked for on this system.
    pub gpu_toolkits: bool,
}

impl Defaults {
    pub fn plain(triple: &Triple) -> Self {
        Self {
            is_like_gcc: false,
            pic: false,
            pie: false,
            pic_forced: false,
            math_errno: true,
            strict_aliasing: true,
            unwind_tables: UnwindTables::None,
            exception_model: None,
            stack_protector: StackProtector::Off,
            blocks: false,
            blocks_runtime: true,
            single_threading: triple.is_arm_or_thumb() || triple.is_wasm(),
            integrated_assembler: true,
            reads_assembly: true,
            assembler: ToolKind::Assembler,
            assembler_forced: false,
            parses_inline_assembly: false,
            separate_backend: false,
            dwarf_version: 5,
            max_dwarf_version: u32::MAX,
            codeview: false,
            debugger: Debugger::Gdb,
            names_debugger: true,
            standalone_debug: false,
            simple_template_names: false,
            profiling: true,
            links_bitcode: false,
            linker: "ld",
            runtime_library: RuntimeLibrary::Libgcc,
            cxx_library: CxxLibrary::Libstdcxx,
            unwind_library: UnwindLibrary::None,
            objc_nonfragile_abi: false,
            relax_relocations: true,
            outlined_atomics: false,
            gpu_toolkits: triple.is_linux()
                || triple.is_windows()
                || triple.is_darwin()
                || triple.is_apple_macho()
                || triple.is_freebsd()
                || triple.arch() == triple::Arch::Hexagon,
        }
    }
}
