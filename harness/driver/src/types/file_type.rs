//! The kinds of file that pass through the driver, and the phases that each goes through.

use FileType::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Preprocess,
    Precompile,
    Compile,
    Backend,
    Assemble,
    Link,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Preprocess => "preprocessor",
            Self::Precompile => "precompiler",
            Self::Compile => "compiler",
            Self::Backend => "backend",
            Self::Assemble => "assembler",
            Self::Link => "linker",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    ObjC,
    ObjCxx,
    OpenCl,
    OpenClCxx,
    Cuda,
    Hip,
    Hlsl,
    CxxModule,
    Assembly,
    Fortran,
}

/// Where a C++20 header unit is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderUnit {
    Path,
    User,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Source(Language),
    Preprocessed(Language),
    Header(Language),
    PreprocessedHeader(Language),
    UnitHeader(HeaderUnit),
    PreprocessedUnitHeader,
    /// A language that clang hands to GCC, by its `-x` name.
    Foreign(&'static str),
    LlvmText,
    LlvmBitcode,
    LtoText,
    LtoBitcode,
    Ast,
    Module,
    CompiledUnitHeader,
    PrecompiledHeader,
    Plist,
    RewrittenObjC,
    RewrittenLegacyObjC,
    Dependencies,
    Object,
    Image,
    DebugSymbols,
    CudaFatBinary,
    HipFatBinary,
    DxContainer,
    ApiInformation,
    Nothing,
}

use Language as L;

/// Each type, its name for `-x`, the suffix of its outputs, and the extensions that imply it.
const TYPES: &[(FileType, &str, &str, &[&str])] = &[
    (Source(L::C), "c", "c", &["c"]),
    (Source(L::Cxx), "c++", "cpp", &["C", "cc", "CC", "cp", "cpp", "CPP", "cxx", "CXX", "c++", "C++"]),
    (Object, "object", "o", &["o", "lib", "obj"]),
    (Preprocessed(L::Assembly), "assembler", "s", &["s", "asm"]),
    (Source(L::Assembly), "assembler-with-cpp", "S", &["S"]),
    (Source(L::ObjC), "objective-c", "m", &["m"]),
    (Source(L::ObjCxx), "objective-c++", "mm", &["M", "mm"]),
    (Source(L::OpenCl), "cl", "cl", &["cl"]),
    (Source(L::OpenClCxx), "clcpp", "clcpp", &["clcpp"]),
    (Source(L::Cuda), "cuda", "cu", &["cu"]),
    (Source(L::Hip), "hip", "hip", &["hip"]),
    (Source(L::Hlsl), "hlsl", "hlsl", &["hlsl"]),
    (Source(L::CxxModule), "c++-module", "cppm", &["ccm", "cppm", "cxxm", "c++m"]),
    (Source(L::Fortran), "f95", "", &["F", "fpp", "FPP", "F90", "F95", "F03", "F08"]),
    (Preprocessed(L::C), "cpp-output", "i", &["i"]),
    (Preprocessed(L::Cxx), "c++-cpp-output", "ii", &["ii"]),
    (Preprocessed(L::ObjC), "objective-c-cpp-output", "mi", &["mi"]),
    (Preprocessed(L::ObjCxx), "objective-c++-cpp-output", "mii", &["mii"]),
    (Preprocessed(L::OpenCl), "cl-cpp-output", "cli", &["cli"]),
    (Preprocessed(L::OpenClCxx), "clcpp-cpp-output", "clii", &["clii"]),
    (Preprocessed(L::Cuda), "cuda-cpp-output", "cui", &["cui"]),
    (Preprocessed(L::Hip), "hip-cpp-output", "hipi", &["hipi"]),
    (Preprocessed(L::CxxModule), "c++-module-cpp-output", "iim", &["iim"]),
    (Preprocessed(L::Fortran), "f95-cpp-input", "i", &["f", "for", "FOR", "f90", "f95", "f03", "f08"]),
    (Header(L::C), "c-header", "h", &["h"]),
    (Header(L::Cxx), "c++-header", "hh", &["H", "hh", "hpp", "hxx"]),
    (Header(L::OpenCl), "cl-header", "h", &[]),
    (Header(L::ObjC), "objective-c-header", "h", &[]),
    (Header(L::ObjCxx), "objective-c++-header", "h", &[]),
    (PreprocessedHeader(L::C), "c-header-cpp-output", "i", &[]),
    (PreprocessedHeader(L::Cxx), "c++-header-cpp-output", "ii", &[]),
    (PreprocessedHeader(L::ObjC), "objective-c-header-cpp-output", "mi", &[]),
    (PreprocessedHeader(L::ObjCxx), "objective-c++-header-cpp-output", "mii", &[]),
    (UnitHeader(HeaderUnit::Path), "c++-header-unit-header", "hh", &[]),
    (UnitHeader(HeaderUnit::User), "c++-user-header", "hh", &[]),
    (UnitHeader(HeaderUnit::System), "c++-system-header", "hh", &[]),
    (PreprocessedUnitHeader, "c++-header-unit-cpp-output", "iih", &["iih"]),
    (Foreign("ada"), "ada", "", &["adb", "ads"]),
    (Foreign("java"), "java", "", &[]),
    (Foreign("treelang"), "treelang", "", &[]),
    (Foreign("cir"), "cir", "cir", &["cir"]),
    (Foreign("ifs"), "ifs", "ifs", &["ifs"]),
    (LlvmText, "ir", "ll", &["ll"]),
    (LlvmBitcode, "ir", "bc", &["bc"]),
    (LtoText, "lto-ir", "s", &[]),
    (LtoBitcode, "lto-bc", "o", &[]),
    (Ast, "ast", "ast", &["ast"]),
    (Module, "pcm", "pcm", &["pcm"]),
    (CompiledUnitHeader, "header-unit", "pcm", &[]),
    (PrecompiledHeader, "precompiled-header", "pch", &["gch", "pch"]),
    (Plist, "plist", "plist", &[]),
    (RewrittenObjC, "rewritten-objc", "cpp", &[]),
    (RewrittenLegacyObjC, "rewritten-legacy-objc", "cpp", &[]),
    (Dependencies, "dependencies", "d", &[]),
    (Image, "image", "out", &[]),
    (DebugSymbols, "dSYM", "dSYM", &[]),
    (CudaFatBinary, "cuda-fatbin", "fatbin", &[]),
    (HipFatBinary, "hip-fatbin", "hipfb", &[]),
    (DxContainer, "dx-container", "dxo", &[]),
    (ApiInformation, "api-information", "json", &[]),
    (Nothing, "none", "", &[]),
];

