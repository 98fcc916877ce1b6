// Random tensors. Element `i` comes from stream `i` of the seed.
#include <cstdint>

#include "heddle/for_each.hpp"
#include "heddle/random.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

/// A kernel of its own, with no branch or check, so that it vectorises.
template <class T>
struct normal_drawer {
  T* to;
  T mean;
  T deviation;
  std::uint64_t seed;
  const std::uint64_t* seed_copy;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    to[i] = libm::fma(philox{*(seed_copy != nullptr ? seed_copy : &seed), i}.normal<T>(), deviation, mean);
  }
};

struct drawer {
  random_request request;

  template <class T>
  HEDDLE_FUNCTION void draw_real(philox& random, index_t i) const {
    static_cast<T*>(request.to)[i] = random.uniform(static_cast<T>(request.a), static_cast<T>(request.b));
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

template <class T>
void draw_normal(const queue& q, const random_request& request) {
  const normal_drawer<T> kernel{static_cast<T*>(request.to), static_cast<T>(request.a),
                                static_cast<T>(request.b), request.seed, request.seed_copy};
  heddle::for_each(q, request.count, kernel, {.name = "tensor random"}, {});
}

}  // namespace

void draw_random(const queue& q, const random_request& request) {
  if (request.running_seed != nullptr)
    heddle::single(q, next_seed{request.running_seed, request.seed_copy}, {.name = "tensor seed"}, {});
  if (request.is_normal && request.type == tensors::dtype::float32) return draw_normal<float>(q, request);
  if (request.is_normal) return draw_normal<double>(q, request);
  heddle::for_each(q, request.count, drawer{request}, {.name = "tensor random"}, {});
}

}  // namespace heddle::detail::fusion
