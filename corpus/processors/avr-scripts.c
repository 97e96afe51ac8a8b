// GNU ld has each AVR family's script built in. Another linker is given it, unless the user names one.
// REQUIRES: clang>=19

// RUN: mkdir bin && touch bin/ld.other && chmod +x bin/ld.other
// DEFINE: %{cc} = %clang -### %s --target=avr -mmcu=atmega328p --sysroot=%{sysroot:avr} -Bbin -fuse-ld=other

// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=FAMILY
// FAMILY: "-T{{[^"]*}}/lib/ldscripts/avr5.x"

// RUN: %{cc} -T own.ld 2>&1 | FileCheck %s --check-prefix=OWN --implicit-check-not=avr5.x
// OWN: "-T" "own.ld"
