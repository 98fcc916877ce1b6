// A text's subscripts are checked: at the launch where the text shows an overrun, and otherwise as it runs.
#include <array>
#include <functional>
#include <heddle/runtime_kernel.hpp>
#include <random>

#include "fixtures.hpp"

namespace {

using hd::index_t;

enum class outcome : std::uint8_t { fine, refused_at_launch, refused_at_wait };

struct trial {
  const char* body;
  index_t n;
  outcome expected;
  const char* preamble = "";
};

/// `y` has 8 elements, between others that must not change. `m` is 3.
void expect_outcome(const hd::queue& q, const trial& each) {
  SCOPED_TRACE(each.body);
  hd::array<int> all = array_of(q, std::vector<int>(72, -1));
  const hd::array<int> index = array_of(q, std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, -1});
  const hd::view<int> y = hd::inout(q, all).sub(hd::box<1>::between({32}, {40}));
  const hd::runtime_kernel kernel{"k", "int* y, const int* index, int m", each.body, each.preamble};
  const auto launch = [&] { kernel.launch(q, each.n, {y, index, 3}); };
  if (each.expected == outcome::refused_at_launch) {
    EXPECT_ERROR(out_of_bounds, launch());
  } else {
    launch();
  }
  if (each.expected == outcome::refused_at_wait) {
    EXPECT_ERROR(out_of_bounds, q.wait());
  }
  std::vector<int> outside = hd::to_vector(q, all);
  outside.erase(outside.begin() + 32, outside.begin() + 40);
  EXPECT_EQ(outside, std::vector<int>(64, -1));
}

DEVICE_TEST(subscripts, that_the_text_shows_are_refused_at_the_launch) {
  for (const char* body :
       {"if (i < n) y[i] = 9;", "if (i >= n) return; y[i] = 9;", "if (i > 0 && i < 9) { y[i] = 9; }",
        "if (i == 0) m = m; else y[i] = 9;", "y[i - 1] = 9;", "y[i * m / 3] = 9;"}) {
    expect_outcome(q, {body, 9, outcome::refused_at_launch});
  }
}

DEVICE_TEST(subscripts, in_bounds_are_left_alone) {
  for (const trial& each : std::initializer_list<trial>{
           {"if (i < 8) y[i] = 9;", 100, outcome::fine},
           {"if (i + 1 >= n) return; y[i] = index[i + 1];", 9, outcome::fine},
           {"if (i != 8) y[i] = i > 0 ? index[i - 1] : 0;", 9, outcome::fine},
           {"if (index[i] == 8) return; y[i] = 9;", 9, outcome::fine},
           {"for (int k = 0; k < 4; ++k) y[4 * i + k] = k;", 2, outcome::fine},
           {"y += 4; y[i - 4] = 9;", 8, outcome::fine},
           {"auto p = y + i; if (p) *p = 9;", 8, outcome::fine},
           {"auto p = &y[i]; if (i < 8) *p = 9;", 99, outcome::fine},
           {"set(&y[i], &y[i + 1]);", 8, outcome::fine,
            "template <class T> void set(T* a, T* b) { while (a != b) *a++ = 9; }"},
           {"y[second] = 9; y[index[i] > 0] = 9; y[seven{}] = 9;", 1, outcome::fine,
            "enum { first, second }; struct seven { operator int() const { return 7; } };"},
           {"set(y, i);", 8, outcome::fine, "void set(int* to, long k) { to[k] = 9; }"},
           {"set(y + i); reinterpret_cast<unsigned*>(y)[i] = 9;", 8, outcome::fine,
            "template <class T> void set(T* to) { *to = 9; }"},
       }) {
    expect_outcome(q, each);
  }
}

