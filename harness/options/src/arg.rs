//! One parsed argument.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use plan::{ArgList, Origin};

use crate::{Ids, Kind, Opt, Property};

/// An option with its values. Clones, and arguments derived from it, share its claim.
#[derive(Clone, Debug)]
pub struct Arg(Rc<Inner>);

#[derive(Debug)]
struct Inner {
    opt: Opt,
    /// The option as written, which is `opt` or an alias of it, and the prefix that it was written with.
    as_written: Opt,
    prefix: &'static str,
    values: Vec<String>,
    origin: Origin,
    base: Option<Arg>,
    claimed: Cell<bool>,
    target_specific_ignored: Cell<bool>,
}

impl Arg {
    pub(crate) fn as_written(as_written: Opt, prefix: &'static str, mut values: Vec<String>, origin: Origin) -> Self {
        let opt = as_written.unaliased();
        if as_written.is_alias() && as_written.kind() == Kind::Flag {
            values.extend(as_written.alias_values().map(str::to_owned));
            if values.is_empty() && opt.kind() == Kind::Joined {
                values.push(String::new());
            }
        }
        let (claimed, target_specific_ignored) = Default::default();
        Self(Rc::new(Inner { opt, as_written, prefix, values, origin, base: None, claimed, target_specific_ignored }))
    }

    /// An argument that the driver makes up. It starts unclaimed.
    pub fn new<T: Into<String>>(opt: Opt, values: impl IntoIterator<Item = T>, origin: impl Into<Origin>) -> Self {
        let prefix = opt.prefixes().first().copied().unwrap_or_default();
        Self::as_written(opt, prefix, values.into_iter().map(Into::into).collect(), origin.into())
    }

    pub fn flag(opt: Opt, origin: impl Into<Origin>) -> Self {
        Self::new::<String>(opt, [], origin)
    }

    /// An argument that stands for this one: to claim it is to claim this.
    pub fn derive<T: Into<String>>(&self, opt: Opt, values: impl IntoIterator<Item = T>) -> Self {
        Self::new(opt, values, self).standing_for(self)
    }

    pub fn derive_flag(&self, opt: Opt) -> Self {
        self.derive::<String>(opt, [])
    }

    pub fn standing_for(&self, base: &Arg) -> Self {
        let Inner { opt, as_written, prefix, .. } = *self.0;
        let (values, origin, base) = (self.0.values.clone(), base.origin(), Some(base.base().clone()));
        let (claimed, target_specific_ignored) = Default::default();
        Self(Rc::new(Inner { opt, as_written, prefix, values, origin, base, claimed, target_specific_ignored }))
    }

    /// The user's argument that this one was derived from, or itself.
    pub fn base(&self) -> &Arg {
        self.0.base.as_ref().unwrap_or(self)
    }

    /// The option, with aliases resolved.
    pub fn opt(&self) -> Opt {
        self.0.opt
    }

    /// The option as written, which may be an alias.
    pub fn opt_as_written(&self) -> Opt {
        self.0.as_written
    }

    /// Whether this is one of `ids`, or in a group among them.
    pub fn is(&self, ids: impl Ids) -> bool {
        self.opt().lineage().any(|opt| ids.ids().contains(&opt))
    }

    pub fn same(&self, other: &Arg) -> bool {
        self.identity() == other.identity()
    }

    pub(crate) fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// The first value; empty for a flag.
    pub fn value(&self) -> &str {
        self.0.values.first().map_or("", String::as_str)
    }

    pub fn values(&self) -> &[String] {
        &self.0.values
    }

    pub fn has_value(&self, value: &str) -> bool {
        self.0.values.iter().any(|local| local == value)
    }

    pub fn origin(&self) -> Origin {
        self.0.origin
    }

    pub fn claim(&self) {
        self.base().0.claimed.set(true);
    }

    pub fn is_claimed(&self) -> bool {
        self.base().0.claimed.get()
    }

    /// If nothing claims this target-specific option, it gets a warning in place of an error.
    pub fn ignore_target_specific(&self) {
        self.base().0.target_specific_ignored.set(true);
    }

    pub fn is_target_specific_ignored(&self) -> bool {
        self.base().0.target_specific_ignored.get()
    }

    /// The prefix and name, after aliases, without values: `-march=`.
    pub fn spelling(&self) -> String {
        if self.0.as_written == self.0.opt { self.spelling_as_written() } else { self.0.opt.spelling() }
    }

    pub fn spelling_as_written(&self) -> String {
        [self.0.prefix, self.0.as_written.name()].concat()
    }

    /// The arguments that pass this argument on to another program.
    pub fn arguments(&self) -> Vec<String> {
        render(self.0.opt, self.spelling(), self.values())
    }

    pub fn render(&self, job_args: &mut ArgList) {
        job_args.extend(self.arguments(), self);
    }

    /// As `render`, but `-Wl,a,b` and its like give only their values.
    pub fn render_as_input(&self, job_args: &mut ArgList) {
        if self.opt().has(Property::RenderAsInput) { self.render_values(job_args) } else { self.render(job_args) }
    }

    pub fn render_values(&self, job_args: &mut ArgList) {
        job_args.extend(self.values().iter().cloned(), self);
    }
}

fn render(opt: Opt, spelling: String, values: &[String]) -> Vec<String> {
    let joined = matches!(opt.kind(), Kind::Joined | Kind::JoinedAndSeparate) && !opt.has(Property::RenderSeparate);
    match (opt.kind(), values) {
        (_, [first, rest @ ..]) if joined || opt.has(Property::RenderJoined) => {
            std::iter::once(spelling + first).chain(rest.iter().cloned()).collect()
        }
        (Kind::Group | Kind::Input | Kind::Unknown, _) => values.to_vec(),
        (Kind::CommaJoined, _) if !opt.has(Property::RenderSeparate) => vec![spelling + &values.join(",")],
        _ => std::iter::once(spelling).chain(values.iter().cloned()).collect(),
    }
}

/// The argument as diagnostics quote it: under the name that the user written.
impl fmt::Display for Arg {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let values = if self.0.as_written.kind() == Kind::Flag { &[] } else { self.values() };
        out.write_str(&render(self.0.as_written, self.spelling_as_written(), values).join(" "))
    }
}

impl From<&Arg> for Origin {
    fn from(arg: &Arg) -> Self {
        arg.origin()
    }
}
