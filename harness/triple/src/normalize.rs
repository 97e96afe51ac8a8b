//! Moves the components of a triple to their places, as LLVM does.

use crate::release::version_in;
use crate::{Arch, Environment, ObjectFormat, Os, SubArch, Vendor};

/// The triple with each known component in its place and `unknown` in the gaps.
/// Normalizing twice can give a different answer from normalizing once.
pub fn normalize(text: &str) -> String {
    let mut parts: Vec<&str> = text.split('-').collect();
    let mut meaning = Meaning::default();
    let mut placed: [bool; 4] = std::array::from_fn(|component_index| {
        parts.get(component_index).is_some_and(|part| meaning.read(component_index, part))
    });
    // These are recognized only by the search below, even where they are already in place.
    placed[2] = meaning.os != Os::Unknown;
    placed[3] = meaning.environment != Environment::Unknown;
    meaning.format = parts.get(4).copied().map(ObjectFormat::parse).unwrap_or_default();
    for component_index in 0..4 {
        if !placed[component_index]
            && let Some(from) =
                (0..parts.len()).find(|&index| !is_placed(placed, index) && meaning.read(component_index, parts[index]))
        {
            shift(&mut parts, placed, from, component_index);
            placed[component_index] = true;
        }
    }
    if placed == [true, false, false, true] && parts[1] == "none" && parts[2].is_empty() {
        parts.swap(1, 2);
    }
    parts.iter_mut().filter(|part| part.is_empty()).for_each(|part| *part = "unknown");
    meaning.respell(parts)
}

/// Whether LLVM stops with a fatal error when it normalizes `text`: a shader model past the last that it knows.
pub fn crashes_llvm(text: &str) -> bool {
    text.contains("shadermodel")
        && normalize(text).starts_with("dxil-")
        && crate::Triple::normalized(text).os() == Os::ShaderModel
}

#[derive(Default)]
struct Meaning {
    vendor: Vendor,
    os: Os,
    /// The environment that `mingw32`, `cygwin` or `msys` stands for, in the place of a system.
    windows: Option<&'static str>,
    environment: Environment,
    format: ObjectFormat,
}

impl Meaning {
    /// Reads `part` as the component for `component_index`, and returns whether it is one. A failed attempt is remembered too.
    fn read(&mut self, component_index: usize, part: &str) -> bool {
        match component_index {
            0 => Arch::parse(part) != Arch::Unknown,
            1 => {
                self.vendor = Vendor::parse(part);
                self.vendor != Vendor::Unknown
            }
            2 => {
                self.os = Os::parse(part);
                let layers = [("mingw", "gnu"), ("cygwin", "cygnus"), ("msys", "cygnus")];
                self.windows = layers.into_iter().find(|(name, _)| part.starts_with(name)).map(|(_, layer)| layer);
                self.os != Os::Unknown || self.windows.is_some()
            }
            _ => {
                self.environment = Environment::parse(part);
                self.environment != Environment::Unknown || {
                    self.format = ObjectFormat::parse(part);
                    self.format != ObjectFormat::Unknown
                }
            }
        }
    }

    fn respell(&self, parts: Vec<&str>) -> String {
        let android;
        let mut parts = parts;
        if self.environment == Environment::Android
            && let Some(level) = parts[3].strip_prefix("androideabi")
        {
            android = format!("android{level}");
            parts[3] = &android;
        }
        if (self.vendor, self.environment) == (Vendor::Suse, Environment::GnuEabi) {
            parts[3] = "gnueabihf";
        }
        if self.os == Os::Windows || self.windows.is_some() {
            let format =
                (!matches!(self.format, ObjectFormat::Unknown | ObjectFormat::Coff)).then(|| self.format.name());
            parts.resize(4, "");
            parts[2] = "windows";
            if self.windows.is_none() && self.environment == Environment::Unknown {
                parts[3] = format.unwrap_or("msvc");
            } else {
                parts[3] = self.windows.unwrap_or(parts[3]);
                parts.extend(format);
            }
        }
        if parts[0] == "dxil" {
            parts.truncate(4);
            if self.os == Os::ShaderModel {
                parts[0] = dxil_for(parts[2]);
            }
        }
        parts.join("-")
    }
}

fn dxil_for(shader_model: &str) -> &'static str {
    let minor = match version_in(shader_model.trim_start_matches("shadermodel")).parts() {
        _ if shader_model == "shadermodel6.x" => 9,
        [6, minor, ..] => minor,
        _ => 0,
    };
    Arch::Dxil.name_with(SubArch::Dxil(u8::try_from(minor).unwrap_or(u8::MAX)))
}

fn is_placed(placed: [bool; 4], index: usize) -> bool {
    placed.get(index) == Some(&true)
}

/// Moves `parts[from]` to `to`. Parts in the way go right, around those already placed, until they fill a gap.
fn shift(parts: &mut Vec<&str>, placed: [bool; 4], mut from: usize, to: usize) {
    let free_from = |index: usize| (index..index + 5).find(|&index| !is_placed(placed, index)).unwrap_or(index);
    let insert = |parts: &mut Vec<_>, mut index: usize, mut carried| {
        while let Some(slot) = parts.get_mut(index) {
            carried = std::mem::replace(slot, carried);
            if str::is_empty(carried) {
                return;
            }
            index = free_from(index + 1);
        }
        parts.push(carried);
    };
    if to < from {
        let carried = std::mem::take(&mut parts[from]);
        insert(parts, to, carried);
    }
    while from < to {
        insert(parts, from, "");
        from = free_from(from + 1);
    }
}
