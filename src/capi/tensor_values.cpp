#include "capi/tensor_values.hpp"
#include "support/formatted.hpp"

#include <algorithm>
#include <bit>

namespace heddle::capi {
namespace {

/// Refuses strides that were left out or reach too far. Other faults are left for the tensors to refuse.
void check_strides(const tensors::layout& elements) {
  if (std::ranges::any_of(elements.shape, [](index_t extent) { return extent <= 0; })) return;
  const auto size = static_cast<index_t>(size_of(elements.dtype));
  index_t below = 0;
  index_t above = size;
  for (int d = 0; d < elements.shape.size(); ++d) {
    if (elements.strides[d] == 0 && elements.shape[d] > 1 && !elements.read_only) {
      throw error{errc::invalid_argument, formatted("a layout's axis {} has a stride of zero", d),
                  "Set the strides, in elements. To repeat elements on purpose, set `read_only`."};
    }
    index_t reach = 0;
    if (__builtin_mul_overflow(elements.shape[d] - 1, elements.strides[d], &reach) ||
        __builtin_mul_overflow(reach, size, &reach) ||
        (reach < 0 ? __builtin_sub_overflow(below, reach, &below)
                   : __builtin_add_overflow(above, reach, &above))) {
      throw error{errc::out_of_bounds, "a layout's shape and strides reach past any machine's memory"};
    }
  }
  require_within(elements.data, static_cast<std::size_t>(above), "a layout", static_cast<std::size_t>(below));
}

tensors::subscript checked_entry(const heddle_subscript& entry) {
  switch (entry.kind) {
    case HEDDLE_SUBSCRIPT_KIND_INTEGER:
      return entry.start;
    case HEDDLE_SUBSCRIPT_KIND_SLICE:
      return tensors::slice{entry.start, entry.stop, entry.step};
    case HEDDLE_SUBSCRIPT_KIND_NEW_AXIS:
      return tensors::new_axis{};
    case HEDDLE_SUBSCRIPT_KIND_ELLIPSIS:
      return tensors::ellipsis{};
    case HEDDLE_SUBSCRIPT_KIND_TENSOR:
      return get(entry.tensor, "subscripts[].tensor");
    default:
      refuse_value("subscripts[].kind", entry.kind);
  }
}

}  // namespace

tensors::dims checked_dims(const std::int64_t* values, std::int32_t count, const char* name,
                           const char* count_name) {
  return tensors::dims{checked(values, count, name, count_name)};
}

tensors::axes checked_axes(const std::int64_t* axes, std::int32_t count) {
  if (count == HEDDLE_ALL_AXES) return std::nullopt;
  return checked_dims(axes, count, "axes", "axis_count");
}

tensors::number checked_number(const heddle_number* value, const char* name) {
  const heddle_number& given = checked(value, name);
  switch (given.dtype) {
    case HEDDLE_DTYPE_BOOL:
      return given.integer != 0;
    case HEDDLE_DTYPE_INT64:
      return given.integer;
    case HEDDLE_DTYPE_UINT64:
      return static_cast<std::uint64_t>(given.integer);
    case HEDDLE_DTYPE_FLOAT64:
      return given.real;
    case HEDDLE_DTYPE_COMPLEX128:
      return heddle::complex<double>{given.real, std::bit_cast<double>(given.integer)};
    default:
      throw error{errc::invalid_argument,
                  formatted("a number in `{}` has the type {}", name, heddle_dtype_name(given.dtype)),
                  "A number is a bool, an int64, a uint64, a float64 or a complex128. A tensor's handle "
                  "can't be null."};
  }
}

tensors::operand checked_operand(const heddle_operand* value, const char* name) {
  const heddle_operand& given = checked(value, name);
  if (given.tensor != nullptr) return given.tensor->value;
  return checked_number(&given.number, name);
}

tensors::layout checked_layout(const heddle_layout* layout, const char* name) {
  const heddle_layout& given = checked(layout, name);
  if (given.rank > tensors::max_rank) refuse_value("rank", given.rank);
  if (given.dtype == HEDDLE_DTYPE_NONE) refuse_value("dtype", given.dtype);
  const tensors::layout elements{.data = given.data,
                                 .dtype = checked_dtype(given.dtype),
                                 .shape = checked_shape(given.shape, given.rank),
                                 .strides = checked_dims(given.strides, given.rank, "strides", "rank"),
                                 .read_only = given.read_only != 0};
  if (given.data == nullptr && std::ranges::count(elements.shape, 0) == 0) refuse_null("data");
  check_strides(elements);
  return elements;
}

std::vector<tensors::subscript> checked_subscripts(const heddle_subscript* subscripts, std::int32_t count) {
  const auto given = checked(subscripts, count, "subscripts", "count");
  std::vector<tensors::subscript> entries;
  entries.reserve(given.size());
  for (const heddle_subscript& entry : given) entries.push_back(checked_entry(entry));
  return entries;
}

operand_list::operand_list(const heddle_operand* operands, std::int32_t count) {
  if (static_cast<std::size_t>(count) > capacity) refuse_value("count", count);
  for (const heddle_operand& each : checked(operands, count, "operands", "count"))
    push_back(checked_operand(&each, "operands"));
}

}  // namespace heddle::capi
