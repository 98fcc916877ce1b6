// Building a program from nodes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tensor/fusion/costs.hpp"
#include "tensor/fusion/frame.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The positions of a kernel, and the axes along which it may fold.
struct domain {
  domain(const dims& positions, unsigned folded);
  /// For a kernel that gives `value` the shape `shape`: that of a fold which can share the kernel, if there
  /// is one. `is_own` says that the result gets memory of its own.
  static domain around(const node& value, const dims& shape, bool is_own);

  /// Whether a node of this shape has an element for each position, or else for each row.
  bool has_elements_of(const dims& other) const;
  bool has_rows_of(const dims& other) const;
  /// Each chunk of a fold has a result of its own, which another kernel must combine.
  bool leaves_chunks() const { return order.chunks > 1 && !order.combines_chunks(); }

  dims shape;
  index_t size;
  unsigned axes;
  reduction_order order{};
};

/// The steps that give a node's parts. Only a complex one has a second.
using step_pair = std::array<int, 2>;

/// What can't be fused, or shouldn't be, is noted as a cut. The program is of use only if there are none.
class lowering {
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
    int steps, accesses, constants, outputs, folds;
    std::size_t visits, cuts;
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
  bool is_full() const { return is_full_; }
  bool folds() const { return folds_ > 0; }
  /// How often a node or an array that the program had already was asked for again.
  int shared() const { return shared_; }
  /// Whether it loads memory of `target`, other than each element at the position that stores it.
  bool collides_with(const node& target) const;

  checkpoint save() const;
  void undo(const checkpoint& to);

  /// Its accesses have strides along the domain's own axes.
  program& draft() { return program_; }
  const program& draft() const { return program_; }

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
  int overflow();

  int add_frame(const frame& made);
  int add_step(action does, int slot, dtype type, std::initializer_list<int> inputs = {});
  int append(const step& made);
  int add_access(std::byte* data, const affine& offsets, int spared);
  /// An access that is read. With `gathered`, only the same node shares it.
  int find_access(std::byte* data, const affine& offsets, const node* gathered = nullptr);
  /// Constants that the user gave are never shared, so that their values don't change the program's steps.
  int add_constant(std::uint64_t bits, dtype type, bool may_share);

  const domain space_;
  const prices prices_;
  program program_;
  std::vector<frame> frames_;
  std::vector<visit> visits_;
  std::vector<node_ptr> cuts_;
  /// The stored node behind each access that is read.
  std::array<const node*, most_accesses> read_{};
  std::bitset<most_steps> shared_constants_;
  std::bitset<most_steps> needs_a_fold_;
  int folds_ = 0;
  int shared_ = 0;
  /// A fold of several chunks has its result only once they are combined, after the kernel's one pass.
  bool is_before_chunks_end_ = false;
  bool is_full_ = false;
  /// The visit that has added the most steps, which is cut if the program overflows.
  const node_ptr* largest_ = nullptr;
  int largest_steps_ = 0;
};

}  // namespace heddle::detail::fusion
