// The source of a GPU kernel for a program.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

inline constexpr std::string_view entry_name = "heddle_fused";
inline constexpr int block_size = 256;

/// All that a kernel's source depends on. Shapes, addresses and constants are its arguments. It is exported
/// for tests.
struct HEDDLE_API kernel_form {
  explicit kernel_form(const program& work);

  /// Equal for forms with the same source.
  std::string_view key() const;
  std::string source() const;

  std::int8_t rank;
  std::int8_t split;
  std::int8_t access_count;
  std::int8_t constant_count;
  std::int8_t step_count;
  std::int8_t value;
  std::int8_t offset;
  /// The positions whose loads a thread has in flight together.
  std::int8_t batch;
  std::int16_t lanes;
  tensors::op combine;
  /// Offsets and positions fit in 32 bits.
  bool narrow = true;
  /// Each access's last stride, if that is 0 or 1, and else -1.
  std::int8_t last_strides[most_reads + 2]{};
  step steps[most_steps];
};

}  // namespace heddle::detail::fusion
