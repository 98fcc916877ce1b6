// Computing with tensors, and rearranging them.
#include <vector>

#include "capi/tensor_values.hpp"

namespace hd = heddle;
namespace tensors = heddle::tensors;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

namespace {

std::vector<hd::tensor> checked_parts(const heddle_tensor* handles, size_t count) {
  std::vector<hd::tensor> parts;
  for (heddle_tensor each : checked(handles, count, "tensors", "count"))
    parts.push_back(get(each, "tensors[]"));
  return parts;
}

}  // namespace

heddle_status heddle_tensor_apply(heddle_op op, const heddle_operand* operands, int32_t count,
                                  heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::apply(checked_op(op), operand_list{operands, count}.all()); });
}

heddle_status heddle_tensor_apply_into(heddle_op op, const heddle_operand* operands, int32_t count,
                                       heddle_tensor target) {
  return guard([&] {
    tensors::apply_into(checked_op(op), operand_list{operands, count}.all(), get(target, "target"));
  });
}

heddle_status heddle_tensor_astype(heddle_tensor x, heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::astype(get(x, "x"), checked_dtype(dtype)); });
}

heddle_status heddle_tensor_reduce(heddle_reduction reduction, heddle_tensor x, const int64_t* axes,
                                   int32_t axis_count, int32_t keepdims, heddle_dtype dtype,
                                   double correction, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::reduce(checked_enum(reduction, tensors::reduction::all, "reduction"), get(x, "x"),
                           {checked_axes(axes, axis_count), keepdims != 0, checked_dtype(dtype), correction});
  });
}

heddle_status heddle_tensor_cumulative_sum(heddle_tensor x, int64_t axis, heddle_dtype dtype,
                                           int32_t include_initial, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::cumulative_sum(get(x, "x"), axis, checked_dtype(dtype), include_initial != 0);
  });
}

heddle_status heddle_tensor_cumulative_prod(heddle_tensor x, int64_t axis, heddle_dtype dtype,
                                            int32_t include_initial, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::cumulative_prod(get(x, "x"), axis, checked_dtype(dtype), include_initial != 0);
  });
}

heddle_status heddle_tensor_diff(heddle_tensor x, int64_t axis, int64_t n, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::diff(get(x, "x"), axis, n); });
}

heddle_status heddle_tensor_sort(heddle_tensor x, int64_t axis, int32_t descending, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::sort(get(x, "x"), axis, descending != 0); });
}

heddle_status heddle_tensor_argsort(heddle_tensor x, int64_t axis, int32_t descending,
                                    heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::argsort(get(x, "x"), axis, descending != 0); });
}

heddle_status heddle_tensor_matmul(heddle_tensor a, heddle_tensor b, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::matmul(get(a, "a"), get(b, "b")); });
}

heddle_status heddle_tensor_tensordot(heddle_tensor a, heddle_tensor b, const int64_t* a_axes,
                                      const int64_t* b_axes, int32_t axis_count, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::tensordot(get(a, "a"), get(b, "b"),
                              checked_dims(a_axes, axis_count, "a_axes", "axis_count"),
                              checked_dims(b_axes, axis_count, "b_axes", "axis_count"));
  });
}

heddle_status heddle_tensor_vecdot(heddle_tensor a, heddle_tensor b, int64_t axis, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::vecdot(get(a, "a"), get(b, "b"), axis); });
}

heddle_status heddle_tensor_softmax(heddle_tensor x, int64_t axis, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::softmax(get(x, "x"), axis); });
}

heddle_status heddle_tensor_index(heddle_tensor x, const heddle_subscript* subscripts, int32_t count,
                                  heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::index(get(x, "x"), checked_subscripts(subscripts, count)); });
}

heddle_status heddle_tensor_assign(heddle_tensor x, const heddle_subscript* subscripts, int32_t count,
                                   const heddle_operand* value) {
  return guard([&] {
    tensors::assign(get(x, "x"), checked_subscripts(subscripts, count), checked_operand(value, "value"));
  });
}

heddle_status heddle_tensor_reshape(heddle_tensor x, const int64_t* shape, int32_t rank,
                                    heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::reshape(get(x, "x"), checked_shape(shape, rank)); });
}

heddle_status heddle_tensor_permute_dims(heddle_tensor x, const int64_t* axes, int32_t axis_count,
                                         heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::permute_dims(get(x, "x"), checked_axes(axes, axis_count)); });
}

heddle_status heddle_tensor_moveaxis(heddle_tensor x, const int64_t* source, const int64_t* destination,
                                     int32_t axis_count, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::moveaxis(get(x, "x"), checked_dims(source, axis_count, "source", "axis_count"),
                             checked_dims(destination, axis_count, "destination", "axis_count"));
  });
}

heddle_status heddle_tensor_broadcast_to(heddle_tensor x, const int64_t* shape, int32_t rank,
                                         heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::broadcast_to(get(x, "x"), checked_shape(shape, rank)); });
}

heddle_status heddle_tensor_expand_dims(heddle_tensor x, int64_t axis, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::expand_dims(get(x, "x"), axis); });
}

heddle_status heddle_tensor_squeeze(heddle_tensor x, const int64_t* axes, int32_t axis_count,
                                    heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::squeeze(get(x, "x"), checked_axes(axes, axis_count)); });
}

heddle_status heddle_tensor_flip(heddle_tensor x, const int64_t* axes, int32_t axis_count,
                                 heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::flip(get(x, "x"), checked_axes(axes, axis_count)); });
}

heddle_status heddle_tensor_concat(const heddle_tensor* tensors, size_t count, int64_t axis,
                                   heddle_tensor* result) {
  return produce(result, "result", [&] { return hd::tensors::concat(checked_parts(tensors, count), axis); });
}

heddle_status heddle_tensor_stack(const heddle_tensor* tensors, size_t count, int64_t axis,
                                  heddle_tensor* result) {
  return produce(result, "result", [&] { return hd::tensors::stack(checked_parts(tensors, count), axis); });
}

heddle_status heddle_tensor_take(heddle_tensor x, heddle_tensor indices, int64_t axis,
                                 heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::take(get(x, "x"), get(indices, "indices"), axis); });
}

heddle_status heddle_tensor_take_along_axis(heddle_tensor x, heddle_tensor indices, int64_t axis,
                                            heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::take_along_axis(get(x, "x"), get(indices, "indices"), axis); });
}

heddle_status heddle_tensor_nonzero(heddle_tensor x, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::nonzero(get(x, "x")); });
}

heddle_status heddle_tensor_roll(heddle_tensor x, int64_t shift, int64_t axis, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::roll(get(x, "x"), shift, axis); });
}

heddle_status heddle_tensor_repeat(heddle_tensor x, const heddle_operand* counts, int64_t axis,
                                   heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::repeat(get(x, "x"), checked_operand(counts, "counts"), axis); });
}

heddle_status heddle_tensor_tile(heddle_tensor x, const int64_t* counts, int32_t rank,
                                 heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::tile(get(x, "x"), checked_dims(counts, rank, "counts", "rank")); });
}

heddle_status heddle_tensor_tril(heddle_tensor x, int64_t k, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::tril(get(x, "x"), k); });
}

heddle_status heddle_tensor_triu(heddle_tensor x, int64_t k, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::triu(get(x, "x"), k); });
}
