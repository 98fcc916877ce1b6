// The base of heddle.Tensor. Its operators are type slots, since an element-wise step only joins an
// expression, and must cost little more than an addition of two floats.
#include <array>
#include <new>

#include "row_swaps.hpp"
#include "subscript.hpp"
#include "values.hpp"

namespace heddle::python {
namespace {

struct tensor_object {
  PyObject base;
  heddle_tensor handle;
  row_link link;
  bool is_value;
};

PyTypeObject* tensor_type = nullptr;

tensor_object& fields_of(PyObject* object) { return *reinterpret_cast<tensor_object*>(object); }
row_link& link_of(PyObject* object) { return fields_of(object).link; }

heddle_tensor& handle_of(PyObject* object) {
  tensor_object& own = fields_of(object);
  // A graph keeps to this memory, so from now on it must see each `+=`.
  if (own.is_value && open_recordings > 0) own.is_value = false;
  return own.handle;
}

nb::object as_value(nb::object made) {
  if (is_tensor(made)) fields_of(made.ptr()).is_value = true;
  return made;
}

bool is_scalar(PyObject* object) {
  return is_tensor(object) && fields_of(object).is_value && open_recordings == 0 &&
         info_of(handle_of(object)).rank == 0;
}

/// A slot's body: its result, or null with Python's exception set.
template <class Body>
PyObject* slot(Body body) {
  try {
    return body().release().ptr();
  } catch (nb::python_error& failure) {
    failure.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  }
  return nullptr;
}

/// The operands of one step.
class operands {
 public:
  operands(PyObject* const* given, std::int32_t how_many) : count{how_many} {
    if (read(given)) return;
    nb::list all;
    for (std::int32_t i = 0; i < count; ++i) all.append(nb::handle{given[i]});
    converted_ = nb::handle{tensor_type}.attr("_operands")(all);
    valid = !converted_.is_none() && read(PySequence_Fast_ITEMS(converted_.ptr()));
  }

  std::array<heddle_operand, 3> values{};
  std::int32_t count;
  bool valid = true;

 private:
  bool read(PyObject* const* given) {
    bool has_tensor = false;
    for (std::int32_t i = 0; i < count; ++i) {
      if (is_tensor(given[i])) {
        values[i].tensor = handle_of(given[i]);
        has_tensor = true;
      } else if (const std::optional<heddle_number> number = plain_number(given[i])) {
        values[i].number = *number;
      } else {
        return false;
      }
    }
    return has_tensor;
  }

