// Kernels that strain a GPU's launch: views that overlap, too many registers, and tables of pointers.
#include <heddle/atomic.hpp>
#include <heddle/exact_sum.hpp>
#include <heddle/team.hpp>

#include "fixtures.hpp"

namespace {

using hd::index_t;

/// Each iteration keeps to its own row, and reads what it has just written.
struct add_left {
  hd::view<const float, 2> from;
  hd::view<float, 2> to;

  HEDDLE_FUNCTION double operator()(index_t i) const {
    for (index_t j = 1; j < from.extent(1); ++j) to(i, j) = from(i, j - 1) + from(i, j);
    return from(i, from.extent(1) - 1);
  }
};

template <class Launch>
void expect_running_sums(const hd::queue& q, index_t rows, index_t width, const Launch& launch) {
  hd::array<float, 2> m{q, hd::box{rows, width}};
  hd::fill(q, m, 1.0F);
  launch(add_left{hd::in(q, m), hd::out(q, m)});
  const std::vector<float> found = hd::to_vector(q, m);
  for (index_t k = 0; k < rows * width; ++k) ASSERT_EQ(found[k], k % width + 1) << "at " << k;
}

void in_a_loop(const hd::queue& q, index_t rows, const add_left& row) {
  hd::for_each(q, rows, HEDDLE_KERNEL((index_t i) { row(i); }));
}

void in_teams(const hd::queue& q, index_t teams, const add_left& row) {
  hd::for_each_team(q, teams, HEDDLE_KERNEL((hd::team & team) {
                      team.for_each(3, [&](index_t k) { row(team.index() * 3 + k); });
                    }));
}

void alone(const hd::queue& q, const add_left& row) {
  hd::single(q, HEDDLE_KERNEL(() { row(0); }));
}

DEVICE_TEST(Overlap, InSeesWhatOutHasWritten) {
  for (const index_t rows : {1, 257, 700})
    expect_running_sums(q, rows, 64, [&](const add_left& row) { in_a_loop(q, rows, row); });
  if (is_gpu(q)) expect_running_sums(q, 600'001, 9, [&](const add_left& row) { in_a_loop(q, 600'001, row); });
  expect_running_sums(q, 1, 64, [&](const add_left& row) { alone(q, row); });
  expect_running_sums(q, 15, 64, [&](const add_left& row) { in_teams(q, 5, row); });
}

DEVICE_TEST(Overlap, InAReduction) {
  constexpr index_t rows = 9001;
  expect_running_sums(q, rows, 16, [&](const add_left& row) {
    EXPECT_EQ(hd::reduce(q, rows, hd::op::sum<double>{}, row).get(), rows * 16);
  });
  expect_running_sums(q, rows, 16, [&](const add_left& row) {
    EXPECT_EQ(hd::reduce(q, rows, hd::op::exact_sum<double>{}, row).get(), rows * 16);
  });
}

/// It keeps 64 doubles alive, so it needs over 128 registers.
struct rotate_many {
  static constexpr int count = 64;
  hd::view<double, 2> x;
  int rounds;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    double v[count];
    HEDDLE_UNROLL
    for (int k = 0; k < count; ++k) v[k] = x(k, i);
    for (int r = 0; r < rounds; ++r) {
      const double first = v[0];
      HEDDLE_UNROLL
      for (int k = 0; k < count; ++k) v[k] += k + 1 < count ? v[k + 1] : first;
    }
    HEDDLE_UNROLL
    for (int k = 0; k < count; ++k) x(k, i) = v[k];
  }
};

void rotate_in_teams(const hd::queue& q, const rotate_many& work, int block_size) {
  hd::for_each_team(q, 1, HEDDLE_KERNEL((hd::team& team) { team.for_each(work.x.extent(1), work); }),
                    {.block_size = block_size});
}

DEVICE_TEST(BlockSize, ShrinksToWhatTheRegistersAllow) {
  const int most = q.device().info().max_block_size;
  for (const index_t n : {index_t{1500}, is_gpu(q) ? index_t{600'000} : 1}) {
    hd::array<double, 2> x{q, hd::box{rotate_many::count, n}};
    hd::fill(q, x, 1.0);
    hd::for_each(q, n, rotate_many{hd::inout(q, x), 3}, {.block_size = most});
    rotate_in_teams(q, {hd::inout(q, x), 1}, most);
    EXPECT_EQ(hd::to_vector(q, x), std::vector<double>(x.size(), 16));
  }
}

struct broken_team {
  hd::view<int> total;
  int mistake;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    int sum = 0;
    if (mistake == 0) team.for_each(4, [&](index_t k) { sum += static_cast<int>(k); });
    if (mistake == 1) team.single([&] { sum = 6; });
    if (mistake == 2) hd::atomic_ref{total[0]}.fetch_add(6);
    team.single([&] { total[0] += sum; });
  }
};

DEVICE_TEST(Teams, SimRefusesWhatOnlyAGpuGetsWrong) {
  if (q.policy() != hd::policy::sim) GTEST_SKIP() << "Only sim checks this.";
  hd::array<int> total = array_of(q, counting(1));
  for (int mistake = 0; mistake < (hd::detail::is_checked ? 3 : 2); ++mistake) {
    hd::for_each_team(q, 1, broken_team{hd::inout(q, total), mistake});
    EXPECT_TRUE(
        mentions(error_from([&] { q.wait(); }), mistake < 2 ? "writes no variable" : "uses an atomic"));
  }
}

void read_through_table(const hd::queue& q, const hd::array<const int*>& table, hd::scalar<int>& result) {
  const auto parts = hd::in(q, table);
  const auto to = hd::out(q, result);
  hd::single(q, HEDDLE_KERNEL(() { *to = parts[0][0]; }));
}

DEVICE_TEST(Tables, KeepTheMemoryThatAnotherQueueReachesThroughThem) {
  const hd::queue other{q.device()};
  hd::array<const int*> table{q, 1};
  hd::scalar<int> result{q};
  for (int round = 0; round < 3; ++round) {
    {
      const hd::array<int> part = array_of(q, counting(1000, 1));
      hd::copy(q, std::vector{part.data()}, table);
      q.wait();
      stall(other);
      read_through_table(other, table, result);
    }
    hd::array<int> next{q, 1000};
    hd::fill(q, next, 7);
    q.wait();
    EXPECT_EQ(result.get(other), 1);
  }
}

}  // namespace
