// Loading and saving .npy files. The elements pass through the host a piece at a time.

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <span>
#include <system_error>
#include <vector>

#include "heddle/copy.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/tensor/rearrange.hpp"
#include "heddle/tensor/tensor.hpp"
#include "os/pending_file.hpp"
#include "support/formatted.hpp"
#include "tensor/npy/header.hpp"

namespace heddle::tensors {
namespace {

namespace fs = std::filesystem;
namespace npy = detail::npy;

constexpr std::size_t piece_bytes = std::size_t{8} << 20U;

std::size_t bytes_of(const tensor& x) { return static_cast<std::size_t>(x.size()) * size_of(x.dtype()); }

error failure(errc code, const char* action, const std::string& path, std::string_view reason) {
  return {code, formatted("can't {} \"{}\": {}", action, path.c_str(), reason)};
}

/// The system would take the part before the null for the whole.
void require_name(const char* action, const std::string& path) {
  if (path.empty()) throw failure(errc::file, action, path, "the path is empty");
  if (path.find('\0') != std::string::npos)
    throw failure(errc::file, action, path, "a null byte follows that path");
}

void read(std::ifstream& file, std::span<char> to) {
  if (!file.read(to.data(), static_cast<std::streamsize>(to.size())))
    throw npy::refusal{errc::file, file.eof() ? "it ends before its stated size" : "reading it failed"};
}

template <std::size_t Width>
void reverse_each(std::span<char> elements) {
  for (std::size_t at = 0; at < elements.size(); at += Width)
    std::reverse(&elements[at], &elements[at] + Width);
}

void make_native(const npy::header& described, std::span<char> elements) {
  if (described.type == dtype::boolean) {
    for (char& each : elements) each = each != 0 ? 1 : 0;
  } else if (described.swapped) {
    const bool has_parts = detail::row_of(described.type).family == detail::family::complex;
    const std::size_t width = size_of(described.type) / (has_parts ? 2 : 1);
    (width == 2 ? reverse_each<2> : width == 4 ? reverse_each<4> : reverse_each<8>)(elements);
  }
}

/// Works through views, so that one with gaps or repeats is never packed whole.
void write_elements(const tensor& x, std::vector<char>& piece, const os::pending_file& file) {
  const std::size_t bytes = bytes_of(x);
  if (bytes <= piece.size()) {
    copy_to(x, piece.data(), bytes);
    return file.write(piece.data(), bytes);
  }
  const index_t rows = x.shape()[0];
  const auto together = static_cast<index_t>(piece.size() / (bytes / static_cast<std::size_t>(rows)));
  for (index_t row = 0; row < rows; row += std::max<index_t>(together, 1)) {
    const subscript part =
        together > 0 ? subscript{slice{row, std::min(rows, row + together)}} : subscript{row};
    write_elements(index(x, {part}), piece, file);
  }
}

}  // namespace

tensor load(const queue& q, const std::string& path) try {
  require_name("load", path);
  detail::require_not_capturing(q, "load a file", {});
  // Only an ordinary file has a size to check a header against.
  if (fs::is_other(path)) throw npy::refusal{errc::file, "it isn't an ordinary file"};
  const std::uintmax_t file_size = fs::file_size(path);
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::system_error{errno, std::generic_category()};

  std::vector<char> piece(std::min<std::uintmax_t>(file_size, npy::longest_header));
  read(file, piece);
  npy::header described = npy::parse_header({piece.data(), piece.size()}, file_size);
  file.seekg(static_cast<std::streamoff>(described.length));

  if (described.fortran_order) std::ranges::reverse(described.shape);
  const tensor stored = empty(q, described.shape, described.type);
  const std::size_t bytes = bytes_of(stored);
  const loan memory = lend(stored);
  for (std::size_t done = 0; done < bytes; done += piece.size()) {
    piece.resize(std::min(piece_bytes, bytes - done));
    read(file, piece);
    make_native(described, piece);
    heddle::copy(q, piece, std::span{static_cast<char*>(memory.elements.data) + done, piece.size()}, {});
  }
  return described.fortran_order ? permute_dims(stored) : stored;
} catch (const npy::refusal& refused) {
  throw failure(refused.code, "load", path, refused.reason);
} catch (const std::system_error& failed) {
  throw failure(errc::file, "load", path, failed.code().message());
}

void save(const tensor& x, const std::string& path) try {
  require_name("save", path);
  detail::require_not_capturing(x.queue(), "save a tensor", {});
  if (x.dtype() == dtype::bfloat16) {
    throw failure(errc::type_mismatch, "save", path,
                  "the format has no bfloat16. Convert to float32, which loses nothing");
  }
  os::pending_file file{path};
  const std::string header = npy::format_header(x.dtype(), x.shape());
  file.write(header.data(), header.size());
  std::vector<char> piece(std::min(piece_bytes, bytes_of(x)));
  if (!piece.empty()) write_elements(x, piece, file);
  file.commit();
} catch (const std::system_error& failed) {
  throw failure(errc::file, "save", path, failed.code().message());
}

}  // namespace heddle::tensors
