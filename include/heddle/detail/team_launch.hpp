// The options and limits of a launch of teams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/kernel/team_plan.hpp"
#include "heddle/queue.hpp"

namespace heddle {

struct team_options {
  std::string_view name{};  ///< Shown in errors.
  int block_size = 0;  ///< Threads in a team on a GPU. Zero lets Heddle choose. It never changes a result.
  std::size_t scratch_bytes = 0;  ///< For each team: the sum of a `scratch_size` for each `team::scratch`.
};

namespace detail {

/// By device: a kernel's own shared memory plus one, or zero before it has opted in.
struct shared_memory_user {
  static constexpr int remembered_devices = 32;

  std::size_t known[remembered_devices];
};

/// A vendor's kernel, whose own shared memory comes out of the same limit as the scratch memory.
struct scratch_sharer {
  const void* function;
  /// Runs with the device current. It finds the kernel's own bytes, lets it have the rest of `limit`, and
  /// returns the vendor's status.
  int (*opt_in)(const void* function, std::size_t limit, std::size_t* own_bytes);
  shared_memory_user* user;
};

/// Throws unless each team on `q` can have the scratch memory that `options` asks for. `kernel` is all nulls
/// for host code.
HEDDLE_API void admit_scratch(const queue& q, const team_options& options, const scratch_sharer& kernel,
                              source_location where);

/// The bytes of `count` elements, rounded up to `scratch_alignment`. Throws if there can't be so many.
HEDDLE_API std::size_t scratch_size(index_t count, std::size_t element_size, source_location where);

}  // namespace detail
}  // namespace heddle
