// NVRTC or hipRTC, loaded on first use. Their interfaces are the same but for a prefix.
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "backends/gpu/runtime.hpp"
#include "os/libraries.hpp"
#include "os/process.hpp"

namespace heddle::detail::gpu {
namespace {

using texts = std::vector<std::string>;

#ifdef __HIP__

constexpr const char* product = "hipRTC";
constexpr const char* prefix = "hiprtc";
constexpr const char* code_getter = "GetCode";
constexpr const char* home_variable = "ROCM_PATH";
constexpr const char* usual_home = "/opt/rocm";
constexpr const char* source_name = "generated";

/// Early releases keep the compiler in the runtime's library.
texts library_names() {
  const std::string major = std::to_string(HIP_VERSION_MAJOR);
  return {"libhiprtc.so." + major, "libamdhip64.so." + major};
}

texts packages() { return {}; }

texts options_for(int /*version*/, const std::string& /*folder*/) {
  return {"-std=c++20", "-O3", "-DHEDDLE_DETAIL_RUN_TIME", "-ffp-contract=off"};
}

#else

constexpr const char* product = "NVRTC";
constexpr const char* prefix = "nvrtc";
constexpr const char* code_getter = "GetCUBIN";  // Its PTX can be too new for the driver.
constexpr const char* home_variable = "CUDA_HOME";
constexpr const char* usual_home = "/usr/local/cuda";
/// Headers are looked for beside the source, which mustn't mean in the working directory.
constexpr const char* source_name = "/heddle/generated";

texts library_names() { return {"libnvrtc.so." + std::to_string(CUDART_VERSION / 1000)}; }

texts packages() { return {"nvidia/cu" + std::to_string(CUDART_VERSION / 1000)}; }

texts options_for(int version, const std::string& folder) {
  texts options{"--std=c++20",
                "-DHEDDLE_DETAIL_RUN_TIME",
                "--fmad=false",
                "--device-as-default-execution-space",
                "-I" + folder + "/../include",
                "-I" + folder + "/../include/cccl"};
  if (version >= 1209) options.emplace_back("--no-cache");  // Heddle has its own.
  return options;
}

#endif

struct compiler {
  int (*version)(int* major, int* minor) = nullptr;
  const char* (*explain)(int status) = nullptr;
  int (*create)(void** program, const char* source, const char* name, int, const char**,
                const char**) = nullptr;
  int (*destroy)(void** program) = nullptr;
  int (*add_name)(void* program, const char* name) = nullptr;
  int (*run)(void* program, int count, const char** options) = nullptr;
  int (*symbol_of)(void* program, const char* name, const char** symbol) = nullptr;
  int (*log_size)(void* program, std::size_t* bytes) = nullptr;
  int (*log)(void* program, char* text) = nullptr;
  int (*code_size)(void* program, std::size_t* bytes) = nullptr;
  int (*code)(void* program, char* bytes) = nullptr;
  // Only NVRTC has these.
  int (*ptx_size)(void* program, std::size_t* bytes) = nullptr;
  int (*ptx)(void* program, char* bytes) = nullptr;
  int newest_card = 0;
  bool has_minimal_mode = false;

  std::string obstacle;
  std::string library;
  std::string settings;
  texts options;

  bool bind(const os::library& opened) {
    const auto find = [&](auto*& function, const std::string& name) {
      return opened.bind(function, prefix + name);
    };
    int (*count_cards)(int* count) = nullptr;
    int (*list_cards)(int* cards) = nullptr;
    if (int count = 0; find(ptx_size, "GetPTXSize") && find(ptx, "GetPTX") &&
                       find(count_cards, "GetNumSupportedArchs") && find(list_cards, "GetSupportedArchs") &&
                       count_cards(&count) == 0 && count > 0) {
      std::vector<int> ascending(count);
      if (list_cards(ascending.data()) == 0) newest_card = ascending.back();
    }
    return find(version, "Version") && find(explain, "GetErrorString") && find(create, "CreateProgram") &&
           find(destroy, "DestroyProgram") && find(add_name, "AddNameExpression") &&
           find(run, "CompileProgram") && find(symbol_of, "GetLoweredName") &&
           find(log_size, "GetProgramLogSize") && find(log, "GetProgramLog") &&
           find(code_size, code_getter + std::string{"Size"}) && find(code, code_getter);
  }

