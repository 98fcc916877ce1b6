// heddle._core: the C interface, call for call. The package's Python files give it its public shape.
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <memory>

#include "values.hpp"

namespace heddle::python {
namespace {

std::atomic<borrowed*> given_back{nullptr};

/// What a signal's handler has raised inside a call, for that call to raise when it ends.
thread_local nb::python_error* from_handler = nullptr;
std::atomic<int> handlers_raised{0};

/// Python runs its handlers on the main thread alone, and Heddle's own threads are unknown to it.
std::int32_t run_signal_handlers() noexcept {
  if (from_handler != nullptr) return 1;
  if (syscall(SYS_gettid) != getpid() || PyGILState_GetThisThreadState() == nullptr) return 0;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() == 0) return 0;
  from_handler = new (std::nothrow) nb::python_error{};
  ++handlers_raised;
  return 1;
}

}  // namespace

void throw_error(const nb::object& error) {
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error{};
}

void fail(heddle_status status, const std::string& message) {
  // A message may quote a damaged file, or a path that is no UTF-8.
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  throw_error(nb::module_::import_("heddle._errors").attr("error")(heddle_status_name(status), text));
}

void sleep_for_ever() noexcept {
  for (;;) pause();
}

void resume(PyThreadState* thread) noexcept {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    sleep_for_ever();
  }
}

void give_back(void* memory) noexcept {
  auto* const added = static_cast<borrowed*>(memory);
  added->next = given_back.load();
  while (!given_back.compare_exchange_weak(added->next, added)) {
  }
}

void run_deleters() noexcept {
  if (given_back.load(std::memory_order_relaxed) == nullptr) return;
  const nb::error_scope pending_exception;
  for (borrowed* next = given_back.exchange(nullptr); next != nullptr;) {
    const std::unique_ptr<borrowed> memory{std::exchange(next, next->next)};
    memory->deleter(memory->state);
  }
}

void finish(heddle_status status) {
  if (handlers_raised.load(std::memory_order_relaxed) > 0 && from_handler != nullptr) {
    --handlers_raised;
    heddle_get_last_error();
    const std::unique_ptr<nb::python_error> raised{std::exchange(from_handler, nullptr)};
    throw std::move(*raised);
  }
  if (status == HEDDLE_STATUS_OK) return run_deleters();
  const std::string message = heddle_last_error_message();
  heddle_get_last_error();
  run_deleters();
  fail(status, message);
}

void refuse(nb::handle given, const char* expected) {
  fail(HEDDLE_STATUS_TYPE_MISMATCH,
       std::string{"expected "} + expected + ", not " + nb::inst_name(given).c_str());
}

std::int64_t integer_of(nb::handle object) {
  if (PyIndex_Check(object.ptr()) == 0) refuse(object, "an integer");
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow != 0) fail(HEDDLE_STATUS_OVERFLOW, "an integer is too large for 64 bits");
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error{};
  return value;
}

double real_of(nb::handle object) {
  if (PyNumber_Check(object.ptr()) == 0) refuse(object, "a number");
  if (PyComplex_Check(object.ptr())) refuse(object, "a real number");
  const double value = PyFloat_AsDouble(object.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error{};
  return value;
}

const char* text_of(nb::handle object) {
  Py_ssize_t size = 0;
  const char* text = nullptr;
  if (nb::isinstance<nb::bytes>(object)) {
    text = PyBytes_AsString(object.ptr());
    size = PyBytes_Size(object.ptr());
  } else {
    if (!nb::isinstance<nb::str>(object)) refuse(object, "a str");
    text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    if (text == nullptr) throw nb::python_error{};
  }
  if (std::memchr(text, 0, size) != nullptr) {
    fail(HEDDLE_STATUS_INVALID_ARGUMENT, "a text holds a null character");
  }
  return text;
}

std::optional<heddle_number> plain_number(nb::handle object) {
  PyObject* const given = object.ptr();
  if (PyFloat_CheckExact(given)) return heddle_number{HEDDLE_DTYPE_FLOAT64, 0, PyFloat_AS_DOUBLE(given)};
  if (PyBool_Check(given)) return heddle_number{HEDDLE_DTYPE_BOOL, given == Py_True ? 1 : 0, 0};
  if (PyComplex_CheckExact(given)) {
    return heddle_number{HEDDLE_DTYPE_COMPLEX128, std::bit_cast<std::int64_t>(PyComplex_ImagAsDouble(given)),
                         PyComplex_RealAsDouble(given)};
  }
  if (!PyLong_CheckExact(given)) return {};
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(given, &overflow);
  if (overflow == 0) return heddle_number{HEDDLE_DTYPE_INT64, value, 0};
  const auto bits = static_cast<std::int64_t>(PyLong_AsUnsignedLongLong(given));
  if (PyErr_Occurred() == nullptr) return heddle_number{HEDDLE_DTYPE_UINT64, bits, 0};
  PyErr_Clear();
  return {};
}

heddle_number number_of(nb::handle object) {
  const std::optional<heddle_number> number = plain_number(object);
  if (!number) refuse(object, "a number");
  return *number;
}

dims::dims(nb::handle object, bool are_axes) {
  if (are_axes && object.is_none()) return;
  // An array has `__index__` whatever its rank, but only one with an axis has a length.
  if (PyObject_Length(object.ptr()) >= 0) {
    for (const nb::handle each : object) values.push_back(integer_of(each));
  } else {
    PyErr_Clear();
    values.push_back(integer_of(object));
  }
  count = static_cast<std::int32_t>(values.size());
}

nb::object to_python(const heddle_number& number) {
  switch (number.dtype) {
    case HEDDLE_DTYPE_BOOL:
      return nb::bool_{number.integer != 0};
    case HEDDLE_DTYPE_UINT64:
      return nb::int_{static_cast<std::uint64_t>(number.integer)};
    case HEDDLE_DTYPE_FLOAT64:
      return nb::float_{number.real};
    case HEDDLE_DTYPE_COMPLEX128:
      return nb::handle{&PyComplex_Type}(number.real, std::bit_cast<double>(number.integer));
    default:
      return nb::int_{number.integer};
  }
}

nb::tuple tuple_of(const std::int64_t* values, std::int32_t count) {
  nb::list all;
  for (std::int32_t i = 0; i < count; ++i) all.append(values[i]);
  return nb::tuple{all};
}

}  // namespace heddle::python

NB_MODULE(_core, module) {
  namespace python = heddle::python;
  // Daemon threads, and the type that `set_tensor_type` keeps, outlive the interpreter on purpose.
  nanobind::set_leak_warnings(false);

  constexpr std::pair<const char*, std::int32_t> enumerators[]{
#include "enumerators.inc"
  };
  nanobind::dict by_name;
  for (const auto& [name, value] : enumerators) by_name[name] = value;
  module.attr("enumerators") = by_name;
  module.attr("max_rank") = HEDDLE_TENSOR_MAX_RANK;
  module.attr("version") = heddle_version();

  heddle_set_interrupt_check(python::run_signal_handlers);
  python::define_runtime(module);
  python::define_kernels(module);
  python::define_tensor_type(module);
  python::define_tensors(module);
  python::define_dlpack(module);
}
