// How a GPU's threads share out a program's positions.
#pragma once

#include <cstdint>
#include <string>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

inline constexpr int block_size = 256;

/// How a kernel reaches the elements of an access.
enum class reaching : std::int8_t {
  strided,
  repeated,   ///< Its last stride is 0.
  adjacent,   ///< Its last stride is 1.
  crosswise,  ///< In a tile, it runs across the rows.
  packed,     ///< Its short rows have no gaps.
  aligned,    ///< Each of its short rows is a whole number of 16-byte words.
};

enum class frame_kind : std::int8_t { flat, segment, tiled, row };

/// With a program's steps, all that its kernel's source depends on. Addresses and constants are the kernel's
/// arguments, and so are shapes, but for the lengths of short rows. It is exported for tests.
struct HEDDLE_API kernel_form {
  explicit kernel_form(const program& work);

  /// Equal for kernels with the same source.
  std::string key(const program& work) const;
  /// See `arguments::units`.
  index_t units(const program& work) const;
  index_t blocks(const program& work) const;

  std::int16_t lanes;
  /// Those that share a chunk or a segment of a row.
  std::int16_t threads = 1;
  /// How many cells of each output a scatter has room for in shared memory.
  std::int16_t own_cells = 0;
  std::int8_t rank;
  std::int8_t split;
  std::int8_t access_count;
  std::int8_t constant_count;
  /// The positions whose loads a thread has in flight together.
  std::int8_t batch = 1;
  /// How many of those are always within the row.
  std::int8_t sure = 0;
  /// The bytes of the largest element.
  std::int8_t widest = sizeof(float);
  frame_kind frame = frame_kind::flat;
  bool across;
  /// One batch covers the row, so that its values stay in registers from one pass to the next.
  bool keeps_row = false;
  bool has_chunks;
  /// Offsets and positions fit in 32 bits.
  bool narrow = true;
  reaching reaches[most_accesses]{};

 private:
  void share_elements(const program& work);
  bool share_short_rows(const program& work);
  void share_rows(const program& work);
};

}  // namespace heddle::detail::fusion