impl FileType {
    pub const ASSEMBLY: Self = Preprocessed(L::Assembly);

    pub fn for_extension(extension: &str) -> Option<Self> {
        TYPES.iter().find(|row| row.3.contains(&extension)).map(|row| row.0)
    }

    /// The type that `-x name` selects.
    pub fn find_named(name: &str) -> Option<Self> {
        let name = match name {
            "cu" => "cuda",
            "objc-cpp-output" => "objective-c-cpp-output",
            "objc++-cpp-output" => "objective-c++-cpp-output",
            other => other,
        };
        let as_written = |kind: &Self| match kind {
            PreprocessedHeader(_) | Preprocessed(L::CxxModule) | LtoText | LtoBitcode | Plist | Dependencies => false,
            RewrittenObjC | RewrittenLegacyObjC | PrecompiledHeader | Object | Image | DebugSymbols => false,
            _ => !matches!(kind, CudaFatBinary | HipFatBinary | DxContainer | ApiInformation),
        };
        TYPES.iter().find(|row| row.1 == name).map(|row| row.0).filter(as_written)
    }

    pub fn name(self) -> &'static str {
        TYPES.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    pub fn get_suffix(self, cl: bool) -> &'static str {
        match (self, cl) {
            (Object | LtoBitcode, true) => "obj",
            (Image, true) => "exe",
            (Self::ASSEMBLY, true) => "asm",
            _ => TYPES.iter().find(|row| row.0 == self).map_or("", |row| row.2),
        }
    }

    /// Whether the suffix goes after the input's own, as in `a.h.pch`.
    pub fn appends_suffix(self) -> bool {
        matches!(self, PrecompiledHeader | DebugSymbols | CudaFatBinary | HipFatBinary)
    }

    pub fn phases(self) -> &'static [Phase] {
        use Phase::*;
        match self {
            Source(L::Assembly) => &[Preprocess, Assemble, Link],
            Preprocessed(L::Assembly) => &[Assemble, Link],
            Source(L::CxxModule) => &[Preprocess, Precompile, Compile, Backend, Assemble, Link],
            Preprocessed(L::CxxModule) => &[Precompile, Compile, Backend, Assemble, Link],
            Source(L::Hlsl) => &[Preprocess, Compile, Backend, Assemble],
            Source(_) | Preprocessed(L::Fortran) => &[Preprocess, Compile, Backend, Assemble, Link],
            Header(_) | UnitHeader(_) => &[Preprocess, Precompile],
            PreprocessedHeader(_) | PreprocessedUnitHeader => &[Precompile],
            Object => &[Link],
            _ => &[Compile, Backend, Assemble, Link],
        }
    }

    /// What the preprocessor makes of this type, if it takes it.
    pub fn get_preprocessed_type(self) -> Option<Self> {
        match self {
            Source(L::Hlsl) => Some(Preprocessed(L::Cxx)),
            Source(language) | Preprocessed(language @ L::Fortran) => Some(Preprocessed(language)),
            Header(L::OpenCl) => Some(PreprocessedHeader(L::C)),
            Header(language) => Some(PreprocessedHeader(language)),
            UnitHeader(_) => Some(PreprocessedUnitHeader),
            _ => None,
        }
    }

    pub fn get_precompiled_type(self) -> Option<Self> {
        match self {
            Source(L::CxxModule) | Preprocessed(L::CxxModule) => Some(Module),
            UnitHeader(_) | PreprocessedUnitHeader => Some(CompiledUnitHeader),
            Header(_) | PreprocessedHeader(_) => Some(PrecompiledHeader),
            _ => None,
        }
    }

    pub fn language(self) -> Option<Language> {
        match self {
            Source(language) | Preprocessed(language) | Header(language) | PreprocessedHeader(language) => {
                Some(language)
            }
            UnitHeader(_) | PreprocessedUnitHeader => Some(L::Cxx),
            _ => None,
        }
    }

    pub fn is_cxx(self) -> bool {
        matches!(self.language(), Some(L::Cxx | L::ObjCxx | L::CxxModule | L::Cuda | L::Hip))
            || matches!(self, Preprocessed(L::OpenClCxx) | Module)
    }

    pub fn is_objc(self) -> bool {
        matches!(self.language(), Some(L::ObjC | L::ObjCxx))
    }

    pub fn is_opencl(self) -> bool {
        matches!(self, Source(L::OpenCl | L::OpenClCxx) | Preprocessed(L::OpenCl | L::OpenClCxx))
    }

    pub fn is_cuda(self) -> bool {
        self.language() == Some(L::Cuda)
    }

    pub fn is_hip(self) -> bool {
        self.language() == Some(L::Hip)
    }

    pub fn is_assembly(self) -> bool {
        self.language() == Some(L::Assembly)
    }

    /// Whether this is text that the preprocessor takes.
    pub fn is_source(self) -> bool {
        self.get_preprocessed_type().is_some()
    }

    pub fn is_llvm_ir(self) -> bool {
        matches!(self, LlvmText | LlvmBitcode | LtoText | LtoBitcode)
    }

    /// Whether this is source of a language of the C family.
    pub fn is_c_family(self) -> bool {
        self.language().is_some_and(|language| !matches!(language, L::Assembly | L::Fortran | L::Hlsl))
    }

    /// clang leaves header units out of this.
    pub fn is_derived_from_c(self) -> bool {
        self.is_c_family() && !matches!(self, UnitHeader(_) | PreprocessedUnitHeader)
    }

    pub fn is_accepted_by_clang(self) -> bool {
        self.is_c_family()
            || matches!(self, Source(L::Assembly | L::Hlsl) | Ast | Module | PrecompiledHeader | LlvmText | LlvmBitcode)
    }

    /// What `clang++` takes a C file to be.
    pub fn as_cxx(self) -> Self {
        match self {
            Source(L::C) => Source(L::Cxx),
            Preprocessed(L::C) => Preprocessed(L::Cxx),
            Header(L::C) => Header(L::Cxx),
            PreprocessedHeader(L::C) => PreprocessedHeader(L::Cxx),
            other => other,
        }
    }
}
