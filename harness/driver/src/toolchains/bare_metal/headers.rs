//! The header directories of a target with no operating system.

use plan::ArgList;

use super::layout::Layout;
use crate::toolchain::{ToolchainContext, include};
use crate::types::defaults::CxxLibrary;
use crate::types::path;

pub fn add_c_args(context: &ToolchainContext, layout: &Layout, job_args: &mut ArgList) {
    if include::start(context, job_args) {
        include::for_target(context, job_args);
        for layer in layout.get_layers(|multilib| &multilib.include_suffix) {
            include::add_system_args(job_args, path::join([&layer, "include"]));
        }
        if let Some(directory) = context.config.filter_existing(path::join([&layout.sysroot, context.triple.as_str()]))
        {
            include::add_system_args(job_args, path::join([&directory, "include"]));
        }
    }
}

pub fn add_cxx_args(context: &ToolchainContext, layout: &Layout, job_args: &mut ArgList) {
    if !include::should_include_cxx_headers(context) {
        return;
    }
    let layers = layout.get_layers(|multilib| &multilib.gcc_suffix);
    match context.toolchain.get_cxx_library(context) {
        CxxLibrary::Libcxx => {
            let installed = path::join([&context.config.installation.directory, "../include"]);
            if let Some(version) = include::get_libcxx_version(context, &installed) {
                include::add_system_args(job_args, path::join([&installed, context.triple.as_str(), "c++", &version]));
                include::add_system_args(job_args, path::join([&installed, "c++", &version]));
            }
            for layer in layers {
                if !include::add_system_if_present(context, job_args, path::join([&layer, "usr/include/c++/v1"])) {
                    include::add_system_args(job_args, path::join([&layer, "include/c++/v1"]));
                }
            }
            include::add_system_if_present(
                context,
                job_args,
                path::join([&layout.sysroot, context.triple.as_str(), "include/c++/v1"]),
            );
        }
        CxxLibrary::Libstdcxx => {
            let local = layout.gcc.selected.as_ref().and_then(|gcc| {
                gcc.get_header_directories(
                    context.config.host,
                    format!("{}/include/c++/{}", layout.sysroot, gcc.version.text),
                )
            });
            let newest =
                layers.filter_map(|layer| include::get_newest_libstdcxx(context, &path::join([&layer, "include/c++"])));
            local
                .into_iter()
                .flatten()
                .chain(newest)
                .for_each(|directory| include::add_system_args(job_args, directory));
        }
    }
}
