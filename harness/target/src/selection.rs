//! The driver's own triple: `--target`, adjusted by the flags for width, byte order and ABI.

use options::{Arg, Args, Diagnostics, Opt as O};
use plan::{DefaultRule, Origin, WithOrigin};
use triple::{Arch, Environment as E, Os, Triple};

use crate::{Target, macho};
use release::{Behavior, Behaviors};

/// What the choice of a triple needs from outside the arguments. The functions are called only when it matters.
#[derive(Clone, Copy)]
pub struct TripleContext<'a> {
    /// One architecture of a universal build.
    pub darwin_arch: Option<&'a str>,
    /// Reads AIX's `OBJECT_MODE` variable.
    pub object_mode: &'a dyn Fn() -> Option<String>,
    /// Respells a MinGW triple after `-m32` or `-m64`, to match an installed sysroot.
    pub fix_mingw: &'a dyn Fn(&mut Triple),
}

impl Default for TripleContext<'_> {
    fn default() -> Self {
        Self { darwin_arch: None, object_mode: &|| None, fix_mingw: &|_| () }
    }
}

/// The triple that picks the toolchain. Its origin is the last thing that changed it.
pub fn driver_triple(
    default: &str,
    args: &Args,
    diagnostics: &Diagnostics,
    behaviors: Behaviors,
    triple_context: &TripleContext,
) -> WithOrigin<Triple> {
    let target = args.last(O::target);
    let as_written = target.map_or(default, Arg::value);
    if triple::crashes_llvm(as_written) {
        diagnostics.refuse(format!("the target '{as_written}', on which clang crashes"));
    }
    let origin = target.map_or(Origin::Default(DefaultRule::DefaultTarget), Arg::origin);
    let mut selection = Selection { triple: Triple::normalized(as_written), origin, args, diagnostics, behaviors };
    if as_written.contains("-unknown-gnu") || as_written.contains("-pc-gnu") {
        selection.triple.set_os_name("hurd");
    }
    selection.adjust(triple_context);
    WithOrigin::new(selection.triple, selection.origin)
}

struct Selection<'a> {
    triple: Triple,
    origin: Origin,
    args: &'a Args,
    diagnostics: &'a Diagnostics,
    behaviors: Behaviors,
}

