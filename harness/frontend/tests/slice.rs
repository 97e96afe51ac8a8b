//! What the frontend writes, rejects and refuses. Expected lines are real clang's.

use drivecheck_frontend::{Destination, Dialect, Output, run};
use host::Disk;
use plan::Refusal;
use proptest::prelude::*;

const DEVICE: &str = "-fcuda-is-device -triple nvptx-nvidia-cuda -x cuda";
const OPENCL: &str = "-triple spir64 -x cl -cl-std=CL2.0 -finclude-default-header";
const HEADER: &str = "#pragma once\n#include <stddef.h>\n#define __device__ __attribute__((device))\n\
    struct size { unsigned x, y; __device__ size(unsigned x, unsigned y = 1) : x(x), y(y) {} };\n\
    typedef struct queue *queue_t;\nint launch(size grid, size_t bytes = 0, queue_t queue = 0);\n";

fn compile(dialect: Dialect, flags: &str, source: &str) -> Result<Output, Refusal> {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("gpu é.h"), HEADER).unwrap();
    std::fs::write(directory.path().join("in.c"), source).unwrap();
    let line = format!("-cc1 -emit-llvm {flags} in.c");
    run(&line.split_whitespace().collect::<Vec<_>>(), &Disk::at(directory.path(), [].into()), dialect)
}

fn ir(dialect: Dialect, flags: &str, source: &str) -> String {
    String::from_utf8(compile(dialect, flags, source).unwrap().product.unwrap().bytes).unwrap()
}

fn check(flags: &str, source: &str, expected: &str) {
    let text = ir(Dialect::Clang22, flags, source);
    assert!(text.contains(expected), "no `{expected}` in\n{text}");
}

fn check_refused(flags: &str, source: &str, expected: &str) {
    let refusal = compile(Dialect::Clang22, flags, source).unwrap_err();
    assert!(refusal.what().contains(expected), "{refusal}");
}

