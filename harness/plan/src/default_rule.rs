//! The rules by which the driver adds a job argument that no user argument requested.

macro_rules! default_rules {
    ($($name:ident => $description:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DefaultRule { $(#[doc = $description] $name,)* }

        impl DefaultRule {
            /// A phrase that completes "because of ...".
            pub fn description(self) -> &'static str {
                match self { $(Self::$name => $description,)* }
            }
        }
    };
}

default_rules! {
    // The target
    DefaultTarget => "the default target",
    DriverTriple => "the driver's triple",
    Architecture => "the target's architecture",
    TargetDefault => "the default for this target",
    FlagDefault => "the default for this target and language",
    TargetAbi => "the target's ABI",
    ObjectFormat => "the target's object format",
    BareMetal => "a target with no host headers",
    ConsoleDefault => "the PlayStation toolchain's default",

    // The driver and its jobs
    Installation => "the installation",
    InstallationSysroot => "the installation's sysroot",
    InstallationLinkerVersion => "the installation's linker version",
    ClMode => "the clang-cl driver mode",
    DxcMode => "the dxc driver mode",
    CppMode => "the cpp driver mode with no input file",
    Frontend => "the frontend job",
    IntegratedAssembler => "the integrated assembler",
    ExternalAssembler => "the system's external assembler",
    OutputKind => "the output type of the job",
    OutputNamedAfterInput => "an output named after its input",
    DefaultImageName => "the default output name of a link",
    StandardOutput => "output to stdout",
    TemporaryFile => "a temporary file between two jobs",
    DumpDirectory => "the link, whose output name prefixes auxiliary files",
    CurrentDirectory => "the current directory",
    ProgramNotFound => "a program that is not in any search path",
    FileNotFound => "a required file that is not in any search path",
    ToolInterface => "the tool's required arguments",

    // Compilation
    FastExit => "cc1 frees no memory at exit",
    AstReleasedEarly => "the backend does not need the AST",
    ErrorLimit => "the default limit on errors",
    GnuCompatibility => "the default GCC compatibility version",
    MsvcCompatibility => "the default MSVC compatibility version",
    MsvcStaticRuntime => "the static C runtime",
    SkipOdrCheck => "no ODR check in global module fragments",
    FloatingPointModel => "the default floating-point model",
    RelocationModel => "the system's default relocation model",
    FramePointer => "the target's frame pointer default at this optimization level",
    StackProtector => "the system's stack protector",
    BranchTracking => "the system's indirect branch tracking",
    ThreadModel => "the system's thread model",
    ExceptionModel => "the system's exception model",
    NoRtti => "a system without RTTI",
    ObjcRuntime => "the system's Objective-C runtime",
    DebugInfo => "the system's debug information defaults",
    EmbeddedBitcode => "embedded bitcode",
    DefaultSanitizers => "the system's default sanitizers",
    SanitizerDisabled => "a sanitizer that is not enabled",
    MultilibFlag => "a custom multilib flag",
    BuiltinHeaders => "the compiler's builtin headers",
    SystemHeaders => "a standard system header directory",
    SystemHeaderMacros => "macros that the system headers require",

    // Apple's systems
    DeploymentTarget => "the deployment target",
    AppleSdk => "the SDK's version",
    AppleWarnings => "Apple's stricter warnings",
    TargetVariant => "a zippered build",
    UniversalBinary => "a universal binary",
    KernelExtension => "a kernel extension",

    // Offloading
    Offloading => "a source that is compiled for the host and a device",
    GpuCompilation => "compilation for a GPU",
    DefaultGpu => "the default GPU architecture",
    RelocatableDeviceCode => "the default for relocatable device code",
    SpirvDevice => "SPIR-V, which is optimized for its GPU later",
    CompilationUnitId => "a hash of the source path and the options",
    CudaInstallation => "the CUDA installation",
    HipRuntime => "the HIP runtime",
    DeviceLibraries => "the device's runtime libraries",
    DeviceLink => "the link of device code",
    OffloadBundle => "the bundle of host and device code",

    // Linking
    LinkerEmulation => "the linker emulation for the target",
    LinkerDefault => "the system's default linker options",
    LinkerVersion => "a feature of this linker version",
    UnwindTableHeader => "the unwinder's lookup table",
    BuildId => "the default build ID",
    DynamicLink => "a dynamically linked output",
    DynamicLinker => "the system's dynamic linker",
    StaticLink => "a statically linked output",
    EntryPoint => "the system's entry point",
    StartFiles => "the system's start files",
    LinkerScript => "the system's linker script",
    LinkerRelaxation => "linker relaxation on this architecture",
    SectionGarbageCollection => "the removal of unused sections",
    LibraryPath => "a library directory of the toolchain",
    LibraryGroup => "libraries that depend on each other",
    Libc => "the C library",
    Libm => "the math library, which C++ requires",
    SystemLibraries => "the system's default libraries",
    CxxLibrary => "the system's C++ library",
    RuntimeLibrary => "the compiler's runtime library",
    FortranRuntime => "the Fortran runtime library",
}
