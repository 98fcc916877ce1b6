#include "text/scatter.hpp"

#include <algorithm>
#include <memory>

#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/array.hpp"
#include "jit/library.hpp"
#include "jit/made_once.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::texts {
namespace {

using tensors::dtype;

const erased_argument& cells_in(argument_span arguments) { return arguments[arguments.size() - 1]; }

index_t count_of(const erased_argument& cells) {
  return static_cast<index_t>(cells.bytes / size_of(cells.type));
}

/// The bytes of a cell in a team's scratch memory.
std::size_t scratch_size_of(dtype type) {
  return size_of(type) + (row_of(type).family == family::real ? 4 : 0);
}

/// The loop over the cells. It has the name of the user's kernel, for errors and profiles.
const runtime_kernel& hand_in(const std::string& name, dtype type, int rank) {
  static auto& known = *new jit::made_once<runtime_kernel>;
  const std::string_view element = jit::spelling_of(type);
  return known.get(formatted("{} {} {}", name, element, rank), [&] {
    std::string index;
    for (int d = 0; d < rank; ++d) index += formatted("{},", index_names.at(d));
    const std::string body = formatted(
        "const hd::indices<{}> at{{{}}};\nindex_t position = 0;\n"
        "for (int d = 0; d < {}; ++d) position = position * cells.extent(d) + at[d] - "
        "cells.bounds().lower(d);\n"
        "totals.hand_in(position, cells, at);",
        rank, index, rank);
    return std::make_unique<runtime_kernel>(
        name, formatted("hd::view<{0}, {1}> cells, hd::detail::scatter_totals<{0}> totals", element, rank),
        body);
  });
}

}  // namespace

scatter_plan plan_cells(const definition& text, const queue& q, const any_box& range, argument_span arguments,
                        form& wanted, source_location where) {
  const bool is_view = !arguments.empty() && !text.parameters.back().is_pointer &&
                       !text.parameters.back().is_const &&
                       cells_in(arguments).kind != erased_argument::role::value &&
                       cells_in(arguments).kind != erased_argument::role::in &&
                       (text.parameters.back().is_view || cells_in(arguments).bounds.rank > 0);
  if (!is_view || size_of(cells_in(arguments).type) < 4 ||
      row_of(cells_in(arguments).type).family == family::complex) {
    throw text.failure(errc::type_mismatch, "can't be a scatter sum",
                       "Its last parameter is the cells: a writable view of 32- or 64-bit integers or reals.",
                       where);
  }
  const erased_argument& cells = cells_in(arguments);
  const scatter_plan plan = plan_scatter(q, std::max<index_t>(range.size(), 1), count_of(cells), sizeof(wide),
                                         scratch_size_of(cells.type));
  wanted.has_near_copies = plan.copies > 0 && (plan.teams > 0 || plan.fits_cache);
  return plan;
}

void run_scatter(const launch& checked, const any_box& range, const scatter_plan& plan,
                 std::optional<double> largest_term) {
  if (range.size() == 0) return;
  const queue& q = checked.q;
  const erased_argument& cells = cells_in(checked.arguments);
  const index_t count = count_of(cells);
  scatter_state state{};
  if (row_of(cells.type).family == family::real)
    state.scale = scale_for({q, checked.text.name.c_str(), checked.where}, largest_term, size_of(cells.type));

  constexpr index_t line = scatter_sums<wide>::line;
  const index_t row_size = scatter_sums<wide>::row_size_for(count);
  const int rows = plan.has_rows() ? plan.copies : 1;
  array<wide> room{q, line + rows * row_size, {.name = checked.text.name}, checked.where};
  state.sums = {room.data() + line, room.data() + line + row_size, row_size, rows, &room.data()->low};
  // A thread clears its own row.
  const box cleared{plan.has_rows() ? line : room.size()};
  constexpr wide zero{};
  fill(q, region_of(room.data(), cleared, {1}, {}), &zero, checked.where);

  checked.scatter(range, plan, state, plan.teams > 0 ? count * plan.copies * scratch_size_of(cells.type) : 0);
  const any_box bounds = cells.bounds.rank > 0 ? cells.bounds : any_box{count};
  hand_in(checked.text.name, cells.type, bounds.rank)
      .launch(q, bounds, {argument{cells}, state}, checked.where);
}

}  // namespace heddle::detail::texts
