// Kernels from text.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "capi/buffer_handles.hpp"
#include "capi/handles.hpp"
#include "heddle/runtime_kernel.hpp"
#include "support/formatted.hpp"

namespace hd = heddle;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

struct heddle_kernel_s {
  std::variant<hd::runtime_kernel, hd::cuda_kernel> value;
};

namespace {

using role = hd::detail::texts::erased_argument::role;

const hd::text_kernel& either_kind(heddle_kernel kernel) {
  return std::visit([](const hd::text_kernel& own) -> auto& { return own; }, get(kernel, "kernel"));
}

template <class Kind>
const Kind& of_kind(heddle_kernel kernel) {
  if (const auto* found = std::get_if<Kind>(&get(kernel, "kernel"))) return *found;
  const bool is_loop = std::holds_alternative<hd::runtime_kernel>(kernel->value);
  const std::string& name = either_kind(kernel).name();
  throw hd::error{hd::errc::invalid_argument,
                  hd::formatted("kernel \"{}\" is {}", name,
                                is_loop ? "a loop, which takes no grid" : "CUDA source, which needs a grid"),
                  {},
                  {.kernel = name}};
}

hd::argument converted(const heddle_layout& elements, size_t element_size) {
  if (elements.rank < 1 || elements.rank > hd::max_text_rank) refuse_value("rank", elements.rank);
  if (element_size == 0 || element_size > INT32_MAX)
    refuse_value("bytes", static_cast<std::int64_t>(element_size));
  refuse_buffer_handle(elements.data, "a kernel's argument");
  hd::detail::texts::erased_argument made{.kind = elements.read_only != 0 ? role::in : role::inout,
                                          .type = checked_dtype(elements.dtype),
                                          .data = elements.data,
                                          .bytes = element_size,
                                          .element_size = element_size};
  made.bounds.rank = elements.rank;
  double reach = 0;
  for (int d = elements.rank - 1; d >= 0; --d) {
    const std::int64_t extent = made.bounds.upper[d] = elements.shape[d];
    made.strides[d] = elements.strides[d];
    made.has_gaps |=
        extent > 1 && elements.strides[d] != static_cast<std::int64_t>(made.bytes / element_size);
    reach += std::abs(static_cast<double>(elements.strides[d]) * static_cast<double>(extent));
    if (extent < 0 || reach * static_cast<double>(element_size) > 0x1p62 ||
        __builtin_mul_overflow(made.bytes, extent, &made.bytes))
      refuse_value("shape", extent);
  }
  made.has_gaps &= made.bytes > 0;
  return hd::argument{made};
}

hd::argument converted(const heddle_argument& given) {
  if (given.kind == HEDDLE_ARGUMENT_KIND_LAYOUT)
    return converted(checked(static_cast<const heddle_layout*>(given.data), "data"), given.bytes);
  if (given.kind == HEDDLE_ARGUMENT_KIND_TENSOR)
    return get(static_cast<const heddle_tensor_s*>(given.data), "data");
  constexpr role roles[] = {role::value, role::inout, role::in, role::out};
  const role kind =
      roles[checked_enum<heddle_argument_kind>(given.kind, HEDDLE_ARGUMENT_KIND_OUT_POINTER, "kind")];
  refuse_buffer_handle(given.data, "a kernel's argument");
  if (given.data == nullptr && (kind == role::value || given.bytes > 0)) refuse_null("data");
  if (given.bytes > PTRDIFF_MAX) refuse_value("bytes", static_cast<std::int64_t>(given.bytes));
  return hd::argument{hd::detail::texts::erased_argument{
      .kind = kind, .type = checked_dtype(given.dtype), .data = given.data, .bytes = given.bytes}};
}

std::vector<hd::argument> converted(const heddle_argument* arguments, size_t count) {
  const auto all = checked(arguments, count, "arguments", "count");
  std::vector<hd::argument> made;
  made.reserve(all.size());
  for (const heddle_argument& each : all) made.push_back(converted(each));
  return made;
}

hd::any_box converted(const heddle_box& given) {
  if (given.rank < 1 || given.rank > hd::max_text_rank) refuse_value("rank", given.rank);
  hd::any_box range;
  range.rank = given.rank;
  std::copy_n(given.lower, given.rank, range.lower);
  std::copy_n(given.upper, given.rank, range.upper);
  return range;
}

}  // namespace

heddle_status heddle_kernel_create(const char* name, const char* parameters, const char* body,
                                   const char* preamble, heddle_kernel* kernel) {
  return produce(kernel, "kernel", [&] {
    return hd::runtime_kernel{checked_text(name, "name"), checked_text(parameters, "parameters"),
                              checked_text(body, "body"), optional_text(preamble), nowhere};
  });
}

