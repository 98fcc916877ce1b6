#include "core/base/interrupt.hpp"

#include <atomic>
#include <chrono>

namespace heddle::detail {
namespace {

constinit std::atomic<std::int32_t (*)()> installed{nullptr};

}  // namespace

void set_interrupt_check(std::int32_t (*check)()) noexcept { installed = check; }

bool can_be_interrupted() noexcept { return installed != nullptr; }

bool interrupt_requested() {
  const auto check = installed.load();
  if (check == nullptr) return false;
  thread_local std::chrono::steady_clock::time_point next;
  const auto now = std::chrono::steady_clock::now();
  if (now < next) return false;
  next = now + std::chrono::milliseconds{50};
  return check() != 0;
}

error interruption(source_location where) {
  return {errc::interrupted, "the call was interrupted", "Its queue can still be used.", {.where = where}};
}

}  // namespace heddle::detail
