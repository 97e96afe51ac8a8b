//! AVR's microcontrollers.

use crate::generated::avr::DEVICES;

pub struct AvrDevice {
    pub name: &'static str,
    /// The linker's emulation.
    pub family: &'static str,
    /// Where avr-libc and libgcc keep its libraries.
    pub directory: &'static str,
    /// The address of its data memory, if it has any.
    pub data: Option<u32>,
}

impl AvrDevice {
    pub fn find_named(name: &str) -> Option<&'static Self> {
        DEVICES.iter().find(|device| device.name == name)
    }
}
