//! The kinds of action that a tool can perform.

/// An action that a tool carries out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Preprocess,
    Precompile,
    Analyze,
    ExtractApi,
    Compile,
    Backend,
    Assemble,
    Link,
    Archive,
    Lipo,
    Dsymutil,
    VerifyDebugInfo,
    VerifyPch,
    Bundle,
    Unbundle,
    Package,
    WrappedLink,
    CopySections,
    Validate,
    Translate,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Preprocess => "preprocessor",
            Self::Precompile => "precompiler",
            Self::Analyze => "analyzer",
            Self::ExtractApi => "api-extractor",
            Self::Compile => "compiler",
            Self::Backend => "backend",
            Self::Assemble => "assembler",
            Self::Link => "linker",
            Self::Archive => "static-lib-linker",
            Self::Lipo => "lipo",
            Self::Dsymutil => "dsymutil",
            Self::VerifyDebugInfo => "verify-debug-info",
            Self::VerifyPch => "verify-pch",
            Self::Bundle => "clang-offload-bundler",
            Self::Unbundle => "clang-offload-unbundler",
            Self::Package => "llvm-offload-binary",
            Self::CopySections => "objcopy",
            Self::Validate => "binary-analyzer",
            Self::Translate => "binary-translator",
            Self::WrappedLink => "clang-linker-wrapper",
        }
    }
}
