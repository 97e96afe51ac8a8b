//! One file of each kind, as release 0.1.0 wrote it. The files in `stored/` are never regenerated.

use super::{format_wrapper, get_fixture_path, get_program_path, run_drivecheck};
use crate::project::Project;

fn copy_stored_files() -> Project {
    let project = Project::with(&[("old", &format_wrapper("")), ("x.c", "")]);
    duct::cmd!("cp", "-R", get_fixture_path("stored/."), project.0.path()).run().unwrap();
    project
}

#[test]
fn a_stored_suite_passes_and_blessing_it_changes_no_file() {
    let project = copy_stored_files();
    let golden = project.read("golden/starter/link.plan");
    assert!(run_drivecheck(&project, "golden check", 0).contains("2 unchanged"));
    assert!(run_drivecheck(&project, "lit corpus", 0).contains("Passed: 1"));
    run_drivecheck(&project, "golden bless --driver 'sh old'", 0);
    assert_eq!(project.read("golden/starter/link.plan"), golden);
    project.write("golden/starter/link.plan", &golden.replace("  -lc\n", ""));
    assert!(run_drivecheck(&project, "golden check", 1).contains("`-lc` is new"));
}

#[test]
fn a_stored_capture_unpacks_with_every_kind_of_entry() {
    let project = copy_stored_files();
    run_drivecheck(&project, "sysroot unpack captured.toml sdk", 0);
    assert_eq!(project.read("sdk/include/cuda.h"), "#define CUDA_VERSION 12060\n");
    assert_eq!(project.read("sdk/lib64/libcudart.so"), "");
    assert!(project.0.path().join("sdk/empty").is_dir() && project.0.path().join("sdk/lib64").is_symlink());
    assert!(process::is_executable(&project.0.path().join("sdk/bin/ptxas")));
}

#[test]
fn stored_findings_merge_and_run() {
    let project = copy_stored_files();
    let report = run_drivecheck(&project, "fuzz merge findings --out merged", 1);
    assert!(report.contains("1 finding in 138 cases") && report.contains("--target=x86_64-haiku"), "{report}");
    assert!(run_drivecheck(&project, "lit merged", 0).contains("Passed: 1"));
}

#[test]
fn a_stored_conda_profile_keeps_its_patches() {
    let project = copy_stored_files();
    let plan = duct::cmd!(get_program_path("refcc"), "-###", "--target=arm64-apple-macos14", "-c", "x.c");
    let plan = plan.dir(project.0.path()).env("REFCC_PROFILE", "conda-22.toml").env("CONDA_BUILD_SYSROOT", "/");
    let plan = plan.stderr_to_stdout().read().unwrap();
    for expected in ["conda-forge", "\"/opt/conda/bin/clang-22\"", "\"-pic-is-pie\"", "\"-isysroot\" \"/\""] {
        assert!(plan.contains(expected), "no {expected} in {plan}");
    }
}
