#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "support.hpp"

namespace {

using hd::index_t;

bool mentions(const hd::error& thrown, const std::string& text) {
  return std::string{thrown.what()}.find(text) != std::string::npos;
}

DEVICE_TEST(team, runs_each_phase_once_for_each_index) {
  const auto teams = hd::box<2>::between({-1, 2}, {2, 4});
  const auto items = hd::box<2>::between({-3, 0}, {4, 43});
  hd::array<int, 4> visits{q, hd::box<4>::between({-1, 2, -3, 0}, {2, 4, 4, 43})};
  hd::array<int, 2> singles{q, teams};
  auto vs = hd::inout(q, visits);
  auto ss = hd::inout(q, singles);
  for (const int block_size : {0, 1, 32, 33, 1024}) {
    hd::fill(q, visits, 0);
    hd::fill(q, singles, 0);
    hd::for_each_team(q, teams, HEDDLE_KERNEL((hd::team& team) {
                        const index_t a = team.index(0);
                        const index_t b = team.index(1);
                        team.for_each(items, [=](index_t i, index_t j) { vs(a, b, i, j) += 1; });
                        team.for_each(hd::box{5, 0}, [=](index_t, index_t) { ss(a, b) += 100; });
                        // It sees what the first phase wrote, and the last phase sees its result.
                        const int seen = team.single([=] { return vs(a, b, 3, 42) + ++ss(a, b); });
                        team.for_each(items, [=](index_t i, index_t j) { vs(a, b, i, j) += 10 * seen; });
                      }),
                      {.block_size = block_size});
    EXPECT_EQ(hd::to_vector(q, visits), std::vector<int>(visits.size(), 21)) << block_size;
    EXPECT_EQ(hd::to_vector(q, singles), std::vector<int>(6, 1)) << block_size;
  }
}

/// Reverses each row through scratch memory, less its first element.
struct reverse_rows {
  hd::view<double, 2> rows;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const auto row = rows.slice<0>(team.index());
    const index_t n = row.size();
    const auto odd = team.scratch<char>(3);
    const auto copy = team.scratch<double>(hd::box<1>::between({-n}, {0}));
    team.for_each(n, [=](index_t i) { copy[-1 - i] = row[i]; });
    team.for_each(3, [=](index_t i) { odd[i] = 1; });
    // The next phase overwrites what this reads.
    const double first = row[0];
    team.for_each(n, [=](index_t i) { row[i] = (copy[i - n] - first) * odd[i % 3]; });
  }
};

DEVICE_TEST(team, shares_scratch_between_phases_and_in_graphs) {
  for (const index_t n : {1, 31, 257, 3001}) {
    std::vector<double> expected(7 * n);
    std::iota(expected.begin(), expected.end(), 5);
    hd::array<double, 2> rows{q, {7, n}};
    hd::copy(q, expected, rows);
    const hd::graph reverse = hd::capture(q, [&] {
      hd::for_each_team(q, 7, reverse_rows{hd::inout(q, rows)},
                        {.scratch_bytes = hd::scratch_size<char>(3) + hd::scratch_size<double>(n)});
    });
    for (int round = 0; round < 2; ++round) {
      reverse.launch(q);
      for (auto row = expected.begin(); row != expected.end(); row += n) {
        const double first = *row;
        std::reverse(row, row + n);
        std::for_each(row, row + n, [=](double& x) { x -= first; });
      }
      EXPECT_EQ(hd::to_vector(q, rows), expected) << n;
    }
  }
}

/// The documented order: 256 running sums, which are then combined pairwise.
float sum_in_lanes(const std::vector<float>& values) {
  std::vector<float> lanes(256);
  for (std::size_t i = 0; i < values.size(); ++i) lanes[i % 256] += values[i];
  for (std::size_t half = 128; half > 0; half /= 2) {
    for (std::size_t l = 0; l < half; ++l) lanes[l] += lanes[l + half];
  }
  return lanes[0];
}

