// The source of a GPU kernel for a program.
#pragma once

#include <string>
#include <string_view>

#include "tensor/gpu/form.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

inline constexpr std::string_view entry_name = "heddle_fused";

/// It is exported for tests.
HEDDLE_API std::string gpu_source(const program& work, const kernel_form& form);

}  // namespace heddle::detail::fusion
