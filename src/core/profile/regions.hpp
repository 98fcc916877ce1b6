// The tree of a program's named regions.
#pragma once

#include <cstddef>
#include <string>

namespace heddle::detail {

struct region_node {
  const region_node* parent;
  std::string name;
  std::string path;
  int depth;
  /// Regions are listed in the order in which they were first entered.
  std::size_t number;
};

}  // namespace heddle::detail
