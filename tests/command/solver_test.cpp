#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <heddle/heddle.hpp>
#include <random>
#include <span>

#include "matrix/poisson.hpp"
#include "solver/conjugate_gradients.hpp"
#include "solver/sliced_rows.hpp"
#include "solver/solve.hpp"
#include "support.hpp"

namespace command::testing {
namespace {

// Solves on every device, expects one result, and returns it.
solution solve_everywhere(const linear_system& system, const solve_options& options = {}) {
  const solution reference = solve(heddle::queue{heddle::device::select("sequential")}, system, options);
  for (const heddle::device& device : heddle::devices()) {
    const solution other = solve(heddle::queue{device}, system, options);
    EXPECT_EQ(other.status, reference.status) << device;
    EXPECT_EQ(other.iterations, reference.iterations) << device;
    const bool has_x = reference.status != outcome::not_definite && reference.status != outcome::out_of_range;
    EXPECT_TRUE(!has_x || other.x == reference.x) << device;
  }
  return reference;
}

std::vector<double> random_vector(std::int64_t size, unsigned seed) {
  std::mt19937 random{seed};
  std::vector<double> values(size);
  for (double& value : values) value = std::uniform_real_distribution<double>{-1, 1}(random);
  return values;
}

std::vector<double> scaled(std::vector<double> values, int exponent) {
  for (double& value : values) value = std::ldexp(value, exponent);
  return values;
}

sparse_matrix scaled(sparse_matrix a, int exponent) {
  a.values = scaled(a.values, exponent);
  return a;
}

sparse_matrix symmetric(std::int64_t size, const std::vector<entry>& entries) {
  return compress(size, entries, symmetry::symmetric);
}

double relative_residual(const sparse_matrix& a, std::span<const double> x, std::span<const double> b) {
  const std::vector<double> ax = multiply(a, x);
  double r_norm = 0;
  double b_norm = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    r_norm = std::hypot(r_norm, b[i] - ax[i]);
    b_norm = std::hypot(b_norm, b[i]);
  }
  return r_norm / b_norm;
}

TEST(solver, recovers_a_random_solution) {
  // Around the edges of a slice, with and without rows that spill from it.
  for (const int size : {1, 2, 31, 32, 33, 64, 257, 700}) {
    SCOPED_TRACE(size);
    const sparse_matrix a = random_spd(size, size);
    const std::vector<double> x = random_vector(size, size);
    const solution result = solve_everywhere(make_system(a, multiply(a, x)), {.tolerance = 1e-13});
    EXPECT_EQ(result.status, outcome::converged);
    EXPECT_LE(result.relative_residual, 1e-13);
    for (int i = 0; i < size; ++i) ASSERT_NEAR(result.x[i], x[i], 1e-9);
  }
}

TEST(solver, both_forms_of_the_product_match_compressed_rows_and_skip_padding) {
  const heddle::queue q{heddle::device::select("sequential")};
  const sparse_matrix a = random_spd(700, 5);
  sliced_matrix sliced = to_slices(a);
  ASSERT_FALSE(sliced.tail_starts.empty());
  for (std::size_t slot = 0; slot < sliced.values.size(); ++slot) {
    if (sliced.columns[slot] == absent) sliced.values[slot] = std::nan("");
  }
  const std::vector<double> x = random_vector(rows(a), 6);
  const std::vector<double> wanted = multiply(a, x);
  for (const bool batch_loads : {false, true}) {
    const sliced_rows product{heddle::in(q, sliced.slices), heddle::in(q, sliced.tail_starts),
                              heddle::in(q, sliced.columns), heddle::in(q, sliced.values), batch_loads};
    for (std::int64_t i = 0; i < rows(a); ++i) ASSERT_EQ(product.times(i, heddle::in(q, x)), wanted[i]) << i;
  }
}

TEST(solver, one_dense_row_adds_little_padding) {
  constexpr int size = 5000;
  std::vector<entry> arrow;
  for (int i = 0; i < size; ++i) {
    arrow.push_back({.row = i, .column = i, .value = size});
    arrow.push_back({.row = i, .column = 0, .value = 1});
  }
  const linear_system system = make_system(symmetric(size, arrow));
  EXPECT_LT(std::ssize(system.sliced.values), nonzeros(system.a) + (4 * slice_height));
  for (const double value : solve_everywhere(system).x) ASSERT_NEAR(value, 1, 1e-8);
}

TEST(solver, units_change_no_bit) {
  const sparse_matrix a = random_spd(100, 1);
  const std::vector<double> b = random_vector(100, 2);
  const solution plain = solve_everywhere(make_system(a, b));
  for (const auto& [a_exponent, b_exponent] : {std::pair{990, 990}, {-990, -990}, {0, -900}, {-900, 0}}) {
    const solution result = solve_everywhere(make_system(scaled(a, a_exponent), scaled(b, b_exponent)));
    EXPECT_EQ(result.status, outcome::converged);
    EXPECT_EQ(result.x, scaled(plain.x, b_exponent - a_exponent));
    EXPECT_EQ(result.relative_residual, plain.relative_residual);
  }
}

TEST(solver, default_right_hand_side_cannot_overflow) {
  const solution result =
      solve_everywhere(make_system(symmetric(2, {{0, 0, 1.7e308}, {1, 0, 1e308}, {1, 1, 1.5e308}})));
  EXPECT_EQ(result.status, outcome::converged);
  for (const double value : result.x) EXPECT_NEAR(value, 1, 1e-12);
}

TEST(solver, reports_a_solution_that_doubles_cannot_hold) {
  for (const int exponent : {-900, 900}) {
    const linear_system system =
        make_system(scaled(random_spd(9, 1), exponent), scaled(random_vector(9, 1), -exponent));
    EXPECT_EQ(solve_everywhere(system).status, outcome::out_of_range) << exponent;
  }
}

TEST(solver, zero_right_hand_side_takes_no_step) {
  const solution result = solve_everywhere(make_system(random_spd(9, 1), std::vector<double>(9)));
  EXPECT_EQ(result.status, outcome::converged);
  EXPECT_EQ(result.iterations, 0);
  EXPECT_EQ(result.relative_residual, 0);
  EXPECT_EQ(result.x, std::vector<double>(9));
}

TEST(solver, finds_that_a_matrix_is_indefinite_or_singular) {
  const auto indefinite =
      symmetric(3, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {1, 0, -0.9}, {2, 0, -0.8}, {2, 1, -0.7}});
  EXPECT_EQ(solve_everywhere(make_system(indefinite, std::vector{1.0, -1.0, 0.0})).status,
            outcome::not_definite);
  const auto singular = symmetric(2, {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}});
  EXPECT_EQ(solve_everywhere(make_system(singular, std::vector{1.0, 0.0})).status, outcome::not_definite);
}

