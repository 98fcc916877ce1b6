#!/usr/bin/env bash
# The core links no vendor library and exports only its own names, and a plug-in nothing but its entry point.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# A library may need the C, C++ and OpenMP run-time libraries, and no others.
needs_only_system() {
  local needed
  needed=$(readelf --dynamic "$1" | grep NEEDED)
  if grep -vE '\[(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|gomp|omp))\.so' <<<"$needed"; then
    fail "$1 needs the libraries above"
  fi
}

core=$BUILD/lib/libheddle.so
needs_only_system "$core"
expect NODELETE "$(readelf --dynamic "$core")"
symbols=$(nm --just-symbols "$core")
if grep -E '^_*(cu|cuda|hip)[A-Z]' <<<"$symbols"; then fail "the core holds the vendor symbols above"; fi
exported=$(nm --dynamic --defined-only --just-symbols --demangle "$core")
if grep -vE '^(heddle_\w+|((((typeinfo|typeinfo name|vtable) for )?heddle::|_ZGV\w+_ZN6heddle).*@@)?HEDDLE_CXX_[0-9.]+)$' <<<"$exported"; then
  fail "the core exports the symbols above"
fi

if [[ $CUDACXX ]]; then
  plugin=$BUILD/lib/libheddle_cuda.so
  needs_only_system "$plugin"
  exported=$(nm --dynamic --defined-only --just-symbols "$plugin")
  [[ $exported == heddle_backend_entry ]] || fail "the plug-in exports: $exported"
fi
