#include "support/formatted.hpp"

#include <fmt/format.h>

std::string heddle::formatted_list(fmt::string_view pattern, fmt::format_args values) {
  return fmt::vformat(pattern, values);
}