DEVICE_TEST(subscripts, that_only_a_run_shows_fail_the_wait) {
  for (const trial& each : std::initializer_list<trial>{
           {"y[index[i]] = 9;", 9, outcome::refused_at_wait},
           {"if (i == 9) y[index[i]] = 9;", 10, outcome::refused_at_wait},
           {"for (int k = 0; k <= 4; ++k) if (k == 4 * i) y[4 * i + k] = k;", 2, outcome::refused_at_wait},
           {"{ const long i = index[8]; y[i] = 9; }", 1, outcome::refused_at_wait},
           {"long k = i; k += 8; y[k] = 9;", 1, outcome::refused_at_wait},
           {"long k = i; grow(k); y[k] = 9;", 1, outcome::refused_at_wait, "void grow(long& k) { k += 8; }"},
           {"m *= 3; y[m] = 9;", 1, outcome::refused_at_wait},
           {"for (int k = 0; k < 2; ++k) { k += 8; y[k] = 9; }", 1, outcome::refused_at_wait},
           {"const unsigned char k = 250; const signed char j = k; y[j] = 9;", 1, outcome::refused_at_wait},
           {"auto p = &y[i]; p[1] = 9;", 8, outcome::refused_at_wait},
           {"if (i == 9) set(&y[i]);", 10, outcome::refused_at_wait, "void set(int* to) { *to = 9; }"},
           {"atomicAdd(&y[index[i]], 1);", 9, outcome::refused_at_wait},
           {"auto p = m > 0 ? y : nullptr; if (p != nullptr) p[8] = 9;", 1, outcome::refused_at_wait},
           {"auto p = m > 0 ? y : index; y[0] = p[8];", 1, outcome::refused_at_wait},
           {"for (auto p = y; p <= y + 8; ++p) *p = p - y;", 1, outcome::refused_at_wait},
           {"*(y + 8) = 9;", 1, outcome::refused_at_wait},
           {"atomicAdd(y + index[i], 1);", 9, outcome::refused_at_wait},
           {"AT(8) = 9;", 1, outcome::refused_at_wait, "#define AT(k) y[k]"},
           {"set(y);", 1, outcome::refused_at_wait, "template <class P> void set(P to) { to[8] = 9; }"},
       }) {
    expect_outcome(q, each);
  }
}

/// A store under random conditions, and whether it leaves `y`, as plain C++ works that out.
struct random_store {
  explicit random_store(std::mt19937& source) {
    const auto pick = [&](int least, int most) { return std::uniform_int_distribution{least, most}(source); };
    const int scale = pick(-2, 3);
    const int shift = pick(-3, 8);
    const int rounds = pick(1, 3);
    const int divisor = pick(1, 3);
    const int modulus = pick(0, 1) == 0 ? 100 : pick(5, 9);
    const int limit = pick(0, 6);
    const int relation = pick(0, 3);
    const auto text = [](int number) { return "(" + std::to_string(number) + ")"; };
    body = "if (i + 1 " + std::string{std::array{"<", ">=", "==", "!="}.at(relation)} + text(limit) +
           " + m) return; for (int k = 0; k < " + text(rounds) + "; ++k) atomicAdd(&y[((" + text(scale) +
           " * i + k) / " + text(divisor) + " + " + text(shift) + ") % " + text(modulus) + "], 1);";
    stays_inside = [=](index_t n) {
      bool inside = true;
      for (index_t i = 0; i < n; ++i) {
        const index_t gap = i + 1 - (limit + 3);
        if (std::array{gap < 0, gap >= 0, gap == 0, gap != 0}.at(relation)) continue;
        for (int k = 0; k < rounds; ++k) {
          const index_t place = ((scale * i + k) / divisor + shift) % modulus;
          inside &= place >= 0 && place < 8;
        }
      }
      return inside;
    };
  }

  std::string body;
  std::function<bool(index_t)> stays_inside;
};

DEVICE_TEST(subscripts, are_refused_exactly_when_they_overrun) {
  std::mt19937 source{18};  // NOLINT(bugprone-random-generator-seed)
  hd::array<int> all = array_of(q, std::vector<int>(72));
  const hd::view<int> y = hd::inout(q, all).sub(hd::box<1>::between({32}, {40}));
  for (int round = 0; round < 16; ++round) {
    const random_store store{source};
    const hd::runtime_kernel kernel{"k", "int* y, int m", store.body};
    for (index_t n = 0; n < 12; ++n) {
      SCOPED_TRACE(store.body + " over " + std::to_string(n));
      const auto run = [&] {
        kernel.launch(q, n, {y, 3});
        q.wait();
      };
      if (store.stays_inside(n)) {
        run();
      } else {
        EXPECT_ERROR(out_of_bounds, run());
      }
    }
  }
  std::vector<int> outside = hd::to_vector(q, all);
  outside.erase(outside.begin() + 32, outside.begin() + 40);
  EXPECT_EQ(outside, std::vector<int>(64));
}

