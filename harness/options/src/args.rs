//! A list of arguments. To read one is to claim it, unless the method is named `peek`.

use std::collections::HashSet;

use plan::{ArgList, DefaultRule, WithOrigin};

use crate::generated::rows::COUNT;
use crate::{Arg, Opt};

/// One option or group, or several.
pub trait Ids: Copy {
    fn ids(&self) -> &[Opt];
}

impl Ids for Opt {
    fn ids(&self) -> &[Opt] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Ids for [Opt; N] {
    fn ids(&self) -> &[Opt] {
        self
    }
}

impl Ids for &[Opt] {
    fn ids(&self) -> &[Opt] {
        self
    }
}

#[derive(Clone, Debug)]
pub struct Args {
    list: Vec<Arg>,
    /// The same without input files, of which a link can have tens of thousands.
    options: Vec<Arg>,
    /// A bit for each option and group that has been in the list. Nearly every lookup ends here.
    present: [u64; COUNT.div_ceil(64)],
}

impl Default for Args {
    fn default() -> Self {
        Self { list: Vec::new(), options: Vec::new(), present: [0; _] }
    }
}

impl FromIterator<Arg> for Args {
    fn from_iter<I: IntoIterator<Item = Arg>>(list: I) -> Self {
        let mut args = Self::default();
        args.extend(list);
        args
    }
}

impl Extend<Arg> for Args {
    fn extend<I: IntoIterator<Item = Arg>>(&mut self, list: I) {
        list.into_iter().for_each(|arg| self.push(arg));
    }
}

impl Args {
    pub fn push(&mut self, arg: Arg) {
        for opt in arg.opt().lineage() {
            self.present[opt as usize / 64] |= 1 << (opt as usize % 64);
        }
        if arg.opt() != Opt::INPUT {
            self.options.push(arg.clone());
        }
        self.list.push(arg);
    }

    pub fn remove(&mut self, ids: impl Ids) {
        self.list.retain(|arg| !arg.is(ids));
        self.options.retain(|arg| !arg.is(ids));
    }

    /// The options of this list that `other` does not have. Claims nothing.
    pub fn missing_from(&self, other: &Args) -> Vec<Arg> {
        let kept: HashSet<_> = other.options().map(Arg::identity).collect();
        self.options().filter(|arg| !kept.contains(&arg.identity())).cloned().collect()
    }

    /// Every argument, inputs too. Claims nothing.
    pub fn iter(&self) -> std::slice::Iter<'_, Arg> {
        self.list.iter()
    }

    /// Every argument that is not an input file. Claims nothing.
    pub fn options(&self) -> std::slice::Iter<'_, Arg> {
        self.options.iter()
    }

    #[inline]
    fn may_have(&self, ids: impl Ids) -> bool {
        ids.ids().iter().any(|&opt| self.present[opt as usize / 64] >> (opt as usize % 64) & 1 != 0)
    }

    #[inline]
    pub fn peek_all(&self, ids: impl Ids) -> impl DoubleEndedIterator<Item = &Arg> {
        let list: &[Arg] = match self.may_have(ids) {
            false => &[],
            true if ids.ids().contains(&Opt::INPUT) => &self.list,
            true => &self.options,
        };
        list.iter().filter(move |arg| arg.is(ids))
    }

    /// The last match.
    #[inline]
    pub fn peek(&self, ids: impl Ids) -> Option<&Arg> {
        if self.may_have(ids) { self.search(ids.ids(), false) } else { None }
    }

    pub fn peek_has(&self, ids: impl Ids) -> bool {
        self.peek(ids).is_some()
    }

    pub fn peek_flag(&self, yes: Opt, no: Opt, default: bool) -> WithOrigin<bool> {
        decide(self.peek([yes, no]), yes, default)
    }

    /// Every match, each claimed as it is reached.
    pub fn all(&self, ids: impl Ids) -> impl DoubleEndedIterator<Item = &Arg> {
        self.peek_all(ids).inspect(|arg| arg.claim())
    }

    /// The last match. The earlier ones are claimed too.
    #[inline]
    pub fn last(&self, ids: impl Ids) -> Option<&Arg> {
        if self.may_have(ids) { self.search(ids.ids(), true) } else { None }
    }

    #[inline(never)]
    fn search(&self, ids: &[Opt], claim: bool) -> Option<&Arg> {
        if claim { self.all(ids).fold(None, |_, arg| Some(arg)) } else { self.peek_all(ids).next_back() }
    }

    pub fn has(&self, ids: impl Ids) -> bool {
        self.last(ids).is_some()
    }

    pub fn claim(&self, ids: impl Ids) {
        self.last(ids);
    }

    /// The first value of the last match.
    pub fn value(&self, ids: impl Ids) -> Option<&str> {
        self.last(ids).map(Arg::value)
    }

    /// Every value of every match.
    pub fn values(&self, ids: impl Ids) -> Vec<&str> {
        self.all(ids).flat_map(Arg::values).map(String::as_str).collect()
    }

    /// The last of a pair wins.
    pub fn flag(&self, yes: Opt, no: Opt, default: bool) -> WithOrigin<bool> {
        decide(self.last([yes, no]), yes, default)
    }

    /// The last of a pair, if it is the first of the two: a flag that is off by default.
    pub fn enabled(&self, yes: Opt, no: Opt) -> Option<&Arg> {
        self.last([yes, no]).filter(|arg| arg.is(yes))
    }

    pub fn render_last(&self, ids: impl Ids, job_args: &mut ArgList) {
        if let Some(arg) = self.last(ids) {
            arg.render(job_args);
        }
    }

    pub fn render_all(&self, ids: impl Ids, job_args: &mut ArgList) {
        self.all(ids).for_each(|arg| arg.render(job_args));
    }

    pub fn render_all_values(&self, ids: impl Ids, job_args: &mut ArgList) {
        self.all(ids).for_each(|arg| arg.render_values(job_args));
    }

    /// Passes `yes` on if it is the last of the pair. Swap the two for a flag that is on by default.
    pub fn render_enabled(&self, yes: Opt, no: Opt, job_args: &mut ArgList) {
        if let Some(arg) = self.enabled(yes, no) {
            arg.render(job_args);
        }
    }
}

fn decide(last: Option<&Arg>, yes: Opt, default: bool) -> WithOrigin<bool> {
    last.map_or(WithOrigin::new(default, DefaultRule::FlagDefault), |arg| WithOrigin::new(arg.is(yes), arg))
}
