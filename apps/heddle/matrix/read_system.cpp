#include "matrix/read_system.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "matrix/market_file.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

// Relative to sqrt(a_ii a_jj), which bounds |a_ij| in a positive definite matrix whatever each row's units.
// The entry's own size would be a poor scale: one that cancels during assembly is all rounding error.
constexpr double rounding_allowance = 1e-10;

constexpr const char* requirement = "Conjugate gradients needs a symmetric positive definite matrix";

void check_shape(const market_file& file) {
  const market_header& header = file.header();
  if (header.is_vector)
    file.fail_at_sizes("this is a vector, not a matrix. Give a right-hand side with --rhs");
  if (header.rows != header.columns) {
    file.fail_at_sizes(heddle::formatted("the matrix is {} x {}, not square", header.rows, header.columns));
  }
  if (header.rows == 0) file.fail_at_sizes("the matrix is empty");
  if (header.kind == symmetry::skew) {
    file.fail_at_sizes(heddle::formatted("the matrix is skew-symmetric. {}", requirement));
  }
}

void check_finite_sum(const market_file& file, const entry& e, double sum) {
  if (std::isfinite(sum)) return;
  file.fail_at(e.row, e.column,
               heddle::formatted("the values given for ({}, {}) add up past the range of double precision",
                                 e.row + 1, e.column + 1));
}

template <class Visitor>
void for_each_entry(const sparse_matrix& a, Visitor visit) {
  for (std::int32_t i = 0; i < rows(a); ++i) {
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
      visit(entry{.row = i, .column = a.columns[k], .value = a.values[k]});
    }
  }
}

// Two roots, because the product of two diagonal entries may overflow.
double bound_on(const entry& e, std::span<const double> d) {
  return std::sqrt(std::abs(d[e.row])) * std::sqrt(std::abs(d[e.column]));
}

bool is_triangular(const sparse_matrix& a) {
  bool lower = false;
  bool upper = false;
  for_each_entry(a, [&](const entry& e) {
    lower = lower || e.row > e.column;
    upper = upper || e.row < e.column;
  });
  return lower != upper;
}

void check_symmetric(const market_file& file, const sparse_matrix& a, std::span<const double> d) {
  for_each_entry(a, [&](const entry& e) {
    const double mirror = value_at(a, e.column, e.row);
    if (std::abs(e.value - mirror) <= rounding_allowance * std::max(bound_on(e, d), std::abs(e.value)))
      return;
    const char* const advice =
        is_triangular(a) ? R"(If the file holds one triangle, change "general" to "symmetric")" : requirement;
    file.fail_at(
        e.row, e.column,
        heddle::formatted("the matrix is not symmetric: ({0}, {1}) is {2} but ({1}, {0}) is {3}. {4}",
                          e.row + 1, e.column + 1, e.value, mirror, advice));
  });
}

// The principal minors of order 1 and 2.
void check_minors(const market_file& file, const sparse_matrix& a, std::span<const double> d) {
  for (std::int64_t i = 0; i < rows(a); ++i) {
    if (d[i] > 0) continue;
    file.fail_at(
        i, i,
        heddle::formatted("the matrix is not positive definite: diagonal entry ({0}, {0}) is {1}", i + 1,
                          d[i] == 0 ? "zero or missing" : heddle::formatted("negative ({})", d[i])));
  }
  for_each_entry(a, [&](const entry& e) {
    if (std::abs(e.value) / bound_on(e, d) <= 1 + rounding_allowance) return;
    file.fail_at(e.row, e.column,
                 heddle::formatted("the matrix is not positive definite: ({}, {}) is {}, which outweighs its "
                                   "diagonal entries, {} and {}",
                                   e.row + 1, e.column + 1, e.value, d[e.row], d[e.column]));
  });
}

}  // namespace

sparse_matrix read_matrix(const std::string& path) {
  market_file file{path};
  check_shape(file);
  const std::int64_t n = file.header().rows;
  const std::span<const entry> entries = file.read_entries();
  // Past this check the file has earned storage for its rows.
  if (std::ssize(entries) < n) {
    file.fail_at_sizes(heddle::formatted(
        "the matrix is not positive definite: {} entries can't fill the diagonal of {} rows", entries.size(),
        n));
  }

  sparse_matrix a = compress(n, entries, file.header().kind);
  for_each_entry(a, [&](const entry& e) { check_finite_sum(file, e, e.value); });
  const std::vector<double> d = diagonal(a);
  if (file.header().kind == symmetry::general) check_symmetric(file, a, d);
  check_minors(file, a, d);
  return a;
}

std::vector<double> read_vector(const std::string& path, std::int64_t length) {
  market_file file{path};
  const market_header& header = file.header();
  if (std::min(header.rows, header.columns) != 1 || header.rows * header.columns != length) {
    file.fail_at_sizes(heddle::formatted("the right-hand side is {} x {}, but the matrix needs {} x 1",
                                         header.rows, header.columns, length));
  }
  std::vector<double> result(length);
  for (const entry& e : file.read_entries()) {
    double& sum = result[std::max(e.row, e.column)];
    sum += e.value;
    check_finite_sum(file, e, sum);
  }
  return result;
}

}  // namespace command
