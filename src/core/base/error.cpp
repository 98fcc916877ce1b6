#include "heddle/error.hpp"

#include <utility>

#include "core/base/text.hpp"
#include "support/formatted.hpp"

namespace heddle {
namespace {

std::string compose(std::string_view problem, std::string_view remedy, source_location where) {
  const std::string place = where.line() > 0 ? formatted(" ({})", detail::location_text(where)) : "";
  return formatted("heddle: {}{}.{}{}", problem, place, remedy.empty() ? "" : "\n", remedy);
}

}  // namespace

error::error(errc code, std::string_view problem, std::string_view remedy, error_context context)
    : std::runtime_error{compose(problem, remedy, context.where)},
      code_{code},
      context_{std::move(context)} {}

void detail::raise(errc code, const char* problem, const char* remedy, source_location where) {
  throw error{code, problem, remedy, {.where = where}};
}

}  // namespace heddle
