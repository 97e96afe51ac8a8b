//! The vendors, systems, environments and object formats that a triple can name.

/// The second component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Vendor {
    #[default]
    Unknown,
    Apple,
    Pc,
    Scei,
    Freescale,
    Ibm,
    ImaginationTechnologies,
    MipsTechnologies,
    Nvidia,
    Csr,
    Amd,
    Mesa,
    Suse,
    OpenEmbedded,
    Intel,
    Meta,
}

impl Vendor {
    /// Each spelling, the canonical one first.
    pub const NAMES: &[(&str, Self)] = &[
        ("apple", Self::Apple),
        ("pc", Self::Pc),
        ("scei", Self::Scei),
        ("sie", Self::Scei),
        ("fsl", Self::Freescale),
        ("ibm", Self::Ibm),
        ("img", Self::ImaginationTechnologies),
        ("mti", Self::MipsTechnologies),
        ("nvidia", Self::Nvidia),
        ("csr", Self::Csr),
        ("amd", Self::Amd),
        ("mesa", Self::Mesa),
        ("suse", Self::Suse),
        ("oe", Self::OpenEmbedded),
        ("intel", Self::Intel),
        ("meta", Self::Meta),
    ];

    pub fn parse(text: &str) -> Self {
        first_in(Self::NAMES, |name| text == name)
    }

    pub fn name(self) -> &'static str {
        name_in(Self::NAMES, self).unwrap_or("unknown")
    }
}

/// The third component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Os {
    #[default]
    Unknown,
    Darwin,
    DragonFly,
    FreeBsd,
    Fuchsia,
    Ios,
    KFreeBsd,
    Linux,
    Lv2,
    MacOsX,
    Managarm,
    NetBsd,
    OpenBsd,
    Solaris,
    Uefi,
    Windows,
    Zos,
    Haiku,
    Rtems,
    Aix,
    Cuda,
    Nvcl,
    AmdHsa,
    Ps4,
    Ps5,
    ElfIamcu,
    TvOs,
    WatchOs,
    BridgeOs,
    DriverKit,
    XrOs,
    Mesa3d,
    AmdPal,
    Hermit,
    Hurd,
    WasiP1,
    WasiP2,
    WasiP3,
    Wasi,
    Emscripten,
    ShaderModel,
    LiteOs,
    Serenity,
    Vulkan,
    CheriotRtos,
}

impl Os {
    /// Each prefix that names a system, in the order of matching, the canonical one first.
    pub const NAMES: &[(&str, Self)] = &[
        ("darwin", Self::Darwin),
        ("dragonfly", Self::DragonFly),
        ("freebsd", Self::FreeBsd),
        ("fuchsia", Self::Fuchsia),
        ("ios", Self::Ios),
        ("kfreebsd", Self::KFreeBsd),
        ("linux", Self::Linux),
        ("lv2", Self::Lv2),
        ("macosx", Self::MacOsX),
        ("macos", Self::MacOsX),
        ("managarm", Self::Managarm),
        ("netbsd", Self::NetBsd),
        ("openbsd", Self::OpenBsd),
        ("solaris", Self::Solaris),
        ("uefi", Self::Uefi),
        ("windows", Self::Windows),
        ("win32", Self::Windows),
        ("zos", Self::Zos),
        ("haiku", Self::Haiku),
        ("rtems", Self::Rtems),
        ("aix", Self::Aix),
        ("cuda", Self::Cuda),
        ("nvcl", Self::Nvcl),
        ("amdhsa", Self::AmdHsa),
        ("ps4", Self::Ps4),
        ("ps5", Self::Ps5),
        ("elfiamcu", Self::ElfIamcu),
        ("tvos", Self::TvOs),
        ("watchos", Self::WatchOs),
        ("bridgeos", Self::BridgeOs),
        ("driverkit", Self::DriverKit),
        ("xros", Self::XrOs),
        ("visionos", Self::XrOs),
        ("mesa3d", Self::Mesa3d),
        ("amdpal", Self::AmdPal),
        ("hermit", Self::Hermit),
        ("hurd", Self::Hurd),
        ("wasip1", Self::WasiP1),
        ("wasip2", Self::WasiP2),
        ("wasip3", Self::WasiP3),
        ("wasi", Self::Wasi),
        ("emscripten", Self::Emscripten),
        ("shadermodel", Self::ShaderModel),
        ("liteos", Self::LiteOs),
        ("serenity", Self::Serenity),
        ("vulkan", Self::Vulkan),
        ("cheriotrtos", Self::CheriotRtos),
    ];

    pub fn parse(text: &str) -> Self {
        first_in(Self::NAMES, |name| text.starts_with(name))
    }

    pub fn name(self) -> &'static str {
        name_in(Self::NAMES, self).unwrap_or("unknown")
    }
}

