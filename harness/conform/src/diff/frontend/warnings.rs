//! The severity that each warning has under a command's flags, read from the frontend itself.

use std::collections::BTreeMap;

use compare::{Change, WarningLevel};
use runner::{DriverUnderTest, Invocation};

use super::probe::{Action, Probe};

pub type Levels = BTreeMap<String, WarningLevel>;

/// The frontend prints its table of severities only once a pragma has changed it.
const SOURCE: &str = "#pragma clang diagnostic ignored \"-Wunknown-pragmas\"\ntypedef int drivecheck_probe;\n#pragma clang __debug diag_mapping\n";

pub fn list_names(driver: &DriverUnderTest) -> Result<Vec<String>, String> {
    let output = driver.run(&Invocation::new(["--autocomplete=-W"])).map_err(|failure| failure.to_string())?;
    let names = output.stdout.lines().filter_map(|line| line.split('\t').next()?.strip_prefix("-W"));
    Ok(names.filter(|name| !name.starts_with("no-") && !name.ends_with([',', '='])).map(String::from).collect())
}

pub fn collect_levels(driver: &DriverUnderTest, probe: &Probe, names: &[String]) -> Result<Levels, String> {
    // The table lists only the warnings that some flag has touched. This one touches them without changing them.
    let flags =
        names.iter().map(|name| format!("-Wno-fatal-errors={name}")).chain(["-Wno-unknown-warning-option".into()]);
    let (output, _) = probe.with_flags(&flags.collect::<Vec<_>>()).compile(driver, Action::CheckSyntax, SOURCE)?;
    let levels = parse_levels(&output.stderr, &probe.flags);
    if levels.is_empty() { Err("does not list the severities of its warnings".into()) } else { Ok(levels) }
}

pub fn compare_levels(before: &Levels, after: &Levels) -> Vec<Change> {
    let find_change = |(name, to): (&String, &WarningLevel)| {
        let from = before.get(name).copied().unwrap_or_default();
        (*to > from).then(|| Change::WarningRaised { name: name.clone(), from, to: *to })
    };
    after.iter().filter_map(find_change).collect()
}

/// A line is `name: severity tags`. `-Werror`, `-Weverything` and `-w` apply on top of the table.
fn parse_levels(text: &str, flags: &[String]) -> Levels {
    let has_flag = |names: &[&str]| flags.iter().any(|flag| names.contains(&flag.as_str()));
    let last_error_flag =
        flags.iter().rfind(|flag| ["-Werror", "/WX", "-WX", "-Wno-error", "/WX-"].contains(&flag.as_str()));
    let are_errors = last_error_flag.is_some_and(|flag| !["-Wno-error", "/WX-"].contains(&flag.as_str()));
    let (are_silenced, are_all_enabled) = (has_flag(&["-w", "/w"]), has_flag(&["-Weverything", "/Wall"]));
    let mut levels = Levels::new();
    for (name, state) in text.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(": ")) {
        let tags: Vec<_> = state.split(' ').collect();
        let is_warning = tags[0] == "warning" || (tags[0] == "ignored" && are_all_enabled && tags.contains(&"default"));
        let level = match tags[0] {
            "error" | "fatal" => WarningLevel::Error,
            _ if !is_warning || are_silenced => WarningLevel::Disabled,
            _ if are_errors && !tags.contains(&"no-error") => WarningLevel::Error,
            _ => WarningLevel::Warning,
        };
        if !name.starts_with('<') && !name.contains(' ') {
            let known = levels.entry(name.to_owned()).or_default();
            *known = level.max(*known);
        }
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_raised_severity_is_a_change() {
        let check = |flag: &str, expected: &[&str]| {
            let before = "    a: warning default\n    b: ignored default\n    c: error default\n";
            let after =
                "    a: error default\n    b: warning default\n    c: warning default\n    d: warning no-error\n";
            let [before, after] = [before, after].map(|text| parse_levels(text, &[flag.into()]));
            let found: Vec<_> = compare_levels(&before, &after)
                .iter()
                .map(|change| change.to_message().to_string().replace("the warning ", ""))
                .collect();
            assert_eq!(found, expected);
        };
        check("-O2", &["`-Wa` is now an error", "`-Wb` is now enabled", "`-Wd` is now enabled"]);
        check("-Werror", &["`-Wb` is now an error", "`-Wd` is now enabled"]);
        check("-w", &["`-Wa` is now an error"]);
    }
}
