// On z/OS, the binder's own list of system libraries replaces the driver's.
// REQUIRES: clang>=19

// RUN: env _LD_SYSLIB=own %clang -### %s --target=s390x-ibm-zos 2>&1 | check-jobs %s
// JOB: CELQSTRT
// JOB-LACKS: -S
