// AIX and Hexagon find compiler-rt in the sysroot, and z/OS searches the directory that is named for its target.
// REQUIRES: clang>=19
// RUN: mkdir -p s/usr/lib r/lib/s390x-ibm-zos
// RUN: touch s/usr/lib/libclang_rt.builtins.a s/usr/lib/libclang_rt.ubsan_standalone-hexagon.a
// DEFINE: %{link} = %clang -### %s --sysroot=s -resource-dir=r

// RUN: %{link} --target=powerpc64-ibm-aix 2>&1 | check-jobs %s --prefix=AIX
// AIX: s/usr/lib/libclang_rt.builtins.a

// RUN: %{link} --target=hexagon -fsanitize=undefined 2>&1 | check-jobs %s --prefix=HEXAGON
// HEXAGON: s/usr/lib/libclang_rt.ubsan_standalone-hexagon.a

// RUN: %{link} --target=s390x-ibm-zos 2>&1 | check-jobs %s --prefix=ZOS
// ZOS: -Lr/lib/s390x-ibm-zos
