// Catching invalid accesses and finding the lines that made them, for `sim`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::os {

struct fault {
  std::byte* address;
  enum class action : std::uint8_t { unknown, read, write } doing;
  /// x86-64 doesn't report an address that no page could have. `address` is then null, and these are the
  /// general registers, one of which probably holds it.
  std::span<const long long> registers{};
};
/// Shows `handler` each invalid access, on the thread that made it. If it returns true, the access is tried
/// again. If not, the fault goes to whoever handled them before. Call it once.
void intercept_faults(bool (*handler)(const fault&));

/// For a signal handler that is short of stack. `call_stack` sees through it. On processors other than x86-64
/// and AArch64, or with no memory to be had, the function runs on the present stack.
void call_on_spare_stack(void (*function)(void*), void* argument);

/// The instructions that this thread is in, innermost first.
std::vector<std::uintptr_t> call_stack();
struct code_place {
  std::string file;  ///< The source file, or if `line` is zero, the binary and the offset in it.
  int line = 0;
};
/// Whether a source file is Heddle's or the system's.
bool is_library_header(std::string_view file);
/// The innermost of these instructions that is neither Heddle's nor the system's. It is slow.
code_place users_place(const std::vector<std::uintptr_t>& stack);

/// If AddressSanitizer has moved a local variable of this thread to the address, about where its frame is on
/// the stack. Otherwise zero.
std::uintptr_t stack_place_of_moved(const void* address);

}  // namespace heddle::os
