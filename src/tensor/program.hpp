// One fused kernel as plain data. The host's loops, generated GPU code and SYCL's interpreter all run this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "heddle/config.hpp"
#include "heddle/tensor/compute.hpp"

namespace heddle::detail::fusion {

/// Past these, an expression is split.
inline constexpr int most_steps = 64;
inline constexpr int most_reads = 16;
/// A reduction has two groups of dimensions, and neither is empty.
inline constexpr int most_dimensions = tensors::max_rank + 1;

enum class action : std::uint8_t {
  load,         ///< The element of access `slot` at this position.
  position,     ///< The offset that access `slot` has at this position, as an int64.
  gather,       ///< The element of access `slot` at the offset that is its input.
  constant,     ///< Constant `slot`.
  convert,      ///< Its input as another type.
  reinterpret,  ///< Its input's bits as another type of that size.
  compute,      ///< The operation `slot`.
};

struct step {
  action does;
  std::uint8_t slot;
  std::uint8_t inputs[3];  ///< Earlier steps. Those that it doesn't have repeat the first.
  tensors::dtype from;     ///< The type of its last input.
  tensors::dtype type;
};

struct access {
  std::byte* data;
  index_t strides[most_dimensions];  ///< In elements.
};

/// Each output's `length` values are cut into chunks of `rows` rows of `lanes`. A lane starts from the
/// identity and takes its column from the top, and then lanes fold pairwise, as in reduction_plan.hpp. The
/// result of a chunk goes to `chunk * outputs + output`, except that a lone output's chunks may be combined
/// in the same kernel.
struct reduction_order {
  int lanes;  ///< A power of two up to 256, or zero if the program isn't a reduction.
  tensors::op combine;
  std::uint64_t identity;
  index_t outputs;
  index_t length;
  index_t rows;
  index_t chunks;

  /// With one lane, neighbouring positions belong to neighbouring outputs.
  index_t position(index_t output, index_t k) const {
    return lanes == 1 ? k * outputs + output : output * length + k;
  }
};

/// As the offset of a scatter: store nothing.
inline constexpr index_t nowhere = std::numeric_limits<index_t>::min();

/// For each position, runs the steps and stores `value` through access 0.
struct program {
  index_t size;
  int rank;
  /// In a reduction, the dimensions before this and those from it on are those of `position`'s two terms.
  int split;
  index_t extents[most_dimensions];
  reduction_order order;
  bool interruptible = false;

  int value;
  int offset;  ///< The step that says where in access 0 the value goes, or -1 to follow its strides.
  int step_count;
  int access_count;
  int constant_count;
  step steps[most_steps];
  access accesses[most_reads + 1];
  std::uint64_t constants[most_steps];

  tensors::dtype type() const { return steps[value].type; }
};

}  // namespace heddle::detail::fusion
