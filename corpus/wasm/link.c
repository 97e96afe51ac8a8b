// WebAssembly links a command, a reactor or a component, and runs Binaryen when optimizing.
// REQUIRES: clang>=19
// XFAIL: clang<20
// Upstream bug: an optimized link runs wasm-opt on a component, which it cannot read.

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:wasi} -B%{sysroot:wasi}/bin

// RUN: %{cc} --target=wasm32-wasip1 -O2 2>&1 | check-jobs %s --prefix=COMMAND
// COMMAND: wasm-ld
// COMMAND-HAS: */wasm32-wasip1/crt1-command.o
// COMMAND: wasm-opt -O2

// RUN: %{cc} --target=wasm32-wasip1 -mexec-model=reactor 2>&1 | check-jobs %s --prefix=REACTOR
// REACTOR: wasm-ld
// REACTOR-HAS: */crt1-reactor.o --entry _initialize
// REACTOR-NONE: wasm-opt

// RUN: %{cc} --target=wasm32-wasip2 -O2 2>&1 | check-jobs %s --prefix=COMPONENT
// COMPONENT: wasm-component-ld --wasm-ld-path
// COMPONENT-NONE: wasm-opt

// RUN: not %{cc} --target=wasm32-wasip1 -pthread -mno-atomics 2>&1 | FileCheck %s --check-prefix=THREADS
// THREADS: error: invalid argument '-pthread' not allowed with '-mno-atomics'
