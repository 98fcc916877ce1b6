// What the reader refuses, and that it names the cause and the line.

#include <gtest/gtest.h>

#include "matrix/input_error.hpp"
#include "matrix/line_reader.hpp"
#include "matrix/poisson.hpp"
#include "matrix/read_system.hpp"
#include "support.hpp"

namespace command::testing {
namespace {

template <class Action>
void expect_refusal(Action action, const std::string& wanted) {
  try {
    action();
    ADD_FAILURE() << "accepted, but should say: " << wanted;
  } catch (const input_error& error) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, wanted, error.what());
  }
}

void refuses(const std::string& text, const std::string& wanted) {
  const scratch_folder folder;
  expect_refusal([&] { read_matrix(folder.write("a.mtx", text)); }, wanted);
}

void refuses_general(const std::string& body, const std::string& wanted) {
  refuses(coordinate("general", body), wanted);
}

TEST(refusal, other_kinds_of_file) {
  const scratch_folder folder;
  expect_refusal([&] { read_matrix(folder.path("none.mtx")); }, "none.mtx: can't open it: No such file");
  expect_refusal([&] { read_matrix(folder.path()); }, "Is a directory");
  refuses("", "a.mtx: the file is empty");
  refuses("\n \n", "the file is blank");
  refuses(gzipped(""), "the file is empty");
  refuses(gzipped(gzipped("%")), "gzip twice");
  refuses("BZh91AY", "bzcat");
  refuses("\xFD\x37zXZ", "xzcat");
  refuses("\x28\xB5\x2F\xFD", "zstdcat");
  refuses("PK\3\4", "zip archive");
  for (const char* magic : {"ustar", "ustar  "})
    refuses(gzipped(std::string(257, 'a') + magic + std::string(250, '\0')), "tar archive");
  refuses("\xFF\xFE%", "UTF-16");
  refuses("\x1B[2J,2\n", "a.mtx:1: not a Matrix Market file");
  refuses("\x1B[2J,2\n", R"(found "\x1b[2J,2")");
  refuses(std::string(3 * line_reader::max_line_bytes, '\0'), "a.mtx:1: the line is over the limit");
}

TEST(refusal, damaged_gzip_archives) {
  const std::string whole = gzipped(coordinate("general", "1 1 1\n1 1 1.2345678\n"));
  for (std::size_t size = 2; size < whole.size(); ++size)
    refuses(whole.substr(0, size), "archive is cut short");

  // The checksum is found wrong long after the text is.
  std::string damaged = gzipped(coordinate("general", "1 1 1\n1 1 ?\n") + std::string(100'000, '\n'));
  refuses(damaged, R"(a.mtx:3: the value "?" is not a number)");
  ++damaged[damaged.size() - 8];
  refuses(damaged, "a.mtx: the gzip archive is damaged");
}

TEST(refusal, damaged_headers) {
  refuses("%%MatrixMarket matrix coordinate real\n", ":1: the banner's symmetry is missing");
  refuses("%%MatrixMarket matrix sparse real general\n", R"(:1: the banner's format is "sparse")");
  refuses("%%MatrixMarket matrix array pattern general\n", ":1: a pattern needs the coordinate format");
  refuses("%%MatrixMarket matrix array real general\n1 1 1\n", R"(:2: unexpected "1" after the sizes)");
  refuses_general("% only this\n", ":2: the file ends before");
  refuses_general("2 2\n", ":2: the line ends before the entry count");
  refuses_general("-2 2 2\n", R"(:2: the row count "-2" is outside the limits)");
}

TEST(refusal, damaged_entries) {
  refuses_general("2 2 2\r\n1 1 1\r\n\r\n0 2 1\r\n",
                  R"(:5: the row index "0" is outside the limits, 1 to 2)");
  refuses_general("2 2 2\r1 1 1\r2 3 1\r", R"(:4: the column index "3" is outside)");
  refuses_general("2 2 2\n1.5 1 1\n", "is not a whole number");
  refuses_general("2 2 2\n1 1 1\n", ":3: the file ends after 1 of the 2 entries that line 2 declares");
  refuses_general("1 1 1\n1 1 1\n1 1 2\n", R"(:4: found "1 1 2" after the 1 entries)");
  refuses_general("1 1 1\n1 1\n", ":3: the line ends before the value");
  refuses_general("1 1 1\n1 1 1 0\n", R"(:3: unexpected "0" after the value)");
  refuses_general("1 1 1\n1 1 1,5\n", "Use a point for decimals");
  for (const std::string value : {"1.5x", "+-1", "1e", "1.0-2", "0x10", "+"}) {
    refuses_general("1 1 1\n1 1 " + value, ":3: the value \"" + value + "\" is not a number");
  }
  for (const std::string value : {"nan", "-Inf"}) refuses_general("1 1 1\n1 1 " + value, "is not finite");
  for (const std::string value : {"1e309", "1D-999"})
    refuses_general("1 1 1\n1 1 " + value, "outside the range");
  for (const std::string value : {"-1", "1e20"}) {
    refuses("%%MatrixMarket matrix array unsigned-integer general\n1 1\n" + value,
            ":3: the value is outside the range of an unsigned");
  }
  refuses_general("1 1 2\n1 1 1e308\n1 1 1e308\n", ":4: the values given for (1, 1) add up past");
  refuses(coordinate("symmetric", "2 2 4\n1 1 4\n1 2 1\n2 1 1\n2 2 4\n"),
          ":5: the banner says that one triangle");
}

TEST(refusal, sizes_past_the_limit) {
  refuses_general("2147483648 2147483648 1\n", "is outside the limits, 0 to 2147483647");
  refuses_general("2 2 99999999999999999999999\n", "is outside the limits, 0 to 2147483647");
  refuses("%%MatrixMarket matrix array real general\n2000000000 2000000000\n", "over the limit");
  for (const char* name : {"poisson:", "poisson:0", "poisson:-3", "poisson:675", "poisson:4x", "poisson:1e2",
                           "poisson:99999999999999999999"}) {
    expect_refusal([&] { poisson_side(name); }, "N must be a whole number from 1 to the limit of 674");
  }
}

TEST(refusal, matrices_that_conjugate_gradients_cannot_solve) {
  refuses("%%MatrixMarket matrix coordinate complex hermitian\n", ":1: the values are complex");
  refuses("%%MatrixMarket vector array real general\n1\n1\n", ":2: this is a vector");
  refuses(coordinate("skew-symmetric", "2 2 1\n2 1 1\n"), "skew-symmetric");
  refuses_general("0 0 0\n", ":2: the matrix is empty");
  refuses_general("2 3 9\n", ":2: the matrix is 2 x 3, not square");
  refuses_general("2 2 4\n1 1 4\n%\n2 1 1\n\n2 2 4\n1 2 1.000001\n",
                  ":8: the matrix is not symmetric: (1, 2) is 1.000001 but (2, 1) is 1");
  refuses_general("2 2 3\n1 1 4e-300\n2 1 1e-300\n2 2 4e-300\n", R"(change "general" to "symmetric")");
  refuses_general("2 2 2\n1 1 1\n1 1 1\n",
                  "a.mtx: the matrix is not positive definite: diagonal entry (2, 2)");
  refuses_general("2 2 2\n1 1 1\n2 2 -3\n", ":4: the matrix is not positive definite: diagonal entry (2, 2)");
  refuses(coordinate("symmetric", "2 2 3\n1 1 1\n2 1 3\n2 2 4\n"), ":4: the matrix is not positive definite");
}

TEST(refusal, spares_asymmetry_from_rounding) {
  const scratch_folder folder;
  const std::string body = "3 3 6\n1 1 4\n2 2 4\n3 3 4\n1 2 1.000000000000001\n2 1 1\n1 3 1e-17\n";
  EXPECT_EQ(nonzeros(read_matrix(folder.write("a.mtx", coordinate("general", body)))), 6);
}

TEST(refusal, right_hand_sides_of_the_wrong_shape) {
  const scratch_folder folder;
  for (const std::string sizes : {"3 1 0", "2 2 0", "2147483647 1 0"}) {
    expect_refusal([&] { read_vector(folder.write("b.mtx", coordinate("general", sizes)), 4); },
                   "but the matrix needs 4 x 1");
  }
}

}  // namespace
}  // namespace command::testing
