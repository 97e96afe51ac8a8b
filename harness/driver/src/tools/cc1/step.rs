//! The vocabulary in which the order of a cc1 job is written down.

use options::Opt;
use plan::ArgList;
use release::Behavior;

use super::Cc1Context;

pub enum Step {
    /// An argument that every line has, and why.
    Always(&'static str, plan::DefaultRule),
    /// Passes on the first option if it is the last of the pair.
    Toggle(Opt, Opt),
    /// Gives this argument if the first option is the last of the pair.
    ToggleAs(Opt, Opt, &'static str),
    /// Passes on the last of these options.
    Last(&'static [Opt]),
    /// Passes on all of these options, in the user's order.
    All(&'static [Opt]),
    /// Gives these arguments if the option is present.
    Rename(Opt, &'static [&'static str]),
    /// Gives this argument, then the last value as an argument of its own.
    Separate(Opt, &'static str),
    /// Claims these options and gives nothing.
    Ignore(&'static [Opt]),
    When(fn(&Cc1Context) -> bool, &'static [Step]),
    /// Runs the steps only in the releases that have the behavior.
    Since(Behavior, &'static [Step]),
    /// Runs the steps only in the releases that precede the behavior.
    Before(Behavior, &'static [Step]),
    /// Anything with state or a choice is a plain function.
    Topic(fn(&Cc1Context, &mut ArgList)),
    Section(&'static [Step]),
}

pub fn run(steps: &[Step], cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    for step in steps {
        match *step {
            Step::Always(argument, why) => job_args.push(argument, why),
            Step::Toggle(yes, no) => args.render_enabled(yes, no, job_args),
            Step::ToggleAs(yes, no, argument) => job_args.push_if(argument, args.enabled(yes, no)),
            Step::Last(ids) => args.render_last(ids, job_args),
            Step::All(ids) => args.render_all(ids, job_args),
            Step::Rename(opt, arguments) => {
                args.last(opt).into_iter().for_each(|arg| job_args.extend(arguments.iter().copied(), arg))
            }
            Step::Separate(opt, argument) => {
                args.last(opt).into_iter().for_each(|arg| job_args.pair(argument, arg.value().to_owned(), arg))
            }
            Step::Ignore(ids) => args.claim(ids),
            Step::When(applies, steps) if applies(cc1) => run(steps, cc1, job_args),
            Step::Since(behavior, steps) if cc1.config.has(behavior) => run(steps, cc1, job_args),
            Step::Before(behavior, steps) if !cc1.config.has(behavior) => run(steps, cc1, job_args),
            Step::When(..) | Step::Since(..) | Step::Before(..) => {}
            Step::Topic(emit) => emit(cc1, job_args),
            Step::Section(steps) => run(steps, cc1, job_args),
        }
    }
}
