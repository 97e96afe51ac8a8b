// A distribution's hardening flags reach the compile and the link.
// REQUIRES: clang>=19

// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -g -O2 \
// RUN:   -ffile-prefix-map=/build=. -fstack-protector-strong -fstack-clash-protection -Wformat \
// RUN:   -Werror=format-security -fcf-protection -Wdate-time -D_FORTIFY_SOURCE=2 -Wl,-z,relro -Wl,-z,now 2>&1 | \
// RUN:   check-jobs %s --prefix=DPKG
// DPKG: -cc1
// DPKG-HAS: -stack-protector 2
// DPKG-HAS: -fstack-clash-protection
// DPKG-HAS: -fcf-protection=full
// DPKG-HAS: -D _FORTIFY_SOURCE=2
// DPKG: --eh-frame-hdr
// DPKG-HAS: -z relro -z now

// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -O2 -flto=thin -fexceptions -g \
// RUN:   -grecord-gcc-switches -pipe -Wall -Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 \
// RUN:   -Wp,-D_GLIBCXX_ASSERTIONS -fstack-protector-strong -fasynchronous-unwind-tables -fstack-clash-protection \
// RUN:   -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -Wl,-z,relro -Wl,--as-needed -Wl,-z,now \
// RUN:   -Wl,--build-id=sha1 2>&1 | check-jobs %s --prefix=RPM
// RPM: -cc1
// RPM-HAS: -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3
// RPM-HAS: -mframe-pointer=all
// RPM-HAS: -flto=thin
// RPM: --eh-frame-hdr
// RPM-HAS: --build-id=sha1