TEST(solver, does_not_claim_a_tolerance_that_rounding_forbids) {
  const linear_system system = make_system(random_spd(200, 3), random_vector(200, 4));
  for (const double tolerance : {1e-17, 1e-30, 0.0}) {
    const solution result = solve_everywhere(system, {.tolerance = tolerance});
    EXPECT_EQ(result.status, outcome::stalled) << tolerance;
    EXPECT_LT(result.relative_residual, 1e-14);
  }
}

TEST(solver, converged_means_that_the_recomputed_residual_meets_the_tolerance) {
  const sparse_matrix a = poisson_matrix(8);
  const std::vector<double> b = multiply(a, random_vector(rows(a), 1));
  const linear_system system = make_system(a, b);
  for (const double tolerance : {1e-8, 1e-14, 1e-15, 3e-16, 1e-16, 3e-17, 1e-17}) {
    SCOPED_TRACE(tolerance);
    const solution result = solve_everywhere(system, {.tolerance = tolerance});
    const double recomputed = relative_residual(a, result.x, b);
    EXPECT_NEAR(result.relative_residual, recomputed, 1e-12 * recomputed);
    EXPECT_EQ(result.status, recomputed <= tolerance ? outcome::converged : outcome::stalled);
  }
}

TEST(solver, restarts_reach_what_the_recurrence_misses_and_count_against_the_limit) {
  const linear_system system = make_system(poisson_matrix(12));
  constexpr double tolerance = 1e-15;
  const solution recurrence = conjugate_gradients(heddle::queue{heddle::device::select("sequential")}, system,
                                                  system.b, {.tolerance = tolerance, .max_iterations = 1000});
  const solution cut =
      solve_everywhere(system, {.tolerance = tolerance, .max_iterations = recurrence.iterations});
  EXPECT_EQ(cut.status, outcome::unfinished);
  EXPECT_EQ(cut.iterations, recurrence.iterations);
  EXPECT_GT(cut.relative_residual, tolerance);

  const solution whole = solve_everywhere(system, {.tolerance = tolerance});
  EXPECT_EQ(whole.status, outcome::converged);
  EXPECT_GT(whole.iterations, recurrence.iterations);
  EXPECT_LE(whole.relative_residual, tolerance);
}

TEST(solver, a_residual_whose_square_underflows_is_not_taken_for_zero) {
  const sparse_matrix a = symmetric(3, {{0, 0, 1}, {1, 1, 2}, {2, 2, 2}, {2, 1, 1}});
  const solution result =
      solve_everywhere(make_system(a, std::vector{1.0, 3e-180, 0.0}), {.tolerance = 1e-190});
  EXPECT_EQ(result.status, outcome::converged);
  EXPECT_NEAR(result.x[1], 2e-180, 1e-189);
  EXPECT_NEAR(result.x[2], -1e-180, 1e-189);
}

TEST(solver, stops_exactly_at_the_iteration_limit) {
  const linear_system system = make_system(poisson_matrix(6));
  const std::int64_t needed = solve_everywhere(system).iterations;
  for (const std::int64_t limit : {std::int64_t{0}, std::int64_t{1}, needed - 1, needed}) {
    const solution result = solve_everywhere(system, {.max_iterations = limit});
    EXPECT_EQ(result.iterations, limit);
    EXPECT_EQ(result.status, limit == needed ? outcome::converged : outcome::unfinished);
  }
}

TEST(solver, progress_changes_no_bit) {
  const linear_system system = make_system(poisson_matrix(48));
  std::vector<std::int64_t> reported;
  const solution watched = solve_everywhere(
      system, {.progress = [&](std::int64_t iterations, double) { reported.push_back(iterations); }});
  const solution plain = solve_everywhere(system);
  EXPECT_EQ(watched.x, plain.x);
  EXPECT_EQ(watched.iterations, plain.iterations);
  ASSERT_FALSE(reported.empty());
  EXPECT_LT(reported.front(), plain.iterations);
}

}  // namespace
}  // namespace command::testing
