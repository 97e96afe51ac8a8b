//! The triple that dxc's `-T` and `-spirv` stand for.

use options::{Args, Diagnostics, Opt as O, number};

/// The minor version that `6_x` stands for: a library that is linked before it is run.
const OFFLINE: u32 = 15;

/// Each stage's name in a profile and in a triple, and the first shader model that has it.
const STAGES: [(&str, &str, (u32, u32)); 10] = [
    ("ps", "pixel", (4, 0)),
    ("vs", "vertex", (4, 0)),
    ("gs", "geometry", (4, 0)),
    ("hs", "hull", (4, 0)),
    ("ds", "domain", (4, 0)),
    ("cs", "compute", (4, 0)),
    ("lib", "library", (6, 3)),
    ("ms", "mesh", (6, 5)),
    ("as", "amplification", (6, 5)),
    ("rootsig", "rootsignature", (1, 0)),
];

pub fn get_profile_triple(args: &Args, diagnostics: &Diagnostics) -> Option<String> {
    let Some(profile) = args.value(O::target_profile) else {
        diagnostics.error("target profile option (-T) is missing");
        return None;
    };
    let Some((stage, (major, minor))) = parse(profile) else {
        diagnostics.error(format!("invalid profile : {profile}"));
        if args.peek_has(O::spirv) {
            diagnostics.refuse("'-spirv' with an invalid profile");
        }
        return None;
    };
    if args.has(O::spirv) {
        match args.last(O::fspv_target_env_EQ) {
            Some(arg) if arg.value() == "vulkan1.2" => return Some(format!("spirv1.5--vulkan1.2-{stage}")),
            Some(arg) if arg.value() != "vulkan1.3" => diagnostics.report_invalid_value(arg, arg.value()),
            _ => return Some(format!("spirv1.6--vulkan1.3-{stage}")),
        }
    }
    Some(format!("dxilv1.{}--shadermodel{major}.{minor}-{stage}", minor.min(9)))
}

fn parse(profile: &str) -> Option<(&'static str, (u32, u32))> {
    let [name, major, minor] = profile.split('_').collect::<Vec<_>>()[..] else { return None };
    let &(_, stage, first) = STAGES.iter().find(|stage| stage.0 == name)?;
    let minor = if (name, minor) == ("lib", "x") { OFFLINE } else { number::decimal(minor)? };
    let model = (number::decimal(major)?, minor);
    let exists = if name == "rootsig" { model <= (1, 2) } else { minor <= 9 || minor == OFFLINE };
    (exists && model >= first).then_some((stage, model))
}
