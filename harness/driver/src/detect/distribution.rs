//! Which Linux distribution the driver is running on. It asks the machine, not the sysroot.

use host::Host;

/// The distributions that change what the driver does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    Alpine,
    Debian,
    Gentoo,
    OpenSuse,
    Ubuntu,
    Other,
}

impl Distribution {
    pub fn detect(host: &dyn Host) -> Self {
        let value = |text: String, key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
        let release = host.read_text("/etc/os-release").or_else(|| host.read_text("/usr/lib/os-release"));
        match release.and_then(|text| value(text, "ID=")).as_deref() {
            Some("alpine") => Self::Alpine,
            Some("gentoo") => Self::Gentoo,
            Some("sles" | "opensuse") => Self::OpenSuse,
            Some("fedora" | "arch" | "exherbo") => Self::Other,
            _ if host
                .read_text("/etc/lsb-release")
                .and_then(|text| value(text, "DISTRIB_CODENAME="))
                .is_some_and(|name| is_ubuntu(&name)) =>
            {
                Self::Ubuntu
            }
            _ if host.exists("/etc/redhat-release") => Self::Other,
            _ if host.exists("/etc/debian_version") => Self::Debian,
            _ if host.exists("/etc/SuSE-release") => Self::OpenSuse,
            _ if host.exists("/etc/gentoo-release") => Self::Gentoo,
            _ => Self::Other,
        }
    }
}

fn is_ubuntu(codename: &str) -> bool {
    const CODENAMES: &str = "quantal raring saucy trusty utopic vivid wily xenial yakkety zesty artful bionic cosmic disco eoan focal \
        groovy hirsute impish jammy kinetic lunar mantic noble oracular plucky questing resolute";
    CODENAMES.split(' ').any(|known| known == codename)
}
