// What the reader accepts, and that it reads the right values.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "matrix/input_error.hpp"
#include "matrix/market_file.hpp"
#include "matrix/poisson.hpp"
#include "matrix/read_system.hpp"
#include "support.hpp"

namespace command::testing {
namespace {

void expect_same(const sparse_matrix& a, const sparse_matrix& b) {
  EXPECT_EQ(a.row_starts, b.row_starts);
  EXPECT_EQ(a.columns, b.columns);
  EXPECT_EQ(a.values, b.values);
}

sparse_matrix read_any_shape(const std::string& path) {
  market_file file{path};
  return compress(file.header().rows, file.read_entries(), file.header().kind);
}

void expect_recorded_sums(const std::map<std::string, std::string>& record) {
  const sparse_matrix a = read_any_shape(record.at("path"));
  double sum = 0;
  double weighted = 0;
  double magnitude = 0;
  for (std::int64_t i = 0; i < rows(a); ++i) {
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
      const double term = a.values[k] * static_cast<double>((i + 1) + (2 * (a.columns[k] + std::int64_t{1})));
      sum += a.values[k];
      weighted += term;
      magnitude += std::abs(term);
    }
  }
  EXPECT_EQ(rows(a), std::stoll(record.at("rows")));
  EXPECT_EQ(nonzeros(a) - std::ranges::count(a.values, 0.0), std::stoll(record.at("nonzero_values")));
  EXPECT_NEAR(sum, std::stod(record.at("sum_real")), 1e-13 * magnitude);
  EXPECT_NEAR(weighted, std::stod(record.at("weighted_sum")), 1e-13 * magnitude);
}

TEST(reader, agrees_with_scipy_on_real_files) {
  // SciPy refuses these valid ones. The cases below cover their forms.
  const auto beyond_scipy = [](const std::string& name) {
    return name.starts_with("vector_") || name == "python/windows_newlines.mtx";
  };
  for (const char* set : {"mm-format", "other"}) {
    const auto table = expected(set);
    if (table.empty()) GTEST_SKIP() << no_data;
    for (const auto& record : table) {
      SCOPED_TRACE(record.at("file"));
      const bool is_real = record.at("banner").find("complex") == std::string::npos;
      if (is_real && beyond_scipy(record.at("file"))) {
        EXPECT_GT(nonzeros(read_any_shape(record.at("path"))), 0);
      } else if (is_real && record.at("scipy") == "ok" && std::isfinite(std::stod(record.at("sum_real")))) {
        expect_recorded_sums(record);
      } else {
        EXPECT_THROW(read_any_shape(record.at("path")), input_error);
      }
    }
  }
}

TEST(reader, reads_every_spelling_of_one_matrix) {
  const scratch_folder folder;
  const sparse_matrix wanted{.row_starts = {0, 2, 4}, .columns = {0, 1, 0, 1}, .values = {4, -1.5, -1.5, 30}};
  for (const std::string& text : std::vector<std::string>{
           coordinate("general", "2 2 4\n2 2 30\n1 2 -1.5\n2 1 -1.5\n1 1 4"),
           coordinate("symmetric", "2 2 3\n1 1 4\n1 2 -1.5\n2 2 30\n"),
           coordinate("Hermitian", "2 2 3\n+1 1 +4.\n2 1 -.15D+01\n2 2 0.3+002\n"),
           coordinate("symmetric", "2. 2. 3.\n1.0e+00 1.0e+00 4\n2.0 1.0 -15d-1\n02 02 3E1\n"),
           coordinate("symmetric", "2 2 5\n1 1 1\n2 1 -1\n2 2 30\n1 1 3\n2 1 -0.5\n"),
           coordinate("symmetric", "\n%\n\t2\t2 3 % sizes\n\n1 1 4 \n% half way\n2 1 -1.5\n2 2 30\n\n% end"),
           "\xEF\xBB\xBF%%MatrixMarket matrix array double general\r\n2 2\r\n4\r\n-1.5\r\n-1.5\r\n30\r\n",
           "\n %matrixmarket MATRIX ARRAY REAL SYMMETRIC\r% caf\xE9\r2 2\r4\r-1.5\r30\r",
       }) {
    SCOPED_TRACE(text);
    expect_same(read_matrix(folder.write("a.mtx", text)), wanted);
    expect_same(read_matrix(folder.write("a.mtx.gz", gzipped(text))), wanted);
  }
}

TEST(reader, reads_every_spelling_of_one_vector) {
  const scratch_folder folder;
  for (const std::string text : {
           "vector array real general\n3\n7\n0\n-2\n",
           "vector coordinate integer general\n3 3\n3 -2\n1 3\n1 4\n",
           "matrix array real general\n3 1\n7\n0\n-2\n",
           "matrix array real general\n1 3\n7\n0\n-2\n",
           "matrix coordinate real general\n3 1 2\n1 1 7\n3 1 -2\n",
           "matrix coordinate real general\n1 3 2\n1 1 7\n1 3 -2\n",
       }) {
    EXPECT_EQ(read_vector(folder.write("b.mtx", "%%MatrixMarket " + text), 3),
              (std::vector<double>{7, 0, -2}))
        << text;
  }
}

TEST(reader, reads_unsigned_integers_up_to_64_bits) {
  const scratch_folder folder;
  for (const std::string text :
       {"matrix array unsigned-integer general\n2 1\n0\n18446744073709551615\n",
        "vector coordinate Unsigned-Integer general\n2 1\n2 18446744073709551615\n"}) {
    EXPECT_EQ(read_vector(folder.write("b.mtx", "%%MatrixMarket " + text), 2), (std::vector{0.0, 0x1p64}))
        << text;
  }
}

TEST(reader, takes_no_comment_for_a_tar_header) {
  const scratch_folder folder;
  std::string text = coordinate("general", "%");
  text.resize(256, ' ');
  EXPECT_EQ(read_matrix(folder.write("a.mtx", text + "mustard\n1 1 1\n1 1 4\n")).values, std::vector{4.0});
}

// Entries in any order and either triangle, some split in two, among blank lines and comments.
std::string untidy_text(const sparse_matrix& a, std::mt19937& random) {
  std::vector<std::string> lines;
  for (std::int64_t i = 0; i < rows(a); ++i) {
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1] && a.columns[k] <= i; ++k) {
      std::array<std::int64_t, 2> position{i + 1, a.columns[k] + 1};
      std::ranges::shuffle(position, random);
      const int parts = random() % 4 == 0 ? 2 : 1;
      lines.insert(lines.end(), parts, fmt::format("{} {}", fmt::join(position, "\t"), a.values[k] / parts));
    }
  }
  std::ranges::shuffle(lines, random);
  std::string text = coordinate("symmetric", fmt::format("{0} {0} {1}\n", rows(a), lines.size()));
  constexpr std::array endings{"\n", "\r\n", "\r", " \n\n", "\n% note\r\n"};
  for (const std::string& line : lines) text += line + endings.at(random() % endings.size());
  return text;
}

