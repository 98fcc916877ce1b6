// An element-wise operation on host arrays, a piece at a time.

#include <array>
#include <span>
#include <vector>

#include "capi/tensor_values.hpp"
#include "core/transfer/typed_pipeline.hpp"
#include "heddle/handles.hpp"
#include "support/formatted.hpp"

namespace heddle::capi {
namespace {

class op_pipeline {
 public:
  op_pipeline(tensors::op which, index_t n, std::span<const heddle_argument> arguments)
      : which_{which}, n_{n}, arguments_{arguments} {
    for (std::size_t k = 0; k < arguments.size(); ++k) add(k);
  }

  void run(const queue& q) const {
    const auto launch = [](const void* self, const detail::pipeline_piece& piece) {
      static_cast<const op_pipeline*>(self)->compute(piece);
    };
    detail::run_pipeline(q, arrays_, types_, arrays_.size() - 1, launch, this, nowhere);
    // There was no piece, yet wrong types are wrong for every length.
    const std::array<void*, operand_list::capacity + 1> none{};
    if (n_ == 0) compute({q, 0, 0, none.data()});
  }

 private:
  [[noreturn]] void refuse(errc code, std::size_t k, std::string_view problem) const {
    const std::string role = k + 1 < arguments_.size() ? formatted("operand {}", k + 1) : "the result";
    throw error{code, formatted("{} of {} {}", role, to_string(which_), problem)};
  }

  void add(std::size_t k) {
    const heddle_argument& given = arguments_[k];
    const dtype type = checked_dtype(given.dtype, "arguments[].dtype");
    if (type == dtype::none) refuse(errc::type_mismatch, k, "has no type of a tensor's");
    const bool is_result = k + 1 == arguments_.size();
    const bool is_value = given.kind == HEDDLE_ARGUMENT_KIND_VALUE;
    const bool fits = given.kind == HEDDLE_ARGUMENT_KIND_POINTER ||
                      (is_result ? given.kind == HEDDLE_ARGUMENT_KIND_OUT_POINTER
                                 : is_value || given.kind == HEDDLE_ARGUMENT_KIND_CONST_POINTER);
    if (!fits) {
      refuse(errc::invalid_argument, k,
             is_result ? "must be a host array that can be written"
                       : "must be a value, or a host array that can be read");
    }
    const std::size_t size = size_of(type);
    const auto count = static_cast<std::size_t>(is_value ? 1 : n_);
    if (given.bytes % size != 0)
      refuse(errc::shape_mismatch, k, formatted("has {} bytes, for elements of {}", given.bytes, size));
    if (given.bytes / size != count)
      refuse(errc::shape_mismatch, k, formatted("has {} elements, not {}", given.bytes / size, count));

    const detail::region bytes = checked_region(given.data, count, size, "arguments[].data", "an argument");
    if (is_value) {
      const queue& host = default_queue(device::select(policy::sequential, 0, nowhere), nowhere);
      values_.at(k) = tensors::item(tensors::copy_from(host, {.data = bytes.data, .dtype = type}));
    } else {
      arrays_.push_back(bytes);
      types_.push_back(type);
    }
  }

  /// Nothing here waits, so the next piece is staged while this one runs.
  void compute(const detail::pipeline_piece& piece) const {
    std::array<tensor, operand_list::capacity + 1> parts;
    operand_list operands;
    void* const* next = piece.arrays;
    const std::size_t result = arguments_.size() - 1;
    for (std::size_t k = 0; k <= result; ++k) {
      if (arguments_[k].kind == HEDDLE_ARGUMENT_KIND_VALUE) {
        operands.push_back(values_.at(k));
        continue;
      }
      const auto type = static_cast<dtype>(arguments_[k].dtype);
      parts.at(k) = tensors::adopt(piece.lane, {.data = *next++, .dtype = type, .shape = {piece.count}});
      if (k < result) operands.push_back(parts.at(k));
    }
    tensors::apply_into(which_, operands.all(), parts.at(result));
    parts.at(result).evaluate();
  }

  tensors::op which_;
  index_t n_;
  std::span<const heddle_argument> arguments_;
  std::array<tensors::number, operand_list::capacity> values_;
  std::vector<detail::region> arrays_;
  std::vector<dtype> types_;
};

}  // namespace
}  // namespace heddle::capi

heddle_status heddle_op_pipeline(heddle_op op, heddle_queue queue, int64_t n,
                                 const heddle_argument* arguments, size_t count) {
  using namespace heddle::capi;  // NOLINT(google-build-using-namespace)
  return guard([&] {
    const heddle::queue& q = get(queue, "queue");
    if (n < 0) refuse_value("n", n);
    if (count < 2 || count > operand_list::capacity + 1) refuse_value("count", static_cast<int64_t>(count));
    op_pipeline{checked_op(op), n, checked(arguments, count, "arguments", "count")}.run(q);
  });
}
