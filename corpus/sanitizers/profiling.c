// Instrumenting for profiles or coverage also links the profile runtime.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -fprofile-instr-generate -fcoverage-mapping 2>&1 | check-jobs %s --prefix=SOURCE
// SOURCE: -cc1 -fprofile-instrument=clang -fcoverage-mapping
// SOURCE: -u__llvm_profile_runtime */libclang_rt.profile*.a

// RUN: %{cc} -fprofile-generate 2>&1 | check-jobs %s --prefix=IR
// IR: -cc1 -fprofile-instrument=llvm
// IR: */libclang_rt.profile*.a

// RUN: %{cc} -pg -no-pie 2>&1 | check-jobs %s --prefix=GPROF
// GPROF: -cc1 -pg
// GPROF: */gcrt1.o
