// Pieces of messages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

/// "solver.cpp:41"
std::string location_text(source_location where);
/// "1.5 GiB"
std::string size_text(std::size_t bytes);
/// The name in quotes, or `otherwise` if it is empty.
std::string quoted_or(std::string_view name, std::string_view otherwise);
/// `kernel "smooth"`, or `the kernel at solver.cpp:41`
std::string kernel_text(const site& kernel);
/// "[0, 4) x [-1, 9)"
std::string box_text(int rank, const index_t* lower, const index_t* upper);
/// The numbers with `separator` between them.
std::string list_text(int count, const index_t* numbers, std::string_view separator);
/// As "3", or "(3, 4)".
std::string index_text(int rank, const index_t* index);

}  // namespace heddle::detail
