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

inline bool is_dtype(heddle_dtype value) {
  const auto type = static_cast<tensors::dtype>(value);
  return static_cast<heddle_dtype>(type) == value && (type == tensors::dtype::none || size_of(type) != 0);
}

inline tensors::dtype checked_dtype(heddle_dtype value, const char* name = "dtype") {
  if (!is_dtype(value)) refuse_value(name, value);
  return static_cast<tensors::dtype>(value);
}

}  // namespace heddle::capi