impl Selection<'_> {
    fn adjust(&mut self, triple_context: &TripleContext) {
        let args = self.args;
        if self.triple.is_macho() {
            if let Some(name) = triple_context.darwin_arch.filter(|name| !name.is_empty()) {
                macho::set_arch(&mut self.triple, name, args);
                return self.normalize();
            }
            self.change(args.last(O::arch), |triple, arg| macho::set_arch(triple, arg.value(), args));
        }
        self.byte_order();
        if self.triple.arch() == Arch::Tce {
            return;
        }
        if self.triple.is_aix()
            && !self.behaviors.has(Behavior::ObjectModeNeedsAixHost)
            && let Some(mode) = (triple_context.object_mode)()
        {
            self.object_mode(&mode);
        }
        if self.triple.is_uefi() && self.triple.arch() != Arch::X86_64 {
            self.diagnostics.error(format!("unknown target triple '{}'", self.triple));
        }
        if let Some(arg) = args.peek([O::maix32, O::maix64]).filter(|_| !self.triple.is_aix()) {
            self.diagnostics.report_unsupported_for_target(arg, &self.triple);
        }
        let width = args.last([O::m64, O::mx32, O::m32, O::m16, O::maix32, O::maix64]);
        self.change(width, |triple, arg| {
            if set_arch(triple, |triple| arch_for_width(triple, arg.opt())) && triple.is_windows_gnu() {
                (triple_context.fix_mingw)(triple);
            }
        });
        if self.triple.is_zos() {
            if args.peek_has(O::miamcu) {
                self.diagnostics.refuse("'-miamcu' on z/OS");
            }
            let diagnostics = self.diagnostics;
            self.change(args.last(O::mzos_target_EQ), |triple, arg| {
                crate::systemz::set_zos_level(triple, arg.value(), diagnostics)
            });
        }
        self.intel_mcu(width);
        if self.triple.is_mips() {
            self.change(args.last(O::mabi_EQ), |triple, arg| set_mips_abi(triple, arg.value()));
        }
        if self.triple.is_riscv() {
            self.riscv_width();
        }
    }

    fn change(&mut self, arg: Option<&Arg>, apply: impl FnOnce(&mut Triple, &Arg)) {
        if let Some(arg) = arg {
            let before = self.triple.clone();
            apply(&mut self.triple, arg);
            if self.triple != before {
                self.normalize();
                self.origin = arg.origin();
            }
        }
    }

    fn normalize(&mut self) {
        if self.behaviors.has(Behavior::AdjustedTripleIsNormalized) {
            self.triple = Triple::normalized(self.triple.as_str());
        }
    }

    fn riscv_width(&mut self) {
        let as_written = self.args.last(O::march_EQ).or_else(|| self.args.last(O::mcpu_EQ));
        let Some(isa) = as_written
            .and_then(|_| Target::new(&self.triple, self.args, self.diagnostics, self.behaviors).get_riscv_isa())
        else {
            return;
        };
        self.change(as_written, |triple, _| {
            triple.set_arch(if isa.width == 32 { Arch::RiscV32 } else { Arch::RiscV64 })
        });
    }

    fn byte_order(&mut self) {
        let (args, flags) = (self.args, [O::mlittle_endian, O::mbig_endian]);
        if self.triple.arch() == Arch::Arc && args.peek(flags).is_some_and(|arg| arg.is(O::mlittle_endian)) {
            self.diagnostics.refuse("-mlittle-endian for ARC, on which clang's behavior is undefined");
        }
        self.change(args.peek(flags), |triple, arg| {
            let variant =
                if arg.is(O::mbig_endian) { triple.variant_big_endian() } else { triple.variant_little_endian() };
            if variant.arch() != Arch::Unknown {
                *triple = variant;
                args.claim(flags);
            }
        });
    }

    fn object_mode(&mut self, mode: &str) {
        let variant = match mode {
            "32" => Triple::variant_32_bit,
            "64" => Triple::variant_64_bit,
            _ => {
                return self
                    .diagnostics
                    .error(format!("OBJECT_MODE setting {mode} is not recognized and is not a valid setting"));
            }
        };
        if set_arch(&mut self.triple, |triple| variant(triple).arch()) {
            self.origin = Origin::Variable("OBJECT_MODE");
        }
    }

    fn intel_mcu(&mut self, width: Option<&Arg>) {
        let Some(arg) = self.args.enabled(O::miamcu, O::mno_iamcu) else { return };
        if !self.triple.is_x86() {
            self.diagnostics.report_unsupported_for_target("-miamcu", &self.triple);
        }
        if let Some(width) = width.filter(|width| !width.is(O::m32)) {
            self.diagnostics.report_not_allowed_with("-miamcu", width.base());
        }
        self.triple = Triple::new(format!("i586-intel-{}", Os::ElfIamcu.name()));
        self.origin = arg.origin();
    }
}

/// Sets the architecture that `choose` gives, if it is known and new. The old spelling stays otherwise.
fn set_arch(triple: &mut Triple, choose: impl FnOnce(&mut Triple) -> Arch) -> bool {
    let arch = choose(triple);
    let changed = arch != Arch::Unknown && arch != triple.arch();
    if changed {
        triple.set_arch(arch);
    }
    changed
}

/// Sets the environment that a width flag implies, and gives its architecture.
fn arch_for_width(triple: &mut Triple, flag: O) -> Arch {
    let wide = matches!(flag, O::m64 | O::maix64 | O::mx32);
    let environment = match (flag, triple.environment()) {
        (O::mx32 | O::m16, _) if !triple.is_x86() => return Arch::Unknown,
        (O::mx32, E::Musl) => Some(E::MuslX32),
        (O::mx32, _) => Some(E::GnuX32),
        (O::m16, _) => Some(E::Code16),
        (_, E::GnuX32) => Some(E::Gnu),
        (_, E::GnuT64) if wide => Some(E::Gnu),
        (_, E::MuslX32) => Some(E::Musl),
        _ => None,
    };
    if let Some(environment) = environment {
        triple.set_environment(environment);
    }
    if wide { triple.variant_64_bit().arch() } else { triple.variant_32_bit().arch() }
}

fn set_mips_abi(triple: &mut Triple, abi: &str) {
    *triple = match abi {
        "32" => triple.variant_32_bit(),
        "n32" | "64" => triple.variant_64_bit(),
        _ => return,
    };
    triple.set_environment(match (abi, triple.environment()) {
        ("32", E::GnuAbi64 | E::GnuAbiN32) => E::Gnu,
        ("n32", E::Gnu | E::GnuT64 | E::GnuAbi64) => E::GnuAbiN32,
        ("n32", E::Musl | E::MuslAbi64) => E::MuslAbiN32,
        ("64", E::Gnu | E::GnuT64 | E::GnuAbiN32) => E::GnuAbi64,
        ("64", E::Musl | E::MuslAbiN32) => E::MuslAbi64,
        _ => return,
    });
}