DEVICE_TEST(team, reduces_in_an_order_that_ignores_the_block_size) {
  constexpr index_t members = 300;
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed)
  hd::array<float> sums{q, members};
  hd::array<index_t> largest{q, members};
  auto ss = hd::out(q, sums);
  auto ls = hd::out(q, largest);
  for (const index_t n : {0, 1, 2, 9, 31, 33, 64, 65, 100, 128, 129, 193, 255, 256, 257, 5003}) {
    std::vector<float> values(n);
    for (float& x : values)
      x = std::ldexp(static_cast<float>(random() % 9999) - 5000.5F, -static_cast<int>(random() % 20));
    const hd::mirror lent{q, values, hd::access::in};
    auto xs = hd::in(q, lent);
    const index_t top =
        n > 0 ? std::max_element(values.begin(), values.end()) - values.begin() : hd::no_index;
    for (const int block_size : {0, 7, 32, 96, 512}) {
      hd::for_each_team(q, 1, HEDDLE_KERNEL((hd::team& team) {
                          const float sum =
                              team.reduce(n, hd::op::sum<float>{}, [=](index_t i) { return xs[i]; });
                          const auto best = team.reduce(
                              hd::box{n, 1}, hd::op::argmax<float>{},
                              [=](index_t i, index_t) { return xs[i]; });
                          team.for_each(
                              members,
                              [=](index_t i) {
                                ss[i] = sum;
                                ls[i] = best.index;
                              });
                        }),
                        {.block_size = block_size});
      EXPECT_EQ(hd::to_vector(q, sums), std::vector<float>(members, sum_in_lanes(values))) << n;
      EXPECT_EQ(hd::to_vector(q, largest), std::vector<index_t>(members, top)) << n;
    }
  }
}

/// Fills `count` bytes of scratch memory with ones and sums them. On a GPU the sum needs shared memory too.
void count_scratch(const hd::queue& q, hd::array<int>& totals, index_t count, std::size_t declared) {
  auto ts = hd::out(q, totals);
  hd::for_each_team(q, totals.size(), HEDDLE_KERNEL((hd::team& team) {
                      const auto ones = team.scratch<char>(count);
                      team.for_each(count, [=](index_t i) { ones[i] = 1; });
                      const int total = team.reduce(
                          count, hd::op::sum<int>{}, [=](index_t i) { return ones[count - 1 - i]; });
                      team.single([=] { ts[team.index()] = total; });
                    }),
                    {.name = "count", .scratch_bytes = declared});
}

DEVICE_TEST(team, has_scratch_up_to_the_opt_in_limit) {
  const auto limit = static_cast<int>(q.device().info().max_shared_memory_per_block);
  hd::array<int> totals{q, 2};
  const hd::error thrown = error_from([&] { count_scratch(q, totals, 1, limit + 1); });
  EXPECT_EQ(thrown.code(), hd::errc::invalid_argument);
  EXPECT_EQ(thrown.kernel(), "count");
  EXPECT_TRUE(mentions(thrown, std::to_string(limit + 1)) && mentions(thrown, std::to_string(limit)));

  const std::string message = thrown.what();
  const int allowed = std::stoi(message.substr(message.find("allows ") + 7));
  EXPECT_GE(allowed, limit - 2048);
  for (const int bytes : {49152, 98304, allowed, 16, allowed + 1}) {
    if (bytes <= allowed) {
      count_scratch(q, totals, bytes, bytes);
      EXPECT_EQ(hd::to_vector(q, totals), std::vector<int>(2, bytes));
    } else {
      EXPECT_TRUE(
          mentions(error_from([&] { count_scratch(q, totals, bytes, bytes); }), std::to_string(bytes)));
    }
  }
}

DEVICE_TEST(team, reports_carving_more_than_was_declared) {
  hd::array<int> totals{q, 3};
  hd::fill(q, totals, -1);
  for (const index_t count : {index_t{65}, index_t{1} << 20, index_t{1} << 32, hd::no_index, index_t{-1}}) {
    count_scratch(q, totals, count, 64);
    const hd::error thrown = error_from([&] { q.wait(); });
    EXPECT_EQ(thrown.code(), hd::errc::check_failed);
    EXPECT_EQ(thrown.kernel(), "count");
    EXPECT_TRUE(mentions(thrown, count < 0 ? "negative" : "scratch_bytes")) << thrown.what();
    EXPECT_TRUE(mentions(thrown, "team_test.cpp")) << thrown.what();
    EXPECT_EQ(hd::to_vector(q, totals), std::vector<int>(3, -1));
  }
  count_scratch(q, totals, 64, 64);
  EXPECT_EQ(hd::to_vector(q, totals), std::vector<int>(3, 64));
}

