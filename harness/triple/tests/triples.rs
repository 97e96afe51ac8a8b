//! Normalization, variants and versions, against what clang 22 prints.

use drivecheck_triple::{
    Arch, ArmVersion, Environment, ObjectFormat, SubArch, Triple, Version, crashes_llvm, normalize,
};

#[test]
fn components_are_reordered() {
    for (as_written, normal) in [
        ("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("linux-gnu-x86_64", "x86_64-unknown-linux-gnu"),
        ("arm-none-eabi", "arm-unknown-none-eabi"),
        ("i686-w64-mingw32", "i686-w64-windows-gnu"),
        ("i686-pc-win32-elf", "i686-pc-windows-elf"),
        ("x86_64-pc-msys", "x86_64-pc-windows-cygnus"),
        ("armv7a-linux-androideabi21", "armv7a-unknown-linux-android21"),
        ("armv7-suse-linux-gnueabi", "armv7-suse-linux-gnueabihf"),
        ("dxil-pc-shadermodel6.3-library", "dxilv1.3-pc-shadermodel6.3-library"),
        ("", "unknown"),
    ] {
        assert_eq!(normalize(as_written), normal, "{as_written}");
    }
}

#[test]
fn an_unknown_shader_model_is_fatal_to_llvm() {
    assert!(crashes_llvm("dxil-pc-shadermodel6.10"));
    assert!(!crashes_llvm("dxil-pc-shadermodel6.9"));
}

#[test]
fn arm_names_carry_order_and_version() {
    for (name, arch, version) in [
        ("armv7a", Arch::Arm, ArmVersion::V7),
        ("armv7eb", Arch::ArmEb, ArmVersion::V7),
        ("armv6m", Arch::Thumb, ArmVersion::V6m),
        ("thumbebv8.1m.main", Arch::ThumbEb, ArmVersion::V8_1mMainline),
        ("xscale", Arch::Arm, ArmVersion::V5te),
    ] {
        assert_eq!((Arch::parse(name), SubArch::parse(name)), (arch, SubArch::Arm(version)), "{name}");
    }
    assert_eq!(Arch::parse("thumbv3"), Arch::Unknown);
}

#[test]
fn variants_keep_the_rest_of_the_text() {
    assert_eq!(Triple::new("amd64-pc-freebsd14").variant_32_bit().as_str(), "i386-pc-freebsd14");
    assert_eq!(Triple::new("mipsr6el").variant_64_bit().as_str(), "mipsisa64r6el--");
    assert_eq!(Triple::new("armv7-a-b").variant_big_endian().arch(), Arch::Unknown);
}

#[test]
fn new_environment_keeps_a_nonstandard_format() {
    let mut triple = Triple::new("i686-pc-windows-msvc19-elf");
    assert_eq!((triple.environment_version(), triple.object_format()), (Version::major(19), ObjectFormat::Elf));
    triple.set_environment(Environment::Gnu);
    assert_eq!(triple.as_str(), "i686-pc-windows-gnu-elf");
}

#[test]
fn versions_print_as_given_and_compare_by_value() {
    assert_eq!(Version::parse("10.4.0").map(|version| version.to_string()).as_deref(), Some("10.4.0"));
    assert_eq!(Version::parse("10.4.0"), Some(Version::new(10, 4)));
    for malformed in ["", "1.", "1.x", "+1", "1.2.3.4.5"] {
        assert_eq!(Version::parse(malformed), None, "{malformed}");
    }
    assert_eq!(Triple::new("x86_64-apple-darwin19").macos_version(), Some(Version::new(10, 15)));
}
