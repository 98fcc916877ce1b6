// What the C interface's handles stand for.
#pragma once

#include "capi/boundary.hpp"
#include "heddle/device.hpp"
#include "heddle/heddle.h"
#include "heddle/queue.hpp"
#include "heddle/tensor/tensor.hpp"

struct heddle_queue_s {
  heddle::queue value;
};

struct heddle_tensor_s {
  heddle::tensors::tensor value;
};

namespace heddle::capi {

/// The object behind a handle that holds it as `value`.
template <class Handle>
const auto& get(const Handle* handle, const char* name) {
  return capi::checked(handle, name).value;
}

/// A device's handle is the address of its state.
device get(heddle_device handle, const char* name);

inline tensors::dtype checked_dtype(heddle_dtype value, const char* name = "dtype") {
  return capi::checked_enum(value, tensors::dtype::float64, name);
}

}  // namespace heddle::capi
