// One text has a compiled version for each form that its launches need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "heddle/kernel/loop_shapes.hpp"
#include "heddle/tensor/compute.hpp"
#include "text/definition.hpp"

namespace heddle::detail::texts {

enum class frame : std::uint8_t { whole, loop, tiled, pipeline, reduction, teams, scatter };

struct parameter_form {
  std::uint8_t rank;  ///< That of the shape which goes with the address, or zero for none.
  bool is_checked;
  bool is_strided;
  // For a parameter that says `auto`.
  tensors::dtype type;
  bool is_array;
  bool is_read_only;
};

/// Plain bytes, which can be compared.
struct form {
  texts::frame frame = frame::loop;
  std::uint8_t rank = 1;
  bool overlapping = false;
  /// Each of a GPU's threads takes several indices. That speeds a long loop up, and is slower to compile.
  bool batched = false;
  /// A scatter sum has copies of the cells close by: in a team's scratch memory, or in a core's cache.
  bool has_near_copies = false;
  detail::pace pace = pace::together;
  /// The size of a GPU's teams in units of `smallest_team`, or zero to leave it to the launch.
  std::uint8_t team_units = 0;
  tensors::reduction how = tensors::reduction::sum;
  tensors::dtype result = tensors::dtype::none;
  parameter_form each[most_parameters]{};

  std::string_view key(std::size_t parameters) const {
    return {reinterpret_cast<const char*>(this), offsetof(form, each) + parameters * sizeof(parameter_form)};
  }
};

}  // namespace heddle::detail::texts