heddle_status heddle_kernel_create_cuda(const char* name, const char* source, heddle_kernel* kernel) {
  return produce(kernel, "kernel", [&] {
    return hd::cuda_kernel{checked_text(name, "name"), checked_text(source, "source"), nowhere};
  });
}

heddle_status heddle_kernel_unchecked(heddle_kernel kernel, heddle_kernel* unchecked) {
  return produce(unchecked, "unchecked", [&] { return of_kind<hd::runtime_kernel>(kernel).unchecked(); });
}

heddle_status heddle_kernel_release(heddle_kernel kernel) { return release(kernel, "kernel"); }

heddle_status heddle_kernel_get_parameters(heddle_kernel kernel, size_t capacity,
                                           heddle_parameter* parameters, size_t* count) {
  return answer(count, "count", [&] {
    const auto all = either_kind(kernel).parameters();
    const auto room = checked(parameters, std::min(capacity, all.size()), "parameters", "capacity");
    for (size_t k = 0; k < room.size(); ++k) {
      room[k] = {.name = all[k].name.c_str(),
                 .declaration = all[k].declaration.c_str(),
                 .dtype = static_cast<heddle_dtype>(all[k].dtype),
                 .is_pointer = all[k].is_pointer || all[k].is_view ? 1 : 0,
                 .is_const = all[k].is_const ? 1 : 0};
    }
    return all.size();
  });
}

heddle_status heddle_kernel_compile(heddle_kernel kernel, heddle_device device) {
  return guard([&] { either_kind(kernel).compile(get(device, "device"), nowhere); });
}

heddle_status heddle_kernel_launch(heddle_kernel kernel, heddle_queue queue, int64_t n,
                                   const heddle_argument* arguments, size_t count) {
  return guard([&] {
    of_kind<hd::runtime_kernel>(kernel).launch(get(queue, "queue"), n, converted(arguments, count), nowhere);
  });
}

heddle_status heddle_kernel_launch_box(heddle_kernel kernel, heddle_queue queue, const heddle_box* range,
                                       const heddle_argument* arguments, size_t count) {
  return guard([&] {
    of_kind<hd::runtime_kernel>(kernel).launch(get(queue, "queue"), converted(checked(range, "range")),
                                               converted(arguments, count), nowhere);
  });
}

heddle_status heddle_kernel_launch_teams(heddle_kernel kernel, heddle_queue queue, const heddle_box* teams,
                                         int32_t block_size, size_t scratch_bytes,
                                         const heddle_argument* arguments, size_t count) {
  return guard([&] {
    of_kind<hd::runtime_kernel>(kernel).launch_teams(
        get(queue, "queue"), converted(checked(teams, "teams")), converted(arguments, count),
        {.block_size = block_size, .scratch_bytes = scratch_bytes}, nowhere);
  });
}

heddle_status heddle_kernel_reduce(heddle_kernel kernel, heddle_queue queue, const heddle_box* range,
                                   heddle_reduction reduction, heddle_dtype dtype,
                                   const heddle_argument* arguments, size_t count, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return of_kind<hd::runtime_kernel>(kernel).reduce(
        get(queue, "queue"), converted(checked(range, "range")),
        checked_enum(reduction, hd::tensors::reduction::all, "reduction"), converted(arguments, count),
        checked_dtype(dtype), nowhere);
  });
}

heddle_status heddle_kernel_scatter_sum(heddle_kernel kernel, heddle_queue queue, const heddle_box* range,
                                        double largest_term, const heddle_argument* arguments, size_t count) {
  return guard([&] {
    of_kind<hd::runtime_kernel>(kernel).scatter_sum(
        get(queue, "queue"), converted(checked(range, "range")), converted(arguments, count),
        std::isnan(largest_term) ? std::nullopt : std::optional{largest_term}, nowhere);
  });
}

heddle_status heddle_kernel_launch_grid(heddle_kernel kernel, heddle_queue queue, const heddle_grid* grid,
                                        const heddle_argument* arguments, size_t count) {
  return guard([&] {
    const auto& [blocks, threads, shared_bytes] = checked(grid, "grid");
    const hd::grid shape{
        {blocks[0], blocks[1], blocks[2]}, {threads[0], threads[1], threads[2]}, shared_bytes};
    of_kind<hd::cuda_kernel>(kernel).launch(get(queue, "queue"), shape, converted(arguments, count), nowhere);
  });
}

heddle_status heddle_kernel_pipeline(heddle_kernel kernel, heddle_queue queue, int64_t n,
                                     const heddle_argument* arguments, size_t count) {
  return guard([&] {
    const std::vector<hd::argument> all = converted(arguments, count);
    for (const heddle_argument& each : std::span{arguments, count}) {
      if (each.kind < HEDDLE_ARGUMENT_KIND_TENSOR)
        require_within(each.data, each.bytes, "a pipeline's array");
    }
    of_kind<hd::runtime_kernel>(kernel).pipeline(get(queue, "queue"), n, all, nowhere);
  });
}
