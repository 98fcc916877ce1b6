// Copies and fills. Their kernels live here, so that a user's file needs no GPU compiler for them.
#include <algorithm>
#include <cstdint>

#include "backends/gpu/runtime.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::gpu {
namespace {

constexpr unsigned block_size = 256;
constexpr index_t most_blocks = index_t{1} << 20;

/// A transfer as a run of words, several to an element where its size or alignment needs that.
struct word_transfer {
  transfer what;
  divider by_extent[max_rank];
  index_t words_per_element;
  divider by_words_per_element;
  index_t words;
  bool is_fill;
};

template <class Word>
__global__ void move_words(const word_transfer job) {
  const index_t threads = index_t{gridDim.x} * blockDim.x;
  for (index_t at = index_t{blockIdx.x} * blockDim.x + threadIdx.x; at < job.words; at += threads) {
    const index_t element = job.by_words_per_element.divide(at);
    const index_t word = at - element * job.words_per_element;
    std::byte* to = job.what.to.data;
    const std::byte* from = job.what.from.data;
    index_t rest = element;
    for (int d = max_rank - 1; d >= 0; --d) {
      const index_t outer = job.by_extent[d].divide(rest);
      const index_t index = rest - outer * job.what.extents[d];
      to += index * job.what.to.strides[d];
      from += index * job.what.from.strides[d];
      if (outer == 0) break;
      rest = outer;
    }
    // The pattern is read as a parameter, not through a pointer, which compute-sanitizer can't follow in a
    // graph.
    if (job.is_fill) {
      reinterpret_cast<Word*>(to)[word] = reinterpret_cast<const Word*>(job.what.pattern)[word];
    } else {
      reinterpret_cast<Word*>(to)[word] = reinterpret_cast<const Word*>(from)[word];
    }
  }
}

__global__ void fill_vectors(uint4* to, index_t count, uint4 value) {
  const index_t threads = index_t{gridDim.x} * blockDim.x;
  for (index_t at = index_t{blockIdx.x} * blockDim.x + threadIdx.x; at < count; at += threads) to[at] = value;
}

unsigned blocks_for(index_t threads) {
  return static_cast<unsigned>(lesser(most_blocks, divide_up(threads, block_size)));
}

int move_by_kernel(void* stream, const transfer& what, bool is_fill) {
  const int log_width = __builtin_ctzll(what.common_alignment(is_fill) | sizeof(uint4));
  const auto per_element = static_cast<index_t>(what.element_size >> log_width);
  word_transfer job{what, {}, per_element, divider{per_element}, what.count() * per_element, is_fill};
  for (int d = 0; d < max_rank; ++d) job.by_extent[d] = divider{what.extents[d]};
  void (*const kernels[])(word_transfer) = {move_words<std::uint8_t>, move_words<std::uint16_t>,
                                            move_words<std::uint32_t>, move_words<std::uint64_t>,
                                            move_words<uint4>};
  return launch(kernels[log_width], blocks_for(job.words), block_size, stream, job);
}

int copy(void* stream, const transfer* what) {
  if (!what->is_packed(what->from) || !what->is_packed(what->to)) return move_by_kernel(stream, *what, false);
  HEDDLE_GPU_TRY(MemcpyAsync, what->to.data, what->from.data, what->bytes(), HEDDLE_DETAIL_GPU(MemcpyDefault),
                 as_stream(stream));
  return 0;
}

int fill(void* stream, const transfer* what) {
  if (!what->is_packed(what->to)) return move_by_kernel(stream, *what, true);
  const std::byte* pattern = what->pattern;
  if (std::equal(pattern + 1, pattern + what->element_size, pattern)) {
    HEDDLE_GPU_TRY(MemsetAsync, what->to.data, static_cast<int>(*pattern), what->bytes(), as_stream(stream));
    return 0;
  }
  const bool whole_vectors =
      sizeof(uint4) % what->element_size == 0 &&
      (reinterpret_cast<std::uintptr_t>(what->to.data) | what->bytes()) % sizeof(uint4) == 0;
  if (!whole_vectors) return move_by_kernel(stream, *what, true);
  uint4 value{};
  for (std::size_t i = 0; i < sizeof value; ++i)
    reinterpret_cast<std::byte*>(&value)[i] = pattern[i % what->element_size];
  const auto count = static_cast<index_t>(what->bytes() / sizeof value);
  return launch(fill_vectors, blocks_for(count), block_size, stream, reinterpret_cast<uint4*>(what->to.data),
                count, value);
}

}  // namespace

void add_transfers(backend_table& table) {
  table.copy = entry<copy>;
  table.fill = entry<fill>;
}

}  // namespace heddle::detail::gpu
