//! `drivecheck explain --builtin`: an OpenCL builtin's overloads, and the one that a call picks.

use std::io::Write;

use opencl::{Device, Environment, Explanation, Version};

use crate::exit::Exit;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// List an OpenCL builtin's overloads on spir64, or show which one a call such as 'max(float4, int)' picks
    #[arg(long, value_name = "NAME|CALL")]
    pub builtin: Option<String>,
    /// With --builtin, the version of OpenCL C
    #[arg(long, value_name = "VERSION", default_value = "CL2.0", value_parser = version, requires = "builtin")]
    cl_std: Version,
    /// With --builtin, switch extensions on or off, as in `-all,+cl_khr_fp64`
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, requires = "builtin")]
    cl_ext: Vec<String>,
}

fn version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text).ok_or("write CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0")
}

impl Arguments {
    /// None if no builtin was asked about.
    pub fn run(&self) -> Option<anyhow::Result<Exit>> {
        self.builtin.as_deref().map(|query| {
            let switches: Vec<&str> = self.cl_ext.iter().map(String::as_str).collect();
            let environment = Environment::new(self.cl_std, Device::Spir, 64, &switches).with_default_header();
            let explanation = Explanation::new(query, &environment)?;
            write!(std::io::stdout(), "{explanation}")?;
            Ok(if explanation.is_valid() { Exit::Clean } else { Exit::Findings })
        })
    }
}
