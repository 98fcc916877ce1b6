// Starting a GPU kernel from the user's file, through the user's own runtime.
#pragma once

#include <cstddef>

#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
#include "heddle/kernel/gpu/loop.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/gpu/kernel_handle.hpp"
#include "heddle/launch/gpu/vendor.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// Every kernel that Heddle launches: `body(block, context)` on each thread of each block.
template <class Body>
__global__ void entry(const Body body, const index_t first_block, const native_context context) {
  gpu::assume_grid_depth(1);
  gpu::enter_kernel(context.kernel);
  body(first_block + blockIdx.x, context);
}

/// The same for a body that may write what its `in` views read: see `load_read_only`.
template <class Body>
__global__ void plain_entry(const Body body, const index_t first_block, const native_context context,
                            const index_t blocks) {
  gpu::assume_grid_depth(2);
  const index_t block = first_block + 2 * index_t{blockIdx.x} + blockIdx.z;
  if (block >= blocks) return;
  gpu::enter_kernel(context.kernel);
  body(block, context);
}

template <class Body, bool Plain>
const void* entry_of() {
  if constexpr (Plain && gpu::has_read_only_path) {
    return reinterpret_cast<const void*>(&plain_entry<Body>);
  } else {
    return reinterpret_cast<const void*>(&entry<Body>);
  }
}

// A function that remembers something about a kernel is `static`. The loader would otherwise give its
// variable to every shared library that has a kernel of the same name.

struct kernel_needs {
  short registers;
  short most_threads;
};

/// For the current device, which is number `device`.
template <class Body, bool Plain = false>
static kernel_needs needs_of(int device) {
  constexpr int remembered = 16;
  static unsigned known[remembered];
  unsigned bits = device < remembered ? __atomic_load_n(&known[device], __ATOMIC_RELAXED) : 0;
  if (bits == 0) {
    HEDDLE_DETAIL_GPU(FuncAttributes) found{};
    gpu::take_status(HEDDLE_DETAIL_GPU(FuncGetAttributes)(&found, entry_of<Body, Plain>()));
    bits = __builtin_bit_cast(unsigned, (kernel_needs{static_cast<short>(found.numRegs),
                                                      static_cast<short>(found.maxThreadsPerBlock)}));
    if (device < remembered) __atomic_store_n(&known[device], bits, __ATOMIC_RELAXED);
  }
  return __builtin_bit_cast(kernel_needs, bits);
}

/// `asked`, or as many threads as the card has registers for.
template <class Body, bool Plain = false>
int threads_that_fit(int asked, const native_context& context) {
  if (asked <= default_block_size) return asked;
  const int most = needs_of<Body, Plain>(context.device).most_threads;
  return most > 0 && most < asked ? most : asked;
}

/// Runs any number of blocks, in as many grids as that takes. Returns the vendor's status.
template <bool Plain = false, class Body>
static int launch(const Body& body, index_t blocks, dim3 threads, const native_context& context,
                  std::size_t shared_bytes = 0) {
  static gpu::kernel_handle kernel;
  constexpr unsigned depth = Plain && gpu::has_read_only_path ? 2 : 1;
  // Some cards count a grid's threads in 32 bits.
  const index_t most = index_t{0x7fffffff} / (index_t{threads.x} * threads.y * depth) * depth;
  for (index_t first = 0; first < blocks; first += most) {
    const dim3 grid{static_cast<unsigned>(divide_up(lesser(most, blocks - first), index_t{depth})), 1, depth};
    void* arguments[] = {const_cast<Body*>(&body), &first, const_cast<native_context*>(&context), &blocks};
    const int status = kernel.launch(entry_of<Body, Plain>(), context.device, grid, threads, arguments,
                                     shared_bytes, context.stream);
    if (status != 0) return status;
  }
  return 0;
}

template <class Kernel>
bool needs_plain_loads(const Kernel& kernel) {
  return gpu::has_read_only_path && may_write_what_it_reads(&kernel, sizeof kernel);
}

/// `launch` for a body that holds a user's `kernel`.
template <class Body>
int launch_around_kernel(const Body& body, index_t blocks, dim3 threads, const native_context& context) {
  if (native::needs_plain_loads(body.kernel)) return native::launch<true>(body, blocks, threads, context);
  return native::launch(body, blocks, threads, context);
}

/// Hands the core a closure whose `int start(const native_context&) const` launches its kernels.
template <class Closure>
void submit_closure(const queue& q, const Closure& closure, std::size_t scratch_bytes,
                    const launch_options& options, source_location where) {
  const auto start = [](const void* self, const native_context& context) {
    return static_cast<const Closure*>(self)->start(context);
  };
  submit(q, native_task{
                .info = {&closure, sizeof closure, scratch_bytes, options.name, options.block_size, where},
                .launch = start,
                .architectures = HEDDLE_DETAIL_GPU_ARCHITECTURES});
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
