#include "uneven.hpp"

#include "suite.hpp"

namespace bench::kinds {
namespace {

void find_escape_times(const hd::queue& q, hd::view<int, 2> times, int limit) {
  const auto side = static_cast<int>(times.extent(0));
  hd::for_each(q, times.bounds(), HEDDLE_KERNEL((index_t i, index_t j) {
    times(i, j) = escape_time(i, j, side, limit);
  }));
}

void escape_times(const trial& t) {
  const int side = t.size(320, 4000);
  constexpr int limit = 300;
  hd::array<int, 2> times{t.q, {side, side}};
  t.time(escaping{side, limit, times.data()}, t.answer_in<int>(times), 0,
         [&] { find_escape_times(t.q, hd::out(t.q, times), limit); });
}

void triangle(const trial& t) {
  const int count = t.size(16'000, 100'000);
  const auto places = t.random<float>({count}, 1);
  hd::array<int> to{t.q, count};
  const auto x = hd::in(t.q, places);
  const auto neighbours = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i) {
    int found = 0;
    for (index_t j = 0; j < i; ++j) found += is_near(x[i], x[j]);
    neighbours[i] = found;
  });
  t.time(pairing{count, places.data(), to.data()}, t.answer_in<int>(to), 0,
         [&] { hd::for_each(t.q, count, kernel); });
}

void beside_even(const trial& t) {
  const int side = t.size(500, 3000);
  constexpr int limit = 30;
  constexpr int rounds = 100;
  hd::array<int, 2> times{t.q, {side, side}};
  hd::array<float> levels{t.q, times.size()};
  const settling problem{{side, limit, times.data()}, rounds, levels.data()};
  t.time(problem, t.answer_in<float>(levels), 1e-6, [&] {
    find_escape_times(t.q, hd::out(t.q, times), limit);
    const auto counts = hd::in(t.q, times).flat();
    const auto level = hd::inout(t.q, levels);
    for (int round = 0; round < rounds; ++round) {
      const auto settle = HEDDLE_KERNEL((index_t i) { level[i] = settled(level[i], counts[i], round); });
      hd::for_each(t.q, level.size(), settle);
    }
  });
}

const add_kernel added[] = {{"uneven/escape-times", escape_times},
                            {"uneven/triangle", triangle},
                            {"uneven/beside-even", beside_even}};

}  // namespace
}  // namespace bench::kinds
