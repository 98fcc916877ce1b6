// The operations that reductions and scans combine values with.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/kernel/op.hpp"

template <class T>
struct heddle::detail::limits : std::numeric_limits<T> {};
