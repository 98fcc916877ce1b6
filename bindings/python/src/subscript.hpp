// Reading what stands between a tensor's brackets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "values.hpp"

namespace heddle::python {

/// The entries of `x[key]`.
class subscript {
 public:
  subscript(nb::handle x, nb::handle key) {
    if (!nb::isinstance<nb::tuple>(key)) {
      add(x, key);
      return;
    }
    for (const nb::handle each : key) add(x, each);
  }

  const heddle_subscript* data() const { return entries_.data(); }
  std::int32_t size() const { return static_cast<std::int32_t>(entries_.size()); }
  bool has(heddle_subscript_kind kind) const { return count(kind) > 0; }
  bool has_only_integers() const { return count(HEDDLE_SUBSCRIPT_KIND_INTEGER) == size(); }

  /// A tensor with no axes stands for NumPy's scalar, with which a row is a view. For that it must be read,
  /// which a capture forbids. One element needs no view, and so no wait.
  void read_scalars(heddle_tensor x) {
    const auto is_tensor_entry = [](const heddle_subscript& each) {
      return each.kind == HEDDLE_SUBSCRIPT_KIND_TENSOR;
    };
    if (!has(HEDDLE_SUBSCRIPT_KIND_TENSOR) || std::ranges::any_of(converted_, is_tensor)) return;
    int picks = 0;
    for (const heddle_subscript& each : entries_) {
      picks += is_tensor_entry(each) || each.kind == HEDDLE_SUBSCRIPT_KIND_INTEGER ? 1 : 0;
      if (!is_tensor_entry(each)) continue;
      const heddle_tensor_info info = info_of(each.tensor);
      if (info.rank > 0 || info.dtype == HEDDLE_DTYPE_BOOL) return;
    }
    if (picks == size() && picks == info_of(x).rank) return;
    for (heddle_subscript& each : entries_) {
      if (!is_tensor_entry(each)) continue;
      heddle_number value{};
      const heddle_status status = without_gil(heddle_tensor_item, each.tensor, &value);
      if (status == HEDDLE_STATUS_CAPTURING) return;
      finish(status);
      // Any other is left for the subscript to refuse.
      if (value.dtype == HEDDLE_DTYPE_INT64 || (value.dtype == HEDDLE_DTYPE_UINT64 && value.integer >= 0))
        each = {HEDDLE_SUBSCRIPT_KIND_INTEGER, value.integer, 0, 0, nullptr};
    }
  }

 private:
  std::ptrdiff_t count(heddle_subscript_kind kind) const {
    return std::ranges::count(entries_, kind, &heddle_subscript::kind);
  }

  void add(nb::handle x, nb::handle given) {
    heddle_subscript entry{};
    if (given.is_none()) {
      entry.kind = HEDDLE_SUBSCRIPT_KIND_NEW_AXIS;
    } else if (given.is(nb::ellipsis{})) {
      entry.kind = HEDDLE_SUBSCRIPT_KIND_ELLIPSIS;
    } else if (PySlice_Check(given.ptr())) {
      entry.kind = HEDDLE_SUBSCRIPT_KIND_SLICE;
      if (PySlice_Unpack(given.ptr(), &entry.start, &entry.stop, &entry.step) != 0) refuse_slice();
    } else if (PyLong_CheckExact(given.ptr())) {
      entry.kind = HEDDLE_SUBSCRIPT_KIND_INTEGER;
      entry.start = PyNumber_AsSsize_t(given.ptr(), nullptr);  // Clamped, so that it stays out of bounds.
    } else if (is_tensor(given)) {
      entry.kind = HEDDLE_SUBSCRIPT_KIND_TENSOR;
      entry.tensor = tensor_of(given);
    } else {
      converted_.push_back(x.attr("_index")(given));
      return add(x, converted_.back());
    }
    entries_.push_back(entry);
  }

  [[noreturn]] static void refuse_slice() {
    const nb::python_error why;
    fail(why.matches(PyExc_TypeError) ? HEDDLE_STATUS_TYPE_MISMATCH : HEDDLE_STATUS_INVALID_ARGUMENT,
         nb::str{why.value()}.c_str());
  }

  std::vector<heddle_subscript> entries_;
  std::vector<nb::object> converted_;
};

}  // namespace heddle::python
