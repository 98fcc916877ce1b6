// From a kernel's text to a compiler's source.
#pragma once

#include <cstdint>
#include <string>

#include "heddle/error.hpp"
#include "text/form.hpp"

namespace heddle::detail::texts {

enum class target : std::uint8_t { cpu, sim, gpu };

struct kernel_source {
  std::string text;
  std::string entry;
};

/// With `plain_pointers`, a checked pointer is a real one wherever it isn't subscripted. Throws
/// `errc::compile_failed` for text that would spill out of its place.
kernel_source source_for(const definition& kernel, const form& wanted, target on, bool plain_pointers,
                         source_location where);

}  // namespace heddle::detail::texts
