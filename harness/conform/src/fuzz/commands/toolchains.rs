//! The toolchains for which commands are generated, each as a real build would invoke it.

use super::{Flag, split_flag};

#[derive(Debug)]
pub struct Toolchain {
    pub name: &'static str,
    /// The sysroot that `@` stands for.
    pub sysroot: &'static str,
    pub base: &'static str,
    /// The sections of `flags.txt` that apply.
    pub topics: &'static str,
    pub sources: &'static str,
}

impl Toolchain {
    pub fn is_cl(&self) -> bool {
        self.topics == "cl"
    }

    /// The lines of `flags.txt` that apply. Each lists alternatives.
    pub(super) fn list_flag_groups(&self) -> Vec<Vec<Flag>> {
        let sections = include_str!("flags.txt").split("\n[").filter_map(|section| section.split_once("]\n"));
        let sections = sections.filter(|(topic, _)| self.topics.split(' ').any(|selected| selected == *topic));
        sections.flat_map(|(_, lines)| lines.lines()).map(|line| line.split(' ').map(split_flag).collect()).collect()
    }
}

const fn row(
    name: &'static str,
    sysroot: &'static str,
    base: &'static str,
    topics: &'static str,
    sources: &'static str,
) -> Toolchain {
    Toolchain { name, sysroot, base, topics, sources }
}

const C: &str = "a.c a.c a.c a.cpp a.cpp a.cpp a.S a.s a.o";
const OBJC: &str = "a.c a.c a.cpp a.cpp a.m a.mm a.S a.s a.o";

#[rustfmt::skip]
pub const TOOLCHAINS: &[Toolchain] = &[
    row("linux-x86_64", "gcc-multilib", "--target=x86_64-linux-gnu --sysroot=@", "gcc elf x86", C),
    row("linux-aarch64", "gcc-cross-aarch64", "--target=aarch64-linux-gnu --sysroot=@", "gcc elf aarch64", C),
    row("linux-arm", "gcc-cross-arm", "--target=arm-linux-gnueabihf --sysroot=@", "gcc elf arm", C),
    row("linux-riscv64", "gcc-cross-riscv64", "--target=riscv64-linux-gnu --sysroot=@", "gcc elf riscv", C),
    row("musl", "musl", "--target=x86_64-linux-musl --sysroot=@", "gcc elf x86", C),
    row("android", "android", "--target=aarch64-linux-android30 --sysroot=@", "gcc elf aarch64", C),
    row("msvc", "msvc", "--target=x86_64-pc-windows-msvc -Xmicrosoft-windows-sys-root @", "gcc windows x86", C),
    row("clang-cl", "msvc", "--driver-mode=cl /winsysroot @", "cl", "a.c a.cpp a.cpp a.obj"),
    row("mingw", "mingw", "--target=x86_64-w64-mingw32 --sysroot=@", "gcc windows mingw x86", C),
    row("cuda", "workstation", "--target=x86_64-linux-gnu --sysroot=@", "gcc gpu cuda x86", "a.cu"),
    row("hip", "workstation", "--target=x86_64-linux-gnu --sysroot=@", "gcc gpu hip x86", "a.hip"),
    row("openmp-nvptx", "workstation", "--target=x86_64-linux-gnu --sysroot=@ -fopenmp --offload-arch=sm_80", "gcc gpu openmp", "a.c a.cpp"),
    row("openmp-amdgpu", "workstation", "--target=x86_64-linux-gnu --sysroot=@ -fopenmp --offload-arch=gfx90a", "gcc gpu openmp", "a.c a.cpp"),
    row("opencl", "rocm", "--target=amdgcn-amd-amdhsa -mcpu=gfx906 --sysroot=@", "gcc opencl", "a.cl"),
    row("macos", "macos-sdk", "--target=arm64-apple-macos14 -isysroot @/MacOSX15.0.sdk", "gcc darwin macos", OBJC),
    row("macos-universal", "macos-sdk", "--target=x86_64-apple-darwin23 -arch x86_64 -arch arm64 -isysroot @/MacOSX15.0.sdk", "gcc darwin macos", OBJC),
    row("ios", "macos-sdk", "--target=arm64-apple-ios17 -isysroot @/iPhoneOS18.0.sdk", "gcc darwin aarch64", OBJC),
    row("freebsd", "bsd", "--target=x86_64-unknown-freebsd14.1 --sysroot=@", "gcc elf x86", C),
    row("netbsd", "bsd", "--target=x86_64-unknown-netbsd10.0 --sysroot=@", "gcc elf x86", C),
    row("openbsd", "bsd", "--target=aarch64-unknown-openbsd7.5 --sysroot=@", "gcc elf aarch64", C),
    row("fuchsia", "empty", "--target=x86_64-unknown-fuchsia --sysroot=@", "gcc elf x86", C),
    row("powerpc64le", "empty", "--target=powerpc64le-linux-gnu --sysroot=@", "gcc elf powerpc", C),
    row("systemz", "empty", "--target=s390x-linux-gnu --sysroot=@", "gcc elf systemz", C),
    row("loongarch64", "empty", "--target=loongarch64-linux-gnu --sysroot=@", "gcc elf loongarch", C),
    row("sparc64", "empty", "--target=sparc64-linux-gnu --sysroot=@", "gcc elf sparc", C),
    row("bare-arm", "arm-multilib", "--target=armv7m-none-eabi --sysroot=@", "gcc elf arm bare", C),
    row("bare-aarch64", "empty", "--target=aarch64-none-elf --sysroot=@", "gcc elf aarch64 bare", C),
    row("bare-riscv", "gcc-riscv-multilib", "--target=riscv64-unknown-elf --gcc-toolchain=@", "gcc elf riscv bare", C),
    row("wasi", "wasi", "--target=wasm32-wasip1 --sysroot=@", "gcc wasm", C),
    row("mips", "gcc-mips-mti", "--target=mips-mti-linux-gnu --gcc-toolchain=@", "gcc elf mips", C),
    row("hexagon", "empty", "--target=hexagon-unknown-elf --sysroot=@", "gcc elf hexagon", C),
    row("avr", "avr", "--target=avr -mmcu=atmega328p --sysroot=@", "gcc avr", C),
];
