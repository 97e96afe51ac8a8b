//! The multilibs of GCC for MIPS, in the layouts of Debian, CodeSourcery, MIPS Technologies, Imagination and Android.

use options::{Args, Opt as O};
use target::{FloatAbi, Target, Tool};
use triple::{Triple, Vendor};

use super::layout::{Choice, Layout};
use super::vendor_layout::VendorDirectories;
use super::{Multilib, Multilibs, Search};

const BYTE_ORDERS: &[Choice] = &[("", "-EB !EL"), ("/el", "-EL !EB")];
pub(super) const UCLIBC: Choice = ("/uclibc", "-muclibc");
const NAN_2008: Choice = ("/nan2008", "-mnan=2008");
const N64: &str = "-mabi=n64 !mabi=n32 !m32";
const ABI_DIRECTORIES: &[Choice] =
    &[("+/lib", "!mabi=n32 !mabi=n64"), ("+/lib32", "-mabi=n32 !mabi=n64"), ("+/lib64", "!mabi=n32 -mabi=n64")];

/// The flags that the command has, without their signs.
fn get_flags(target: Target, triple: &Triple, args: &Args) -> Vec<String> {
    let cpu = target.get_cpu(Tool::Compiler).map(|cpu| cpu.value).unwrap_or_default();
    let level = match &*cpu {
        "mips32r3" | "mips32r5" | "p5600" => "mips32r2",
        "mips64r3" | "mips64r5" | "octeon" | "octeon+" => "mips64r2",
        "i6400" | "i6500" => "mips64r6",
        other => other,
    };
    let switches = [
        ("m32", triple.is_mips32()),
        ("m64", triple.is_mips64()),
        ("mips16", args.enabled(O::mips16, O::mno_mips16).is_some()),
        ("mmicromips", args.enabled(O::mmicromips, O::mno_micromips).is_some()),
        ("muclibc", args.last(O::m_libc_Group).is_some_and(|arg| arg.is(O::muclibc))),
        ("mnan=2008", target.mips_uses_nan_2008()),
        ("msoft-float", requests_soft_float(args)),
        ("EL", triple.is_little_endian()),
        ("EB", !triple.is_little_endian()),
    ];
    let abi = target.get_abi().map(|abi| abi.value).unwrap_or_default();
    let on = switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.to_owned());
    on.chain([format!("march={level}"), format!("mabi={abi}")]).collect()
}

fn requests_soft_float(args: &Args) -> bool {
    args.last([O::msoft_float, O::mhard_float, O::mfloat_abi_EQ])
        .is_some_and(|arg| arg.is(O::msoft_float) || arg.value() == FloatAbi::Soft.name())
}

fn select(all: Vec<Multilib>, flags: &[String]) -> Option<Multilibs> {
    Multilibs::select(all, |flag| flags.iter().any(|local| local == flag))
}

/// The layout of MIPS Technologies' toolchain that is built on LLVM and musl. It needs no GCC.
pub fn list_musl_multilibs(target: Target, triple: &Triple, args: &Args) -> Option<Multilibs> {
    let big = Multilib { os_suffix: "/mips-r2-hard-musl".into(), ..Multilib::new("", "-EB !EL -march=mips32r2") };
    let little = Multilib::new("/mipsel-r2-hard-musl", "!EB -EL -march=mips32r2");
    select(vec![big, little], &get_flags(target, triple, args))
}

impl Search<'_> {
    pub(super) fn select_mips_multilib(&self, directory: &str) -> Option<Multilibs> {
        let (triple, flags) = (self.triple, get_flags(self.target(), self.triple, self.args));
        let choose = |layout: Layout| select(self.filter_installed(directory, layout.0), &flags);
        let gnu = triple.is_linux() && triple.is_gnu_environment();
        match triple.vendor() {
            Vendor::MipsTechnologies if triple.is_linux() && !triple.has_environment() => {
                list_musl_multilibs(self.target(), triple, self.args)
            }
            Vendor::MipsTechnologies if gnu => choose(list_mti_nested_multilibs())
                .map(|found| list_nested_multilibs(found, "sysroot"))
                .or_else(|| Some(list_flat_multilibs(choose(list_mti_flat_multilibs())?, "mips-mti-linux-gnu"))),
            Vendor::ImaginationTechnologies if gnu => choose(list_img_nested_multilibs())
                .map(|found| list_nested_multilibs(found, "sysroot"))
                .or_else(|| Some(list_flat_multilibs(choose(list_img_flat_multilibs())?, "mips-img-linux-gnu"))),
            _ => {
                let [sourcery, debian] = [list_code_sourcery_multilibs(), list_debian_multilibs()]
                    .map(|layout| self.filter_installed(directory, layout.0));
                // The two share some directories, so the one with more of its own installed is tried first.
                let debian_first = sourcery.len() < debian.len();
                let sourcery =
                    select(sourcery, &flags).map(|found| list_nested_multilibs(found, "mips-linux-gnu/libc"));
                let debian = select(debian, &flags);
                if debian_first { debian.or(sourcery) } else { sourcery.or(debian) }
                    .or_else(|| choose(Layout::of(&[("", "")])))
            }
        }
    }
}