  void identify() {
    library = os::library_holding(reinterpret_cast<void*>(version));
    int major = 0;
    int minor = 0;
    version(&major, &minor);
    has_minimal_mode = ptx != nullptr && 100 * major + minor >= 1204;
    const std::string folder = library.substr(0, library.rfind('/'));
    options = options_for(100 * major + minor, folder);
    if (ptx != nullptr) {
      // NVRTC opens this by its name alone, which finds nothing off the loader's path unless it is loaded
      // already.
      const std::string builtins =
          folder + "/libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor);
      os::find_library({.chosen = builtins}, [](const os::library& /*opened*/) { return true; });
    }
    settings.append(product).append(" ").append(std::to_string(major) + "." + std::to_string(minor));
    for (const std::string& option : options) settings += " " + option;
  }

  compiler() {
    const std::string complaint =
        os::find_library({.chosen = std::string{os::environment("HEDDLE_RTC_LIBRARY")},
                          .names = library_names(),
                          .homes = {std::string{os::environment(home_variable)}, usual_home},
                          .packages = packages()},
                         [this](const os::library& opened) { return bind(opened); });
    if (complaint.empty()) {
      identify();
    } else {
      obstacle = product + (" doesn't load (" + complaint + ")");
    }
  }
};

const compiler& the_compiler() {
  static const auto* const loaded = new compiler;
  return *loaded;
}

void describe_compiler(compiler_description* description) try {
  const compiler& rtc = the_compiler();
  *description = {rtc.obstacle.c_str(), rtc.library.c_str(), rtc.settings.c_str()};
} catch (const std::bad_alloc&) {
  *description = {"the host is out of memory", "", ""};
}

struct program {
  const compiler& rtc = the_compiler();
  void* handle = nullptr;

  program() = default;
  program(const program&) = delete;
  program& operator=(const program&) = delete;
  ~program() {
    if (handle != nullptr) rtc.destroy(&handle);
  }

  std::string fetch(int (*size)(void*, std::size_t*), int (*get)(void*, char*)) const {
    std::size_t bytes = 0;
    if (handle == nullptr || size(handle, &bytes) != 0) return {};
    std::string fetched(bytes, '\0');
    return bytes > 0 && get(handle, fetched.data()) == 0 ? fetched : "";
  }
};

void compile(const compile_job* job) try {
  program made;
  const compiler& rtc = made.rtc;
  // The driver of a card that is newer than the compiler finishes the job, from PTX.
  const std::string_view card = job->architecture;
  const bool too_new =
      rtc.newest_card > 0 && card.starts_with("sm_") && std::stoi(job->architecture + 3) > rtc.newest_card;
  const std::string target =
      "--gpu-architecture=" + (too_new ? "sm_" + std::to_string(rtc.newest_card) : std::string{card});
  std::vector<const char*> options{target.c_str()};
  for (const std::string& option : rtc.options) options.push_back(option.c_str());
  if (rtc.has_minimal_mode && !job->needs_all_builtins) options.push_back("--minimal");

  const char* symbol = "";
  int status = rtc.create(&made.handle, job->source, source_name, job->header_count, job->header_texts,
                          job->header_names);
  if (status == 0) status = rtc.add_name(made.handle, job->entry);
  if (status == 0) status = rtc.run(made.handle, static_cast<int>(options.size()), options.data());
  if (status == 0) status = rtc.symbol_of(made.handle, job->entry, &symbol);

  const std::string log = made.fetch(rtc.log_size, rtc.log);
  std::string code = status != 0 ? "" : made.fetch(rtc.code_size, rtc.code);
  // The driver stops at the null that ends the PTX. The core reads a text's facts from the machine code after
  // it.
  if (too_new && !code.empty()) code.insert(0, made.fetch(rtc.ptx_size, rtc.ptx));
  const char* otherwise = status != 0 ? rtc.explain(status) : "The architecture is not that of a real card.";
  job->deliver(job->state, *log.c_str() != '\0' ? log.c_str() : otherwise, symbol,
               code.empty() ? nullptr : code.data(), code.size());
} catch (const std::bad_alloc&) {
  job->deliver(job->state, "The host is out of memory.", "", nullptr, 0);
}

}  // namespace

void add_compiler(backend_table& table) {
  table.describe_compiler = describe_compiler;
  table.compile = compile;
}

}  // namespace heddle::detail::gpu
