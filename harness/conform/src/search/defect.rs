//! How one case fails.

use compare::RichText;
use plan::shell;
use runner::{DriverRunner, Failure, add_dry_run_flag};

use super::{TestScript, crash};

pub type CaseResult = Result<(), CaseFailure>;

/// Why a case did not pass.
#[derive(Debug)]
pub enum CaseFailure {
    Defect(Box<Defect>),
    /// Neither a pass nor a defect: a driver does not model the given feature.
    Refused(String),
    /// The driver process did not start, or was interrupted.
    Aborted(Failure),
}

#[derive(Clone, Debug)]
pub struct Defect {
    pub kind: DefectKind,
    /// Equal for duplicates: it has no value that is specific to one case.
    pub signature: String,
    /// One sentence, which waivers match.
    pub text: RichText,
    pub command: String,
    /// A test that fails for as long as the defect is there.
    pub script: TestScript,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DefectKind {
    Crash,
    Hang,
    Law,
    Disagreement,
}

impl DefectKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Law => "law",
            Self::Disagreement => "disagreement",
        }
    }
}

impl Defect {
    /// Makes the reproducer and the test start with `setup_command`.
    pub fn prepend_setup(&mut self, setup_command: &str) {
        self.command = format!("{setup_command} && {}", self.command);
        self.script.prepend_run_line(&setup_command.replace('%', "%%"));
    }

    /// Whether the signature tells where the driver went wrong. That of a hang, or of a silent death, does not.
    pub fn has_location(&self) -> bool {
        self.kind != DefectKind::Hang && !self.signature.contains(crash::NO_STACK_DUMP)
    }

    /// Whether this is a crash with the stack dump that `other` lacks. A damaged stack gives one only now and then.
    pub fn adds_location_to(&self, other: &Defect) -> bool {
        self.kind == DefectKind::Crash
            && other.kind == DefectKind::Crash
            && self.has_location()
            && !other.has_location()
    }
}

impl From<Defect> for CaseFailure {
    fn from(defect: Defect) -> Self {
        Self::Defect(Box::new(defect))
    }
}

impl CaseFailure {
    /// The driver failed to `-###` with these arguments.
    pub fn from_plan(failure: Failure, runner: &DriverRunner, args: &[String]) -> Self {
        Self::from_run(failure, runner, &add_dry_run_flag(args))
    }

    pub fn from_run(failure: Failure, runner: &DriverRunner, args: &[String]) -> Self {
        let (kind, signature) = match &failure {
            Failure::Refused(feature) => return Self::Refused(feature.clone()),
            _ if !failure.is_driver_defect() => return Self::Aborted(failure),
            Failure::Crashed { how, stderr } => {
                (DefectKind::Crash, format!("crashes: {}", crash::compute_signature(how, stderr)))
            }
            Failure::TimedOut => (DefectKind::Hang, "hangs".to_owned()),
            other => (DefectKind::Crash, other.to_string()),
        };
        let text = RichText::from(format!("the driver {signature}, on ")).code(shell::join(args));
        // `not` takes a crash for a failure, so an error is as good as a plan.
        let clang = format!("env LLVM_DISABLE_SYMBOLIZATION=1 {}", TestScript::format_clang_command(args));
        let script = TestScript::default().add_run_line(&format!("{clang} || not {clang}"));
        Defect { kind, signature, text, command: runner.format_command(args), script }.into()
    }
}
