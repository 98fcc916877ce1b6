// What the core decides for a scatter sum.
#pragma once

#include <cstddef>
#include <optional>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/kernel/scatter_layout.hpp"
#include "heddle/kernel/scatter_sums.hpp"

namespace heddle::detail {

/// A cell's sum takes `sum_size` bytes, or `scratch_size` in a team's scratch memory.
HEDDLE_API scatter_plan plan_scatter(const queue& q, index_t iterations, index_t cells, std::size_t sum_size,
                                     std::size_t scratch_size);

/// Throws unless `bound` can scale terms of `term_size` bytes.
HEDDLE_API fixed_scale scale_for(const algorithm_call& call, std::optional<double> bound,
                                 std::size_t term_size);

/// Whether a kernel's bytes hold a view or an address that may reach these elements.
HEDDLE_API bool may_reach(const void* kernel, std::size_t size, const region& elements) noexcept;

}  // namespace heddle::detail
