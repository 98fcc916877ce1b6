// Bugs that `sim` finds in a CHECKED build.
#include <cstdint>
#include <vector>

#include "program.hpp"

using hd::index_t;

namespace {

hd::box<1> half(int which) { return hd::box<1>::between({which * n / 2}, {(which + 1) * n / 2}); }

struct pair {
  int first;
  int second;
};

}  // namespace

// Says: index 1000 is out of bounds in kernel "shift" on sim:0: "x" has the bounds [0, 1000)
PROGRAM(out_of_bounds) {
  const auto x = filled(q, "x", 1.0F);
  hd::array<float> y{q, n};
  const auto xs = hd::in(q, x);
  const auto ys = hd::out(q, y);
  const auto shift = [=](index_t i) { ys[i] = xs[i + 1]; };  // Here
  hd::for_each(q, fixed ? n - 1 : n, shift, {.name = "shift"});
}

// Says: out of bounds in kernel "clear"
// Says: nothing waited for the queue after this error
PROGRAM(nothing_waits) {
  const hd::queue own{q.device()};
  auto x = filled(own, "x", 1.0F);
  const auto xs = hd::out(own, x);
  const auto clear = [=](index_t i) { xs[i] = 0; };  // Here
  hd::for_each(own, fixed ? n : n + 1, clear, {.name = "clear"});
}

// Says: uninitialised read: kernel "sum" on sim:0 reads element 999 of "x", which nothing has written
PROGRAM(last_element_unwritten) {
  hd::array<float> x{q, n, {.name = "x"}};
  hd::fill(q, hd::out(q, x).sub(fixed ? n : n - 1), 1.0F);
  const auto xs = hd::in(q, x);
  const auto value = [=](index_t i) { return xs[i]; };  // Here
  require(hd::reduce(q, n, hd::op::sum<float>{}, value, {.name = "sum"}).get() == n);
}

// Says: uninitialised read: kernel "add" on sim:0 reads element
// Says: of "total"
PROGRAM(adds_to_unwritten_number) {
  filled(q, "earlier", 0.0);  // Its block is reused, and its values must not count.
  hd::array<double> total{q, n, {.name = "total"}};
  if (fixed) hd::fill(q, total, 0.0);
  const auto totals = hd::inout(q, total);
  const auto add = [=](index_t i) { totals[i] += 1; };  // Here
  hd::for_each(q, n, add, {.name = "add"});
}

// Says: uninitialised read: kernel "count" on sim:0 reads element
// Says: of "bins"
PROGRAM(counts_into_unwritten_bins) {
  hd::array<int> bins{q, 8, {.name = "bins"}};
  if (fixed) hd::fill(q, bins, 0);
  const auto counts = hd::inout(q, bins);
  const auto count = [=](index_t i) { hd::atomic_ref{counts[i % 8]}.fetch_add(1); };  // Here
  hd::for_each(q, n, count, {.name = "count"});
  require(hd::to_vector(q, bins) == std::vector<int>(8, n / 8));
}

// Says: uninitialised read: kernel "last" on sim:0 reads element 1999 of "bytes"
PROGRAM(reads_what_resize_added) {
  hd::array<std::uint8_t> bytes{q, n, {.name = "bytes"}};
  const auto written = hd::out(q, bytes);
  // Every value occurs at every alignment, those of the poison too.
  hd::for_each(q, n, [=](index_t i) { written[i] = static_cast<std::uint8_t>(i / 4); });
  bytes.resize(q, 2 * n);
  const auto values = hd::in(q, bytes);
  const auto value = [=](index_t i) { return values[i]; };  // Here
  const hd::box<1> range = fixed ? hd::box{n} : hd::box<1>::between({2 * n - 1}, {2 * n});
  require(hd::reduce(q, range, hd::op::max<int>{}, value, {.name = "last"}).get() == 249);
}

// Says: race between queues: kernel "
// Says: of "x", which kernel "
// Says: from another queue, with no event between them
PROGRAM(missing_event) {
  const hd::queue other{q.device()};
  auto x = filled(q, "x", 0.0F);
  const auto written = hd::out(q, x);
  const auto read = hd::in(other, x);
  const auto use = [=](index_t i, bool set) { return set ? written[i] = 1 : read[i]; };  // Here
  hd::for_each(q, n, [=](index_t i) { use(i, true); }, {.name = "produce"});
  if (fixed) other.wait_for(q.record());
  const auto sum = hd::reduce(other, n, hd::op::sum<float>{}, [=](index_t i) { return use(i, false); },
                              {.name = "consume"});
  other.wait();
  q.wait();
  require(sum.get() == n);
}

// Says: race between queues: kernel "set" on sim:0 writes element 499 of "x", which kernel "set"
PROGRAM(halves_overlap) {
  const hd::queue other{q.device()};
  auto x = filled(q, "x", 0.0F);
  const auto set = [&](const hd::queue& on, const hd::box<1>& range, float value) {
    const auto xs = hd::out(on, x);
    hd::for_each(on, range, [=](index_t i) { xs[i] = value; }, {.name = "set"});  // Here
  };
  set(q, half(0), 1);
  set(other, hd::box<1>::between({fixed ? n / 2 : n / 2 - 1}, {n}), 2);
  q.device().wait();
}

