// Building a program from nodes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tensor/fusion/builder.hpp"
#include "tensor/fusion/costs.hpp"
#include "tensor/fusion/domain.hpp"
#include "tensor/fusion/frame.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/fusion/waiting.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The steps that give a node's parts. Only a complex one has a second.
using step_pair = std::array<int, 2>;

/// What can't be fused, or shouldn't be, is noted as a cut. The program is of use only if there are none.
class lowering : public program_builder {
 public:
  /// A waiting node that the program computes.
  struct visit {
    node* of;
    const node_ptr* holder;  ///< Null for the root of the kernel's own result.
    int in_frame;
    int part;
    int value;
    double evaluations;
    int earlier;  ///< The same node's visit before this one, or -1.
  };
  /// All that `undo` needs.
  struct checkpoint {
    program_builder::checkpoint tables;
    std::size_t visits;
    std::size_t cuts;
  };

  lowering(const queue& q, const domain& space);

  /// Adds the steps that give a node at each element of `shape`, which it broadcasts to and the domain has.
  step_pair add(node& x, const node_ptr* holder, const dims& shape);
  /// `to` is stored, and has the shape that the steps were added for.
  void add_output(step_pair values, const node& to);
  /// Its memory is yet to come, by `bind_output`. Returns its number, or -1 if there is no room for it.
  int add_output(step_pair values, dtype type, const dims& shape);
  void bind_output(int number, const node& to);
  /// The outputs go to these offsets from their first element, which are below `cells`.
  void scatter(scattering how, int offset, index_t cells);

  const domain& space() const { return space_; }
  const std::vector<visit>& visits() const { return visits_; }
  /// Its place among them, or -1.
  int latest_visit(const node& x) const {
    return static_cast<std::size_t>(x.visit) < visits_.size() && visits_[x.visit].of == &x ? x.visit : -1;
  }
  const frame& frame_of(const visit& each) const { return frames_[each.in_frame]; }
  /// Whether the kernel computes each of the node's elements once, in the order of an output's.
  bool lines_up(const visit& each) const;
  std::vector<node_ptr>& cuts() { return cuts_; }
  /// How often a node or an array that the program had already was asked for again.
  int shared() const { return shared_; }

  checkpoint save() const { return {save_program(), visits_.size(), cuts_.size()}; }
  void undo(const checkpoint& to);

 private:
  int value_of(node& x, const node_ptr* holder, int in_frame, int part);
  /// For an input that broadcasts to `x`, or whose own frame this is.
  int value_of_input(node& x, int k, int in_frame, int part = 0);
  /// The offset under these strides of the element whose place in index order a step gives.
  int offset_from(int place, const dims& shape, const dims& strides, index_t first = 0);
  int frame_through(int place);
  int load(const node& stored, int in_frame, int part, int offsets = -1);
  int compute(node& x, int in_frame, int part);
  int gather(node& x, int in_frame, int part);
  int fold(node& x, const node_ptr* holder, int in_frame);
  bool is_cheaper_stored(const node& x, const visit& planned) const;
  int cut(const node_ptr* holder);
  int add_frame(const frame& made);

  const waiting_steps::pause paused_;
  const domain space_;
  const prices prices_;
  std::vector<frame> frames_;
  std::vector<visit> visits_;
  std::vector<node_ptr> cuts_;
  int shared_ = 0;
  /// A fold of several chunks has its result only once they are combined, after the kernel's one pass.
  bool is_before_chunks_end_ = false;
  /// The visit that has added the most steps, which is cut if the program overflows.
  const node_ptr* largest_ = nullptr;
  int largest_steps_ = 0;
};

}  // namespace heddle::detail::fusion
