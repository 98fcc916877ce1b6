#include "matrix/market_file.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "matrix/input_error.hpp"
#include "matrix/line_parser.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

entry read_position(line_parser& line, const market_header& header) {
  const auto index = [&](const char* what, std::int64_t count) {
    return static_cast<std::int32_t>(line.integer(what, 1, count) - 1);
  };
  return {.row = index("row index", header.rows),
          .column = header.is_vector ? 0 : index("column index", header.columns)};
}

}  // namespace

market_file::market_file(std::string path) : lines_{std::move(path)}, header_{read_market_header(lines_)} {}

std::span<const entry> market_file::read_entries() {
  const bool is_pattern = header_.field == value_field::pattern;
  std::int64_t previous_line = 0;
  while (const auto text = lines_.next()) {
    line_parser line{lines_, *text};
    if (line.done()) continue;
    if (std::ssize(entries_) == header_.entries) {
      lines_.fail(heddle::formatted("found {} after the {} entries that line {} declares", excerpt(*text),
                                    header_.entries, header_.size_line));
    }
    entry e = header_.is_array ? next_array_position() : read_position(line, header_);
    e.value = is_pattern ? 1.0 : line.real("value");
    line.finish(is_pattern ? "the indices of a pattern entry" : "the value");
    if (header_.field == value_field::integer && std::abs(e.value) > 0x1p63) {
      lines_.fail("the value is outside the range of a 64-bit integer. Declare the field as real");
    }
    if (header_.field == value_field::unsigned_integer && (e.value < 0 || e.value > 0x1p64)) {
      lines_.fail("the value is outside the range of an unsigned 64-bit integer. Declare the field as real");
    }
    if (std::exchange(previous_line, lines_.line()) != lines_.line() - 1) {
      runs_.push_back({.first_entry = std::ssize(entries_), .first_line = lines_.line()});
    }
    entries_.push_back(e);
  }
  if (std::ssize(entries_) < header_.entries) {
    lines_.fail(heddle::formatted("the file ends after {} of the {} entries that line {} declares",
                                  entries_.size(), header_.entries, header_.size_line));
  }
  if (header_.kind != symmetry::general) refuse_mirrored_pairs();
  return entries_;
}

void market_file::fail_at_sizes(const std::string& cause) const {
  throw input_error{lines_.path(), header_.size_line, cause};
}

void market_file::fail_at(std::int64_t row, std::int64_t column, const std::string& cause) const {
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const entry& e) {
    return (e.row == row && e.column == column) ||
           (header_.kind != symmetry::general && e.row == column && e.column == row);
  });
  throw input_error{lines_.path(), found == entries_.rend() ? 0 : line_of(entries_.rend() - found - 1),
                    cause};
}

// An array runs down each column in turn. With symmetry it holds only the lower triangle.
entry market_file::next_array_position() const {
  const auto top_of = [&](std::int32_t column) {
    const std::int32_t first_row = header_.kind == symmetry::skew ? column + 1 : column;
    return entry{.row = header_.kind == symmetry::general ? 0 : first_row, .column = column};
  };
  if (entries_.empty()) return top_of(0);
  const entry& last = entries_.back();
  return last.row + 1 < header_.rows ? entry{.row = last.row + 1, .column = last.column}
                                     : top_of(last.column + 1);
}

std::int64_t market_file::line_of(std::int64_t index) const {
  const line_run& run = *std::prev(std::ranges::upper_bound(runs_, index, {}, &line_run::first_entry));
  return run.first_line + (index - run.first_entry);
}

// Some writers mean such a pair as one value and some readers add the two, so neither guess is safe.
void market_file::refuse_mirrored_pairs() const {
  const auto is_lower = [](const entry& e) { return e.row > e.column; };
  if (std::ranges::none_of(entries_, is_lower)) return;

  std::vector<std::pair<std::int32_t, std::int32_t>> upper;
  for (const entry& e : entries_) {
    if (e.row < e.column) upper.emplace_back(e.row, e.column);
  }
  std::ranges::sort(upper);
  for (const entry& e : entries_) {
    if (is_lower(e) && std::ranges::binary_search(upper, std::pair{e.column, e.row})) {
      fail_at(
          e.row, e.column,
          heddle::formatted("the banner says that one triangle is stored, but both ({0}, {1}) and ({1}, {0}) "
                            "are. If the file holds the whole matrix, change its symmetry to \"general\"",
                            e.row + 1, e.column + 1));
    }
  }
}

}  // namespace command
