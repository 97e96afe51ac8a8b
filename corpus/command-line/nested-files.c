// A configuration file names others from its own directory, and no file may include itself.
// REQUIRES: clang>=19
// RUN: mkdir settings
// RUN: echo '@first.rsp --config=./second.cfg --config=third.cfg' > settings/top.cfg
// RUN: echo '-DFIRST' > settings/first.rsp
// RUN: echo '-DSECOND' > settings/second.cfg
// RUN: echo '-DTHIRD' > settings/third.cfg

// RUN: %clang -### -c %s --config-user-dir=settings --config=top.cfg 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-HAS: -D FIRST -D SECOND -D THIRD

// RUN: rm settings/first.rsp
// RUN: not %clang -### -c %s --config=settings/top.cfg --config-user-dir=settings 2>&1 | FileCheck %s --check-prefix=GONE
// GONE: error: cannot read configuration file '{{.*}}top.cfg': {{.*}}first.rsp

// RUN: not %clang -### -c %s --config=./settings 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: configuration file '{{.*}}settings' cannot be opened: not a regular file

// RUN: echo '@loop.rsp' > loop.rsp
// RUN: not %clang -### -c %s @loop.rsp 2>&1 | FileCheck %s --check-prefix=LOOP
// LOOP: recursive expansion of: '{{.*}}loop.rsp'
