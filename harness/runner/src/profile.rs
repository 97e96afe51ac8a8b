//! Learns the settings that a clang was built with, by asking it.

use driver::{CxxLibrary, Profile, RuntimeLibrary, UnwindLibrary, VendorPatch};
use plan::{Message, Plan};

use crate::{DriverUnderTest, Failure, Invocation};
use compare::get_value;

#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    #[error("{0}")]
    Failure(#[from] Failure),
    #[error("does not answer as clang does: it gave no {0}")]
    Silent(&'static str),
    #[error("cannot create the files that detect vendor patches: {0}")]
    ProbeFiles(#[from] std::io::Error),
}

/// A sysroot that no installation has of its own.
const MARK: &str = "/drivecheck-sysroot";

pub fn learn(driver: &DriverUnderTest) -> Result<Profile, LearnError> {
    let bare = |words: &str| Invocation {
        variables: vec![("CLANG_NO_DEFAULT_CONFIG".into(), "1".into())],
        ..Invocation::new(words.split(' '))
    };
    let plan = |words: &str| driver.plan(&bare(&format!("--target=x86_64-linux-gnu -xc++ /dev/null {words}")));
    let (native, compile, link) = (driver.plan(&bare("-v"))?, plan("-c")?, plan("--driver-mode=g++ -fopenmp")?);
    let (Some(cc1), Some(linker)) = (compile.jobs.first(), link.jobs.get(1)) else {
        return Err(LearnError::Silent("jobs"));
    };

    let value = |option: &str| get_value(cc1, option).map(str::to_owned);
    let links = |word: &str| linker.args.contains(word);
    let compresses = |kind: &str| Ok::<_, Failure>(plan(&format!("-c -gz={kind}"))?.diagnostics().next().is_none());
    let resource_dir = value("-resource-dir").ok_or(LearnError::Silent("resource directory"))?;
    let prefix = std::path::Path::new(&cc1.program).ancestors().nth(2).map(|prefix| format!("{}/", prefix.display()));
    let builtins = linker.args.texts().any(|word| word.contains("clang_rt.builtins"));
    // A setting that names Linux's own default shows only on a target with another default.
    let plan_link = |target: &str| {
        let plan = driver.plan(&bare(&format!("--target={target} --driver-mode=g++ -xc++ /dev/null")));
        plan.ok().and_then(|mut plan| plan.jobs.pop()).unwrap_or_default()
    };
    let (android_link, msvc_link) = (plan_link("aarch64-linux-android30"), plan_link("x86_64-windows-msvc"));
    let unwinders = [("-lunwind", UnwindLibrary::Libunwind), ("-lgcc_s", UnwindLibrary::Libgcc)];
    let profile = Profile {
        version: driver.run(&bare("-dumpversion"))?.stdout.trim().to_owned(),
        banner: texts(&native)
            .find(|line| line.contains("clang version"))
            .ok_or(LearnError::Silent("banner"))?
            .to_owned(),
        build_config: labelled(&native, "Build config: "),
        default_triple: labelled(&native, "Target: ").ok_or(LearnError::Silent("target"))?,
        command: if driver.is_clang_itself() && !driver.is_reference() {
            driver.command()[0].clone()
        } else {
            cc1.program.clone()
        },
        executable: cc1.program.clone(),
        resource_dir: prefix
            .and_then(|prefix| resource_dir.strip_prefix(&prefix).map(str::to_owned))
            .unwrap_or(resource_dir),
        sysroot: value("-isysroot").unwrap_or_default(),

        system_config_dir: labelled(&native, "System configuration file directory: ").unwrap_or_default(),
        user_config_dir: labelled(&native, "User configuration file directory: ").unwrap_or_default(),
        pie_on_linux: links("-pie"),
        linker_build_id: links("--build-id"),
        linker: ["lld", "gold", "bfd", "mold"]
            .into_iter()
            .find(|name| linker.program.ends_with(&format!("ld.{name}")))
            .or(Some("ld").filter(|_| msvc_link.program.rsplit(['/', '-']).next() == Some("ld")))
            .unwrap_or_default()
            .into(),
        linker_version: value("-target-linker-version").unwrap_or_default(),
        cxx_library: links("-lc++")
            .then_some(CxxLibrary::Libcxx)
            .or(android_link.args.contains("-lstdc++").then_some(CxxLibrary::Libstdcxx)),
        runtime_library: builtins
            .then_some(RuntimeLibrary::CompilerRt)
            .or(android_link.args.contains("-lgcc").then_some(RuntimeLibrary::Libgcc)),
        unwind_library: unwinders.into_iter().find(|(word, _)| builtins && links(word)).map(|(_, library)| library),
        openmp_runtime: format!(
            "lib{}",
            ["gomp", "iomp5"].into_iter().find(|name| links(&format!("-l{name}"))).unwrap_or("omp")
        ),
        zlib: compresses("zlib")?,
        zstd: compresses("zstd")?,
        spawn_cc1: !cc1.in_process,
        assertions: !cc1.args.contains("-disable-llvm-verifier"),
        ..Profile::default()
    };
    Ok(Profile { patches: detect_patches(driver, &profile)?, ..profile })
}

/// Plans one command for each patch, in a temporary tree that only a patched driver searches.
fn detect_patches(driver: &DriverUnderTest, profile: &Profile) -> Result<Vec<VendorPatch>, LearnError> {
    let tree = create_probe_tree()?;
    let root = tree.path().to_string_lossy();
    let plan_contains = |arguments: &str, expected: &str| {
        let arguments = arguments.split(' ').chain(["/dev/null"]).map(|argument| argument.replace('@', &root));
        let variables = [("CLANG_NO_DEFAULT_CONFIG", "1"), (Profile::CONDA_SYSROOT, MARK)];
        let variables = variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let plan = driver.plan(&Invocation { variables, ..Invocation::new(arguments) })?;
        Ok::<_, Failure>(plan.jobs.iter().flat_map(|job| job.args.texts()).any(|argument| argument.contains(expected)))
    };
    const MACOS_LINK: &str =
        "--target=arm64-apple-macos14 -isysroot @ -fuse-ld=ld -mlinker-version=900 -resource-dir=/resources -xc";
    let mut patches = Vec::new();
    for patch in VendorPatch::ALL {
        let (arguments, expected) = match patch {
            VendorPatch::CondaGccTriples => {
                ("--target=x86_64-linux-gnu --gcc-toolchain=@/conda -xc", "/conda/lib/gcc/")
            }
            VendorPatch::GccSysroot => {
                ("--target=x86_64-linux-gnu --sysroot= --gcc-toolchain=@/gcc -c -xc", "/sysroot/usr/")
            }
            VendorPatch::CondaBuildSysroot => ("--target=x86_64-linux-gnu -c -xc", MARK),
            VendorPatch::MacosPie => ("--target=arm64-apple-macos14 -isysroot @ -c -xc", "-pic-is-pie"),
            VendorPatch::RocmBesideDriver => {
                ("--target=amdgcn-amd-amdhsa -mcpu=gfx900 -ccc-install-dir @/rocm-bin -c -xcl", "/rocm-bin/lib/amdgcn/")
            }
            VendorPatch::MingwSysrootUsr => ("--target=x86_64-w64-mingw32 --sysroot=@ -c -xc", "/sysroot/usr/include"),
            VendorPatch::VersionedLibLto => {
                (MACOS_LINK, &*format!("/libLTO.{}.", profile.version.split('.').next().unwrap_or_default()))
            }
            VendorPatch::LibLtoInResourceDir => (MACOS_LINK, "/resources/lib/libLTO"),
            // A probe cannot choose the name that a wrapper starts the driver under.
            VendorPatch::CaseInsensitiveExeSuffix => {
                patches.extend(profile.is_from_conda_forge().then_some(patch));
                continue;
            }
        };
        patches.extend(plan_contains(arguments, expected)?.then_some(patch));
    }
    Ok(patches)
}

fn create_probe_tree() -> std::io::Result<tempfile::TempDir> {
    const GCC_FILES: [&str; 3] = [
        "conda/lib/gcc/x86_64-conda-linux-gnu/12/crtbegin.o",
        "gcc/lib/gcc/x86_64-linux-gnu/12/crtbegin.o",
        "gcc/x86_64-linux-gnu/sysroot/usr/include/stdio.h",
    ];
    const ROCM_CONTROLS: [&str; 5] =
        ["unsafe_math", "finite_only", "daz_opt", "correctly_rounded_sqrt", "wavefrontsize64"];
    let controls = ROCM_CONTROLS.iter().flat_map(|name| ["on", "off"].map(|state| format!("oclc_{name}_{state}")));
    let libraries = "ocml ockl opencl hip oclc_isa_version_900 oclc_abi_version_500 oclc_abi_version_600".split(' ');
    let bitcode =
        libraries.map(str::to_owned).chain(controls).map(|name| format!("rocm-bin/lib/amdgcn/bitcode/{name}.bc"));
    let tree = tempfile::Builder::new().prefix("drivecheck-").tempdir()?;
    for file in GCC_FILES.map(str::to_owned).into_iter().chain(bitcode) {
        let path = tree.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(tree.path()))?;
        std::fs::write(path, "")?;
    }
    Ok(tree)
}

fn texts(plan: &Plan) -> impl Iterator<Item = &str> {
    plan.messages
        .iter()
        .filter_map(|message| if let Message::Text(line) = message { Some(line.as_str()) } else { None })
}

fn labelled(plan: &Plan, label: &str) -> Option<String> {
    texts(plan).find_map(|line| line.strip_prefix(label)).map(str::to_owned)
}