#[test]
fn each_release_spells_flushing_its_own_way() {
    let source = "#include \"gpu é.h\"\n#include \"gpu é.h\"\nextern \"C\" __device__ void foo() {}\nvoid host() {}";
    let old = ir(Dialect::Clang4, &format!("{DEVICE} -fcuda-flush-denormals-to-zero"), source);
    for line in ["define void @foo() #0 {", r#" "nvptx-f32ftz"="true" "#, "!llvm.module.flags = !{!0}\n"] {
        assert!(old.contains(line), "{old}");
    }
    assert!(old.contains(r#"!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}"#) && !old.contains("host"));
    assert!(!ir(Dialect::Clang4, DEVICE, source).contains("nvptx-f32ftz"));
    let flushing = format!("{DEVICE} -fdenormal-fp-math-f32=preserve-sign");
    check(&flushing, source, r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#);
    let gone = compile(Dialect::Clang22, "-fcuda-flush-denormals-to-zero", "").unwrap();
    assert_eq!((gone.status, &*gone.diagnostics), (1, "error: unknown argument: '-fcuda-flush-denormals-to-zero'\n"));
}

#[test]
fn the_target_decides_names_widths_and_features() {
    let source = "void f(char c, long l, float *p, float *q) {}";
    check("-triple x86_64-linux-gnu -x c++", source, "@_Z1fclPfS_(i8 noundef signext %c, i64 noundef %l,");
    check("-triple x86_64-windows-msvc -x c++", source, "@\"?f@@YAXDJPEAM0@Z\"(i8 noundef %c, i32 noundef %l,");
    check("-triple armv7 -fno-signed-char", source, "arm_aapcscc void @f(i8 noundef zeroext %c,");
    check("-triple x86_64 -target-feature +sse3", source, r#""+cx8,+mmx,+sse,+sse2,+sse3,+x87""#);
}

#[test]
fn the_host_has_a_stub_in_place_of_a_kernel() {
    let source = "__attribute__((global)) void k(char c, double d) {}";
    check("-x cuda", source, "call i32 @cudaSetupArgument(ptr %d.addr, i64 8, i64 8)");
    check("-x cuda", source, "call i32 @cudaLaunch(ptr @_Z16__device_stub__kcd)");
    check_refused("-x cuda -target-sdk-version=12.0", source, "launch stub");
}

#[test]
fn the_output_is_named_after_the_input() {
    let destination = |flags| compile(Dialect::Clang22, flags, "").unwrap().product.unwrap().destination;
    assert_eq!([destination(""), destination("-o -")], [Destination::File("in.ll".into()), Destination::Stdout]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_module() {
    let source = "// é\n#define BODY(x) \\\n  { x }\n#if defined(BODY) && !0\nvoid f(void) BODY()\n#else\n@\n#endif\n";
    let saved = format!("\u{FEFF}{}", source.replace('\n', "\r\n"));
    assert_eq!(ir(Dialect::Clang22, "", &saved), ir(Dialect::Clang22, "", "void f(void) {}"));
}

#[test]
fn other_source_and_unknown_flags_are_refused() {
    check_refused("", "\nint f(void) { return 1; }", "in.c:2:5");
    check_refused("", "void f(void) { f(); }", "in.c:1:16");
    check_refused("", "int x;", "in.c:1:6");
    check_refused("", "void f(void) {} void f(void) {}", "second declaration");
    check_refused("", "#include <stdio.h>", "stdio.h");
    check_refused("", "#ifdef __SSE2__\n#endif", "__SSE2__");
    check_refused("-fsanitize=address", "", "-fsanitize=address");
    check_refused("-triple riscv64", "", "riscv64");
    check_refused("-triple nvptx64 -target-cpu sm_70 -target-feature +ptx42", "", "sm_70");
    check_refused(OPENCL, "int f(int x) { return x + 1; }", "`+`");
    check_refused(OPENCL, "kernel void k(int *p) {}", "such a parameter");
}

#[test]
fn what_never_ends_is_refused() {
    check_refused("", "#include \"in.c\"\n#include \"in.c\"", "this many includes");
    let doubling: String = (0..40).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    check_refused("", &format!("{doubling}M40"), "this large");
    check_refused(OPENCL, &format!("void f(float x) {{ {}x", "sin(".repeat(10_000)), "in.c:1:");
    check_refused(OPENCL, &format!("void f(int x) {{ x{}; }}", "[0]".repeat(10_000)), "subscript");
}

#[test]
fn every_bad_call_is_an_error_and_nothing_is_written() {
    let source = "void f(int i, float2 v) {\n  sin(i);\n  cross(v, v);\n  sine(i);\n}";
    let output = compile(Dialect::Clang22, &format!("{OPENCL} -fdeclare-opencl-builtins"), source).unwrap();
    let expected = "in.c:2:3: error: call to 'sin' is ambiguous\nin.c:3:3: error: no matching function for call to \
        'cross'\nin.c:4:3: error: use of undeclared identifier 'sine'\n3 errors generated.\n";
    assert_eq!(output, Output { product: None, diagnostics: expected.into(), status: 1 });
}

#[test]
fn header_mode_is_answered_only_where_it_agrees_with_the_table() {
    check(OPENCL, "float f(float x) { return sin(x); }", "declare spir_func float @_Z3sinf(float noundef)");
    check_refused(OPENCL, "void f(atomic_half *p) { atomic_store(p, 1); }", "opencl-c.h");
    check_refused(OPENCL, "void f(int x) { intel_sub_group_shuffle(x, 1); }", "opencl-c.h");
}

proptest! {
    #[test]
    fn no_source_makes_it_panic(words in prop::collection::vec(prop::sample::select(WORDS), 0..14), inside: bool) {
        let source = if inside { format!("void f(int x, global int *p) {{ {} ; }}", words.join(" ")) } else { words.join(" ") };
        for flags in [OPENCL, DEVICE] {
            let output = compile(Dialect::Clang22, flags, &source);
            prop_assert!(output.is_err() || output.is_ok_and(|own| own.product.is_some() == (own.status == 0)));
        }
    }
}

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "(", ")", "{", "}", "[", "]", ",", ";", "*", "&", "-", "|", "=", ":", "x", "p", "f", "max", "0", "1.5", "'", "\"", "é",
    "void", "int", "float2", "bool", "struct", "typedef", "return", "kernel", "global", "EXTENSION", "\n#", "define", "if",
];
