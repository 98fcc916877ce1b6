// The memory that a program uses, for its task.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "heddle/detail/task.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

class declared_memory {
 public:
  explicit declared_memory(const program& work) {
    for (int a = 0; a < work.access_count; ++a) {
      const std::byte* data = work.accesses[a].data;
      const bool writes = std::ranges::count(work.all_outputs(), a, &output::slot) > 0;
      if (data != nullptr)
        uses_[count_++] = {.begin = data, .end = nullptr, .writes = writes, .exact = false, .watched = false};
    }
  }

  task_info info(const void* closure, std::size_t size, std::string_view name) const {
    return {.closure = closure,
            .closure_size = size,
            .name = name,
            .uses = uses_,
            .use_count = count_,
            .declared_bytes = size};
  }

 private:
  memory_use uses_[most_accesses];
  std::size_t count_ = 0;
};

}  // namespace heddle::detail::fusion
