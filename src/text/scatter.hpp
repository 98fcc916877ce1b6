// A text's scatter sum: its plan, its running sums, and the step that adds those to the cells.
#pragma once

#include <optional>

#include "text/launch.hpp"

namespace heddle::detail::texts {

/// Throws unless the last parameter can be the cells. Gives their plan, and completes the form.
scatter_plan plan_cells(const definition& text, const queue& q, const any_box& range, argument_span arguments,
                        form& wanted, source_location where);

void run_scatter(const launch& checked, const any_box& range, const scatter_plan& plan,
                 std::optional<double> largest_term);

}  // namespace heddle::detail::texts
