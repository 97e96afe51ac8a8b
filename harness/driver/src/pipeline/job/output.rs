//! Names the file that an action writes.

use options::Opt as O;
use plan::{DefaultRule, Origin, WithOrigin};
use release::Behavior;
use triple::Triple;

use crate::toolchain::{OffloadKind, ToolchainContext};
use crate::tools::output_paths::{get_cl_precompiled_header, get_module_output_path};
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language};
use crate::types::offload::{Model, is_relocatable};
use crate::types::path;
use crate::types::settings::SaveTemps;

pub struct Output<'a> {
    pub context: &'a ToolchainContext<'a>,
    pub step: Step,
    pub kind: FileType,
    /// The file that the name is made from.
    pub base_input: &'a str,
    /// Whether the user requested this file, as opposed to a later step needing it.
    pub is_final: bool,
    /// Set when there are several architectures to tell apart. It is empty for a file that serves them all.
    pub arch: Option<&'a str>,
    pub offload_kind: &'a OffloadKind,
    /// What tells the sides of an offloading compile apart.
    pub infix: &'a str,
}

const NAMED_AFTER_INPUT: Origin = Origin::Default(DefaultRule::OutputNamedAfterInput);

impl Output<'_> {
    pub fn name(&self) -> WithOrigin<String> {
        if let Some(name) = self.find_name_in_args() {
            return name;
        }
        if !self.is_final && self.context.config.save_temps.is_none() && !self.context.args.has(O::_SLASH_Fo) {
            return self.allocate_temporary_name(self.get_arch_name());
        }
        let base = self.base_name();
        let mut name = self.derive_name(&base);
        let intermediate = !self.is_final && self.kind != FileType::PrecompiledHeader;
        if let Some(output) = self
            .context
            .args
            .value(O::o)
            .filter(|_| intermediate && self.context.config.save_temps == Some(SaveTemps::BesideOutput))
        {
            name.value = path::join([path::parent(output), path::file_name(&name.value)]);
        }
        let host = self.context.config.host;
        let is_input = || host.real_path(self.base_input).is_some_and(|input| host.real_path(&base) == Some(input));
        if !self.is_final && self.context.config.save_temps.is_some() && name.value == base && is_input() {
            return self.allocate_temporary_name(None);
        }
        if self.kind == FileType::PrecompiledHeader && !self.context.config.is_cl() {
            name.value = path::join([path::parent(self.base_input), &name.value]);
        }
        name
    }

    fn get_arch_name(&self) -> Option<&str> {
        self.arch.filter(|arch| !arch.is_empty())
    }

    fn find_name_in_args(&self) -> Option<WithOrigin<String>> {
        let (args, file_name) = (self.context.args, path::file_name(self.base_input));
        if self.is_final
            && !matches!(self.step, Step::Dsymutil | Step::VerifyDebugInfo)
            && let Some(arg) = args.last(O::o)
        {
            return Some(WithOrigin::new(arg.value().to_owned(), arg));
        }
        if let Some(arg) = args.last(O::_SLASH_P) {
            let name = args.value(O::_SLASH_Fi).unwrap_or_default();
            return Some(WithOrigin::new(self.get_cl_name(name, file_name, FileType::Preprocessed(Language::C)), arg));
        }
        if (self.is_final
            && (self.step == Step::Preprocess
                || (self.step == Step::Bundle
                    && matches!(
                        self.kind,
                        FileType::Source(Language::Hip)
                            | FileType::Preprocessed(Language::Hip)
                            | FileType::Dependencies
                    ))))
            || (self.kind == FileType::Module && args.has(O::module_file_info))
        {
            return Some(WithOrigin::new("-".to_owned(), DefaultRule::StandardOutput));
        }
        if let Some(name) =
            crate::toolchains::hlsl::get_output_name(self.context, self.step, self.kind, self.base_input)
        {
            return Some(name);
        }
        if self.kind == FileType::ASSEMBLY && (args.has(O::_SLASH_FA) || args.has(O::_SLASH_Fa)) {
            let name = self.get_cl_name(args.value(O::_SLASH_Fa).unwrap_or_default(), file_name, self.kind);
            return Some(WithOrigin::new(name, args.peek([O::_SLASH_FA, O::_SLASH_Fa])?));
        }
        let module_output = args.last(O::fmodule_output).or_else(|| args.last(O::fmodule_output_EQ))?;
        if self.arch.is_some() {
            self.context.diagnostics.error("option '-fmodule-output' cannot be used with multiple arch options");
        }
        let is_interface = !self.is_final && self.step == Step::Precompile && self.kind == FileType::Module;
        is_interface.then(|| WithOrigin::new(get_module_output_path(self.context, self.base_input), module_output))
    }

    fn allocate_temporary_name(&self, arch: Option<&str>) -> WithOrigin<String> {
        let stem = path::file_name(self.base_input).split('.').next().unwrap_or_default();
        let suffix = self.kind.get_suffix(self.context.config.is_cl());
        let for_crashes = self.context.config.host.variable("CLANG_CRASH_DIAGNOSTICS_DIR");
        let name = match arch {
            _ if for_crashes.is_some() => self.context.driver.allocate_temporary_file_in(for_crashes, stem, suffix),
            // The name reaches the debug map of a Mach-O image, so only its directory may vary between builds.
            Some(arch)
                if Triple::new(&self.context.config.triple_as_written).is_darwin()
                    && (self.offload_kind.device().is_none() || self.step == Step::Unbundle) =>
            {
                format!("{}/{stem}-{arch}.{suffix}", self.context.driver.allocate_temporary_directory(stem))
            }
            Some(arch) => self.context.driver.allocate_temporary_file(&format!("{stem}-{arch}"), suffix),
            None => self.context.driver.allocate_temporary_file(stem, suffix),
        };
        WithOrigin::new(name, DefaultRule::TemporaryFile)
    }

    fn base_name(&self) -> String {
        let file_name = path::file_name(self.base_input);
        match self.step {
            Step::Dsymutil => self
                .context
                .args
                .value(O::dsym_dir)
                .map_or_else(|| self.base_input.to_owned(), |directory| path::join([directory, file_name])),
            Step::VerifyDebugInfo => self.base_input.to_owned(),
            _ => file_name.to_owned(),
        }
    }

    fn derive_name(&self, base: &str) -> WithOrigin<String> {
        let args = self.context.args;
        let cl_option = match self.kind {
            FileType::LlvmBitcode | FileType::LlvmText
                if !self.is_final && !self.context.config.has(Behavior::SplitDwarfFollowsObject) =>
            {
                None
            }
            FileType::Object | FileType::LtoBitcode | FileType::LlvmBitcode | FileType::LlvmText => {
                args.last([O::_SLASH_Fo, O::_SLASH_o])
            }
            FileType::Image => args.last([O::_SLASH_Fe, O::_SLASH_o]),
            FileType::Plist | FileType::Ast => args.last(O::_SLASH_o),
            _ => None,
        };
        if let Some(arg) = cl_option {
            let keeps_kind = self.context.config.has(Behavior::SplitDwarfFollowsObject)
                && !matches!(self.kind, FileType::Plist | FileType::Ast);
            let kind = if self.kind == FileType::Image || keeps_kind { self.kind } else { FileType::Object };
            return WithOrigin::new(self.get_cl_name(arg.value(), base, kind), arg);
        }
        let arch = self.get_arch_name().map_or_else(|| self.infix.to_owned(), |arch| format!("{}-{arch}", self.infix));
        let hip = self.offload_kind.device_model() == Some(Model::Hip);
        let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
        let name = match self.kind {
            FileType::Image if self.context.config.is_cl() => self.get_cl_name("", base, self.kind),
            FileType::Image if (hip && !is_relocatable(args)) || self.step == Step::Package => {
                format!("{stem}{arch}.out")
            }
            FileType::Image => {
                return WithOrigin::new(
                    [self.context.config.default_image_name(), &arch].concat(),
                    DefaultRule::DefaultImageName,
                );
            }
            FileType::PrecompiledHeader if self.context.config.is_cl() => get_cl_precompiled_header(self.context, base),
            kind => {
                let stem = if kind.appends_suffix() { base } else { stem };
                let amd_openmp = self
                    .offload_kind
                    .device()
                    .is_some_and(|device| device.model == Model::OpenMp && device.triple().is_amdgpu());
                let stays_bitcode = self.step == Step::Compile
                    && ((hip
                        && (is_relocatable(args)
                            || (self.context.config.has(Behavior::HipUsesNewOffloadDriver)
                                && self.context.driver.uses_new_driver(args))))
                        || amd_openmp);
                // With -save-temps and -emit-llvm, the unoptimized bitcode must not take the output's name.
                let spare =
                    !self.is_final && kind == FileType::LlvmBitcode && (args.has(O::emit_llvm) || stays_bitcode);
                format!(
                    "{stem}{arch}{}.{}",
                    if spare { ".tmp" } else { "" },
                    kind.get_suffix(self.context.config.is_cl())
                )
            }
        };
        WithOrigin::new(name, NAMED_AFTER_INPUT)
    }

    /// clang-cl's options name a file, a directory or nothing, with or without an extension.
    fn get_cl_name(&self, value: &str, base: &str, kind: FileType) -> String {
        let name = if value.is_empty() || value.ends_with('/') { [value, base].concat() } else { value.to_owned() };
        if !path::extension(value).is_empty() {
            return name;
        }
        let library = kind == FileType::Image && self.context.args.has([O::_SLASH_LD, O::_SLASH_LDd]);
        path::with_extension(&name, if library { "dll" } else { kind.get_suffix(true) })
    }
}
