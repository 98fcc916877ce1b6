// A pipeline over elements whose types are known only at run time.
#pragma once

#include <cstddef>
#include <span>

#include "heddle/kernel/element_types.hpp"
#include "heddle/pipeline.hpp"

namespace heddle::detail {

/// `types` has the type of each array, for an inspection, or is empty if their regions say enough.
void run_pipeline(const queue& q, std::span<const region> arrays, std::span<const tensors::dtype> types,
                  std::size_t inputs, void (*launch)(const void*, const pipeline_piece&), const void* self,
                  source_location where);

}  // namespace heddle::detail
