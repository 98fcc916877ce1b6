// Starting a GPU kernel from the user's file, through the user's own runtime.
#pragma once

#include <cstddef>

#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/launch/gpu_intrinsics.hpp"
#include "heddle/launch/kernel_handle.hpp"
#include "heddle/launch/vendor.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

HEDDLE_DETAIL_DEFINE_CALL(__device__)

/// Every kernel that Heddle launches: `body(block, context)` on each thread of each block.
template <class Body>
__global__ void entry(const Body body, const index_t first_block, const native_context context) {
  gpu::enter_kernel(context.kernel);
  body(first_block + blockIdx.x, context);
}

/// Runs any number of blocks, in as many grids as that takes. Returns the vendor's status.
template <class Body>
int launch(const Body& body, index_t blocks, dim3 threads, const native_context& context,
           std::size_t shared_bytes = 0) {
  static gpu::kernel_handle kernel;
  // Some cards count a grid's threads in 32 bits.
  const index_t most = index_t{0x7fffffff} / (index_t{threads.x} * threads.y);
  for (index_t first = 0; first < blocks; first += most) {
    const auto grid = static_cast<unsigned>(lesser(most, blocks - first));
    void* arguments[] = {const_cast<Body*>(&body), &first, const_cast<native_context*>(&context)};
    const int status = kernel.launch(reinterpret_cast<const void*>(&entry<Body>), context.device, grid,
                                     threads, arguments, shared_bytes, context.stream);
    if (status != 0) return status;
  }
  return 0;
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
