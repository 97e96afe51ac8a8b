//! Compares the frontend's IR with a real clang's, byte for byte, on the `-cc1` lines of random driver commands.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use frontend::Dialect;
use host::Disk;
use plan::Plan;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const SOURCES: [(&str, &str); 4] = [
    (
        "a.c",
        "static void s(void) {}\nvoid f(char c, _Bool b, unsigned long l, double d, float *restrict p, short entry) {}\n",
    ),
    (
        "a.cpp",
        "extern \"C\" void e(int) {}\nvoid f(bool b, long, float *p, const char *const *q, float *r) {}\nint main() {}\n",
    ),
    (
        "a.cu",
        "#define D __attribute__((device))\nD void f() {}\nD __attribute__((host)) void g(char c, float d) {}\nvoid h() {}\n",
    ),
    ("k.cu", "__attribute__((global)) void k(int a, float *p, const float *__restrict q, bool b, float) {}\n"),
];

const TARGETS: &str = "x86_64-linux-gnu x86_64-linux-gnux32 i386-linux-gnu x86_64-freebsd x86_64-apple-macos \
    i686-pc-windows-msvc x86_64-pc-windows-msvc aarch64-pc-windows-msvc thumbv7-pc-windows-msvc i686-w64-mingw32 \
    x86_64-w64-mingw32 aarch64-w64-mingw32 aarch64-linux-gnu aarch64_be-linux-gnu aarch64-linux-android \
    aarch64-none-elf arm64-apple-macos arm-linux-gnueabi armv7a-linux-gnueabihf armeb-linux-gnueabihf arm-none-eabi \
    thumbv7em-none-eabihf nvptx64-nvidia-cuda amdgcn-amd-amdhsa spir64 spirv64";
const HOSTS: &str = "x86_64-linux-gnu aarch64-linux-gnu x86_64-pc-windows-msvc x86_64-w64-mingw32";
const DEVICES: &str = "-xcuda -xcuda,--offload-arch=sm_35 -xhip -xhip,--offload-arch=gfx803 \
    -xhip,--offload-arch=gfx90a:xnack+ -xhip,--offload-arch=gfx942 -xhip,--offload-arch=gfx1100";
const SIDES: &str = "--cuda-device-only --cuda-device-only --cuda-host-only";
const FLAGS: &str = "-O1 -O2 -O3 -Os -Oz -Ofast -ffast-math -ffinite-math-only -fno-honor-nans -fno-signed-zeros \
    -funsafe-math-optimizations -ffp-model=fast -fdenormal-fp-math=preserve-sign -fdenormal-fp-math=dynamic \
    -fdenormal-fp-math=positive-zero,ieee -fgpu-flush-denormals-to-zero -fPIC -fno-pic -fpie -fsemantic-interposition \
    -fomit-frame-pointer -fno-omit-frame-pointer -fstack-protector -fstack-protector-all -fvisibility=hidden \
    -fshort-wchar -fshort-enums -funsigned-char -ffreestanding -fno-builtin -fno-inline -fno-jump-tables -mno-red-zone \
    -fno-discard-value-names -fno-exceptions -fno-strict-aliasing -fno-ident -fno-asynchronous-unwind-tables \
    -fno-optimize-sibling-calls -fms-extensions -fcuda-short-ptr -fgpu-rdc -march=haswell -mavx512f -mno-sse4.2 \
    -mcpu=cortex-a76 -march=armv9-a -mthumb -mfloat-abi=softfp -mfpu=neon";

#[derive(clap::Args)]
pub struct Comparison {
    /// Upstream clang 22
    #[arg(long, value_name = "PATH")]
    oracle: PathBuf,
    #[arg(long, default_value_t = 500)]
    cases: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Comparison {
    pub fn run(&self) -> Result<()> {
        let directory = tempfile::tempdir()?;
        SOURCES.iter().try_for_each(|(name, text)| std::fs::write(directory.path().join(name), text))?;
        let oracle = |words: Vec<String>| {
            let output = duct::cmd(&self.oracle, words)
                .dir(directory.path())
                .stdout_capture()
                .stderr_capture()
                .unchecked()
                .run()?;
            anyhow::Ok((
                String::from_utf8(output.stdout)?,
                String::from_utf8(output.stderr)?,
                output.status.code().unwrap_or(1),
            ))
        };
        let (commands, repository) = (commands(), regex::Regex::new(r" \(https://[^)]*\)")?);
        let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(self.seed), ..Config::default() });
        let mut totals = BTreeMap::<&str, usize>::new();
        for _ in 0..self.cases {
            let command = commands.new_tree(&mut runner).map_err(|why| anyhow!("{why}"))?.current();
            let (stdout, stderr, status) = oracle(command.split_whitespace().map(str::to_owned).collect())?;
            let Some(job) = Plan::parse(&stdout, &stderr, status).jobs.pop().filter(|_| status == 0) else {
                *totals.entry("rejected by the driver").or_default() += 1;
                continue;
            };
            let line: Vec<String> = job.args.texts().map(str::to_owned).collect();
            let outcome = match frontend::run(&line, &Disk::at(directory.path(), [].into()), Dialect::Clang22) {
                Err(_) => "refused",
                Ok(ours) => {
                    let is_same = repository.replace_all(&oracle(line)?.0, "").as_bytes()
                        == ours.product.map_or(Vec::new(), |own| own.bytes);
                    if is_same { "identical" } else { "different" }
                }
            };
            if outcome == "different" {
                println!("differs: {command}");
            }
            *totals.entry(outcome).or_default() += 1;
        }
        totals.iter().for_each(|(outcome, count)| println!("{count:6} {outcome}"));
        ensure!(totals.contains_key("identical") && !totals.contains_key("different"), "the two frontends differ");
        Ok(())
    }
}

fn commands() -> impl Strategy<Value = String> {
    let words = |text: &'static str| text.split(' ').collect::<Vec<_>>();
    let one = |text| select(words(text));
    let plain = (one(TARGETS), one("a.c a.cpp")).prop_map(|(target, file)| format!("--target={target} {file}"));
    let offload = (one(HOSTS), one(DEVICES), one(SIDES), one("a.cu k.cu"));
    let offload = offload.prop_map(|(host, device, side, file)| {
        format!("--target={host} {} {side} -nogpuinc {file}", device.replace(',', " "))
    });
    let parts = (prop_oneof![plain, offload], subsequence(words(FLAGS), 0..=3));
    parts.prop_map(|(start, flags)| format!("-### -S -emit-llvm -o - -nogpulib {start} {}", flags.join(" ")))
}
