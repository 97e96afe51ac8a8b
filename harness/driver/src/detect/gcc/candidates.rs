//! The directories and triples under which distributions install GCC.

use release::{Behaviors, VendorPatch};
use triple::{Arch, Environment, Os, Triple};

/// Library directories, then triples, each list with spaces between.
type Names = (&'static str, &'static str);

const NONE: Names = ("", "");
const X86: Names = (
    "/lib32 /lib",
    "i586-linux-gnu i686-linux-gnu i686-pc-linux-gnu i386-redhat-linux6E i686-redhat-linux i386-redhat-linux i586-suse-linux \
     i686-montavista-linux",
);
const X86_64: Names = (
    "/lib64 /lib",
    "x86_64-linux-gnu x86_64-unknown-linux-gnu x86_64-pc-linux-gnu x86_64-redhat-linux6E x86_64-redhat-linux x86_64-suse-linux \
     x86_64-manbo-linux-gnu x86_64-slackware-linux x86_64-unknown-linux x86_64-amazon-linux",
);
const X32: Names = ("/libx32 /lib", "x86_64-linux-gnux32 x86_64-pc-linux-gnux32");
const LOONGARCH32: Names = (
    "/lib32 /lib",
    "loongarch32-linux-gnu loongarch32-unknown-linux-gnu loongarch32-linux-gnuf32 loongarch32-unknown-linux-gnuf32 \
     loongarch32-linux-gnusf loongarch32-unknown-linux-gnusf",
);
const MIPS: Names =
    ("/libo32 /lib", "mips-linux-gnu mips-mti-linux mips-mti-linux-gnu mips-img-linux-gnu mipsisa32r6-linux-gnu");
const MIPSEL: Names = (
    "/libo32 /lib",
    "mipsel-linux-gnu mips-img-linux-gnu mips-linux-gnu mips-mti-linux mips-mti-linux-gnu mipsisa32r6-linux-gnu",
);
const MIPS64: Names = (
    "/lib64 /lib",
    "mips-mti-linux-gnu mips-img-linux-gnu mips64-linux-gnuabi64 mipsisa64r6-linux-gnu mipsisa64r6-linux-gnuabi64",
);
const MIPS64EL: Names = (
    "/lib64 /lib",
    "mips-mti-linux-gnu mips-img-linux-gnu mips64el-linux-gnuabi64 mipsisa64r6el-linux-gnu mipsisa64r6el-linux-gnuabi64",
);
const MIPS_N32: Names = ("/lib32", "mips64-linux-gnuabin32 mipsisa64r6-linux-gnuabin32");
const MIPS_N32EL: Names = ("/lib32", "mips64el-linux-gnuabin32 mipsisa64r6el-linux-gnuabin32");
const PPC: Names = ("/lib32 /lib", "powerpc-unknown-linux-gnu powerpc64-suse-linux powerpc-montavista-linuxspe");
const PPCLE: Names = ("/lib32 /lib", "powerpcle-unknown-linux-gnu powerpcle-linux-musl");
const PPC64: Names = ("/lib64 /lib", "powerpc64-unknown-linux-gnu powerpc64-suse-linux ppc64-redhat-linux");
const PPC64LE: Names = (
    "/lib64 /lib",
    "powerpc64le-unknown-linux-gnu powerpc64le-none-linux-gnu powerpc64le-suse-linux ppc64le-redhat-linux",
);
const RISCV32: Names = ("/lib32 /lib", "riscv32-unknown-linux-gnu riscv32-unknown-elf");
const RISCV64: Names = ("/lib64 /lib", "riscv64-unknown-linux-gnu riscv64-unknown-elf");
const SPARC: Names = ("/lib32 /lib", "sparc-linux-gnu sparcv8-linux-gnu");
const SPARCV9: Names = ("/lib64 /lib", "sparc64-linux-gnu sparcv9-linux-gnu");

