//! Recognizes a driver's upstream release by the options that it accepts, for a vendor that has its own version numbers.

use crate::{DriverUnderTest, Invocation};

/// Each release, with three driver options that it introduced. Two must be known, so one backport misleads nothing.
const NEW_OPTIONS: [(u32, [&str; 3]); 7] = [
    (17, ["-fassume-unique-vtables", "-fkeep-persistent-storage-variables", "-funified-lto"]),
    (18, ["-fcoverage-mcdc", "-fcx-limited-range", "-fopenacc"]),
    (19, ["-fbasic-block-address-map", "-fraw-string-literals", "-fseparate-named-sections"]),
    (20, ["-fsanitize-merge", "-fwrapv-pointer", "-fxray-shared"]),
    (21, ["-floop-interchange", "-fprofile-continuous", "-funique-source-file-names"]),
    (22, ["-fdefer-ts", "-fnamed-loops", "-fpartition-static-data-sections"]),
    (23, ["-flifetime-dse", "-fsanitize-trap-loop", "-fstrict-bool"]),
];
const NEWEST_RELEASE: u32 = NEW_OPTIONS[NEW_OPTIONS.len() - 1].0;
/// A banner this far past [`NEWEST_RELEASE`] is taken for a later release, and not for a vendor's number.
const MAX_RELEASES_AHEAD: u32 = 4;
/// A driver that does not reject this option shows nothing by accepting the others.
const CONTROL_OPTION: &str = "-fdrivecheck-unknown-option";

/// `None` if the banner's release stands.
pub(crate) fn recognize_release(
    driver: &DriverUnderTest,
    banner: Option<&str>,
    banner_release: Option<u32>,
) -> Option<u32> {
    let is_plausible = |release: u32| (NEW_OPTIONS[0].0..=NEWEST_RELEASE + MAX_RELEASES_AHEAD).contains(&release);
    if banner.is_some_and(|banner| banner.starts_with("clang version")) && banner_release.is_some_and(is_plausible) {
        return None;
    }
    let options = NEW_OPTIONS.iter().flat_map(|(_, options)| options).copied();
    let args = ["-fsyntax-only", "-x", "c", "/dev/null", CONTROL_OPTION].into_iter().chain(options);
    let plan = driver.plan(&Invocation::new(args)).ok()?;
    let is_unknown = |option: &str| {
        let mut errors = plan.diagnostics().filter_map(|diagnostic| diagnostic.text.strip_prefix("unknown argument"));
        errors.any(|text| text.split('\'').nth(1) == Some(option))
    };
    choose_release(is_unknown, banner_release)
}

fn choose_release(is_unknown: impl Fn(&str) -> bool, banner_release: Option<u32>) -> Option<u32> {
    let count_known = |options: &[&str; 3]| options.iter().filter(|option| !is_unknown(option)).count();
    let (release, _) = NEW_OPTIONS.iter().take_while(|(_, options)| count_known(options) >= 2).last()?;
    let is_banner_right = banner_release.is_some_and(|banner_release| {
        // A snapshot between two releases has some of the later one's options.
        let is_snapshot = NEW_OPTIONS.iter().any(|(next, options)| *next == banner_release && count_known(options) > 0);
        let is_later = *release == NEWEST_RELEASE && banner_release <= release + MAX_RELEASES_AHEAD;
        banner_release == *release || (banner_release > *release && (is_snapshot || is_later))
    });
    (is_unknown(CONTROL_OPTION) && !is_banner_right).then_some(*release)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The driver knows the options of `release` and earlier, and also `backported_option`.
    fn check(release: u32, backported_option: &str, banner_release: Option<u32>, expected: Option<u32>) {
        let known = || NEW_OPTIONS.iter().filter(|(first, _)| *first <= release).flat_map(|(_, options)| options);
        let is_unknown = |option: &str| option != backported_option && !known().any(|known| *known == option);
        assert_eq!(choose_release(is_unknown, banner_release), expected);
    }

    #[test]
    fn options_override_only_a_banner_that_they_contradict() {
        check(20, "", Some(2), Some(20));
        check(20, "-floop-interchange", Some(17), Some(20));
        check(20, "", None, Some(20));
        check(23, "", Some(2025), Some(23));
        check(20, "", Some(20), None);
        check(20, "-floop-interchange", Some(21), None);
        check(23, "", Some(24), None);
        check(16, "", Some(16), None);
        check(23, CONTROL_OPTION, Some(2), None);
    }
}
