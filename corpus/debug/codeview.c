// CodeView names the final object in every step, and has no form of -gline-directives-only.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-pc-windows-msvc

// RUN: %{cc} -g -save-temps -o final.obj 2>&1 | check-jobs %s --prefix=STEPS
// STEPS: -cc1
// STEPS-HAS: -object-file-name=*final.obj

// RUN: %{cc} -gline-directives-only 2>&1 | check-jobs %s --prefix=DIRECTIVES
// DIRECTIVES: -cc1
// DIRECTIVES-LACKS: -debug-info-kind=*
