#ifdef __CUDACC__
#include "cuda.hpp"
#include "rows.hpp"

namespace bench::kinds {
namespace {

template <int Lanes>
__global__ void sum_rows(int rows, int width, const float* __restrict__ from, float* __restrict__ to) {
  const int row = thread_x() / Lanes;
  const int lane = thread_x() % Lanes;
  float sum = 0;
  if (row < rows) {
    for (int j = lane; j < width; j += Lanes) sum += from[row * width + j];
  }
  sum = lane_sum<Lanes>(sum);
  if (row < rows && lane == 0) to[row] = sum;
}

__global__ void sum_long_rows(int width, const float* __restrict__ from, float* to) {
  const float* const row = from + index_t{width} * blockIdx.y;
  float sum = 0;
#pragma unroll 8
  for (int j = thread_x(); j < width; j += threads_x()) sum += row[j];
  add_block(sum, to + blockIdx.y);
}

/// A warp keeps a row of up to 96 elements in its registers.
__global__ void softmax_rows(int rows, int width, const float* __restrict__ from, float* __restrict__ to) {
  constexpr int each = 3;
  const int row = thread_x() / 32;
  const int lane = thread_x() % 32;
  if (row >= rows) return;
  float x[each];
  float largest = -INFINITY;
  for (int k = 0; k < each; ++k) {
    x[k] = lane + 32 * k < width ? from[row * width + lane + 32 * k] : -INFINITY;
    largest = fmaxf(largest, x[k]);
  }
  for (int distance = 16; distance > 0; distance /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, distance));
  float sum = 0;
  for (float& value : x) {
    value = expf(value - largest);
    sum += value;
  }
  const float scale = 1 / lane_sum(sum);
  for (int k = 0; k < each; ++k) {
    if (lane + 32 * k < width) to[row * width + lane + 32 * k] = x[k] * scale;
  }
}

template <int Lanes>
__global__ void multiply_rows(int rows, const int* __restrict__ offsets, const int* __restrict__ columns,
                              const double* __restrict__ values, const double* __restrict__ x,
                              double* __restrict__ y) {
  const int row = thread_x() / Lanes;
  const int lane = thread_x() % Lanes;
  double sum = 0;
  if (row < rows) {
    for (int k = offsets[row] + lane, end = offsets[row + 1]; k < end; k += Lanes)
      sum += values[k] * x[columns[k]];
  }
  sum = lane_sum<Lanes>(sum);
  if (row < rows && lane == 0) y[row] = sum;
}

constexpr int long_row = 256;

/// The first blocks take one of `long_rows` each. The others share out the rest, eight threads to a row.
__global__ void multiply_by_length(int long_count, const int* __restrict__ long_rows, int rows,
                                   const int* __restrict__ offsets, const int* __restrict__ columns,
                                   const double* __restrict__ values, const double* __restrict__ x,
                                   double* __restrict__ y) {
  const int after_long = thread_x() - long_count * block;
  double sum = 0;
  if (after_long < 0) {
    const int row = long_rows[blockIdx.x];
    for (int k = offsets[row] + thread_x() % block, end = offsets[row + 1]; k < end; k += block)
      sum += values[k] * x[columns[k]];
    if (threadIdx.x == 0) y[row] = 0;
    add_block(sum, y + row);
    return;
  }
  const int row = after_long / 8;
  const bool is_short = row < rows && offsets[row + 1] - offsets[row] < long_row;
  if (is_short) {
    for (int k = offsets[row] + after_long % 8, end = offsets[row + 1]; k < end; k += 8)
      sum += values[k] * x[columns[k]];
  }
  sum = lane_sum<8>(sum);
  if (is_short && after_long % 8 == 0) y[row] = sum;
}

/// The long rows are listed beforehand, as a sparse library's analysis would list them.
forms by_length(const sparse_product& p) {
  std::vector<int> offsets(p.rows + 1);
  succeed(cudaMemcpy(offsets.data(), p.offsets, offsets.size() * sizeof(int), cudaMemcpyDefault));
  std::vector<int> found;
  for (int row = 0; row < p.rows; ++row) {
    if (offsets[row + 1] - offsets[row] >= long_row) found.push_back(row);
  }
  if (found.empty()) return {};
  const auto list = device_memory(found.size() * sizeof(int));
  succeed(cudaMemcpy(list.get(), found.data(), found.size() * sizeof(int), cudaMemcpyDefault));
  return {on_gpu("CUDA, rows by length", [p, list, count = static_cast<int>(found.size())] {
    multiply_by_length<<<count + blocks(p.rows, block / 8), block>>>(
        count, static_cast<const int*>(list.get()), p.rows, p.offsets, p.columns, p.values, p.x, p.y);
  })};
}

std::string lanes_name(int lanes) { return "CUDA, " + std::to_string(lanes) + " to a row"; }

template <int... Lanes>
forms with_lanes(const row_sums& p) {
  const auto launch = [&](int lanes, decltype(&sum_rows<1>) kernel) {
    return on_gpu(lanes_name(lanes),
                  [=] { kernel<<<blocks(p.rows, block / lanes), block>>>(p.rows, p.width, p.from, p.to); });
  };
  return {launch(Lanes, sum_rows<Lanes>)...};
}

template <int... Lanes>
forms with_lanes(const sparse_product& p) {
  const auto launch = [&](int lanes, decltype(&multiply_rows<1>) kernel) {
    return on_gpu(lanes_name(lanes), [=] {
      kernel<<<blocks(p.rows, block / lanes), block>>>(p.rows, p.offsets, p.columns, p.values, p.x, p.y);
    });
  };
  return {launch(Lanes, multiply_rows<Lanes>)...};
}

}  // namespace

forms by_cuda(const row_sums& p) {
  if (p.width <= p.rows) return with_lanes<1, 8, 32>(p);
  const dim3 all{blocks(resident_blocks(), p.rows), static_cast<unsigned>(p.rows)};
  return {on_gpu("CUDA, split rows", [p, all] {
    succeed(cudaMemsetAsync(p.to, 0, p.rows * sizeof(float)));
    sum_long_rows<<<all, block>>>(p.width, p.from, p.to);
  })};
}

forms by_cuda(const softmax& p) {
  return {on_gpu("a warp for each row", [p] {
    softmax_rows<<<blocks(p.rows, block / 32), block>>>(p.rows, p.width, p.from, p.to);
  })};
}

forms by_cuda(const sparse_product& p) { return with_lanes<1, 8, 32>(p) + by_length(p); }

}  // namespace bench::kinds
#endif
