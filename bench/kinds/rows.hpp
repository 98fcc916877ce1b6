// Work on each row of a dense or sparse matrix.
#pragma once

#include "plain.hpp"

namespace bench::kinds {

struct row_sums {
  int rows;
  int width;
  const float* from;
  float* to;
};

struct softmax {
  int rows;
  int width;
  const float* from;
  float* to;
};

/// y = a x, with `a` in CSR form.
struct sparse_product {
  int rows;
  const int* offsets;
  const int* columns;
  const double* values;
  const double* x;
  double* y;
};

forms by_openmp(const row_sums& p);
forms by_openmp(const softmax& p);
forms by_openmp(const sparse_product& p);

forms by_cuda(const row_sums& p);
forms by_cuda(const softmax& p);
forms by_cuda(const sparse_product& p);

}  // namespace bench::kinds
