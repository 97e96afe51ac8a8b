// The log of headers has a format and a filter, which must suit each other.
// REQUIRES: clang>=21
// DEFINE: %{cc} = CC_PRINT_HEADERS_FILE=log %clang -### -c %s

// RUN: env CC_PRINT_HEADERS_FORMAT=json CC_PRINT_HEADERS_FILTERING=only-direct-system %{cc} 2>&1 | check-jobs %s
// JOB: -cc1 -header-include-format=json -header-include-filtering=only-direct-system

// RUN: not env CC_PRINT_HEADERS_FORMAT=xml %{cc} 2>&1 | FileCheck %s --check-prefix=FORMAT
// FORMAT: environment variable CC_PRINT_HEADERS_FORMAT has invalid value xml

// RUN: not env CC_PRINT_HEADERS_FORMAT=json %{cc} 2>&1 | FileCheck %s --check-prefix=FILTER
// FILTER: requires a compatible value for CC_PRINT_HEADERS_FILTERING
