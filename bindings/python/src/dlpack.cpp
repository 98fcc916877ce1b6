// DLPack's capsules, legacy and versioned. heddle/_sharing.py settles devices, streams and copies.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <memory>

#include "values.hpp"

namespace heddle::python {
namespace {

using nb::handle;
using nb::dlpack::dltensor;
using nb::dlpack::dtype_code;

/// DLManagedTensor.
struct legacy {
  static constexpr const char* fresh = "dltensor";
  static constexpr const char* used = "used_dltensor";

  dltensor tensor;
  void* context = nullptr;
  void (*deleter)(legacy*) = nullptr;
};

/// DLManagedTensorVersioned.
struct versioned {
  static constexpr const char* fresh = "dltensor_versioned";
  static constexpr const char* used = "used_dltensor_versioned";
  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t is_copied = 2;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(versioned*) = nullptr;
  std::uint64_t flags = 0;
  dltensor tensor;
};

dtype_code code_of(heddle_dtype dtype) {
  switch (dtype) {
    case HEDDLE_DTYPE_BOOL:
      return dtype_code::Bool;
    case HEDDLE_DTYPE_BFLOAT16:
      return dtype_code::Bfloat;
    case HEDDLE_DTYPE_COMPLEX64:
    case HEDDLE_DTYPE_COMPLEX128:
      return dtype_code::Complex;
    default:
      return dtype <= HEDDLE_DTYPE_INT64    ? dtype_code::Int
             : dtype <= HEDDLE_DTYPE_UINT64 ? dtype_code::UInt
                                            : dtype_code::Float;
  }
}

nb::dlpack::dtype describe(heddle_dtype dtype) {
  return {static_cast<std::uint8_t>(code_of(dtype)), static_cast<std::uint8_t>(8 * heddle_dtype_size(dtype)),
          1};
}

/// What a consumer holds.
struct lent {
  heddle_layout memory{};
  heddle_loan loan = nullptr;
  heddle_queue queue = nullptr;
  /// The consumer's stream, if it is one that can't have been destroyed by the time the loan ends.
  std::optional<void*> lasting_stream;
  /// Keeps that stream alive.
  borrowed* stream_owner = nullptr;
  /// The consumer has some other stream.
  bool has_unknown_stream = false;
};

heddle_status end_loan(lent* ended) {
  const std::unique_ptr<lent> owned{ended};
  // A consumer lets go as soon as it has queued its work, and the pool would then reuse the memory under it.
  if (ended->lasting_stream) heddle_queue_wait_for_stream(ended->queue, *ended->lasting_stream);
  if (ended->has_unknown_stream) heddle_queue_wait_for_all_streams(ended->queue);
  if (ended->stream_owner != nullptr) give_back(ended->stream_owner);
  if (ended->loan != nullptr) heddle_loan_release(ended->loan);
  return heddle_queue_release(ended->queue);
}

/// A consumer calls this on any thread, with or without the GIL, and maybe after the interpreter has ended.
template <class Managed>
void delete_export(Managed* managed) {
  auto* const ended = static_cast<lent*>(std::unique_ptr<Managed>{managed}->context);
  if (Py_IsInitialized() != 0 && PyGILState_Check() != 0) {
    without_gil(end_loan, ended);
    run_deleters();
  } else {
    end_loan(ended);
  }
}

template <class Managed>
void delete_unused(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, Managed::fresh) == 0) return;
  delete_export(static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::fresh)));
}

template <class Managed>
nb::object export_as(heddle_tensor x, nb::dlpack::device device, handle stream, handle stream_owner,
                     bool is_copy) {
  const auto named = stream.is_none() ? std::nullopt : std::optional{from_python<void*>(stream)};
  heddle_queue queue = result_of(heddle_tensor_get_queue, x);
  auto* const held = new lent{.queue = queue,
                              .lasting_stream = stream_owner.is_none() ? std::nullopt : named,
                              .has_unknown_stream = named && stream_owner.is_none()};
  if (held->lasting_stream) {
    held->stream_owner = new borrowed{[](void* kept) { Py_DECREF(static_cast<PyObject*>(kept)); },
                                      stream_owner.inc_ref().ptr()};
  }
  std::unique_ptr<Managed, void (*)(Managed*)> managed{new Managed{}, delete_export<Managed>};
  managed->context = held;
  managed->deleter = delete_export<Managed>;
  heddle_layout& memory = held->memory;
  call(heddle_tensor_lend, x, &memory, &held->loan);
  managed->tensor = {memory.data,    device, memory.rank, describe(memory.dtype), memory.shape,
                     memory.strides, 0};
  if constexpr (std::is_same_v<Managed, versioned>) {
    managed->flags =
        (memory.read_only != 0 ? versioned::read_only : 0) | (is_copy ? versioned::is_copied : 0);
  } else if (memory.read_only != 0) {
    return nb::none();
  }
  PyObject* const capsule = PyCapsule_New(managed.get(), Managed::fresh, delete_unused<Managed>);
  if (capsule == nullptr) throw nb::python_error{};
  static_cast<void>(managed.release());  // NOLINT(bugprone-unused-return-value): the capsule has it.
  return nb::steal(capsule);
}

