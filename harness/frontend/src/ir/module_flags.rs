//! The module's flags and its other named metadata.

use options::Opt as O;
use triple::Arch;

use super::float::Float;
use super::metadata::{Metadata, Node};
use super::{producer, quoted};
use crate::Dialect;
use crate::invocation::{Invocation, Language, Level};

/// What the linker does when two modules give a flag different values.
#[derive(Clone, Copy)]
enum Merge {
    Error = 1,
    Warning = 2,
    Override = 4,
    Max = 7,
    Min = 8,
}

pub fn describe(invocation: &Invocation, metadata: &mut Metadata) {
    let is_modern = invocation.dialect != Dialect::Clang4;
    if invocation.target.triple.is_windows() {
        metadata.add("llvm.dbg.cu", compile_unit(invocation));
    }
    for (merge, name, value) in if is_modern { flags(invocation) } else { flags_4(invocation) } {
        let is_default_wchar =
            |value: &String| value == if invocation.target.triple.is_windows() { "i32 2" } else { "i32 4" };
        let is_omitted =
            |value: &String| invocation.dialect == Dialect::Clang23 && name == "wchar_size" && is_default_wchar(value);
        if let Some(value) = value.filter(|value| !is_omitted(value)) {
            metadata.add("llvm.module.flags", Node::tuple(format!("i32 {}, !\"{name}\", {value}", merge as u8)));
        }
    }
    if let Some(version) = invocation.opencl.as_ref().map(|own| own.environment.version.0) {
        let pair = |major, minor| Node::tuple(format!("i32 {major}, i32 {minor}"));
        metadata.add("opencl.ocl.version", pair(version / 100, version / 10 % 10));
        if invocation.target.triple.is_spir() {
            metadata.add("opencl.spir.version", pair(version / 100, if version < 200 { 2 } else { 0 }));
        }
    }
    if !invocation.has(O::Qn) {
        metadata.add("llvm.ident", Node::tuple(format!("!\"{}\"", producer(invocation.dialect))));
    }
    if invocation.level != Level::None && !invocation.has(O::relaxed_aliasing) {
        let language = if invocation.language.is_cxx() { "C++" } else { "C/C++" };
        let scalar = |name, parent| Node::new([format!("!{{!\"{name}\", "), ", i64 0}".into()], [parent]);
        let int = scalar("int", scalar("omnipotent char", Node::tuple(format!("!\"Simple {language} TBAA\""))));
        metadata.add("llvm.errno.tbaa", Node::new(["!{", ", ", ", i64 0}"], [int.clone(), int]));
    }
}

type Flag = (Merge, &'static str, Option<String>);

fn when(holds: bool, value: impl std::fmt::Display) -> Option<String> {
    holds.then(|| format!("i32 {value}"))
}

fn flush_flag(invocation: &Invocation) -> Flag {
    let flushes = u8::from(Float::of(invocation).single_denormals.flushes());
    (Merge::Override, "nvvm-reflect-ftz", when(invocation.is_device && invocation.target.triple.is_nvptx(), flushes))
}

fn flags(invocation: &Invocation) -> Vec<Flag> {
    let triple = &invocation.target.triple;
    let (pic, unwind) = (invocation.number(O::pic_level), invocation.number(O::funwind_tables_EQ));
    let sdk = invocation.value(O::target_sdk_version_EQ).map(|version| {
        let parts: Vec<_> = version.split('.').map(|part| format!("i32 {}", part.parse().unwrap_or(0))).collect();
        format!("[{} x i32] [{}]", parts.len(), parts.join(", "))
    });
    let code_object = format!("{}00", invocation.value(O::mcode_object_version_EQ).unwrap_or("6"));
    let printf = format!("!\"{}\"", invocation.value(O::mprintf_kind_EQ).unwrap_or("hostcall"));
    let wchar = match invocation.value(O::fwchar_type_EQ) {
        Some("char") => 1,
        Some("short") => 2,
        Some(_) => 4,
        None => invocation.target.wchar_bytes(),
    };
    let enumeration = if invocation.has(O::fshort_enums) { 1 } else { 4 };
    let frame_kinds = ["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"];
    let frame = frame_kinds.iter().position(|&kind| Some(kind) == invocation.value(O::mframe_pointer_EQ)).unwrap_or(0);
    vec![
        (Merge::Warning, "SDK Version", sdk),
        (Merge::Error, "amdhsa_code_object_version", when(triple.is_amdgcn(), code_object)),
        (
            Merge::Error,
            "amdgpu_printf_kind",
            (triple.is_amdgcn() && invocation.language == Language::Hip).then_some(printf),
        ),
        (Merge::Error, "NumRegisterParameters", when(triple.arch() == Arch::X86, 0)),
        (Merge::Warning, "Debug Info Version", when(triple.is_windows(), 3)),
        (Merge::Error, "SemanticInterposition", when(invocation.has(O::fsemantic_interposition), 1)),
        (Merge::Error, "wchar_size", when(true, wchar)),
        (Merge::Error, "min_enum_size", when(triple.is_arm_or_thumb(), enumeration)),
        flush_flag(invocation),
        (Merge::Min, "PIC Level", when(pic > 0, pic)),
        (Merge::Max, "PIE Level", when(pic > 0 && invocation.has(O::pic_is_pie), pic)),
        (Merge::Max, "uwtable", when(unwind > 0, unwind)),
        (Merge::Max, "frame-pointer", when(frame > 0, frame)),
        (Merge::Error, "MaxTLSAlign", when(invocation.target.limits_thread_alignment(), 65536)),
    ]
}

fn flags_4(invocation: &Invocation) -> Vec<Flag> {
    let pic = invocation.number(O::pic_level);
    vec![
        flush_flag(invocation),
        (Merge::Error, "PIC Level", when(pic > 0, pic)),
        (Merge::Error, "PIE Level", when(pic > 0 && invocation.has(O::pic_is_pie), pic)),
    ]
}

/// Windows objects name their compiler in CodeView, so the module has a compile unit even without `-g`.
fn compile_unit(invocation: &Invocation) -> Node {
    let language = match (invocation.language, invocation.value(O::std_EQ)) {
        (Language::C, Some("c99" | "gnu99")) => "C99",
        (Language::C, _) => "C11",
        (_, Some("c++11" | "gnu++11")) => "C_plus_plus_11",
        _ => "C_plus_plus_14",
    };
    let name = invocation.value(O::main_file_name).unwrap_or("<stdin>");
    let directory = invocation.input.rsplit_once('/').map_or("", |parts| parts.0).trim_start_matches("./");
    let name = if matches!(directory, "" | ".") { name.to_owned() } else { format!("{directory}/{name}") };
    let directory = invocation.value(O::fdebug_compilation_dir_EQ).unwrap_or_default();
    let file = Node::new([format!("!DIFile(filename: {}, directory: {})", quoted(&name), quoted(directory))], []);
    let producer =
        if invocation.has(O::Qn) { String::new() } else { format!("producer: \"{}\", ", producer(invocation.dialect)) };
    let rest = format!(
        ", {producer}isOptimized: {}, runtimeVersion: 0, emissionKind: NoDebug, splitDebugInlining: false, \
         nameTableKind: None)",
        invocation.level != Level::None,
    );
    Node::new([format!("distinct !DICompileUnit(language: DW_LANG_{language}, file: "), rest], [file])
}