fn list_nested_multilibs(found: Multilibs, root: &'static str) -> Multilibs {
    Multilibs { directories: VendorDirectories::NestedMips { root }, ..found }
}

fn list_flat_multilibs(found: Multilibs, triple: &'static str) -> Multilibs {
    Multilibs { directories: VendorDirectories::FlatMips { triple }, ..found }
}

fn list_debian_multilibs() -> Layout {
    let mut layout =
        Layout::of(&[("+/32", "!m64 -m32 !mabi=n32"), ("+/64", "-m64 !m32 !mabi=n32"), ("+/n32", "-mabi=n32")]);
    // The 32-bit libraries have no headers of their own.
    layout.0[0].include_suffix.clear();
    layout
}

fn list_code_sourcery_multilibs() -> Layout {
    Layout::of(&[("/mips16", "-m32 -mips16"), ("/micromips", "-m32 -mmicromips"), ("", "!mips16 !mmicromips")])
        .maybe(UCLIBC)
        .either(&[("/soft-float", "-msoft-float"), NAN_2008, ("", "!msoft-float !mnan=2008")])
        .without(&["/micromips/nan2008", "/mips16/nan2008"])
        .either(BYTE_ORDERS)
        .maybe(("+/64", N64))
}

fn list_mti_nested_multilibs() -> Layout {
    Layout::of(&[
        ("/mips32", "-m32 !m64 !mmicromips -march=mips32"),
        ("/micromips", "-m32 !m64 -mmicromips"),
        ("/mips64r2", "!m32 -m64 -march=mips64r2"),
        ("/mips64", "!m32 -m64 !march=mips64r2"),
        ("", "-m32 !m64 !mmicromips -march=mips32r2"),
    ])
    .maybe(UCLIBC)
    .maybe(("/mips16", "-mips16"))
    .without(&["/mips64/mips16", "/mips64r2/mips16", "/micromips/mips16"])
    .maybe(("/64", N64))
    .without(&["/mips16/64"])
    .either(BYTE_ORDERS)
    .maybe(("/sof", "-msoft-float"))
    .maybe(NAN_2008)
    .without(&["sof/nan2008"])
}

fn list_mti_flat_multilibs() -> Layout {
    Layout::of(&[
        ("/mips-r2-hard", "-EB !msoft-float !mnan=2008 !muclibc"),
        ("/mips-r2-soft", "-EB -msoft-float !mnan=2008"),
        ("/mipsel-r2-hard", "-EL !msoft-float !mnan=2008 !muclibc"),
        ("/mipsel-r2-soft", "-EL -msoft-float !mnan=2008 !mmicromips"),
        ("/mips-r2-hard-nan2008", "-EB !msoft-float -mnan=2008 !muclibc"),
        ("/mipsel-r2-hard-nan2008", "-EL !msoft-float -mnan=2008 !muclibc !mmicromips"),
        ("/mips-r2-hard-nan2008-uclibc", "-EB !msoft-float -mnan=2008 -muclibc"),
        ("/mipsel-r2-hard-nan2008-uclibc", "-EL !msoft-float -mnan=2008 -muclibc"),
        ("/mips-r2-hard-uclibc", "-EB !msoft-float !mnan=2008 -muclibc"),
        ("/mipsel-r2-hard-uclibc", "-EL !msoft-float !mnan=2008 -muclibc"),
        ("/micromipsel-r2-hard-nan2008", "-EL !msoft-float -mnan=2008 -mmicromips"),
        ("/micromipsel-r2-soft", "-EL -msoft-float !mnan=2008 -mmicromips"),
    ])
    .either(ABI_DIRECTORIES)
}

fn list_img_nested_multilibs() -> Layout {
    Layout::optional(("/mips64r6", "-m64 !m32")).maybe(("/64", N64)).maybe(BYTE_ORDERS[1])
}

fn list_img_flat_multilibs() -> Layout {
    Layout::of(&[
        ("/mips-r6-hard", "-EB !msoft-float !mmicromips"),
        ("/mips-r6-soft", "-EB -msoft-float !mmicromips"),
        ("/mipsel-r6-hard", "-EL !msoft-float !mmicromips"),
        ("/mipsel-r6-soft", "-EL -msoft-float !mmicromips"),
        ("/micromips-r6-hard", "-EB !msoft-float -mmicromips"),
        ("/micromips-r6-soft", "-EB -msoft-float -mmicromips"),
        ("/micromipsel-r6-hard", "-EL !msoft-float -mmicromips"),
        ("/micromipsel-r6-soft", "-EL -msoft-float -mmicromips"),
    ])
    .either(ABI_DIRECTORIES)
}
