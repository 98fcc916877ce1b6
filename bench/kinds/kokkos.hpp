// Each kind of kernel as a user of Kokkos would write it for a GPU.
#pragma once

#include "grids.hpp"
#include "inner.hpp"
#include "matrices.hpp"
#include "rows.hpp"
#include "sums.hpp"
#include "uneven.hpp"

// Without Kokkos, nothing defines or calls these. Weak declarations let the calls link all the same.
namespace bench::kinds {

[[gnu::weak]] forms by_kokkos(const smoothing& p);
[[gnu::weak]] forms by_kokkos(const diffusion& p);
[[gnu::weak]] forms by_kokkos(const turning& p);
[[gnu::weak]] forms by_kokkos(const kicking& p);
[[gnu::weak]] forms by_kokkos(const pricing& p);
[[gnu::weak]] forms by_kokkos(const shining& p);
[[gnu::weak]] forms by_kokkos(const solving& p);
[[gnu::weak]] forms by_kokkos(const filtering& p);
[[gnu::weak]] forms by_kokkos(const attracting& p);
[[gnu::weak]] forms by_kokkos(const multiplying& p);
[[gnu::weak]] forms by_kokkos(const weighing_columns& p);
[[gnu::weak]] forms by_kokkos(const transposing& p);
[[gnu::weak]] forms by_kokkos(const row_sums& p);
[[gnu::weak]] forms by_kokkos(const softmax& p);
[[gnu::weak]] forms by_kokkos(const sparse_product& p);
[[gnu::weak]] forms by_kokkos(const flights& p);
[[gnu::weak]] forms by_kokkos(const energy& p);
[[gnu::weak]] forms by_kokkos(const statistics& p);
[[gnu::weak]] forms by_kokkos(const binning& p);
[[gnu::weak]] forms by_kokkos(const depositing& p);
[[gnu::weak]] forms by_kokkos(const escaping& p);
[[gnu::weak]] forms by_kokkos(const pairing& p);
[[gnu::weak]] forms by_kokkos(const settling& p);

}  // namespace bench::kinds
