// Has the compiler describe a function's parameters, as the `type_facts` that compiled_kernel.cpp reads.
R"text(
namespace heddle_facts {
using word = unsigned long long;

template <class T> struct described { static constexpr word size = sizeof(T), alignment = alignof(T), dtype = 0; };
template <> struct described<void> { static constexpr word size = 0, alignment = 1, dtype = 0; };
#define HEDDLE_NUMBER(T, code) \
  template <> struct described<T> { static constexpr word size = sizeof(T), alignment = alignof(T), dtype = code; };
#define HEDDLE_INTEGER(T) HEDDLE_NUMBER(T, ((T)-1 < 0 ? 2 : 6) + (sizeof(T) == 8 ? 3 : sizeof(T) / 2))
HEDDLE_NUMBER(bool, 1) HEDDLE_NUMBER(float, 11) HEDDLE_NUMBER(double, 12)
HEDDLE_INTEGER(char) HEDDLE_INTEGER(signed char) HEDDLE_INTEGER(unsigned char) HEDDLE_INTEGER(short)
HEDDLE_INTEGER(unsigned short) HEDDLE_INTEGER(int) HEDDLE_INTEGER(unsigned) HEDDLE_INTEGER(long)
HEDDLE_INTEGER(unsigned long) HEDDLE_INTEGER(long long) HEDDLE_INTEGER(unsigned long long)

struct facts { word size, alignment, dtype, is_pointer, is_const; };

template <class T, word Pointer = 0, word Const = 0>
struct of_value {
  static_assert(Pointer || __is_trivially_copyable(T), "a kernel's parameter must be trivially copyable");
  static constexpr facts value{described<T>::size, described<T>::alignment, described<T>::dtype, Pointer, Const};
};
template <class T> struct of : of_value<T> {};
template <class T> struct of<T*> : of_value<T, 1> {};
template <class T> struct of<volatile T*> : of_value<T, 1> {};
template <class T> struct of<const T*> : of_value<T, 1, 1> {};
template <class T> struct of<const volatile T*> : of_value<T, 1, 1> {};

template <class Function> struct signature;
template <class... P> struct signature<void (*)(P...) noexcept> : signature<void (*)(P...)> {};
template <class... P>
struct signature<void (*)(P...)> {
  struct table { word marker[2], count; facts each[sizeof...(P) + 1]; };
  static constexpr table value{{HEDDLE_MARKER}, sizeof...(P), {of<P>::value...}};
};
}  // namespace heddle_facts
)text"