DEVICE_TEST(subscripts, with_a_comma_are_refused) {
  EXPECT_ERROR(compile_failed, (hd::runtime_kernel{"k", "int* x", "x[i, j] = 1;"}));
  hd::array<int> x = array_of(q, std::vector{0, 0});
  hd::runtime_kernel{"k", "int* x", "x[max(i, 1)] = INT_MAX; swap(x[sum<0, 0>], x[1]);",
                     "template <int A, int B> constexpr int sum = A + B;"}
      .launch(q, 1, {x});
  EXPECT_EQ(hd::to_vector(q, x), (std::vector{2147483647, 0}));
}

DEVICE_TEST(subscripts, name_their_array_and_line) {
  hd::array<float, 2> grid{q, hd::box{3, 4}};
  const hd::array<int> index = array_of(q, std::vector{4});
  const hd::runtime_kernel kernel{"put", "hd::view<float, 2> u, const int* index",
                                  "u(0, 0) = 1;\nu(2, index[i]) = 2;"};
  kernel.launch(q, 1, {grid, index});
  const hd::error thrown = error_from([&] { q.wait(); });
  EXPECT_TRUE(mentions(thrown, "index (2, 4) is out of bounds"));
  EXPECT_EQ(thrown.array(), "u");
  EXPECT_STREQ(thrown.where().file_name(), "put.body");
  EXPECT_EQ(thrown.where().line(), 2);
}

DEVICE_TEST(subscripts, of_an_unchecked_kernel_reach_past_their_argument) {
  hd::array<int> all = array_of(q, std::vector{1, 0});
  const hd::runtime_kernel kernel{"k", "int* y", "y[y[0]] = 7;"};
  kernel.unchecked().launch(q, 1, {hd::inout(q, all).sub(1)});
  EXPECT_EQ(hd::to_vector(q, all), (std::vector{1, 7}));
}

DEVICE_TEST(subscripts, of_a_pipeline_keep_to_their_own_element_at_every_size) {
  const hd::runtime_kernel difference{"difference", "const float* x, float* y",
                                      "if (i > 0) y[i] = x[i] - x[i - 1];"};
  const hd::runtime_kernel own{"own", "const float* x, float* y", "const auto at = x + i; y[i] = *at + 1;"};
  for (const index_t n : {index_t{10}, q.policy() == hd::policy::sim ? 1000 : index_t{5'000'000}}) {
    const std::vector<float> x(n, 1);
    std::vector<float> y(n);
    EXPECT_ERROR(out_of_bounds, difference.pipeline(q, n, {x, y}));
    own.pipeline(q, n, {x, y});
    EXPECT_EQ(y, std::vector<float>(n, 2));
  }
}

DEVICE_TEST(texts_on_sim, show_their_races_and_unwritten_reads) {
  if (q.policy() != hd::policy::sim) GTEST_SKIP() << "Only sim finds these.";
  hd::array<int> x = array_of(q, counting(100));
  hd::runtime_kernel{"race", "int* x", "x[i / 2] += 1;"}.launch(q, 100, {x});
  EXPECT_ERROR(data_race, q.wait());
  hd::runtime_kernel{"atomic", "int* x", "atomicAdd(&x[i / 2], 1);"}.launch(q, 100, {x});
  q.wait();
  hd::runtime_kernel{"between", "int* x", "x[i] += team.single([] { return 1; });"}.launch_teams(q, 3, {x});
  EXPECT_ERROR(check_failed, q.wait());
  hd::runtime_kernel{"within", "int* x", "const int old = x[i]; team.single([=] { x[i] = old + 1; });"}
      .launch_teams(q, 3, {x});
  q.wait();
  const hd::array<double> fresh{q, 100};
  hd::runtime_kernel{"unwritten", "int* x, hd::view<const double> y", "x[i] = y[i] > 0;"}.launch(q, 100,
                                                                                                 {x, fresh});
  EXPECT_ERROR(uninitialised_read, q.wait());
}

}  // namespace
