// The function that a launch calls. It makes the body's arguments, and hands the body to one of the kernel
// library's frames.
#pragma once

#include <string>
#include <string_view>

#include "text/source.hpp"

namespace heddle::detail::texts {

/// Where the frame lies in the kernel library.
std::string_view frame_header(frame which, target on);

/// Defines `heddle_entry`, and `heddle_result`, which is the type of a reduction's value.
std::string entry_for(const definition& kernel, const form& wanted, target on, bool has_checks);

/// A long body has enough loads in flight by itself, and five copies of it would be slow to compile.
bool takes_batches(const definition& kernel, const device& on, index_t count);

}  // namespace heddle::detail::texts
