// Naming an NVIDIA card as NVIDIA's own tools do.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>

#include "backends/table.hpp"

namespace heddle::detail::gpu {

/// As nvidia-smi prints it.
inline void write_uuid(const cudaUUID_t& uuid, char* text) {
  text += std::snprintf(text, 4, "GPU");
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text +=
        std::snprintf(text, 4, "%s%02x", starts_group ? "-" : "", static_cast<unsigned char>(uuid.bytes[i]));
  }
}

inline void identify(const cudaDeviceProp& card, device_properties& described) {
  std::snprintf(described.architecture, sizeof described.architecture, "sm_%d%d", card.major, card.minor);
  write_uuid(card.uuid, described.uuid);
}

/// With no driver at all, the runtime's own text says that the driver is too old.
inline const char* explain(cudaError_t status) {
  int driver = 0;
  const bool absent =
      status == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0;
  return absent ? "no NVIDIA driver is installed" : cudaGetErrorString(status);
}

}  // namespace heddle::detail::gpu
