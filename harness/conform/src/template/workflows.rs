//! Writes the GitHub workflows that run a suite, and the action that they use.

use std::path::{Path, PathBuf};

use fs::FileError;
use plan::shell;

const WORKFLOWS: [(&str, &str); 2] = [
    ("workflows/drivecheck.yml", include_str!("../../workflows/drivecheck.yml")),
    ("workflows/drivecheck-nightly.yml", include_str!("../../workflows/drivecheck-nightly.yml")),
];
const ACTION_PATH: &str = "actions/drivecheck/action.yml";

/// Writes into `.github` of the repository that holds `suite_directory`, or of that directory outside a repository.
/// Returns each path, and whether it was written: a file that exists is kept.
pub fn write_workflows(
    suite_directory: &Path,
    driver_name: &str,
    action_text: &str,
) -> Result<Vec<(PathBuf, bool)>, FileError> {
    let suite = suite_directory.canonicalize().map_err(|error| FileError::new(suite_directory, error))?;
    let root = suite.ancestors().find(|directory| directory.join(".git").exists()).unwrap_or(&suite);
    let relative_suite = Path::new(".").join(suite.strip_prefix(root).unwrap_or(&suite));
    let values = [
        ("@SUITE@", relative_suite.to_string_lossy().into_owned()),
        ("@GOLDEN@", relative_suite.join(crate::golden::DIRECTORY_NAME).to_string_lossy().into_owned()),
        ("@DRIVER@", make_driver_relative(driver_name, root)),
        ("@VERSION@", env!("CARGO_PKG_VERSION").into()),
    ];
    let workflows = WORKFLOWS.map(|(name, template)| (name, fill_template(template, &values)));
    let write_file = |(name, text): (&str, String)| {
        let path = root.join(".github").join(name);
        let is_new = path.symlink_metadata().is_err();
        is_new.then(|| fs::replace_file(&path, text)).transpose()?;
        Ok((path, is_new))
    };
    workflows.into_iter().chain([(ACTION_PATH, action_text.to_owned())]).map(write_file).collect()
}

/// A workflow runs in the repository's root, so a file of the repository is named from there.
fn make_driver_relative(driver_name: &str, root: &Path) -> String {
    let make_relative = |arg: &str| {
        let path = std::path::absolute(arg).ok().filter(|path| path.is_file())?;
        let path = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        Some(Path::new(".").join(path.strip_prefix(root).ok()?).to_string_lossy().into_owned())
    };
    let rewrite_command = || {
        let args = shlex::split(driver_name).filter(|args| args.len() > 1)?;
        Some(shell::join(args.iter().map(|arg| make_relative(arg).unwrap_or_else(|| arg.clone()))))
    };
    make_relative(driver_name).or_else(rewrite_command).unwrap_or_else(|| driver_name.to_owned())
}

/// A value becomes one shell argument inside a double-quoted YAML string, and never a GitHub expression.
fn fill_template(template: &str, values: &[(&str, String)]) -> String {
    let pattern = regex::Regex::new("@[A-Z]+@").expect("the pattern is a constant");
    let format_value = |found: &regex::Captures| {
        let value = values.iter().find(|(name, _)| *name == &found[0]).map_or(&found[0], |(_, value)| value);
        let json = serde_json::Value::from(shell::quote(value).replace("${{", "$''{{")).to_string();
        json[1..json.len() - 1].to_owned()
    };
    pattern.replace_all(template, format_value).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_driver_name_stays_text() {
        let name = "cc \"${{ secrets.KEY }}\" @SUITE@\n";
        let yaml = super::fill_template("\"--driver @DRIVER@\"", &[("@DRIVER@", name.into()), ("@SUITE@", "s".into())]);
        assert!(!yaml.contains("${{") && !yaml.contains('\n'), "{yaml}");
        assert_eq!(shlex::split(&serde_json::from_str::<String>(&yaml).unwrap()).unwrap(), ["--driver", name]);
    }
}
