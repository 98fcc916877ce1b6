#include "jit/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

#include "core/internals.hpp"
#include "core/place.hpp"
#include "core/queue_state.hpp"
#include "heddle/detail/tables.hpp"

namespace heddle::detail::jit {
namespace {

using role = erased_argument::role;
using tensors::dtype;

std::string type_text(dtype type, std::size_t size) {
  if (type != dtype::none) return std::string{to_string(type)};
  return size > 0 ? fmt::format("a struct of {} bytes", size) : "a struct";
}

bool has_gaps(const tensors::layout& elements) {
  index_t packed = 1;
  for (int d = elements.strides.size() - 1; d >= 0; packed *= elements.shape[d--]) {
    if (elements.shape[d] > 1 && elements.strides[d] != packed) return true;
  }
  return false;
}

std::uintptr_t address_of(const erased_argument& given) {
  return reinterpret_cast<std::uintptr_t>(given.data);
}

/// Elements of unknown extent may be anywhere.
bool holds(const erased_argument& elements, std::uintptr_t address) {
  if (elements.data == nullptr) return false;
  return elements.bytes == erased_argument::unknown_size || address - address_of(elements) < elements.bytes;
}

bool points_into(const erased_argument& value, const erased_argument& elements) {
  if (value.type != dtype::none) return false;
  const auto* bytes = value.data != nullptr ? static_cast<const std::byte*>(value.data) : value.small;
  for (std::size_t at = 0; at + sizeof(void*) <= value.bytes; at += sizeof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, bytes + at, sizeof word);
    if (holds(elements, word)) return true;
  }
  return false;
}

}  // namespace

call::call(const kernel& called, const queue& q, argument_span arguments, source_location where)
    : kernel_{called}, queue_{q}, arguments_{arguments}, where_{where} {
  const std::size_t wanted = called.parameters.size();
  if (arguments.size() == wanted) return;
  std::string list;
  for (const parameter& each : called.parameters)
    list.append(list.empty() ? "" : ", ").append(each.declaration);
  throw called.failure(
      errc::invalid_argument,
      fmt::format("takes {} argument{}, and was given {}", wanted, wanted == 1 ? "" : "s", arguments.size()),
      wanted > 0 ? fmt::format("Its parameters are: {}.", list) : "", where);
}

void call::refuse(errc code, std::size_t k, std::string_view problem, std::string_view remedy) const {
  const erased_argument& given = arguments_[k];
  const bool is_array = given.kind != role::value && given.kind != role::tensor;
  const std::string array = is_array ? locate(given.data, nullptr).name({}) : "";
  throw error{code,
              fmt::format("{} can't take argument {}{} as `{}`: {}", kernel_.subject(), k + 1,
                          array.empty() ? "" : fmt::format(", \"{}\",", array),
                          kernel_.parameters[k].declaration, problem),
              remedy,
              {.where = where_, .kernel = kernel_.name, .array = array}};
}

void call::borrow_tensors() {
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    if (arguments_[k].kind != role::tensor) continue;
    const auto& whole = *static_cast<const tensors::tensor*>(arguments_[k].data);
    if (!whole.valid()) refuse(errc::invalid_argument, k, "it is a default tensor, which has no elements");
    if (replaced_.empty()) replaced_.assign(arguments_.begin(), arguments_.end());
    arguments_ = {replaced_};
    const tensors::layout& elements = loans_.emplace_back(tensors::lend(whole)).elements;
    const std::size_t size = size_of(elements.dtype);
    replaced_[k] = argument{erased_argument{.kind = elements.read_only ? role::in : role::inout,
                                            .type = elements.dtype,
                                            .has_gaps = whole.size() > 0 && has_gaps(elements),
                                            .data = elements.data,
                                            .bytes = static_cast<std::size_t>(whole.size()) * size,
                                            .element_size = size}};
    const queue& own = whole.queue();
    if (own != queue_ && std::ranges::find(other_queues_, own) == other_queues_.end())
      other_queues_.push_back(own);
  }
}

/// Whether what the kernel may write through one argument can be reached through another.
bool call::overlapping() const {
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const erased_argument& one = arguments_[k];
    if (one.kind == role::value) continue;
    if (std::ranges::count(kernel_.parameters[k].declaration, '*') > 1)
      return true;  // It may point anywhere.
    for (std::size_t j = 0; j < arguments_.size(); ++j) {
      const erased_argument& other = arguments_[j];
      if (other.kind == role::value) {
        if (points_into(other, one)) return true;
      } else if (j != k && holds(one, address_of(other)) &&
                 !(kernel_.parameters[k].is_const && kernel_.parameters[j].is_const)) {
        return true;
      }
    }
  }
  return false;
}

