// heddle bench, and the profile and trace of a solve.

#include <gmock/gmock.h>

#include <heddle/heddle.hpp>
#include <map>

#include "command_line.hpp"

namespace command::testing {
namespace {

std::vector<heddle::device> all_devices() {
  std::vector<heddle::device> all = heddle::devices();
  all.push_back(heddle::device::select("sim"));
  return all;
}

TEST_F(command_line, bench_reports_transfers_only_where_there_are_any) {
  const json simulated = run_json("heddle bench --device sim").at(0);
  EXPECT_EQ(simulated["device"], "sim:0");
  for (const char* key :
       {"copy_gb_per_s", "triad_gb_per_s", "dot_gb_per_s", "launch_us", "reduction_us", "upload_gb_per_s",
        "download_gb_per_s", "pinned_upload_gb_per_s", "pinned_download_gb_per_s"}) {
    EXPECT_GT(simulated.value(key, 0.0), 0) << key;
  }
  const result on_cpu = run("heddle bench");
  EXPECT_PRED_FORMAT2(IsSubstring, "dot product", on_cpu.out);
  EXPECT_EQ(on_cpu.out.find("upload"), std::string::npos);
  EXPECT_EQ(run("heddle bench --device nothing").status, 2);
}

TEST_F(command_line, profile_counts_each_kernel_and_changes_no_result) {
  for (const heddle::device& device : all_devices()) {
    const std::string solve = "heddle solve poisson:10 --json --device " + device.name();
    const result plain = run(solve);
    const result profiled = run("HEDDLE_PROFILE=1 " + solve);
    EXPECT_EQ(plain.err, "");
    const json row = json::parse(profiled.out);
    EXPECT_EQ(row["solution_hash"], json::parse(plain.out)["solution_hash"]);
    const std::string calls{fmt::format("update residual +{} ", row["iterations"].get<int>())};
    EXPECT_THAT(profiled.err, ::testing::ContainsRegex(calls));
    EXPECT_PRED_FORMAT2(IsSubstring, "peak of device memory", profiled.err);
    const bool has_own_memory = device.name().find(':') != std::string::npos;
    EXPECT_EQ(profiled.err.find("copy host to device") != std::string::npos, has_own_memory) << profiled.err;
  }
}

TEST_F(command_line, profile_names_an_unnamed_kernel_by_its_line) {
  const result ran = run("HEDDLE_PROFILE=1 heddle bench --device sim");
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("probe.cpp:[0-9]+ +2 "));
}

TEST_F(command_line, profile_and_trace_show_regions_and_bandwidth) {
  const result ran = run("HEDDLE_PROFILE=1 HEDDLE_TRACE=regions.json heddle solve poisson:10 --device sim");
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("regions +calls +host +device\n  solve +1 "));
  EXPECT_THAT(ran.err, ::testing::ContainsRegex("update residual [^\n]* GB/s"));
  const json trace = json::parse(contents(folder.path("regions.json")));
  int found = 0;
  for (const json& event : trace["traceEvents"])
    found += event["name"] == "solve" && event["ph"] == "X" ? 1 : 0;
  EXPECT_EQ(found, 1);
}

TEST_F(command_line, trace_lists_a_queues_work_in_order) {
  for (const heddle::device& device : all_devices()) {
    const json row =
        run_json("HEDDLE_TRACE='a \"b\".json' heddle solve poisson:10 --device " + device.name()).at(0);
    const json trace = json::parse(contents(folder.path("a \"b\".json")));
    std::map<std::pair<int, int>, double> free_from;
    int updates = 0;
    for (const json& event : trace["traceEvents"]) {
      if (event["ph"] != "X" || event["name"] == "solve") continue;  // A region spans its waits.
      double& end = free_from[{event["pid"], event["tid"]}];
      EXPECT_GE(event["ts"].get<double>(), end - 1e-3) << event;
      end = event["ts"].get<double>() + event["dur"].get<double>();
      if (event["name"] == "update residual") ++updates;
    }
    EXPECT_EQ(updates, row["iterations"]) << device;
  }
  EXPECT_EQ(run("ls -A | grep -c part$").out, "0\n");
}

TEST_F(command_line, trace_that_cannot_be_written_says_so_and_spares_the_solve) {
  for (const char* path : {"no/such/folder.json", "."}) {
    const result ran = run(fmt::format("HEDDLE_TRACE={} heddle solve poisson:4", path));
    EXPECT_EQ(ran.status, 0);
    EXPECT_PRED_FORMAT2(IsSubstring, "can't write the trace", ran.err);
  }
}

}  // namespace
}  // namespace command::testing
