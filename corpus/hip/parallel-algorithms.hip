// `--hipstdpar` needs three libraries of headers, and names the first that it lacks.
// REQUIRES: clang>=19
// RUN: mkdir -p own t/thrust p/rocprim && touch own/hipstdpar_lib.hpp
// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} --offload-arch=gfx906 \
// DEFINE:   -nogpuinc -nogpulib --hipstdpar --hipstdpar-path=own

// RUN: %{cc} --hipstdpar-thrust-path=t --hipstdpar-prim-path=p 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-HAS: -idirafter t -idirafter p -idirafter own -include hipstdpar_lib.hpp

// RUN: not %{cc} 2>&1 | FileCheck %s --check-prefix=THRUST
// THRUST: error: cannot find rocThrust

// RUN: not %{cc} --hipstdpar-thrust-path=t 2>&1 | FileCheck %s --check-prefix=PRIMITIVES
// PRIMITIVES: error: cannot find rocPrim
