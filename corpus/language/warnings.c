// Warning flags reach cc1 in their order, since later ones override earlier ones.

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -Wall -Wno-unused -Werror=format -Wextra -pedantic 2>&1 | check-jobs %s --prefix=ORDER
// ORDER: -cc1
// ORDER-HAS: -Wall -Wno-unused -Werror=format -Wextra
// ORDER-HAS: -pedantic

// RUN: %{cc} -w -ferror-limit=3 2>&1 | check-jobs %s --prefix=LIMIT
// LIMIT: -cc1
// LIMIT-HAS: -w
// LIMIT-HAS: -ferror-limit 3
