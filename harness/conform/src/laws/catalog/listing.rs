//! Lists a driver's options, each with the values that it is tried with.

use std::collections::BTreeSet;

use options::{Kind, Opt, Visibility};
use rayon::prelude::*;
use runner::{DriverUnderTest, Invocation};

/// The value of an option for which neither the driver nor [`KNOWN_VALUES`] lists any.
pub const GUESSED_VALUE: &str = "1";
const MAX_VALUES_PER_OPTION: usize = 12;

/// Prefixes of options that pass their value to another tool unread, select the input, output or mode, or name a
/// program to run.
const EXCLUDED_PREFIXES: &str = "-### -W -R -X -mllvm -mmlir -cc1 -ccc- -x --language -o --output --target -target \
    --driver-mode --config --rsp-quoting -working-directory -save-temps --save-temps -gen- -fcrash-diagnostics \
    --autocomplete --amdgpu-arch-tool --nvptx-arch-tool --offload-arch-tool --ld-path -fthinlto-distributor \
    --warn- --for-linker -canonical-prefixes -no-canonical-prefixes";

/// Values of options that `--autocomplete` has none for.
const KNOWN_VALUES: &[(&str, &str)] = &[
    ("-O", "0 1 2 3 s z g"),
    ("-fsanitize=", "address undefined thread memory leak fuzzer kcfi safe-stack dataflow hwaddress"),
    ("-fsanitize-coverage=", "trace-pc-guard inline-8bit-counters"),
    ("-march=", "haswell armv8.5-a rv64gcv"),
    ("-mtune=", "znver3 cortex-a76"),
    ("-mcmodel=", "small medium large"),
    ("-mbranch-protection=", "standard"),
    ("-fdenormal-fp-math=", "ieee preserve-sign"),
    ("-ffp-model=", "fast precise strict"),
    ("-ffile-prefix-map=", "/a=/b"),
    ("-fdebug-prefix-map=", "/a=/b"),
    ("-fmacro-prefix-map=", "/a=/b"),
    ("-fcoverage-prefix-map=", "/a=/b"),
    ("-falign-functions=", "32"),
    ("-falign-loops=", "32"),
    ("-fbinutils-version=", "2.35"),
    ("-gz=", "zlib"),
    ("-Wa,", "--noexecstack --fatal-warnings --no-warn -mrelax-relocations=no --compress-debug-sections -gdwarf-4"),
];

/// Every option of the built-in table and of the driver's `--autocomplete`, once for each value, sorted.
/// A separate value follows its option after a space. The driver may reject any of them.
pub(crate) fn list_driver_options(driver: &DriverUnderTest) -> Vec<String> {
    let mut spellings: BTreeSet<_> =
        Opt::all().filter(|opt| opt.is_visible(Visibility::Clang)).map(Opt::spelling).collect();
    let completions = query_completions(driver, "-");
    let has_completions = !completions.is_empty();
    spellings.extend(completions);
    let is_excluded = |spelling: &str| EXCLUDED_PREFIXES.split(' ').any(|prefix| spelling.starts_with(prefix));
    spellings.retain(|spelling| spelling.starts_with('-') && !is_excluded(spelling));
    spellings.extend(KNOWN_VALUES.iter().map(|(spelling, _)| (*spelling).to_owned()));
    let add_values = |spelling: &String| {
        let default_kind = if spelling.ends_with('=') { Kind::Joined } else { Kind::Flag };
        let separator = match Opt::spelled(spelling, Visibility::Clang).map_or(default_kind, Opt::kind) {
            Kind::Flag => return vec![spelling.clone()],
            Kind::Joined | Kind::CommaJoined => "",
            Kind::Separate | Kind::JoinedOrSeparate => " ",
            _ => return Vec::new(),
        };
        let mut values = match KNOWN_VALUES.iter().find(|(known, _)| known == spelling) {
            Some((_, values)) => runner::split_args(values),
            None if has_completions && spelling.ends_with('=') => query_completions(driver, spelling),
            None => Vec::new(),
        };
        values.retain(|value| !["native", "help"].contains(&value.as_str()) && !value.starts_with(spelling));
        // A placeholder, such as `<major>.<minor>`.
        values.retain(|value| !value.starts_with('<'));
        values.truncate(MAX_VALUES_PER_OPTION);
        if values.is_empty() {
            values.push(GUESSED_VALUE.into());
        }
        values.iter().map(|value| format!("{spelling}{separator}{value}")).collect()
    };
    let options: BTreeSet<_> = spellings.par_iter().flat_map_iter(add_values).collect();
    options.into_iter().collect()
}

fn query_completions(driver: &DriverUnderTest, prefix: &str) -> Vec<String> {
    let output = driver.run(&Invocation::new([format!("--autocomplete={prefix}")]));
    let stdout = output.ok().filter(|output| output.status == 0).map(|output| output.stdout).unwrap_or_default();
    stdout.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect()
}
