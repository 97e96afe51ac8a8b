// SPIR-V is linked by Khronos's tools, or as bitcode by LLVM's. SYCL compiles to it beside the host.
// REQUIRES: clang>=22

// RUN: %clang -### %s %s --target=spirv64 2>&1 | check-jobs %s --prefix=MODULE
// MODULE-COUNT-2: -cc1 -emit-obj
// MODULE: spirv-link

// RUN: %clang -### %s --target=spirv64 -emit-llvm 2>&1 | check-jobs %s --prefix=BITCODE
// BITCODE: llvm-link
// BITCODE-NONE: spirv-link

// RUN: %clang -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} -fsycl 2>&1 | check-jobs %s --prefix=SYCL
// SYCL: -fsycl-is-device spirv64-unknown-unknown -emit-llvm-bc
// SYCL: -fsycl-is-host -fembed-offload-object=*
