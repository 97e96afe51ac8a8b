//! The table of behaviors that differ between releases. No other code compares a release number.

use crate::{Release, VendorPatch};

macro_rules! behaviors {
    ($($since:ident { $($(#[$documentation:meta])* $name:ident,)* })*) => {
        /// An upstream change to the driver.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Behavior { $($($(#[$documentation])* $name,)*)* }

        impl Behavior {
            pub const fn first_release(self) -> Release {
                match self { $($(Self::$name => Release::$since,)*)* }
            }
        }
    };
}

behaviors! {
    V23 {
        /// macOS on AArch64 is tuned for `apple-m5`, and `-mtune=` is lowercased.
        AArch64DefaultTuneCpu,
        /// An invalid `-march=`, `-mcpu=` or `-mtune=` is reported by its first unknown part.
        AArch64ErrorNamesInvalidPart,
        /// New architectures and systems, such as `amdgpu9.00` and `serenity`. The reference refuses them.
        AdditionalTriples,
        /// A triple that `-m32`, `-arch` or a similar flag changes is normalized again.
        AdjustedTripleIsNormalized,
        /// AIX links with `-bcdtors:mbr`, named sections, `-lpthreads` for OpenMP and start files from `/lib`.
        AixLinkerDefaults,
        AixModernAssemblerFeature,
        /// Android packs dynamic relocations from API level 23.
        AndroidPacksRelocations,
        /// `-mapxf` is an alias of `-mapx-features=`, which includes `jmpabs`.
        ApxIncludesJmpabs,

        /// `-marm64x` compiles for both architectures and merges the objects.
        Arm64xCompilesTwice,
        /// Bare-metal links add the profile runtime, and `-L` precedes the other forwarded options.
        BareMetalLinkOrder,
        BareMetalX86,
        BasicBlockAddressMapOnCoff,
        /// FreeBSD and NetBSD search for libc++ as Linux does.
        BsdSearchesForLibcxx,
        ClAvx10AddsFeatures,
        /// Only the last of `/guard:cf` and `/guard:cf,nochecks` is forwarded.
        ClMergesGuardOptions,
        /// `/Brepro` defines the date and time macros as constants.
        ClReproducibleDateMacros,
        /// `-fno-color-diagnostics` is forwarded to cc1.
        ColorDisablingIsForwarded,
        /// CUDA 13 is known, and no PTX version is passed without an installation.
        Cuda13,
        /// `/std:c++latest` is C++2d, and `/std:c++26preview` exists.
        Cxx2d,
        /// A Darwin link passes profile and stack usage files to ld64's LTO.
        DarwinLtoOptions,
        /// The SDK's settings file is a dependency, and the SDK is checked against the effective triple.
        DarwinSdkVerification,
        /// Apple's systems of 2025 use simple template names in debug information.
        DarwinSimpleTemplateNames,
        /// Profiling debug information also runs `dsymutil`.
        DsymutilForProfiling,
        /// `-ffixed-r9` and `-ffixed-r19` are in the `-m` group, and apply to x86 and Hexagon.
        FixedRegisterOptions,
        FreeBsdDefaultsToLld, FreeBsdDefaultsToPentium4,
        /// Shared sanitizer runtimes precede the fuzzer, which needs their system libraries.
        FuzzerLinkOrder,
        /// `-s`, `-t` and `-u` follow the output file.
        GnuLinkOptionOrder,
        /// A GPU that is the target itself has no C++ exceptions by default.
        GpuDisablesExceptions,
        /// A GPU link adds the profile and sanitizer runtimes.
        GpuLinksRuntimes,
        HexagonQfloatModes,
        /// Hexagon finds headers and libraries in a sysroot, and supports LTO and PIE.
        HexagonUsesSysroot,
        /// `libamdhip64.so` is linked by its path.
        HipRuntimeLinkedByPath,
        /// HIP uses `--offload-new-driver` by default.
        HipUsesNewOffloadDriver,
        /// `-m[no-]incremental-linker-compatible` is forwarded as written, with no default.
        IncrementalLinkerFlagIsForwarded,
        /// Kernel code truncates a `bool` that it loads.
        KernelTruncatesBool,
        /// The linker wrapper forwards more options to the device compiler.
        LinkerWrapperForwardsMore,
        LoongArchStackClashProtection,
        /// The LTO mode is a property of each toolchain, and `none` is a valid mode.
        LtoModePerToolchain,
        LtoForwardsSlpVectorize,
        /// Memory tagging is requested with `-z memtag-*`, on any ELF system.
        MemtagLinkerKeywords,
        MingwHonorsNoLibc,
        /// MIPS omits the frame pointer when optimizing, on every system.
        MipsOmitsFramePointer,
        ModuleFileDepsTakesValue,
        /// `-fms-extensions` and `-fms-compatibility` imply `-fms-anonymous-structs`, and the latter `-fwrapv`.
        MsCompatibilityImplications,
        /// DWARF and `-marm64x` select `lld-link`, and the toolchain's file paths are library paths.
        MsvcLinkerSelection,
        /// `multilib.yaml` is read on Linux, Windows and GPUs, and has more flags.
        MultilibYamlEverywhere,
        /// musl's RISC-V loader is named for the float ABI, and `libssp_nonshared.a` is linked if it exists.
        MuslLinkDefaults,
        /// Constant literals and selector stubs in Objective-C.
        ObjcConstantLiterals,
        /// `OBJECT_MODE` is read only by a clang that runs on AIX.
        ObjectModeNeedsAixHost,
        /// `-Ofast` is reported even if a later level overrides it, and it implies `-fopenmp-target-fast`.
        OfastAlwaysWarns,
        /// Every offloading job has `-aux-triple` after `-triple`, and no `-fcuda-allow-variadic-functions`.
        OffloadAuxTripleEverywhere,
        /// Device and intermediate host jobs write time traces.
        OffloadTimeTraces,
        /// OpenBSD passes `-pie` for a static executable, and spells `-nopie` as `-no-pie`.
        OpenBsdStaticPie,
        /// `-moutline` supports RISC-V and x86, and `-mno-outline` is forwarded.
        OutlinerOnMoreTargets,
        OverflowBehaviorTypes,
        /// PlayStation enables warnings for include paths, and the PS5 link names the CPU.
        PlayStationDefaults,
        /// The RISC-V base `y`, and the order and text of ISA string errors.
        RiscvBaseY,
        RiscvTuneFeatures,
        RiscvZeroCallUsedRegisters,
        RiscvZilsdAlignment,
        /// Fuchsia and OpenHarmony accept `--rtlib=platform`.
        RtlibPlatformAccepted,
        /// `dataflow` on SystemZ; `type`, `cfi-icall` and `shadow-call-stack` on Hexagon; `realtime` excludes `type`;
        /// `safe-stack` works with the minimal runtime.
        SanitizersOnMoreTargets,
        /// The split DWARF file is named after the object file that `/Fo` or `/o` selects.
        SplitDwarfFollowsObject,
        /// The SPIR-V toolchains use the back end, LTO and the driver's directory.
        SpirvUsesBackend,
        /// `-mstack-protector-guard=` supports SystemZ, and more AArch64 registers.
        StackGuardOnMoreTargets,
        /// SYCL defaults to C++17, and adds its headers and runtime library.
        SyclRuntime,
        SystemZPatchableEntries, UefiReproducibleLink,
        /// One AMD GPU toolchain serves HIP, OpenMP and direct compiles, and offloading defaults to full LTO.
        UnifiedAmdGpuToolchain,
        /// WebAssembly has `eh` and `noeh` sysroot directories, and WASIp3 has cooperative threads.
        WasmExceptionDirectories,
        WindowsSignsWithBKey,
        /// `-fwinx64-eh-unwindv2=` is forwarded as `-fwinx64-eh-unwind=`.
        WinUnwindOptionRenamed,
        /// z/OS hides symbols by default, rejects `-msoft-float`, and gives a shared library an entry point.
        ZosDefaults,
    }
}

/// One release with a set of vendor patches: every switch that the driver's code may test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviors {
    release: Release,
    patch_mask: u32,
}

impl Behaviors {
    pub fn new(release: Release, patches: &[VendorPatch]) -> Self {
        Self { release, patch_mask: patches.iter().fold(0, |mask, &patch| mask | 1 << patch as u32) }
    }

    /// Selects the rows of generated tables. Code tests a [`Behavior`] instead.
    pub fn release(self) -> Release {
        self.release
    }

    pub fn has(self, behavior: Behavior) -> bool {
        self.release >= behavior.first_release()
    }

    pub fn has_patch(self, patch: VendorPatch) -> bool {
        self.patch_mask >> patch as u32 & 1 != 0
    }
}