// Says: race between queues:
// Says: the copy at
// Says: the fill at
// Says: of "x"
PROGRAM(copy_races_with_fill) {
  const hd::queue other{q.device()};
  auto x = filled(q, "x", 0.0F);
  hd::array<float> y{q, n / 2};
  const auto xs = hd::inout(q, x);
  hd::copy(q, xs.sub(half(0)), y), hd::fill(other, xs.sub(half(fixed ? 1 : 0)), 1.0F);  // Here
  q.device().wait();
}

// Says: race between queues:
// Says: kernel "look"
// Says: kernel "clear"
PROGRAM(write_follows_only_one_reader) {
  const hd::queue other{q.device()};
  auto x = filled(q, "x", 1.0F);
  const auto read = hd::in(q, x);
  const auto written = hd::out(q, x);
  const auto use = [=](index_t i, bool set) { return set ? written[i] = 0 : read[i]; };  // Here
  hd::for_each(other, n, [=](index_t i) { use(i, false); }, {.name = "look"});
  hd::for_each(q, n, [=](index_t i) { use(i, false); });
  if (fixed) other.wait();
  hd::for_each(q, n, [=](index_t i) { use(i, true); }, {.name = "clear"});
  q.device().wait();
}

// Says: race between iterations: in kernel "count" on sim:0, iteration
// Says: writes element 0 of "counter", which iteration
PROGRAM(shared_counter) {
  hd::scalar<int> counter{q, 0, {.name = "counter"}};
  const auto count = hd::inout(q, counter);
  const auto plain = [=](index_t) { count[0] += 1; };  // Here
  const auto atomic = [=](index_t) { hd::atomic_ref{count[0]}.fetch_add(1); };
  fixed ? hd::for_each(q, n, atomic) : hd::for_each(q, n, plain, {.name = "count"});
  require(counter.get(q) == n);
}

// Says: race between iterations: in kernel "search"
// Says: of "found"
PROGRAM(shared_flag) {
  hd::scalar<int> found{q, 0, {.name = "found"}};
  const auto flag = hd::out(q, found);
  const auto plain = [=](index_t) { flag[0] = 1; };  // Here
  const auto atomic = [=](index_t) { hd::atomic_ref{flag[0]}.store(1); };
  fixed ? hd::for_each(q, n, atomic) : hd::for_each(q, n, plain, {.name = "search"});
  require(found.get(q) == 1);
}

// Says: race between iterations: in kernel "smooth"
// Says: of "x"
PROGRAM(stencil_in_place) {
  auto x = filled(q, "x", 1.0F);
  const auto xs = hd::inout(q, x);
  const index_t stride = fixed ? 2 : 1;  // The even elements depend only on the odd ones.
  const auto smooth = [=](index_t k) { xs[k * stride] += xs[k * stride + 1]; };  // Here
  hd::for_each(q, n / 2, smooth, {.name = "smooth"});
}

// Says: race between iterations: in kernel "sum"
// Says: of "x"
PROGRAM(reduction_writes_shared_element) {
  auto x = filled(q, "x", 0);
  const auto xs = hd::inout(q, x);
  const auto bump = [=](index_t i) { return ++xs[fixed ? i : i / 2]; };  // Here
  require(hd::reduce(q, n, hd::op::sum<int>{}, bump, {.name = "sum"}).get() == n);
}

// Says: race between iterations: in kernel "label"
// Says: of "pairs"
PROGRAM(same_member) {
  auto pairs = filled(q, "pairs", pair{0, 0});
  const auto ps = hd::inout(q, pairs);
  const auto label = [=](index_t i) {
    pair& shared = ps[i / 2];  // Here
    (fixed && i % 2 == 1 ? shared.second : shared.first) = static_cast<int>(i) + 1;
  };
  hd::for_each(q, n, label, {.name = "label"});
}

// Says: race between iterations: in kernel "rotate"
// Says: in group
PROGRAM(team_needs_two_phases) {
  auto x = filled(q, "x", 1);
  const auto xs = hd::inout(q, x);
  const auto rotate = [=](hd::team& team) {
    const index_t row = team.index() * 10;
    const auto step = [=](index_t i) { xs[row + i] += xs[row + (i + 5) % 10]; };  // Here
    team.for_each(fixed ? 5 : 10, step);
    if (fixed) team.for_each(5, [=](index_t i) { step(i + 5); });
  };
  hd::for_each_team(q, n / 10, rotate, {.name = "rotate"});
}

// Says: write to an element read through `in`: in kernel "twice" on sim:0, iteration
// Says: of "x", which iteration
PROGRAM(in_and_out_alias) {
  struct hidden_input {
    hd::view<const float> from;
  };
  auto x = filled(q, "x", 1.0F);
  hd::scalar<hidden_input> table{q, hidden_input{hd::in(q, x)}};
  const auto inputs = hd::in(q, table);
  const auto to = hd::inout(q, x);
  const auto twice = [=](index_t i) { to[i] = 2 * (fixed ? to[i] : inputs->from[i]); };  // Here
  hd::for_each(q, n, twice, {.name = "twice"});
  require(hd::to_vector(q, x).back() == 2);
}

// Says: race between iterations: in kernel "reflect"
// Says: of "x", which iteration
PROGRAM(in_and_out_overlap) {
  auto x = filled(q, "x", 1.0F);
  const auto from = hd::in(q, x);
  const auto to = hd::out(q, x);
  const index_t sum = fixed ? n - 1 : n + 2;
  const auto reflect = [=](index_t i) { to[i] = 1 + from[sum - i]; };  // Here
  hd::for_each(q, half(1), reflect, {.name = "reflect"});
}