/// Gives None for read-only memory in a legacy capsule, which has no way to say so.
nb::object export_tensor(handle x, std::int32_t device_type, std::int32_t device_index, handle stream,
                         handle stream_owner, bool is_versioned, bool is_copy) {
  return (is_versioned ? export_as<versioned> : export_as<legacy>)(tensor_of(x), {device_type, device_index},
                                                                   stream, stream_owner, is_copy);
}

[[noreturn]] void refuse_capsule(const std::string& why) {
  throw_error(nb::module_::import_("heddle._errors").attr("SharingError")(why.c_str()));
}

/// A producer's capsule that nobody has consumed.
struct offer {
  explicit offer(handle capsule) {
    if (PyCapsule_IsValid(capsule.ptr(), versioned::fresh) != 0) {
      const auto& managed = open<versioned>(capsule);
      if (managed.major != 1) refuse_capsule("DLPack " + std::to_string(managed.major) + " is too new");
      read_only = (managed.flags & versioned::read_only) != 0;
    } else if (PyCapsule_IsValid(capsule.ptr(), legacy::fresh) != 0) {
      open<legacy>(capsule);
    } else {
      refuse_capsule("this is no DLPack capsule, or it has been consumed already");
    }
  }

  heddle_dtype dtype() const {
    for (heddle_dtype each = HEDDLE_DTYPE_BOOL; heddle_dtype_size(each) != 0; ++each) {
      if (describe(each) == tensor->dtype) return each;
    }
    constexpr std::array kinds{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    const auto [code, bits, lanes] = tensor->dtype;
    const std::string kind = code < kinds.size() ? kinds[code] : "code " + std::to_string(code) + " of bits ";
    refuse_capsule("a tensor can't hold elements of type " + kind + std::to_string(bits) +
                   (lanes == 1 ? "" : "x" + std::to_string(lanes)));
  }

  heddle_layout layout() const {
    if (tensor->ndim < 0 || tensor->ndim > HEDDLE_TENSOR_MAX_RANK) {
      refuse_capsule(too_many_dimensions(tensor->ndim));
    }
    heddle_layout memory{};
    memory.data = static_cast<char*>(tensor->data) + tensor->byte_offset;
    memory.dtype = dtype();
    memory.rank = tensor->ndim;
    memory.read_only = read_only ? 1 : 0;
    const std::uint64_t size = heddle_dtype_size(memory.dtype);
    const bool has_elements = std::count(tensor->shape, tensor->shape + memory.rank, 0) == 0;
    std::uint64_t dense = 1;
    for (int axis = memory.rank - 1; axis >= 0; --axis) {
      memory.shape[axis] = tensor->shape[axis];
      const std::uint64_t stride = tensor->strides != nullptr ? tensor->strides[axis] : dense;
      // By way of bytes, since some producers divide a negative stride in bytes as if it were unsigned.
      memory.strides[axis] = static_cast<std::int64_t>(stride * size) / static_cast<std::int64_t>(size);
      if (has_elements && memory.strides[axis] == 0 && memory.shape[axis] > 1)
        memory.read_only = 1;  // As for a broadcast view.
      dense *= memory.shape[axis];
    }
    return memory;
  }

  const dltensor* tensor = nullptr;
  bool read_only = false;
  const char* used_name = nullptr;
  borrowed owner{};

 private:
  template <class Managed>
  const Managed& open(handle capsule) {
    auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::fresh));
    tensor = &managed->tensor;
    used_name = Managed::used;
    owner.state = managed;
    owner.deleter = [](void* state) {
      auto* const ended = static_cast<Managed*>(state);
      if (ended->deleter != nullptr) ended->deleter(ended);
    };
    return *managed;
  }
};

/// The device's type and index, and whether the elements are aligned.
nb::tuple inspect(handle capsule) {
  const offer given{capsule};
  const heddle_layout memory = given.layout();
  const std::size_t parts = code_of(memory.dtype) == dtype_code::Complex ? 2 : 1;
  const std::size_t alignment = heddle_dtype_size(memory.dtype) / parts;
  return nb::make_tuple(given.tensor->device.device_type, given.tensor->device.device_id,
                        reinterpret_cast<std::uintptr_t>(memory.data) % alignment == 0);
}

nb::object import_tensor(handle queue, handle capsule, bool share) {
  const offer given{capsule};
  const heddle_layout memory = given.layout();
  auto* const on = from_python<heddle_queue>(queue);
  auto* const owner = new borrowed{given.owner};
  PyCapsule_SetName(capsule.ptr(), given.used_name);
  heddle_tensor result = nullptr;
  heddle_status status = share ? without_gil(heddle_tensor_adopt, on, &memory, give_back, owner, &result)
                               : without_gil(heddle_tensor_copy_from, on, &memory, &result);
  const nb::object tensor = status == HEDDLE_STATUS_OK ? to_python(result) : nb::none();
  // A copy of device memory may still be reading it.
  if (!share && status == HEDDLE_STATUS_OK) status = without_gil(heddle_queue_wait, on);
  if (!share || status != HEDDLE_STATUS_OK) give_back(owner);
  finish(status);
  return tensor;
}

}  // namespace

void define_dlpack(nb::module_& module) {
  define(module, "dlpack_export", export_tensor);
  define(module, "dlpack_inspect", inspect);
  define(module, "dlpack_import", import_tensor);
}

}  // namespace heddle::python
