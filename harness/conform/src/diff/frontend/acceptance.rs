//! Whether the frontend accepts the flags that the driver gives it.

use compare::Change;
use plan::{Diagnostic, Plan, Severity};
use runner::DriverUnderTest;

use super::probe::{Action, Probe};

/// `-pedantic` warns of a translation unit without a declaration.
const EMPTY_SOURCE: &str = "typedef int drivecheck_probe;\n";

/// The frontend's warnings and errors for an empty file. The driver's own are in the command's plan.
pub fn collect_diagnostics(driver: &DriverUnderTest, probe: &Probe) -> Result<Vec<Diagnostic>, String> {
    let (output, _) = probe.compile(driver, Action::EmitIr, EMPTY_SOURCE)?;
    let printed = Plan::parse("", &output.stderr, output.status);
    let is_from_frontend = |diagnostic: &&Diagnostic| diagnostic.program.is_empty() || diagnostic.program.contains(':');
    let diagnostics =
        printed.diagnostics().filter(is_from_frontend).filter(|diagnostic| diagnostic.severity >= Severity::Warning);
    let mut diagnostics: Vec<_> = diagnostics.cloned().collect();
    // LLVM's option parser has a format of its own, which starts with the program's name.
    if output.status != 0 && diagnostics.iter().all(|diagnostic| diagnostic.severity < Severity::Error) {
        let line = output.stderr.lines().next().unwrap_or("the compile fails without a message");
        let text =
            line.split_once(": ").map_or(line, |(_, text)| text).split("  Try:").next().unwrap_or(line).to_owned();
        diagnostics.push(Diagnostic { program: String::new(), severity: Severity::Error, text });
    }
    Ok(diagnostics)
}

/// A diagnostic is new unless the first frontend has one as severe about the same flag, in whatever words.
pub fn compare_diagnostics(
    before: &[Diagnostic],
    after: &[Diagnostic],
    changes: &mut Vec<Change>,
    common: &mut Vec<Diagnostic>,
) {
    let get_topic = |diagnostic: &Diagnostic| diagnostic.text.split('\'').nth(1).unwrap_or(&diagnostic.text).to_owned();
    for diagnostic in after {
        if before.iter().any(|old| old.severity >= diagnostic.severity && get_topic(old) == get_topic(diagnostic)) {
            common.push(diagnostic.clone());
        } else {
            changes.push(Change::DiagnosticAdded(diagnostic.severity, diagnostic.text.clone()));
        }
    }
}
