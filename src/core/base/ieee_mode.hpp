// A thread's floating-point mode isn't Heddle's to rely on: a library linked with -ffast-math turns on
// flush-to-zero as it loads, and on that thread alone.
#pragma once

#include <cstdint>

namespace heddle::detail {

/// While it lives, this thread keeps subnormal numbers and rounds to nearest, as a GPU does. Traps that the
/// program has asked for stay on.
class ieee_mode {
 public:
  ieee_mode() noexcept : unusual_{read() & unusual_bits} {
    if (unusual_ != 0) [[unlikely]] {
      write(read() & ~unusual_bits);
    }
  }
  ieee_mode(const ieee_mode&) = delete;
  ieee_mode& operator=(const ieee_mode&) = delete;
  ~ieee_mode() {
    if (unusual_ != 0) [[unlikely]] {
      write(read() | unusual_);
    }
  }

 private:
#if defined(__x86_64__)
  using word = std::uint32_t;
  static constexpr word unusual_bits = 0xe040;  // MXCSR: flush to zero, rounding, denormals are zero.
  static word read() noexcept { return __builtin_ia32_stmxcsr(); }
  static void write(word mode) noexcept { asm volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }
#elif defined(__aarch64__)
  using word = std::uint64_t;
  static constexpr word unusual_bits = 0x1c80001;  // FPCR: FZ, RMode, FZ16, FIZ.
  static word read() noexcept {
    word mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(word mode) noexcept { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  using word = unsigned;
  static constexpr word unusual_bits = 0;
  static word read() noexcept { return 0; }
  static void write(word /*mode*/) noexcept {}
#endif

  word unusual_;
};

}  // namespace heddle::detail
