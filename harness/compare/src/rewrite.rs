//! Rewrites every text of a plan.

use plan::{ArgList, Job, Message, Origin, Plan};

/// Applies `rewrite` to each argument, message and line of output.
pub fn map_plan_text(plan: &Plan, rewrite: impl Fn(&str) -> String) -> Plan {
    let map_job = |job: &Job| {
        let mut args = ArgList::default();
        args.extend(job.args.texts().map(&rewrite), Origin::Printed);
        Job { args, ..job.clone() }
    };
    let map_message = |message: &Message| {
        let mut message = message.clone();
        let (Message::Text(text) | Message::Diagnostic(plan::Diagnostic { text, .. })) = &mut message;
        *text = rewrite(text);
        message
    };
    Plan {
        stdout: rewrite(&plan.stdout),
        messages: plan.messages.iter().map(map_message).collect(),
        jobs: plan.jobs.iter().map(map_job).collect(),
        ..plan.clone()
    }
}
