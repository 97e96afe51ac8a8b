//! Has the programs rebuilt when a file is added to a directory that they embed, and has them linked to start quickly.

fn main() {
    for directory in ["corpus", "golden", "sysroots"] {
        println!("cargo::rerun-if-changed={directory}");
    }
    // Relocating the tables of options copies 130 pages at each start, which is most of a short run.
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
