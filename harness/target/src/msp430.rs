//! MSP430 and its hardware multipliers.

use options::{Arg, Opt as O, Warning};

use crate::Target;
use crate::features::Features;
use crate::generated::others::MSP430_DEVICES;

fn get_multiplier_of(device: &str) -> Option<&'static str> {
    MSP430_DEVICES.iter().find(|(name, _)| *name == device).map(|&(_, multiplier)| multiplier)
}

impl<'a> Target<'a> {
    /// The kind of multiplier that `-mhwmult=` names, or else the one that the device has.
    pub fn get_msp430_multiplier(self) -> &'a str {
        let as_written = self.args.value(O::mhwmult_EQ).filter(|&kind| kind != "auto");
        as_written.or_else(|| get_multiplier_of(self.args.value(O::mmcu_EQ)?)).unwrap_or("none")
    }
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { args, diagnostics, .. } = target;
    let device = args.last(O::mmcu_EQ);
    let present = device.and_then(|arg| get_multiplier_of(arg.value()));
    if let (Some(arg), None) = (device, present) {
        return diagnostics.report_clang_unsupported(arg.value());
    }
    let as_written = args.last(O::mhwmult_EQ);
    let Some(arg) = as_written.or(device) else { return };
    let warn = |text: String| diagnostics.warn(Warning::InvalidCommandLineArgument, text);
    let kind = target.get_msp430_multiplier();
    match present {
        None if as_written.map(Arg::value) == Some("auto") => warn(
            "no MCU device specified, but '-mhwmult' is set to 'auto', assuming no hardware multiply; use '-mmcu' to specify \
             an MSP430 device, or '-mhwmult' to set the hardware multiply type explicitly".into(),
        ),
        Some(present) if kind != "none" && kind != present => {
            if present == "none" {
                warn(format!("the given MCU does not support hardware multiply, but '-mhwmult' is set to {kind}"));
            }
            warn(format!("the given MCU supports {present} hardware multiply, but '-mhwmult' is set to {kind}"));
        }
        _ => {}
    }
    match kind {
        "none" => features.extend(["-hwmult16", "-hwmult32", "-hwmultf5"], arg),
        "16bit" => features.push("+hwmult16", arg),
        "32bit" => features.push("+hwmult32", arg),
        "f5series" => features.push("+hwmultf5", arg),
        _ => diagnostics.report_unsupported_argument(arg, kind),
    }
}
