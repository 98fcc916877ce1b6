#include "solver/sliced_matrix.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace command {
namespace {

// Places every slice and tail, and returns the number of slots.
std::int64_t lay_out(const sparse_matrix& a, sliced_matrix& sliced) {
  std::int64_t slots = 0;
  for (std::int64_t top = 0; top < rows(a); top += slice_height) {
    std::array<std::int64_t, slice_height> lengths{};
    for (std::int64_t row = top; row < std::min(top + slice_height, rows(a)); ++row) {
      lengths[row - top] = a.row_starts[row + 1] - a.row_starts[row];
    }
    // While half of the rows reach the width, at most half of the block is padding.
    const std::int64_t longest = std::ranges::max(lengths);
    const std::int64_t total = std::reduce(lengths.begin(), lengths.end());
    auto sorted = lengths;
    std::ranges::nth_element(sorted, sorted.begin() + (slice_height / 2));
    const std::int64_t width = longest * slice_height <= 2 * total ? longest : sorted[slice_height / 2];

    sliced.slices.push_back(
        {.first = slots,
         .width = static_cast<std::int32_t>(width),
         .tails = width < longest ? static_cast<std::int32_t>(sliced.tail_starts.size()) : absent});
    slots += width * slice_height;
    if (width == longest) continue;

    sliced.tail_starts.push_back(slots);
    for (const std::int64_t length : lengths) {
      slots += std::max<std::int64_t>(length - width, 0);
      sliced.tail_starts.push_back(slots);
    }
    // The next block starts on a cache line.
    slots = (slots + slice_height - 1) / slice_height * slice_height;
  }
  return slots;
}

}  // namespace

sliced_matrix to_slices(const sparse_matrix& a) {
  sliced_matrix sliced;
  const std::int64_t slots = lay_out(a, sliced);
  sliced.columns.resize(slots, absent);
  sliced.values.resize(slots);
  for (std::int64_t row = 0; row < rows(a); ++row) {
    const slice& home = sliced.slices[row / slice_height];
    const std::int64_t lane = row % slice_height;
    for (std::int64_t k = 0; k < a.row_starts[row + 1] - a.row_starts[row]; ++k) {
      const std::int64_t slot = k < home.width ? home.first + (k * slice_height) + lane
                                               : sliced.tail_starts[home.tails + lane] + (k - home.width);
      sliced.columns[slot] = a.columns[a.row_starts[row] + k];
      sliced.values[slot] = a.values[a.row_starts[row] + k];
    }
  }
  return sliced;
}

}  // namespace command
