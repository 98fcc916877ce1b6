// How far a result is from the true one, by MPFR.
#pragma once

#include <string_view>

/// In units of the last place of the true result. It is infinite for a wrong sign, even of a zero, and for a
/// NaN that isn't due or isn't the standard's quiet one.
template <class T>
double error_in_ulp(std::string_view function, T x, T y, T result);

/// What the manual promises.
double allowed_error(std::string_view function);
