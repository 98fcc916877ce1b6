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
// NOLINTNEXTLINE(*-value-param): a GPU takes its arguments by value
__global__ void entry(const Body body, const index_t first_block, const native_context context) {
  gpu::assume_grid_depth(1);
  gpu::enter_kernel(context.kernel);
  body(first_block + blockIdx.x, context);
}

/// The same for a body that may write what its `in` views read: see `read_only`.
template <class Body>
// NOLINTNEXTLINE(*-value-param)
__global__ void plain_entry(const Body body, const index_t first_block, const native_context context,
                            const index_t blocks) {
  gpu::assume_grid_depth(2);
  const index_t block = first_block + 2 * index_t{blockIdx.x} + blockIdx.z;
  if (block >= blocks) return;
  gpu::enter_kernel(context.kernel);
  body(block, context);
}

struct kernel_needs {
  short registers;
  short most_threads;
};

/// One of those, with its type erased. What launches it is compiled once, since a copy for each kernel would
/// take as long to compile as the kernels do.
///
/// A function that holds one is `static`. The loader would otherwise give its variable to every shared
/// library that has a kernel of the same name.
struct kernel_entry {
  static constexpr int remembered = 16;

  const void* function;
  unsigned depth;  ///< Of its grid.
  gpu::kernel_handle handle{};
  unsigned known[remembered]{};

  /// For the current device, which is number `device`.
  __attribute__((noinline)) kernel_needs needs(int device) {
    unsigned bits = device < remembered ? __atomic_load_n(&known[device], __ATOMIC_RELAXED) : 0;
    if (bits == 0) {
      HEDDLE_DETAIL_GPU(FuncAttributes) found{};
      gpu::take_status(HEDDLE_DETAIL_GPU(FuncGetAttributes)(&found, function));
      bits = __builtin_bit_cast(unsigned, (kernel_needs{static_cast<short>(found.numRegs),
                                                        static_cast<short>(found.maxThreadsPerBlock)}));
      if (device < remembered) __atomic_store_n(&known[device], bits, __ATOMIC_RELAXED);
    }
    return __builtin_bit_cast(kernel_needs, bits);
  }

  /// `asked`, or as many threads as the card has registers for.
  int threads_that_fit(int asked, const native_context& context) {
    if (asked <= default_block_size) return asked;
    const int most = needs(context.device).most_threads;
    return most > 0 && most < asked ? most : asked;
  }

  /// Runs any number of blocks, in as many grids as that takes. Returns the vendor's status.
  __attribute__((noinline)) int launch(const void* body, index_t blocks, dim3 threads,
                                       const native_context& context, std::size_t shared_bytes = 0) {
    // Some cards count a grid's threads in 32 bits.
    const index_t most = index_t{0x7fffffffU / (threads.x * threads.y * depth)} * depth;
    for (index_t first = 0; first < blocks; first += most) {
      const dim3 grid{(static_cast<unsigned>(lesser(most, blocks - first)) + depth - 1) / depth, 1, depth};
      void* arguments[] = {const_cast<void*>(body), &first, const_cast<native_context*>(&context), &blocks};
      const int status =
          handle.launch(function, context.device, grid, threads, arguments, shared_bytes, context.stream);
      if (status != 0) return status;
    }
    return 0;
  }
};

// Macros, so that a `static` that is made of them needs no code to set it up.
#define HEDDLE_DETAIL_ENTRY(...) {reinterpret_cast<const void*>(&entry<__VA_ARGS__>), 1}
#ifdef __HIP__
#define HEDDLE_DETAIL_PLAIN_ENTRY HEDDLE_DETAIL_ENTRY
#else
#define HEDDLE_DETAIL_PLAIN_ENTRY(...) {reinterpret_cast<const void*>(&plain_entry<__VA_ARGS__>), 2}
#endif

template <bool Plain = false, class Body>
static int launch(const Body& body, index_t blocks, dim3 threads, const native_context& context) {
  if constexpr (Plain) {
    static kernel_entry compiled HEDDLE_DETAIL_PLAIN_ENTRY(Body);
    return compiled.launch(&body, blocks, threads, context);
  } else {
    static kernel_entry compiled HEDDLE_DETAIL_ENTRY(Body);
    return compiled.launch(&body, blocks, threads, context);
  }
}

/// A user's kernel as bytes. In a struct, it is the member after a head or a shape.
struct erased_kernel {
  std::size_t size;
  std::size_t alignment;

  std::size_t offset_after(std::size_t bytes) const { return (bytes + alignment - 1) & ~(alignment - 1); }

  template <class Head>
  const std::byte* after(const Head& head) const {
    return reinterpret_cast<const std::byte*>(&head) + offset_after(sizeof head);
  }

  /// Launches a body that is `shape` and then the kernel.
  template <class Shape>
  int launch(kernel_entry& entry, const Shape& shape, const void* kernel, int threads,
             const native_context& context, std::size_t shared_bytes = 0) const {
    const std::size_t offset = offset_after(sizeof shape);
    auto* body = static_cast<std::byte*>(__builtin_alloca(offset + size + alignof(Shape)));
    __builtin_memcpy(body, &shape, sizeof shape);
    __builtin_memcpy(body + offset, kernel, size);
    return entry.launch(body, shape.blocks(), static_cast<unsigned>(threads), context, shared_bytes);
  }
};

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

/// Each file has its own, since files may be built for different architectures.
[[maybe_unused]] __attribute__((noinline)) static void submit_bytes(
    const queue& q, const void* closure, std::size_t size, int (*start)(const void*, const native_context&),
    std::size_t scratch_bytes, const launch_options& options, source_location where, index_t indices) {
  submit(q, native_task{.info = {closure, size, scratch_bytes, options.name, options.block_size, where},
                        .launch = start,
                        .architectures = HEDDLE_DETAIL_GPU_ARCHITECTURES,
                        .indices = indices});
}

template <class Closure>
int start_closure(const void* closure, const native_context& context) {
  return static_cast<const Closure*>(closure)->start(context);
}

/// Hands the core a closure whose `int start(const native_context&) const` launches its kernels.
template <class Closure>
void submit_closure(const queue& q, const Closure& closure, std::size_t scratch_bytes,
                    const launch_options& options, source_location where, index_t indices = 0) {
  native::submit_bytes(q, &closure, sizeof closure, start_closure<Closure>, scratch_bytes, options, where,
                       indices);
}

/// The same for a `Head` that finds the kernel after itself.
template <class Head, class Kernel>
void submit_after(const queue& q, const Head& head, const Kernel& kernel, const launch_options& options,
                  source_location where, index_t indices = 0) {
  const struct {
    Head head;
    Kernel kernel;
  } closure{head, kernel};
  native::submit_bytes(q, &closure, sizeof closure, start_closure<Head>, 0, options, where, indices);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
