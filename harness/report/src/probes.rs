//! The report of `drivecheck probes`.

use std::collections::BTreeSet;

use compare::RichText;
use runner::DriverUnderTest;
use runner::probes::{FileAccessTrace, Probe, Purpose};

use crate::{Count, Document, Item, Section, Severity, format_count};

pub fn create_document(driver: &DriverUnderTest, command: &str, trace: &FileAccessTrace) -> Document {
    let create_section = |purpose: Purpose| Section {
        is_folded: purpose == Purpose::Start,
        ..Section::new(purpose.name(), Severity::Good, trace.list_probes(purpose).map(create_item))
    };
    let purposes: BTreeSet<_> = trace.probes.iter().map(|probe| probe.purpose).collect();
    let list_driver_probes = || trace.probes.iter().filter(|probe| probe.purpose != Purpose::Start);
    let (found, escapes) = (
        list_driver_probes().filter(|probe| probe.existed).count(),
        list_driver_probes().filter(|probe| probe.escapes).count(),
    );
    let mut summary =
        format!("The driver looked for {} and found {found}", format_count(list_driver_probes().count(), "path"));
    summary += &trace.sysroot.as_ref().map_or(".".into(), |_| format!("; {escapes} are outside the sysroot."));
    let mut notes = Vec::new();
    match &trace.result {
        Ok(output) if output.status == 0 => {}
        Ok(output) => {
            let error = output.stderr.lines().find(|line| line.contains("error")).unwrap_or_default();
            notes.push(RichText::from(format!("The driver exited with status {}: ", output.status)).code(error));
        }
        Err(failure) => summary = format!("The driver {failure}. {summary}"),
    }
    let counts = [("probes", list_driver_probes().count()), ("found", found), ("outside_the_sysroot", escapes)];
    Document {
        title: "drivecheck probes".into(),
        summary,
        severity: if trace.result.is_ok() { Severity::Good } else { Severity::Incomplete },
        facts: vec![("driver".into(), driver.name().into()), ("command".into(), command.into())],
        counts: counts.map(|(key, number)| Count { key, number, severity: Severity::Good }).into(),
        sections: purposes.into_iter().map(create_section).collect(),
        notes,
        evidence: crate::Evidence::new(list_driver_probes().count(), 0),
        ..Document::default()
    }
}

fn create_item(probe: &Probe) -> Item {
    let labels = [
        Some(if probe.existed { "found" } else { "absent" }.to_owned()),
        (probe.access_count > 1).then(|| format_count(probe.access_count, "time")),
        probe.escapes.then(|| "outside the sysroot".into()),
    ];
    Item {
        labels: labels.into_iter().flatten().collect(),
        ..Item::new(RichText::default().code(probe.path.to_string_lossy()))
    }
}
