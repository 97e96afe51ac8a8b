// A query about a file looks where a link would.
// REQUIRES: clang>=19
// XFAIL: clang<22
// Upstream bug: -print-library-module-manifest-path names a manifest under -nostdlib.
// RUN: mkdir -p resources/lib/x86_64-unknown-linux-gnu tools
// RUN: touch resources/lib/x86_64-unknown-linux-gnu/libclang_rt.builtins.a tools/libc++.so tools/libc++.modules.json
// DEFINE: %{query} = %clang --target=x86_64-linux-gnu -resource-dir=resources --sysroot=%{sysroot:empty}

// RUN: %{query} -print-runtime-dir > output
// RUN: %{query} -print-libgcc-file-name -rtlib=compiler-rt >> output
// RUN: %{query} -print-library-module-manifest-path -stdlib=libc++ -Btools >> output
// RUN: %{query} -print-library-module-manifest-path -stdlib=libc++ -Btools -nostdlib >> output
// RUN: FileCheck %s --match-full-lines < output
// CHECK: resources/lib/x86_64-unknown-linux-gnu
// CHECK-NEXT: resources/lib/x86_64-unknown-linux-gnu/libclang_rt.builtins.a
// CHECK-NEXT: tools/libc++.modules.json
// CHECK-NEXT: <NOT PRESENT>
