//! Takes a device's bitcode out of the archives that a link names.

use options::Opt as O;
use plan::DefaultRule;

use super::tools::bundle_triple;
use crate::toolchain::{Command, JobContext};
use crate::tools::link::Link;
use crate::types::file_type::FileType;
use crate::types::path;

const HOST_ONLY: [&str; 7] = ["omp", "cudart", "m", "gcc", "gcc_s", "pthread", "hip_hcc"];

/// Before an archive, clang looks for loose bitcode named after the whole argument, as in `libbc--lfoo.a`.
fn refuse_loose_bitcode(job: &JobContext, directories: &[&str], argument: &str, suffixes: &[String]) {
    let shapes = [("libdevice/libbc-", "a"), ("libbc-", "a"), ("libdevice/lib", "bc"), ("lib", "bc")];
    for (directory, (start, extension)) in
        directories.iter().flat_map(|directory| shapes.map(|shape| (directory, shape)))
    {
        let mut locations = suffixes.iter().map(|suffix| format!("{directory}/{start}{argument}{suffix}.{extension}"));
        if let Some(location) = locations.find(|location| job.config.host.exists(location)) {
            job.context.refuse(&format!("the loose device library '{location}'"));
        }
    }
}

/// Each archive's name as written, and its path.
fn find_named<'a>(job: &JobContext<'a>, architecture: &str, device: &str) -> Vec<(&'a str, String)> {
    let (listed, local) = (
        job.config.host.variable("LIBRARY_PATH"),
        path::join([path::parent(&job.config.installation.directory), "lib"]),
    );
    let listed = listed.iter().flat_map(|list| list.split_terminator(':')).map(str::trim);
    let directories: Vec<&str> = listed.chain(job.args.values(O::L)).chain([&*local]).collect();
    let find = |name: &str| {
        let file = match name.strip_prefix(':') {
            Some(file) => file.to_owned(),
            None if job.config.host_triple.is_windows_msvc() => format!("{name}.lib"),
            None => format!("lib{name}.a"),
        };
        let mut locations = directories
            .iter()
            .flat_map(|directory| ["/libdevice/", "/"].map(|below| format!("{directory}{below}{file}")));
        locations.find(|location| job.config.host.exists(location))
    };
    let libraries = job.args.values(O::l).into_iter().filter(|name| !HOST_ONLY.contains(name));
    let may_be_archive = |file: &&str| {
        let extension = path::extension(file).trim_start_matches('.');
        extension == "lib" || FileType::for_extension(extension).is_none()
    };
    let files = job.args.values(O::INPUT).into_iter().filter(may_be_archive).map(|file| (file, file.to_owned()));
    let suffixes = [format!("-{architecture}-{device}"), format!("-{architecture}"), String::new()];
    for argument in libraries.clone().map(|name| format!("-l{name}")).chain(files.clone().map(|(_, file)| file)) {
        refuse_loose_bitcode(job, &directories, &argument, &suffixes);
    }
    let mut found: Vec<(&str, String)> = Vec::new();
    for archive in libraries.filter_map(|name| Some((name, find(name)?))).chain(files) {
        let is_archive = |bytes: Vec<u8>| bytes.starts_with(b"!<arch>\n") || bytes.starts_with(b"!<thin>\n");
        if !found.contains(&archive) && job.config.host.read(&archive.1).is_ok_and(is_archive) {
            found.push(archive);
        }
    }
    found
}

/// Adds each archive's part for the device to `link`, and returns the commands that extract those parts.
pub fn unbundle(link: &mut Link, architecture: &str, device: &str) -> Vec<Command> {
    let (job, mut commands) = (link.job, Vec::new());
    let target =
        format!("hip-{}{}{device}", bundle_triple(job.triple, "unknown"), if device.is_empty() { "" } else { "-" });
    for (name, archive) in find_named(job, architecture, device) {
        let part = job
            .driver
            .allocate_temporary_file(&format!("libbc-{}-{architecture}-{device}", path::file_name(name)), "a");
        let mut bundler = Link::new(job);
        bundler.add_args(DefaultRule::OffloadBundle, "-unbundle -type=a");
        bundler.job_args.extend(
            [format!("-input={archive}"), format!("-targets={target}"), format!("-output={part}")],
            job.driver.record_probe(&archive),
        );
        bundler.add_args(DefaultRule::OffloadBundle, "-allow-missing-bundles -hip-openmp-compatible");
        commands.extend(bundler.finish_with(job.context.find_program("clang-offload-bundler")));
        link.job_args.push(part, job.driver.record_probe(&archive));
    }
    commands
}
