// Running a program on the devices that run host code, by interpreting it a block at a time.
#pragma once

#include <string_view>

#include "heddle/queue.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

void run_on_host(const queue& q, const program& work, std::string_view name);

}  // namespace heddle::detail::fusion
