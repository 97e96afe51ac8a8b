//! Compares the reference's OpenCL with a real clang's: every overload, and random inexact calls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use conform::laws::opencl::{
    Argument, Call, Compiler, Mode, Resolution, VERSIONS, list_declared_calls, list_table_overloads,
};
use opencl::{Overload, Qualified, Scalar, Space, Type, Version};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use runner::DriverUnderTest;

const LITERALS: &[&str] = &[
    "0",
    "1",
    "-1",
    "1u",
    "1L",
    "2ul",
    "1.0",
    "1.0f",
    "0.5h",
    "'a'",
    "true",
    "NULL",
    "(char)0",
    "(uchar)1",
    "(int2)0",
    "(float4)(1.0f)",
    "(int4)(1, 2, 3, 4)",
    "(global int *)0",
    "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
];

#[derive(clap::Args)]
pub struct Comparison {
    /// Upstream clang 22, with `llvm-as` beside it
    #[arg(long, value_name = "PATH")]
    oracle: PathBuf,
    /// How many random calls to make in each version
    #[arg(long, default_value_t = 10_000)]
    cases: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Comparison {
    pub fn run(&self) -> Result<()> {
        let refcc = crate::product::build("dev")?.with_file_name("refcc");
        let launcher = Arc::new(process::Launcher::new(process::Start::Cold));
        let open = |path: &Path| DriverUnderTest::open(&path.to_string_lossy(), launcher.clone());
        let (oracle, reference) = (open(&self.oracle)?, open(&refcc)?);
        let mut differences = 0;
        for version in VERSIONS {
            let [theirs, ours] = [&oracle, &reference].map(|driver| Compiler { driver, version, mode: Mode::Table });
            let overloads = list_table_overloads(version);
            let header = Compiler { mode: Mode::Header, ..theirs }
                .preprocess_header()
                .map_err(|why| anyhow!("the oracle {why}"))?;
            // The reference refuses Intel's types, which clang's table has no function for.
            let declared = list_declared_calls(&header).into_iter().filter(|call| !call.to_string().contains("_avc_"));
            differences += self.compare("overloads of the header", &declared.collect::<Vec<_>>(), theirs, ours)?;
            let exact: Vec<_> = overloads.iter().map(Call::from_overload).collect();
            differences += self.compare("overloads of the reference", &exact, theirs, ours)?;
            differences += self.compare("random calls", &self.random_calls(version, overloads)?, theirs, ours)?;
        }
        ensure!(differences == 0, "{differences} calls differ");
        Ok(())
    }

    /// Prints the first differences and a total, and gives their number.
    fn compare(&self, what: &str, calls: &[Call], theirs: Compiler, ours: Compiler) -> Result<usize> {
        let expected = theirs.resolve_calls(calls).map_err(|why| anyhow!("the oracle {why}"))?;
        let (found, ir) = ours.compile(calls).map_err(|why| anyhow!("the reference {why}"))?;
        let assembler = duct::cmd!(self.oracle.with_file_name("llvm-as"), "--disable-output").stdin_bytes(ir);
        assembler.run().context("llvm-as does not accept the reference's IR")?;
        let outcomes = calls.iter().zip(expected.iter().zip(&found));
        let differing: Vec<_> = outcomes.filter(|(_, (expected, found))| essence(expected) != essence(found)).collect();
        for (call, (expected, found)) in differing.iter().take(10) {
            println!("  {call}\n    clang: {expected:?}\n    refcc: {found:?}");
        }
        let accepted = expected.iter().filter_map(Resolution::symbol).count();
        let ambiguous = expected.iter().filter(|reach| essence(reach).ends_with("ambiguous")).count();
        let (version, total, differ) = (theirs.version, calls.len(), differing.len());
        println!("OpenCL {version}: {total} {what}, {accepted} accepted, {ambiguous} ambiguous, {differ} differ");
        Ok(differ)
    }

    fn random_calls(&self, version: Version, overloads: Vec<Overload>) -> Result<Vec<Call>> {
        // Conversions and loads would otherwise be most of the calls: names that differ only in digits count once.
        let stem = |overload: &Overload| match overload.name {
            name if name.starts_with("convert_") => "convert".to_owned(),
            name => name.replace(|letter: char| letter.is_ascii_digit(), ""),
        };
        let mut groups = std::collections::BTreeMap::<String, Vec<Overload>>::new();
        overloads
            .into_iter()
            .filter(|own| !own.parameters.is_empty())
            .for_each(|own| groups.entry(stem(&own)).or_default().push(own));
        let groups: Vec<_> = groups.into_values().map(|group| select(group).boxed()).collect();
        let calls = select(groups).prop_flat_map(|group| group).prop_flat_map(move |overload| {
            let exact = Call::from_overload(&overload);
            let arguments =
                overload.parameters.iter().zip(&exact.arguments).map(|(kind, same)| near(kind, same, version));
            let is_inexact = {
                let exact = exact.clone();
                move |call: &Call| *call != exact
            };
            let arguments: Vec<_> = arguments.collect();
            arguments.prop_map(move |arguments| Call { arguments, ..exact.clone() }).prop_filter("exact", is_inexact)
        });
        let config = Config {
            rng_seed: RngSeed::Fixed(self.seed + u64::from(version.0)),
            max_local_rejects: u32::MAX,
            ..Config::default()
        };
        let mut runner = TestRunner::new(config);
        (0..self.cases).map(|_| Ok(calls.new_tree(&mut runner).map_err(|why| anyhow!("{why}"))?.current())).collect()
    }
}

/// The symbol, or the error as far as the two word it alike.
fn essence(reach: &Resolution) -> &str {
    match reach {
        Resolution::Rejected(text)
            if !["no matching", "call to", "use of", "too "].iter().any(|own| text.starts_with(own)) =>
        {
            "a wrong argument"
        }
        Resolution::Symbol(text) | Resolution::Rejected(text) => text,
    }
}

/// The exact argument, a literal, or a parameter of a type that is near `kind` or unlike it.
fn near(kind: &Type, same: &Argument, version: Version) -> BoxedStrategy<Argument> {
    let elements = || select(&Scalar::ELEMENTS[..]);
    let (element, width) = kind.pointee().map_or(kind, |own| &own.kind).lanes().unwrap_or((Scalar::Int, 1));
    let spaces = Space::ALL.into_iter().filter(|&space| space != Space::Generic || version.0 >= 200);
    let pointees = prop_oneof![
        6 => Just(kind.pointee().map_or(Type::numeric(element, width), |own| own.kind.clone())),
        2 => elements().prop_map(move |element| Type::numeric(element, width)),
        1 => Just(Type::Void),
    ];
    let pointers =
        (pointees, select(spaces.collect::<Vec<_>>()), prop::bool::weighted(0.25), prop::bool::weighted(0.25));
    let pointers = pointers.prop_map(|(kind, space, constant, volatile)| {
        Type::Pointer(Box::new(Qualified { kind, constant, volatile, space: Some(space) }))
    });
    let mut others = vec!["bool", "size_t", "sampler_t", "event_t", "write_only image2d_t", "read_only image3d_t"];
    others.extend(["memory_order", "memory_scope"].into_iter().filter(|_| version.0 >= 200));
    let written = |kind: Type| Argument::Parameter(kind.to_string());
    prop_oneof![
        14 => Just(same.clone()),
        4 => elements().prop_map(Type::Scalar).prop_map(written),
        1 => elements().prop_map(move |element| Type::numeric(element, width)).prop_map(written),
        1 => select(&Type::WIDTHS[..]).prop_map(move |width| Type::Vector(element, width)).prop_map(written),
        if kind.pointee().is_some() { 24 } else { 1 } => pointers.prop_map(written),
        4 => select(LITERALS).prop_map(|text| Argument::Literal(text.into())),
        1 => select(others).prop_map(|text| Argument::Parameter(text.into())),
    ]
    .boxed()
}
