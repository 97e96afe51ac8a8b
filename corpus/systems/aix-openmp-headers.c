// AIX keeps OpenMP's headers under `-nostdlibinc`, which removes only the C library's.
// REQUIRES: clang>=22

// RUN: %clang -### -c %s --target=powerpc-ibm-aix -nostdlibinc -fopenmp=libomp 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-HAS: -internal-isystem /opt/IBM/openxlCSDK/include/openmp
// JOB-LACKS: /usr/include
