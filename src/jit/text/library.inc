// What a loop's text may use, for the host's compiler, NVRTC and hipRTC alike. It includes nothing, since a
// machine that only runs programs may have no headers, and the standard's take a second to compile.
R"text(
#if defined(__HIPCC_RTC__)
#pragma clang force_cuda_host_device begin
#endif
#undef INFINITY
#undef NAN
#define INFINITY HEDDLE_BITS(float, 0x7f800000U)
#define NAN HEDDLE_BITS(float, 0x7fc00000U)
#undef M_PI
#define M_PI 3.14159265358979323846
#define HEDDLE_FUNCTION
#define HEDDLE_BITS(type, value) ::heddle::text::bit_cast<type>(value)
#ifdef HEDDLE_ON_GPU
#define HEDDLE_UNROLL _Pragma("unroll")
#define HEDDLE_MATHS(name) ::name
#else
#define HEDDLE_UNROLL
#define HEDDLE_MATHS(name) __builtin_##name
extern "C" int printf(const char* format, ...);
#endif

namespace heddle {
inline namespace types {
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using size_t = uint64_t;
using uintptr_t = uint64_t;
using ptrdiff_t = int64_t;
using index_t = int64_t;

struct float16 {
  float16() = default;
#if defined(__CUDACC_RTC__)
  template <class T, class = decltype(double(T()))>
  float16(T value) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(double(value))); }
  float16(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
#elif defined(__FLT16_MANT_DIG__)
  template <class T, class = decltype(double(T()))>
  float16(T value) : bits(__builtin_bit_cast(uint16_t, _Float16(value))) {}
  operator float() const { return __builtin_bit_cast(_Float16, bits); }
#endif
  template <class T> float16& operator+=(T other) { return *this = *this + other; }
  template <class T> float16& operator-=(T other) { return *this = *this - other; }
  template <class T> float16& operator*=(T other) { return *this = *this * other; }
  template <class T> float16& operator/=(T other) { return *this = *this / other; }

  uint16_t bits;
};
using half = float16;
}  // namespace types

namespace detail {
template <class T> struct same { using type = T; };
template <class T> constexpr bool is_real = T(0.5) != T(0);

// As in <cmath>, integers are computed as doubles.
float real_of(float);
float real_of(float16);
template <class T, class = decltype(T() / 2.0 < 1.0), class = decltype(double(T()))> double real_of(T);
template <class... T> using real = decltype((real_of(T()) + ...));
}  // namespace detail

// The user's text is in here too, so that its functions overload these and don't hide them.
namespace text {
template <class To, class From>
To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast needs types of one size");
  To to;
#ifdef __CUDACC_RTC__
  memcpy(&to, &from, sizeof to);
#else
  __builtin_memcpy(&to, &from, sizeof to);
#endif
  return to;
}

#define HEDDLE_CALL(name, ...)                                                     \
  if constexpr (sizeof(R) == 4) return HEDDLE_MATHS(name##f)(__VA_ARGS__);         \
  else return HEDDLE_MATHS(name)(__VA_ARGS__);
#define HEDDLE_UNARY(name)                                                         \
  template <class A, class R = detail::real<A>> R name(A a) { HEDDLE_CALL(name, R(a)) } \
  inline float name##f(float a) { return text::name(a); }
#define HEDDLE_BINARY(name)                                                        \
  template <class A, class B, class R = detail::real<A, B>>                        \
  R name(A a, B b) { HEDDLE_CALL(name, R(a), R(b)) }                               \
  inline float name##f(float a, float b) { return text::name(a, b); }

HEDDLE_UNARY(acos) HEDDLE_UNARY(acosh) HEDDLE_UNARY(asin) HEDDLE_UNARY(asinh) HEDDLE_UNARY(atan)
HEDDLE_UNARY(atanh) HEDDLE_UNARY(cbrt) HEDDLE_UNARY(ceil) HEDDLE_UNARY(cos) HEDDLE_UNARY(cosh)
HEDDLE_UNARY(erf) HEDDLE_UNARY(erfc) HEDDLE_UNARY(exp) HEDDLE_UNARY(exp2) HEDDLE_UNARY(expm1)
HEDDLE_UNARY(fabs) HEDDLE_UNARY(floor) HEDDLE_UNARY(lgamma) HEDDLE_UNARY(log) HEDDLE_UNARY(log10)
HEDDLE_UNARY(log1p) HEDDLE_UNARY(log2) HEDDLE_UNARY(nearbyint) HEDDLE_UNARY(rint) HEDDLE_UNARY(round)
HEDDLE_UNARY(sin) HEDDLE_UNARY(sinh) HEDDLE_UNARY(sqrt) HEDDLE_UNARY(tan) HEDDLE_UNARY(tanh)
HEDDLE_UNARY(tgamma) HEDDLE_UNARY(trunc)
HEDDLE_BINARY(atan2) HEDDLE_BINARY(copysign) HEDDLE_BINARY(fdim) HEDDLE_BINARY(fmax) HEDDLE_BINARY(fmin)
HEDDLE_BINARY(fmod) HEDDLE_BINARY(hypot) HEDDLE_BINARY(nextafter) HEDDLE_BINARY(pow) HEDDLE_BINARY(remainder)

template <class A, class B, class C, class R = detail::real<A, B, C>>
R fma(A a, B b, C c) { HEDDLE_CALL(fma, R(a), R(b), R(c)) }
inline float fmaf(float a, float b, float c) { return text::fma(a, b, c); }
template <class A, class R = detail::real<A>> R ldexp(A a, int power) { HEDDLE_CALL(ldexp, R(a), power) }
inline float ldexpf(float a, int power) { return text::ldexp(a, power); }
template <class A, class R = detail::real<A>> R rsqrt(A a) { return 1 / text::sqrt(a); }
inline float rsqrtf(float a) { return text::rsqrt(a); }

template <class A, class R = detail::real<A>> bool isnan(A a) { return R(a) != R(a); }
template <class A, class R = detail::real<A>> bool isinf(A a) { return text::fabs(a) == INFINITY; }
template <class A, class R = detail::real<A>> bool isfinite(A a) { return text::fabs(a) < INFINITY; }
template <class A, class R = detail::real<A>> bool signbit(A a) { return text::copysign(R(1), R(a)) < 0; }

template <class A, class = detail::real<A>>
auto abs(A a) {
  if constexpr (detail::is_real<decltype(+a)>) return text::fabs(a);
  else return a < 0 ? -a : +a;
}
template <class A, class B, class = detail::real<A, B>>
constexpr auto min(A a, B b) { return b < a ? +b : +a; }
template <class A, class B, class = detail::real<A, B>>
constexpr auto max(A a, B b) { return a < b ? +b : +a; }
template <class A, class B, class C, class = detail::real<A, B, C>>
constexpr auto clamp(A a, B low, C high) { return a < low ? +low : high < a ? +high : +a; }
}  // namespace text

namespace std {
using namespace types;
using namespace text;
}  // namespace std
}  // namespace heddle
namespace hd = heddle;
)text"