/// With [`VendorPatch::CondaGccTriples`], the second triple follows the first in each list.
const CONDA_TRIPLES: [(&str, &str); 3] = [
    ("x86_64-amazon-linux", "x86_64-conda-linux-gnu"),
    ("ppc64le-redhat-linux", "powerpc64le-conda-linux-gnu"),
    ("aarch64-suse-linux", "aarch64-conda-linux-gnu"),
];

#[derive(Default)]
pub struct Candidates {
    pub directories: Vec<&'static str>,
    pub triples: Vec<String>,
}

impl Candidates {
    fn add(&mut self, (directories, triples): Names, behaviors: Behaviors) {
        self.directories.extend(directories.split_ascii_whitespace());
        self.triples.extend(triples.split_ascii_whitespace().map(str::to_owned));
        let conda = CONDA_TRIPLES.iter().find(|row| triples.ends_with(row.0));
        self.triples
            .extend(conda.filter(|_| behaviors.has_patch(VendorPatch::CondaGccTriples)).map(|row| row.1.to_owned()));
    }
}

/// Those for the target itself, then those for its other argument size, whose installations may have a multilib for it.
pub fn get_candidates(triple: &Triple, behaviors: Behaviors) -> [Candidates; 2] {
    let sibling = if triple.is_32_bit() { triple.variant_64_bit() } else { triple.variant_32_bit() };
    let (mut local, mut other) = (Candidates::default(), Candidates::default());
    local.triples.push(triple.to_string());
    if triple.vendor() == triple::Vendor::Unknown {
        let system =
            if triple.environment() == Environment::GnuX32 { "linux-gnu" } else { triple.os_and_environment_name() };
        local.triples.push(format!("{}-{system}", triple.arch_name()));
        other.triples.extend((sibling.arch() != Arch::Unknown).then(|| format!("{}-{system}", sibling.arch_name())));
    }
    let (own_names, other_names) = get_names(triple);
    local.add(own_names, behaviors);
    other_names.into_iter().for_each(|names| other.add(names, behaviors));
    if sibling.as_str() != triple.as_str() && !triple.is_solaris() && !triple.is_android() {
        other.triples.push(sibling.to_string());
    }
    [local, other]
}

