// The launch of a translated function: finding the version that serves, and passing it its values.
#include <array>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "kernels.hpp"

namespace heddle::python {
namespace {

using nb::handle;

/// What a translation depends on: a value's class, or a tensor's type and rank.
std::uintptr_t sort_of(handle value) {
  if (!is_tensor(value)) return reinterpret_cast<std::uintptr_t>(Py_TYPE(value.ptr()));
  heddle_tensor_info info{};
  finish(briefly(heddle_tensor_get_info, tensor_of(value), &info));
  return static_cast<std::uintptr_t>(info.dtype) << 4U | static_cast<std::uintptr_t>(info.rank);
}

nb::bytes signature_of(const nb::tuple& values) {
  std::vector<std::uintptr_t> sorts;
  sorts.reserve(values.size());
  for (const handle each : values) sorts.push_back(sort_of(each));
  return nb::bytes{sorts.data(), sorts.size() * sizeof(std::uintptr_t)};
}

/// Of a tuple that the package has made.
handle item(handle tuple, Py_ssize_t position) { return PyTuple_GET_ITEM(tuple.ptr(), position); }
std::size_t count_at(handle tuple, Py_ssize_t position) {
  return PyLong_AsSize_t(item(tuple, position).ptr());
}

/// The fields of the package's `Reader`.
struct reader {
  explicit reader(handle fields)
      : signature{item(fields, 0)},
        steps{item(fields, 1)},
        pinned{item(fields, 2)},
        passed{item(fields, 3)} {}

  /// Adds what the steps give to the function and its arguments. Gives whether the translation serves for it
  /// all.
  bool read(std::vector<nb::object>& values) const {
    for (const handle step : nb::borrow<nb::tuple>(steps)) {
      nb::object found =
          nb::steal(PyObject_CallOneArg(item(step, 0).ptr(), values.at(count_at(step, 1)).ptr()));
      if (!found.is_valid()) {
        forgive_failed_step();
        return false;
      }
      if (sort_of(found) != count_at(step, 2)) return false;
      values.push_back(std::move(found));
    }
    for (const handle pin : nb::borrow<nb::tuple>(pinned)) {
      if (!values.at(count_at(pin, 0)).equal(item(pin, 1))) return false;
    }
    return true;
  }

  handle signature;
  handle steps;
  handle pinned;
  handle passed;

 private:
  /// A step that fails needs a new translation, which will say why.
  static void forgive_failed_step() {
    for (PyObject* kind : {PyExc_AttributeError, PyExc_LookupError, PyExc_TypeError, PyExc_ValueError}) {
      if (PyErr_ExceptionMatches(kind) != 0) return PyErr_Clear();
    }
    throw nb::python_error{};
  }
};

/// The numbers and tensors of a text, which have the types that it was translated for.
class plain_arguments {
 public:
  plain_arguments(const std::vector<nb::object>& found, const nb::tuple& passed) : numbers_(passed.size()) {
    values.reserve(passed.size());
    for (const handle entry : passed) {
      const handle each = found.at(count_at(entry, 0));
      if (is_tensor(each)) {
        values.push_back({HEDDLE_ARGUMENT_KIND_TENSOR, HEDDLE_DTYPE_NONE, tensor_of(each), 0});
        continue;
      }
      const auto type = static_cast<heddle_dtype>(count_at(entry, 1));
      room& own = numbers_[values.size()];
      values.push_back({HEDDLE_ARGUMENT_KIND_VALUE, type, own.data(), heddle_dtype_size(type)});
      if (PyFloat_Check(each.ptr())) {
        own[0] = PyFloat_AS_DOUBLE(each.ptr());
      } else if (PyLong_Check(each.ptr())) {
        const std::int64_t integer = integer_of(each);
        std::memcpy(own.data(), &integer, sizeof integer);
      } else if (PyComplex_Check(each.ptr())) {
        own = {PyComplex_RealAsDouble(each.ptr()), PyComplex_ImagAsDouble(each.ptr())};
      } else {
        std::memcpy(own.data(), buffer{each, PyBUF_SIMPLE}.buf, values.back().bytes);
      }
    }
  }

  std::vector<heddle_argument> values;

 private:
  using room = std::array<double, 2>;
  std::vector<room> numbers_;
};

struct queue_releaser {
  void operator()(heddle_queue queue) const { briefly(heddle_queue_release, queue); }
};
using own_queue = std::unique_ptr<std::remove_pointer_t<heddle_queue>, queue_releaser>;

/// That of the first tensor among the arguments, or else among those that the text takes.
own_queue first_queue(const nb::tuple& given, const nb::tuple& passed, const std::vector<nb::object>& found) {
  const auto queue_of = [](handle tensor) {
    heddle_queue queue = nullptr;
    finish(briefly(heddle_tensor_get_queue, tensor_of(tensor), &queue));
    return own_queue{queue};
  };
  for (const handle each : given) {
    if (is_tensor(each)) return queue_of(each);
  }
  for (const handle entry : passed) {
    if (const handle each = found.at(count_at(entry, 0)); is_tensor(each)) return queue_of(each);
  }
  return {};
}

/// `how` is the kind of launch, and `option` its reduction, scratch bytes or largest term.
nb::object launch(heddle_kernel text, heddle_queue on, std::string_view how, handle option,
                  const heddle_box& range, const std::vector<heddle_argument>& all) {
  if (how == "reduce") {
    return to_value(result_of(heddle_kernel_reduce, text, on, &range, from_python<heddle_reduction>(option),
                              HEDDLE_DTYPE_NONE, all.data(), all.size()));
  }
  if (how == "for_each") {
    call(heddle_kernel_launch_box, text, on, &range, all.data(), all.size());
  } else if (how == "scatter_sum") {
    call(heddle_kernel_scatter_sum, text, on, &range, real_of(option), all.data(), all.size());
  } else {
    call(heddle_kernel_launch_teams, text, on, &range, 0, from_python<std::size_t>(option), all.data(),
         all.size());
  }
  return nb::none();
}

/// Launches the first of the versions that serves, or gives NotImplemented. Each is a kernel, a reader and a
/// count of scratch bytes. `queue_for(device)` is asked where `device` isn't None, or there is no tensor.
nb::object run_translated(const nb::tuple& versions, const char* how, handle option, handle indices,
                          const nb::tuple& given, handle device, handle queue_for) {
  const heddle_box range = indices_of(indices);
  const nb::bytes signature = signature_of(given);
  std::vector<nb::object> found;
  for (const handle version : versions) {
    const reader wanted{item(version, 1)};
    if (!signature.equal(wanted.signature)) continue;
    found.clear();
    found.reserve(given.size() + nb::len(wanted.steps));
    for (const handle each : given) found.push_back(nb::borrow(each));
    if (!wanted.read(found)) continue;
    const auto passed = nb::borrow<nb::tuple>(wanted.passed);
    const own_queue first = device.is_none() ? first_queue(given, passed, found) : nullptr;
    const nb::object named = first ? nb::none() : queue_for(device);
    return launch(from_python<heddle_kernel>(item(version, 0)),
                  first ? first.get() : from_python<heddle_queue>(named), how,
                  option.is_none() ? item(version, 2) : option, range, plain_arguments{found, passed}.values);
  }
  return nb::borrow(Py_NotImplemented);
}

}  // namespace

void define_translated(nb::module_& module) {
  define(module, "sort_of", sort_of);
  define(module, "signature_of", signature_of);
  define(module, "run_translated", run_translated);
}

}  // namespace heddle::python
