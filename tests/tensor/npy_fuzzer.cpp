// A libFuzzer harness for the header of a .npy file. It starts from a folder of small files, and adds to it.
// After building the default preset, build it with this one command, and then run it:
//
//   clang++-22 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
//     -DFMT_HEADER_ONLY -Iinclude -Isrc tests/tensor/npy_fuzzer.cpp src/tensor/npy/header.cpp
//     -Lbuild/default/lib -lheddle -o build/npy_fuzzer build/default/src/libheddle_support.a
//
//   LD_LIBRARY_PATH=build/default/lib build/npy_fuzzer -max_total_time=60 NPY_FOLDER
#include <cstdint>
#include <cstdlib>
#include <string>

#include "tensor/npy/header.hpp"

namespace npy = heddle::detail::npy;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view file{reinterpret_cast<const char*>(data), size};
  npy::header found;
  try {
    found = npy::parse_header(file.substr(0, npy::longest_header), size);
  } catch (const npy::refusal&) {
    return 0;
  }
  // What is accepted fills the file exactly, and reads the same once it is written again.
  std::size_t bytes = size_of(found.type);
  for (const heddle::index_t extent : found.shape) bytes *= static_cast<std::size_t>(extent);
  const std::string written = npy::format_header(found.type, found.shape);
  const npy::header again = npy::parse_header(written, written.size() + bytes);
  if (found.length + bytes != size || written.size() % 64 != 0 || again.type != found.type ||
      again.shape != found.shape) {
    std::abort();
  }
  return 0;
}