void call::check_value(std::size_t k, const type_facts& wanted) const {
  const erased_argument& given = arguments_[k];
  const auto type = static_cast<dtype>(wanted.dtype);
  if (given.kind != role::value) refuse(errc::type_mismatch, k, "it is an array, and not a value");
  if (given.type == type && given.bytes == wanted.size) return;
  if (given.type == type && type != dtype::none) {
    refuse(errc::type_mismatch, k,
           fmt::format("it has {} bytes, and {} has {}", given.bytes, to_string(type), wanted.size));
  }
  refuse(
      errc::type_mismatch, k,
      fmt::format("it is {}, and not {}", type_text(given.type, given.bytes), type_text(type, wanted.size)),
      type == dtype::none ? "Give both sides the same fields, in the same order, with the same alignment."
                          : "Numbers aren't converted: pass one of the parameter's own type.");
}

void call::check_elements(std::size_t k, const type_facts& wanted) const {
  const erased_argument& given = arguments_[k];
  const auto type = static_cast<dtype>(wanted.dtype);
  if (given.kind == role::value) refuse(errc::type_mismatch, k, "it is a value, and not an array");
  const bool is_sized = given.bytes != erased_argument::unknown_size;
  if (wanted.size != 0 && !given.untyped) {
    if (given.type != type || (given.element_size != 0 && given.element_size != wanted.size)) {
      refuse(errc::type_mismatch, k,
             fmt::format("each element is {}, and not {}", type_text(given.type, given.element_size),
                         type_text(type, wanted.size)));
    }
    if (given.element_size == 0 && is_sized && given.bytes % wanted.size != 0) {
      refuse(errc::type_mismatch, k,
             fmt::format("its {} bytes aren't whole elements of {}", given.bytes, wanted.size));
    }
  }
  if (wanted.is_const == 0) {
    if (given.kind == role::in) {
      refuse(errc::type_mismatch, k, "it is read-only",
             "If the kernel doesn't write it, declare a pointer to const.");
    }
    if (given.require_writable != nullptr) given.require_writable(given.owner, where_);
  }
  if (given.has_gaps) {
    refuse(errc::invalid_argument, k, "its elements don't lie side by side in index order",
           "Pass a copy of it.");
  }
  if (given.data == nullptr && is_sized && given.bytes > 0)
    refuse(errc::invalid_argument, k, "it has no storage");
  if ((address_of(given) & (wanted.alignment - 1)) != 0) {
    refuse(errc::invalid_argument, k, fmt::format("its address isn't a multiple of {}", wanted.alignment));
  }
}

const compiled_kernel& call::checked_code() const {
  const compiled_kernel& code = kernel_.on(queue_.device(), kernel_.is_loop && overlapping(), where_);
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const type_facts& wanted = code.parameters[k];
    wanted.is_pointer != 0 ? check_elements(k, wanted) : check_value(k, wanted);
    const auto type = static_cast<dtype>(wanted.dtype);
    const bool may_be_table =
        type == dtype::uint64 || (type == dtype::none && wanted.alignment >= alignof(void*));
    if (wanted.is_pointer != 0 && may_be_table) note_table(queue_, arguments_[k].data);
  }
  return code;
}

void call::bind_arrays(const compiled_kernel& code) const {
  queue_state& state = state_of(queue_);
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const erased_argument& given = arguments_[k];
    if (given.kind == role::value || given.data == nullptr || given.bytes == 0) continue;
    const place found = locate(given.data, &state.device);
    if (!found.reachable_from(state.device)) {
      const std::string action =
          fmt::format("let {} {}", kernel_.subject(), code.parameters[k].is_const != 0 ? "read" : "write");
      const std::string own = found.name({});
      require_reachable(found, state.device, own.empty() ? kernel_.parameters[k].name : own,
                        {action, where_});
    }
    if (found.held == nullptr) continue;
    const std::size_t offset = address_of(given) - reinterpret_cast<std::uintptr_t>(found.held->address);
    if (given.bytes != erased_argument::unknown_size && offset + given.bytes > found.held->requested) {
      refuse(errc::out_of_bounds, k,
             fmt::format("its {} bytes from byte {} run past the end of its buffer, which has {}",
                         given.bytes, offset, found.held->requested));
    }
    state.use(*found.held, where_);
  }
}

void call::follow_tensors() const {
  for (const queue& other : other_queues_) {
    state_of(queue_).require_not_capturing({"use a tensor of another queue", where_});
    queue_.wait_for(other.record(where_), where_);
  }
}

void call::lead_tensors() {
  if (loans_.empty()) return;
  if (!other_queues_.empty()) {
    const event done = queue_.record(where_);
    for (const queue& other : other_queues_) other.wait_for(done, where_);
  }
  // A graph may write the tensors at any launch, so they stay lent for as long as it lasts.
  queue_state& state = state_of(queue_);
  const auto held = state.lock(where_);
  if (state.recording() != nullptr) state.keep([loans = std::move(loans_)](queue_state& /*replaying*/) {});
}

}  // namespace heddle::detail::jit
