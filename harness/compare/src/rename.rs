//! The spellings that releases have given to one meaning.
//!
//! A rule rewrites one argument and never looks at the other plan, so it cannot hide a removal.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Each pattern, and the spelling that both sides are compared in.
const RULES: &[(&str, &str)] = &[
    (r"^--image3=kind=elf,sm=(\w+),", "--image=profile=sm_$1,"),
    (r"^--image3=kind=ptx,sm=(\w+),", "--image=profile=compute_$1,"),
    (r"^-D ?__GCC_HAVE_DWARF2_CFI_ASM=1$", "-fdwarf2-cfi-asm"),
    (r"^-nogpulib$", "--no-offloadlib"),
    (r"^-fopenmp-is-device$", "-fopenmp-is-target-device"),
    (r"^-fcuda-flush-denormals-to-zero$", "-fgpu-flush-denormals-to-zero"),
    (r"^-fcuda-approx-transcendentals$", "-fgpu-approx-transcendentals"),
    (r"^-fsanitize-(system-)?blacklist=", "-fsanitize-${1}ignorelist="),
    (r"^-munwind-tables$", "-funwind-tables=2"),
    (r"^-mdisable-fp-elim$", "-mframe-pointer=all"),
    (r"^-menable-unsafe-fp-math$", "-funsafe-math-optimizations"),
    (r"^(-fdebug-compilation-dir|-fvisibility|-ftype-visibility|-coverage-notes-file|-coverage-data-file) ", "$1="),
    (r"^(-ftemplate-depth|-fconstexpr-depth|-fconstexpr-steps|-fbracket-depth|-fmessage-length) ", "$1="),
    // The runtimes have one layout with a directory for each target, and one with the architecture in each name.
    (r"<resource>/lib/(\w+)-[\w.-]+/((?:lib)?clang_rt\.\w+)\.", "<resource>/lib/$2-$1."),
    (r"<resource>/lib/(?:linux|windows|freebsd)/((?:lib)?clang_rt\.)", "<resource>/lib/$1"),
];

static ANY: LazyLock<Regex> = crate::pattern!(&RULES.iter().map(|(rule, _)| *rule).collect::<Vec<_>>().join("|"));
static EACH: LazyLock<Vec<Regex>> =
    LazyLock::new(|| RULES.iter().map(|(rule, _)| Regex::new(rule).expect("the pattern is a constant")).collect());

pub fn canonicalize_spelling(argument: &str) -> Cow<'_, str> {
    let rule = ANY.is_match(argument).then(|| EACH.iter().zip(RULES).find(|(pattern, _)| pattern.is_match(argument)));
    rule.flatten().map_or(argument.into(), |(pattern, (_, spelling))| pattern.replace(argument, *spelling))
}
