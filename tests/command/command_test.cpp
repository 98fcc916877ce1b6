// The built program, run as a user would run it.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <heddle/heddle.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "command_line.hpp"
#include "matrix/read_system.hpp"
#include "support.hpp"

namespace command::testing {
namespace {

// One test for each thread count would lose the comparison between them.
TEST_F(command_line, real_matrices_give_the_same_bits_everywhere) {
  const auto table = expected("spd");
  if (table.empty()) GTEST_SKIP() << no_data;
  for (const auto& record : table) {
    SCOPED_TRACE(record.at("file"));
    const std::string solve = fmt::format("heddle solve '{}' --device ", record.at("path"));
    std::vector<json> rows = run_json("OMP_NUM_THREADS=2 " + solve + "all");
    ASSERT_EQ(rows.size(), heddle::devices().size());
    for (const int threads : {1, 3, 16}) {
      rows.push_back(run_json(fmt::format("OMP_NUM_THREADS={} {}threads", threads, solve)).at(0));
    }
    const json& first = rows.front();
    for (const json& row : rows) {
      for (const char* key : {"solution_hash", "iterations", "relative_residual", "converged"}) {
        EXPECT_EQ(row.at(key), first.at(key)) << row;
      }
    }
    const double iterations = std::stod(record.at("iterations"));
    // The reference stops when its recurrence meets the tolerance, which may leave a restart to do.
    const bool restarts = std::stod(record.at("true_rel_residual_max")) > 1e-8;
    EXPECT_NEAR(first.at("iterations").get<double>(), iterations,
                std::max((restarts ? 0.2 : 0.05) * iterations, 2.0));
    EXPECT_EQ(first.at("rows"), std::stoi(record.at("rows")));
    EXPECT_EQ(first.at("nonzeros"), std::stoi(record.at("nnz")));
    EXPECT_LT(first.at("relative_residual"),
              std::max(1e-8, 2 * std::stod(record.at("true_rel_residual_max"))));
  }
}

TEST_F(command_line, real_files_that_are_damaged_or_unsolvable_are_refused) {
  for (const std::string set : {"other", "mm-format"}) {
    const auto table = expected(set);
    if (table.empty()) GTEST_SKIP() << no_data;
    for (const auto& record : table) {
      if (set == "other" || record.at("file").starts_with("invalid") ||
          record.at("file").starts_with("overflow")) {
        expect_refusal(fmt::format("heddle solve '{}'", record.at("path")), record.at("path"));
      }
    }
  }
}

TEST_F(command_line, solves_from_a_pipe_and_writes_x) {
  create("a.mtx", coordinate("symmetric", "2 2 3\n1 1 4\n2 1 1\n2 2 3\n"));
  create("-b \xE9.mtx", "%%MatrixMarket vector array real general\n2\n1\n2\n");
  const json row = run_json("cat a.mtx | heddle solve /dev/stdin --rhs './-b \xE9.mtx' --output 007").at(0);
  EXPECT_EQ(row.at("device"), "sequential");
  EXPECT_EQ(row.at("converged"), true);
  EXPECT_GT(row.at("seconds"), 0);
  const std::vector<double> x = read_vector(folder.path("007"), 2);
  EXPECT_DOUBLE_EQ(x[0], 1.0 / 11);
  EXPECT_DOUBLE_EQ(x[1], 7.0 / 11);
}

TEST_F(command_line, reads_gzip_from_a_file_or_a_pipe) {
  create("a.mtx.gz", gzipped("%%MatrixMarket matrix array unsigned-integer symmetric\n2 2\n4\n0\n16\n"));
  create("b.mtx.gz", gzipped("%%MatrixMarket vector array real general\n2\n4\n-32\n"));
  EXPECT_EQ(run("cat b.mtx.gz | heddle solve a.mtx.gz --rhs /dev/stdin --output x").status, 0);
  EXPECT_EQ(read_vector(folder.path("x"), 2), (std::vector{1.0, -2.0}));
}

TEST_F(command_line, writing_x_to_a_descriptor_keeps_what_its_file_holds) {
  for (const std::string output : {"/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log"}) {
    create("log", "earlier\n");
    EXPECT_EQ(run("heddle solve poisson:1 --output " + output).status, 0) << output;
    const std::string log = contents(folder.path("log"));
    EXPECT_TRUE(log.starts_with("earlier\n") && log.ends_with("\n1 1\n1\n")) << output << '\n' << log;
  }
  for (const std::string ending : {"", " | cat"}) {
    const std::string out = run("heddle solve poisson:1 --output /dev/stdout" + ending).out;
    EXPECT_TRUE(out.starts_with("poisson:1: 1 rows") && out.ends_with("\n1 1\n1\n")) << out;
  }
}

TEST_F(command_line, the_hash_is_fnv_1a_of_the_solution) {
  // Of the bytes 00 00 00 00 00 00 f0 3f, which are 1.0.
  EXPECT_EQ(run_json("heddle solve poisson:1").at(0).at("solution_hash"), "aab1693229ba1db8");
}

TEST_F(command_line, prints_a_row_for_each_device) {
  const result ran = run("heddle solve poisson:24 --device ALL");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "") << "progress is for terminals";
  for (const heddle::device& device : heddle::devices()) {
    EXPECT_PRED_FORMAT2(IsSubstring, (std::ostringstream{} << '\n' << device << ' ').str(), ran.out);
  }
}

TEST_F(command_line, exits_with_1_short_of_the_tolerance) {
  const json row = run_json("heddle solve poisson:8 --max-iterations 3 --output x.mtx", 1).at(0);
  EXPECT_EQ(row.at("converged"), false);
  EXPECT_EQ(row.at("iterations"), 3);
  EXPECT_GT(row.at("relative_residual"), 1e-2);
  EXPECT_PRED_FORMAT2(IsSubstring, "not converged", contents(folder.path("x.mtx")));
  EXPECT_EQ(run_json("heddle solve poisson:8 --max-iterations 010", 1).at(0).at("iterations"), 10);
  EXPECT_LT(run_json("heddle solve poisson:8 --tol 0.1").at(0).at("iterations"),
            run_json("heddle solve poisson:8").at(0).at("iterations"));
}

TEST_F(command_line, exits_with_1_when_rounding_forbids_the_tolerance) {
  // No double x makes 237 x round to 1.
  create("a.mtx", coordinate("general", "1 1 1\n1 1 237\n"));
  create("b.mtx", coordinate("general", "1 1 1\n1 1 1\n"));
  const std::string solve = "heddle solve a.mtx --rhs b.mtx --tol 1e-16";
  const json row = run_json(solve, 1).at(0);
  EXPECT_EQ(row.at("converged"), false);
  EXPECT_GT(row.at("relative_residual"), 1e-16);
  EXPECT_PRED_FORMAT2(IsSubstring, "rounding stopped it", run(solve).err);
}

TEST_F(command_line, exits_with_2_for_bad_usage) {
  expect_refusal("heddle", "a subcommand is required");
  expect_refusal("heddle slove", "slove");
  expect_refusal("heddle solve", "MATRIX is required");
  expect_refusal("heddle solve poisson:2 --device abacus", "abacus");
  for (const std::string option : {"--tol=-1", "--tol nan", "--tol 1e8", "--tol 0,1", "--tol ''", "--rhs ''",
                                   "--max-iterations=-1", "--max-iterations 2.5", "--max-iterations ''",
                                   "--max-iterations 99999999999999999999", "--output ''", "--fast"}) {
    expect_refusal("heddle solve poisson:2 " + option, option.substr(0, option.find_first_of(" =")));
  }
}

TEST_F(command_line, exits_with_2_for_bad_input_and_writes_nothing) {
  create("a.mtx", coordinate("symmetric", "3 3 6\n1 1 1\n2 2 1\n3 3 1\n2 1 -.9\n3 1 -.8\n3 2 -.7\n"));
  expect_refusal("heddle solve a.mtx --output x.mtx", "a.mtx: the matrix is not positive definite");
  EXPECT_FALSE(std::filesystem::exists(folder.path("x.mtx")));
  expect_refusal("heddle solve a.mtx --output ./a.mtx", "would replace an input");
  expect_refusal("heddle solve a.mtx --output absent/x.mtx", "absent/x.mtx: can't write it");
  expect_refusal("heddle solve poisson:2 --rhs a.mtx", "a.mtx:2: the right-hand side is 3 x 3");
  expect_refusal("heddle solve poisson:2 >/dev/full", "can't write to standard output");
}

TEST_F(command_line, a_huge_header_allocates_nothing) {
  create("rows.mtx", coordinate("symmetric", "2000000000 2000000000 1\n1 1 1\n"));
  create("entries.mtx", coordinate("general", "9 9 2000000000\n1 1 1\n"));
  create("array.mtx", "%%MatrixMarket matrix array real general\n46000 46000\n1\n");
#ifdef __SANITIZE_ADDRESS__
  const std::string limited = "ASAN_OPTIONS=max_allocation_size_mb=100 heddle solve ";
#else
  const std::string limited = "ulimit -d 200000 && heddle solve ";
#endif
  expect_refusal(limited + "rows.mtx", "can't fill the diagonal");
  expect_refusal(limited + "entries.mtx", "the file ends after 1 of");
  expect_refusal(limited + "array.mtx", "the file ends after 1 of");
}

TEST_F(command_line, info_accounts_for_every_back_end) {
  const json info = run_json("heddle info").at(0);
  const result text = run("heddle info");
  EXPECT_EQ(text.status, 0);
  EXPECT_EQ(info.at("backends").size(), heddle::backends().size());
  for (const json& backend : info.at("backends")) {
    EXPECT_PRED_FORMAT2(IsSubstring, backend.at("name").get<std::string>(), text.out);
    if (backend.at("available")) continue;
    EXPECT_NE(backend.at("reason"), "");
    EXPECT_PRED_FORMAT2(IsSubstring, backend.at("reason").get<std::string>(), text.out);
  }
  ASSERT_EQ(info.at("devices").size(), heddle::devices().size());
  for (const json& device : info.at("devices")) {
    const std::string name = device.at("device");
    EXPECT_EQ(run_json("heddle solve poisson:2 --device " + name).at(0).at("device"), name);
  }
  EXPECT_EQ(run("heddle --version").out, "heddle " + info.at("version").get<std::string>() + "\n");
}

TEST_F(command_line, info_says_which_tools_were_found_and_how_to_get_the_others) {
  const json compiler = run_json("heddle info").at(0).at("tools").at(0);
  EXPECT_EQ(compiler.at("name"), "compiler");
  EXPECT_EQ(compiler.at("available"), true);
  const result without = run("CXX=no-such-compiler HEDDLE_BLAS=no-such-blas heddle info");
  EXPECT_EQ(without.status, 0);
  for (const char* part : {"compiler    unavailable: ", "no-such-compiler", "Install g++", "no-such-blas"})
    EXPECT_PRED_FORMAT2(IsSubstring, part, without.out);
}

}  // namespace
}  // namespace command::testing
