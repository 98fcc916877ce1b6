// A program as a task for CUDA and HIP: a kernel that is compiled on first use.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <string>

#include "core/base/internals.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/indexing.hpp"
#include "jit/gpu_code.hpp"
#include "tensor/declared_memory.hpp"
#include "tensor/gpu/run.hpp"
#include "tensor/gpu/source.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

const jit::gpu_function& function_for(const device& on, const program& work, const kernel_form& form) {
  const std::string key = form.key(work);
  using by_form = std::map<std::string, const jit::gpu_function*, std::less<>>;
  static std::shared_mutex mutex;
  static auto* const compiled = new std::map<const device_state*, by_form>;
  {
    const std::shared_lock reading{mutex};
    if (const auto own = compiled->find(internals::state(on)); own != compiled->end()) {
      if (const auto found = own->second.find(key); found != own->second.end()) return *found->second;
    }
  }
  const jit::gpu_function& made = jit::compile_for_gpu(on, gpu_source(work, form), entry_name);
  const std::scoped_lock writing{mutex};
  (*compiled)[internals::state(on)].emplace(key, &made);
  return made;
}

/// A kernel and its `arguments` (arguments.cuh).
class launcher {
 public:
  launcher(const jit::gpu_function& function, const kernel_form& form, const program& work)
      : function_{&function}, width_{form.narrow ? 32 : 64}, blocks_{form.blocks(work)} {
    const reduction_order& order = work.order;
    for (const index_t each : {work.size, order.rows, order.length,
                               lesser(order.chunk_length(), order.length), order.chunks, work.cells})
      add(each);
    add_dimension(form.units(work));
    for (int d = 0; d < work.rank; ++d) add_dimension(work.extents[d]);
    for (int a = 0; a < work.access_count; ++a) {
      add(work.accesses[a].data);
      for (int d = 0; d < work.rank; ++d) add(work.accesses[a].strides[d]);
    }
    for (int c = 0; c < work.constant_count; ++c) add(work.constants[c]);
    add(index_t{0});  // An array can't be empty.
  }

  /// Of the part that is in use.
  std::size_t size() const { return offsetof(launcher, words_) + count_ * sizeof(std::uint64_t); }

  static int start(const void* closure, const native_context& context) {
    const auto* self = static_cast<const launcher*>(closure);
    void* partials = context.scratch;
    unsigned* ticket = context.ticket;
    kernel_context for_checks = context.kernel;
    // Some cards count a grid's threads in 32 bits.
    constexpr index_t most = 0x7fffffff / block_size;
    for (index_t first = 0; first < self->blocks_; first += most) {
      const auto blocks = static_cast<unsigned>(lesser(most, self->blocks_ - first));
      void* arguments[] = {const_cast<std::uint64_t*>(self->words_), &partials, &ticket, &for_checks, &first};
      const int status =
          jit::launch(*self->function_, {{blocks, 1, 1}, {block_size, 1, 1}, 0}, arguments, context);
      if (status != 0) return status;
    }
    return 0;
  }

 private:
  template <class T>
  void add(T word) {
    words_[count_++] = std::bit_cast<std::uint64_t>(word);
  }

  void add_dimension(index_t extent) {
    add(extent);
    new (&words_[count_]) divider{extent, width_};
    count_ += sizeof(divider) / sizeof(std::uint64_t);
  }

  const jit::gpu_function* function_;
  int width_;
  index_t blocks_;
  std::size_t count_ = 0;
  std::uint64_t words_[10 + 3 * most_dimensions + most_accesses * (most_dimensions + 1) + most_steps];
};

}  // namespace

void run_on_gpu(const queue& q, const program& work, std::string_view name) {
  const kernel_form form{work};
  const launcher call{function_for(q.device(), work, form), form, work};
  const declared_memory memory{work};
  native_task task{.info = memory.info(&call, call.size(), name), .launch = launcher::start};
  task.info.scratch_bytes = partial_bytes(work);
  submit(q, task);
}

}  // namespace heddle::detail::fusion
