// Letting a language's Ctrl-C end a call that could run for very long.
#pragma once

#include <cstdint>

#include "heddle/error.hpp"

namespace heddle::detail {

void set_interrupt_check(std::int32_t (*check)()) noexcept;
bool can_be_interrupted() noexcept;
/// Asks the check, unless this thread has done so lately.
bool interrupt_requested();
error interruption(source_location where);

}  // namespace heddle::detail
