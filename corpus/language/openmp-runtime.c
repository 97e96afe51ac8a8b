// An OpenMP device links the runtime in the directory that is named, or else on LIBRARY_PATH.
// REQUIRES: clang>=20
// RUN: mkdir own && touch own/libomptarget-nvptx.bc
// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:workstation} -fopenmp --offload-arch=sm_80

// RUN: %{cc} --libomptarget-nvptx-bc-path=own 2>&1 | check-jobs %s
// RUN: env LIBRARY_PATH=own %{cc} 2>&1 | check-jobs %s
// JOB: -cc1 -fopenmp-is-target-device
// JOB-HAS: -mlink-builtin-bitcode own/libomptarget-nvptx.bc

// The device's link gets compiler-rt's builtins if they were built for it.
// RUN: mkdir -p r/lib/nvptx64-nvidia-cuda && touch r/lib/nvptx64-nvidia-cuda/libclang_rt.builtins.a
// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:workstation} -fopenmp --offload-arch=sm_80 \
// RUN:   --libomptarget-nvptx-bc-path=own -resource-dir=r 2>&1 | check-jobs %s --prefix=LINK
// LINK: --device-linker=nvptx64-nvidia-cuda=-lclang_rt.builtins
