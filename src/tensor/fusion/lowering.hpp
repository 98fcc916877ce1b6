// Building a program from nodes, and running it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tensor/fusion/node.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

class lowering {
 public:
  /// For positions in this shape, with the results stored from `to` with these strides.
  lowering(const dims& shape, std::byte* to, const dims& strides);

  /// Adds the steps that give a node, whose shape broadcasts to the program's. Returns the last.
  int add(node& x);

  /// Runs the steps for each position. `offset` is as in `program`.
  void run(const queue& q, int value, int offset = -1);
  /// Combines the values along a set of axes.
  void run(const queue& q, int value, unsigned axes, const reduction_order& order);

 private:
  int add_step(const step& made);
  std::uint8_t add_access(std::byte* data, const dims& strides);
  int add_new(node& x);
  void add_dimensions(const dims& axes);
  void launch(const queue& q, std::string_view action);

  struct known_node {
    const node* made;
    int last_step;
  };

  const dims& shape_;
  // The arrays are left uninitialised, and filled as they are used.
  std::array<known_node, 2 * most_steps> known_;
  int known_count_ = 0;
  /// The strides of each access along the shape's own axes.
  index_t strides_[most_reads + 1][tensors::max_rank];
  program program_{};
};

/// Whether the device's kernel goes on to combine the chunks of a reduction with one output.
bool finishes_reductions(const queue& q);

}  // namespace heddle::detail::fusion
