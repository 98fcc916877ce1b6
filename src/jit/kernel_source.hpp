// From a kernel's text to a compiler's source, and from the compiler's log back to the text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "jit/definition.hpp"

namespace heddle::detail::jit {

inline constexpr int loop_block = 256;
inline constexpr int loop_batch = 4;

/// Compiled code holds these words, then a count, and then the facts of each parameter. Looking for them in
/// the code itself takes no device, and works alike for every compiler.
inline constexpr std::uint64_t facts_marker[] = {0x9d3c'71e8'a45b'06f2, 0x5e27'c9b4'18fa'd063};

/// What a loop for the host exports as `heddle_exports`.
struct host_exports {
  void (*run)(index_t first, index_t last, index_t n, void* const* addresses);
  void (*fail)(const char* condition, const char* file, int line);  ///< For the core to set.
};

struct kernel_source {
  std::string text;
  std::string entry;
  std::size_t leading;  ///< How many of the described parameters come before the user's.
  bool has_checks;
};

/// Unless `overlapping`, a loop's source promises that nothing written through one pointer is reached through
/// another. Throws `errc::compile_failed` for text that would spill out of its place.
kernel_source source_for(const definition& kernel, bool for_gpu, bool overlapping, source_location where);

/// A compiler's error, whose `vendor_text` is its log, in terms of the kernel's own lines.
error locate_failure(const definition& kernel, std::string_view target, const error& failure);

}  // namespace heddle::detail::jit
