//! Links a WebAssembly module or component, and optimizes it if Binaryen is installed.

use options::Opt as O;
use plan::{ArgList, DefaultRule, WithOrigin};

use crate::toolchain::{Command, JobContext};
use crate::tools::link::Link;
use crate::types::path;

pub fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, linker) = (Link::new(job), get_linker(job));
    link.job_args.pair("-m", if job.triple.is_64_bit() { "wasm64" } else { "wasm32" }, job.context.get_triple_origin());
    link.on(O::s, "--strip-all");
    if path::stem(&linker.value).to_ascii_lowercase().ends_with("wasm-component-ld") {
        let wasm_ld = job.context.find_program("wasm-ld");
        link.job_args.pair("--wasm-ld-path", wasm_ld.value, wasm_ld.origin);
    }
    link.pass([O::L, O::u]);
    link.add_library_paths();
    add_entry_args(&mut link);
    link.on(O::shared, "-shared");
    link.add_inputs();
    let threads = super::get_threads(&job.context);
    link.job_args.push_if("--shared-memory", threads);
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        if job.context.links_cxx_library() {
            job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
        }
        link.job_args.push_if("-lpthread", threads);
        link.add_args(DefaultRule::Libc, "-lc");
        link.add_runtime_libraries();
    }
    link.add_profile_runtime_args();
    link.add_output_args();
    let requested = job.args.flag(O::wasm_opt, O::no_wasm_opt, !super::builds_components(job.triple)).value;
    let level = job.args.last(O::O_Group).filter(|_| requested);
    let optimizer =
        level.map(|arg| (arg, job.context.find_program("wasm-opt"))).filter(|(_, found)| found.value != "wasm-opt");
    let Some((arg, optimizer)) = optimizer else { return link.finish_with(linker) };
    link.add_args(arg, "--keep-section=target_features");
    let mut commands = link.finish_with(linker);
    let level = match arg.opt() {
        O::O4 | O::Ofast => "4",
        O::O0 => "0",
        O::O => arg.value(),
        _ => "s",
    };
    if level != "0" {
        let mut job_args = ArgList::default();
        job.output.render(&mut job_args);
        job_args.push(format!("-O{level}"), arg);
        job.output.render_as_output(&mut job_args);
        commands.push(job.create_command(optimizer, job_args));
    }
    commands
}

fn get_linker(job: &JobContext) -> WithOrigin<String> {
    if let Some(arg) = job.args.last(O::fuse_ld_EQ) {
        match arg.value() {
            "" | "ld" => {}
            "lld" => return job.context.find_program("wasm-ld"),
            file if path::is_absolute(file) && job.config.host.is_executable(file) => {
                return WithOrigin::new(file.to_owned(), arg);
            }
            _ => job.diagnostics.error(format!("invalid linker name in argument '{arg}'")),
        }
    }
    job.context.find_program(job.toolchain.default_linker(&job.context))
}

/// A command runs once from `_start`; a reactor is initialized and then called.
fn add_entry_args(link: &mut Link) {
    let mut is_reactor = link.has(O::shared);
    match link.args.value(O::mexec_model_EQ) {
        Some(model @ ("command" | "reactor")) => is_reactor = model == "reactor",
        Some(other) => link.job.diagnostics.error(format!("invalid argument '{other}' to -mexec-model=")),
        None => {}
    }
    if !link.has([O::nostdlib, O::nostartfiles]) {
        link.add_file(match is_reactor {
            true => "crt1-reactor.o",
            false if link.job.context.find_file("crt1-command.o").value != "crt1-command.o" => "crt1-command.o",
            false => "crt1.o",
        });
    }
    if is_reactor {
        link.add_args(
            link.job.context.get_origin([O::mexec_model_EQ, O::shared], DefaultRule::TargetDefault),
            "--entry _initialize",
        );
    }
}
