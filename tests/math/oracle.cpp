#include "oracle.hpp"

#include <mpfr.h>

#include <algorithm>
#include <map>

#include "math_cases.hpp"

namespace {

class precise {
 public:
  explicit precise(double value = 0) {
    mpfr_init2(number_, 80);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  precise(const precise&) = delete;
  precise& operator=(const precise&) = delete;
  ~precise() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

 private:
  mpfr_t number_;
};

/// MPFR's own gives -0 a positive result, which IEEE 754 doesn't.
int mpfr_rsqrt(mpfr_ptr to, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_zero_p(x) ? mpfr_ui_div(to, 1, x, rounding) : mpfr_rec_sqrt(to, x, rounding);
}

constexpr auto mpfr_fmin = mpfr_min;
constexpr auto mpfr_fmax = mpfr_max;

using true_function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr);

true_function true_function_named(std::string_view name) {
#define ROW(function, count, header)                                           \
  {#function, [](mpfr_ptr to, mpfr_srcptr x, [[maybe_unused]] mpfr_srcptr y) { \
     return (mpfr_##function)(to, ARGUMENTS_##count, MPFR_RNDN);               \
   }},
  static const std::map<std::string_view, true_function> all{HEDDLE_DETAIL_PORTABLE_FUNCTIONS(ROW)};
#undef ROW
  return all.at(name);
}

}  // namespace

template <class T>
double error_in_ulp(std::string_view function, T x, T y, T result) {
  using limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  precise truth;
  true_function_named(function)(truth.get(), precise{x}.get(), precise{y}.get());
  if (mpfr_nan_p(truth.get())) return heddle::detail::same_bits(result, limits::quiet_NaN()) ? 0 : wrong;
  if (std::isnan(result) || std::signbit(result) != (mpfr_signbit(truth.get()) != 0)) return wrong;
  if (mpfr_zero_p(truth.get())) return result == 0 ? 0 : wrong;
  if (mpfr_inf_p(truth.get()) || mpfr_get_exp(truth.get()) > limits::max_exponent)
    return std::isinf(result) ? 0 : wrong;

  // An infinity stands for the number after the largest.
  precise miss{result};
  if (std::isinf(result)) mpfr_set_si_2exp(miss.get(), result > 0 ? 1 : -1, limits::max_exponent, MPFR_RNDN);
  mpfr_sub(miss.get(), miss.get(), truth.get(), MPFR_RNDN);
  const long exponent = std::max<long>(mpfr_get_exp(truth.get()), limits::min_exponent);
  mpfr_mul_2si(miss.get(), miss.get(), limits::digits - exponent, MPFR_RNDN);
  return std::fabs(mpfr_get_d(miss.get(), MPFR_RNDN));
}

template double error_in_ulp(std::string_view, float, float, float);
template double error_in_ulp(std::string_view, double, double, double);

double allowed_error(std::string_view function) {
  constexpr std::string_view closest[] = {"exp", "log", "pow", "sin", "cos"};
  return std::ranges::count(closest, function) > 0 ? 1.5 : 2.5;
}
