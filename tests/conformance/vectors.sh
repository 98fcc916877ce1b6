#!/usr/bin/env bash
# Fails unless an object has loops that match the pattern, and the copies of each for AVX2 and AVX-512 all
# do arithmetic on whole vectors.
# Usage: vectors.sh OBJDUMP OBJECT PATTERN
set -euo pipefail

"$1" --disassemble --demangle --no-show-raw-insn "$2" | awk -v pattern="$3" '
  /^[0-9a-f]+ </ {
    name = $0
    watched = name ~ pattern && name ~ />::avx(2|512)\(/ && name !~ /\[clone/
    if (watched) vectorised[name] = 0
  }
  watched && /v(fn?m(add|sub)[0-9]+|mul|div)p[sd] .*%[yz]mm/ { vectorised[name] = 1 }
  END {
    for (name in vectorised) {
      ++count
      if (!vectorised[name]) { print "no vector instructions in " name; ++lost }
    }
    print count + 0 " loops, of which " lost + 0 " are not vectorised"
    exit count == 0 || lost > 0
  }'
