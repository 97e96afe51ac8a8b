// Flags that count only beside modules or a recent standard.
// REQUIRES: clang>=19

// DEFINE: %{cxx} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cxx} -fmodules -fmodules-cache-path=cache -fmodules-user-build-path build 2>&1 | check-jobs %s --prefix=PATH
// PATH: -cc1
// PATH-HAS: -fmodules-user-build-path build

// RUN: %{cxx} -std=c++20 -fdelayed-template-parsing 2>&1 | FileCheck %s --check-prefix=DELAYED
// DELAYED: warning: -fdelayed-template-parsing is deprecated after C++20
