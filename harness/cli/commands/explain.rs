//! `drivecheck explain`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use driver::{Explanation, Profile};
use execute::Compiler;
use host::Disk;
use runner::{DriverUnderTest, Invocation};

use super::builtin;
use crate::arguments::DriverArguments;
use crate::exit::Exit;

/// Show the origin of each job argument, and the effect of each of your arguments
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  drivecheck explain -- --target=arm-linux-gnueabihf -mcpu=cortex-a9 -O1 -O2 -c main.c\n  \
                        drivecheck explain --driver clang-22 -- -static main.c\n  \
                        drivecheck explain --builtin 'max(float4, int)'"
)]
pub struct Arguments {
    #[command(flatten)]
    builtin: builtin::Arguments,
    #[command(flatten)]
    driver: DriverArguments,
    #[arg(long, value_enum, default_value = "terminal")]
    format: report::explain::Format,
    /// The driver's arguments
    #[arg(last = true, value_name = "ARGS", required_unless_present = "builtin", conflicts_with = "builtin")]
    args: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        if let Some(result) = self.builtin.run() {
            return result;
        }
        let explanation = match DriverUnderTest::parse_reference_name(&self.driver.driver) {
            Some(release) => self.explain_reference(release)?,
            None => {
                let driver = self.driver.open()?;
                let profile =
                    runner::profile::learn(&driver).with_context(|| format!("the driver `{}`", driver.name()))?;
                self.explain_real_plan(&driver, &profile.with_nearest_modeled_release())?
            }
        };
        write!(std::io::stdout(), "{}", report::explain::render(&explanation, self.format))?;
        Ok(if explanation.plan.status == 0 { Exit::Clean } else { Exit::Findings })
    }

    /// A profile holds settings and not a vendor's code, so its installation's real plan is explained if possible.
    fn explain_reference(&self, release: Option<driver::Release>) -> anyhow::Result<Explanation> {
        let (host, refcc) = (Disk::default(), std::env::current_exe()?.with_file_name("refcc").display().to_string());
        let profile = match release {
            Some(release) => Profile::upstream(release, &refcc),
            None => Compiler::from_environment(&host, || refcc.clone())?.profile,
        };
        if profile.executable != refcc
            && Path::new(&profile.command).is_absolute()
            && Path::new(&profile.command).is_file()
        {
            let driver = self.driver.start.open(std::slice::from_ref(&profile.command))?.remove(0);
            return self.explain_real_plan(&driver, &profile);
        }
        ensure!(
            profile.banner.starts_with("clang version "),
            "REFCC_PROFILE describes a vendor's build (`{}`), and `{}` is not here to check the plan against",
            profile.banner,
            profile.command
        );
        Ok(driver::explain(&self.create_argv(&refcc), &host, &profile, None)?)
    }

    fn explain_real_plan(&self, driver: &DriverUnderTest, profile: &Profile) -> anyhow::Result<Explanation> {
        // The driver and the reference both see the user's variables, but temporary files stay in the driver's directory.
        let variables =
            std::env::vars_os().chain(driver.environment().clone().into_iter().filter(|(name, _)| name == "TMPDIR"));
        let variables: Vec<_> =
            variables.map(|(name, value)| (name.display().to_string(), value.display().to_string())).collect();
        let host = Disk::at(std::env::current_dir()?, variables.iter().cloned().collect());
        let real_plan = driver.plan(&Invocation { variables, ..Invocation::new(&self.args) });
        let real_plan = real_plan.with_context(|| format!("the driver `{}`", driver.name()))?;
        Ok(driver::explain(&self.create_argv("refcc"), &host, profile, Some(real_plan))?)
    }

    fn create_argv(&self, program: &str) -> Vec<String> {
        [&[program.to_owned(), "-###".into()], &self.args[..]].concat()
    }
}
