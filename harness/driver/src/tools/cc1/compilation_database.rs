//! The entry for a compilation database that `-MJ` and `-gen-cdb-fragment-path` request.

use options::{Arg, Opt as O};
use plan::ArgList;

use super::Cc1Context;
use crate::config::host_paths::get_current_directory;
use crate::config::sink::DatabaseEntry;
use crate::types::path;

pub fn record(cc1: &Cc1Context, _: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::MJ).or_else(|| cc1.args.last(O::gen_cdb_fragment_path)) else { return };
    if cc1.args.has(O::_HASH_HASH_HASH) {
        return;
    }
    let text = get_entry(cc1);
    if !text.is_ascii() {
        cc1.context.refuse("a compilation database with letters that clang does not write as JSON");
    }
    let directory = (!arg.is(O::MJ)).then(|| cc1.config.make_absolute(arg.value()));
    let mut entries = cc1.driver.sink.database.borrow_mut();
    let fragment = |directory: &String| {
        let number = cc1.config.host.entropy().wrapping_add(entries.len() as u32) & 0xffff;
        path::join([directory, &format!("{}.{number:04x}.json", path::file_name(cc1.job.input().path()))])
    };
    let file = directory.as_ref().map_or_else(|| arg.value().to_owned(), fragment);
    entries.push(DatabaseEntry { file, directory, text });
}

fn get_entry(cc1: &Cc1Context) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let (input, output) = (cc1.job.input().path(), cc1.job.output.file());
    let mut arguments = vec![cc1.config.installation.executable.clone(), format!("-x{}", cc1.kind().name())];
    arguments.extend(
        (!cc1.config.sysroot.is_empty() && !cc1.args.has(O::_sysroot_EQ))
            .then(|| format!("--sysroot={}", cc1.config.sysroot)),
    );
    arguments.push(input.to_owned());
    arguments.extend(output.into_iter().flat_map(|file| ["-o".to_owned(), file.to_owned()]));
    let is_kept = |arg: &&Arg| !arg.is([O::x, O::M_Group, O::gen_cdb_fragment_path, O::INPUT, O::o]);
    arguments.extend(cc1.args.iter().filter(is_kept).flat_map(Arg::arguments));
    arguments.push(format!("--target={}", cc1.effective));
    let output = output.map(|file| format!(", \"output\": {}", quoted(file))).unwrap_or_default();
    let arguments = arguments.iter().map(|argument| quoted(argument)).collect::<Vec<_>>().join(", ");
    let (directory, input) = (quoted(&get_current_directory(cc1.config.host)), quoted(input));
    format!("{{ \"directory\": {directory}, \"file\": {input}{output}, \"arguments\": [{arguments}]}},\n")
}
