// Rust's compound types and a few of its methods, at the start of every translated text.
struct rust_unit {};
template <class A, class B, class C = rust_unit, class D = rust_unit>
struct rust_tuple {
  A f0;
  B f1;
  C f2;
  D f3;
};

struct rust_index {
  rust_index(uint64_t index, source_location at = source_location::current()) : value{index}, where{at} {}
  uint64_t value;
  source_location where;
};

template <class T, int N>
struct rust_array {
  T& operator[](rust_index k) { return at[heddle_within(k.value, N, k.where)]; }
  const T& operator[](rust_index k) const { return at[heddle_within(k.value, N, k.where)]; }
  index_t size() const { return N; }
  T at[N];
};

template <class T, int N>
struct rust_vector {
  T& operator[](rust_index k) { return f0[k]; }
  const T& operator[](rust_index k) const { return f0[k]; }
  template <class F>
  static rust_vector of(const F& part) {
    rust_vector made;
    HEDDLE_UNROLL
    for (int k = 0; k < N; ++k) made.f0.at[k] = part(k);
    return made;
  }
  friend rust_vector heddle_add(rust_vector a, rust_vector b) {
    return of([&](int k) { return heddle_add(a[k], b[k]); });
  }
  friend rust_vector heddle_subtract(rust_vector a, rust_vector b) {
    return of([&](int k) { return heddle_subtract(a[k], b[k]); });
  }
  friend rust_vector heddle_multiply(rust_vector a, T b) {
    return of([&](int k) { return heddle_multiply(a[k], b); });
  }
  friend rust_vector heddle_divide(rust_vector a, T b) {
    return of([&](int k) { return heddle_divide(a[k], b); });
  }
  friend rust_vector heddle_negate(rust_vector a) {
    return of([&](int k) { return heddle_negate(a[k]); });
  }
  rust_vector cross(rust_vector b) const {
    return of([&](int k) {
      return heddle_subtract(heddle_multiply(f0[(k + 1) % 3], b[(k + 2) % 3]),
                             heddle_multiply(f0[(k + 2) % 3], b[(k + 1) % 3]));
    });
  }
  T dot(rust_vector b) const {
    T sum = heddle_multiply(f0[0], b[0]);
    HEDDLE_UNROLL
    for (int k = 1; k < N; ++k) sum = heddle_add(sum, heddle_multiply(f0[k], b[k]));
    return sum;
  }
  rust_array<T, N> f0;
};

template <class T, class From>
T rust_like(T /*model*/, From value) {
  return static_cast<T>(value);
}
inline bool rust_not(bool a) { return !a; }
template <class T>
T rust_not(T a) {
  return static_cast<T>(~a);
}
template <class T>
auto rust_bits(T a) {
  if constexpr (heddle_element::is_real<T>) {
    return bit_cast<detail::meta::conditional<sizeof(T) == 4, uint32_t, uint64_t>>(a);
  } else {
    return static_cast<uint64_t>(a) & ~uint64_t{0} >> (64 - 8 * sizeof(T));
  }
}
template <class T>
T rust_rotate(T a, uint32_t count) {
  return static_cast<T>(rust_bits(a) << heddle_shift_count(a, count) | rust_bits(a) >> heddle_shift_count(a, -count));
}
template <class T>
T rust_power(T a, int64_t count) {
  T result = 1;
  for (int64_t left = heddle_abs(count); left != 0; left /= 2, a = heddle_multiply(a, a)) {
    if (left % 2 != 0) result = heddle_multiply(result, a);
  }
  return count < 0 ? 1 / result : result;
}
template <class T>
T rust_signum(T a) {
  if constexpr (heddle_element::is_real<T>) {
    return a != a ? a : detail::libm::copysign(T{1}, a);
  } else {
    return heddle_sign(a);
  }
}
template <class T>
T rust_saturated(T wrapped, T from, bool falls, bool rises) {
  return (falls && wrapped > from) || (rises && wrapped < from) ? heddle_saturate(from, falls ? -1e30 : 1e30) : wrapped;
}
template <class T>
auto rust_unsigned(T a) {
  using detail::meta::conditional;
  using wide = conditional<sizeof(T) == 4, uint32_t, uint64_t>;
  return static_cast<conditional<sizeof(T) == 1, uint8_t, conditional<sizeof(T) == 2, uint16_t, wide>>>(a);
}
template <class T>
T rust_clamp(T a, T low, T high, bool /*checked*/) {
  return heddle_min(heddle_max(a, low), high);
}
template <class T>
T rust_above_zero(T remainder, T divisor) {
  return remainder < 0 ? heddle_add(remainder, heddle_abs(divisor)) : remainder;
}
template <class A, class B>
rust_tuple<A, B> rust_pair(A a, B b) {
  return {a, b};
}
// What a kernel returns, as a reduction takes it.
template <class T>
T rust_term(T value) {
  return value;
}