fn get_names(triple: &Triple) -> (Names, [Names; 2]) {
    let hard = matches!(
        triple.environment(),
        Environment::GnuEabiHf | Environment::GnuEabiHfT64 | Environment::MuslEabiHf | Environment::EabiHf
    );
    let alone = |names| (names, [NONE; 2]);
    let pair = |local, other| (local, [other, NONE]);
    match (triple.os(), triple.arch()) {
        (Os::Solaris, Arch::X86) => pair(("/lib", "i386-pc-solaris2.11"), ("/lib", "x86_64-pc-solaris2.11")),
        (Os::Solaris, Arch::X86_64) => pair(("/lib", "x86_64-pc-solaris2.11"), ("/lib", "i386-pc-solaris2.11")),
        (Os::Solaris, Arch::Sparc) => pair(("/lib", "sparc-sun-solaris2.11"), ("/lib", "sparcv9-sun-solaris2.11")),
        (Os::Solaris, Arch::SparcV9) => pair(("/lib", "sparcv9-sun-solaris2.11"), ("/lib", "sparc-sun-solaris2.11")),
        (Os::Solaris, _) => pair(("/lib", ""), ("/lib", "")),
        (_, Arch::AArch64) if triple.is_android() => alone(("/lib64 /lib", "aarch64-linux-android")),
        (_, Arch::Arm | Arch::Thumb) if triple.is_android() => alone(("/lib", "arm-linux-androideabi")),
        (_, Arch::X86_64) if triple.is_android() => {
            pair((X86_64.0, "x86_64-linux-android"), (X86.0, "i686-linux-android"))
        }
        (_, Arch::X86) if triple.is_android() => {
            pair((X86.0, "i686-linux-android"), (X86_64.0, "x86_64-linux-android"))
        }
        _ if triple.is_android() => alone(NONE),
        (Os::Hurd, Arch::X86_64) => alone((X86_64.0, "x86_64-gnu")),
        (Os::Hurd, Arch::X86) => alone((X86.0, "i686-gnu")),
        (Os::Hurd, Arch::AArch64) => alone(("/lib64 /lib", "aarch64-gnu")),
        (Os::Hurd, Arch::RiscV64) => alone((RISCV64.0, "riscv64-gnu")),
        (Os::Hurd, _) => alone(NONE),
        (Os::Windows, Arch::X86_64) if triple.is_windows_cygwin() => alone(("/lib", "x86_64-pc-cygwin x86_64-pc-msys")),
        (Os::Windows, Arch::X86) if triple.is_windows_cygwin() => alone(("/lib", "i686-pc-cygwin i686-pc-msys")),
        (_, Arch::AArch64) => {
            let names = ("/lib64 /lib", "aarch64-none-linux-gnu aarch64-redhat-linux aarch64-suse-linux");
            pair(names, names)
        }
        (_, Arch::AArch64Be) => pair(("/lib", "aarch64_be-none-linux-gnu"), ("/lib", "aarch64_be-none-linux-gnu")),
        (_, Arch::Arm | Arch::Thumb) if hard => alone((
            "/lib",
            "arm-linux-gnueabihf armv7hl-redhat-linux-gnueabi armv6hl-suse-linux-gnueabi armv7hl-suse-linux-gnueabi",
        )),
        (_, Arch::Arm | Arch::Thumb) => alone(("/lib", "arm-linux-gnueabi")),
        (_, Arch::ArmEb | Arch::ThumbEb) if hard => {
            alone(("/lib", "armeb-linux-gnueabihf armebv7hl-redhat-linux-gnueabi"))
        }
        (_, Arch::ArmEb | Arch::ThumbEb) => alone(("/lib", "armeb-linux-gnueabi")),
        (_, Arch::Avr) => alone(("/lib", "avr")),
        (_, Arch::Csky) => alone(("/lib", "csky-linux-gnuabiv2 csky-linux-uclibcabiv2 csky-elf-noneabiv2")),
        (_, Arch::X86_64) if triple.is_x32() => (X32, [X86_64, X86]),
        (_, Arch::X86_64) => (X86_64, [X32, X86]),
        (Os::ElfIamcu, Arch::X86) => alone((X86.0, "")),
        (_, Arch::X86) => (X86, [X86_64, X32]),
        (_, Arch::LoongArch32) => alone(LOONGARCH32),
        (_, Arch::LoongArch64) => alone(("/lib64 /lib", "loongarch64-linux-gnu loongarch64-unknown-linux-gnu")),
        (_, Arch::M68k) => alone(("/lib", "m68k-unknown-linux-gnu m68k-suse-linux")),
        (_, Arch::Mips) => (MIPS, [MIPS64, MIPS_N32]),
        (_, Arch::MipsEl) => (MIPSEL, [MIPS64EL, MIPS_N32EL]),
        (_, Arch::Mips64) => (MIPS64, [MIPS, MIPS_N32]),
        (_, Arch::Mips64El) => (MIPS64EL, [MIPSEL, MIPS_N32EL]),
        (_, Arch::Msp430) => alone(("/lib", "msp430-elf")),
        (_, Arch::Ppc) => pair(PPC, PPC64),
        (_, Arch::PpcLe) => pair(PPCLE, PPC64LE),
        (_, Arch::Ppc64) => pair(PPC64, PPC),
        (_, Arch::Ppc64Le) => pair(PPC64LE, PPCLE),
        (_, Arch::RiscV32) => pair(RISCV32, RISCV64),
        (_, Arch::RiscV64) => pair(RISCV64, RISCV32),
        (_, Arch::Sparc | Arch::SparcEl) => pair(SPARC, SPARCV9),
        (_, Arch::SparcV9) => pair(SPARCV9, SPARC),
        (_, Arch::SystemZ) => {
            alone(("/lib64 /lib", "s390x-unknown-linux-gnu s390x-ibm-linux-gnu s390x-suse-linux s390x-redhat-linux"))
        }
        _ => alone(NONE),
    }
}
