//! The step that each phase takes, and the kind of file that it makes.

use options::Opt as O;
use release::Behavior;

use super::ActionId;
use super::build::Builder;
use crate::toolchain::Device;
use crate::types::action_kind::Step;
use crate::types::file_type::{FileType, Language, Phase};
use crate::types::offload::{Model, OffloadMode, is_relocatable};

impl Builder<'_> {
    /// The action that takes `input` through `phase`, or `input` itself if there is nothing to do.
    pub fn add_phase(&mut self, phase: Phase, input: ActionId, device: Option<&Device>) -> ActionId {
        self.context.claim_lto_args();
        let kind = self.graph[input].output;
        let step = match phase {
            Phase::Preprocess => Some((Step::Preprocess, self.get_preprocessed_type(kind))),
            Phase::Precompile => self.get_precompiled_type(kind).map(|output| (Step::Precompile, output)),
            Phase::Compile => Some(self.compiled()),
            Phase::Backend
                if let Some(device) = device.filter(|_| self.context.config.has(Behavior::LtoModePerToolchain)) =>
            {
                Some((
                    Step::Backend,
                    self.get_device_backend_output(
                        device,
                        device.toolchain.get_device_lto(self.context.config).is_some(),
                    ),
                ))
            }
            // HIP's newer driver leaves the back end to the link.
            Phase::Backend
                if device.is_some_and(|device| device.model == Model::Hip)
                    && self.context.driver.uses_new_driver(self.context.args)
                    && OffloadMode::from_args(self.context.args) != OffloadMode::Device =>
            {
                None
            }
            Phase::Backend => {
                if device.map_or(self.context.lto, |_| self.context.config.offload_lto).is_none()
                    && !self.context.config.has(Behavior::SpirvUsesBackend)
                {
                    self.context.args.claim([O::use_spirv_backend, O::no_use_spirv_backend]);
                }
                Some((
                    Step::Backend,
                    device.map_or_else(|| self.generated(), |device| self.get_device_output_type(device)),
                ))
            }
            Phase::Assemble => (kind == FileType::ASSEMBLY).then_some((Step::Assemble, FileType::Object)),
            Phase::Link => None,
        };
        step.map_or(input, |(step, output)| self.graph.add_step(step, output, input))
    }

    fn get_preprocessed_type(&self, kind: FileType) -> FileType {
        let args = self.context.args;
        let rewrites = [
            [O::frewrite_includes, O::fno_rewrite_includes],
            [O::frewrite_imports, O::fno_rewrite_imports],
            [O::fdirectives_only, O::fno_directives_only],
        ];
        if args.has([O::M, O::MM]) && !args.has([O::MD, O::MMD]) {
            FileType::Dependencies
        } else if rewrites.iter().any(|&[yes, no]| args.enabled(yes, no).is_some()) {
            kind
        } else {
            kind.get_preprocessed_type().unwrap_or(kind)
        }
    }

    fn get_precompiled_type(&self, kind: FileType) -> Option<FileType> {
        let args = self.context.args;
        let module = kind.language() == Some(Language::CxxModule);
        // A reduced interface is written by the compile step itself.
        if !args.has(O::fno_modules_reduced_bmi) && module && !args.has([O::_precompile, O::_precompile_reduced_bmi]) {
            return None;
        }
        let output = match kind.get_precompiled_type()? {
            FileType::PrecompiledHeader if args.has(O::fmodule_name_EQ) => FileType::Module,
            other => other,
        };
        Some(if args.has(O::fsyntax_only) { FileType::Nothing } else { output })
    }

    fn compiled(&self) -> (Step, FileType) {
        const ENDS: &[(O, Step, FileType)] = &[
            (O::fsyntax_only, Step::Compile, FileType::Nothing),
            (O::rewrite_objc, Step::Compile, FileType::RewrittenObjC),
            (O::rewrite_legacy_objc, Step::Compile, FileType::RewrittenLegacyObjC),
            (O::_analyze, Step::Analyze, FileType::Plist),
            (O::emit_ast, Step::Compile, FileType::Ast),
            (O::module_file_info, Step::Compile, FileType::Module),
            (O::verify_pch, Step::VerifyPch, FileType::Nothing),
        ];
        ENDS.iter()
            .find(|end| self.context.args.has(end.0))
            .map_or((Step::Compile, FileType::LlvmBitcode), |end| (end.1, end.2))
    }

    pub(super) fn get_device_backend_output(&self, device: &Device, uses_lto: bool) -> FileType {
        let args = self.context.args;
        let is_complete = OffloadMode::from_args(args) == OffloadMode::Device && !is_relocatable(args);
        match (args.has(O::emit_llvm) || (device.model == Model::Sycl && !uses_lto), args.has(O::S)) {
            (true, true) => FileType::LlvmText,
            (true, false) => FileType::LlvmBitcode,
            (false, true) if uses_lto && !is_complete => FileType::LtoText,
            (false, false) if uses_lto => FileType::LtoBitcode,
            (false, _) => FileType::ASSEMBLY,
        }
    }

    fn get_device_output_type(&self, device: &Device) -> FileType {
        let args = self.context.args;
        let device_only = OffloadMode::from_args(args) == OffloadMode::Device;
        let packaged = args.enabled(O::offload_new_driver, O::no_offload_new_driver).is_some();
        if device.is_translated() {
            let by_backend = args.enabled(O::use_spirv_backend, O::no_use_spirv_backend).is_some()
                && device.triple().vendor() == triple::Vendor::Amd;
            match (args.has(O::emit_llvm) || is_relocatable(args), args.has(O::S)) {
                (false, true) if by_backend || !packaged => return FileType::ASSEMBLY,
                (false, false) if by_backend && packaged => return FileType::Image,
                _ => {}
            }
        }
        let linked_later = device.is_translated()
            || device.triple().is_amdgpu()
                && (is_relocatable(args) || (packaged && !device_only) || device.model == Model::OpenMp);
        match args.has(O::emit_llvm) || linked_later || device.model == Model::Sycl {
            _ if self.context.config.offload_lto.is_some() => {
                if args.has(O::S) {
                    FileType::LtoText
                } else {
                    FileType::LtoBitcode
                }
            }
            true if args.has(O::S) && (device_only || (device.model == Model::Hip && !packaged)) => FileType::LlvmText,
            true => FileType::LlvmBitcode,
            false => FileType::ASSEMBLY,
        }
    }

    fn generated(&self) -> FileType {
        let args = self.context.args;
        let text_or = |text, bitcode| if args.has(O::S) { text } else { bitcode };
        match self.context.lto {
            Some(_) if args.has(O::ffat_lto_objects) && !args.has(O::emit_llvm) => FileType::ASSEMBLY,
            Some(_) => text_or(FileType::LtoText, FileType::LtoBitcode),
            None if args.has(O::emit_llvm) => text_or(FileType::LlvmText, FileType::LlvmBitcode),
            None if self.context.triple.is_spirv() && self.context.triple.os() == triple::Os::AmdHsa => {
                text_or(FileType::ASSEMBLY, FileType::LlvmBitcode)
            }
            None => FileType::ASSEMBLY,
        }
    }
}
