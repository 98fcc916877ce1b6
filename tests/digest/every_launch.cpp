// Makes the kinds of launch that its arguments name. Each depends on the number in the variable ODD.
#include <cmath>
#include <cstdlib>
#include <heddle/algorithm.hpp>
#include <heddle/exact_sum.hpp>
#include <heddle/heddle.hpp>
#include <heddle/pipeline.hpp>
#include <heddle/runtime_kernel.hpp>
#include <heddle/scatter.hpp>
#include <heddle/tensor.hpp>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace hd = heddle;
using hd::index_t;

namespace {

constexpr index_t size = 3000;

hd::array<double> values_with(const hd::queue& q, double odd) {
  std::vector<double> values(size);
  for (index_t i = 0; i < size; ++i) values[i] = i == 5 ? odd : static_cast<double>(i * 7 % 100) / 100;
  hd::array<double> result{q, size, {.name = "values"}};
  hd::copy(q, values, result);
  return result;
}

/// Most of the grid is never written, and one element is NaN beforehand.
void loop(const hd::queue& q, double odd) {
  hd::array<double, 2> grid{q, hd::box<2>::between({0, -2}, {50, 50}), {.name = "grid"}};
  const auto cells = hd::out(q, grid);
  hd::fill(q, cells.sub({1, 1}), std::nan(""));
  hd::for_each(q, 10, HEDDLE_KERNEL((index_t i) { cells(i, -1) = i == 3 ? odd : 1; }), {.name = "loop"});
}

void pointer(const hd::queue& q, double odd) {
  hd::array<double> target{q, size, {.name = "target"}};
  double* const data = target.data();
  hd::for_each(q, 10, HEDDLE_KERNEL((index_t i) { data[i] = odd; }), {.name = "pointer"});
}

void mirror(const hd::queue& q, double odd) {
  std::vector<double> host(10);
  hd::mirror lent{q, host, hd::access::inout, "lent"};
  double* const data = lent.data();
  hd::for_each(q, 10, HEDDLE_KERNEL((index_t i) { data[i] = odd; }), {.name = "mirror"});
}

struct record {
  char tag;
  struct {
    float x[2];
    bool flag;
  } inner;
  double* address;
  double value;
};

void structs(const hd::queue& q, double odd) {
  hd::array<record> records{q, size};
  // The padding holds something else in each run.
  const auto bytes = hd::out(q, reinterpret_cast<unsigned char*>(records.data()), size * sizeof(record));
  hd::fill(q, bytes, static_cast<unsigned char>(q.policy()));
  const auto each = hd::out(q, records);
  hd::for_each(q, size, HEDDLE_KERNEL((index_t i) {
                 each[i].tag = 'a';
                 each[i].inner.x[0] = 1;
                 each[i].inner.x[1] = static_cast<float>(odd);
                 each[i].inner.flag = true;
                 each[i].address = &each[i].value;
                 each[i].value = 2;
               }),
               {.name = "struct"});
}

struct point {
  HEDDLE_FUNCTION point(double at) : x{at} {}  // NOLINT(google-explicit-constructor)
  double x;
};
struct tag {};

/// None of these may hide the fields after it.
struct awkward : tag {
  int id = 0;
  point place{0};
  tag kind;
  union {
    float real;
    int whole;
  } either{};
  double value = 0;
};

void awkward_structs(const hd::queue& q, double odd) {
  hd::array<awkward> records{q, 4};
  const auto each = hd::out(q, records);
  hd::for_each(q, 4, HEDDLE_KERNEL((index_t i) {
                 each[i].either.whole = -1;  // As a float, it would be a NaN.
                 each[i].value = odd;
               }),
               {.name = "awkward"});
}

void sum(const hd::queue& q, double odd) {
  hd::reduce(q, size, hd::op::sum<double>{}, HEDDLE_KERNEL((index_t) { return odd; }), {.name = "sum"}).get();
}

void several(const hd::queue& q, double odd) {
  const hd::ops both{hd::op::sum<float>{}, hd::op::sum<index_t>{}};
  const auto terms = HEDDLE_KERNEL((index_t i) { return hd::values{static_cast<float>(odd), i}; });
  hd::reduce(q, size, both, terms, {.name = "several"}).get();
}

void scan(const hd::queue& q, double odd) {
  auto values = values_with(q, odd);
  hd::inclusive_scan(q, values, values);
}

void sort(const hd::queue& q, double odd) {
  auto values = values_with(q, odd);
  hd::sort(q, values);
}

void partition(const hd::queue& q, double odd) {
  auto values = values_with(q, odd);
  hd::partition(q, values, values, HEDDLE_KERNEL((double x) { return x > 0.5; })).get();
}

void histogram(const hd::queue& q, double odd) {
  const auto values = values_with(q, odd);
  hd::array<int> counts{q, 10};
  hd::histogram(q, values, counts, 0, 1);
}

void scatter(const hd::queue& q, double odd) {
  hd::array<double> cells{q, 10};
  hd::fill(q, cells, 0.0);
  hd::scatter_sum(q, size, cells,
                  HEDDLE_KERNEL((index_t i, auto to) { to[i % 10] += odd; }), {.largest_term = 1});
}

void team(const hd::queue& q, double odd) {
  hd::array<double> target{q, 8};
  const auto to = hd::out(q, target);
  hd::for_each_team(q, 2, HEDDLE_KERNEL((hd::team& members) {
                      const index_t first = 4 * members.index();
                      members.for_each(4, [=](index_t k) { to[first + k] = odd; });
                    }),
                    {.name = "team"});
}

void graph(const hd::queue& q, double odd) {
  auto values = values_with(q, 0);
  const auto each = hd::inout(q, values);
  const hd::graph step = hd::capture(q, [&] {
    hd::for_each(q, size, HEDDLE_KERNEL((index_t i) { each[i] += each[i] < 2 ? 1 : odd; }), {.name = "graph"});
    hd::sort(q, values);
  });
  for (int k = 0; k < 4; ++k) step.launch(q);
}

void pipeline(const hd::queue& q, double odd) {
  const std::vector<double> from(size, 1);
  std::vector<double> to(size);
  hd::pipeline(q, from, to, HEDDLE_KERNEL((index_t, double x) { return x * odd; }));
}

void tensor(const hd::queue& q, double odd) {
  namespace t = hd::tensors;
  const auto x = t::normal(q, {40, 50}, 1) * odd;
  t::item(t::sum(t::sort(t::cumulative_sum(t::tanh(x), 1), 0)));
}

void total(const hd::queue& q, double odd) {
  const auto values = values_with(q, 0);
  const auto each = hd::in(q, values);
  hd::scalar<hd::exact<double>> result{q};
  hd::reduce_into(q, size, hd::op::exact_sum<double>{}, result,
                  HEDDLE_KERNEL((index_t i) { return each[i] * odd; }),
                  {.name = "total"});
}

void text(const hd::queue& q, double odd) {
  auto values = values_with(q, 0);
  const hd::runtime_kernel kernel{"text", "double* x, double a", "x[i] = sin(x[i] * a);"};
  kernel.launch(q, size, {values, odd});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const hd::queue&, double)> kinds{{"loop", loop},
                                                                        {"pointer", pointer},
                                                                        {"mirror", mirror},
                                                                        {"struct", structs},
                                                                        {"awkward", awkward_structs},
                                                                        {"sum", sum},
                                                                        {"several", several},
                                                                        {"scan", scan},
                                                                        {"sort", sort},
                                                                        {"partition", partition},
                                                                        {"histogram", histogram},
                                                                        {"scatter", scatter},
                                                                        {"team", team},
                                                                        {"graph", graph},
                                                                        {"pipeline", pipeline},
                                                                        {"tensor", tensor},
                                                                        {"total", total},
                                                                        {"text", text}};
  const char* const odd = std::getenv("ODD");
  const hd::queue q{hd::device::select()};
  for (int k = 1; k < argc; ++k) kinds.at(argv[k])(q, odd != nullptr ? std::stod(odd) : 0.25);
  q.wait();
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
