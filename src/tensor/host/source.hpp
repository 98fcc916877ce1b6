// The source of a host function for a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "tensor/host/tiles.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// What the function is given: some columns of rows whose offsets rise evenly. Generated code declares it
/// again.
struct compiled_call {
  std::byte* data[most_accesses];
  /// Of the first row's first column.
  index_t offsets[most_accesses];
  index_t row_strides[most_accesses];
  index_t column_strides[most_accesses];
  const std::uint64_t* constants;
  index_t rows;
  index_t begin;
  index_t end;
  /// Where the chunk's result of each fold goes, for a lone row. For a scatter, where the offsets go, and
  /// then each output's values.
  std::byte* results[most_folds];
  /// `most_folds` pieces of `room_bytes`, for lanes and kept values.
  std::byte* room;
};

using compiled_function = void (*)(const compiled_call&);

/// With a program's steps, all that the source depends on.
struct host_form {
  enum class nest : std::int8_t {
    along,     ///< Vectors run along a row.
    across,    ///< They run across the rows, a column at a time.
    unrolled,  ///< They run across the rows, each of which is written out.
  };

  /// Nothing if there is no code for such a program.
  static std::optional<host_form> of(const program& work);
  std::string key(const program& work) const;

  std::int16_t lanes;
  nest loops;
  /// Of an unrolled row.
  std::int8_t length;
  /// Costly values wait in memory for a later pass.
  bool keeps_values;
  bool combines_chunks;
  /// Those that are small and known, and else -1.
  std::int8_t row_strides[most_accesses];
  std::int8_t column_strides[most_accesses];
};

inline constexpr const char* host_entry_name = "heddle_fused";

std::string host_source(const program& work, const host_form& form);

}  // namespace heddle::detail::fusion
