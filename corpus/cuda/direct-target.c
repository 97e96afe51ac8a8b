// C compiled straight for NVPTX needs a GPU, and without one ptxas is not planned.
// REQUIRES: clang>=19

// RUN: not %clang -### -c %s --target=nvptx64-nvidia-cuda 2>&1 | FileCheck %s --implicit-check-not=--gpu-name
// CHECK: error: must pass in an explicit nvptx64 gpu architecture to 'ptxas'
