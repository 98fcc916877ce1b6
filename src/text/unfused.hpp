// Keeping g++ 12 from fusing products and sums that a text rounds one by one.
//
// In 12.2, its vectoriser makes one instruction of `a * b - c` and `d * e + f` that stand side by side,
// as in a complex product, whatever -ffp-contract says. Only turning the vectoriser off stops that.
#pragma once

#include <string>
#include <string_view>

#include "jit/host_code.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::texts {

/// As `jit::compile_for_host`. The few sources that get such an instruction are compiled again, without
/// vectors.
inline jit::host_library compile_unfused(std::string_view source, const char* symbol,
                                         jit::host_options options, const jit::origin& from) {
  // The assembler puts this mark in the library in place of each such instruction.
  constexpr std::string_view mark = "heddle: the compiler has fused a product";
  constexpr std::string_view watch = R"text(#if __GNUC__ == 12 && defined(__x86_64__) && !defined(__clang__)
asm(R"(.irp steps, addsub, subadd
.irp form, 132ps, 213ps, 231ps, 132pd, 213pd, 231pd
.macro vfm\steps\form operands:vararg
.pushsection .rodata.heddle_fused, "a"
.ascii "{}"
.popsection
.endm
.endr
.endr)");
#endif
{})text";
  jit::host_library first = jit::compile_for_host(formatted(watch, mark, source), symbol, options, from);
  if (first.code.find(mark) == std::string::npos) return first;
  return jit::compile_for_host(formatted("#pragma GCC optimize(\"no-tree-vectorize\")\n{}", source), symbol,
                               options, from);
}

}  // namespace heddle::detail::texts
