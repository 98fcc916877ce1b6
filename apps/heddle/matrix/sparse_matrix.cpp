#include "matrix/sparse_matrix.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace command {
namespace {

template <class Visitor>
void for_each_with_mirror(std::span<const entry> entries, symmetry kind, Visitor visit) {
  for (const entry& e : entries) {
    visit(e);
    if (kind != symmetry::general && e.row != e.column) {
      visit(entry{.row = e.column, .column = e.row, .value = kind == symmetry::skew ? -e.value : e.value});
    }
  }
}

// Sorts each row and merges its duplicates, closing the gaps that this leaves.
void tidy_rows(sparse_matrix& a) {
  struct slot {
    std::pair<std::int32_t, std::int64_t> column_and_position;
    double value;
  };
  std::vector<slot> row;
  std::int64_t kept = 0;
  for (std::int64_t i = 0; i < rows(a); ++i) {
    row.clear();
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
      row.push_back({{a.columns[k], k}, a.values[k]});
    }
    std::ranges::sort(row, {}, &slot::column_and_position);

    a.row_starts[i] = kept;
    for (const slot& e : row) {
      const std::int32_t column = e.column_and_position.first;
      if (kept > a.row_starts[i] && a.columns[kept - 1] == column) {
        a.values[kept - 1] += e.value;
      } else {
        a.columns[kept] = column;
        a.values[kept++] = e.value;
      }
    }
  }
  a.row_starts.back() = kept;
  a.columns.resize(kept);
  a.values.resize(kept);
}

}  // namespace

sparse_matrix compress(std::int64_t row_count, std::span<const entry> entries, symmetry kind) {
  sparse_matrix a;
  a.row_starts.resize(row_count + 1);
  for_each_with_mirror(entries, kind, [&](const entry& e) { ++a.row_starts[e.row + 1]; });
  std::partial_sum(a.row_starts.begin(), a.row_starts.end(), a.row_starts.begin());

  a.columns.resize(a.row_starts.back());
  a.values.resize(a.row_starts.back());
  std::vector<std::int64_t> next = a.row_starts;
  for_each_with_mirror(entries, kind, [&](const entry& e) {
    const std::int64_t k = next[e.row]++;
    a.columns[k] = e.column;
    a.values[k] = e.value;
  });
  tidy_rows(a);
  return a;
}

double value_at(const sparse_matrix& a, std::int64_t row, std::int64_t column) {
  const auto last = a.columns.begin() + a.row_starts[row + 1];
  const auto found = std::lower_bound(a.columns.begin() + a.row_starts[row], last, column);
  return found != last && *found == column ? a.values[found - a.columns.begin()] : 0.0;
}

std::vector<double> diagonal(const sparse_matrix& a) {
  std::vector<double> result(rows(a));
  for (std::int64_t i = 0; i < rows(a); ++i) {
    const auto last = a.columns.begin() + a.row_starts[i + 1];
    const auto found = std::find(a.columns.begin() + a.row_starts[i], last, i);
    if (found != last) result[i] = a.values[found - a.columns.begin()];
  }
  return result;
}

std::vector<double> row_sums(const sparse_matrix& a) {
  std::vector<double> result(rows(a));
  for (std::int64_t i = 0; i < rows(a); ++i)
    result[i] =
        std::accumulate(a.values.begin() + a.row_starts[i], a.values.begin() + a.row_starts[i + 1], 0.0);
  return result;
}

std::vector<double> multiply(const sparse_matrix& a, std::span<const double> x) {
  std::vector<double> result(rows(a));
  for (std::int64_t i = 0; i < rows(a); ++i) {
    double sum = 0;
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) sum += a.values[k] * x[a.columns[k]];
    result[i] = sum;
  }
  return result;
}

}  // namespace command
