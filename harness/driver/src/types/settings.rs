//! The values of the driver-wide `-flto=`, `-save-temps=` and `-fembed-bitcode=` settings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lto {
    Full,
    Thin,
}

impl Lto {
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Thin => "thin",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveTemps {
    CurrentDirectory,
    BesideOutput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmbedBitcode {
    InObject,
    Marker,
}
