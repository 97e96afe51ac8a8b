// Of a flag and its negation the last wins, and cc1 hears only of what is not the default.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -O2

// RUN: %{cc} -fno-function-sections -ffunction-sections -fno-data-sections -fdata-sections -fno-common -fcommon \
// RUN:   -fno-wrapv -fwrapv -fstrict-aliasing -fno-strict-aliasing -fjump-tables -fno-jump-tables 2>&1 \
// RUN:   | check-jobs %s --prefix=SET
// SET: -cc1
// SET-HAS: -ffunction-sections
// SET-HAS: -fdata-sections
// SET-HAS: -fcommon
// SET-HAS: -fwrapv
// SET-HAS: -relaxed-aliasing
// SET-HAS: -fno-jump-tables

// RUN: %{cc} -ffunction-sections -fno-function-sections -fdata-sections -fno-data-sections -fcommon -fno-common \
// RUN:   -fwrapv -fno-wrapv -fno-strict-aliasing -fstrict-aliasing -fno-jump-tables -fjump-tables 2>&1 \
// RUN:   | check-jobs %s --prefix=UNSET
// UNSET: -cc1
// UNSET-LACKS: -f*function-sections
// UNSET-LACKS: -f*data-sections
// UNSET-LACKS: -f*common
// UNSET-LACKS: -f*wrapv
// UNSET-LACKS: -relaxed-aliasing
// UNSET-LACKS: -f*jump-tables
