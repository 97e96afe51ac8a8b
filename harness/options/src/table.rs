//! What the table knows of one option.

use release::Release;

use crate::Opt;
use crate::generated::rows::ROWS;

/// How an option takes its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Group,
    Input,
    Unknown,
    Flag,
    Joined,
    Separate,
    CommaJoined,
    MultiArg(u8),
    JoinedOrSeparate,
    JoinedAndSeparate,
    RemainingArgs,
    RemainingArgsJoined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Property {
    /// As a linker input, only the values are passed on.
    RenderAsInput = bits::AS_INPUT,
    RenderJoined = bits::JOINED,
    RenderSeparate = bits::SEPARATE,
    /// Not allowed after `-Xarch_`.
    NoXarch = bits::NO_XARCH,
    LinkerInput = bits::LINKER_INPUT,
    NeverUnused = bits::NEVER_UNUSED,
    Unsupported = bits::UNSUPPORTED,
    LinkOption = bits::LINK_OPTION,
    Ignored = bits::IGNORED,
    /// An error, not a warning, when nothing claims it.
    TargetSpecific = bits::TARGET_SPECIFIC,
}

/// A program or mode that accepts options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Visibility {
    Clang = bits::CLANG,
    Cl = bits::CL,
    Cc1 = bits::CC1,
    Cc1As = bits::CC1AS,
    Flang = bits::FLANG,
    Fc1 = bits::FC1,
    Dxc = bits::DXC,
    /// Every option at once, which is how clang first reads its warning flags.
    Any = bits::CLANG | bits::CL | bits::CC1 | bits::CC1AS | bits::FLANG | bits::FC1 | bits::DXC,
}

/// The options that one program of one release accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionScope {
    pub visibility: Visibility,
    pub release: Release,
}

impl Visibility {
    pub fn in_release(self, release: Release) -> OptionScope {
        OptionScope { visibility: self, release }
    }
}

impl From<Visibility> for OptionScope {
    fn from(visibility: Visibility) -> Self {
        visibility.in_release(Release::default())
    }
}

pub mod bits {
    pub const AS_INPUT: u32 = 1;
    pub const JOINED: u32 = 1 << 1;
    pub const SEPARATE: u32 = 1 << 2;
    pub const NO_XARCH: u32 = 1 << 3;
    pub const LINKER_INPUT: u32 = 1 << 4;
    pub const NEVER_UNUSED: u32 = 1 << 5;
    pub const UNSUPPORTED: u32 = 1 << 6;
    pub const LINK_OPTION: u32 = 1 << 7;
    pub const IGNORED: u32 = 1 << 8;
    pub const TARGET_SPECIFIC: u32 = 1 << 9;
    pub const CLANG: u32 = 1 << 10;
    pub const CL: u32 = 1 << 11;
    pub const CC1: u32 = 1 << 12;
    pub const CC1AS: u32 = 1 << 13;
    pub const FLANG: u32 = 1 << 14;
    pub const FC1: u32 = 1 << 15;
    pub const DXC: u32 = 1 << 16;
}

#[derive(Clone, Copy)]
pub enum Prefixes {
    NoPrefix,
    Dash,
    DashOrDashes,
    Dashes,
    DashesSlashOrDash,
    SlashOrDash,
}

/// The longest name, and the longest list of alias values, with room to spare.
const TEXT: usize = 80;

/// A row holds its text, not a pointer to it, so that the loader has nothing to relocate when `refcc` starts.
pub struct Row {
    opt: Opt,
    prefixes: Prefixes,
    kind: Kind,
    group: Option<Opt>,
    alias: Option<Opt>,
    /// For each release, the properties and visibilities. Zero in a release that lacks the option.
    bits: [u32; Release::ALL.len()],
    name_end: u8,
    values_end: u8,
    text: [u8; TEXT],
}

#[allow(clippy::too_many_arguments)]
pub const fn row(
    opt: Opt,
    prefixes: Prefixes,
    name: &str,
    kind: Kind,
    group: Option<Opt>,
    alias: Option<Opt>,
    alias_values: &str,
    bits: [u32; Release::ALL.len()],
) -> Row {
    let mut text = [0; TEXT];
    let (for_name, rest) = text.split_at_mut(name.len());
    for_name.copy_from_slice(name.as_bytes());
    rest.split_at_mut(alias_values.len()).0.copy_from_slice(alias_values.as_bytes());
    let (name_end, values_end) = (name.len() as u8, (name.len() + alias_values.len()) as u8);
    Row { opt, prefixes, kind, group, alias, bits, name_end, values_end, text }
}

impl Opt {
    /// Every option and group of every release: the oldest release's in clang's order, then the additions.
    pub fn all() -> impl Iterator<Item = Opt> {
        ROWS.iter().map(|row| row.opt)
    }

    /// The option that `argument` spells exactly, such as `-fno-rtti` or `-std=`.
    pub fn spelled(argument: &str, scope: impl Into<OptionScope>) -> Option<Opt> {
        crate::parse::candidates(argument, scope.into())
            .find(|(_, length)| *length == argument.len())
            .map(|(opt, _)| opt)
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(crate) fn name_bytes(self) -> &'static [u8] {
        &self.row().text[..self.row().name_end.into()]
    }

    /// The name without a prefix, such as `std=`.
    pub fn name(self) -> &'static str {
        str::from_utf8(self.name_bytes()).unwrap_or_default()
    }

    pub fn prefixes(self) -> &'static [&'static str] {
        match self.row().prefixes {
            Prefixes::NoPrefix => &[],
            Prefixes::Dash => &["-"],
            Prefixes::DashOrDashes => &["-", "--"],
            Prefixes::Dashes => &["--"],
            Prefixes::DashesSlashOrDash => &["--", "/", "-"],
            Prefixes::SlashOrDash => &["/", "-"],
        }
    }

    /// The name behind its first prefix, such as `-std=`.
    pub fn spelling(self) -> String {
        [self.prefixes().first().unwrap_or(&""), self.name()].concat()
    }

    pub fn kind(self) -> Kind {
        self.row().kind
    }

    pub fn group(self) -> Option<Opt> {
        self.row().group
    }

    pub fn is_alias(self) -> bool {
        self.row().alias.is_some()
    }

    /// The option that this one stands for, or itself.
    pub fn unaliased(self) -> Opt {
        self.row().alias.map_or(self, Opt::unaliased)
    }

    /// The values that an alias supplies, as `-O` supplies `1`.
    pub fn alias_values(self) -> impl Iterator<Item = &'static str> {
        let row = self.row();
        str::from_utf8(&row.text[row.name_end.into()..row.values_end.into()]).unwrap_or_default().split_terminator('\0')
    }

    pub fn has(self, property: Property) -> bool {
        self.row().bits.iter().any(|bits| bits & property as u32 != 0)
    }

    pub fn is_visible(self, scope: impl Into<OptionScope>) -> bool {
        let OptionScope { visibility, release } = scope.into();
        self.row().bits[release as usize] & visibility as u32 != 0
    }

    /// This option, then each group that holds it.
    pub fn lineage(self) -> impl Iterator<Item = Opt> {
        std::iter::successors(Some(self), |opt| opt.group())
    }
}
