// Flags that cannot go together, or cannot be honoured, are errors.
// REQUIRES: clang>=18

// DEFINE: %{cc} = not %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -static-pie -no-pie 2>&1 | FileCheck %s --check-prefix=PIE
// PIE: error: cannot specify 'nopie' along with 'static-pie'

// RUN: %{cc} -emit-llvm 2>&1 | FileCheck %s --check-prefix=BITCODE
// BITCODE: error: -emit-llvm cannot be used when linking

// RUN: %{cc} -c -finput-charset=latin1 2>&1 | FileCheck %s --check-prefix=CHARSET
// CHARSET: error: invalid value 'latin1' in '-finput-charset=latin1'

// RUN: %{cc} --print-supported-extensions 2>&1 | FileCheck %s --check-prefix=EXTENSIONS
// EXTENSIONS: error: option '--print-supported-extensions' cannot be specified on this target
