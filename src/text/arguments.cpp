#include "text/arguments.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/place.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/detail/tables.hpp"
#include "support/formatted.hpp"
#include "support/strides.hpp"

namespace heddle::detail::texts {
namespace {

using role = erased_argument::role;
using tensors::dtype;

std::string type_text(dtype type, std::size_t size) {
  if (type != dtype::none) return std::string{to_string(type)};
  return size > 0 ? formatted("a struct of {} bytes", size) : "a struct";
}

/// Complex numbers and bfloat16 also suit a struct of their size, such as CUDA's `double2` and
/// `__nv_bfloat16`.
bool suits(dtype given, const type_facts& wanted) {
  const bool may_be_struct = row_of(given).family == family::complex || given == dtype::bfloat16;
  return given == type_of(wanted) ||
         (type_of(wanted) == dtype::none && may_be_struct && size_of(given) == wanted.size);
}

std::uintptr_t address_of(const erased_argument& given) {
  return reinterpret_cast<std::uintptr_t>(given.data);
}

std::uintptr_t lowest_address(const erased_argument& given) {
  return given.has_gaps ? reinterpret_cast<std::uintptr_t>(span_of(given).begin) : address_of(given);
}

/// Whether two indices may name one element, as a broadcast view's do.
bool repeats_elements(const erased_argument& given) {
  for (int d = 0; d < given.bounds.rank; ++d) {
    if (given.strides[d] == 0 && given.bounds.upper[d] - given.bounds.lower[d] > 1) return given.bytes > 0;
  }
  return false;
}

/// What a parameter seems to be, before its compiler has said.
type_facts guess_facts(const parameter& declared, const erased_argument& given, frame which) {
  const bool is_pointer = declared.is_pointer || (which == frame::pipeline && !declared.is_view);
  const bool is_array = given.kind != role::value;
  const dtype type = declared.dtype != dtype::none ? declared.dtype : given.type;
  const std::size_t size = type != dtype::none ? size_of(type) : given.element_size;
  return {size, 0,
          0,    is_array,
          0,    is_array && !is_pointer ? static_cast<std::uint64_t>(std::max(given.bounds.rank, 1)) : 0};
}

/// Elements of unknown extent may be anywhere.
bool holds(const erased_argument& elements, std::uintptr_t address) {
  if (elements.data == nullptr) return false;
  return elements.bytes == erased_argument::unknown_size ||
         address - reinterpret_cast<std::uintptr_t>(span_of(elements).begin) < span_of(elements).size();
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

region shaped_region_of(const erased_argument& given) {
  region elements{
      .data = const_cast<void*>(given.data), .element_size = given.element_size, .rank = given.bounds.rank};
  for (int d = 0; d < elements.rank; ++d) {
    elements.extents[d] = given.bounds.upper[d] - given.bounds.lower[d];
    elements.strides[d] = given.strides[d] * static_cast<index_t>(given.element_size);
  }
  return elements;
}

byte_range span_of(const erased_argument& given) {
  auto* first = static_cast<std::byte*>(const_cast<void*>(given.data));
  return given.has_gaps ? detail::span_of(shaped_region_of(given)) : byte_range{first, first + given.bytes};
}

call::call(const kernel& called, const queue& q, argument_span arguments, source_location where)
    : kernel_{called}, queue_{q}, arguments_{arguments}, where_{where} {
  const std::size_t wanted = called.parameters.size();
  if (arguments.size() == wanted) return;
  std::string list;
  for (const parameter& each : called.parameters)
    list.append(list.empty() ? "" : ", ").append(each.declaration);
  throw called.failure(
      errc::invalid_argument,
      formatted("takes {} argument{}, and was given {}", wanted, wanted == 1 ? "" : "s", arguments.size()),
      wanted > 0 ? formatted("Its parameters are: {}.", list) : "", where);
}

void call::refuse(errc code, std::size_t k, std::string_view problem, std::string_view remedy) const {
  const erased_argument& given = arguments_[k];
  const bool is_array = given.kind != role::value && given.kind != role::tensor;
  const std::string array = is_array ? locate(given.data, nullptr).name({}) : "";
  throw error{
      code,
      formatted("{} can't take argument {}{} as `{}`: {}", kernel_.subject(), k + 1,
                array.empty() ? "" : formatted(", \"{}\",", array),
                kernel_.is_translated ? kernel_.shown_name(k) : kernel_.parameters[k].declaration, problem),
      remedy,
      {.where = where_, .kernel = kernel_.name, .array = array}};
}

void call::require_rank(std::size_t k, int rank) const {
  if (rank <= max_text_rank || kernel_.parameters[k].is_pointer) return;
  refuse(errc::shape_mismatch, k,
         formatted("it has {} dimensions, and a view has at most {}", rank, max_text_rank));
}

void call::borrow_tensors() {
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    require_rank(k, arguments_[k].bounds.rank);
    if (arguments_[k].kind != role::tensor) continue;
    const auto& whole = *static_cast<const tensors::tensor*>(arguments_[k].data);
    if (!whole.valid()) refuse(errc::invalid_argument, k, "it is a default tensor, which has no elements");
    if (replaced_.empty()) replaced_.assign(arguments_.begin(), arguments_.end());
    arguments_ = {replaced_};
    const tensors::layout& elements = loans_.emplace_back(tensors::lend(whole)).elements;
    const std::size_t size = size_of(elements.dtype);
    erased_argument lent{
        .kind = elements.read_only ? role::in : role::inout,
        .type = elements.dtype,
        .has_gaps = !lie_side_by_side(elements.shape.size(), elements.shape, elements.strides, 1),
        .data = elements.data,
        .bytes = static_cast<std::size_t>(whole.size()) * size,
        .element_size = size};
    require_rank(k, whole.rank());
    if (whole.rank() <= max_text_rank) {
      lent.bounds.rank = whole.rank();
      std::ranges::copy(elements.shape, lent.bounds.upper);
      std::ranges::copy(elements.strides, lent.strides);
    }
    replaced_[k] = argument{lent};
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
      } else if (j != k && holds(one, lowest_address(other)) &&
                 !(kernel_.parameters[k].is_const && kernel_.parameters[j].is_const)) {
        return true;
      }
    }
  }
  return false;
}

