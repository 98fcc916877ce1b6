#include "tensor/fusion/launch.hpp"

#include <algorithm>
#include <cstdlib>

#include "tensor/gpu/run.hpp"
#include "tensor/host/run.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

/// Fewer elements than this stay in a cache, in whatever order they are read.
constexpr index_t cached_elements = index_t{1} << 13;

bool runs_on_gpu(const queue& q) { return q.policy() == policy::cuda || q.policy() == policy::hip; }

/// Calls `f(strides, elements)` for each array that is loaded, with the number of its elements that are.
template <class F>
void for_each_load(const program& work, std::span<const index_t> extents, const F& f) {
  for (const step& each : work.all_steps()) {
    if (each.does != action::load) continue;
    const index_t* strides = work.accesses[each.slot].strides;
    index_t elements = 1;
    for (std::size_t d = 0; d < extents.size(); ++d) elements *= strides[d] != 0 ? extents[d] : 1;
    f(strides, elements);
  }
}

std::span<const index_t> extents_of(const program& work) {
  return {work.extents, static_cast<std::size_t>(work.rank)};
}

/// The parts of complex numbers lie two apart.
bool is_close(index_t stride) { return stride != 0 && std::abs(stride) <= 2; }

/// From the largest stride to the smallest, if there is one along each.
void sort_axes(dims& axes, const index_t* strides) {
  if (strides == nullptr || std::ranges::any_of(axes, [&](index_t axis) { return strides[axis] == 0; }))
    return;
  for (int k = 1; k < axes.size(); ++k) {
    for (int at = k; at > 0 && std::abs(strides[axes[at - 1]]) < std::abs(strides[axes[at]]); --at)
      std::swap(axes[at - 1], axes[at]);
  }
}

/// Lays out the dimensions from the domain's axes, and merges neighbours where every access allows it.
class dimensions {
 public:
  dimensions(program& work, const dims& shape) : work_{work}, shape_{shape} {
    for (int a = 0; a < work.access_count; ++a)
      std::copy_n(work.accesses[a].strides, shape.size(), by_axis_[a]);
  }

  void add(const dims& axes) {
    const int first = work_.rank;
    for (const index_t axis : axes) {
      const index_t extent = shape_[static_cast<int>(axis)];
      bool merges = work_.rank > first;
      for (int a = 0; merges && a < work_.access_count; ++a)
        merges = work_.accesses[a].strides[work_.rank - 1] == extent * by_axis_[a][axis];
      if (!merges) work_.extents[work_.rank++] = 1;
      work_.extents[work_.rank - 1] *= extent;
      for (int a = 0; a < work_.access_count; ++a)
        work_.accesses[a].strides[work_.rank - 1] = by_axis_[a][axis];
    }
  }

 private:
  program& work_;
  const dims& shape_;
  index_t by_axis_[most_accesses][tensors::max_rank];
};

/// Where a large operand runs along another dimension than the last, moves that one next to it.
void tile_if_operands_disagree(program& work) {
  const int last = work.rank - 1;
  int other = -1;
  for_each_load(work, extents_of(work), [&](const index_t* strides, index_t elements) {
    for (int d = 0; d < last && elements >= cached_elements && std::abs(strides[last]) >= 8; ++d) {
      if (is_close(strides[d]) && work.extents[d] >= 8) other = d;
    }
  });
  if (other < 0 || work.extents[last] < 16) return;
  const auto move = [&](index_t* values) { std::rotate(values + other, values + other + 1, values + last); };
  move(work.extents);
  for (int a = 0; a < work.access_count; ++a) move(work.accesses[a].strides);
  work.walks = traversal::tiled;
}

void arrange_elements(program& work, const dims& shape, dims axes) {
  if (work.scatters == scattering::none) sort_axes(axes, work.accesses[work.outputs[0].slot].strides);
  dimensions{work, shape}.add(axes);
  if (work.rank == 0) {
    // Any stride would do, and 1 shares a generated kernel with packed tensors. The parts of a complex number
    // mustn't seem packed, or the host would store one before it had read the other.
    for (int a = 0; a < work.access_count; ++a) work.accesses[a].strides[0] = work.output_count == 1 ? 1 : 0;
    work.extents[work.rank++] = 1;
  }
  if (work.scatters == scattering::none) tile_if_operands_disagree(work);
  work.split = work.rank - 1;
  work.order.length = work.extents[work.split];
  work.order.rows = work.size / work.order.length;
}

