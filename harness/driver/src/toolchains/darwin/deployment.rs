//! Works out the deployment target, from the many places that can name it.

use options::{Arg, Args, Opt as O, Warning};
use plan::DefaultRule;
use release::{Behavior, VendorPatch};
use triple::{Arch, Environment, Os, Triple, Version};

use crate::config::driver_config::get_conda_sysroot;
use crate::config::profile::Profile;
use crate::detect::apple_sdk::{self, Sdk};
use crate::toolchain::ToolchainContext;
use crate::types::apple_target::Platform::*;
use crate::types::apple_target::{EnvironmentKind, Platform, Target};

#[derive(Clone)]
pub struct Deployment {
    pub target: Target,
    pub sdk: Option<Sdk>,
    /// The second system that a zippered build is also for.
    pub variant: Option<Triple>,
}

/// One place's answer.
struct Claim {
    platform: Platform,
    environment_kind: EnvironmentKind,
    /// `None` if it is malformed.
    version: Option<Version>,
    /// How diagnostics name the place.
    source: String,
    is_explicit: bool,
    x86_means_simulator: bool,
}

/// Each platform's options for a device and for the simulator.
const MINIMUMS: [(Platform, [O; 2]); 4] = [
    (MacOs, [O::mmacos_version_min_EQ; 2]),
    (Ios, [O::mios_version_min_EQ, O::mios_simulator_version_min_EQ]),
    (TvOs, [O::mtvos_version_min_EQ, O::mtvos_simulator_version_min_EQ]),
    (WatchOs, [O::mwatchos_version_min_EQ, O::mwatchos_simulator_version_min_EQ]),
];

/// Whether an argument can pick another system than the triple's macOS.
pub fn may_leave_macos(args: &Args) -> bool {
    args.peek_has(O::mtargetos_EQ) || MINIMUMS.iter().any(|&(platform, ids)| platform != MacOs && args.peek_has(ids))
}

impl Claim {
    fn new(
        platform: Platform,
        environment_kind: EnvironmentKind,
        version: Option<Version>,
        source: String,
        is_explicit: bool,
    ) -> Self {
        Self { platform, environment_kind, version, source, is_explicit, x86_means_simulator: true }
    }

    /// A version that no option gave is added as one, which shows where the command line is recorded.
    fn as_argument(&self, args: &Args) -> Option<Arg> {
        let (_, options) = MINIMUMS.iter().find(|row| row.0 == self.platform)?;
        let is_explicit = self.source.starts_with('-') || args.peek_has(*options);
        let option = options[usize::from(self.environment_kind == EnvironmentKind::Simulator)];
        let arg = Arg::new(
            option,
            [self.version.filter(|_| !is_explicit)?.to_string()],
            plan::Origin::Default(DefaultRule::DeploymentTarget),
        );
        arg.claim();
        Some(arg)
    }
}

fn get_environment_kind(triple: &Triple) -> EnvironmentKind {
    match triple.environment() {
        Environment::Simulator => EnvironmentKind::Simulator,
        Environment::MacAbi => EnvironmentKind::Catalyst,
        _ => EnvironmentKind::Native,
    }
}

struct Resolver<'a> {
    context: &'a ToolchainContext<'a>,
    args: &'a Args,
    sdk: Option<Sdk>,
}

/// `args` may gain `-isysroot` from a variable.
pub fn resolve(context: &ToolchainContext, args: &mut Args, arch: &str) -> Deployment {
    match args.value(O::isysroot) {
        Some(directory) if !context.config.host.exists(directory) => {
            context.diagnostics.warn(Warning::MissingSysroot, format!("no such sysroot directory: '{directory}'"))
        }
        Some(_) => {}
        None => {
            let roots = [
                ("SDKROOT", context.config.host.variable("SDKROOT")),
                (Profile::CONDA_SYSROOT, get_conda_sysroot(context.config.host, context.config.profile)),
            ];
            args.extend(roots.into_iter().find_map(|(variable, root)| {
                let root =
                    root.filter(|root| root.starts_with('/') && root != "/" && context.config.host.exists(root))?;
                Some(Arg::new(O::isysroot, [root], plan::Origin::Variable(variable)))
            }));
            let runs_xcrun = context.config.has_patch(VendorPatch::CondaBuildSysroot)
                && !args.peek_has(O::isysroot)
                && !context.config.host.exists("/usr/include/sys/types.h");
            if runs_xcrun && crate::config::host_paths::search_path(context.config.host, "xcrun").is_some() {
                context.refuse("the SDK path that 'xcrun' reports");
            }
        }
    }
    let mut resolver = Resolver {
        context,
        args,
        sdk: args
            .value(O::isysroot)
            .and_then(|directory| Sdk::read(context.config.host, directory, context.diagnostics)),
    };
    let (claim, variant) = resolver.by_triple().unwrap_or_else(|| {
        (resolver.by_target_os().unwrap_or_else(|| resolver.resolve_from_weaker_sources(arch)), None)
    });
    let implied = claim.as_argument(args);
    let target = resolver.settle(claim, variant.as_ref());
    if let Some(other) = variant.as_ref().filter(|other| !other.os().is_valid_version(other.os_version())) {
        resolver.error(format!("invalid version number in '{other}'"));
    }
    if !context.config.has(Behavior::DarwinSdkVerification) {
        resolver.check_sdk_name(target.platform);
    }
    let sdk = resolver.sdk;
    args.extend(implied);
    Deployment { target, sdk, variant }
}