void call::check_value(std::size_t k, const type_facts& wanted) const {
  const erased_argument& given = arguments_[k];
  const auto type = type_of(wanted);
  if (given.kind != role::value) refuse(errc::type_mismatch, k, "it is an array, and not a value");
  if (suits(given.type, wanted) && given.bytes == wanted.size) return;
  if (given.type == type && type != dtype::none) {
    refuse(errc::type_mismatch, k,
           formatted("it has {} bytes, and {} has {}", given.bytes, to_string(type), wanted.size));
  }
  refuse(errc::type_mismatch, k,
         formatted("it is {}, and not {}", type_text(given.type, given.bytes), type_text(type, wanted.size)),
         type == dtype::none ? "Give both sides the same fields, in the same order, with the same alignment."
                             : "Numbers aren't converted: pass one of the parameter's own type.");
}

void call::check_elements(std::size_t k, const type_facts& wanted) const {
  const erased_argument& given = arguments_[k];
  const auto type = type_of(wanted);
  if (given.kind == role::value) refuse(errc::type_mismatch, k, "it is a value, and not an array");
  const bool is_sized = given.bytes != erased_argument::unknown_size;
  if (wanted.size != 0 && !given.untyped) {
    if (!suits(given.type, wanted) || (given.element_size != 0 && given.element_size != wanted.size)) {
      refuse(errc::type_mismatch, k,
             formatted("each element is {}, and not {}", type_text(given.type, given.element_size),
                       type_text(type, wanted.size)));
    }
    if (given.element_size == 0 && is_sized && given.bytes % wanted.size != 0) {
      refuse(errc::type_mismatch, k,
             formatted("its {} bytes aren't whole elements of {}", given.bytes, wanted.size));
    }
  }
  if (wanted.is_const == 0) {
    if (given.kind == role::in) {
      refuse(errc::type_mismatch, k, "it is read-only",
             "If the kernel doesn't write it, declare a pointer to const.");
    }
    if (given.require_writable != nullptr) given.require_writable(given.owner, where_);
  }
  check_shape(k, wanted);
  if (given.data == nullptr && is_sized && given.bytes > 0)
    refuse(errc::invalid_argument, k, "it has no storage");
  if ((address_of(given) & (wanted.alignment - 1)) != 0) {
    refuse(errc::invalid_argument, k, formatted("its address isn't a multiple of {}", wanted.alignment));
  }
}

void call::check_shape(std::size_t k, const type_facts& wanted) const {
  const erased_argument& given = arguments_[k];
  if (wanted.rank == 0) {
    if (given.has_gaps)
      refuse(errc::invalid_argument, k, "its elements don't lie side by side in index order",
             kernel_.is_loop ? "Declare the parameter as a view, or pass a copy." : "Pass a copy of it.");
    return;
  }
  if (given.bytes == erased_argument::unknown_size)
    refuse(errc::invalid_argument, k, "a plain pointer has no shape", "Pass an array or a view.");
  if (const int rank = std::max(given.bounds.rank, 1); static_cast<std::uint64_t>(rank) != wanted.rank)
    refuse(errc::shape_mismatch, k,
           formatted("it has {} dimension{}, and not {}", rank, rank == 1 ? "" : "s", wanted.rank));
  if (wanted.is_const == 0 && repeats_elements(given))
    refuse(errc::invalid_argument, k, "its elements share memory, as a broadcast view's do",
           "Write to a copy of it.");
}

void call::refuse_overrun(const overrun& found, const type_facts& wanted, index_t count) const {
  const auto k = static_cast<std::size_t>(found.use->parameter);
  const any_box bounds = bounds_of(arguments_[k], wanted).value_or(0);
  const bool is_flat = bounds.rank == 1 && bounds.lower[0] == 0;
  refuse(errc::out_of_bounds, k,
         formatted("it has {}, and the body uses {} for each of {} indices, which reaches {}{} on line {}",
                   is_flat ? formatted("{} elements", bounds.size())
                           : "the bounds " + box_text(bounds.rank, bounds.lower, bounds.upper),
                   found.use->spelling, count, found.index,
                   bounds.rank > 1 ? formatted(" in dimension {}", found.dimension) : "", found.use->line));
}

