//! Which symbols are seen from outside their library.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};

use super::Cc1Context;
use crate::types::offload::Model;

const BY_STORAGE_CLASS: [O; 4] = [
    O::fvisibility_dllexport_EQ,
    O::fvisibility_nodllstorageclass_EQ,
    O::fvisibility_externs_dllimport_EQ,
    O::fvisibility_externs_nodllstorageclass_EQ,
];

pub fn add_visibility_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    match args.last([O::fvisibility_EQ, O::fvisibility_ms_compat]) {
        Some(arg) if arg.is(O::fvisibility_EQ) => arg.render(job_args),
        Some(arg) => job_args.extend(["-fvisibility=hidden", "-ftype-visibility=default"], arg),
        None => job_args.push_if(
            "-fvisibility=protected",
            (cc1.job.offload_kind.device_model() == Some(Model::OpenMp)).then_some(DefaultRule::Offloading),
        ),
    }
    // PlayStation's toolchains have their own defaults for these.
    if !cc1.triple.is_ps()
        && let Some(arg) = args.enabled(O::fvisibility_from_dllstorageclass, O::fno_visibility_from_dllstorageclass)
    {
        arg.render(job_args);
        BY_STORAGE_CLASS.into_iter().for_each(|opt| args.render_last(opt, job_args));
    }
    args.render_enabled(O::fvisibility_inlines_hidden, O::fno_visibility_inlines_hidden, job_args);
    args.render_last(
        [O::fvisibility_inlines_hidden_static_local_var, O::fno_visibility_inlines_hidden_static_local_var],
        job_args,
    );
    if let Some(arg) = args.last(O::fvisibility_global_new_delete_hidden) {
        cc1.diagnostics.warn(
            Warning::Deprecated,
            format!("argument '{arg}' is deprecated, use '-fvisibility-global-new-delete=force-hidden' instead"),
        );
    }
    match args.last([O::fvisibility_global_new_delete_EQ, O::fvisibility_global_new_delete_hidden]) {
        Some(arg) if arg.is(O::fvisibility_global_new_delete_EQ) => arg.render(job_args),
        Some(arg) => job_args.push("-fvisibility-global-new-delete=force-hidden", arg),
        None => {}
    }
}
