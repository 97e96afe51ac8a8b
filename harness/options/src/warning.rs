//! The groups of the warnings that the driver gives.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warning {
    /// In no group, so that only `-w` and `-Werror` reach it.
    Unnamed,
    AndroidUnversionedFallback,
    AutoDisableVptrSanitizer,
    AvrRtlibLinkingQuirks,
    BranchProtection,
    ClangClPch,
    DarwinSdkSettings,
    DebugCompressionUnavailable,
    DelayedTemplateParsingInCxx20,
    Deprecated,
    DeprecatedOfast,
    DxilValidation,
    ExperimentalOption,
    FuseLdPath,
    GccInstallDirLibstdcxx,
    GlobalIsel,
    IgnoredGch,
    IgnoredOptimizationArgument,
    IncompatibleSysroot,
    InvalidCommandLineArgument,
    InvalidIosDeploymentTarget,
    InvalidOrNonexistentDirectory,
    MathErrnoEnabledWithVeclib,
    MissingIncludeDirs,
    MissingMultilib,
    MissingSysroot,
    MsvcNotFound,
    MultiGpu,
    MultilibNotFound,
    /// In the group of invalid arguments, and never made an error.
    ObjectSizeWithoutOptimization,
    OpenmpTarget,
    OpenmpTargetException,
    OptionIgnored,
    OverridingComplexRange,
    OverridingDeploymentVersion,
    OverridingOption,
    ReducedBmiOutputOverrided,
    SarifFormatUnstable,
    SlashUFilename,
    SlhAsmGoto,
    SourceUsesOpenacc,
    StackProtector,
    StdlibcxxNotFound,
    UnknownArgument,
    UnknownCudaVersion,
    UnsupportedAbi,
    UnsupportedAbs,
    UnsupportedCb,
    UnsupportedGpopt,
    UnsupportedNan,
    UnsupportedTargetOpt,
    UnusedCommandLineArgument,
}

impl Warning {
    /// The name of the group, then those of the groups that hold it.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Unnamed => &[],
            Self::AndroidUnversionedFallback => &["android-unversioned-fallback"],
            Self::AutoDisableVptrSanitizer => &["auto-disable-vptr-sanitizer"],
            Self::AvrRtlibLinkingQuirks => &["avr-rtlib-linking-quirks"],
            Self::BranchProtection => &["branch-protection"],
            Self::ClangClPch => &["clang-cl-pch"],
            Self::DarwinSdkSettings => &["darwin-sdk-settings"],
            Self::DebugCompressionUnavailable => &["debug-compression-unavailable"],
            Self::DelayedTemplateParsingInCxx20 => &["delayed-template-parsing-in-cxx20"],
            Self::Deprecated => &["deprecated"],
            Self::DeprecatedOfast => &["deprecated-ofast", "deprecated"],
            Self::DxilValidation => &["dxil-validation"],
            Self::ExperimentalOption => &["experimental-option"],
            Self::FuseLdPath => &["fuse-ld-path", "extra", "CL4"],
            Self::GccInstallDirLibstdcxx => &["gcc-install-dir-libstdcxx"],
            Self::GlobalIsel => &["global-isel"],
            Self::IgnoredGch => &["ignored-gch"],
            Self::IgnoredOptimizationArgument => &["ignored-optimization-argument", "invalid-command-line-argument"],
            Self::IncompatibleSysroot => &["incompatible-sysroot"],
            Self::InvalidCommandLineArgument | Self::ObjectSizeWithoutOptimization => {
                &["invalid-command-line-argument"]
            }
            Self::InvalidIosDeploymentTarget => &["invalid-ios-deployment-target"],
            Self::InvalidOrNonexistentDirectory => &["invalid-or-nonexistent-directory"],
            Self::MathErrnoEnabledWithVeclib => &["math-errno-enabled-with-veclib"],
            Self::MissingIncludeDirs => &["missing-include-dirs"],
            Self::MissingMultilib => &["missing-multilib"],
            Self::MissingSysroot => &["missing-sysroot"],
            Self::MsvcNotFound => &["msvc-not-found"],
            Self::MultiGpu => &["multi-gpu"],
            Self::MultilibNotFound => &["multilib-not-found"],
            Self::OpenmpTarget => &["openmp-target", "openmp"],
            Self::OpenmpTargetException => &["openmp-target-exception", "openmp"],
            Self::OptionIgnored => &["option-ignored"],
            Self::OverridingComplexRange => &["overriding-complex-range"],
            Self::OverridingDeploymentVersion => &["overriding-deployment-version"],
            Self::OverridingOption => &["overriding-option"],
            Self::ReducedBmiOutputOverrided => &["reduced-bmi-output-overrided"],
            Self::SarifFormatUnstable => &["sarif-format-unstable"],
            Self::SlashUFilename => &["slash-u-filename"],
            Self::SlhAsmGoto => &["slh-asm-goto"],
            Self::SourceUsesOpenacc => &["source-uses-openacc", "openacc"],
            Self::StackProtector => &["stack-protector"],
            Self::StdlibcxxNotFound => &["stdlibcxx-not-found"],
            Self::UnknownArgument => &["unknown-argument"],
            Self::UnknownCudaVersion => &["unknown-cuda-version"],
            Self::UnsupportedAbi => &["unsupported-abi"],
            Self::UnsupportedAbs => &["unsupported-abs"],
            Self::UnsupportedCb => &["unsupported-cb"],
            Self::UnsupportedGpopt => &["unsupported-gpopt"],
            Self::UnsupportedNan => &["unsupported-nan"],
            Self::UnsupportedTargetOpt => &["unsupported-target-opt"],
            Self::UnusedCommandLineArgument => &["unused-command-line-argument"],
        }
    }

    pub(crate) fn is_off_by_default(self) -> bool {
        matches!(self, Self::FuseLdPath | Self::InvalidOrNonexistentDirectory | Self::MissingIncludeDirs)
    }

    pub(crate) fn is_error_by_default(self) -> bool {
        matches!(self, Self::InvalidIosDeploymentTarget)
    }
}
