//! Masks plans and compares them. It starts no process and does not know where a plan came from.

mod argument;
mod cause;
mod change;
mod exact;
mod flow;
mod generalize;
mod impact;
pub mod ir;
mod job_diff;
mod mask;
pub mod ordering;
mod remedy;
mod rename;
mod rewrite;
mod rich_text;
mod role;
mod semantic;
mod setting;
mod topic;

pub use argument::{Argument, split_arguments};
pub use cause::{Cause, CauseChoices, assign_causes};
pub use change::{Category, Change, ItemKind, WarningLevel};
pub use exact::NormalizedPlan;
pub use flow::{find_job_dependencies, get_output, has_unread_temp_file, reads_file};
pub use impact::Impact;
pub use mask::{Installation, Mask, Masks, Purpose, normalize_path};
pub use remedy::suggest_remedies;
pub use rewrite::map_plan_text;
pub use rich_text::{RichText, Span};
pub use role::{Pair, Role, Stage, get_value, pair_jobs};
pub use semantic::{Changes, compare, compare_facts, is_driver_output, is_rejection};

/// Compiles a constant regular expression on first use.
#[macro_export]
macro_rules! pattern {
    ($text:expr) => {
        std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is a constant"))
    };
}
