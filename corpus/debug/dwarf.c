// The version of DWARF, and the debugger that it is tuned for.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -gdwarf-5 -gdwarf-4 2>&1 | check-jobs %s --prefix=VERSION -DN=4
// RUN: %{cc} -g -fdebug-default-version=3 2>&1 | check-jobs %s --prefix=VERSION -DN=3
// VERSION: -cc1
// VERSION-HAS: -dwarf-version=[[N]]
// VERSION-HAS: -debugger-tuning=gdb

// RUN: %{cc} -glldb 2>&1 | check-jobs %s --prefix=LLDB
// LLDB: -cc1
// LLDB-HAS: -debugger-tuning=lldb
// LLDB-HAS: -debug-info-kind=standalone
