#include "heddle/tools.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include "capi/boundary.hpp"
#include "jit/made_once.hpp"

using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

namespace {

const char* lasting(const std::string& text) {
  static auto& kept = *new heddle::detail::jit::made_once<std::string>;
  return kept.get(text, [&] { return std::make_unique<std::string>(text); }).c_str();
}

}  // namespace

heddle_status heddle_tools(size_t capacity, heddle_tool_info* tools, size_t* count) {
  return answer(count, "count", [&] {
    const auto slots = checked(tools, capacity, "tools", "capacity");
    const std::vector<heddle::tool_info> found = heddle::tools();
    for (size_t k = 0; k < std::min(capacity, found.size()); ++k) {
      slots[k] = {lasting(found[k].name), lasting(found[k].detail), found[k].available};
    }
    return found.size();
  });
}
