// C++ has exceptions and RTTI unless they are turned off, and C has exceptions on request.

// DEFINE: %{cc} = %clang -### -c --target=x86_64-linux-gnu

// RUN: %{cc} -O0 %s 2>&1 | check-jobs %s --prefix=DEFAULT
// RUN: %{cc} -fno-exceptions -fexceptions -fno-rtti -frtti %s 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -fcxx-exceptions -fexceptions
// DEFAULT-LACKS: -fno-rtti

// RUN: %{cc} -fno-exceptions -fno-rtti %s 2>&1 | check-jobs %s --prefix=OFF
// OFF: -cc1
// OFF-HAS: -fno-rtti
// OFF-LACKS: -f*exceptions

// RUN: %{cc} -fexceptions -x c %s 2>&1 | check-jobs %s --prefix=PLAINC
// PLAINC: -cc1
// PLAINC-HAS: -fexceptions
// PLAINC-LACKS: -fcxx-exceptions
