// Adding into the elements that tensors of indices pick. Every device gives the same bits.
#pragma once

#include <initializer_list>
#include <span>

#include "heddle/config.hpp"
#include "heddle/tensor/rearrange.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::tensors {

/// `x[at] += value`, where an element that is picked several times gets all its values, as in `numpy.add.at`.
/// The value's type must be of the target's kind, or a lower one.
/// Floats are added in fixed point, in two passes over the values, and each sum is rounded once. Infinities
/// and NaNs come out as they would from plain addition.
HEDDLE_API void add_at(const tensor& x, std::span<const subscript> at, const operand& value);
inline void add_at(const tensor& x, std::initializer_list<subscript> at, const operand& value) {
  add_at(x, std::span{at}, value);
}

/// How often each integer from zero up occurs in a vector, as int64s, or the sum of its `weights`, as
/// float64s. It waits for the greatest, since the result has one more element than that, or `min_length`.
HEDDLE_API tensor bincount(const tensor& x, const tensor& weights = {}, index_t min_length = 0);

/// How many elements lie between each two neighbours of `edges`, as int64s, or the sum of their `weights`.
/// The edges are a vector that never falls. A bin has its lower edge, and the last has its upper one too.
/// With `evenly_spaced` the bins are found by arithmetic, which is quicker, and the edges must be
/// `linspace`'s.
HEDDLE_API tensor histogram(const tensor& x, const tensor& edges, const tensor& weights = {},
                            bool evenly_spaced = false);

}  // namespace heddle::tensors