DEVICE_TEST(team, reports_misuse) {
  const auto misuse = HEDDLE_KERNEL((hd::team& team) {
    if (team.index() == 1) static_cast<void>(team.index(1));
    if (team.index() == 2) team.for_each(5, [&](index_t) { team.single([] {}); });
  });
  const auto failure_of = [&](index_t which) {
    return error_from([&] {
      hd::for_each_team(q, hd::box<1>::between({which}, {which + 1}), misuse);
      q.wait();
    });
  };
  EXPECT_TRUE(mentions(failure_of(1), "dimension"));
  EXPECT_TRUE(mentions(failure_of(2), "outside its other phases"));
  EXPECT_EQ(error_from([&] { hd::for_each_team(q, -1, misuse); }).code(), hd::errc::invalid_argument);
  EXPECT_EQ(error_from([&] { hd::for_each_team(q, 1, misuse, {.block_size = 4096}); }).code(),
            hd::errc::invalid_argument);
  EXPECT_EQ(error_from([] { hd::scratch_size<double>(index_t{1} << 61); }).code(),
            hd::errc::invalid_argument);
  hd::for_each_team(q, hd::box<1>::between({1}, {1}), misuse);
}

DEVICE_TEST(team, gets_poisoned_scratch_and_shuffled_phases_on_sim) {
  if (q.policy() != hd::policy::sim) GTEST_SKIP() << "only sim does this";
  constexpr index_t n = 100;
  hd::array<int, 2> turns{q, {2, n}};
  auto ts = hd::out(q, turns);
  hd::for_each_team(q, 2, HEDDLE_KERNEL((hd::team& team) {
                      const auto unset = team.scratch<int>(1);
                      team.for_each(
                          n, [=](index_t i) { ts(team.index(), i) = hd::atomic_ref{*unset}.fetch_add(1); });
                    }),
                    {.scratch_bytes = hd::scratch_size<int>(1)});
  std::vector<int> in_order(n);
  std::iota(in_order.begin(), in_order.end(), -1);
  const std::vector<int> found = hd::to_vector(q, turns);
  for (const auto first : {found.begin(), found.begin() + n}) {
    EXPECT_TRUE(std::is_permutation(in_order.begin(), in_order.end(), first));
    EXPECT_FALSE(std::is_sorted(first, first + n));
  }
}

DEVICE_TEST(team, finds_a_bad_scratch_index_when_checked) {
#ifdef HEDDLE_CHECKED
  hd::for_each_team(q, 1, HEDDLE_KERNEL((hd::team& team) {
                      const auto few = team.scratch<int>(4);
                      team.for_each(5, [=](index_t i) { few[i] = 0; });
                    }),
                    {.scratch_bytes = 64});
  EXPECT_EQ(error_from([&] { q.wait(); }).code(), hd::errc::out_of_bounds);
#else
  GTEST_SKIP() << "needs a CHECKED build";
#endif
}

/// Enough teams that a GPU gives each a part of a warp, and a count that leaves the last block part empty.
DEVICE_TEST(team, many_small_teams_stay_apart) {
  constexpr index_t teams = 16'389;
  hd::array<index_t> found{q, teams};
  hd::fill(q, found, -1);
  const auto fs = hd::inout(q, found);
  hd::for_each_team(q, teams, HEDDLE_KERNEL((hd::team& team) {
                      const index_t own = team.index();
                      if (own % 7 == 0) return;
                      const index_t width = own % 83;
                      const auto copy = team.scratch<int>(width);
                      team.for_each(width, [=](int i) { copy[i] = static_cast<int>(own) + i; });
                      const index_t sum = team.reduce(
                          width, hd::op::sum<index_t>{}, [=](index_t i) { return copy[width - 1 - i]; });
                      const index_t twice = team.single([=] { return 2 * sum; });
                      team.for_each(
                          40,
                          [=](index_t i) {
                            if (i == own % 40) fs[own] = twice;
                          });
                    }),
                    {.scratch_bytes = 83 * sizeof(int)});
  std::vector<index_t> expected(teams, -1);
  for (index_t t = 0; t < teams; ++t) {
    if (t % 7 != 0) expected[t] = (t % 83) * (2 * t + t % 83 - 1);
  }
  EXPECT_EQ(hd::to_vector(q, found), expected);
}

