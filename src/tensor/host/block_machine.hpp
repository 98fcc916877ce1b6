// Runs a program's steps on the host, over a block of positions small enough to stay in cache.
#pragma once

#include <cstddef>

#include "tensor/host/loops.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// For one thread at a time, and one at a time on each thread.
class block_machine {
 public:
  static constexpr index_t block = 512;

  explicit block_machine(const program& work);

  /// The values at up to `block` positions. They last until the next call.
  const std::byte* evaluate(index_t first, index_t count) { return evaluate(first, count, nullptr); }
  /// Evaluates any number of positions, and stores the values.
  void store(index_t first, index_t last);

 private:
  const std::byte* evaluate(index_t first, index_t count, std::byte* destination);
  /// The address of the block's elements if they lie side by side, or null.
  std::byte* in_place(int slot, index_t first, index_t count, std::size_t size) const;
  /// Calls `f(done, offset, stride, count)` for each run of positions along the last dimension.
  template <class F>
  void for_each_run(const access& through, index_t first, index_t count, const F& f) const;

  const program& work_;
  vector_loop loops_[most_steps];
  std::byte* room_[most_steps];
  const std::byte* values_[most_steps];
  bool is_flat_[most_reads + 1];
};

/// Sets `count` elements of `size` bytes to the low bytes of `bits`.
void fill_elements(std::byte* to, std::uint64_t bits, std::size_t size, index_t count);

}  // namespace heddle::detail::fusion
