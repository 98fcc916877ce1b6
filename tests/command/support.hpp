#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/sparse_matrix.hpp"

namespace command::testing {

/// A new, empty folder that is removed with the object.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  [[nodiscard]] std::string path(std::string_view name = "") const { return root_ / name; }

  /// Creates the file `name` and returns its path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path root_;
};

std::string contents(const std::string& path);

/// What gzip makes of `text`.
std::string gzipped(std::string_view text);

/// `HEDDLE_TEST_DATA`, or else the data folder beside the source tree.
std::filesystem::path data_folder();

/// The rows of a set's `expected.tsv` by column name, with the file's `path` added. Empty without the data.
std::vector<std::map<std::string, std::string>> expected(std::string_view set);

inline constexpr const char* no_data = "the test matrices are absent: set HEDDLE_TEST_DATA to their folder";

/// A coordinate file: `kind` is the banner's symmetry, and `body` starts at the size line.
inline std::string coordinate(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix coordinate real " + kind + "\n" + body;
}

/// A diagonally dominant symmetric matrix, in which a few rows are far longer than the rest.
sparse_matrix random_spd(int size, unsigned seed);

}  // namespace command::testing
