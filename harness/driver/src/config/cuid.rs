//! The identifier that ties the host's and the devices' compiles of one source together.

use options::{Args, Diagnostics, Opt as O};
use plan::{DefaultRule, Origin, WithOrigin};

use crate::config::driver_config::DriverConfig;

pub enum CuidMode {
    None,
    Fixed(WithOrigin<String>),
    Random,
    Hash,
}

impl CuidMode {
    pub fn read(args: &Args, diagnostics: &Diagnostics) -> Self {
        let kind = match args.last(O::fuse_cuid_EQ).map(|arg| (arg, arg.value())) {
            None | Some((_, "hash")) => Self::Hash,
            Some((_, "random")) => Self::Random,
            Some((_, "none")) => Self::None,
            Some((arg, other)) => {
                diagnostics.report_invalid_value(arg, other);
                Self::None
            }
        };
        args.last(O::cuid_EQ)
            .filter(|arg| !arg.value().is_empty())
            .map_or(kind, |arg| Self::Fixed(WithOrigin::new(arg.value().to_owned(), arg)))
    }

    pub fn of(&self, config: &DriverConfig, args: &Args, file: &str) -> Option<WithOrigin<String>> {
        let mut hash = md5::Context::new();
        hash.consume(file);
        match self {
            Self::None => return None,
            Self::Fixed(fixed) => return Some(fixed.clone()),
            Self::Random => hash.consume(config.host.entropy().to_le_bytes()),
            Self::Hash => args.options().for_each(|arg| hash.consume(arg.to_string())),
        }
        let low = hash.finalize().0.into_iter().take(8).rfold(0, |low, byte| low << 8 | u64::from(byte));
        Some(WithOrigin::new(format!("{low:x}"), Origin::Default(DefaultRule::CompilationUnitId)))
    }
}
