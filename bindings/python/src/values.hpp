// Python objects as the C interface's arguments, and its results as Python objects.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "calls.hpp"

namespace heddle::python {

/// Raises a type error that says what was `expected`.
[[noreturn]] void refuse(nb::handle given, const char* expected);

/// How many bodies of graphs this thread is running.
inline thread_local int open_recordings = 0;

bool is_tensor(nb::handle object);
heddle_tensor tensor_of(nb::handle object);
inline heddle_tensor_info info_of(heddle_tensor x) {
  heddle_tensor_info info{};
  finish(briefly(heddle_tensor_get_info, x, &info));
  return info;
}
/// Anything with `__index__`.
std::int64_t integer_of(nb::handle object);
/// Nothing, unless this is exactly a bool, a float, a complex, or an int that 64 bits hold.
std::optional<heddle_number> plain_number(nb::handle object);
heddle_number number_of(nb::handle object);

/// A shape or axes: an integer or several.
struct dims {
  /// If they are axes, None stands for HEDDLE_ALL_AXES.
  explicit dims(nb::handle object, bool are_axes = false);

  std::vector<std::int64_t> values;
  std::int32_t count = HEDDLE_ALL_AXES;
};

inline std::string too_many_dimensions(int rank) {
  return "a tensor has at most " + std::to_string(HEDDLE_TENSOR_MAX_RANK) + " dimensions, not " +
         std::to_string(rank);
}

/// An object's memory, held by the buffer protocol.
struct buffer : Py_buffer {
  buffer(nb::handle object, int flags) : Py_buffer{} {
    if (PyObject_GetBuffer(object.ptr(), this, flags) != 0) throw nb::python_error{};
  }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer() { PyBuffer_Release(this); }
};

/// Every handle but a tensor's travels in a capsule, which the package's classes keep to themselves.
template <class Handle>
struct capsule_kind {
  const char* name = nullptr;
  c_function<Handle> release = nullptr;
};
template <class Handle>
inline constexpr capsule_kind<Handle> kind_of{};
template <>
inline constexpr capsule_kind<heddle_device> kind_of<heddle_device>{"heddle.Device", nullptr};
template <>
inline constexpr capsule_kind<heddle_queue> kind_of<heddle_queue>{"heddle.Queue", heddle_queue_release};
template <>
inline constexpr capsule_kind<heddle_event> kind_of<heddle_event>{"heddle.Event", heddle_event_release};
template <>
inline constexpr capsule_kind<heddle_graph> kind_of<heddle_graph>{"heddle.Graph", heddle_graph_release};
template <>
inline constexpr capsule_kind<heddle_loan> kind_of<heddle_loan>{"heddle.Loan", heddle_loan_release};
template <>
inline constexpr capsule_kind<heddle_kernel> kind_of<heddle_kernel>{"heddle.Kernel", heddle_kernel_release};

template <class T>
concept in_capsule = kind_of<T>.name != nullptr;

double real_of(nb::handle object);
/// A str as UTF-8, or bytes. It lasts as long as the object.
const char* text_of(nb::handle object);

template <class T>
T from_python(nb::handle object) {
  if constexpr (in_capsule<T>) {
    if (PyCapsule_IsValid(object.ptr(), kind_of<T>.name) == 0) python::refuse(object, kind_of<T>.name);
    return static_cast<T>(PyCapsule_GetPointer(object.ptr(), kind_of<T>.name));
  } else if constexpr (std::is_same_v<T, heddle_tensor>) {
    return python::tensor_of(object);
  } else if constexpr (std::is_same_v<T, const char*>) {
    return python::text_of(object);
  } else if constexpr (std::is_convertible_v<void*, T>) {
    return reinterpret_cast<void*>(python::integer_of(object));
  } else if constexpr (std::is_same_v<T, double>) {
    return python::real_of(object);
  } else {
    const std::int64_t value = python::integer_of(object);
    if (!std::in_range<T>(value))
      python::fail(HEDDLE_STATUS_OVERFLOW, std::to_string(value) + " is out of range");
    return static_cast<T>(value);
  }
}

// These take over the handles that they are given.
nb::object to_python(heddle_tensor tensor);
/// For a result that, if it has no dimensions, stands for NumPy's scalar. `+=` leaves such a tensor as it is,
/// and gives a new one, until a graph's body has used it.
nb::object to_value(heddle_tensor tensor);
template <in_capsule Handle>
nb::object to_python(Handle handle) {
  return nb::capsule{handle, kind_of<Handle>.name, [](void* ended) noexcept {
                       if (kind_of<Handle>.release == nullptr) return;
                       python::without_gil(kind_of<Handle>.release, static_cast<Handle>(ended));
                       python::run_deleters();
                     }};
}
nb::object to_python(const heddle_number& number);
inline nb::object to_python(const char* text) { return nb::str{text}; }
inline nb::object to_python(void* address) { return nb::int_{reinterpret_cast<std::uintptr_t>(address)}; }
inline nb::object to_python(std::int32_t value) { return nb::int_{value}; }
inline nb::object to_python(double value) { return nb::float_{value}; }
nb::tuple tuple_of(const std::int64_t* values, std::int32_t count);

/// For a function that counts things, and gives the first `capacity`.
template <class Source, class T>
std::vector<T> list_of(c_function<Source, std::size_t, T*, std::size_t*> function, Source source) {
  std::vector<T> all(result_of(function, source, 0, nullptr));
  result_of(function, source, all.size(), all.data());
  return all;
}

template <class Function, class R, class... P>
void define(nb::module_& module, const char* name, Function function, std::function<R(P...)>* /*signature*/) {
  module.def(name, function, (static_cast<void>(sizeof(P)), nb::arg().none())...);
}

/// Adds a function to the module. None gets through to it, to be taken or refused like any other object.
template <class Function>
void define(nb::module_& module, const char* name, Function function) {
  python::define(module, name, function, static_cast<decltype(std::function{function})*>(nullptr));
}

template <auto>
using any_object = nb::handle;

/// Offers a C function to Python, with an argument for each parameter.
template <class... P>
void define_action(nb::module_& module, const char* name, c_function<P...> function) {
  python::define(module, name, [function](any_object<sizeof(P)>... given) {
    python::call(function, python::from_python<P>(given)...);
  });
}

template <class... P, std::size_t... I>
void define_query(nb::module_& module, const char* name, c_function<P...> function,
                  std::index_sequence<I...>) {
  python::define(module, name, [function](any_object<I>... given) {
    return python::to_python(python::result_of(function, python::from_python<parameter<I, P...>>(given)...));
  });
}

/// The same, for a function whose last parameter is for its result.
template <class... P>
void define_query(nb::module_& module, const char* name, c_function<P...> function) {
  python::define_query(module, name, function, std::make_index_sequence<sizeof...(P) - 1>{});
}

// The parts of the module.
void define_tensor_type(nb::module_& module);
void define_tensors(nb::module_& module);
void define_dlpack(nb::module_& module);
void define_runtime(nb::module_& module);
void define_kernels(nb::module_& module);

}  // namespace heddle::python
