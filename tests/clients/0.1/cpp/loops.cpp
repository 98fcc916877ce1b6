// Devices, memory, loops, reductions, algorithms, teams and graphs.
#include <cstdint>
#include <cstdlib>
#include <heddle/algorithm.hpp>
#include <heddle/heddle.hpp>
#include <heddle/pipeline.hpp>
#include <iostream>
#include <memory_resource>
#include <tuple>
#include <vector>

namespace hd = heddle;
using hd::index_t;

namespace {

void expect(bool holds, hd::source_location where = hd::source_location::current()) {
  if (holds) return;
  std::cerr << where.file_name() << ':' << where.line() << ": wrong result\n";
  std::exit(1);
}

template <class Call>
bool fails_with(hd::errc code, const Call& call) {
  try {
    call();
  } catch (const hd::error& failure) {
    return failure.code() == code;
  }
  return false;
}

void devices_and_queues(const hd::queue& q) {
  std::cout << "Heddle " << hd::version() << " on " << q.device() << ", " << q.device().info().name << '\n';
  expect(hd::device::select(q.device().name()) == q.device() && q.policy() == q.device().policy());
  expect(hd::devices(hd::policy::sequential).size() == 1 && !hd::backends().empty());
  expect(fails_with(hd::errc::device_unavailable, [] { hd::device::select("cuda:999"); }));

  const hd::queue other{q.device(), {.priority = hd::priority::high}};
  hd::array<int> x{q, 4, {.name = "x"}};
  const hd::event start = q.record();
  hd::fill(q, x, 7);
  const hd::event filled = q.record();
  other.wait_for(filled);
  expect(hd::to_vector(other, x) == std::vector(4, 7));
  expect(filled.ready() && hd::elapsed_seconds(start, filled) >= 0);
}

void memory(const hd::queue& q) {
  hd::array<int> x{q, 3};
  hd::array<int> pinned{q, 3, {.kind = hd::memory::pinned}};
  const std::vector digits{1, 2, 3};
  hd::copy(q, digits, x);
  hd::copy_async(q, x.clone(q), pinned);
  q.wait();
  expect(pinned.span()[2] == 3 && hd::pointer_info(pinned.data()).kind == pinned.kind());
  expect(hd::accessibility(q.device(), x.data()) == hd::accessible::yes);
  x.resize(q, 2);
  expect(hd::to_vector(q, x) == std::vector{1, 2} && hd::statistics(q.device()).in_use >= 2 * sizeof(int));
  hd::trim(q.device());

  const std::pmr::vector<int> staged(3, 5, hd::memory_resource(q.device(), hd::memory::pinned));
  std::vector<int> host = digits;
  {
    hd::mirror lent{q, host, hd::access::inout};
    const auto xs = hd::inout(q, lent);
    const auto factors = hd::in(q, staged);
    hd::for_each(q, 3, HEDDLE_KERNEL((index_t i) { xs[i] *= factors[i]; }));
  }
  expect(host == std::vector{5, 10, 15});
  hd::pipeline(q, std::tie(host, digits), host, HEDDLE_KERNEL((index_t, int a, int b) { return a - b; }));
  expect(host == std::vector{4, 8, 12});
}

struct laplacian {
  hd::view<const double, 2> u;
  hd::view<double, 2> result;

  HEDDLE_FUNCTION void operator()(index_t i, index_t j) const {
    result(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j);
  }
};

void loops(const hd::queue& q) {
  const hd::box cells{3, 5};
  hd::array<double, 2> u{q, cells.grow(1)};
  hd::array<double, 2> result{q, cells};
  const auto us = hd::out(q, u);
  hd::for_each(q, u.bounds(), HEDDLE_KERNEL((index_t i, index_t j) { us(i, j) = double(i * i * i + j * j); }));
  hd::for_each(q, cells, laplacian{hd::in(q, u), hd::out(q, result)},
               {.name = "laplacian", .block_size = 64});
  const hd::strided_view<const double> column = hd::in(q, result).slice<1>(4);
  expect(hd::to_vector(q, column) == std::vector{2.0, 8.0, 14.0});

  const auto corner = hd::in(q, u).sub(hd::box<2>::between({1, 0}, {3, 2}));  // 1, 2, 8 and 9
  const auto [total, least] =
      hd::reduce(q, corner.bounds(), hd::ops{hd::op::sum<double>{}, hd::op::argmin<double>{}},
                                         HEDDLE_KERNEL((index_t i, index_t j) { return corner(i, j); }))
          .get();
  expect(total == 20 && least == hd::indexed{1.0, 0});

  hd::single(q, HEDDLE_KERNEL(() { HEDDLE_CHECK(corner(1, 0) < 0); }));
  expect(fails_with(hd::errc::check_failed, [&] { q.wait(); }));
  expect(hd::philox{0}() == 0x6627e8d5);  // The first word of Philox4x32-10's published answers.
}

void algorithms(const hd::queue& q) {
  hd::array<int> keys{q, 5};
  hd::array<int> results{q, 5};
  hd::copy(q, std::vector{3, 1, 4, 1, 5}, keys);
  hd::exclusive_scan(q, keys, results);
  expect(hd::to_vector(q, results) == std::vector{0, 3, 4, 8, 9});
  hd::sort_by_key(q, keys, results, hd::descending);
  expect(hd::to_vector(q, results) == std::vector{9, 4, 0, 3, 8});
  expect(hd::partition(q, keys, results, HEDDLE_KERNEL((int key) { return key % 2 == 1; })).get() == 4);
  expect(hd::to_vector(q, results) == std::vector{5, 3, 1, 1, 4});
  hd::histogram(q, keys, results, 0, 10);
  expect(hd::to_vector(q, results) == std::vector{2, 1, 2, 0, 0});
}

struct add_squares {
  hd::view<int> total;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const index_t first = team.index() * 10;
    const auto squares = team.scratch<int>(10);
    team.for_each(10, [=](index_t i) { squares[i] = static_cast<int>((first + i) * (first + i)); });
    const int sum = team.reduce(10, hd::op::sum<int>{}, [=](index_t i) { return squares[9 - i]; });
    team.single([=, *this] { hd::atomic_ref{*total}.fetch_add(sum); });
  }
};

void teams_and_graphs(const hd::queue& q) {
  hd::scalar<int> total{q, 0};
  const hd::graph add = hd::capture(q, [&] {
    hd::for_each_team(q, 3, add_squares{hd::inout(q, total)}, {.scratch_bytes = hd::scratch_size<int>(10)});
  });
  add.launch(q);
  add.launch(q);
  expect(total.get(q) == 2 * (29 * 30 * 59 / 6));

  hd::scalar<bool> again{q, true};
  const auto value = hd::inout(q, total);
  const auto halve = HEDDLE_KERNEL((index_t) { return (*value /= 2) > 0; });
  const hd::future<index_t> rounds =
      hd::repeat_while(q, again, 100, [&] { hd::reduce_into(q, 1, hd::op::bit_or<bool>{}, again, halve); });
  expect(rounds.get() == 15);  // 2^14 <= 17110 < 2^15
}

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};
  for (const auto part : {devices_and_queues, memory, loops, algorithms, teams_and_graphs}) part(q);
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
