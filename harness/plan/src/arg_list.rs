//! The arguments of a command line, each with the reason that it is there.

use std::borrow::Cow;

use crate::DefaultRule;

/// Why an argument is on a job's line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The user's argument at this position among the parsed arguments.
    Argument(u32),
    /// A file or directory that was found, by its position in the driver's list of finds.
    Probe(u32),
    /// An environment variable.
    Variable(&'static str),
    Default(DefaultRule),
    /// The argument was read from a driver's output, which gives no reasons.
    #[default]
    Printed,
}

impl From<DefaultRule> for Origin {
    fn from(rule: DefaultRule) -> Self {
        Self::Default(rule)
    }
}

/// A decision and the reason for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WithOrigin<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T> WithOrigin<T> {
    pub fn new(value: T, origin: impl Into<Origin>) -> Self {
        Self { value, origin: origin.into() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> WithOrigin<U> {
        WithOrigin { value: change(self.value), origin: self.origin }
    }
}

impl WithOrigin<bool> {
    /// The origin, if the result is yes.
    pub fn on(self) -> Option<Origin> {
        self.value.then_some(self.origin)
    }

    /// The origin, if the result is no.
    pub fn off(self) -> Option<Origin> {
        (!self.value).then_some(self.origin)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobArg {
    pub text: Cow<'static, str>,
    pub origin: Origin,
}

/// A command line under construction. No argument gets in without an origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgList(Vec<JobArg>);

impl ArgList {
    pub fn with_capacity(arguments: usize) -> Self {
        Self(Vec::with_capacity(arguments))
    }

    pub fn push(&mut self, text: impl Into<Cow<'static, str>>, origin: impl Into<Origin>) {
        self.0.push(JobArg { text: text.into(), origin: origin.into() });
    }

    /// Pushes `text` when there is an origin for it.
    pub fn push_if(&mut self, text: impl Into<Cow<'static, str>>, origin: Option<impl Into<Origin>>) {
        if let Some(origin) = origin {
            self.push(text, origin);
        }
    }

    /// Pushes an option and its separate value.
    pub fn pair(&mut self, option: &'static str, value: impl Into<Cow<'static, str>>, origin: impl Into<Origin>) {
        let origin = origin.into();
        self.push(option, origin);
        self.push(value, origin);
    }

    pub fn extend<T: Into<Cow<'static, str>>>(
        &mut self,
        texts: impl IntoIterator<Item = T>,
        origin: impl Into<Origin>,
    ) {
        let origin = origin.into();
        self.0.extend(texts.into_iter().map(|text| JobArg { text: text.into(), origin }));
    }

    pub fn append(&mut self, other: ArgList) {
        self.0.extend(other.0);
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|argument| argument.text == text)
    }

    pub fn retain(&mut self, keep: impl FnMut(&JobArg) -> bool) {
        self.0.retain(keep);
    }

    pub fn as_slice(&self) -> &[JobArg] {
        &self.0
    }

    pub fn as_mut_slice(&mut self) -> &mut [JobArg] {
        &mut self.0
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|argument| &*argument.text)
    }
}
