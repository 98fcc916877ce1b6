// State that a later folder keeps for each device.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "core/device/device_state.hpp"

namespace heddle::detail {

/// The device's one `Part`, which is made from the device on first use and never destroyed.
template <class Part>
Part& part_of(device_state& device) {
  static constinit std::array<std::atomic<Part*>, device_state::most> parts{};
  std::atomic<Part*>& slot = parts[device.serial];
  Part* known = slot.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  auto made = std::make_unique<Part>(device);
  return slot.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

}  // namespace heddle::detail
