//! Finds OpenMP's runtime for a device, where that is bitcode for the compiler to link.

use options::Opt as O;
use plan::ArgList;

use crate::toolchain::JobContext;
use crate::types::path;

/// `vendor` is the last part of the library's name, and `option` says where it is.
pub fn link(job: &JobContext, vendor: &str, option: O, job_args: &mut ArgList) {
    let name = format!("libomptarget-{vendor}.bc");
    let Some(arg) = job.args.last(option) else {
        let listed = job.config.host.variable("LIBRARY_PATH").unwrap_or_default();
        let installed = path::join([&job.config.installation.directory, "..", "lib", job.triple.as_str()]);
        let of_host = job.toolchains.default.base().file_paths.iter().map(String::as_str);
        let mut directories = listed.split_terminator(':').map(str::trim).chain(of_host).chain([&*installed]);
        return match directories.find_map(|directory| job.config.filter_existing(path::join([directory, &name]))) {
            Some(file) => job_args.pair("-mlink-builtin-bitcode", file.clone(), job.driver.record_probe(&file)),
            None => job.diagnostics.error(format!(
                "no library '{name}' found in the default clang lib directory or in LIBRARY_PATH; use \
                 '--libomptarget-{vendor}-bc-path' to specify {vendor} bitcode library"
            )),
        };
    };
    let file = path::join([arg.value(), if job.config.host.is_directory(arg.value()) { &name } else { "" }]);
    match job.config.host.exists(&file) {
        true => job_args.pair("-mlink-builtin-bitcode", file, arg),
        false => job.diagnostics.error(format!("bitcode library '{file}' does not exist")),
    }
}
