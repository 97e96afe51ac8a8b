//! Times a tiny kernel as a process, and then the table itself.

use std::path::Path;

use anyhow::Result;

const KERNEL: &str = "kernel void k(global float *out, float x) { *out = sin(x); }\n";
const WITH_HEADER: &str = "-cc1 -triple spir64 -cl-std=CL2.0 -emit-llvm -o - k.cl -finclude-default-header";

pub fn run(refcc: &Path, oracle: &Path) -> Result<()> {
    let directory = tempfile::tempdir()?;
    std::fs::write(directory.path().join("k.cl"), KERNEL)?;
    let with_table = format!("{WITH_HEADER} -fdeclare-opencl-builtins");
    let command = |program, line: &str| duct::cmd(program, line.split(' ')).dir(directory.path()).stdout_null();
    let times =
        super::race([command(refcc, &with_table), command(oracle, &with_table), command(oracle, WITH_HEADER)], 51)?;
    for (name, time) in ["refcc", "clang, table", "clang, header"].into_iter().zip(times) {
        println!("{name:32} {time:>10.2?} {:6.1}x", time.div_duration_f64(times[0]));
    }
    duct::cmd!(env!("CARGO"), "bench", "--quiet", "--package=drivecheck-opencl", "--features=bench", "--bench=lookup")
        .dir(crate::root())
        .run()?;
    Ok(())
}
