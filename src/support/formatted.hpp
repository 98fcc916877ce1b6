// `fmt::format`, compiled once. The shared libfmt would become a dependency of the installed package, and
// header-only fmt adds four seconds to every source.
#pragma once

#include <fmt/core.h>

#include <string>

namespace heddle {

std::string formatted_list(fmt::string_view pattern, fmt::format_args values);

template <class... T>
std::string formatted(fmt::format_string<T...> pattern, T&&... values) {
#if FMT_VERSION >= 100000
  return formatted_list(pattern.get(), fmt::make_format_args(values...));
#else
  return formatted_list(pattern, fmt::make_format_args(values...));
#endif
}

}  // namespace heddle
