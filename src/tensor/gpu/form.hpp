// How a GPU's threads share out a program's positions.
#pragma once

#include <cstdint>
#include <string>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

inline constexpr int block_size = 256;

/// With a program's steps, all that its kernel's source depends on. Shapes, addresses and constants are the
/// kernel's arguments. It is exported for tests.
struct HEDDLE_API kernel_form {
  explicit kernel_form(const program& work);

  /// Equal for kernels with the same source.
  std::string key(const program& work) const;
  index_t blocks(const program& work) const;

  std::int16_t lanes;
  /// Those that share a chunk of a row.
  std::int16_t threads = 1;
  /// How many cells of each output a scatter has room for in shared memory.
  std::int16_t own_cells = 0;
  std::int8_t rank;
  std::int8_t split;
  std::int8_t access_count;
  std::int8_t constant_count;
  /// The positions whose loads a thread has in flight together.
  std::int8_t batch = 1;
  traversal walks;
  /// One batch covers the row, so that its values stay in registers from one pass to the next.
  bool keeps_row = false;
  bool combines_chunks;
  /// Offsets and positions fit in 32 bits.
  bool narrow = true;
  /// Each access's last stride, if that is 0 or 1, and else -1.
  std::int8_t last_strides[most_accesses + 1]{};

 private:
  void share_rows(const program& work, std::size_t widest);
};

}  // namespace heddle::detail::fusion
