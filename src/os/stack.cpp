// Frames that are off the thread's own stack: a signal handler's, and those that AddressSanitizer moves.
#include <sys/mman.h>

#include <cerrno>
#include <csignal>

#include "os/faults.hpp"

// `makecontext` would do this portably, but the unwinder stops there, and a report needs the frames beyond.
#if defined(__x86_64__) || defined(__aarch64__)
extern "C" void heddle_call_on_stack(void* argument, void (*function)(void*), void* top);

asm(R"(
  .pushsection .text
  .p2align 4
  .globl heddle_call_on_stack
  .hidden heddle_call_on_stack
  .type heddle_call_on_stack, %function
heddle_call_on_stack:
  .cfi_startproc
)"
#ifdef __x86_64__
    R"(
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
)"
#else
    R"(
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
)"
#endif
    R"(
  ret
  .cfi_endproc
  .size heddle_call_on_stack, . - heddle_call_on_stack
  .popsection
)");
#else
static void heddle_call_on_stack(void* argument, void (*function)(void*), void* /*top*/) {
  function(argument);
}
#endif

// These are null unless the program has AddressSanitizer, whatever the library was built with.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void* __asan_get_current_fake_stack();
extern "C" [[gnu::weak]] void* __asan_addr_is_in_fake_stack(void*, void*, void**, void**);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace heddle::os {

std::uintptr_t stack_place_of_moved(const void* address) {
  if (__asan_get_current_fake_stack == nullptr) return 0;
  return reinterpret_cast<std::uintptr_t>(__asan_addr_is_in_fake_stack(
      __asan_get_current_fake_stack(), const_cast<void*>(address), nullptr, nullptr));
}

void call_on_spare_stack(void (*function)(void*), void* argument) {
  constexpr std::size_t spare_stack_size = std::size_t{256} << 10U;
  const int saved = errno;
  void* stack =
      mmap(nullptr, spare_stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  errno = saved;
  if (stack == MAP_FAILED) return function(argument);
  // The system would think the signal stack free, and put another signal's frame over this one's.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  heddle_call_on_stack(argument, function, static_cast<std::byte*>(stack) + spare_stack_size);
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  munmap(stack, spare_stack_size);
}

}  // namespace heddle::os
