// Rust's `Complex`, with the steps of complex.rs, in a text that uses it.
template <class T>
struct rust_complex {
  static rust_complex from_polar(T norm, T arg) { return {norm * cos(arg), arg == 0 ? arg : norm * sin(arg)}; }
  rust_complex conj() const { return {re_, -im_}; }
  T norm() const { return hypot(re_, im_); }
  T norm_sqr() const { return re_ * re_ + im_ * im_; }
  T arg() const { return atan2(im_, re_); }

  friend bool operator==(rust_complex a, rust_complex b) { return a.re_ == b.re_ && a.im_ == b.im_; }
  friend rust_complex heddle_negate(rust_complex a) { return {-a.re_, -a.im_}; }
  friend rust_complex heddle_add(rust_complex a, rust_complex b) { return {a.re_ + b.re_, a.im_ + b.im_}; }
  friend rust_complex heddle_subtract(rust_complex a, rust_complex b) { return {a.re_ - b.re_, a.im_ - b.im_}; }
  friend rust_complex heddle_multiply(rust_complex a, rust_complex b) {
    return {a.re_ * b.re_ - a.im_ * b.im_, a.re_ * b.im_ + a.im_ * b.re_};
  }
  friend rust_complex heddle_divide(rust_complex a, rust_complex b) {
    if (fabs(b.re_) >= fabs(b.im_)) {
      const T ratio = b.im_ / b.re_;
      return heddle_divide(rust_complex{a.re_ + a.im_ * ratio, a.im_ - a.re_ * ratio}, b.re_ + b.im_ * ratio);
    }
    const T ratio = b.re_ / b.im_;
    return heddle_divide(rust_complex{a.re_ * ratio + a.im_, a.im_ * ratio - a.re_}, b.im_ + b.re_ * ratio);
  }
  friend rust_complex heddle_add(rust_complex a, T b) { return {a.re_ + b, a.im_}; }
  friend rust_complex heddle_subtract(rust_complex a, T b) { return {a.re_ - b, a.im_}; }
  friend rust_complex heddle_multiply(rust_complex a, T b) { return {a.re_ * b, a.im_ * b}; }
  friend rust_complex heddle_divide(rust_complex a, T b) { return {a.re_ / b, a.im_ / b}; }
  friend rust_complex heddle_add(T a, rust_complex b) { return heddle_add(b, a); }
  friend rust_complex heddle_subtract(T a, rust_complex b) { return heddle_add(heddle_negate(b), a); }
  friend rust_complex heddle_multiply(T a, rust_complex b) { return heddle_multiply(b, a); }
  friend rust_complex heddle_divide(T a, rust_complex b) { return heddle_divide(rust_complex{a, 0}, b); }

  T re_;
  T im_;
};

template <class T>
rust_complex<T> exp(rust_complex<T> z) {
  return rust_complex<T>::from_polar(exp(z.re_), z.im_);
}
template <class T>
rust_complex<T> log(rust_complex<T> z) {
  return {log(z.norm()), z.arg()};
}
template <class T>
rust_complex<T> sqrt(rust_complex<T> z) {
  const T larger = sqrt(z.norm() / 2 + fabs(z.re_) / 2);
  const T smaller = larger == 0 ? 0 : fabs(z.im_) / (2 * larger);
  return {z.re_ < 0 ? smaller : larger, copysign(z.re_ < 0 ? larger : smaller, z.im_)};
}
template <class T>
rust_complex<T> rust_power(rust_complex<T> z, int64_t count) {
  const rust_complex<T> one{1, 0};
  rust_complex<T> result = one;
  for (int64_t left = heddle_abs(count); left != 0; left /= 2, z = heddle_multiply(z, z)) {
    if (left % 2 != 0) result = heddle_multiply(result, z);
  }
  return count < 0 ? heddle_divide(one, result) : result;
}
template <class T>
hd::complex<T> rust_term(rust_complex<T> z) {
  return {z.re_, z.im_};
}
