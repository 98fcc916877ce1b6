// Making, reading and sharing tensors.
#include <algorithm>
#include <bit>
#include <functional>
#include <string>

#include "capi/tensor_values.hpp"
#include "heddle/handles.hpp"
#include "tensor/rules.hpp"

namespace hd = heddle;
namespace tensors = heddle::tensors;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

struct heddle_loan_s {
  tensors::loan value;
};

namespace {

heddle_layout layout_of(const tensors::loan& lent) {
  const tensors::layout& elements = lent.elements;
  heddle_layout result{};
  result.data = elements.data;
  result.dtype = static_cast<heddle_dtype>(elements.dtype);
  result.rank = elements.shape.size();
  result.kind = static_cast<heddle_memory>(lent.kind);
  result.read_only = elements.read_only;
  std::ranges::copy(elements.shape, result.shape);
  std::ranges::copy(elements.strides, result.strides);
  return result;
}

}  // namespace

const char* heddle_dtype_name(heddle_dtype dtype) {
  if (!is_dtype(dtype)) return "unknown";
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is a literal.
  return to_string(static_cast<hd::dtype>(dtype)).data();
}

size_t heddle_dtype_size(heddle_dtype dtype) {
  return !is_dtype(dtype) ? 0 : size_of(static_cast<hd::dtype>(dtype));
}

heddle_status heddle_result_type(heddle_dtype a, heddle_dtype b, heddle_dtype* result) {
  return answer(result, "result", [&] {
    if (a == HEDDLE_DTYPE_NONE || b == HEDDLE_DTYPE_NONE) refuse_value(a == HEDDLE_DTYPE_NONE ? "a" : "b", 0);
    return static_cast<heddle_dtype>(tensors::result_type(checked_dtype(a, "a"), checked_dtype(b, "b")));
  });
}

heddle_status heddle_tensor_empty(heddle_queue queue, const int64_t* shape, int32_t rank, heddle_dtype dtype,
                                  heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::empty(get(queue, "queue"), checked_shape(shape, rank), checked_dtype(dtype));
  });
}

heddle_status heddle_tensor_full(heddle_queue queue, const int64_t* shape, int32_t rank,
                                 const heddle_number* value, heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::full(get(queue, "queue"), checked_shape(shape, rank), checked_number(value, "value"),
                         checked_dtype(dtype));
  });
}

heddle_status heddle_tensor_arange(heddle_queue queue, const heddle_number* start, const heddle_number* stop,
                                   const heddle_number* step, heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::arange(get(queue, "queue"), checked_number(start, "start"), checked_number(stop, "stop"),
                           checked_number(step, "step"), checked_dtype(dtype));
  });
}

heddle_status heddle_tensor_linspace(heddle_queue queue, double start, double stop, int64_t count,
                                     int32_t endpoint, heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::linspace(get(queue, "queue"), start, stop, count, endpoint != 0, checked_dtype(dtype));
  });
}

heddle_status heddle_tensor_eye(heddle_queue queue, int64_t rows, int64_t columns, int64_t k,
                                heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::eye(get(queue, "queue"), rows, columns, k, checked_dtype(dtype)); });
}

namespace {

heddle_status draw(heddle_queue queue, const int64_t* shape, int32_t rank, heddle_distribution distribution,
                   const heddle_number* a, const heddle_number* b, std::optional<uint64_t> seed,
                   heddle_dtype dtype, heddle_tensor* result) {
  return produce(result, "result", [&] {
    const hd::queue& q = get(queue, "queue");
    const tensors::dims extents = checked_shape(shape, rank);
    const tensors::number first = checked_number(a, "a");
    const tensors::number second = checked_number(b, "b");
    if (distribution == HEDDLE_DISTRIBUTION_UNIFORM)
      return tensors::uniform(q, extents, seed, first, second, checked_dtype(dtype));
    if (distribution != HEDDLE_DISTRIBUTION_NORMAL) refuse_value("distribution", distribution);
    return tensors::normal(q, extents, seed, first.as<double>(), second.as<double>(), checked_dtype(dtype));
  });
}

}  // namespace

