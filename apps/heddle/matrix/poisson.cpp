#include "matrix/poisson.hpp"

#include <charconv>
#include <string_view>

#include "matrix/input_error.hpp"
#include "support/formatted.hpp"

namespace command {

static_assert(poisson_nonzeros(max_poisson_side) <= size_limit &&
              poisson_nonzeros(max_poisson_side + 1) > size_limit);

std::optional<std::int64_t> poisson_side(const std::string& name, std::int64_t max_side) {
  constexpr std::string_view prefix = "poisson:";
  if (!name.starts_with(prefix)) return std::nullopt;
  const char* const last = name.data() + name.size();
  std::int64_t side = 0;
  if (std::from_chars(name.data() + prefix.size(), last, side).ptr != last || side < 1 || side > max_side) {
    throw input_error{name, 0,
                      heddle::formatted("N must be a whole number from 1 to the limit of {}", max_side)};
  }
  return side;
}

sparse_matrix poisson_matrix(std::int64_t side) {
  sparse_matrix a;
  a.row_starts.reserve(poisson_rows(side) + 1);
  a.columns.reserve(poisson_nonzeros(side));
  a.values.reserve(poisson_nonzeros(side));
  while (rows(a) < poisson_rows(side)) {
    visit_poisson_row(side, rows(a), [&](std::int64_t column, double value) {
      a.columns.push_back(static_cast<std::int32_t>(column));
      a.values.push_back(value);
    });
    a.row_starts.push_back(nonzeros(a));
  }
  return a;
}

}  // namespace command
