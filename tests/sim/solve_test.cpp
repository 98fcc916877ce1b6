// The command's solver on `sim`. It is linked twice: with the usual kernels, and with CHECKED ones.
#include <gtest/gtest.h>

#include <heddle/heddle.hpp>
#include <string>

#include "matrix/poisson.hpp"
#include "solver/solve.hpp"

namespace {

namespace hd = heddle;

command::solution solve_on(const char* device, const command::linear_system& system) {
  return command::solve(hd::queue{hd::device::select(device)}, system);
}

TEST(solve, gives_the_same_bits_as_sequential) {
  const command::linear_system system = command::make_system(command::poisson_matrix(13));
  const command::solution expected = solve_on("sequential", system);
  const command::solution simulated = solve_on("sim", system);
  EXPECT_EQ(simulated.status, command::outcome::converged);
  EXPECT_EQ(simulated.iterations, expected.iterations);
  EXPECT_EQ(simulated.x, expected.x);
}

TEST(solve, any_allocation_can_fail_with_a_clear_error_and_no_leak) {
  const command::linear_system system = command::make_system(command::poisson_matrix(7));
  const hd::device device = hd::device::select("sim");
  const hd::index_t before = hd::sim::allocations();
  const command::solution expected = solve_on("sim", system);
  const hd::index_t count = hd::sim::allocations() - before;
  ASSERT_GT(count, 5);

  for (hd::index_t n = 1; n <= count; ++n) {
    SCOPED_TRACE(n);
    hd::sim::fail_allocation(n);
    try {
      solve_on("sim", system);
      ADD_FAILURE() << "the solve didn't fail";
    } catch (const hd::error& thrown) {
      EXPECT_EQ(thrown.code(), hd::errc::out_of_memory);
      EXPECT_NE(std::string{thrown.what()}.find("can't allocate"), std::string::npos) << thrown.what();
      EXPECT_GT(thrown.where().line(), 0);
    }
    hd::trim(device);
    for (const hd::memory kind : {hd::memory::host, hd::memory::pinned, hd::memory::device}) {
      const hd::pool_statistics pool = hd::statistics(device, kind);
      EXPECT_EQ(pool.in_use + pool.cached, 0U) << kind;
    }
  }
  EXPECT_EQ(solve_on("sim", system).x, expected.x);
}

}  // namespace