std::optional<overrun> call::choose_form(form& wanted, const any_box& range,
                                         std::span<const type_facts> parameters) const {
  const subscripts& uses = kernel_.uses.at(range.rank - 1);
  const bool in_pieces = wanted.frame == frame::pipeline;
  const reach found =
      in_pieces || !kernel_.checks ? reach{} : find_reach(uses, range, arguments_, parameters);
  // Races show only in the accesses that `sim` is told of.
  const bool on_sim = queue_.policy() == policy::sim;
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const erased_argument& given = arguments_[k];
    const parameter& declared = kernel_.parameters[k];
    parameter_form& own = wanted.each[k] = {};
    own.is_array = given.kind != role::value;
    if (declared.is_generic) {
      if (given.type == dtype::none)
        refuse(errc::type_mismatch, k, "`auto` stands for a number's type, and this has none",
               "Name the type.");
      own.type = given.type;
      own.is_read_only = given.kind == role::in || repeats_elements(given);
    }
    if (!own.is_array || parameters[k].is_array == 0) continue;
    const bool is_proven = in_pieces ? uses.only_at_own_index[k] : found.proven[k];
    const bool has_bounds = in_pieces ? parameters[k].size > 0 : bounds_of(given, parameters[k]).has_value();
    own.is_checked = kernel_.checks && has_bounds && (on_sim || !is_proven);
    const int last = given.bounds.rank - 1;
    own.rank = static_cast<std::uint8_t>(parameters[k].rank > 0         ? std::max(last + 1, 1)
                                         : own.is_checked && !in_pieces ? 1
                                                                        : 0);
    own.is_strided = parameters[k].rank > 0 && last >= 0 && given.strides[last] != 1 &&
                     given.bounds.upper[last] - given.bounds.lower[last] > 1;
  }
  // A translator's text means nothing to its user, whose line the run will name.
  return kernel_.is_translated ? std::nullopt : found.sure_overrun;
}

const compiled_kernel& call::checked_code(form& chosen, const any_box& range) const {
  // The facts decide the form, and the compiler of a form gives the facts. A guess is nearly always right.
  std::array<type_facts, most_parameters> room;
  const std::span guessed{room.data(), kernel_.is_loop ? arguments_.size() : 0};
  for (std::size_t k = 0; k < guessed.size(); ++k)
    guessed[k] = guess_facts(kernel_.parameters[k], arguments_[k], chosen.frame);
  chosen.overlapping = kernel_.is_loop && overlapping();
  std::optional<overrun> sure = kernel_.is_loop ? choose_form(chosen, range, guessed) : std::nullopt;
  const compiled_kernel* first = &kernel_.on(queue_.device(), chosen, where_);
  const auto agrees = [](const type_facts& guess, const type_facts& fact) {
    return guess.is_array == fact.is_array &&
           (guess.is_array == 0 || (guess.size == fact.size && guess.rank == fact.rank));
  };
  check_arguments(*first);
  if (kernel_.is_loop && !std::ranges::equal(guessed, first->parameters, agrees)) {
    sure = choose_form(chosen, range, first->parameters);
    first = &kernel_.on(queue_.device(), chosen, where_);
  }
  if (sure) refuse_overrun(*sure, first->parameters[sure->use->parameter], range.size());
  return *first;
}

void call::check_arguments(const compiled_kernel& code) const {
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const type_facts& wanted = code.parameters[k];
    wanted.is_array != 0 ? check_elements(k, wanted) : check_value(k, wanted);
    const auto type = type_of(wanted);
    const bool may_be_table =
        type == dtype::uint64 || (type == dtype::none && wanted.alignment >= alignof(void*));
    if (wanted.is_array != 0 && may_be_table) note_table(queue_, arguments_[k].data);
  }
}

void call::bind_arrays(const compiled_kernel& code) const {
  queue_state& state = state_of(queue_);
  for (std::size_t k = 0; k < arguments_.size(); ++k) {
    const erased_argument& given = arguments_[k];
    if (given.kind == role::value || given.data == nullptr || given.bytes == 0) continue;
    const place found = locate(given.data, &state.device);
    if (!found.reachable_from(state.device)) {
      const std::string action =
          formatted("let {} {}", kernel_.subject(), code.parameters[k].is_const != 0 ? "read" : "write");
      const std::string own = found.name({});
      require_reachable(found, state.device, own.empty() ? kernel_.shown_name(k) : own, {action, where_});
    }
    if (found.held == nullptr) continue;
    const std::size_t offset = lowest_address(given) - reinterpret_cast<std::uintptr_t>(found.held->address);
    if (given.bytes != erased_argument::unknown_size &&
        offset + span_of(given).size() > found.held->requested) {
      refuse(errc::out_of_bounds, k,
             formatted("its {} bytes from byte {} run past the end of its buffer, which has {}", given.bytes,
                       offset, found.held->requested));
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

}  // namespace heddle::detail::texts
