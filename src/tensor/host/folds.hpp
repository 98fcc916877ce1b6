// The running results of a pass's folds on the host, in the order of `reduction_order`.
#pragma once

#include <cstddef>

#include "tensor/host/block_machine.hpp"

namespace heddle::detail::fusion {

/// For one thread at a time, and one at a time on each thread.
class running_folds {
 public:
  running_folds(const program& work, block_machine& machine) : work_{work}, machine_{machine} {}

  /// For the folds that this pass ends.
  void start(int pass_number, stretch rows);
  /// The values that the machine has just computed. A tile starts where a run of lanes does, unless the
  /// program walks across.
  void take(const tile& part) const;
  /// Leaves the results in the machine.
  void finish() const;

  // For a lone row. `partials` has a word for each fold and chunk.
  void keep_chunk(void* partials, index_t chunk) const;
  void take_chunks(const void* partials) const;

 private:
  struct fold {
    int step;
    index_t size;
    vector_loop combine;
    row_loop combine_rows;
    std::byte* lanes;
  };

  const program& work_;
  block_machine& machine_;
  int pass_number_ = -1;
  stretch rows_{};
  fold folds_[most_folds];
  int count_ = 0;
};

}  // namespace heddle::detail::fusion
