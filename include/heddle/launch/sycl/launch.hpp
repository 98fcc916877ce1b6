// Starting a SYCL kernel from the user's file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <sycl/sycl.hpp>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/sycl/errors.hpp"
#include "heddle/launch/sycl/intrinsics.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

/// A body that Heddle has found it can copy byte for byte.
template <class Body>
struct carried {
  Body body;
};

}  // namespace heddle::detail

template <class Body>
struct sycl::is_device_copyable<heddle::detail::carried<Body>> : std::true_type {};

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

HEDDLE_DETAIL_DEFINE_CALL()

/// A size, or a place in one. Neighbouring columns are neighbouring lanes of a vector or a sub-group.
struct plane {
  index_t rows;
  index_t columns;
};

HEDDLE_INLINE sycl::nd_item<2> this_item() { return sycl::ext::oneapi::this_work_item::get_nd_item<2>(); }
/// For a group of one row: this work-item's number, and how many there are.
HEDDLE_INLINE index_t member() { return static_cast<index_t>(this_item().get_local_id(1)); }
HEDDLE_INLINE index_t members() { return static_cast<index_t>(this_item().get_local_range(1)); }
HEDDLE_INLINE void barrier() { sycl::group_barrier(this_item().get_group()); }

inline sycl::queue& queue_of(const native_context& context) {
  return *static_cast<sycl::queue*>(context.stream);
}

inline bool on_cpu(const native_context& context) { return queue_of(context).get_device().is_cpu(); }

/// For work-items that meet at barriers. A CPU runs a group on one core, and does best with one vector's
/// worth.
inline int cooperating_items(const native_context& context) {
  const sycl::device device = queue_of(context).get_device();
  return device.is_cpu() ? static_cast<int>(device.get_info<sycl::info::device::native_vector_width_float>())
                         : 256;
}

consteval std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100'0000'01b3;
  return hash;
}

/// Calls `body(place)`, or `body(place, local memory)`, on each work-item of one grid. SYCL finds a kernel by
/// its type's name, and two files' private types may have the same one. `File` keeps those apart.
template <class Body, std::uint64_t File = hash_of(__BASE_FILE__)>
void launch_grid(const Body& body, plane first, sycl::nd_range<2> grid, const native_context& context,
                 std::size_t local_bytes) {
  const auto enter = [first, kernel = context.kernel](const sycl::nd_item<2>& item) {
    *gpu::current_context() = kernel;
    return plane{first.rows + static_cast<index_t>(item.get_global_id(0)),
                 first.columns + static_cast<index_t>(item.get_global_id(1))};
  };
  const carried<Body> held{body};
  sycl::ext::oneapi::experimental::submit(queue_of(context), [&](sycl::handler& commands) {
    if constexpr (requires { typename Body::local_unit; }) {
      using unit = typename Body::local_unit;
      const sycl::local_accessor<unit> local{local_bytes / sizeof(unit) + 1, commands};
      commands.parallel_for(grid, [=](sycl::nd_item<2> item) { held.body(enter(item), &local[0]); });
    } else {
      commands.parallel_for(grid, [=](sycl::nd_item<2> item) { held.body(enter(item)); });
    }
  });
}

/// Covers `size` with whole groups, in as many grids as that takes.
template <class Body>
void launch(const Body& body, plane size, plane group, const native_context& context,
            std::size_t local_bytes = 0) {
  constexpr index_t most_items = index_t{1} << 30;  // The compiler may count them in an int.
  const auto whole = [](index_t count, index_t unit) {
    return static_cast<std::size_t>(divide_up(count, unit) * unit);
  };
  if (size.columns == 0) return;
  const index_t columns = lesser(size.columns, most_items / (group.rows * group.columns) * group.columns);
  const index_t rows =
      most_items / static_cast<index_t>(whole(columns, group.columns)) / group.rows * group.rows;
  for (index_t row = 0; row < size.rows; row += lesser(rows, size.rows - row)) {
    for (index_t column = 0; column < size.columns; column += lesser(columns, size.columns - column)) {
      const sycl::range<2> items{whole(lesser(rows, size.rows - row), group.rows),
                                 whole(lesser(columns, size.columns - column), group.columns)};
      const sycl::range<2> local{static_cast<std::size_t>(group.rows),
                                 static_cast<std::size_t>(group.columns)};
      native::launch_grid(body, {row, column}, {items, local}, context, local_bytes);
    }
  }
}

/// Hands the core a closure whose `void start(const native_context&) const` launches its kernels.
template <class Closure>
void submit_closure(const queue& q, const Closure& closure, std::size_t scratch_bytes,
                    const launch_options& options, source_location where, index_t indices = 0) {
  const auto start = [](const void* self, const native_context& context) {
    try {
      static_cast<const Closure*>(self)->start(context);
      return 0;
    } catch (...) {
      const sycl_failure failure = current_sycl_failure();
      return launch_status(failure.code, failure.name, failure.text);
    }
  };
  submit(q, native_task{
                .info = {&closure, sizeof closure, scratch_bytes, options.name, options.block_size, where},
                .launch = start,
                .indices = indices});
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
