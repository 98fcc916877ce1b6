// Filling a program's tables, with no entry twice.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>

#include "tensor/fusion/frame.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The `add` functions return a place in a table. Once one is full, all that they return is wrong but
/// harmless.
class program_builder {
 public:
  struct checkpoint {
    int steps, accesses, constants, outputs, folds;
  };

  int add_step(action does, int slot, dtype type, std::initializer_list<int> inputs = {});
  /// On int64s.
  int add_step(op operation, int a, int b) {
    return add_step(action::compute, static_cast<int>(operation), dtype::int64, {a, b});
  }
  /// Returns its step. The user's numbers are never shared, so that their values don't change the steps.
  int add_constant(std::uint64_t bits, dtype type, bool may_share);
  int add_whole(index_t value) {
    return add_constant(static_cast<std::uint64_t>(value), dtype::int64, false);
  }
  /// An access to `stored`, or with null, one for positions. That of a gather serves no other node.
  int add_read(const node* stored, std::byte* data, const affine& offsets, bool is_gathered = false);
  /// Its access is yet to be filled in.
  int add_output(int value, bool per_row);
  bool has_room_for_outputs(int count) const;

  bool is_full() const { return is_full_; }
  bool folds() const { return folds_ > 0; }
  bool needs_a_fold(int step) const { return needs_a_fold_[step]; }
  /// Whether it loads memory of `target`, other than each element at the position that stores it.
  bool collides_with(const node& target) const;

  checkpoint save_program() const;
  void undo(const checkpoint& to);

  /// Its accesses have strides along the axes of the kernel's domain.
  program& draft() { return program_; }
  const program& draft() const { return program_; }

 private:
  int append(const step& made);
  int overflow();

  program program_;
  /// The stored node behind each access that is read.
  std::array<const node*, most_accesses> read_{};
  std::bitset<most_steps> shared_constants_;
  std::bitset<most_steps> needs_a_fold_;
  int folds_ = 0;
  bool is_full_ = false;
};

}  // namespace heddle::detail::fusion
