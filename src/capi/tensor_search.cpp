// Searching and counting the elements of tensors.
#include <array>
#include <memory>

#include "capi/tensor_values.hpp"

namespace tensors = heddle::tensors;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

namespace {

tensors::tensor if_given(heddle_tensor weights) {
  return weights != nullptr ? weights->value : tensors::tensor{};
}

}  // namespace

heddle_status heddle_tensor_searchsorted(heddle_tensor sorted, heddle_tensor values, int32_t after_ties,
                                         heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::searchsorted(get(sorted, "sorted"), get(values, "values"),
                                 after_ties != 0 ? tensors::side::right : tensors::side::left);
  });
}

heddle_status heddle_tensor_isin(heddle_tensor x, heddle_tensor among, heddle_tensor* result) {
  return produce(result, "result", [&] { return tensors::isin(get(x, "x"), get(among, "among")); });
}

heddle_status heddle_tensor_unique(heddle_tensor x, heddle_tensor* indices, heddle_tensor* inverse_indices,
                                   heddle_tensor* counts, heddle_tensor* values) {
  const std::array slots{indices, inverse_indices, counts};
  std::array<std::unique_ptr<heddle_tensor_s>, 3> made;
  const heddle_status status = produce(values, "values", [&] {
    const tensors::unique_elements found =
        tensors::unique(get(x, "x"), {indices != nullptr, inverse_indices != nullptr, counts != nullptr});
    const std::array parts{&found.indices, &found.inverse_indices, &found.counts};
    for (size_t k = 0; k < parts.size(); ++k)
      made[k] = std::make_unique<heddle_tensor_s>(heddle_tensor_s{*parts[k]});
    return found.values;
  });
  for (size_t k = 0; k < slots.size(); ++k) {
    if (slots[k] != nullptr) *slots[k] = status == HEDDLE_STATUS_OK ? made[k].release() : nullptr;
  }
  return status;
}

heddle_status heddle_tensor_add_at(heddle_tensor x, const heddle_subscript* subscripts, int32_t count,
                                   const heddle_operand* value) {
  return guard([&] {
    tensors::add_at(get(x, "x"), checked_subscripts(subscripts, count), checked_operand(value, "value"));
  });
}

heddle_status heddle_tensor_bincount(heddle_tensor x, heddle_tensor weights, int64_t min_length,
                                     heddle_tensor* result) {
  return produce(result, "result",
                 [&] { return tensors::bincount(get(x, "x"), if_given(weights), min_length); });
}

heddle_status heddle_tensor_histogram(heddle_tensor x, heddle_tensor edges, heddle_tensor weights,
                                      int32_t evenly_spaced, heddle_tensor* result) {
  return produce(result, "result", [&] {
    return tensors::histogram(get(x, "x"), get(edges, "edges"), if_given(weights), evenly_spaced != 0);
  });
}
