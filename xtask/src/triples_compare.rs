//! Compares the reference's normal and effective triples with a real clang's, on the fuzzer's cases.

use std::sync::Arc;

use anyhow::ensure;
use conform::laws::triples::Case;
use conform::search::Cases;
use plan::shell;
use process::{Launcher, Start};
use rayon::prelude::*;
use runner::{DriverUnderTest, Failure, Invocation};

#[derive(clap::Args)]
pub struct Comparison {
    /// Upstream clang 22
    #[arg(long)]
    oracle: String,
    #[arg(long, default_value_t = 10_000)]
    cases: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Ask for the effective triple under random target options, instead of the normal form
    #[arg(long)]
    effective: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Same,
    Refused,
    OracleCrashed,
    Different,
}

impl Comparison {
    pub fn run(self) -> anyhow::Result<()> {
        let launcher = Arc::new(Launcher::new(Start::Warm));
        let (reference, oracle) = (
            DriverUnderTest::open(DriverUnderTest::REFERENCE, launcher.clone())?,
            DriverUnderTest::open(&self.oracle, launcher)?,
        );
        let cases = Cases::new(Vec::new(), Case::generate(1), self.seed);
        let compare = |number| {
            let case = cases.get(number);
            let args = match self.effective {
                true => case.build_target_args(&["-print-effective-triple"]),
                false => Case { options: Vec::new(), ..case }.build_target_args(&["-print-target-triple"]),
            };
            let answer = |driver: &DriverUnderTest| driver.plan(&Invocation::new(&args)).map(|plan| plan.stdout);
            match (answer(&reference), answer(&oracle)) {
                (Ok(ours), Ok(theirs)) if ours == theirs => Outcome::Same,
                (Ok(_) | Err(Failure::Refused(_)), Err(Failure::Crashed { .. })) => Outcome::OracleCrashed,
                (Err(Failure::Refused(_)), _) if self.effective => Outcome::Refused,
                (ours, theirs) => {
                    println!("{}: {ours:?}, and the oracle {theirs:?}", shell::join(&args));
                    Outcome::Different
                }
            }
        };
        let outcomes: Vec<_> = (0..self.cases).into_par_iter().map(compare).collect();
        let [same, refused, crashed, different] =
            [Outcome::Same, Outcome::Refused, Outcome::OracleCrashed, Outcome::Different]
                .map(|expected| outcomes.iter().filter(|outcome| **outcome == expected).count());
        println!("{same} the same, {refused} refused, {crashed} that crash the oracle, {different} different");
        ensure!(different == 0, "the reference differs from the oracle");
        Ok(())
    }
}
