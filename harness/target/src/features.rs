//! The list of `+feature` and `-feature` arguments for one job.

use std::borrow::Cow;

use options::{Arg, Args, Opt};
use plan::{ArgList, DefaultRule, JobArg, Origin};

pub const ARCHITECTURE: Origin = Origin::Default(DefaultRule::Architecture);
pub const PLATFORM: Origin = Origin::Default(DefaultRule::TargetDefault);

/// The argument if there is one, or else the target's default.
pub fn get_origin(arg: Option<&Arg>) -> Origin {
    arg.map_or(PLATFORM, Arg::origin)
}

/// Two flags of which the last wins, and the feature that they switch.
pub type Toggle = (Opt, Opt, &'static str);

/// Features in the order of their mention. The last mention of each decides, and fixes its place.
#[derive(Default)]
pub struct Features {
    pub arguments: Vec<JobArg>,
    /// How many of the first arguments are known to differ. RISC-V names hundreds of features for every job.
    distinct: usize,
}

impl Features {
    pub fn push(&mut self, text: impl Into<Cow<'static, str>>, origin: impl Into<Origin>) {
        self.arguments.push(JobArg { text: text.into(), origin: origin.into() });
    }

    pub fn push_if(&mut self, text: impl Into<Cow<'static, str>>, origin: Option<impl Into<Origin>>) {
        if let Some(origin) = origin {
            self.push(text, origin);
        }
    }

    pub fn extend(&mut self, texts: impl IntoIterator<Item = &'static str>, origin: impl Into<Origin>) {
        let origin = origin.into();
        self.arguments.extend(texts.into_iter().map(|text| JobArg { text: text.into(), origin }));
    }

    pub fn set(&mut self, name: &str, on: bool, origin: impl Into<Origin>) {
        self.push([if on { "+" } else { "-" }, name].concat(), origin);
    }

    pub fn toggles(&mut self, args: &Args, toggles: &[Toggle]) {
        for &(yes, no, name) in toggles {
            if let Some(arg) = args.last([yes, no]) {
                self.set(name, arg.is(yes), arg);
            }
        }
    }

    /// `-mfoo` as `+foo`, and `-mno-foo` as `-foo`.
    pub fn flag(&mut self, arg: &Arg) {
        let name = &arg.opt().name()[1..];
        let negated = name.strip_prefix("no-");
        self.set(negated.unwrap_or(name), negated.is_none(), arg);
    }

    pub fn group(&mut self, args: &Args, group: Opt) {
        args.all(group).for_each(|arg| self.flag(arg));
    }

    /// `+reserve-REGISTER` for each `-ffixed-REGISTER` among `registers` that is given.
    pub fn reserve(&mut self, args: &Args, registers: &[Opt]) {
        for arg in registers.iter().filter_map(|&register| args.last(register)) {
            self.push(arg.opt().name().replace("ffixed", "+reserve"), arg);
        }
    }

    /// Promises that no feature is named twice so far.
    pub fn mark_distinct(&mut self) {
        self.distinct = self.arguments.len();
    }

    pub fn get_last_position(&self, text: &str) -> Option<usize> {
        self.arguments.iter().rposition(|argument| argument.text == text)
    }

    pub fn contains(&self, text: &str) -> bool {
        self.get_last_position(text).is_some()
    }

    pub fn into_arg_list(self) -> ArgList {
        let mut job_args = ArgList::default();
        self.render(None, &mut job_args);
        job_args
    }

    /// Appends the last mention of each feature, after `option` if there is one.
    pub fn render(mut self, option: Option<&'static str>, job_args: &mut ArgList) {
        for index in 0..self.arguments.len() {
            let (text, origin) = (std::mem::take(&mut self.arguments[index].text), self.arguments[index].origin);
            if !self.arguments[self.distinct.max(index + 1)..].iter().any(|later| later.text.get(1..) == text.get(1..))
            {
                option.into_iter().for_each(|option| job_args.push(option, origin));
                job_args.push(text, origin);
            }
        }
    }
}
