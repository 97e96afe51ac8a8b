// libFuzzer is C++, so a C link gains the C++ library. A C++ link already has it.
// REQUIRES: clang>=19
// XFAIL: clang<22
// Upstream bug: a C++ link with libFuzzer names the C++ library twice.
// DEFINE: %{link} = -### %s --target=arm64-apple-macos14 -fsanitize=fuzzer

// RUN: %clang %{link} 2>&1 | check-jobs %s --prefix=C
// C: *ld
// C-HAS: *libclang_rt.fuzzer_osx.a -lc++

// RUN: %clang --driver-mode=g++ -x c++ %{link} 2>&1 | check-jobs %s --prefix=CXX
// CXX: *ld -lc++
// CXX-LACKS: *libclang_rt.fuzzer_osx.a -lc++
