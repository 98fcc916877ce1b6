#include "core/base/text.hpp"
#include "support/formatted.hpp"

#include <array>

namespace heddle::detail {

std::string location_text(source_location where) {
  const std::string_view path = where.file_name();
  return formatted("{}:{}", path.substr(path.rfind('/') + 1), where.line());
}

std::string size_text(std::size_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return formatted("{} bytes", bytes);
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return formatted("{:.4g} {}", amount, units.at(unit));
}

std::string quoted_or(std::string_view name, std::string_view otherwise) {
  return name.empty() ? std::string{otherwise} : formatted("\"{}\"", name);
}

std::string kernel_text(const site& kernel) {
  if (*kernel.name != '\0') return formatted("kernel \"{}\"", kernel.name);
  return "the kernel at " + location_text(kernel.where);
}

std::string box_text(int rank, const index_t* lower, const index_t* upper) {
  std::string text;
  for (int d = 0; d < rank; ++d) text += formatted("{}[{}, {})", d > 0 ? " x " : "", lower[d], upper[d]);
  return text;
}

std::string list_text(int count, const index_t* numbers, std::string_view separator) {
  std::string text;
  for (int i = 0; i < count; ++i) text += formatted("{}{}", i > 0 ? separator : "", numbers[i]);
  return text;
}

std::string index_text(int rank, const index_t* index) {
  const std::string numbers = list_text(rank, index, ", ");
  return rank > 1 ? "(" + numbers + ")" : numbers;
}

}  // namespace heddle::detail
