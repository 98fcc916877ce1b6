// `heddle::math`: the functions of <cmath> for float and double, with the same bits on every device.
#pragma once

#include "heddle/config.hpp"
#include "heddle/kernel/math.hpp"

#ifdef HEDDLE_DETAIL_FAST_MATH
#include <cmath>  // It tells the compiler of the C library's vector forms.
#endif
