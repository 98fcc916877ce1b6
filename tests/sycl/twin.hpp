// Both test files define a private type `stamp`, with different bodies.
#pragma once

#include "support.hpp"

/// Stores 1, from interop_test.cpp's `stamp`.
void stamp_from_other_file(const hd::queue& q, hd::view<int> target);
