// A response file is read in place, with quotes, and may name another.

// RUN: echo '-DOUTER "-DSPACED=a b" @inner.rsp' > outer.rsp
// RUN: echo '-DINNER -O1' > inner.rsp
// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -DBEFORE @outer.rsp -DAFTER 2>&1 | check-jobs %s --prefix=NESTED
// NESTED: -cc1
// NESTED-HAS: -D BEFORE -D OUTER -D "SPACED=a b" -D INNER -D AFTER
// NESTED-HAS: -O1

// RUN: %{cc} @inner.rsp -O3 2>&1 | check-jobs %s --prefix=OVERRIDDEN
// OVERRIDDEN: -cc1
// OVERRIDDEN-HAS: -O3
// OVERRIDDEN-LACKS: -O1
