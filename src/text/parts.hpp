// The texts that the user gave, and finding their lines in a compiler's log.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/definition.hpp"

namespace heddle::detail::texts {

struct part {
  std::string_view label;
  std::string_view text;

  std::string file(const definition& kernel) const;
  std::string starting_at(const definition& kernel, std::ptrdiff_t line) const;
  /// The text, between the marks that give it its own lines.
  std::string placed(const definition& kernel) const;
  /// "line 3 of its body, `y[i] = 0;`"
  std::string quote(int line) const;
};

/// The preamble, the parameters and the body, or the whole of a CUDA source. Throws `errc::compile_failed` if
/// one would spill out of its place.
std::vector<part> checked_parts(const definition& kernel, source_location where);

/// Undoes the user's macros, which mustn't reach the text that follows theirs.
std::string without_macros(const std::vector<part>& parts);

/// A compiler's error, whose `vendor_text` is its log, in terms of the kernel's own lines.
error locate_failure(const definition& kernel, std::string_view target, const error& failure);

}  // namespace heddle::detail::texts
