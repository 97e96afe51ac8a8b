//! Random triples, well-formed and mutated, and the options that go with them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use triple::{Arch, Environment, ObjectFormat, Os, Vendor, arm};

/// Words that LLVM gives a meaning to outside its tables, and arguments that it has dropped.
const OTHER_SYSTEMS: [&str; 8] = ["none", "unknown", "mingw32", "cygwin", "msys", "elf", "nacl", "minix"];
const OTHER_VENDORS: [&str; 6] = ["unknown", "none", "w64", "redhat", "myriad", ""];
const VERSIONS: [&str; 12] = ["1", "4.0", "6.3", "6.12", "7.2", "10.4", "10.15", "13", "17.0.1", "21", "26", "0"];
const JUNK: [&str; 8] = ["", "x", ".", "_", "eb", "64", "4294967296", "1.2.3.4.5"];
/// Systems and environments that only mean something together.
const PLATFORMS: &str = "linux-gnu linux-musl linux-android linux-gnueabihf linux-ohos windows-msvc windows-gnu \
    windows-itanium windows-cygnus windows-macho none-eabi none-elf none-macho apple-macos apple-ios-simulator \
    apple-ios-macabi apple-darwin apple-none-macho shadermodel6.3-compute vulkan1.3-compute amd-amdhsa nvidia-cuda \
    scei-ps4 sie-ps5 ibm-aix ibm-zos mti-linux img-linux-gnu pc-hurd-gnu wasi-threads";
/// Options that bear on every target.
const GENERAL: &str = "-fPIC -static -shared -pie -g -flto -fno-integrated-as -fsanitize=address -pthread -nostdlib \
    -fopenmp -pg --coverage -stdlib=libc++ -rtlib=compiler-rt -fuse-ld=lld -fxray-instrument -fstack-protector -O2";

/// The components of a triple, and options for it.
pub fn generate_target() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    let arches: Vec<_> = Arch::NAMES.iter().map(|(arch, names)| describe_architecture(*arch, names)).collect();
    let (mut vendors, mut systems) = (list_names(Vendor::NAMES), list_names(Os::NAMES));
    vendors.extend(OTHER_VENDORS);
    systems.extend(OTHER_SYSTEMS);
    let (environments, formats) = (list_names(Environment::NAMES), list_names(ObjectFormat::NAMES));
    let everything = [&vendors[..], &systems, &environments, &formats, &JUNK, &["x86_64", "arm"]].concat();
    let versioned = |names: Vec<&'static str>, chance| {
        (select(names), prop::option::weighted(chance, select(&VERSIONS)))
            .prop_map(|(name, version)| [name, version.unwrap_or_default()].concat())
    };
    let from_tables = (
        prop::option::weighted(0.5, select(vendors).prop_map(str::to_owned)),
        prop::option::weighted(0.9, versioned(systems, 0.25)),
        prop::option::weighted(0.4, versioned(environments, 0.1)),
        prop::option::weighted(0.1, select(formats).prop_map(str::to_owned)),
    );
    let platform = prop_oneof![
        3 => from_tables.prop_map(|parts| <[_; 4]>::from(parts).into_iter().flatten().collect::<Vec<_>>()),
        1 => select(Vec::from_iter(PLATFORMS.split_whitespace())).prop_map(|text| text.split('-').map(str::to_owned).collect()),
    ];
    let mutation = (0..6u8, any::<Index>(), any::<Index>(), select(everything));
    let mutations = prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec(mutation, 1..3)];
    let options = prop::collection::vec((0..4u8, any::<Index>()), 0..4);
    let general: Vec<_> = GENERAL.split_whitespace().collect();
    // The architectures with the most code in a driver come up more often. Every one comes up.
    let weights = arches.iter().enumerate().flat_map(|(index, arch)| vec![index; 1 + arch.options.len() / 12]);
    let (arch, common) = (select(weights.collect::<Vec<_>>()), list_target_options("*"));
    (arch, any::<Index>(), platform, mutations, options).prop_map(move |(arch, name, platform, mutations, options)| {
        let Architecture { names, options: item } = &arches[arch];
        let mut parts = [vec![name.get(names).clone()], platform].concat();
        mutations.into_iter().for_each(|mutation| mutate(&mut parts, mutation));
        let option = |(pool, index): (u8, Index)| match pool {
            0 => *index.get(&general),
            2.. if !item.is_empty() => *index.get(item),
            _ => *index.get(&common),
        };
        (parts, options.into_iter().map(option).map(str::to_owned).collect())
    })
}

/// Each platform with each architecture and each general option, and each architecture with its own options.
pub fn list_pairwise_cases() -> Vec<(String, Option<&'static str>)> {
    let (arches, mut pairs) = (Arch::NAMES.iter().map(|(_, names)| names[0]), Vec::new());
    for platform in PLATFORMS.split_whitespace() {
        pairs.extend(arches.clone().map(|arch| (format!("{arch}-{platform}"), None)));
        pairs.extend(
            GENERAL
                .split_whitespace()
                .chain(list_target_options("*"))
                .map(|option| (format!("x86_64-{platform}"), Some(option))),
        );
    }
    pairs.extend(arches.flat_map(|arch| {
        list_target_options(arch).into_iter().map(move |option| (format!("{arch}-linux-gnu"), Some(option)))
    }));
    pairs
}

struct Architecture {
    names: Vec<String>,
    options: Vec<&'static str>,
}

fn describe_architecture(arch: Arch, spellings: &[&str]) -> Architecture {
    let mut names: Vec<_> = spellings.iter().map(|name| (*name).to_owned()).collect();
    if matches!(arch, Arch::Arm | Arch::ArmEb | Arch::Thumb | Arch::ThumbEb) {
        let versions = arm::ARCHITECTURES.iter().filter_map(|row| row.name.strip_prefix("arm"));
        names.extend(versions.map(|version| [spellings[0], &version.replace('-', "")].concat()));
        names.extend(vec![spellings[0].to_owned(); 12]);
    }
    Architecture { names, options: list_target_options(spellings[0]) }
}

fn list_target_options(arch: &str) -> Vec<&'static str> {
    let rows = include_str!("options.txt").lines().skip(1).filter_map(|line| line.split_once(": "));
    let item = rows.filter(|(starts, _)| starts.split(' ').any(|start| arch.starts_with(start)));
    item.flat_map(|(_, options)| options.split(' ')).collect()
}

fn list_names<T>(table: &[(&'static str, T)]) -> Vec<&'static str> {
    table.iter().map(|(name, _)| *name).collect()
}

fn mutate(parts: &mut Vec<String>, (how, here, there, arg): (u8, Index, Index, &str)) {
    let (here, count) = (here.index(parts.len()), parts.len());
    match how {
        0 => parts.swap(here, there.index(count)),
        1 => parts.insert(there.index(count + 1), arg.to_owned()),
        2 if count > 1 => drop(parts.remove(here)),
        3 => parts[here].push_str(arg),
        4 => parts[here] = parts[here][..there.index(parts[here].len() + 1)].to_owned(),
        _ => parts[here] = arg.to_owned(),
    }
}
