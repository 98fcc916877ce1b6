// `heddle::math`: the functions of <cmath> for float and double, with the same bits on every device.
//
// That holds with or without REPRODUCIBLE. An integer argument makes the result a double, as in <cmath>. A
// result that isn't a number is the standard's quiet NaN, except in the functions whose results IEEE 754
// fixes, such as `sqrt`, which are the device's own. Whole powers that the type holds are exact, and so are
// `log2`, `log10` and `cbrt` of such powers. `fmin` and `fmax` take -0 to be below 0.
//
// In a loop that doesn't vectorise, most take from half to twice the time of glibc's scalar functions, and
// `pow` up to five times.
#pragma once

#include "heddle/config.hpp"
#include "heddle/kernel/math.hpp"

#ifdef HEDDLE_DETAIL_FAST_MATH
#include <cmath>  // It tells the compiler of the C library's vector forms.
#endif
