// Calling the C interface: the GIL, failures, and memory that Heddle hands back.
//
// No thread may wait for one of Heddle's locks while it holds a GIL that another thread could want, since a
// capture holds its queue's lock while it runs Python.
#pragma once

#include <heddle/heddle.h>
#include <nanobind/nanobind.h>

#include <string>
#include <tuple>
#include <type_traits>

namespace heddle::python {

namespace nb = nanobind;

[[noreturn]] void throw_error(const nb::object& error);
/// Raises the heddle.Error that stands for `status`.
[[noreturn]] void fail(heddle_status status, const std::string& message);

/// Takes the GIL back. A daemon thread that comes back after the interpreter has ended stays in here.
void resume(PyThreadState* thread) noexcept;
/// What is left for a thread that the interpreter ends: unwinding it would touch objects without the GIL.
[[noreturn]] void sleep_for_ever() noexcept;

/// Memory of another library, whose deleter may need the GIL. Heddle lets go of it on any thread and under
/// its own locks, so `give_back` only lists it, and the next call to return runs `deleter`.
struct borrowed {
  void (*deleter)(void* state);
  void* state;
  borrowed* next = nullptr;
};
/// A heddle_deleter for a `borrowed` from `new`.
void give_back(void* memory) noexcept;
void run_deleters() noexcept;

/// Ends a call, raising its failure.
void finish(heddle_status status);

template <class... P>
using c_function = heddle_status (*)(P...);

template <class... P>
heddle_status without_gil(c_function<P...> function, std::type_identity_t<P>... arguments) {
  PyThreadState* const thread = PyEval_SaveThread();
  const heddle_status status = function(arguments...);
  python::resume(thread);
  return status;
}

/// For a step that is nearly always brief: it keeps the GIL if there is no other thread to use it.
template <class... P>
heddle_status briefly(c_function<P...> function, std::type_identity_t<P>... arguments) {
  const bool alone = PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Get())) == nullptr;
  return alone ? function(arguments...) : python::without_gil(function, arguments...);
}

template <class... P>
void call(c_function<P...> function, std::type_identity_t<P>... arguments) {
  python::finish(python::without_gil(function, arguments...));
}

template <std::size_t Position, class... P>
using parameter = std::tuple_element_t<Position, std::tuple<P...>>;

/// Calls a function whose last parameter is for its result.
template <class... P, class... A>
auto result_of(c_function<P...> function, A... arguments) {
  std::remove_pointer_t<parameter<sizeof...(A), P...>> result{};
  python::call(function, arguments..., &result);
  return result;
}

}  // namespace heddle::python
