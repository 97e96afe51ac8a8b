// An SDK without usable settings gives its version by its name, and an old one has only a numbered libstdc++.
// REQUIRES: clang>=19
// RUN: mkdir -p MacOSX12.3.sdk/usr/lib
// RUN: echo '{' > MacOSX12.3.sdk/SDKSettings.json
// RUN: touch MacOSX12.3.sdk/usr/lib/libstdc++.6.dylib main.o

// RUN: %clangxx -### main.o --target=x86_64-apple-darwin -isysroot MacOSX12.3.sdk -stdlib=libstdc++ 2>&1 | FileCheck %s
// CHECK: warning: SDK settings were ignored as 'SDKSettings.json' could not be parsed
// CHECK: "12.3.0"
// CHECK-SAME: "MacOSX12.3.sdk/usr/lib/libstdc++.6.dylib"
