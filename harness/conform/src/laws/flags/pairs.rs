//! The pairs of flags, and the commands that they are tried in.

use std::collections::HashSet;

use options::{Kind, Opt, Visibility};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub on: String,
    pub off: String,
}

/// A command without the flags under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    pub target: &'static str,
    pub job: &'static str,
}

const HOST: &str = "x86_64-linux-gnu";

impl Context {
    pub const C: Self = Self { target: HOST, job: "-c -x c" };
    pub const CXX: Self = Self { target: HOST, job: "-c -x c++" };
    pub const LINK: Self = Self { target: HOST, job: "-x c++" };
    pub const CUDA: Self = Self { target: HOST, job: "-nogpuinc -nogpulib -c -x cuda" };
    pub const HIP: Self = Self { target: HOST, job: "-nogpuinc -nogpulib -c -x hip" };
    /// The simplest first.
    pub const ALL: [Self; 5] = [Self::C, Self::CXX, Self::LINK, Self::CUDA, Self::HIP];

    /// Where an `-m` pair is tried when it does nothing on the host.
    pub fn list_other_targets() -> impl Iterator<Item = Self> {
        let targets = "aarch64-linux-gnu armv7a-linux-gnueabihf riscv64-linux-gnu powerpc64le-linux-gnu mips-linux-gnu \
                       s390x-linux-gnu loongarch64-linux-gnu sparcv9-linux-gnu wasm32 hexagon amdgcn";
        targets.split_whitespace().map(|target| Self { target, ..Self::C })
    }

    pub fn build_args<'a>(self, flags: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let rest = self.job.split(' ').chain(["/dev/null"]).chain(flags.into_iter().flat_map(|flag| flag.split(' ')));
        std::iter::once(format!("--target={}", self.target)).chain(rest.map(str::to_owned)).collect()
    }
}

impl Pair {
    /// Every `-fX` with an `-fno-X` and every `-mX` with an `-mno-X`. Of aliases of one pair, its own name is kept.
    pub fn all() -> Vec<Self> {
        let pair = |off: Opt| {
            let (family, name) = off.name().split_once("no-").filter(|(family, _)| ["f", "m"].contains(family))?;
            let on = Opt::spelled(&format!("-{family}{name}"), Visibility::Clang)?;
            let is_flag = |opt: Opt| opt.kind() == Kind::Flag && opt.is_visible(Visibility::Clang);
            (is_flag(on) && is_flag(off)).then_some([on, off])
        };
        let mut pairs: Vec<_> = Opt::all().filter_map(pair).collect();
        pairs.sort_by_key(|pair| pair.map(Opt::is_alias));
        let mut seen = HashSet::new();
        pairs.retain(|pair| seen.insert(pair.map(resolve_alias)));
        pairs.sort_by_key(|[on, _]| on.name());
        pairs.iter().map(|[on, off]| Self { on: format!("-{}", on.name()), off: format!("-{}", off.name()) }).collect()
    }

    pub fn is_target_flag(&self) -> bool {
        self.on.starts_with("-m")
    }

    /// Whether `flag` is one of the two, under any of its names.
    pub fn has(&self, flag: &str) -> bool {
        let meaning = |flag| Opt::spelled(flag, Visibility::Clang).map(resolve_alias);
        [&self.on, &self.off].into_iter().any(|item| meaning(item) == meaning(flag))
    }
}

/// What an option shares with its aliases.
fn resolve_alias(opt: Opt) -> (&'static str, Vec<&'static str>) {
    (opt.unaliased().name(), opt.alias_values().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_has_the_aliases_of_its_flags() {
        let pair = Pair { on: "-msse4".into(), off: "-mno-sse4".into() };
        assert!(["-msse4", "-msse4.2", "-mno-sse4.1"].iter().all(|flag| pair.has(flag)));
        assert!(!["-msse4.1", "-O2", "-unknown"].iter().any(|flag| pair.has(flag)));
    }
}
