#include "heddle/algorithm/algorithm_call.hpp"

#include <algorithm>
#include <string>

#include "core/base/internals.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// `its output "sums"`
std::string operand_text(const operand& given) {
  return given.name.empty() ? formatted("its {}", given.role)
                            : formatted("its {} \"{}\"", given.role, given.name);
}

error_context context_of(const algorithm_call& call, const operand& given) {
  return {.where = call.where, .kernel = call.name, .array = std::string{given.name}};
}

}  // namespace

void wrong_size(const algorithm_call& call, const operand& given, const char* amount, index_t wanted,
                const operand& reason) {
  throw error{errc::shape_mismatch,
              formatted("{} needs {} {} elements in {}, for the {} in {}, but there are {}", call.name,
                        amount, wanted, operand_text(given), reason.size, operand_text(reason), given.size),
              "Resize it, or pass part of a view with sub().", context_of(call, given)};
}

void refuse(const algorithm_call& call, const operand& given, const char* problem, const char* remedy) {
  throw error{errc::invalid_argument,
              formatted("{} can't use {}: that argument {}", call.name, operand_text(given), problem), remedy,
              context_of(call, given)};
}

index_t host_parts(const queue& q, index_t size, index_t least) {
  // `sim` runs parts in an order of its own, which tests nothing unless there are several.
  const index_t most = q.policy() == policy::sim ? 5 : state_of(q).device.properties.multiprocessors;
  return std::clamp<index_t>(size / least, 1, most);
}

}  // namespace heddle::detail
