//! The variants of the libraries that one GCC installation holds, and which of them a command selects.

use std::fmt;

use options::Opt as O;
use target::FloatAbi;
use triple::{Arch, ArmVersion, SubArch};

use super::Search;
use super::layout::Layout;
use super::vendor_layout::VendorDirectories;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Multilib {
    /// Each suffix is empty or starts with a slash.
    pub gcc_suffix: String,
    pub os_suffix: String,
    pub include_suffix: String,
    /// `-flag` for each flag that selects it, and `!flag` for each that rules it out.
    pub flags: Vec<String>,
}

impl Multilib {
    /// One whose three suffixes are the same. `flags` has spaces between.
    pub fn new(suffix: &str, flags: &str) -> Self {
        let flags = flags.split_ascii_whitespace().map(str::to_owned).collect();
        Self { gcc_suffix: suffix.to_owned(), os_suffix: suffix.to_owned(), include_suffix: suffix.to_owned(), flags }
    }

    fn without_os_suffix(self) -> Self {
        Self { os_suffix: String::new(), ..self }
    }
}

/// As `-print-multi-lib` prints it.
impl fmt::Display for Multilib {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{};", self.gcc_suffix.strip_prefix('/').unwrap_or("."))?;
        self.flags.iter().filter_map(|flag| flag.strip_prefix('-')).try_for_each(|flag| write!(out, "@{flag}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Multilibs {
    pub all: Vec<Multilib>,
    pub selected: Multilib,
    pub directories: VendorDirectories,
}

impl Multilibs {
    /// The last of `all` whose flags agree with the command. `holds` is asked about each flag, without its sign.
    pub fn select(all: Vec<Multilib>, holds: impl Fn(&str) -> bool) -> Option<Self> {
        let fits = |multilib: &&Multilib| multilib.flags.iter().all(|flag| holds(&flag[1..]) == flag.starts_with('-'));
        let selected = all.iter().rfind(fits)?.clone();
        Some(Self { all, selected, ..Self::default() })
    }
}

impl Search<'_> {
    /// The multilibs of the installation at `directory`, or `None` if it has none for the target.
    pub(super) fn get_multilibs(&self, directory: &str, is_sibling: bool) -> Option<Multilibs> {
        let triple = self.triple;
        match triple.arch() {
            Arch::Arm | Arch::Thumb if triple.is_android() => {
                Some(self.select_android_arm_multilib(directory).unwrap_or_default())
            }
            Arch::Avr => Some(Multilibs::default()),
            _ if triple.is_mips() => self.select_mips_multilib(directory),
            _ if triple.is_riscv() => Some(self.select_riscv_multilib(directory).unwrap_or_default()),
            Arch::Csky => Some(self.select_csky_multilib(directory).unwrap_or_default()),
            Arch::Msp430 => Some(self.select_msp430_multilib(directory)),
            _ => self.select_biarch_multilib(directory, is_sibling),
        }
    }

    fn refuse(&self, directory: &str) -> Option<Multilibs> {
        self.diagnostics.refuse(format!("the multilibs of '{directory}'"));
        None
    }

    fn has(&self, directory: &str, suffix: &str) -> bool {
        let marker = if self.triple.is_iamcu() { "/libgcc.a" } else { "/crtbegin.o" };
        self.config.host.exists(&[directory, suffix, marker].concat())
    }

    /// Those of `multilibs` that are installed under `directory`.
    pub fn filter_installed(&self, directory: &str, multilibs: impl IntoIterator<Item = Multilib>) -> Vec<Multilib> {
        multilibs.into_iter().filter(|multilib| self.has(directory, &multilib.gcc_suffix)).collect()
    }

    fn select_biarch_multilib(&self, directory: &str, is_sibling: bool) -> Option<Multilibs> {
        const M32: &str = "-m32 !m64 !mx32";
        const M64: &str = "!m32 -m64 !mx32";
        const MX32: &str = "!m32 !m64 -mx32";
        let triple = self.triple;
        let wide = if !triple.is_solaris() {
            "/64"
        } else if triple.is_x86() {
            "/amd64"
        } else {
            "/sparcv9"
        };
        let variants = [(wide, M64), ("/32", M32), ("/x32", MX32), ("/sparcv8plus", M32)];
        let mut all = self.filter_installed(
            directory,
            variants.map(|(suffix, flags)| Multilib::new(suffix, flags).without_os_suffix()),
        );
        let has = |suffix: &str| all.iter().any(|multilib| multilib.gcc_suffix == suffix);
        let requested = if triple.is_32_bit() {
            "m32"
        } else if triple.is_x32() {
            "mx32"
        } else {
            "m64"
        };
        // Nothing says what the top directory is for, so it is taken to be what no subfolder is for.
        let top = match requested {
            "mx32" if has("/x32") => M64,
            "m64" if has(wide) => M32,
            _ if has("/sparcv8plus") => M64,
            "m64" => {
                if is_sibling {
                    M32
                } else {
                    M64
                }
            }
            _ if is_sibling => M64,
            "m32" => M32,
            _ => MX32,
        };
        all.splice(..0, self.filter_installed(directory, [Multilib::new("", top)]));
        Multilibs::select(all, |flag| flag == requested && !triple.is_16_bit())
    }

    fn select_android_arm_multilib(&self, directory: &str) -> Option<Multilibs> {
        let (triple, architecture) = (self.triple, self.args.value(O::march_EQ).unwrap_or_default());
        let version = triple::arm::Architecture::parse(architecture).and_then(|found| found.sub_arch);
        let thumb = triple.is_thumb()
            || self.args.enabled(O::mthumb, O::mno_thumb).is_some()
            || architecture.starts_with("thumb");
        let v7 = version == Some(ArmVersion::V7)
            || (triple.sub_arch() == SubArch::Arm(ArmVersion::V7) && architecture.is_empty());
        let variants = [
            ("/thumb", "!march=armv7-a -mthumb"),
            ("/armv7-a", "-march=armv7-a !mthumb"),
            ("/armv7-a/thumb", "-march=armv7-a -mthumb"),
        ];
        let all = variants
            .into_iter()
            .chain([("", "!march=armv7-a !mthumb")])
            .map(|(suffix, flags)| Multilib::new(suffix, flags));
        Multilibs::select(self.filter_installed(directory, all), |flag| if flag == "mthumb" { thumb } else { v7 })
    }

    /// The installed ones are listed even if none of them fits.
    fn select_msp430_multilib(&self, directory: &str) -> Multilibs {
        let all = Layout::of(&[("/430", "!exceptions"), ("/430/exceptions", "-exceptions")]);
        let exceptions = self.args.enabled(O::fexceptions, O::fno_exceptions).is_some();
        let all = self.filter_installed(directory, all.0);
        Multilibs::select(all.clone(), |_| exceptions).unwrap_or(Multilibs { all, ..Multilibs::default() })
    }

    fn select_csky_multilib(&self, directory: &str) -> Option<Multilibs> {
        let Some(architecture) = self.target().get_csky_architecture() else { return self.refuse(directory) };
        let names = ["ck801", "ck802", "ck803", "ck804", "ck805", "ck807", "ck810", "ck810v", "ck860", "ck860v"];
        let cores = names
            .map(|name| (if name == "ck810" { String::new() } else { format!("/{name}") }, format!("-march={name}")));
        let all = Layout::optional(("/big", "-EB"))
            .either(&cores.each_ref().map(|(directory, flag)| (&**directory, &**flag)))
            .either(&[("/hard-fp", "-hard-fp"), ("/soft-fp", "-soft-fp"), ("", "-soft")]);
        let floats = match self.target().get_float_abi()?.value {
            FloatAbi::Hard => "hard-fp",
            FloatAbi::SoftFp => "soft-fp",
            FloatAbi::Soft => "soft",
        };
        let big = self.args.enabled(O::mbig_endian, O::mlittle_endian).is_some();
        Multilibs::select(self.filter_installed(directory, all.0), |flag| {
            flag == floats || flag.strip_prefix("march=") == Some(architecture) || (big && flag == "EB")
        })
    }
}
