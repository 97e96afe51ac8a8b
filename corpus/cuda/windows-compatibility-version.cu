// The device job takes the version of MSVC from the host toolchain, so both jobs see one _MSC_VER.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -c %s -nocudainc -nocudalib --cuda-gpu-arch=sm_50

// RUN: %{cc} --target=x86_64-pc-windows-msvc -fms-compatibility-version=19.14 2>&1 | check-jobs %s --prefix=FLAG
// RUN: %{cc} --target=x86_64-pc-windows-msvc -fmsc-version=1914 2>&1 | check-jobs %s --prefix=FLAG
// FLAG-COUNT-2: -cc1 -fms-compatibility-version=19.14

// RUN: %{cc} --target=x86_64-pc-windows-msvc19.29.30133 2>&1 | check-jobs %s --prefix=TRIPLE
// TRIPLE-COUNT-2: -cc1 -fms-compatibility-version=19.29.30133

// RUN: %{cc} --target=x86_64-pc-windows-msvc -fno-ms-extensions -fno-ms-compatibility 2>&1 | check-jobs %s --prefix=OFF
// OFF-COUNT-2: -cc1
// OFF-LACKS: -fms-extensions
// OFF-LACKS: -fms-compatibility

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=LINUX
// LINUX-COUNT-2: -cc1
// LINUX-LACKS: -fms-*
