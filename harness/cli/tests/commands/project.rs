//! A user's directory, in which tests run the program.

use std::fs;

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_drivecheck");
pub const REFCC: &str = env!("CARGO_BIN_EXE_refcc");

pub struct Project(pub TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::Builder::new().prefix("a projé ").tempdir().unwrap();
        let project = Project(directory);
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn command(&self, arguments: &str) -> duct::Expression {
        let command = duct::cmd(PROGRAM, shlex::split(arguments).unwrap());
        command
            .dir(self.0.path())
            .env("TMPDIR", self.0.path())
            .env_remove("CI")
            .stderr_to_stdout()
            .stdout_capture()
            .unchecked()
    }

    #[track_caller]
    pub fn check(&self, arguments: &str, status: i32, expected: &[&str]) {
        assert_output(&self.command(arguments).run().unwrap(), status, expected);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
pub fn assert_output(output: &std::process::Output, status: i32, expected: &[&str]) {
    let text = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(status), "{text}");
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// A compilation database in the current directory. Each command is already escaped for JSON.
pub fn format_database(commands: &[&str]) -> String {
    let entries: Vec<_> =
        commands.iter().map(|command| format!(r#"{{"directory": ".", "command": "{command}"}}"#)).collect();
    format!("[{}]", entries.join(",\n"))
}

/// The path at which `cargo xtask toolchains` installs a release.
pub fn get_clang(release: &str) -> String {
    format!("{}/.toolchains/{release}/bin/clang", env!("CARGO_MANIFEST_DIR"))
}