/// The start of the fourth component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Environment {
    #[default]
    Unknown,
    EabiHf,
    Eabi,
    GnuAbiN32,
    GnuAbi64,
    GnuEabiHfT64,
    GnuEabiHf,
    GnuEabiT64,
    GnuEabi,
    GnuF32,
    GnuF64,
    GnuSf,
    GnuX32,
    GnuIlp32,
    Code16,
    GnuT64,
    Gnu,
    Android,
    MuslAbiN32,
    MuslAbi64,
    MuslEabiHf,
    MuslEabi,
    MuslF32,
    MuslSf,
    MuslX32,
    MuslWali,
    Musl,
    Msvc,
    Itanium,
    Cygnus,
    CoreClr,
    Simulator,
    MacAbi,
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    RootSignature,
    OpenCl,
    OpenHos,
    PAuthTest,
    Llvm,
    Mlibc,
    Mtia,
}

impl Environment {
    /// Each prefix that names an environment, in the order of matching.
    pub const NAMES: &[(&str, Self)] = &[
        ("eabihf", Self::EabiHf),
        ("eabi", Self::Eabi),
        ("gnuabin32", Self::GnuAbiN32),
        ("gnuabi64", Self::GnuAbi64),
        ("gnueabihft64", Self::GnuEabiHfT64),
        ("gnueabihf", Self::GnuEabiHf),
        ("gnueabit64", Self::GnuEabiT64),
        ("gnueabi", Self::GnuEabi),
        ("gnuf32", Self::GnuF32),
        ("gnuf64", Self::GnuF64),
        ("gnusf", Self::GnuSf),
        ("gnux32", Self::GnuX32),
        ("gnu_ilp32", Self::GnuIlp32),
        ("code16", Self::Code16),
        ("gnut64", Self::GnuT64),
        ("gnu", Self::Gnu),
        ("android", Self::Android),
        ("muslabin32", Self::MuslAbiN32),
        ("muslabi64", Self::MuslAbi64),
        ("musleabihf", Self::MuslEabiHf),
        ("musleabi", Self::MuslEabi),
        ("muslf32", Self::MuslF32),
        ("muslsf", Self::MuslSf),
        ("muslx32", Self::MuslX32),
        ("muslwali", Self::MuslWali),
        ("musl", Self::Musl),
        ("msvc", Self::Msvc),
        ("itanium", Self::Itanium),
        ("cygnus", Self::Cygnus),
        ("coreclr", Self::CoreClr),
        ("simulator", Self::Simulator),
        ("macabi", Self::MacAbi),
        ("pixel", Self::Pixel),
        ("vertex", Self::Vertex),
        ("geometry", Self::Geometry),
        ("hull", Self::Hull),
        ("domain", Self::Domain),
        ("compute", Self::Compute),
        ("library", Self::Library),
        ("raygeneration", Self::RayGeneration),
        ("intersection", Self::Intersection),
        ("anyhit", Self::AnyHit),
        ("closesthit", Self::ClosestHit),
        ("miss", Self::Miss),
        ("callable", Self::Callable),
        ("mesh", Self::Mesh),
        ("amplification", Self::Amplification),
        ("rootsignature", Self::RootSignature),
        ("opencl", Self::OpenCl),
        ("ohos", Self::OpenHos),
        ("pauthtest", Self::PAuthTest),
        ("llvm", Self::Llvm),
        ("mlibc", Self::Mlibc),
        ("mtia", Self::Mtia),
    ];

    pub fn parse(text: &str) -> Self {
        first_in(Self::NAMES, |name| text.starts_with(name))
    }

    pub fn name(self) -> &'static str {
        name_in(Self::NAMES, self).unwrap_or("unknown")
    }
}

/// The end of the fourth component, or the default of the target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ObjectFormat {
    #[default]
    Unknown,
    XCoff,
    Coff,
    Elf,
    Goff,
    MachO,
    Wasm,
    SpirV,
    DxContainer,
}

impl ObjectFormat {
    /// Each suffix that names a format, in the order of matching. DXContainer has none.
    pub const NAMES: &[(&str, Self)] = &[
        ("xcoff", Self::XCoff),
        ("coff", Self::Coff),
        ("elf", Self::Elf),
        ("goff", Self::Goff),
        ("macho", Self::MachO),
        ("wasm", Self::Wasm),
        ("spirv", Self::SpirV),
    ];

    pub fn parse(text: &str) -> Self {
        first_in(Self::NAMES, |name| text.ends_with(name))
    }

    pub fn name(self) -> &'static str {
        name_in(Self::NAMES, self).unwrap_or(if self == Self::DxContainer { "dxcontainer" } else { "" })
    }
}

pub(crate) fn first_in<T: Copy + Default>(table: &[(&str, T)], matches: impl Fn(&str) -> bool) -> T {
    table.iter().find(|(name, _)| matches(name)).map(|&(_, value)| value).unwrap_or_default()
}

pub(crate) fn name_in<T: Copy + PartialEq>(table: &[(&'static str, T)], requested: T) -> Option<&'static str> {
    table.iter().find(|&&(_, value)| value == requested).map(|&(name, _)| name)
}
