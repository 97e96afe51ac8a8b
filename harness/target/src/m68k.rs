//! The Motorola 68000 family.

use options::Opt as O;
use plan::WithOrigin;

use crate::Target;
use crate::features::{Features, get_origin};

const MODELS: [O; 6] = [O::m68000, O::m68010, O::m68020, O::m68030, O::m68040, O::m68060];
const RESERVABLE: &[O] = &[
    O::ffixed_a0,
    O::ffixed_a1,
    O::ffixed_a2,
    O::ffixed_a3,
    O::ffixed_a4,
    O::ffixed_a5,
    O::ffixed_a6,
    O::ffixed_d0,
    O::ffixed_d1,
    O::ffixed_d2,
    O::ffixed_d3,
    O::ffixed_d4,
    O::ffixed_d5,
    O::ffixed_d6,
    O::ffixed_d7,
];

pub fn get_cpu(target: Target) -> Option<WithOrigin<String>> {
    let Some(arg) = target.get_option(O::mcpu_EQ) else {
        let flag = MODELS.into_iter().find_map(|model| target.args.last(model))?;
        return Some(WithOrigin::new(flag.opt().name().to_uppercase(), flag));
    };
    let name = match MODELS.iter().find(|model| [model.name(), &model.name()[1..]].contains(&arg.value())) {
        Some(model) => model.name().to_uppercase(),
        None if arg.value() == "common" => "generic".into(),
        None => arg.value().into(),
    };
    Some(WithOrigin::new(name, arg))
}

pub fn add_features(target: Target, features: &mut Features) {
    let float = target.args.last([O::msoft_float, O::mhard_float, O::m68881]);
    if let Some(arg) = float.filter(|arg| arg.is(O::msoft_float)) {
        features.extend(["-isa-68881", "-isa-68882"], arg);
    } else {
        match get_cpu(target).as_ref().map(|cpu| (cpu.value.as_str(), cpu.origin)) {
            Some(("M68000" | "M68010", _)) if float.is_some() => features.push("+isa-68881", get_origin(float)),
            Some(("M68020", origin)) => features.push("+isa-68881", origin),
            Some(("M68030" | "M68040" | "M68060", origin)) => features.push("+isa-68882", origin),
            _ => {}
        }
    }
    features.reserve(target.args, RESERVABLE);
}
