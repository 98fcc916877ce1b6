// Running the built program through a shell.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support.hpp"

namespace command::testing {

using nlohmann::json;
using ::testing::IsSubstring;

struct result {
  int status = 0;
  std::string out;
  std::string err;
};

class command_line : public ::testing::Test {
 protected:
  // Runs a shell line in `folder`, where `heddle` is the built program. Idle OpenMP threads sleep, because
  // they may outnumber the cores.
  result run(const std::string& line) {
    const std::string script = fmt::format(
        "cd '{}' && export PATH='{}':\"$PATH\" OMP_WAIT_POLICY=passive HEDDLE_DEVICE=sequential && ({}) >out "
        "2>err",
        folder.path(), HEDDLE_COMMAND_FOLDER, line);
    const int status =
        std::system(script.c_str());  // NOLINT(bugprone-command-processor): pipes are under test.
    return {WEXITSTATUS(status), contents(folder.path("out")), contents(folder.path("err"))};
  }

  std::vector<json> run_json(const std::string& line, int status = 0) {
    const result ran = run(line + " --json");
    EXPECT_EQ(ran.status, status) << line << '\n' << ran.err;
    std::vector<json> objects;
    std::istringstream out{ran.out};
    for (std::string text; std::getline(out, text);) objects.push_back(json::parse(text));
    return objects;
  }

  void expect_refusal(const std::string& line, const std::string& cause) {
    const result ran = run(line);
    EXPECT_EQ(ran.status, 2) << line;
    EXPECT_EQ(ran.out, "") << line;
    EXPECT_TRUE(ran.err.starts_with("heddle: ")) << ran.err;
    EXPECT_PRED_FORMAT2(IsSubstring, cause, ran.err) << line;
  }

  void create(const std::string& name, const std::string& bytes) { (void)folder.write(name, bytes); }

  scratch_folder folder;
};

}  // namespace command::testing
