// Converting the small values that describe tensors, with checks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "capi/handles.hpp"
#include "heddle/tensor.hpp"

namespace heddle::capi {

tensors::dims checked_dims(const std::int64_t* values, std::int32_t count, const char* name,
                           const char* count_name);
inline tensors::dims checked_shape(const std::int64_t* shape, std::int32_t rank) {
  return checked_dims(shape, rank, "shape", "rank");
}
/// Takes HEDDLE_ALL_AXES.
tensors::axes checked_axes(const std::int64_t* axes, std::int32_t count);

inline tensors::op checked_op(heddle_op op) {
  const auto which = static_cast<tensors::op>(op);
  if (static_cast<heddle_op>(which) != op || to_string(which).empty()) refuse_value("op", op);
  return which;
}
tensors::number checked_number(const heddle_number* value, const char* name);
tensors::operand checked_operand(const heddle_operand* value, const char* name);
tensors::layout checked_layout(const heddle_layout* layout, const char* name);
std::vector<tensors::subscript> checked_subscripts(const heddle_subscript* subscripts, std::int32_t count);

/// An operation's operands, with no allocation.
class operand_list {
 public:
  static constexpr std::size_t capacity = 3;

  operand_list() = default;
  operand_list(const heddle_operand* operands, std::int32_t count);

  void push_back(const tensors::operand& added) { operands_.at(size_++) = added; }
  std::span<const tensors::operand> all() const { return {operands_.data(), size_}; }

 private:
  std::array<tensors::operand, capacity> operands_{0, 0, 0};
  std::size_t size_ = 0;
};

}  // namespace heddle::capi
