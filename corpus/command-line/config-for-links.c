// In a configuration file, an argument after `$` counts only in a link, and comes after the user's.
// REQUIRES: clang>=20
// RUN: echo '$-llast -lfirst' > own.cfg

// RUN: %clang -### %s --target=x86_64-linux-gnu --config=./own.cfg -luser 2>&1 | check-jobs %s
// JOB: -luser
// JOB-HAS: -lfirst *.o -luser -llast
