// The deployment version goes into the triple.

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=x86_64-apple-darwin -mmacosx-version-min=11.0 2>&1 | check-jobs %s --prefix=MACOS
// MACOS: -cc1
// MACOS-HAS: -triple x86_64-apple-macosx11.0.0
// MACOS-HAS: -pic-level 2

// RUN: %{cc} --target=arm64-apple-ios15.2 2>&1 | check-jobs %s --prefix=IOS
// IOS: -cc1
// IOS-HAS: -triple arm64-apple-ios15.2.0
// IOS-HAS: -target-abi darwinpcs
