//! A driver's version and directories.

use plan::Plan;

use super::{DriverUnderTest, Invocation};
use compare::get_value;

/// Each field is absent when the driver does not print it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Such as `22.1.0`.
    pub version: Option<String>,
    /// The first line of `--version`, without its repository.
    pub banner: Option<String>,
    pub installed_dir: Option<String>,
    pub resource_dir: Option<String>,
    /// The upstream release, where it is not the major number of `version`.
    pub release_override: Option<u32>,
}

impl Identity {
    pub(super) fn query(driver: &DriverUnderTest) -> Self {
        let result = |flag: &str| {
            let output = driver.run(&Invocation::new([flag])).ok().filter(|output| output.status == 0);
            output.map(|output| output.stdout + &output.stderr).unwrap_or_default()
        };
        let banner = result("--version");
        let resources = if banner.is_empty() { String::new() } else { result("-print-resource-dir") };
        let identity = Self::parse_banner(&banner, resources.lines().next());
        let recognize = || crate::release::recognize_release(driver, identity.banner.as_deref(), identity.release());
        Self { release_override: driver.release_override.or_else(recognize), ..identity }
    }

    /// Reads the identity from the plan of a compile, unless an argument could have moved the driver's directories.
    pub(super) fn from_plan(plan: &Plan, invocation: &Invocation) -> Option<Self> {
        const RELOCATING_OPTIONS: [&str; 5] = ["resource-dir", "install-dir", "canonical-prefixes", "config", "@"];
        let resources = plan.jobs.iter().find_map(|job| get_value(job, "-resource-dir"))?;
        let banner: String = plan.messages.iter().map(|message| format!("{message}\n")).collect();
        let identity = Self::parse_banner(&banner, Some(resources));
        let is_moved = invocation.args.iter().any(|arg| RELOCATING_OPTIONS.iter().any(|option| arg.contains(option)));
        (!is_moved && identity.banner.is_some()).then_some(identity)
    }

    fn parse_banner(text: &str, resource_dir: Option<&str>) -> Self {
        let banner = text.lines().find(|line| line.contains("clang version "));
        let number = |line: &str| {
            let (_, rest) = line.split_once("clang version ")?;
            rest.split(|character: char| !character.is_ascii_digit() && character != '.').next().map(str::to_owned)
        };
        Self {
            release_override: None,
            version: banner.and_then(number),
            banner: banner.and_then(|line| line.split(" (").next()).map(|line| line.trim().to_owned()),
            installed_dir: text.lines().find_map(|line| line.strip_prefix("InstalledDir: ")).map(str::to_owned),
            resource_dir: resource_dir.filter(|directory| directory.starts_with('/')).map(str::to_owned),
        }
    }

    /// The major version of the upstream clang that the driver is based on.
    pub fn release(&self) -> Option<u32> {
        self.release_override.or_else(|| self.version.as_ref()?.split('.').next()?.parse().ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_tells_who_made_it_unless_its_command_moves_a_directory() {
        let plan = Plan::parse("", "clang version 19.1.7 (x)\nInstalledDir: /i\n \"cc\" -cc1 -resource-dir /r\n", 0);
        let shown = |arg| Identity::from_plan(&plan, &Invocation::new([arg]));
        assert_eq!(shown("-c"), Some(Identity::parse_banner("clang version 19.1.7\nInstalledDir: /i", Some("/r"))));
        assert_eq!(shown("-resource-dir=/r"), None);
    }
}
