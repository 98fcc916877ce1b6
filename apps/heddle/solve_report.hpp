#pragma once

#include <string>

#include "solver/linear_system.hpp"
#include "solver/solve.hpp"

namespace command {

/// 64-bit FNV-1a of x's bytes, as 16 hexadecimal digits.
std::string solution_hash(const solution& result);

/// How the solve ended, as a sentence for the user.
std::string verdict(const solution& result);

/// The problem's size, and the headings of the table that `print_row` fills.
void print_heading(const std::string& matrix, const linear_system& system);
void print_row(const std::string& device, const solution& result);

void print_json_row(const std::string& device, const linear_system& system, const solution& result);

}  // namespace command
