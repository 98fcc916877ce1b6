// Running a program on CUDA and HIP devices, by generating a kernel.
#pragma once

#include <string_view>

#include "heddle/queue.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

void run_on_gpu(const queue& q, const program& work, std::string_view name);

}  // namespace heddle::detail::fusion
