// The header of a .npy file, as a function of bytes alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "heddle/error.hpp"
#include "heddle/tensor/types.hpp"

namespace heddle::detail::npy {

/// No header of a type that tensors have comes near this.
inline constexpr std::size_t longest_header = std::size_t{1} << 17U;

struct header {
  tensors::dtype type = tensors::dtype::none;
  tensors::dims shape{};
  bool fortran_order = false;
  bool swapped = false;    ///< The bytes of an element are in the opposite order to this machine's.
  std::size_t length = 0;  ///< Where the elements start.
};

/// Why a file is refused, in words that follow its name and a colon.
struct refusal {
  errc code;
  std::string reason;
};

/// `start` is the file's first `longest_header` bytes, or all that it has. Throws a `refusal`, unless the
/// header is sound and its elements fill the rest of the file exactly.
header parse_header(std::string_view start, std::uint64_t file_size);

/// The header of version 1.0 for elements in index order.
std::string format_header(tensors::dtype type, const tensors::dims& shape);

}  // namespace heddle::detail::npy
