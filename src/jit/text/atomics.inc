// The relaxed part of heddle::atomic_ref, and CUDA's names for it.
R"text(
namespace heddle {
namespace detail {
template <int Size> struct word_of;
template <> struct word_of<4> { using type = unsigned; };
template <> struct word_of<8> { using type = unsigned long long; };
}  // namespace detail

#ifdef __CUDACC_RTC__
#define HEDDLE_ATOMIC(gpu, builtin, at, value) ::gpu(at, value)
#else
#define HEDDLE_ATOMIC(gpu, builtin, at, value) __atomic_##builtin(at, value, __ATOMIC_RELAXED)
#endif

template <class T>
class atomic_ref {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics take 32- and 64-bit integers, float and double");
  using word = typename detail::word_of<sizeof(T)>::type;

 public:
  explicit atomic_ref(T& element) : at_(static_cast<word*>(static_cast<void*>(&element))) {}

  T load() const {
#ifdef __CUDACC_RTC__
    return HEDDLE_BITS(T, *static_cast<volatile word*>(at_));
#else
    return HEDDLE_BITS(T, __atomic_load_n(at_, __ATOMIC_RELAXED));
#endif
  }
  void store(T value) const { exchange(value); }
  T exchange(T value) const {
    return HEDDLE_BITS(T, HEDDLE_ATOMIC(atomicExch, exchange_n, at_, HEDDLE_BITS(word, value)));
  }
  bool compare_exchange_strong(T& expected, T desired) const {
    const word wanted = HEDDLE_BITS(word, expected);
#ifdef __CUDACC_RTC__
    const word found = ::atomicCAS(at_, wanted, HEDDLE_BITS(word, desired));
#else
    word found = wanted;
    __atomic_compare_exchange_n(at_, &found, HEDDLE_BITS(word, desired), false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
#endif
    expected = HEDDLE_BITS(T, found);
    return found == wanted;
  }
  bool compare_exchange_weak(T& expected, T desired) const { return compare_exchange_strong(expected, desired); }

  T fetch_add(T operand) const {
    if constexpr (detail::is_real<T>) {
#ifdef __CUDACC_RTC__
      return ::atomicAdd(reinterpret_cast<T*>(at_), operand);
#else
      T old = load();
      while (!compare_exchange_strong(old, old + operand)) {}
      return old;
#endif
    } else {
      return T(HEDDLE_ATOMIC(atomicAdd, fetch_add, at_, word(operand)));
    }
  }
  T fetch_sub(T operand) const { return fetch_add(detail::is_real<T> ? -operand : T(-word(operand))); }
  T fetch_min(T operand) const { return keep_extreme<false>(operand); }
  T fetch_max(T operand) const { return keep_extreme<true>(operand); }
  T fetch_and(T operand) const { return T(HEDDLE_ATOMIC(atomicAnd, fetch_and, at_, word(operand | 0))); }
  T fetch_or(T operand) const { return T(HEDDLE_ATOMIC(atomicOr, fetch_or, at_, word(operand | 0))); }
  T fetch_xor(T operand) const { return T(HEDDLE_ATOMIC(atomicXor, fetch_xor, at_, word(operand | 0))); }

  operator T() const { return load(); }
  T operator=(T value) const { return store(value), value; }
  T operator+=(T operand) const { return fetch_add(operand) + operand; }
  T operator-=(T operand) const { return fetch_sub(operand) - operand; }
  T operator&=(T operand) const { return fetch_and(operand) & operand; }
  T operator|=(T operand) const { return fetch_or(operand) | operand; }
  T operator^=(T operand) const { return fetch_xor(operand) ^ operand; }
  T operator++() const { return *this += 1; }
  T operator--() const { return *this -= 1; }
  T operator++(int) const { return fetch_add(1); }
  T operator--(int) const { return fetch_sub(1); }

 private:
  // NaN wins. Most candidates lose, and write nothing.
  template <bool Greatest>
  T keep_extreme(T operand) const {
    T old = load();
    while (old == old && !(Greatest ? operand <= old : old <= operand) &&
           !compare_exchange_strong(old, operand)) {}
    return old;
  }

  word* at_;
};

namespace text {
#define HEDDLE_CUDA_NAME(name, member) \
  template <class T> T name(T* at, typename detail::same<T>::type value) { return atomic_ref<T>(*at).member(value); }
HEDDLE_CUDA_NAME(atomicAdd, fetch_add) HEDDLE_CUDA_NAME(atomicSub, fetch_sub)
HEDDLE_CUDA_NAME(atomicMin, fetch_min) HEDDLE_CUDA_NAME(atomicMax, fetch_max)
HEDDLE_CUDA_NAME(atomicAnd, fetch_and) HEDDLE_CUDA_NAME(atomicOr, fetch_or)
HEDDLE_CUDA_NAME(atomicXor, fetch_xor) HEDDLE_CUDA_NAME(atomicExch, exchange)

template <class T>
T atomicCAS(T* at, typename detail::same<T>::type expected, typename detail::same<T>::type desired) {
  atomic_ref<T>(*at).compare_exchange_strong(expected, desired);
  return expected;
}
}  // namespace text
}  // namespace heddle
)text"
