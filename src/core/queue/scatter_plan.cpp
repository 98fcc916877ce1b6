#include "heddle/algorithm/scatter_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// A CPU's atomic step costs as much as clearing and adding up about 24 bytes, even when nothing contends.
scatter_plan plan_on_cpu(const queue& q, index_t iterations, index_t bytes) {
  constexpr index_t most_bytes = index_t{1} << 32;
  constexpr index_t cache_bytes = index_t{1} << 20;
  const index_t threads = host_parts(q, iterations, 64);
  const bool pays = bytes <= most_bytes / threads && bytes * (threads - 1) / 24 <= iterations;
  return {threads == 1 || pays ? static_cast<int>(threads) : 0, 0, 0, 0, bytes <= cache_bytes};
}

scatter_plan plan_in_teams(const device_properties& device, index_t iterations, index_t cells,
                           index_t bytes) {
  constexpr index_t usual_size = 256;
  // A multiprocessor runs 2048 threads at most.
  const index_t fills_card = index_t{device.multiprocessors} * 2048;
  const index_t size = std::min<index_t>(iterations < fills_card ? usual_size : 1024, device.max_block_size);
  const int batch = iterations < scatter_batch * fills_card ? 1 : scatter_batch;
  // A kernel and its driver keep some shared memory for themselves.
  const index_t room = static_cast<index_t>(device.max_shared_memory_per_block) - 4096;
  if (bytes <= room) {
    const index_t teams =
        std::min(divide_up(iterations, size), fills_card / size / (bytes > room / 2 ? 2 : 1));
    // Neighbouring threads get copies of their own, as far as there are terms to pay for them.
    const index_t affordable = iterations / teams / (2 * cells);
    const index_t copies = std::min({affordable, std::clamp<index_t>(2048 / cells, 32, 128), size,
                                     std::max<index_t>(room / 2 / bytes, 1)});
    if (copies > 0)
      return {static_cast<int>(std::bit_floor<std::size_t>(copies)), teams, static_cast<int>(size), batch,
              false};
  }
  return {0, divide_up(iterations, (batch > 1 ? 2 * batch : 1) * usual_size), usual_size, batch, false};
}

}  // namespace

scatter_plan plan_scatter(const queue& q, index_t iterations, index_t cells, std::size_t sum_size,
                          std::size_t scratch_size) {
  // `sim` runs the iterations as a loop, so that it shuffles them and sees their races.
  if (q.policy() == policy::sim) return {};
  const device_state& device = state_of(q).device;
  cells = std::max<index_t>(cells, 1);
  return device.runs_host_code() ? plan_on_cpu(q, iterations, cells * static_cast<index_t>(sum_size))
                                 : plan_in_teams(device.properties, iterations, cells,
                                                 cells * static_cast<index_t>(scratch_size));
}

fixed_scale scale_for(const algorithm_call& call, std::optional<double> bound, std::size_t term_size) {
  if (bound == 0) return {};
  const double largest_term = bound.value_or(0);
  if (std::isnan(largest_term) || largest_term < 0x1p-900 || largest_term > 0x1p900) {
    const std::string kernel = kernel_text({call.name, call.where});
    throw error{
        errc::invalid_argument,
        !bound ? formatted("{} adds real terms in fixed point, so it needs a bound on their size", kernel)
               : formatted("{} can't have a largest_term of {}", kernel, largest_term),
        "Give it a largest_term from 2^-900 to 2^900, than which no term is larger.",
        {.where = call.where, .kernel = call.name}};
  }
  const bool is_float = term_size == sizeof(float);
  const int exponent =
      std::ilogb(largest_term) + 1 - (is_float ? fixed_scale::float_bits : fixed_scale::double_bits);
  // A term that was within the bound until it was rounded to a float still is.
  const double limit =
      is_float ? std::max<double>(largest_term, static_cast<float>(largest_term)) : largest_term;
  return {std::ldexp(1.0, -exponent - (is_float ? 0 : 64)), to_bits(std::min(limit, 2 * largest_term)),
          exponent};
}

}  // namespace heddle::detail
