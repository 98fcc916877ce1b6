// A kernel's text, and what can be read from it without a compiler.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "heddle/error.hpp"
#include "heddle/runtime_kernel.hpp"
#include "text/subscripts.hpp"

namespace heddle::detail::texts {

inline constexpr std::size_t most_parameters = 128;

struct definition {
  std::string name;
  bool is_loop = true;  ///< If not, `body` is the whole of a CUDA source.
  std::string body;
  std::string preamble{};
  std::string parameter_text{};
  std::vector<parameter> parameters{};
  /// For each parameter of a loop, the line that it starts on.
  std::vector<int> lines{};
  /// For a range of each rank.
  std::array<subscripts, max_text_rank> uses{};
  std::size_t body_tokens = 0;
  bool checks = true;
  /// It has `#line` directives, as a translator's text does. Errors then speak of the lines that those name.
  bool is_translated = false;

  /// A translator puts an underscore after each of the user's names, which errors leave out.
  std::string_view shown_name(std::size_t parameter) const;

  /// `kernel "saxpy"`
  std::string subject() const;
  /// An error whose problem is the subject, a space, and `predicate`.
  error failure(errc code, std::string_view predicate, std::string_view remedy, source_location where) const;
};

/// These throw `errc::invalid_argument` for a name or a parameter list that isn't one.
HEDDLE_API definition define_loop(std::string_view name, std::string_view parameters, std::string_view body,
                                  std::string_view preamble, source_location where);
HEDDLE_API definition define_whole(std::string_view name, std::string_view source, source_location where);

}  // namespace heddle::detail::texts
