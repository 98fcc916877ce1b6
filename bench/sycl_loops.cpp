// Triad and dot on a SYCL device, beside plain SYCL.
#include "data.hpp"
#include "loops.hpp"

#ifdef SYCL_LANGUAGE_VERSION
#include <cmath>
#include <functional>
#include <sycl/sycl.hpp>

namespace bench {
namespace {

constexpr hd::index_t size = hd::index_t{1} << 25;
constexpr int times = 3;

hd::queue sycl_queue() {
  const std::vector<hd::device> found = hd::devices(hd::policy::sycl);
  if (found.empty()) skip("it needs a SYCL device");
  return hd::queue{found.front()};
}

sycl::queue plain_queue(const hd::queue& beside) {
  return sycl::queue{beside.native<sycl::queue*>()->get_device(), sycl::property::queue::in_order{}};
}

void triad_case() {
  const hd::queue q = sycl_queue();
  sycl::queue plain = plain_queue(q);
  const auto b = random_array<double>(q, {size}, 1);
  const auto c = random_array<double>(q, {size}, 2);
  hd::array<double> ours{q, size};
  hd::array<double> theirs{q, size};
  q.wait();
  const auto by_sycl = [&plain, a = theirs.data(), x = b.data(), y = c.data()] {
    for (int k = 0; k < times; ++k)
      plain.parallel_for(size, [=](sycl::id<1> i) { a[i] = x[i] + centre * y[i]; });
    plain.wait();
  };
  const auto by_heddle = [&] { triad_by_heddle(q, hd::out(q, ours), hd::in(q, b), hd::in(q, c), centre); };
  compare({.name = "sycl-triad",
           .heddle = repeated("for_each", q, times, by_heddle),
           .baselines = {{"parallel_for", by_sycl}},
           .goal = speed_at_least(0.9),
           .operations = times,
           .bytes = 3.0 * size * sizeof(double)});
  require_close(q, ours, theirs, 1e-15);
}

void dot_case() {
  const hd::queue q = sycl_queue();
  sycl::queue plain = plain_queue(q);
  const auto x = random_array<double>(q, {size}, 1);
  const auto y = random_array<double>(q, {size}, 2);
  hd::array<double> theirs{q, 1, {.kind = hd::memory::pinned}};
  q.wait();
  const auto by_reduction = [&plain, sum = theirs.data(), a = x.data(), b = y.data()] {
    for (int k = 0; k < times; ++k) {
      const auto total =
          sycl::reduction(sum, std::plus<>{}, sycl::property::reduction::initialize_to_identity{});
      plain.parallel_for(sycl::range<1>{size}, total, [=](sycl::id<1> i, auto& part) { part += a[i] * b[i]; })
          .wait();
    }
  };
  // On a CPU, SYCL's own reduction is far from the best that plain SYCL can do.
  constexpr std::size_t groups = 256;
  const sycl::device device = plain.get_device();
  const std::size_t items =
      device.is_cpu() ? device.get_info<sycl::info::device::native_vector_width_float>() : 256;
  const auto by_groups = [&plain, items, sum = theirs.data(), a = x.data(), b = y.data()] {
    for (int k = 0; k < times; ++k) {
      *sum = 0;
      plain
          .parallel_for(
              sycl::nd_range<1>{groups * items, items},
              [=](sycl::nd_item<1> item) {
                const std::size_t first = item.get_group(0) * (size / groups) + item.get_local_id(0);
                double part = 0;
                for (std::size_t i = 0; i < size / groups; i += items) part += a[first + i] * b[first + i];
                part = sycl::reduce_over_group(item.get_group(), part, std::plus<>{});
                using shared_sum =
                    sycl::atomic_ref<double, sycl::memory_order::relaxed, sycl::memory_scope::device>;
                if (item.get_local_id(0) == 0) shared_sum{* sum} += part;
              })
          .wait();
    }
  };
  double ours = 0;
  compare(
      {.name = "sycl-dot",
       .heddle = repeated("reduce", q, times, [&] { ours = dot_by_heddle(q, hd::in(q, x), hd::in(q, y)); }),
       .baselines = {{"sycl::reduction", by_reduction}, {"groups", by_groups}},
       .goal = speed_at_least(0.9),
       .operations = times,
       .bytes = 2.0 * size * sizeof(double)});
  require(std::fabs(ours / *theirs.data() - 1) < 1e-10, "the dot products differ");
}

const add_case triad{"sycl-triad", triad_case};
const add_case dot{"sycl-dot", dot_case};

}  // namespace
}  // namespace bench
#endif
