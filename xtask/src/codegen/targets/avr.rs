//! AVR's microcontrollers, from how the oracle links for each.

use anyhow::Result;

use super::{Generator, rows, table};

pub fn generate(generator: &Generator) -> Result<()> {
    // Only with a C library at hand does the link name the device's directory.
    let sysroot = tempfile::tempdir()?;
    std::fs::create_dir(sysroot.path().join("avr"))?;
    let message = generator.report("-cc1 -triple avr -target-cpu ?")?;
    let mut devices = Vec::new();
    for name in rows(&message, "values are: (.*)")?.iter().flat_map(|[names]| names.split(", ")) {
        let link =
            generator.report(&format!("-### --target=avr -mmcu={name} --sysroot={} -lm", sysroot.path().display()))?;
        let Ok(found) = rows(&link, r#""-L[^"]*/avr/lib/([^"]*)".*"-m(avr\w+)""#) else { continue };
        let [directory, family] = found[0];
        let data = rows::<1>(&link, r"ORIGIN__=(\w+)").map_or("None".into(), |found| format!("Some({})", found[0][0]));
        devices
            .push(format!("Device {{ name: {name:?}, family: {family:?}, directory: {directory:?}, data: {data} }}"));
    }
    let tables = ["use crate::AvrDevice as Device;\n".to_owned(), table("DEVICES", "Device", devices)];
    generator.write_target("avr", "AVR's microcontrollers.", &tables)
}
