// Macros and search directories keep their order, in one spelling.

// DEFINE: %{cc} = %clang -### -E %s --target=x86_64-linux-gnu

// RUN: %{cc} -DA=1 -U A -D 'B=x y' 2>&1 | check-jobs %s --prefix=MACROS
// MACROS: -cc1
// MACROS-HAS: -D A=1 -U A -D "B=x y"

// RUN: %{cc} -Ifirst -I second -isystem third -iquote fourth -include fifth.h 2>&1 | check-jobs %s --prefix=FOLDERS
// FOLDERS: -cc1
// FOLDERS-HAS: -I first -I second
// FOLDERS-HAS: -isystem third
// FOLDERS-HAS: -iquote fourth
// FOLDERS-HAS: -include fifth.h

// RUN: env CPATH=one:two C_INCLUDE_PATH=three %{cc} 2>&1 | check-jobs %s --prefix=VARIABLE
// VARIABLE: -cc1
// VARIABLE-HAS: -Ione -Itwo
// VARIABLE-HAS: -c-isystem three
