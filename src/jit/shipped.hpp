// Kernels that a program saves on its build machine and takes along, so that it needs no compiler elsewhere.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "heddle/tools.hpp"

namespace heddle::detail::jit {

/// A target is a kind of processor or card, such as "avx2" or "sm_90".
struct shippable {
  /// All that decides what the code does, but for the source, the target and Heddle's release. It holds
  /// nothing that is only true of one machine, such as a compiler's version or a path.
  std::string settings;
  std::string_view source;
  /// The targets whose code runs here. The first is this machine's own.
  std::vector<std::string> suitable{};
  /// The targets to save code for. This machine's own is saved in any case.
  std::vector<std::string> saved{};
};

/// Whether HEDDLE_SAVE_KERNELS names a folder to save kernels in.
bool saves_kernels();

/// The shipped code if there is any, and otherwise `compile(target)`, which throws `errc::unsupported` for
/// want of a compiler. While kernels are being saved, it compiles and saves each target.
std::string shipped_or_compiled(const shippable& kernel,
                                const std::function<std::string(const std::string& target)>& compile);

/// Nothing where the program has no shipped kernels.
std::optional<tool_info> describe_shipped_kernels();

}  // namespace heddle::detail::jit
