// The precompiled kernels of tensors. The core has them for the devices that run host code, and a module
// beside it has them for each vendor's. They take plain memory of the queue's device, and nothing empty.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/queue.hpp"
#include "heddle/tensor/types.hpp"

namespace heddle::detail::fusion {

struct program;

/// Rows that lie end to end, each to be sorted.
struct sort_request {
  const void* from;
  void* to;  ///< Elements like those of `from`, or int64 positions in their row.
  tensors::dtype type;
  index_t rows;
  index_t length;
  bool descending;
  bool wants_positions;
};

/// The place of each of `count` values among `length` sorted elements of the same type.
struct search_request {
  const void* sorted;
  const void* values;
  index_t* to;
  tensors::dtype type;
  index_t length;
  index_t count;
  bool after_ties;
};

/// Running sums or products along the middle axis of (outer, length, inner) elements in index order.
struct scan_request {
  const void* from;
  void* to;
  tensors::dtype type;  ///< A 64-bit integer type, float32 or float64. Products may be complex too.
  index_t outer;
  index_t length;
  index_t inner;
  bool multiplies;
};

/// A batch of matrices, with strides in elements.
struct matrices {
  void* data;
  index_t batch_stride;
  index_t row_stride;
  index_t column_stride;
};

/// c = a b, `count` times, where a is m x k and b is k x n. Each c is in index order.
struct product_request {
  matrices a;
  matrices b;
  matrices c;
  tensors::dtype type;
  index_t count;
  index_t m;
  index_t n;
  index_t k;
};

/// Floats in [a, b) or normal about a with deviation b, or uint64s below `width`, where zero means 2^64.
struct random_request {
  void* to = nullptr;
  index_t count = 0;
  tensors::dtype type{};
  bool is_normal = false;
  std::uint64_t seed = 0;
  /// For new numbers in each round of a graph: the seed, which counts up, and device memory for a copy of it.
  std::uint64_t* running_seed = nullptr;
  std::uint64_t* seed_copy = nullptr;
  std::uint64_t width = 0;
  double a = 0;
  double b = 0;
};

/// The elements, in index order, whose flags are set. It waits for their number.
struct select_request {
  const void* flags;  ///< A byte of zero or one each, from an address that suits a 64-bit word.
  index_t size;
  const void* from;  ///< Null asks for their positions, as int64s.
  std::size_t element_size;
  std::function<void*(index_t count)> room_for;
};

using product_function = void (*)(const queue&, const product_request&);

/// Raise it whenever the table, or anything that its functions take, changes.
inline constexpr int kernel_table_version = 4;

struct kernel_table {
  // These two never move. A module shares C++ types with the core, so it must be of the same release.
  int version;
  const char* release;

  void (*sort)(const queue&, const sort_request&);
  void (*search)(const queue&, const search_request&);
  void (*scan)(const queue&, const scan_request&);
  void (*select)(const queue&, const select_request&);
  /// For any strides, and 32- and 64-bit types.
  product_function multiply;
  /// The product through the device's BLAS, or null where it has none for this type. That function needs
  /// `as_blas` to take both operands, and every extent to fit an int.
  product_function (*find_blas)(const device&, tensors::dtype);
  void (*draw)(const queue&, const random_request&);
  /// Fails a check if the bool at this address is true.
  void (*refuse_negative_power)(const queue&, const bool*);
  /// Runs a fused program on a device that can't compile one, and is null for the rest.
  void (*interpret)(const queue&, const program&);
};

/// Loads the device's module on first use. Throws `errc::no_kernel_image` if it is missing or unfit.
const kernel_table& kernels_for(const device& on);

// The table of the binary that this file is built into, and its entries.
const kernel_table& own_kernels();
void sort_rows(const queue& q, const sort_request& request);
void search_sorted(const queue& q, const search_request& request);
void scan_rows(const queue& q, const scan_request& request);
void select_flagged(const queue& q, const select_request& request);
void multiply_tiles(const queue& q, const product_request& request);
product_function find_blas(const device& on, tensors::dtype type);
void refuse_negative_power(const queue& q, const bool* is_negative);
void draw_random(const queue& q, const random_request& request);
void interpret_program(const queue& q, const program& work);

}  // namespace heddle::detail::fusion

/// All that a module exports.
extern "C" HEDDLE_API const heddle::detail::fusion::kernel_table* heddle_tensor_kernels();
