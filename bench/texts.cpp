// Kernels from text, with their checks on, beside the same kernels as lambdas.
#include <heddle/tensor.hpp>

#include "harness.hpp"
#include "twins.hpp"

namespace bench {
namespace {

using hd::index_t;
using twins::random_array;

/// The sizes are far past the caches of each kind of device.
struct setting {
  hd::queue q;
  std::string prefix;
  index_t elements;
  index_t cube_side;

  template <class Text, class Lambda>
  void time(const char* kernel, Text text, Lambda lambda) const {
    constexpr int repeats = 3;
    compare({.name = prefix + kernel,
             .heddle = repeated("text", q, repeats, text),
             .baselines = {repeated("lambda", q, repeats, lambda)},
             .goal = speed_at_least(0.9),
             .operations = repeats});
  }

  /// A lambda's products may be fused with its sums, and a text's never are.
  template <class T, int Rank>
  void require_close(const hd::array<T, Rank>& ours, const hd::array<T, Rank>& theirs) const {
    const auto a = hd::in(q, ours).flat();
    const auto b = hd::in(q, theirs).flat();
    const auto differing = hd::reduce(q, a.size(), hd::op::sum<index_t>{}, HEDDLE_KERNEL((index_t i) { return index_t{std::fabs(static_cast<double>(a[i] - b[i])) <= 1e-5 * std::fabs(static_cast<double>(b[i])) + 1e-12 ? 0 : 1}; }));
    require(differing.get() == 0, "the text and the lambda differ");
  }
};

void flat_loops(const setting& on) {
  const hd::queue& q = on.q;
  const index_t n = on.elements;
  const auto b = random_array(q, hd::box{n}, 1, 1.0F);
  const auto c = random_array(q, hd::box{n}, 2, 1.0F);
  twins::floats ours{q, n};
  twins::floats theirs{q, n};
  on.time(
      "triad", [&] { twins::triad_text().launch(q, n, {ours, b, c, 0.3F}); },
      [&] { twins::triad(q, theirs, b, c, 0.3F); });
  on.require_close(ours, theirs);

  float sums[2]{};
  on.time(
      "dot",
      [&] {
        sums[0] = item(twins::dot_text().reduce(q, n, hd::tensors::reduction::sum, {b, c})).as<float>();
      },
      [&] { sums[1] = twins::dot(q, b, c); });
  require(std::fabs(sums[0] / sums[1] - 1) < 1e-4F, "the dot products differ");

  // The table fits a cache, so that the check isn't hidden behind misses.
  constexpr int table_size = 1 << 16;
  const auto places = random_array(q, hd::box{n}, 3, table_size);
  on.time(
      "gather", [&] { twins::gather_text().launch(q, n, {ours, b, places}); },
      [&] { twins::gather(q, theirs, b, places); });
  on.require_close(ours, theirs);

  const auto bins = random_array(q, hd::box{n / 8}, 4, table_size);
  hd::array<int> counts{q, table_size};
  hd::fill(q, counts, 0);
  hd::array<int> their_counts = counts.clone(q);
  on.time(
      "histogram", [&] { twins::histogram_text().launch(q, bins.size(), {counts, bins}); },
      [&] { twins::histogram(q, their_counts, bins); });
  require(hd::to_vector(q, counts) == hd::to_vector(q, their_counts), "the histograms differ");
}

void stencil(const setting& on) {
  const hd::queue& q = on.q;
  const hd::box bounds{on.cube_side, on.cube_side, on.cube_side};
  const auto u = random_array(q, bounds, 5, 1.0);
  twins::field ours = u.clone(q);
  twins::field theirs = u.clone(q);
  on.time(
      "stencil", [&] { twins::stencil_text().launch(q, bounds.grow(-1), {u, ours}); },
      [&] { twins::stencil(q, u, theirs); });
  on.require_close(ours, theirs);
}

void softmax(const setting& on) {
  const hd::queue& q = on.q;
  const hd::box bounds{on.elements / 4096, 2048};
  const auto x = random_array(q, bounds, 6, 9.0F);
  twins::matrix ours{q, bounds};
  twins::matrix theirs{q, bounds};
  on.time(
      "softmax", [&] { twins::softmax_text().launch_teams(q, bounds.extent(0), {x, ours}); },
      [&] { twins::softmax(q, x, theirs); });
  on.require_close(ours, theirs);
}

/// The work of bench/functions.py, whose baselines are texts.
void particles(const setting& on) {
  const hd::queue& q = on.q;
  const index_t n = on.elements / 2;
  const hd::runtime_kernel hits{"hits", "", R"(
    hd::philox r{1, i};
    const auto x = r.uniform<float>(), y = r.uniform<float>();
    return x * x + y * y < 1;)"};
  index_t counts[2]{};
  on.time(
      "monte-carlo",
      [&] { counts[0] = item(hits.reduce(q, n, hd::tensors::reduction::sum, {})).as<index_t>(); },
      [&] {
        counts[1] = hd::reduce(q, n, hd::op::sum<index_t>{}, HEDDLE_KERNEL((index_t i) {
                                 hd::philox r{1, i};
                                 const auto x = r.uniform<float>();
                                 const auto y = r.uniform<float>();
                                 return index_t{x * x + y * y < 1 ? 1 : 0};
                               }))
                        .get();
      });
  require(std::abs(counts[0] - counts[1]) < 100, "the counts of hits differ");

  constexpr int cell_count = 1 << 12;
  const auto spread = random_array(q, hd::box{n / 4}, 7, cell_count - 1.0);
  hd::array<double> ours{q, cell_count};
  hd::fill(q, ours, 0.0);
  hd::array<double> theirs = ours.clone(q);
  const hd::runtime_kernel deposit{"deposit", "const double* places, double* cells", R"(
    const auto left = index_t(places[i]);
    atomicAdd(&cells[left], 1 - (places[i] - left));
    atomicAdd(&cells[left + 1], places[i] - left);)"};
  const auto places = hd::in(q, spread);
  const auto cells = hd::inout(q, theirs);
  on.time(
      "deposit", [&] { deposit.launch(q, spread.size(), {spread, ours}); },
      [&] {
        hd::for_each(q, places.size(), HEDDLE_KERNEL((index_t i) {
          const auto left = static_cast<index_t>(places[i]);
          const double share = places[i] - static_cast<double>(left);
          hd::atomic_ref{cells[left]} += 1 - share;
          hd::atomic_ref{cells[left + 1]} += share;
        }));
      });
  on.require_close(ours, theirs);
}

void all(const setting& on) {
  particles(on);
  flat_loops(on);
  stencil(on);
  softmax(on);
}

const add_case gpu_case{"text", [] { all({gpu_queue(), "text/", index_t{1} << 27, 512}); }};
const add_case cpu_case{
    "cpu-text", [] { all({hd::queue{hd::device::select("threads")}, "cpu-text/", index_t{1} << 25, 256}); }};

}  // namespace
}  // namespace bench
