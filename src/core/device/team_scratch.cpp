// The limits on a team's scratch memory, and that memory on the host.

#include <atomic>
#include <cstddef>
#include <vector>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/device/device_state.hpp"
#include "heddle/detail/team_launch.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// The shared memory that `kernel` needs for itself. The first call on a device opts in to all the rest.
std::size_t own_bytes(device_state& device, const scratch_sharer& kernel) {
  std::size_t forgotten = 0;
  const std::atomic_ref known{
      device.index < shared_memory_user::remembered_devices ? kernel.user->known[device.index] : forgotten};
  if (const std::size_t plus_one = known.load(std::memory_order_acquire); plus_one != 0) return plus_one - 1;

  struct question {
    const scratch_sharer& kernel;
    std::size_t limit;
    std::size_t answer;
  } asked{kernel, device.properties.max_shared_memory_per_block, 0};
  const auto ask = +[](void* argument) {
    question& self = *static_cast<question*>(argument);
    return self.kernel.opt_in(self.kernel.function, self.limit, &self.answer);
  };
  // What fails here fails again at the launch, whose message says more.
  if (device.try_call(&backend_table::with_device, ask, static_cast<void*>(&asked)) == 0) {
    known.store(asked.answer + 1, std::memory_order_release);
  }
  return asked.answer;
}

}  // namespace

void admit_scratch(const queue& q, const team_options& options, const scratch_sharer& kernel,
                   source_location where) {
  if (options.scratch_bytes == 0) return;
  device_state& device = state_of(q.device(), where);
  const std::size_t limit = device.properties.max_shared_memory_per_block;
  const std::size_t own = kernel.function != nullptr ? own_bytes(device, kernel) : 0;
  if (options.scratch_bytes <= limit - own) return;

  const std::string name{options.name};
  const std::string reason =
      own > 0 ? formatted(" (its limit of {}, less {} that the kernel needs itself)", limit, own) : "";
  throw error{
      errc::invalid_argument,
      formatted("{} asks for {} bytes of scratch memory for each team, and {} allows {}{}",
                kernel_text({name.c_str(), where}), options.scratch_bytes, device.name, limit - own, reason),
      "Use smaller tiles, or keep the data in a heddle::array.",
      {.where = where, .kernel = name}};
}

void* host_scratch(std::size_t bytes) {
  struct alignas(64) cache_line {
    unsigned char bytes[64];
  };
  thread_local std::vector<cache_line> lines;
  const std::size_t count = bytes / sizeof(cache_line) + 1;
  if (lines.size() < count) lines.resize(count);
  return lines.data();
}

std::size_t scratch_size(index_t count, std::size_t element_size, source_location where) {
  // Far beyond any device, and small enough that sums of these don't wrap.
  constexpr std::size_t most = std::size_t{1} << 48U;
  if (static_cast<std::size_t>(count) > most / element_size) {
    throw error{errc::invalid_argument,
                formatted("no scratch memory holds {} elements of {} bytes", count, element_size),
                {},
                {.where = where}};
  }
  return (count * element_size + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
}

}  // namespace heddle::detail