TEST(reader, recovers_random_matrices_from_untidy_files) {
  const scratch_folder folder;
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random{seed};
    // The first is several times the size of the reader's buffer.
    const sparse_matrix a = random_spd(seed == 0 ? 3000 : static_cast<int>(seed * seed), seed);
    expect_same(read_matrix(folder.write("a.mtx", untidy_text(a, random))), a);
  }
}

TEST(reader, knows_gzip_by_its_contents_and_reads_every_member) {
  const scratch_folder folder;
  for (const unsigned size : {3, 3000}) {
    std::mt19937 random{size};
    const sparse_matrix a = random_spd(static_cast<int>(size), size);
    const std::string text = untidy_text(a, random);
    const std::size_t half = text.size() / 2;
    expect_same(
        read_matrix(folder.write("a.mtx", gzipped(text.substr(0, half)) + gzipped(text.substr(half)))), a);
    // A browser may unpack a download and keep its name.
    expect_same(read_matrix(folder.write("a.mtx.gz", text)), a);
  }
}

TEST(reader, reads_or_refuses_randomly_damaged_files) {
  const scratch_folder folder;
  int refused = 0;
  constexpr int trials = 500;
  for (unsigned seed = 0; seed < trials; ++seed) {
    std::mt19937 random{seed};
    std::string text = untidy_text(random_spd(5, seed), random);
    constexpr std::string_view damage = "0199-+.eD% \n\r\xFF";
    text.replace(random() % text.size(), random() % 3, random() % 12, damage[random() % damage.size()]);
    try {
      EXPECT_GT(std::ranges::min(diagonal(read_matrix(folder.write("a.mtx", text)))), 0) << text;
    } catch (const input_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, trials / 2);
}

TEST(reader, counts_a_crlf_that_straddles_its_buffer_once) {
  const scratch_folder folder;
  for (std::size_t shorter = 0; shorter < 3; ++shorter) {
    line_reader lines{folder.write("a", std::string(line_reader::max_line_bytes - shorter, '%') + "\r\nend")};
    EXPECT_EQ(lines.next().value_or("").size(), line_reader::max_line_bytes - shorter);
    EXPECT_EQ(lines.next(), "end");
    EXPECT_EQ(lines.next(), std::nullopt);
    EXPECT_EQ(lines.line(), 2);
  }
}

TEST(poisson, couples_each_point_to_its_neighbours) {
  for (const int side : {1, 2, 5}) {
    const sparse_matrix a = poisson_matrix(side);
    ASSERT_EQ(rows(a), poisson_rows(side));
    EXPECT_EQ(nonzeros(a), poisson_nonzeros(side));
    for (int i = 0; i < rows(a); ++i) {
      for (int j = 0; j < rows(a); ++j) {
        int distance = 0;
        for (const int unit : {1, side, side * side})
          distance += std::abs((i / unit % side) - (j / unit % side));
        const double coupling = distance == 1 ? -1 : 0;
        ASSERT_EQ(value_at(a, i, j), i == j ? 6 : coupling) << i << ", " << j;
      }
    }
  }
}

}  // namespace
}  // namespace command::testing
