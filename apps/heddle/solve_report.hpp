#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "solver/solve.hpp"

namespace command {

/// 64-bit FNV-1a of x's bytes. For an x in parts, give each the hash of those before it.
std::uint64_t solution_hash(std::span<const double> x, std::uint64_t so_far = 0xcbf29ce484222325);

struct problem_size {
  std::int64_t rows;
  std::int64_t nonzeros;
};

/// How the solve ended, as a sentence for the user.
std::string verdict(const solution& result);

/// The problem's size, and the headings of the table that `print_row` fills.
void print_heading(const std::string& matrix, problem_size size);
void print_row(const std::string& device, const solution& result, std::uint64_t hash);

/// `ranks` is zero unless the solve was distributed.
void print_json_row(const std::string& device, problem_size size, const solution& result, std::uint64_t hash,
                    int ranks = 0);

}  // namespace command
