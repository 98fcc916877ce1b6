#include "jit/host_compiler.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "jit/disk_cache.hpp"
#include "jit/library.hpp"
#include "jit/made_once.hpp"
#include "os/files.hpp"
#include "os/libraries.hpp"
#include "os/process.hpp"
#include "os/programs.hpp"
#include "support/formatted.hpp"
#include "support/split.hpp"

namespace heddle::detail::jit {
namespace {

constexpr std::string_view advice =
    "Install g++ 12 or clang, name one in the environment variable CXX, or in Python run: "
    "pip install \"heddle[cpu]\". If the program came with compiled kernels, name their folder in "
    "HEDDLE_SHIPPED_KERNELS";

struct host_compiler {
  words command;
  /// Empty where the compiler links by itself.
  words linker{};
  std::string version{};
};

struct unusable_compiler : std::runtime_error {
  using runtime_error::runtime_error;
};

void append(words& command, const words& more) { command.insert(command.end(), more.begin(), more.end()); }

/// CXX is a file, or as in make, a command with options.
words named_command() {
  const std::string named{os::environment("CXX")};
  return named.starts_with('/') && !os::file_stamp(named).empty() ? words{named} : split(named);
}

/// The compiler is asked, since its file may be a wrapper that outlasts many versions.
std::unique_ptr<host_compiler> identified(host_compiler compiler) {
  words question = compiler.command;
  append(question, {"--version", "-std=c++20"});
  const os::program_result answer = os::run_program(question);
  const std::string name = formatted("the compiler \"{}\"", joined(compiler.command));
  // An old g++ complains of the option, and succeeds all the same.
  if (answer.output.find("-std=c++20") != std::string::npos)
    throw unusable_compiler{name + " is too old for C++20"};
  if (answer.failed) {
    throw unusable_compiler{formatted("{} doesn't run ({})", name,
                                      answer.obstacle.empty() ? "it fails on --version" : answer.obstacle)};
  }
  compiler.version = answer.output;
  return std::make_unique<host_compiler>(std::move(compiler));
}

/// Zig's own driver would build a C library and keep a cache, so its clang and its linker are run directly.
/// A machine with no compiler has no files to link with, but for the libraries that programs load.
host_compiler zig_at(const std::string& zig) {
  words linker{zig, "ld.lld", "-shared", "--no-undefined", "--eh-frame-hdr", "--as-needed"};
  for (const char* name : {"libm.so.6", "libc.so.6", "libgcc_s.so.1"}) {
    os::find_library({.chosen = name}, [&](const os::library& loaded) {
      linker.push_back(loaded.path());
      return true;
    });
  }
  const std::string target = formatted("--target={}-linux-gnu", os::processor_architecture());
  return {.command = {zig, "clang", target, "-fno-threadsafe-statics"}, .linker = linker};
}

const host_compiler& the_compiler() {
  static auto& known = *new made_once<host_compiler>;
  const words named = named_command();
  return known.get(joined(named), [&] {
    if (!named.empty()) return identified({named});
    try {
      return identified({words{"c++"}});
    } catch (const unusable_compiler&) {
      const words zigs = os::in_packages("ziglang/zig");
      if (zigs.empty()) throw;
      return identified(zig_at(zigs.front()));
    }
  });
}

std::string run(const host_compiler& compiler, words command, std::string_view source, const origin& from) {
  const os::scratch_folder folder;
  folder.write("kernel.cpp", source);
  for (const header& each : kernel_library()) folder.write(formatted("include/{}", each.name), each.text);
  append(command, {"-I", folder.path("include"), folder.path("kernel.cpp")});
  words link = compiler.linker;
  if (link.empty()) {
    append(command, {"-shared", "-Wl,--no-undefined", "-o", folder.path("kernel.so")});
  } else {
    append(command, {"-c", "-o", folder.path("kernel.o")});
    append(link, {folder.path("kernel.o"), "-o", folder.path("kernel.so")});
  }
  os::program_result result = os::run_program(command);
  if (!link.empty() && !folder.read("kernel.o").empty()) result = os::run_program(link);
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

std::string joined(const words& command) {
  std::string text;
  for (const std::string& word : command) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

words users_options() {
  words command = named_command();
  command.erase(command.begin(),
                std::ranges::find_if(command, [](const std::string& word) { return word.starts_with('-'); }));
  return command;
}

std::string compile_library(std::string_view source, const words& options, const origin& from) try {
  const host_compiler& compiler = the_compiler();
  words command = compiler.command;
  append(command, options);
  // g++ won't inline a function that these have cloned, and a call keeps a loop from vectorising.
  if (compiler.version.find("Free Software Foundation") != std::string::npos)
    append(command, {"-fno-ipa-sra", "-fno-ipa-cp", "--param=max-unswitch-insns=128"});
  const std::string key = formatted("{}\n{}\n{}\n{}\n{}", kernel_library_digest(), compiler.version,
                                    joined(command), os::processor_architecture(), source);
  return cached_on_disk(key, [&] { return run(compiler, command, source, from); });
} catch (const unusable_compiler& why) {
  throw error{errc::unsupported,
              formatted("can't compile {} for the CPU: {}", from.subject, why.what()),
              advice,
              {.where = from.where}};
}

tool_info describe_host_compiler() try {
  const host_compiler& compiler = the_compiler();
  const std::string release = compiler.version.substr(0, compiler.version.find('\n'));
  return {"compiler", true, formatted("{}, as {}", release, compiler.command.front())};
} catch (const unusable_compiler& why) {
  return {"compiler", false, formatted("{}. {}", why.what(), advice)};
}

}  // namespace heddle::detail::jit
