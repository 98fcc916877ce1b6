# Refuses kernels that reach what only the host has.
# Usage: awk [-v copy=PTX | -v relocatable=PTX] -f host-only.awk LISTING
#
# With `copy`, the functions that this PTX offers to other files count as kernels. With either, no function in
# the PTX may use long double, since a kernel in another file could call it.
#
# nvcc lets a kernel call any constexpr function, which std::min and std::array need. But it doesn't check
# those functions: a host variable in one becomes a null pointer, and a call to the host is dropped. Its own
# check of other functions can't tell whether a kernel reaches them, and so refuses libraries such as Eigen.
# Its listing of the device code, which is C, shows all of these as names that are used and never declared.
# The listing also has the constexpr functions that only the host calls, so only what a kernel reaches counts.

function add_words(text, set,    words, count, i) {
  count = split(text, words, /[^A-Za-z0-9_]+/)
  for (i = 1; i <= count; ++i) set[words[i]] = 1
}

function note_uses(text,    words, count, i, word) {
  gsub(/(\.|->|struct |union |enum |goto )[A-Za-z0-9_]+/, " ", text)
  sub(/^[A-Za-z0-9_]+:;/, "", text)
  count = split(text, words, /[^A-Za-z0-9_]+/)
  for (i = 1; i <= count; ++i) {
    word = words[i]
    if (word ~ /^([0-9]|$|__cuda_local_var_|__T[0-9])/ || word in locals || (user, word) in place) continue
    place[user, word] = file ":" line
    is_library[user, word] = in_system_header
    uses[user] = uses[user] " " word
  }
}

