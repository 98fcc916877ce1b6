// Keeping both rows when compiled code swaps two.
//
// NumPy's `shuffle` runs `x[i], x[j] = x[j], x[i]` on anything but its own arrays. Rows are views, so the
// first assignment would destroy what the second needs. Here that row becomes a copy just before. Only
// compiled code can take two rows and assign one within a single instruction of Python, so Python's own code
// keeps its views.
#pragma once

#include <cstdint>
#include <utility>

#include "values.hpp"

namespace heddle::python {

/// A part of each tensor's object, which Python fills with zeros. It links a tensor and its latest row.
class row_link {
 public:
  /// This is the new object for `whole[index]`, and has that handle.
  void take(row_link& whole, std::int64_t index, heddle_tensor& handle) {
    if (whole.row_ != nullptr) whole.row_->whole_ = nullptr;
    whole.row_ = this;
    whole_ = &whole;
    index_ = index;
    handle_ = &handle;
    taken_by_ = running_instruction();
  }

  /// For `this[index] = value`.
  void prepare_to_assign(std::int64_t index, const row_link& value) const {
    if (row_ == nullptr || row_ == &value || row_->index_ != index || value.taken_by_.frame == nullptr)
      return;
    if (row_->taken_by_ != value.taken_by_ || running_instruction() != value.taken_by_) return;
    heddle_tensor& handle = *row_->handle_;
    heddle_tensor copy = nullptr;
    finish(briefly(heddle_tensor_astype, handle, info_of(handle).dtype, &copy));
    briefly(heddle_tensor_release, std::exchange(handle, copy));
  }

  void unlink() const {
    if (row_ != nullptr) row_->whole_ = nullptr;
    if (whole_ != nullptr) whole_->row_ = nullptr;
  }

 private:
  /// All zeros if no Python code is running.
  struct instruction {
    const PyFrameObject* frame;
    const PyObject* code;  ///< Since another function's frame may come to lie at the same address.
    int offset;
    bool operator==(const instruction&) const = default;
  };

  static instruction running_instruction() {
    PyFrameObject* const frame = PyEval_GetFrame();
    if (frame == nullptr) return {};
    const nb::object code = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
    return {frame, code.ptr(), PyFrame_GetLasti(frame)};
  }

  row_link* row_;
  row_link* whole_;
  std::int64_t index_;
  heddle_tensor* handle_;
  instruction taken_by_;
};

}  // namespace heddle::python