void arrange_folds(program& work, const domain& space, dims kept, dims folded) {
  const index_t* guide = nullptr;
  index_t most = 0;
  for_each_load(work, space.shape, [&](const index_t* strides, index_t elements) {
    if (elements > most) guide = strides;
    most = std::max(most, elements);
  });
  sort_axes(kept, guide);
  // No order changes a result in integers.
  const auto is_rounded = [](const step& each) { return each.does == action::fold && is_float(each.type); };
  if (std::ranges::none_of(work.all_steps(), is_rounded)) sort_axes(folded, guide);
  dimensions laid_out{work, space.shape};
  laid_out.add(kept);
  work.split = work.rank;
  laid_out.add(folded);
  work.order = space.order;
  if (work.split == 0) return;

  index_t votes = 0;
  for_each_load(work, extents_of(work), [&](const index_t* strides, index_t elements) {
    const index_t along = std::abs(strides[work.rank - 1]);
    const index_t across = std::abs(strides[work.split - 1]);
    if (along != 0 && across != 0) votes += across < along ? elements : -elements;
  });
  if (votes >= 0 && work.order.rows >= 8 && (votes > 0 || work.order.lanes == 1) &&
      (work.order.lanes == 1 || work.extents[work.split - 1] >= 8))
    work.walks = traversal::across;
}

/// A GPU's thread has a row to itself only where the program folds.
void find_levels(program& work, bool has_rows) {
  for (int s = 0; s < work.step_count; ++s) {
    step& each = work.steps[s];
    each.per_row = has_rows || each.does == action::constant;
    for (int d = work.split; each.is_addressed() && d < work.rank; ++d)
      each.per_row &= work.accesses[each.slot].strides[d] == 0;
    if (!each.has_inputs()) continue;
    for (const int input : each.inputs) {
      each.per_row &= work.steps[input].per_row;
      each.stage = std::max(each.stage, work.steps[input].stage);
    }
    if (each.does != action::fold) continue;
    each.per_row = true;
    ++each.stage;
  }
}

}  // namespace

void arrange(const queue& q, lowering& kernel) {
  program& work = kernel.draft();
  const domain& space = kernel.space();
  work.size = space.size;
  dims kept;
  dims folded;
  for (int d = 0; d < space.shape.size(); ++d) {
    if (space.shape[d] != 1) (has_axis(space.axes, d) ? folded : kept).push_back(d);
  }
  if (space.axes != 0) {
    arrange_folds(work, space, kept, folded);
  } else {
    arrange_elements(work, space.shape, kept);
  }
  find_levels(work, work.folds() || !runs_on_gpu(q));
}

bool folds_against_the_grain(const program& work) {
  bool found = false;
  if (!work.folds() || work.walks != traversal::along || work.extents[work.rank - 1] < 16) return found;
  for_each_load(work, extents_of(work), [&](const index_t* strides, index_t elements) {
    for (int d = work.split; d < work.rank - 1; ++d) {
      found |= elements == work.size && elements >= 32 * cached_elements &&
               std::abs(strides[work.rank - 1]) >= 8 && is_close(strides[d]) && work.extents[d] >= 8;
    }
  });
  return found;
}

void launch(const queue& q, lowering& kernel, std::string_view name) {
  if (q.policy() == policy::sycl) {
    kernels_for(q.device()).interpret(q, kernel.draft());
  } else if (runs_on_gpu(q)) {
    run_on_gpu(q, kernel.draft(), name);
  } else {
    run_on_host(q, kernel.draft(), name);
  }
  for (const lowering::visit& each : kernel.visits()) {
    each.of->inlined = each.of->inputs[0] != nullptr;
    each.of->unchecked &= kernel.frame_of(each).is_partial;
  }
}

}  // namespace heddle::detail::fusion
