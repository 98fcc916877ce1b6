// Random tensors. Element `i` comes from stream `i` of the seed.
#include <cstdint>

#include "heddle/for_each.hpp"
#include "heddle/random.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

struct drawer {
  random_request request;

  template <class T>
  HEDDLE_FUNCTION void draw_real(philox& random, index_t i) const {
    const auto a = static_cast<T>(request.a);
    const auto b = static_cast<T>(request.b);
    static_cast<T*>(request.to)[i] = request.is_normal ? random.normal(a, b) : random.uniform(a, b);
  }

  HEDDLE_FUNCTION void operator()(index_t i) const {
    philox random{request.seed_copy != nullptr ? *request.seed_copy : request.seed, i};
    if (request.type == tensors::dtype::float32) return draw_real<float>(random, i);
    if (request.type == tensors::dtype::float64) return draw_real<double>(random, i);
    static_cast<std::uint64_t*>(request.to)[i] =
        request.width == 0 ? random.bits64() : random.integer(request.width);
  }
};

struct next_seed {
  std::uint64_t* running;
  std::uint64_t* copy;

  HEDDLE_FUNCTION void operator()() const { *copy = ++*running; }
};

}  // namespace

void draw_random(const queue& q, const random_request& request) {
  if (request.running_seed != nullptr)
    heddle::single(q, next_seed{request.running_seed, request.seed_copy}, {.name = "tensor seed"}, {});
  heddle::for_each(q, request.count, drawer{request}, {.name = "tensor random"}, {});
}

}  // namespace heddle::detail::fusion
