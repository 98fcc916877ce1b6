#include "support.hpp"

#include <zlib.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

namespace command::testing {

scratch_folder::scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "heddle-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::system_error{errno, std::generic_category(), name};
  root_ = name;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string scratch_folder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream{path(name), std::ios::binary} << bytes;
  return path(name);
}

std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  return text.str();
}

std::string gzipped(std::string_view text) {
  const scratch_folder folder;
  gzFile file = ::gzopen(folder.path("packed").c_str(), "wb");
  ::gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  ::gzclose(file);
  return contents(folder.path("packed"));
}

std::filesystem::path data_folder() {
  const char* const chosen = std::getenv("HEDDLE_TEST_DATA");
  return chosen != nullptr ? chosen : HEDDLE_DEFAULT_TEST_DATA;
}

std::vector<std::map<std::string, std::string>> expected(std::string_view set) {
  std::ifstream file{data_folder() / set / "expected.tsv"};
  std::string heading;
  std::getline(file, heading);
  std::vector<std::map<std::string, std::string>> table;
  for (std::string line; std::getline(file, line);) {
    auto& row = table.emplace_back();
    std::istringstream names{heading};
    std::istringstream cells{line};
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
    row["path"] = data_folder() / set / row["file"];
  }
  return table;
}

sparse_matrix random_spd(int size, unsigned seed) {
  std::mt19937 random{seed};
  std::uniform_real_distribution<double> value{-1, 1};
  std::vector<entry> entries;
  for (int i = 0; i < size; ++i) {
    entries.push_back({.row = i, .column = i, .value = 0.125});
    const auto neighbours = random() % 40 == 0 ? i : random() % 3;
    for (unsigned k = 0; i > 0 && k < neighbours; ++k) {
      const auto j = static_cast<int>(random() % i);
      const double coupling = value(random);
      entries.push_back({.row = i, .column = j, .value = coupling});
      for (const int end : {i, j})
        entries.push_back({.row = end, .column = end, .value = std::abs(coupling)});
    }
  }
  return compress(size, entries, symmetry::symmetric);
}

}  // namespace command::testing
