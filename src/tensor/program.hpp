// One fused kernel as plain data. The host's loops, generated code and SYCL's interpreter all run this.
//
// A program's positions form rows. Its dimensions before `split` number the rows, and the others the columns.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>

#include "heddle/config.hpp"
#include "heddle/tensor/compute.hpp"

namespace heddle::detail::fusion {

/// Past these, an expression is split. They keep a GPU kernel's arguments within 4 KiB.
inline constexpr int most_steps = 128;
inline constexpr int most_accesses = 32;
inline constexpr int most_outputs = 8;
inline constexpr int most_folds = 16;
/// There is always a dimension of columns.
inline constexpr int most_dimensions = tensors::max_rank + 1;

enum class action : std::uint8_t {
  load,         ///< The element of access `slot` at this position.
  position,     ///< The offset that access `slot` has at this position, as an int64.
  constant,     ///< Constant `slot`.
  gather,       ///< The element of access `slot` at the offset that is its input.
  convert,      ///< Its input as another type.
  reinterpret,  ///< Its input's bits as another type of that size.
  compute,      ///< The operation `slot`.
  locate,       ///< An index and an axis's length give the index from the front, or an error and `nowhere`.
  fold,         ///< Its first input combined along the row by operation `slot`. The second is the identity.
  // Only nodes do these.
  view,  ///< Some elements of an input that is still waiting.
  pair,  ///< A complex number of these parts.
};

struct step {
  bool has_inputs() const {
    return does != action::load && does != action::position && does != action::constant;
  }
  bool is_addressed() const { return does == action::load || does == action::position; }
  tensors::op operation() const { return static_cast<tensors::op>(slot); }
  friend bool operator==(const step&, const step&) = default;

  action does;
  std::uint8_t slot;
  std::uint8_t inputs[3];  ///< Earlier steps. Those that it doesn't have repeat the first.
  tensors::dtype from;     ///< The type of its last input.
  tensors::dtype type;
  /// How many passes along the row must have ended before it can be computed.
  std::uint8_t stage = 0;
  /// It is computed once for a row, and not for each column.
  bool per_row = false;
};

struct access {
  std::byte* data;
  index_t strides[most_dimensions];  ///< In elements.
};

struct output {
  std::uint8_t value;  ///< A step.
  std::uint8_t slot;   ///< An access.
  bool per_row;
};

/// A row's `length` values are cut into chunks of `depth` runs of `lanes`. A lane starts from the identity
/// and takes its value from each run in turn, and then lanes fold pairwise, as in reduction_plan.hpp. A lone
/// row's chunks are combined in the same way. Of several rows, each chunk has a result, `rows` after the last
/// one's.
struct reduction_order {
  index_t chunk_length() const { return depth * lanes; }
  bool combines_chunks() const { return rows == 1 && chunks > 1; }

  int lanes;  ///< One, or a power of two from 8 to 256. Zero if the program has no folds.
  index_t rows;
  index_t length;
  index_t depth;
  index_t chunks;
};

/// As an offset or an index: no element.
inline constexpr index_t nowhere = -1;

/// What becomes of values that go to the offsets which a step gives.
enum class scattering : std::uint8_t {
  none,      ///< The outputs follow their strides.
  distinct,  ///< No two different values have one offset.
  in_order,  ///< The last stays. Only the CPU devices do this.
  add,       ///< Integers of 32 or 64 bits.
  maximum,   ///< The same.
};

/// Which positions are taken together, so that they lie side by side in memory.
enum class traversal : std::uint8_t {
  along,   ///< Those of a row.
  across,  ///< The same column of neighbouring rows.
  tiled,   ///< A patch of both, since the operands disagree.
};

/// For each position, runs the steps and stores the outputs. All loads at a position come before its stores.
struct program {
  std::span<const step> all_steps() const { return {steps, static_cast<std::size_t>(step_count)}; }
  std::span<const output> all_outputs() const { return {outputs, static_cast<std::size_t>(output_count)}; }
  bool folds() const { return order.lanes > 0; }
  bool accumulates() const { return scatters == scattering::add || scatters == scattering::maximum; }

  index_t size = 0;
  int rank = 0;
  int split = 0;
  index_t extents[most_dimensions]{};
  /// Without folds, only `rows` and `length` are set.
  reduction_order order{};
  traversal walks = traversal::along;

  scattering scatters = scattering::none;
  int offset = 0;     ///< The step that says where a scatter's values go.
  index_t cells = 0;  ///< A scatter's offsets are below this.

  int step_count = 0;
  int access_count = 0;
  int constant_count = 0;
  int output_count = 0;
  output outputs[most_outputs]{};
  step steps[most_steps]{};
  access accesses[most_accesses]{};
  std::uint64_t constants[most_steps]{};
};

/// One walk along a row.
struct pass {
  /// The steps that it computes, and those of the row that they read.
  std::bitset<most_steps> needs;
  /// Those among them that are folded or stored.
  std::bitset<most_steps> results;
  /// One pass stores all the outputs that aren't `per_row`.
  bool stores = false;
};

/// The scratch memory in which a lone row's chunks leave a word for each fold.
std::size_t partial_bytes(const program& work);

int pass_count(const program& work);
/// It ends the folds whose stage is one more than `number`. It needs none of the inputs of the steps in
/// `known`.
pass pass_of(const program& work, int number, const std::bitset<most_steps>& known = {});

}  // namespace heddle::detail::fusion
