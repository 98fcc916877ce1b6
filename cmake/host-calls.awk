# Refuses kernels that call through a pointer which can only have come from the host.
# Usage: awk -f host-calls.awk PTX
#
# If no device code takes a function's address, or has a table of virtual functions, there is no other kind.

/\.(entry|func) / && match($0, /[A-Za-z0-9_$]+ *(\(\)?)?$/) {
  current = substr($0, RSTART)
  sub(/[ (].*/, "", current)
  is_function[current] = 1
}

/\.callprototype/ && caller == "" { caller = current }

/mov\.[ub]64|^\.[a-z]+ .*= *[{_]/ {
  count = split($0, words, /[^A-Za-z0-9_$]+/)
  for (i = 1; i <= count; ++i) has_address += words[i] in is_function
}

END {
  if (caller == "" || has_address) exit 0
  ("c++filt " caller) | getline caller
  print "error: heddle: a kernel calls a function pointer or a virtual function that comes from the host."
  print "  The kernel is `" caller "`."
  print "  Capture a functor whose operator() is HEDDLE_FUNCTION, or choose the function with a switch."
  exit 1
}