# A pattern for the struct, union, type name or variable that this declares, or nothing. It is slow.
function subject_of(text) {
  gsub(/__attribute__ *\(\(([^()]|\([^()]*\))*\)\)/, "", text)
  if (index(text, "___device__(") && text ~ /\); *$/ || index(text, "__global__ ")) return ""
  if (!match(text, /^(struct|union) +[A-Za-z0-9_]+ *[{;]/) && !match(text, /[A-Za-z0-9_]+(\[[0-9]*\])* *(;|= )/)) return ""
  text = substr(text, RSTART, RLENGTH)
  sub(/ *[[{;=].*/, "", text)
  sub(/ +/, " +", text)
  return text
}

# Makes `wide` match every name whose declaration leads to long double. Declarations come before all functions.
function find_wide_names(    k, name, found) {
  wide = "long double|[0-9]\\.[0-9]*([eE][-+]?[0-9]+)?L"
  do {
    found = 0
    for (k = 1; k <= declarations; ++k) {
      if (declaration[k] !~ wide) continue
      name = subject_of(declaration[k])
      declaration[k] = ""
      if (name == "") continue
      found = 1
      wide = wide "|(^|[^A-Za-z0-9_.>])" name "([^A-Za-z0-9_]|$)"
    }
  } while (found)
}

function readable(name,    command, text) {
  command = "c++filt " name
  text = name
  command | getline text
  close(command)
  return text
}

function report(user, name,    what, advice, inner, text, is_type) {
  what = "uses `" readable(name) "`, which only the host has"
  advice = "Capture a table by value or keep it in an array, and mark a function HEDDLE_FUNCTION."
  if (name == "__long_double") {
    what = "uses long double, which has another size on a GPU"
    advice = "Use double. For a sum that loses no digits, there is op::exact_sum."
  } else if (name ~ /^__c99_/) {
    what = "does arithmetic on std::complex, which nvcc can't compile for a GPU"
    advice = "Use heddle::complex, which has the same layout and converts both ways."
  } else if (name ~ /__throw|^__rethrow|^_ZTI/) {
    what = "calls a function that may throw, and a GPU has no exceptions"
    advice = "Use [] for at(), * for value(), and heddle::check for a condition."
  } else if (is_library[user, name]) {
    advice = "This part of the library doesn't work on a GPU. Write it out in a HEDDLE_FUNCTION."
  }
  failed = 1
  is_type = name == "__long_double"
  # The user's own line is the innermost one outside the system's headers.
  for (; is_library[user, name] && user in caller; user = caller[user]) inner = name = user
  if ((place[user, name], what) in reported) return
  reported[place[user, name], what] = 1
  text = place[user, name] ": error: heddle: a kernel " what ".\n"
  if (inner != "") text = text "  It is reached through `" readable(inner) "`.\n"
  text = text "  " advice
  # Each function around a kernel has the types that it captures, and would repeat the kernel's own error.
  if (is_type && (is_library[user, name] || place[user, name] ~ /include\/heddle\//)) {
    last_resort = text
  } else {
    print text
    ++errors
  }
}

# Counts the functions of this PTX that have such a linkage as reached.
function start_from(ptx, linkage,    text, name) {
  if (ptx == "") return
  while ((getline text < ptx) > 0) {
    if (text !~ "^\\.(" linkage ") \\.func" || !match(text, /[A-Za-z0-9_]+\(?\)?$/)) continue
    name = substr(text, RSTART)
    sub(/\(.*/, "", name)
    reached[order[++known] = name] = 1
  }
  close(ptx)
}

# Goes on from what has been reached, and reports the names that a GPU lacks, or only the one given.
function follow(only,    user, names, count, i, name) {
  while (followed < known) {
    user = order[++followed]
    count = split(uses[user], names, " ")
    for (i = 1; i <= count; ++i) {
      name = names[i]
      if (name in declared) {
        if (name in reached) continue
        reached[order[++known] = name] = 1
        caller[name] = user
      } else if ((only == "" || name == only) && !(name in provided) && (name !~ harmless || name ~ missing)) {
        report(user, name)
      }
    }
  }
}

BEGIN {
  add_words("break case char const continue default do double else float for if int long return short " \
    "signed sizeof switch unsigned void volatile while _Bool __asm __asm__ __volatile__ __attribute__ " \
    "__restrict__ __int128_t __uint128_t __alignof__ __aligned__ __unused__ __extension__ " \
    "__copy_param __val_param threadIdx blockIdx blockDim gridDim warpSize", provided)
  # The listing doesn't declare g++'s built-in functions. A GPU has these, and lacks such as ctz and isnormal.
  add_words("abs labs llabs clz clzll ffs ffsll popcount popcountll memcpy memset assume assume_aligned " \
    "unreachable alloca fdivide fdividef isfinite isinf isnan signbit", provided)
  count = split("acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 " \
    "fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 " \
    "logb lrint lround modf nearbyint nextafter pow remainder remquo rint round scalbln scalbn sin sinh sqrt " \
    "tan tanh tgamma trunc", names, " ")
  for (i = 1; i <= count; ++i) provided[names[i]] = provided[names[i] "f"] = 1

  # Nor does it declare the card's intrinsics, or the enumerators of CUDA's runtime.
  harmless = "^__|^cuda[A-Z]"
  # These helpers, which the compiler calls for complex numbers and exceptions, have no device code.
  missing = "^__(c99_|throw|rethrow|dynamic_cast|errno|ctype|long_double$)"
  # The standard library's own assertions, and its objects that have no bytes to read.
  harmless = harmless "|__glibcxx_assert_fail|__replacement_assert|^_ZNSt8__detail11__synth3wayE$"
  harmless = harmless "|^_ZSt[0-9]+(nullopt|ignore|in_place|piecewise_construct)|^_ZNSt6ranges[0-9]+(__cust|_Cpo)[0-9]"
}

/^#/ {
  if ($2 !~ /^[0-9]+$/) next
  line = $2
  in_system_header = $NF == 3
  if (match($0, /".*"/)) file = substr($0, RSTART + 1, RLENGTH - 2)
  next
}

{
  if (/["']/) gsub(/'(\\.|[^'\\])+'|"(\\.|[^"\\])*"/, "0")
  if (depth == 0 && !in_header) {
    user = ""
    in_enum = /^enum /
    split("", locals)
    if (!/; *$/ && (index($0, "___device__(") || index($0, "__global__ "))) {
      gsub(/__(attribute|launch_bounds|cluster_dims|maxnreg)__ *\(|___device__\(|\([a-z_]+\(/, " (")
      match($0, /[A-Za-z0-9_]+\(/)
      declared[user = substr($0, RSTART, RLENGTH - 1)] = in_header = 1
      if (index($0, "__global__ ")) reached[order[++known] = user] = 1
    } else if (!in_enum && index($0, " = ") && match($0, /[A-Za-z0-9_]+(\[[0-9]*\])* = /)) {
      user = substr($0, RSTART)
      sub(/[^A-Za-z0-9_].*/, "", user)
      add_words(substr($0, 1, RSTART + RLENGTH - 1), declared)
    }
  }
  if (in_header && wide == "") find_wide_names()
  if (wide == "") {
    declarations += depth == 0
    declaration[declarations] = declaration[declarations] $0 " "
  } else if (user != "" && $0 ~ wide) {
    note_uses("__long_double")
  }
  if (in_header) {
    add_words($0, locals)
    in_header = !/\{/
  } else if (user != "" && /^(\{ )? [A-Za-z_][^=]*; *$/) {
    add_words($0, locals)
  } else if (user != "") {
    note_uses($0)
  } else if (depth == 0 || in_enum) {
    add_words($0, declared)
  }
  depth += gsub(/\{/, "") - gsub(/\}/, "")
  ++line
}

END {
  start_from(copy, "visible")
  follow("")
  start_from(copy relocatable, "visible|weak")
  follow("__long_double")
  while (copy != "" && (getline text < copy) > 0) {
    if (text !~ /^\.visible \.(global|const)/) continue
    print "error: heddle: a file with functions for other files has a __device__ variable, which they would not share."
    print "  Compile it with -rdc=true."
    failed = 1
  }
  if (!errors && last_resort != "") print last_resort
  exit failed
}
