#!/usr/bin/env bash
# The library exports exactly the C functions that pinned.cpp pins, and that pins all that heddle.h declares.
# Usage: symbols.sh NM LIBRARY
set -euo pipefail
here=$(dirname "$0")
header=$here/../../include/heddle/heddle.h

pinned() { grep -Po "^PIN_$1\(\K\w+" "$here/pinned.cpp" | sort -u; }
declared() { grep -Po "$1" "$header" | sort -u; }

# All other names are C++'s, which are mangled, and their version.
diff <(pinned FUNCTION) <("$1" --dynamic --defined-only -j "$2" | grep -v '^_\|^HEDDLE_CXX_' | sort)
diff <(pinned FUNCTION) <(declared '^HEDDLE_C_API [^(]*?\K\w+(?=\()')
diff <(pinned VALUE) <(declared 'HEDDLE_\w+(?= = )|#define \K(?!HEDDLE_ABI)\w+(?= \(?-?\d)')
diff <(pinned STRUCT) <(declared '^typedef struct \K\w+(?= \{)')
