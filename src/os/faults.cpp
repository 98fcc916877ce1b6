// Catching invalid accesses, and finding the source line that made one.
#include <dlfcn.h>
#include <link.h>
#include <ucontext.h>
#include <unwind.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>

#include "os/faults.hpp"
#include "os/programs.hpp"
#include "support/formatted.hpp"

namespace heddle::os {
namespace {

bool (*our_handler)(const fault&) = nullptr;
struct sigaction earlier_segv{};
struct sigaction earlier_bus{};
/// A signal stack that a report fits in. AddressSanitizer's is this large, and it complains if we leave it.
std::size_t ample_stack = 0;

/// Nothing, if the signal was sent, or is a true bus error.
std::optional<fault> fault_of(int number, const siginfo_t& info, [[maybe_unused]] const ucontext_t& context) {
  fault found{static_cast<std::byte*>(info.si_addr), fault::action::unknown};
#ifdef __x86_64__
  const greg_t* registers = context.uc_mcontext.gregs;
  // An impossible address comes as SIGBUS if it is in rbp.
  if (info.si_code == SI_KERNEL) return fault{nullptr, fault::action::unknown, {registers, REG_RSP}};
  constexpr greg_t write_bit = 2;
  found.doing = (registers[REG_ERR] & write_bit) != 0 ? fault::action::write : fault::action::read;
#endif
  if (number != SIGSEGV || info.si_code <= 0) return std::nullopt;
  return found;
}

bool handle(const fault& access, const stack_t& signal_stack) {
  struct call {
    const fault& access;
    bool handled;
  } made{access, false};
  const auto run = +[](void* argument) {
    call& self = *static_cast<call*>(argument);
    self.handled = our_handler(self.access);
  };
  // Rust and .NET give their threads a few kilobytes for signals, and a report needs more.
  const bool cramped = signal_stack.ss_size > 0 && signal_stack.ss_size < ample_stack;
  cramped ? call_on_spare_stack(run, &made) : run(&made);
  return made.handled;
}

void on_signal(int number, siginfo_t* info, void* context) {
  const int saved = errno;
  const bool was_sent = info->si_code <= 0;
  const ucontext_t& interrupted = *static_cast<const ucontext_t*>(context);
  const std::optional<fault> access = fault_of(number, *info, interrupted);
  const bool handled = access && handle(*access, interrupted.uc_stack);
  errno = saved;
  if (handled) return;
  const struct sigaction& earlier_action = number == SIGSEGV ? earlier_segv : earlier_bus;
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
    sigaction(number, &earlier_action, nullptr);  // The access then faults again, and ends the process.
    if (was_sent) std::raise(number);
  } else if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(number, info, context);
  } else {
    earlier_action.sa_handler(number);
  }
}

const link_map* image_of(const void* code) {
  Dl_info ignored{};
  void* image = nullptr;
  return dladdr1(code, &ignored, &image, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(image) : nullptr;
}

}  // namespace

void intercept_faults(bool (*handler)(const fault&)) {
  our_handler = handler;
  ample_stack = 4 * static_cast<std::size_t>(SIGSTKSZ);
  // The first call of each system function runs the dynamic linker, which needs kilobytes of stack itself.
  call_on_spare_stack([](void*) {}, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;  // An earlier handler may be there to catch stack overflows.
  sigaction(SIGSEGV, &action, &earlier_segv);
  sigaction(SIGBUS, &action, &earlier_bus);
}

std::vector<std::uintptr_t> call_stack() {
  std::vector<std::uintptr_t> stack;
  const auto add = [](_Unwind_Context* frame, void* to) {
    auto& found = *static_cast<std::vector<std::uintptr_t>*>(to);
    int interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(frame, &interrupted);
    found.push_back(interrupted != 0 ? next : next - 1);  // A return address may belong to the next line.
    return found.size() < 32 ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add, &stack);
  return stack;
}

bool is_library_header(std::string_view file) {
  return file.starts_with("/usr/include/") || file.starts_with("/rustc/") ||
         file.find("/include/c++/") != std::string_view::npos ||
         file.find("include/heddle/") != std::string_view::npos;
}

code_place users_place(const std::vector<std::uintptr_t>& stack) {
  const link_map* own = image_of(reinterpret_cast<const void*>(&users_place));
  for (const std::uintptr_t instruction : stack) {
    const link_map* image = image_of(reinterpret_cast<const void*>(instruction));
    if (image == nullptr || image == own) continue;
    std::string binary = image->l_name;
    if (binary.starts_with("/lib") || binary.starts_with("/usr/lib") || binary.starts_with("linux-vdso"))
      continue;
    if (std::error_code ignored; binary.empty())
      binary = std::filesystem::read_symlink("/proc/self/exe", ignored);
    const std::uintptr_t offset = instruction - image->l_addr;
    // It prints a "file:line" for each function inlined at the offset, innermost first.
    std::istringstream lines{run_program({"addr2line", "-ie", binary, formatted("{:#x}", offset)}).output};
    bool has_lines = false;
    for (std::string text; std::getline(lines, text);) {
      if (text.starts_with("addr2line: ")) continue;
      const std::size_t colon = text.rfind(':');
      const auto line = static_cast<int>(std::strtol(text.c_str() + (colon + 1), nullptr, 10));
      if (line > 0 && !is_library_header(text)) return {text.substr(0, colon), line};
      has_lines |= line > 0;
    }
    if (!has_lines) return {formatted("{}+{:#x}", binary, offset), 0};
  }
  return {};
}

}  // namespace heddle::os
