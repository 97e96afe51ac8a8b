//! The table, the trie, resolution and mangling. Expected symbols and verdicts are clang 22's.

use std::collections::HashSet;

use drivecheck_opencl::{Builtin, Device, Environment, Explanation, QueryError, Spaces, Version};

fn check(version: u16, call: &str, verdict: &str) {
    let text = Explanation::new(call, &Environment::spir64(Version(version))).unwrap().to_string();
    assert_eq!(text.lines().nth(1), Some(&*format!("The call {verdict}")), "{call}");
}

fn count(name: &str, version: u16, switches: &[&str]) -> usize {
    let environment = Environment::new(Version(version), Device::Spir, 64, switches).with_default_header();
    Builtin::find(name).unwrap().overloads(&environment).len()
}

#[test]
fn every_row_can_be_read() {
    let mut everything = Environment::spir64(Version(300));
    let conditions = Builtin::all().flat_map(Builtin::rows).flat_map(|row| row.1.split_whitespace());
    everything.macros.extend(conditions.map(str::to_owned));
    for builtin in Builtin::all() {
        assert_eq!(builtin.overloads(&everything).len(), builtin.rows().count());
    }
}

#[test]
fn each_version_has_as_many_distinct_overloads_as_clang() {
    for (version, expected) in [(110, 11_497), (120, 11_677), (200, 12_423), (300, 12_423)] {
        let environment = Environment::spir64(Version(version));
        let overloads = Builtin::all().flat_map(|builtin| builtin.overloads(&environment));
        let symbols: Vec<_> = overloads.map(|overload| overload.symbol(Spaces::SPIR)).collect();
        assert_eq!((symbols.len(), HashSet::<_>::from_iter(&symbols).len()), (expected, expected), "{version}");
    }
}

#[test]
fn the_trie_finds_every_name_and_nothing_else() {
    let names: HashSet<_> = Builtin::all().map(Builtin::name).collect();
    for name in &names {
        let prefixes = (0..=name.len()).map(|length| name[..length].to_owned());
        for near in prefixes.chain(["2", "_", "é", " "].map(|tail| format!("{name}{tail}"))) {
            assert_eq!(Builtin::find(&near).map(Builtin::name), names.get(&*near).copied());
        }
    }
}

#[test]
fn versions_and_extensions_switch_overloads() {
    assert_eq!((count("ctz", 120, &[]), count("ctz", 200, &[])), (0, 48));
    assert_eq!(count("sin", 120, &["-cl_khr_fp16"]), 12);
    assert_eq!(count("sin", 120, &["-all", "+cl_khr_fp16"]), 12);
    assert_eq!(count("sin", 120, &["+cl_khr_fp16", "-all"]), 6);
}

#[test]
fn better_conversions_win() {
    check(120, "sin(float)", "picks _Z3sinf");
    check(120, "mul24(short, uchar)", "picks _Z5mul24ii");
    check(120, "max(float4, int)", "picks _Z3maxDv4_ff");
    check(120, "pow(float2, float)", "picks _Z3powDv2_fS_");
}

#[test]
fn a_tie_or_no_fit_is_an_error() {
    check(120, "sin(int)", "is ambiguous");
    check(120, "clamp(char, 0, 1)", "is ambiguous");
    check(120, "max(float4, float2)", "matches no overload");
    check(120, "barrier(float4)", "cannot pass argument 1");
    check(120, "barrier()", "has the wrong number of arguments: it takes 1");
}

#[test]
fn pointers_keep_to_their_address_spaces() {
    check(120, "fract(float, local float *)", "picks _Z5fractfPU3AS3f");
    check(200, "fract(float, local float *)", "picks _Z5fractfPU3AS4f");
    check(200, "fract(float, constant float *)", "matches no overload");
    check(120, "fract(float, global int *)", "cannot pass argument 2");
    check(120, "fract(float, 0)", "is ambiguous");
    check(200, "get_fence(global int *)", "picks _Z9get_fencePU3AS4v");
}

#[test]
fn a_fitting_pointer_outweighs_an_exact_value() {
    check(200, "atomic_fetch_or(global atomic_ulong *, long)", "picks _Z15atomic_fetch_orPU3AS4VU7_Atomicmm");
}

#[test]
fn repeated_types_are_substituted() {
    check(200, "remquo(float4, float4, int4 *)", "picks _Z6remquoDv4_fS_PU3AS4Dv4_i");
    check(200, "ndrange_2D(private size_t *, private size_t *)", "picks _Z10ndrange_2DPKmS0_");
    check(200, "atomic_store(atomic_half *, half)", "picks _Z12atomic_storePU3AS4VU7_AtomicDhS_");
}

#[test]
fn a_bad_query_says_what_is_wrong() {
    let error = |query| Explanation::new(query, &Environment::spir64(Version(200))).err();
    assert_eq!(error("sine"), Some(QueryError::UnknownName("sine".into())));
    assert_eq!(error("sin(real)"), Some(QueryError::UnknownType("real".into())));
    assert_eq!(error("sin(float"), Some(QueryError::Malformed));
}