/// Each item keeps two numbers, and in each round adds the opposite item's newer to its own older.
struct step_pairs {
  struct pair {
    int older;
    int newer;
  };

  hd::view<int, 3> to;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const auto mirror = team.scratch<int>(hd::box{7, 43});
    auto pairs = team.per_item<7, 43>(pair{1, 0});
    team.for_each(pairs, [&](int i, int j, pair& own) { own.newer = 43 * i + j; });
    for (index_t round = 0; round < team.index() % 3; ++round) {
      team.for_each(pairs, [&](int i, int j, const pair& own) { mirror(6 - i, 42 - j) = own.newer; });
      team.for_each(pairs, [&](int i, int j, pair& own) { own = {own.newer, own.older + mirror(i, j)}; });
    }
    team.for_each(pairs, [&](index_t i, index_t j, pair own) { to(team.index(), i, j) = own.newer; });
  }
};

DEVICE_TEST(team, items_keep_their_values_from_phase_to_phase) {
  constexpr int items = 7 * 43;
  hd::array<int, 3> found{q, {5, 7, 43}};
  std::vector<int> expected;
  for (int team = 0; team < 5; ++team) {
    for (int p = 0; p < items; ++p) expected.push_back(std::array{p, items - p, 2 * p + 1}[team % 3]);
  }
  for (const int block_size : {0, 1, 32, 96}) {
    hd::fill(q, found, -1);
    hd::for_each_team(q, 5, step_pairs{hd::out(q, found)},
                      {.block_size = block_size, .scratch_bytes = hd::scratch_size<int>(items)});
    EXPECT_EQ(hd::to_vector(q, found), expected) << block_size;
  }
}

/// x -> scale x + shift, modulo 2^32. Composing these is associative, and shows any change of order.
struct affine {
  std::uint32_t scale;
  std::uint32_t shift;

  friend bool operator==(const affine&, const affine&) = default;
};

struct compose {
  using value_type = affine;
  HEDDLE_FUNCTION static affine identity() { return {1, 0}; }
  HEDDLE_FUNCTION affine operator()(affine a, affine b) const {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};

DEVICE_TEST(team, scans_in_index_order) {
  std::mt19937 random{3};  // NOLINT(*-random-generator-seed)
  for (const index_t n : {0, 1, 16, 17, 18, 34, 288, 289, 290, 306, 5000}) {
    std::vector<affine> steps(n);
    for (affine& step : steps)
      step = {static_cast<std::uint32_t>(random()) | 1U, static_cast<std::uint32_t>(random())};
    hd::array<affine> x{q, hd::box<1>::between({-5}, {n - 5})};
    hd::array<affine> total{q, 1};
    hd::copy(q, steps, x);
    const auto xs = hd::inout(q, x);
    const auto ts = hd::out(q, total);
    hd::for_each_team(q, 1, HEDDLE_KERNEL((hd::team& team) {
                        const affine last = team.scan(xs, compose{});
                        team.single([=] { ts[0] = last; });
                      }));
    std::partial_sum(steps.begin(), steps.end(), steps.begin(), compose{});
    EXPECT_TRUE(hd::to_vector(q, x) == steps) << n;
    EXPECT_TRUE(hd::to_vector(q, total)[0] == (n > 0 ? steps.back() : compose::identity())) << n;
  }
}

DEVICE_TEST(team, refuses_indices_that_a_phase_cant_hold) {
  hd::for_each_team(q, 1, HEDDLE_KERNEL((hd::team& team) { team.for_each(300, [](std::uint8_t) {}); }));
  EXPECT_TRUE(mentions(error_from([&] { q.wait(); }), "wide enough"));
}

}  // namespace