/// Warns if the SDK is for a platform other than that of `triple`, the effective triple.
pub fn verify_sdk(context: &ToolchainContext, deployment: &Deployment, triple: &Triple) {
    let name = apple_sdk::get_name(context.args.peek(O::isysroot).map_or("", Arg::value));
    let platform = deployment.target.platform;
    let get_key = |triple: &Triple| {
        (
            triple.arch() == Arch::Thumb || triple.arch() == Arch::Arm,
            triple.is_x86(),
            triple.is_64_bit(),
            triple.sub_arch(),
            triple.os(),
            triple.environment(),
        )
    };
    let (name, is_supported) = match &deployment.sdk {
        Some(sdk) if sdk.supported_triples.is_empty() => {
            return context.refuse("an SDK whose supported targets are unknown");
        }
        Some(sdk) => (&*sdk.display_name, sdk.supported_triples.iter().any(|other| get_key(other) == get_key(triple))),
        None => (name, name.is_empty() || platform == XrOs || name.starts_with(platform.family())),
    };
    if !is_supported {
        context
            .diagnostics
            .warn(Warning::IncompatibleSysroot, format!("using sysroot for '{name}' but targeting '{triple}'"));
    }
}

impl Resolver<'_> {
    fn error(&self, text: String) {
        self.context.diagnostics.error(text);
    }

    /// Only a triple can have a second system beside it.
    fn by_triple(&self) -> Option<(Claim, Option<Triple>)> {
        let (triple, arg) = (self.context.triple, self.args.last(O::target)?);
        let platform = Platform::of(triple.os()).filter(|_| triple.os() != Os::Darwin)?;
        let variant = self.variant();
        if let Some(other) = self.args.last(O::mtargetos_EQ) {
            self.error(format!("cannot specify '{other}' along with '{arg}'"));
        }
        let mut claim = Claim::new(
            platform,
            get_environment_kind(triple),
            Some(self.default_version(platform)),
            arg.to_string(),
            true,
        );
        match self.by_minimum() {
            Some(other) if other.platform == platform && triple.os_version().major == 0 => {
                claim.version = other.version
            }
            Some(other) if other.platform != platform || other.version != claim.version => {
                self.context.diagnostics.report_overriding(other.source, arg)
            }
            _ => {}
        }
        Some((claim, variant))
    }

    /// The release that the triple names or implies.
    fn default_version(&self, platform: Platform) -> Version {
        let triple = self.context.triple;
        match platform {
            MacOs if triple.os() == Os::MacOsX && triple.os_version().major != 0 => triple.os_version(),
            MacOs => triple.macos_version().filter(|version| version.major < 1000).unwrap_or_else(|| {
                self.context.refuse("a release of Darwin that matches none of macOS");
                Version::default()
            }),
            Ios if triple.is_mac_catalyst() && triple.os_version().major == 0 => Version::new(13, 1),
            TvOs => triple.os_version(),
            Ios | WatchOs if triple.os_version().major != 0 && triple.os() != Os::Darwin => triple.os_version(),
            Ios => triple.ios_version(),
            WatchOs => triple.watchos_version(),
            XrOs => Some(triple.os_version()).filter(|version| version.major != 0).unwrap_or(Version::major(1)),
            DriverKit => triple.driverkit_version(),
        }
    }

    fn variant(&self) -> Option<Triple> {
        let (local, mut chosen) = (self.context.triple, None);
        for arg in self.args.peek_all(O::darwin_target_variant) {
            let other = Triple::new(arg.value());
            if other.arch_name() != local.arch_name() || chosen.is_some() {
                continue;
            }
            arg.claim();
            let zips = |mac: &Triple, ios: &Triple| mac.is_macos() && ios.os() == Os::Ios && ios.is_mac_catalyst();
            if !zips(local, &other) && !zips(&other, local) {
                self.error(format!(
                    "unsupported '{}' value '{}'; use 'ios-macabi' instead",
                    arg.spelling(),
                    arg.value()
                ));
                continue;
            }

            chosen = Some(other);
        }
        chosen
    }

    fn by_target_os(&self) -> Option<Claim> {
        let arg = self.args.last(O::mtargetos_EQ)?;
        let named = Triple::new(format!("unknown-apple-{}", arg.value()));
        let Some(platform) =
            Platform::of(named.os()).filter(|&platform| platform != DriverKit && named.os() != Os::Darwin)
        else {
            self.error(format!("invalid OS value '{}' in '{arg}'", named.os_name()));
            return None;
        };
        if named.os_version().major == 0 {
            self.error(format!("invalid version number in '{arg}'"));
            return None;
        }
        if let Some(other) = self.by_minimum() {
            self.error(format!("cannot specify '{}' along with '{arg}'", other.source));
        }
        Some(Claim {
            x86_means_simulator: false,
            ..Claim::new(platform, get_environment_kind(&named), Some(named.os_version()), arg.to_string(), true)
        })
    }

    fn by_minimum(&self) -> Option<Claim> {
        let given: Vec<(Platform, &Arg)> =
            MINIMUMS.iter().filter_map(|&(platform, ids)| Some((platform, self.args.last(ids)?))).collect();
        let &(platform, arg) = given.first()?;
        given.get(1).inspect(|(_, other)| self.context.diagnostics.report_not_allowed_with(arg, other));
        let environment_kind =
            if arg.opt().name().contains("simulator") { EnvironmentKind::Simulator } else { EnvironmentKind::Native };
        if arg.value().is_empty() {
            self.error(format!("missing version number in '{arg}'"));
            return None;
        }
        Some(self.parse_claim(platform, environment_kind, arg.value(), arg.to_string()))
    }

    fn resolve_from_weaker_sources(&mut self, arch: &str) -> Claim {
        if let Some(claim) = self.by_minimum() {
            return claim;
        }
        match (self.by_variables(), self.by_sdk()) {
            (Some(claim), Some(sdk)) => {
                Claim { environment_kind: sdk.environment_kind, x86_means_simulator: false, ..claim }
            }
            (Some(claim), None) => claim,
            (None, Some(claim)) => {
                let name = apple_sdk::get_name(self.args.value(O::isysroot).unwrap_or_default()).to_ascii_lowercase();
                let version = claim.version.unwrap_or_default();
                self.sdk.get_or_insert_with(|| {
                    let platform =
                        ["macOS", "iOS", "tvOS", "watchOS", "visionOS", "DriverKit"][claim.platform as usize];
                    let environment =
                        if claim.environment_kind == EnvironmentKind::Simulator { " Simulator" } else { "" };
                    let mut sdk = Sdk::of_version(version);
                    sdk.display_name = format!("{platform}{environment} {version}");
                    sdk.supported_triples =
                        apple_sdk::list_legacy_triples(name.split(char::is_numeric).next().unwrap_or_default());
                    sdk
                });
                claim
            }
            (None, None) => {
                let platform = match arch {
                    "armv7" | "armv7s" | "armv6" => Ios,
                    "armv7k" | "arm64_32" => WatchOs,
                    _ => MacOs,
                };
                Claim::new(
                    platform,
                    EnvironmentKind::Native,
                    Some(self.default_version(platform)),
                    arch.to_owned(),
                    false,
                )
            }
        }
    }

    fn by_variables(&self) -> Option<Claim> {
        let read = |platform: Platform| {
            Some((platform, self.context.config.host.variable(platform.variable()).filter(|value| !value.is_empty())?))
        };
        let mut set: Vec<(Platform, String)> =
            [MacOs, Ios, TvOs, WatchOs, DriverKit, XrOs].into_iter().filter_map(read).collect();
        // macOS beside one of the others is an old habit, which the architecture settles.
        if set.len() > 1 && set[0].0 == MacOs && set[1].0 != DriverKit {
            let is_arm = matches!(self.context.triple.arch(), Arch::Arm | Arch::AArch64 | Arch::Thumb);
            set.retain(|(platform, _)| (*platform == MacOs) != is_arm);
        } else {
            for (_, other) in set.iter().skip(1) {
                self.error(format!(
                    "conflicting deployment targets, both '{}' and '{other}' are present in environment",
                    set[0].1
                ));
            }
        }
        let (platform, value) = set.first()?;
        Some(self.parse_claim(*platform, EnvironmentKind::Native, value, format!("{}={value}", platform.variable())))
    }

    fn parse_claim(
        &self,
        platform: Platform,
        environment_kind: EnvironmentKind,
        version: &str,
        source: String,
    ) -> Claim {
        if !version.starts_with(|first: char| first.is_ascii_digit()) {
            self.context.refuse(&format!("'{source}', for which clang makes a version up,"));
        }
        Claim::new(platform, environment_kind, Version::parse(version), source, true)
    }

    fn by_sdk(&self) -> Option<Claim> {
        let name = apple_sdk::get_name(self.args.value(O::isysroot)?);
        let version = match &self.sdk {
            Some(sdk) => Some(sdk.version),
            None => {
                let digits = name.find(char::is_numeric)?..=name.rfind(char::is_numeric)?;
                (digits.start() < digits.end()).then(|| Version::parse(&name[digits]))?
            }
        };
        let identify = |name: &str| {
            let platform = Platform::ALL.into_iter().find(|platform| name.starts_with(platform.family()))?;
            Some((
                platform,
                if name.contains("Simulator") { EnvironmentKind::Simulator } else { EnvironmentKind::Native },
            ))
        };
        let (platform, environment_kind) = identify(name).or_else(|| identify(apple_sdk::without_prefix(name)))?;
        Some(Claim {
            x86_means_simulator: false,
            ..Claim::new(platform, environment_kind, version, name.to_owned(), false)
        })
    }

    /// Checks the claim's version, and makes it a target.
    fn settle(&self, claim: Claim, variant: Option<&Triple>) -> Target {
        let Claim { platform, mut environment_kind, ref source, .. } = claim;
        let (triple, as_written) = (self.context.triple, claim.version.unwrap_or_default());
        let invalid = || self.error(format!("invalid version number in '{source}'"));
        if claim.version.is_none() || !platform.os().is_valid_version(as_written) {
            if claim.is_explicit {
                invalid()
            } else {
                self.error(format!("invalid version number '{as_written}' inferred from '{source}'"))
            }
        }
        let canonical = if platform.os().is_valid_version(as_written) {
            platform.os().canonical_version(as_written)
        } else {
            as_written
        };
        if canonical != as_written {
            self.context.diagnostics.warn(
                Warning::OverridingDeploymentVersion,
                format!("overriding deployment version from '{as_written}' to '{canonical}'"),
            );
        }
        let [major, minor, patch, _] = canonical.parts();
        let lowest = [10, 0, 0, 0, 1, 19][platform as usize];
        if !(lowest..1000).contains(&major) || minor >= 100 || patch >= 100 || canonical.build.is_some() {
            invalid();
        }
        let mut version = Version::full(major, minor, patch);
        if environment_kind == EnvironmentKind::Catalyst && version < Version::new(13, 1) {
            invalid();
            version = Version::full(13, 1, 0);
        }
        match platform == Ios && triple.is_32_bit() && version.major >= 11 {
            true if !claim.is_explicit => version = Version::full(10, 99, 99),
            true if environment_kind == EnvironmentKind::Catalyst => {
                self.error("32-bit targets are not supported when building for Mac Catalyst".into())
            }
            true => {
                let text = format!(
                    "invalid iOS deployment version '{source}', iOS 10 is the maximum deployment target for 32-bit targets"
                );
                self.context.diagnostics.warn(Warning::InvalidIosDeploymentTarget, text);
            }
            false => {}
        }
        if environment_kind == EnvironmentKind::Native
            && !matches!(platform, MacOs | DriverKit)
            && claim.x86_means_simulator
            && triple.is_x86()
        {
            environment_kind = EnvironmentKind::Simulator;
        }
        let zippered =
            variant.filter(|other| other.is_macos() && other.os_version().major != 0).map(Triple::os_version);
        let native = || {
            let mapped =
                self.sdk.as_ref().and_then(|sdk| sdk.get_native_version(as_written)).unwrap_or(Version::new(10, 15));
            zippered.map_or(mapped, |other| other.min(mapped))
        };
        let first = Version::major(if triple.arch() == Arch::AArch64 { 11 } else { 0 });
        Target {
            platform,
            environment_kind,
            version,
            native_version: if environment_kind == EnvironmentKind::Catalyst { native() } else { version.max(first) },
        }
    }

    fn check_sdk_name(&self, platform: Platform) {
        let name = apple_sdk::get_name(self.args.value(O::isysroot).unwrap_or_default());
        let (name, family) = (name.split(char::is_numeric).next().unwrap_or_default(), platform.family());
        let family = if self.context.triple.is_mac_catalyst() { MacOs.family() } else { family };
        if !name.is_empty() && !name.starts_with(family) && !apple_sdk::without_prefix(name).starts_with(family) {
            self.context
                .diagnostics
                .warn(Warning::IncompatibleSysroot, format!("using sysroot for '{name}' but targeting '{family}'"));
        }
    }
}
