// From checked arguments, of which none is a tensor, to a task.
#pragma once

#include "heddle/kernel/text/scatter_frame.hpp"
#include "text/kernel.hpp"

namespace heddle::detail::texts {

struct launch {
  const queue& q;
  const definition& text;
  const form& wanted;
  const compiled_kernel& code;
  argument_span arguments;
  source_location where;

  /// `n` is what the body sees. In a pipeline, each address is that of the range's first element.
  void loop(const any_box& range, index_t n) const;
  void reduce(const any_box& range, void* result) const;
  void teams(const any_box& range, const team_layout& layout) const;
  void scatter(const any_box& range, const scatter_plan& plan, const scatter_state& state,
               std::size_t scratch_bytes) const;
  void whole(const grid& shape) const;
};

team_layout layout_for(const queue& q, const any_box& teams, const team_options& options,
                       argument_span arguments);

/// Whether a GPU should take this range in tiles.
bool suits_tiles(const any_box& range);

}  // namespace heddle::detail::texts
