// --rocm-path beats ROCM_PATH, which beats the sysroot.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -v -fsyntax-only %s --target=x86_64-linux-gnu --cuda-host-only -nogpulib \
// DEFINE:   --sysroot=%{sysroot:rocm}
// DEFINE: %{variable} = ROCM_PATH=%{sysroot:rocm-versioned}/opt/rocm-5.7.1

// RUN: env %{variable} %{cc} 2>&1 | FileCheck %s --check-prefix=VARIABLE
// VARIABLE: Found HIP installation: {{.*}}/opt/rocm-5.7.1, version 5.7.31921

// RUN: env %{variable} %{cc} --rocm-path=%{sysroot:rocm-toolkit} 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: Found HIP installation: {{.*}}/rocm-toolkit, version 6.2.41134