heddle_status heddle_tensor_random(heddle_queue queue, const int64_t* shape, int32_t rank,
                                   heddle_distribution distribution, const heddle_number* a,
                                   const heddle_number* b, uint64_t seed, heddle_dtype dtype,
                                   heddle_tensor* result) {
  return draw(queue, shape, rank, distribution, a, b, seed, dtype, result);
}

heddle_status heddle_tensor_random_unseeded(heddle_queue queue, const int64_t* shape, int32_t rank,
                                            heddle_distribution distribution, const heddle_number* a,
                                            const heddle_number* b, heddle_dtype dtype,
                                            heddle_tensor* result) {
  return draw(queue, shape, rank, distribution, a, b, std::nullopt, dtype, result);
}

heddle_status heddle_tensor_copy_from(heddle_queue queue, const heddle_layout* from, heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::copy_from(get(queue, "queue"), checked_layout(from, "from")); });
}

heddle_status heddle_tensor_adopt(heddle_queue queue, const heddle_layout* memory, heddle_deleter deleter,
                                  void* state, heddle_tensor* result) {
  return produce(result, "result", [&] {
    std::function<void()> finish;
    if (deleter != nullptr) finish = [deleter, state] { deleter(state); };
    return tensors::adopt(get(queue, "queue"), checked_layout(memory, "memory"), std::move(finish));
  });
}

heddle_status heddle_tensor_load(heddle_queue queue, const char* path, heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::load(get(queue, "queue"), std::string{checked_text(path, "path")}); });
}

heddle_status heddle_tensor_save(heddle_tensor x, const char* path) {
  return guard([&] { tensors::save(get(x, "x"), std::string{checked_text(path, "path")}); });
}

heddle_status heddle_tensor_retain(heddle_tensor x, heddle_tensor* result) {
  return produce(result, "result", [&] { return get(x, "x"); });
}

heddle_status heddle_tensor_release(heddle_tensor x) { return release(x, "x"); }

heddle_status heddle_tensor_get_info(heddle_tensor x, heddle_tensor_info* info) {
  return answer(info, "info", [&] {
    const hd::tensor& of = get(x, "x");
    heddle_tensor_info found{
        hd::to_handle(of.device()), static_cast<heddle_dtype>(of.dtype()), of.rank(), of.size(), {}};
    std::ranges::copy(of.shape(), found.shape);
    return found;
  });
}

heddle_status heddle_tensor_get_queue(heddle_tensor x, heddle_queue* queue) {
  return produce(queue, "queue", [&] { return get(x, "x").queue(); });
}

heddle_status heddle_tensor_evaluate(heddle_tensor x) {
  return guard([&] { get(x, "x").evaluate(); });
}

heddle_status heddle_tensor_copy_to(heddle_tensor x, void* to, size_t bytes) {
  return guard([&] {
    tensors::copy_to(get(x, "x"), checked_region(to, bytes, 1, "to", "a copy's destination").data, bytes);
  });
}

heddle_status heddle_tensor_item(heddle_tensor x, heddle_number* value) {
  return answer(value, "value", [&] {
    const tensors::number found = tensors::item(get(x, "x"));
    if (found.dtype() == tensors::dtype::complex128)
      return heddle_number{HEDDLE_DTYPE_COMPLEX128, std::bit_cast<int64_t>(found.imag()),
                           found.real().as<double>()};
    const bool whole = found.dtype() != tensors::dtype::float64;
    return heddle_number{static_cast<heddle_dtype>(found.dtype()),
                         whole ? heddle::detail::fusion::wrapped(found) : 0, found.as<double>()};
  });
}

heddle_status heddle_tensor_clone(heddle_tensor x, heddle_queue queue, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::clone(get(queue, "queue"), get(x, "x")); });
}

heddle_status heddle_tensor_lend(heddle_tensor x, heddle_layout* memory, heddle_loan* loan) {
  return produce(loan, "loan", [&] {
    checked(memory, "memory") = {};
    tensors::loan lent = tensors::lend(get(x, "x"));
    *memory = layout_of(lent);
    return lent;
  });
}

heddle_status heddle_loan_release(heddle_loan loan) { return release(loan, "loan"); }
