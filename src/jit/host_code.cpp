#include "jit/host_code.hpp"

#include <memory>
#include <sstream>
#include <vector>

#include "heddle/launch/host/isa.hpp"
#include "jit/disk_cache.hpp"
#include "jit/library.hpp"
#include "jit/made_once.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/programs.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::jit {
namespace {

using words = std::vector<std::string>;

void add_words(words& command, const std::string& text) {
  std::istringstream stream{text};
  for (std::string word; stream >> word;) command.push_back(word);
}

/// CXX is a file, or as in make, a command with options.
words compiler_command() {
  const std::string named{os::environment("CXX")};
  if (named.starts_with('/') && !os::file_stamp(named).empty()) return {named};
  words command;
  add_words(command, named);
  return command.empty() ? words{"c++"} : command;
}

std::string joined(const words& command) {
  std::string text;
  for (const std::string& word : command) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

/// The compiler is asked, since its file may be a wrapper that outlasts many versions.
const std::string& version_of(words compiler, const origin& from) {
  static auto& known = *new made_once<std::string>;
  const std::string name = joined(compiler);
  return known.get(name, [&] {
    compiler.emplace_back("--version");
    const os::program_result result = os::run_program(compiler);
    if (!result.failed) return std::make_unique<std::string>(result.output);
    throw error{errc::unsupported,
                formatted("can't compile {} for the CPU: the compiler \"{}\" doesn't run ({})", from.subject,
                          name, result.obstacle.empty() ? "it fails on --version" : result.obstacle),
                "Install g++ or clang, or name one in the environment variable CXX.",
                {.where = from.where, .vendor_text = result.output}};
  });
}

/// Named features and not -march=native, so that the key says which processors the code suits.
const char* vector_options() {
  switch (host_isa()) {
    case isa::avx512:
      return "-mavx512f -mavx512vl -mavx512bw -mavx512dq -mfma -mbmi2 -mf16c";
    case isa::avx2:
      return "-mavx2 -mfma -mbmi2 -mf16c";
    default:
      return "";
  }
}

std::string compile(words command, std::string_view source, const origin& from) {
  const os::scratch_folder folder;
  folder.write("kernel.cpp", source);
  for (const header& each : kernel_library()) folder.write(formatted("include/{}", each.name), each.text);
  command.insert(command.end(),
                 {"-I", folder.path("include"), folder.path("kernel.cpp"), "-o", folder.path("kernel.so")});
  const os::program_result result = os::run_program(command);
  std::string code = folder.read("kernel.so");
  if (!result.failed && !code.empty()) return code;
  const std::string log =
      result.obstacle + result.output.substr(0, result.output.find_last_not_of(" \n") + 1);
  throw error{errc::compile_failed,
              formatted("{} doesn't compile for the CPU", from.subject),
              log,
              {.where = from.where, .vendor_text = log}};
}

}  // namespace

host_library compile_for_host(std::string_view source, const char* symbol, host_options options,
                              const origin& from) {
  words command = compiler_command();
  const std::string& version = version_of(command, from);
  add_words(command,
            "-std=c++20 -DHEDDLE_DETAIL_RUN_TIME -O3 -falign-loops=64 -fno-fast-math -ffp-contract=off "
            "-fno-math-errno "
            "-fno-trapping-math -fno-exceptions -fno-rtti -fvisibility=hidden -fPIC -shared "
            "-Wl,--no-undefined -pipe");
  // g++ won't inline a function that these have cloned, and a call keeps a loop from vectorising.
  if (version.find("Free Software Foundation") != std::string::npos)
    add_words(command, "-fno-ipa-sra -fno-ipa-cp --param=max-unswitch-insns=128");
  add_words(command, vector_options());
  if (options.with_lines) command.emplace_back("-g1");
  if (options.wraps) command.emplace_back("-fwrapv");
  if (options.has_simd_marks) command.emplace_back("-fopenmp-simd");
  const std::string key = formatted("{}\n{}\n{}\n{}\n{}", kernel_library_digest(), version, joined(command),
                                    os::processor_architecture(), source);

  host_library library{cached_on_disk(key, [&] { return compile(command, source, from); }), nullptr};
  std::string complaint;
  library.symbol = os::load_symbol_from(library.code, symbol, options.with_lines, complaint);
  if (library.symbol != nullptr) return library;
  throw error{errc::file, formatted("can't load {}: {}", from.subject, complaint), {}, {.where = from.where}};
}

}  // namespace heddle::detail::jit
