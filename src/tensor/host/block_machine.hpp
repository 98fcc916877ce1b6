// Runs a program's steps on the host, a tile of positions at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/host/loops.hpp"
#include "tensor/host/tiles.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// For one thread at a time, and one at a time on each thread.
class block_machine {
 public:
  explicit block_machine(const program& work);
  block_machine(const block_machine&) = delete;
  block_machine& operator=(const block_machine&) = delete;
  ~block_machine() = default;

  /// The calling thread's memory for lanes, which the machine itself doesn't use.
  static std::byte* room_for_lanes() {
    return reinterpret_cast<std::byte*>(rooms_of_thread() + rooms_of_steps);
  }

  /// Takes up to `tile_size` rows, and computes the steps of theirs that need no fold.
  void start(stretch rows);
  /// Computes the rows' steps of a later stage, whose folds have put their results in `row_values`.
  void run_rows(int stage);
  std::byte* row_values(int s) const { return rooms_[s].bytes; }
  void store_rows(index_t ahead) const;

  void start_pass(int number);
  /// For a tile of the rows that were started. It stores the outputs too, unless the program scatters.
  void run(const tile& part);
  /// A result of the pass, for the latest tile.
  const std::byte* values(int s) const { return values_[s]; }

 private:
  /// One more cache line keeps the same element of two steps out of one cache set.
  struct alignas(64) room {
    std::byte bytes[tile_size * sizeof(std::uint64_t) + 64];
  };
  /// One for each step, one for each row's value as it is spread over a tile, and those that steps share.
  static constexpr index_t rooms_of_steps = index_t{3} * most_steps;
  static room* rooms_of_thread();

  /// Returns where the values are, which is `to` unless a load finds them in place.
  std::byte* run_step(int s, const tile& part, std::byte* const* known, std::byte* to) const;
  void spread(int s, const tile& part);

  const program& work_;
  tile_mover mover_;
  room* rooms_;
  stretch rows_{};
  vector_loop loops_[most_steps];
  std::byte* of_rows_[most_steps];

  int pass_number_ = -1;
  pass pass_;
  /// The pass's steps: first those that read memory or a row's value, and then those that compute.
  std::uint8_t order_[most_steps];
  int sources_ = 0;
  int count_ = 0;
  std::byte* homes_[most_steps];
  std::byte* values_[most_steps];
  /// The tile over which the rows' values were last spread.
  tile spread_over_{};
};

}  // namespace heddle::detail::fusion
