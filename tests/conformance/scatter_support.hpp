// Seeded terms for the tests of scatter sums, in files with and without REPRODUCIBLE.
#pragma once

#include <heddle/scatter.hpp>

#include "fixtures.hpp"

// Each file has its own copies, since they are built in different ways.
// NOLINTNEXTLINE(misc-anonymous-namespace-in-header)
namespace {

template <class Term>
struct deposit {
  hd::view<const int> places;
  hd::view<const Term> terms;

  template <class Cells>
  HEDDLE_FUNCTION void operator()(hd::index_t i, const Cells& cells) const {
    cells[places[i]] += terms[i];
  }
};

struct scatter_shape {
  int cells;
  int terms;
  int run;  ///< The most neighbours that aim at one cell.
};

/// They reach private copies, a large team's scratch memory, and atomics.
inline std::vector<scatter_shape> scatter_shapes(const hd::queue& q) {
  const int many = is_gpu(q) ? 3000000 : q.policy() == hd::policy::sim ? 3000 : 100000;
  return {{1, 1, 1},        {1, 1000, 1},      {16, many, 1},   {16, many, 40},    {300, many, 1},
          {300, many, 70},  {5000, many, 1},   {5000, many, 9}, {100000, many, 1}, {100000, many, 50},
          {100000, 300, 1}, {300000, many, 3}, {7, 0, 1}};
}

inline std::vector<int> places_for(const scatter_shape& shape, dice& random) {
  std::vector<int> places;
  while (std::ssize(places) < shape.terms)
    places.insert(places.end(), 1 + random.below(shape.run), static_cast<int>(random.below(shape.cells)));
  places.resize(shape.terms);
  return places;
}

template <class T, class Term>
std::vector<T> scattered(const hd::queue& q, const std::vector<T>& start, const std::vector<int>& places,
                         const std::vector<Term>& terms, std::optional<double> largest_term = {}) {
  auto cells = array_of(q, start, {.name = "cells"});
  const auto at = array_of(q, places);
  const auto amounts = array_of(q, terms);
  hd::scatter_sum(q, places.size(), cells, deposit<Term>{hd::in(q, at), hd::in(q, amounts)},
                  {.name = "deposit", .largest_term = largest_term});
  std::vector<T> result = hd::to_vector(q, cells);
  q.wait();
  return result;
}

/// With small whole terms, which any order adds exactly.
template <class T>
void expect_whole_sums(const hd::queue& q) {
  dice random{5};
  for (const scatter_shape& shape : scatter_shapes(q)) {
    const std::vector<int> places = places_for(shape, random);
    const std::vector<T> start(shape.cells, 3);
    std::vector<T> expected = start;
    std::vector<T> terms;
    for (const int place : places) {
      terms.push_back(static_cast<T>(random.below(9) - (std::is_signed_v<T> ? 3 : 0)));
      expected[place] += terms.back();
    }
    EXPECT_TRUE(identical(scattered(q, start, places, terms, 8), expected))
        << shape.cells << " cells, " << shape.terms << " terms";
  }
}

}  // namespace