  nb::object converted_;
};

PyObject* apply(heddle_op op, PyObject* const* given, std::int32_t count) {
  return slot([&] {
    const operands all{given, count};
    if (!all.valid) return nb::borrow(Py_NotImplemented);
    heddle_tensor result = nullptr;
    finish(briefly(heddle_tensor_apply, op, all.values.data(), count, &result));
    return to_value(result);
  });
}

PyObject* apply_into(heddle_op op, PyObject* target, PyObject* other) {
  return slot([&] {
    // Python then tries the plain operator.
    if (is_scalar(target)) return nb::borrow(Py_NotImplemented);
    const operands all{std::array{target, other}.data(), 2};
    if (!all.valid) return nb::borrow(Py_NotImplemented);
    finish(briefly(heddle_tensor_apply_into, op, all.values.data(), 2, handle_of(target)));
    return nb::borrow(target);
  });
}

template <heddle_op Op>
PyObject* unary(PyObject* x) {
  return apply(Op, &x, 1);
}

template <heddle_op Op>
PyObject* binary(PyObject* a, PyObject* b) {
  return apply(Op, std::array{a, b}.data(), 2);
}

template <heddle_op Op>
PyObject* in_place(PyObject* a, PyObject* b) {
  return apply_into(Op, a, b);
}

/// A list or a tuple times an integer scalar is repeated, which Python does once this has declined.
PyObject* multiply(PyObject* a, PyObject* b) {
  const auto repeats = [](PyObject* items, PyObject* count) {
    if (!(PyList_Check(items) || PyTuple_Check(items)) || !is_scalar(count)) return false;
    const nb::object kind = nb::handle{count}.attr("dtype").attr("kind");
    return kind.equal(nb::str{"i"}) || kind.equal(nb::str{"u"});
  };
  return slot([&] {
    if (repeats(a, b) || repeats(b, a)) return nb::borrow(Py_NotImplemented);
    return nb::steal(binary<HEDDLE_OP_MULTIPLY>(a, b));
  });
}

template <binaryfunc Power>
PyObject* without_modulus(PyObject* a, PyObject* b, PyObject* modulus) {
  return modulus == Py_None ? Power(a, b) : Py_NewRef(Py_NotImplemented);
}

PyObject* compare(PyObject* a, PyObject* b, int how) {
  // In the order of Py_LT to Py_GE.
  constexpr std::array<heddle_op, 6> ops{HEDDLE_OP_LESS,      HEDDLE_OP_LESS_EQUAL, HEDDLE_OP_EQUAL,
                                         HEDDLE_OP_NOT_EQUAL, HEDDLE_OP_GREATER,    HEDDLE_OP_GREATER_EQUAL};
  return apply(ops[how], std::array{a, b}.data(), 2);
}

/// `apply(op, *operands)`.
PyObject* apply_function(PyObject* /*module*/, PyObject* const* given, Py_ssize_t count) {
  return slot([&] {
    if (count < 2 || count > 4) fail(HEDDLE_STATUS_TYPE_MISMATCH, "an operation has one to three operands");
    PyObject* result =
        apply(from_python<heddle_op>(given[0]), given + 1, static_cast<std::int32_t>(count - 1));
    if (result == nullptr) throw nb::python_error{};
    nb::object owned = nb::steal(result);
    if (result != Py_NotImplemented) return owned;
    std::string types;
    for (Py_ssize_t i = 1; i < count; ++i)
      types += (i > 1 ? ", " : "") + std::string{Py_TYPE(given[i])->tp_name};
    fail(HEDDLE_STATUS_TYPE_MISMATCH, "expected a heddle.Tensor, with numbers or arrays beside it, not (" +
                                          types + "). See heddle.asarray");
  });
}

PyObject* get_item(PyObject* x, PyObject* key) {
  return slot([&] {
    subscript at{x, key};
    at.read_scalars(handle_of(x));
    heddle_tensor result = nullptr;
    finish(briefly(heddle_tensor_index, handle_of(x), at.data(), at.size(), &result));
    nb::object picked = at.has(HEDDLE_SUBSCRIPT_KIND_ELLIPSIS) ? to_python(result) : to_value(result);
    if (!at.has_only_integers()) return picked;
    const heddle_tensor_info info = info_of(result);
    if (info.rank > 0) {
      if (PyLong_CheckExact(key))
        link_of(picked.ptr()).take(link_of(x), at.data()->start, handle_of(picked.ptr()));
      return picked;
    }
    // One element is a copy, as in NumPy. The copy waits to be fused, like any step.
    finish(briefly(heddle_tensor_astype, result, info.dtype, &result));
    return to_value(result);
  });
}

/// Assigns, or adds, through a subscript.
void update(decltype(&heddle_tensor_assign) function, nb::handle x, nb::handle key, nb::handle value) {
  heddle_tensor target = tensor_of(x);
  const subscript at{x, key};
  const bool is_sequence =
      PyList_Check(value.ptr()) || PyTuple_Check(value.ptr()) || PyRange_Check(value.ptr());
  // Only an assignment may cut its numbers to the target's type.
  const bool is_cut = is_sequence && function == heddle_tensor_assign;
  const nb::object given = is_cut ? x.attr("_elements")(value) : nb::borrow(value);
  const operands both{std::array{x.ptr(), given.ptr()}.data(), 2};
  if (!both.valid) refuse(value, "a tensor, an array or a number");
  call(function, target, at.data(), at.size(), &both.values[1]);
}

int set_item(PyObject* x, PyObject* key, PyObject* value) {
  const nb::object done = nb::steal(slot([&] {
    if (value == nullptr) fail(HEDDLE_STATUS_TYPE_MISMATCH, "a tensor's elements can't be deleted");
    if (PyLong_CheckExact(key) && is_tensor(value))
      link_of(x).prepare_to_assign(PyNumber_AsSsize_t(key, nullptr), link_of(value));
    update(heddle_tensor_assign, x, key, value);
    return nb::borrow(x);
  }));
  return done.is_valid() ? 0 : -1;
}

PyObject* evaluate(PyObject* x, PyObject* /*no arguments*/) {
  return slot([&] {
    call(heddle_tensor_evaluate, handle_of(x));
    return nb::borrow(x);
  });
}

void destroy(PyObject* object) {
  heddle_tensor handle = handle_of(object);
  link_of(object).unlink();
  PyTypeObject* const type = Py_TYPE(object);
  type->tp_free(object);
  Py_DECREF(type);
  briefly(heddle_tensor_release, handle);
  run_deleters();
}

template <class Function>
PyType_Slot entry(int which, Function* function) {
  return {which, reinterpret_cast<void*>(function)};
}

#define HEDDLE_OPERATOR(name, op) entry(Py_nb_##name, binary<op>), entry(Py_nb_inplace_##name, in_place<op>)

nb::object make_base() {
  static PyMethodDef methods[]{{"evaluate", evaluate, METH_NOARGS,
                                "evaluate($self, /)\n--\n\n"
                                "Adds the steps that wait to be fused to the queue now, and returns the "
                                "tensor. No result depends on it."},
                               {nullptr, nullptr, 0, nullptr}};
  PyType_Slot slots[]{entry(Py_tp_methods, methods),
                      HEDDLE_OPERATOR(add, HEDDLE_OP_ADD),
                      HEDDLE_OPERATOR(subtract, HEDDLE_OP_SUBTRACT),
                      entry(Py_nb_multiply, multiply),
                      entry(Py_nb_inplace_multiply, in_place<HEDDLE_OP_MULTIPLY>),
                      HEDDLE_OPERATOR(true_divide, HEDDLE_OP_DIVIDE),
                      HEDDLE_OPERATOR(floor_divide, HEDDLE_OP_FLOOR_DIVIDE),
                      HEDDLE_OPERATOR(remainder, HEDDLE_OP_REMAINDER),
                      HEDDLE_OPERATOR(and, HEDDLE_OP_BITWISE_AND),
                      HEDDLE_OPERATOR(or, HEDDLE_OP_BITWISE_OR),
                      HEDDLE_OPERATOR(xor, HEDDLE_OP_BITWISE_XOR),
                      HEDDLE_OPERATOR(lshift, HEDDLE_OP_BITWISE_LEFT_SHIFT),
                      HEDDLE_OPERATOR(rshift, HEDDLE_OP_BITWISE_RIGHT_SHIFT),
                      entry(Py_nb_power, without_modulus<binary<HEDDLE_OP_POW>>),
                      entry(Py_nb_inplace_power, without_modulus<in_place<HEDDLE_OP_POW>>),
                      entry(Py_nb_negative, unary<HEDDLE_OP_NEGATIVE>),
                      entry(Py_nb_positive, unary<HEDDLE_OP_POSITIVE>),
                      entry(Py_nb_absolute, unary<HEDDLE_OP_ABS>),
                      entry(Py_nb_invert, unary<HEDDLE_OP_BITWISE_INVERT>),
                      entry(Py_tp_richcompare, compare),
                      entry(Py_mp_subscript, get_item),
                      entry(Py_mp_ass_subscript, set_item),
                      entry(Py_tp_dealloc, destroy),
                      {0, nullptr}};
  PyType_Spec spec{"heddle._core.TensorBase", sizeof(tensor_object), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
  PyObject* const made = PyType_FromSpec(&spec);
  if (made == nullptr) throw nb::python_error{};
  return nb::steal(made);
}

}  // namespace

bool is_tensor(nb::handle object) { return Py_TYPE(object.ptr()) == tensor_type; }

heddle_tensor tensor_of(nb::handle object) {
  if (!is_tensor(object)) refuse(object, "a heddle.Tensor (see heddle.asarray)");
  return handle_of(object.ptr());
}

nb::object to_python(heddle_tensor tensor) {
  PyObject* const object = tensor_type->tp_alloc(tensor_type, 0);
  if (object == nullptr) {
    briefly(heddle_tensor_release, tensor);
    throw nb::python_error{};
  }
  handle_of(object) = tensor;
  return nb::steal(object);
}

nb::object to_value(heddle_tensor tensor) { return as_value(to_python(tensor)); }

void define_tensor_type(nb::module_& module) {
  module.attr("TensorBase") = make_base();
  define(module, "set_tensor_type",
         [](nb::type_object type) { tensor_type = reinterpret_cast<PyTypeObject*>(type.release().ptr()); });
  define(module, "is_tensor", is_tensor);
  define(module, "is_scalar", [](nb::handle x) { return is_scalar(x.ptr()); });
  define(module, "as_value", [](nb::handle x) { return as_value(nb::borrow(x)); });
  define(module, "add_at",
         [](nb::handle x, nb::handle key, nb::handle value) { update(heddle_tensor_add_at, x, key, value); });

  static PyMethodDef functions[]{
      {"apply", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(apply_function)), METH_FASTCALL,
       nullptr},
      {nullptr, nullptr, 0, nullptr}};
  if (PyModule_AddFunctions(module.ptr(), functions) != 0) throw nb::python_error{};
}

}  // namespace heddle::python
