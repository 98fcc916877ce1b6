// The compilers and the disk cache. No test here needs a GPU.
#include <heddle/heddle.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include "text/compiled_kernel.hpp"
#include "texts.hpp"

namespace {

namespace fs = std::filesystem;
namespace jit = hd::detail::jit;
namespace texts = hd::detail::texts;

/// Runs kernels in new processes, with an empty cache and a compiler that counts its compilations.
class cache : public testing::Test {
 public:
  cache() {
    std::string pattern = fs::temp_directory_path() / "heddle cache test XXXXXX";
    folder = mkdtemp(pattern.data());
    const char* compiler = std::getenv("CXX");
    std::ofstream{folder / "compiler"}
        << "#!/bin/sh\ncd \"${0%/*}\"\n[ \"$1\" = --version ] && exec cat version\n"
        << "printf x >>calls\nexec " << (compiler != nullptr ? compiler : "c++") << " \"$@\"\n";
    fs::permissions(folder / "compiler", fs::perms::owner_all);
    std::ofstream{folder / "version"} << "1";
    std::ofstream{folder / "calls"} << "";
  }
  ~cache() override { fs::remove_all(folder); }

  pid_t start(const std::function<void()>& work) const {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child != 0) return child;
    setenv("CXX", (folder / "compiler").c_str(), 1);
    setenv("HEDDLE_CACHE_DIR", (folder / "cache").c_str(), 1);
    try {
      work();
    } catch (const hd::error& thrown) {
      ADD_FAILURE() << thrown.what();
    }
    std::fflush(nullptr);
    _exit(HasFailure() ? 1 : 0);
  }

  static void finish(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }

  static void add(int amount) {
    const hd::queue q{hd::device::select("sequential")};
    std::vector<int> x = counting(100);
    hd::runtime_kernel{"add", "int* x", "x[i] += " + printed(amount) + ";"}.launch(q, 100, {x});
    EXPECT_TRUE(identical(x, counting(100, amount)));
  }

  /// How often the compiler runs for one more process.
  std::uintmax_t compilations(int amount, const char* variable = "HEDDLE_UNUSED",
                              const std::string& value = "") const {
    const std::uintmax_t before = fs::file_size(folder / "calls");
    finish(start([&] {
      setenv(variable, value.c_str(), 1);
      add(amount);
    }));
    return fs::file_size(folder / "calls") - before;
  }

  fs::path own_folder() const { return folder / "cache" / ("kernels-" + printed(geteuid())); }
  std::vector<fs::path> entries() const {
    return {fs::directory_iterator{own_folder()}, fs::directory_iterator{}};
  }

  fs::path folder;
};

TEST_F(cache, is_safe_when_raced_damaged_or_stale) {
  std::vector<pid_t> children(16);
  for (pid_t& each : children) each = start([] { add(1); });
  for (const pid_t each : children) finish(each);
  ASSERT_EQ(entries().size(), 1);
  EXPECT_EQ(compilations(1), 0);

  const fs::path entry = entries()[0];
  const std::uintmax_t size = fs::file_size(entry);
  for (const std::uintmax_t kept : {size - 1, std::uintmax_t{0}}) {
    fs::resize_file(entry, kept);
    EXPECT_EQ(compilations(1), 1);
  }
  std::fstream{entry, std::ios::in | std::ios::out}.seekp(static_cast<std::streamoff>(size - 5000))
      << "damage";
  EXPECT_EQ(compilations(1), 1);
  EXPECT_EQ(compilations(1), 0);

  std::ofstream{folder / "version"} << "2";
  EXPECT_EQ(compilations(1), 1);
#ifdef __x86_64__
  EXPECT_EQ(compilations(1, "HEDDLE_CPU_ISA", "baseline"), __builtin_cpu_supports("avx2") ? 1 : 0);
#endif

  // A sound entry under another key's name.
  fs::remove_all(own_folder());
  EXPECT_EQ(compilations(2), 1);
  std::ofstream{folder / "version"} << "1";
  fs::rename(entries()[0], entry);
  EXPECT_EQ(compilations(1), 1);
}

TEST_F(cache, drops_what_was_used_longest_ago) {
  EXPECT_EQ(compilations(1), 1);
  const std::string room_for_two = printed(fs::file_size(entries()[0]) * 5 / 2 / 1024) + "K";
  const auto limited = [&](int amount) { return compilations(amount, "HEDDLE_CACHE_SIZE", room_for_two); };
  EXPECT_EQ(limited(2), 1);
  EXPECT_EQ(limited(1), 0);
  EXPECT_EQ(limited(3), 1);
  EXPECT_EQ(entries().size(), 2);
  EXPECT_EQ(limited(1), 0);
  EXPECT_EQ(compilations(1, "HEDDLE_CACHE_SIZE", "0"), 1);
  EXPECT_EQ(compilations(1, "HEDDLE_CACHE_SIZE", "512MiB"), 0);
  finish(start([] {
    for (const char* size : {"lots", "-1", "5X", "99999999999999G"}) {
      setenv("HEDDLE_CACHE_SIZE", size, 1);
      EXPECT_TRUE(mentions(error_from([] { add(1); }), "is not a size"));
    }
  }));
}

TEST_F(cache, is_private_or_else_left_alone) {
  EXPECT_EQ(compilations(1), 1);
  EXPECT_EQ(fs::status(own_folder()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(entries()[0]).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::permissions(own_folder(), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(compilations(1), 1);
  EXPECT_EQ(compilations(1, "HEDDLE_CACHE_DIR", folder / "version" / "below a file"), 1);
}

TEST_F(cache, needs_a_compiler_but_no_shell_or_signal) {
  finish(start([&] {
    setenv("CXX", "heddle-no-such-compiler", 1);
    const hd::error absent = error_from([] { add(1); });
    EXPECT_EQ(absent.code(), hd::errc::unsupported);
    EXPECT_TRUE(mentions(absent, "\"heddle-no-such-compiler\" doesn't run (No such file or directory)"));

    fs::current_path(folder);
    setenv("CXX", "true ; touch made", 1);
    EXPECT_ERROR(compile_failed, add(1));
    EXPECT_FALSE(fs::exists("made"));

    setenv("CXX", "env ./compiler", 1);
    std::signal(SIGCHLD, SIG_IGN);
    add(1);
  }));
}

/// Saves kernels in one process, and uses them in another that has no compiler and no cache.
class shipped : public cache {
 public:
  void save(const std::function<void()>& work) const {
    finish(start([&] {
      setenv("HEDDLE_SAVE_KERNELS", saved.c_str(), 1);
      umask(0);
      work();
    }));
  }

  void use(const std::function<void()>& work) const {
    finish(start([&] {
      setenv("HEDDLE_SHIPPED_KERNELS", saved.c_str(), 1);
      setenv("HEDDLE_CACHE_SIZE", "0", 1);
      setenv("CXX", "heddle-no-such-compiler", 1);
      setenv("HEDDLE_RTC_LIBRARY", "libheddle_no_such_compiler.so", 1);
      work();
    }));
  }

  void expect_refusal(const char* cause) const {
    use([&] { EXPECT_TRUE(mentions(error_from([] { add(1); }), cause)); });
  }

  fs::path saved = folder / "saved";
};

TEST_F(shipped, kernels_serve_every_processor_and_only_their_own_source) {
  save([] { add(1); });
  fs::permissions(saved, fs::perms::owner_write, fs::perm_options::remove);
  for (const char* isa : {"baseline", "avx2", "avx512"}) {
    use([&] {
      setenv("HEDDLE_CPU_ISA", isa, 1);
      add(1);
    });
  }
  use([] {
    EXPECT_TRUE(mentions(error_from([] { add(2); }), "lacks this kernel"));
    setenv("CXX", "heddle-no-such-compiler -Dint=short", 1);
    EXPECT_ERROR(unsupported, add(1));
  });
  EXPECT_EQ(compilations(1, "HEDDLE_SHIPPED_KERNELS", saved), 0);
  EXPECT_EQ(compilations(2, "HEDDLE_SHIPPED_KERNELS", saved), 1);
  fs::permissions(saved, fs::perms::owner_write, fs::perm_options::add);
}

TEST_F(shipped, kernels_outlast_a_move_of_the_source_and_a_first_form_that_fails) {
  const auto run_from = [](const std::string& home) {
    const hd::queue q{hd::device::select("sequential")};
    std::vector<int> x = counting(4);
    // A checked pointer doesn't suit the template.
    const std::string body = "\n#line 7 \"" + home + "/app.py\"\nadd(x, i); x[x[i] % 4] += 2;";
    const char* preamble = "template <class T> void add(T* to, long at) { to[at] += 4; }";
    hd::runtime_kernel{"moved", "int* x", body, preamble}.launch(q, 4, {x});
    EXPECT_TRUE(identical(x, counting(4, 6)));
  };
  save([&] { run_from("/built/here"); });
  use([&] { run_from("/installed/there"); });
}

TEST_F(shipped, scatter_sums_serve_other_sizes_and_numbers_of_threads) {
  const auto count = [](const char* device, hd::index_t n, hd::index_t size) {
    const hd::queue q{hd::device::select(device)};
    hd::array<hd::index_t> cells{q, size};
    hd::fill(q, cells, hd::index_t{0});
    hd::runtime_kernel{"count", "hd::view<index_t, 1> cells", "cells(i % 5) += 1;"}.scatter_sum(q, n,
                                                                                                {cells});
    EXPECT_EQ(hd::to_vector(q, cells)[4], n / 5);
  };
  save([&] { count("sequential", 100'000, 5); });
  use([&] {
    for (const char* device : {"sequential", "threads"}) {
      for (const hd::index_t n : {5, 300, 100'000}) {
        for (const hd::index_t size : {5, 500, 1'000'000}) count(device, n, size);
      }
    }
  });
}

TEST_F(shipped, kernels_serve_a_struct_wherever_it_happens_to_point) {
  struct ending {
    const int* end;
    long step;
  };
  const auto add_step = [](bool points_into_array) {
    const hd::queue q{hd::device::select("sequential")};
    std::vector<int> x = counting(4);
    const hd::runtime_kernel stepped{"stepped", "int* x, ending e", "x[i] += e.step;",
                                     "struct ending { const int* end; long step; };"};
    stepped.launch(q, 4, {x, ending{points_into_array ? x.data() : nullptr, 3}});
    EXPECT_TRUE(identical(x, counting(4, 3)));
  };
  for (const bool when_saved : {false, true}) {
    fs::remove_all(saved);
    save([&] { add_step(when_saved); });
    use([&] { add_step(!when_saved); });
  }
}

TEST_F(shipped, kernels_are_refused_if_damaged_or_open_to_others) {
  expect_refusal("HEDDLE_SHIPPED_KERNELS");
  save([] { add(1); });
  fs::permissions(saved, fs::perms::group_write, fs::perm_options::add);
  expect_refusal("other users can write");
  fs::permissions(saved, fs::perms::group_write, fs::perm_options::remove);

  const std::vector<fs::path> files{fs::directory_iterator{saved}, fs::directory_iterator{}};
  for (const fs::path& each : files) fs::resize_file(each, fs::file_size(each) - 1);
  expect_refusal("lacks this kernel");
  for (const fs::path& each : files) fs::permissions(each, fs::perms::others_write, fs::perm_options::add);
  expect_refusal("other users can write");
  if (constexpr uid_t stranger = 54321; chown(saved.c_str(), stranger, stranger) == 0)
    expect_refusal("belongs to another user");

  saved = folder / "version" / "below a file";
  save([] { EXPECT_ERROR(file, add(1)); });
}

TEST_F(shipped, kernels_serve_the_cards_that_were_named) {
  const auto code_for = [](const char* card) {
    return jit::compile_image(hd::policy::cuda, card, "__global__ void k(int* x) { *x = 1; }", "k").code;
  };
  save([&] {
    if (!jit::gpu_compiler_obstacle(hd::policy::cuda).empty()) return;
    setenv("HEDDLE_SAVE_ARCHITECTURES", "80", 1);
    EXPECT_ERROR(invalid_argument, code_for("sm_90"));
    setenv("HEDDLE_SAVE_ARCHITECTURES", "sm_80,gfx942", 1);
    code_for("sm_90");
  });
  if (!fs::exists(saved)) GTEST_SKIP() << "this build has no NVRTC";
  use([&] {
    EXPECT_NE(code_for("sm_90"), code_for("sm_80"));
    EXPECT_EQ(code_for("sm_89"), code_for("sm_80"));
    EXPECT_TRUE(mentions(error_from([&] { code_for("sm_75"); }),
                         "lacks this kernel in the version that the launch needs on sm_75"));
  });
}

TEST(gpu_compiler, says_when_it_is_absent) {
  const auto try_without = [] {
    setenv("HEDDLE_RTC_LIBRARY", "libheddle_no_such_compiler.so", 1);
    const hd::error absent = error_from([] { jit::compile_image(hd::policy::cuda, "sm_90", "", "k"); });
    std::fputs(absent.what(), stderr);
    std::exit(absent.code() == hd::errc::unsupported ? 0 : 1);
  };
  EXPECT_EXIT(try_without(), testing::ExitedWithCode(0),
              "NVRTC doesn't load .*no_such_compiler|built without it");
}

TEST(gpu_compiler, is_given_no_header_that_could_change) {
  for (const std::string directive :
       {"#include \"/own.h\"", "# include </own.h>", "#include <../own.h>", "#include_next \"/own.h\"",
        "#import \"/own.h\"", "#define OWN \"/own.h\"\n#include OWN"}) {
    const texts::definition text = texts::define_whole("k", directive + "\n__global__ void k() {}", {});
    const hd::error refusal =
        error_from([&] { texts::compile_without_device(text, {}, hd::policy::cuda, "sm_80"); });
    EXPECT_TRUE(mentions(refusal, "Only the toolkit's headers")) << directive;
  }
}

TEST(gpu_compiler, serves_a_card_that_is_newer_than_itself) {
  if (!jit::gpu_compiler_obstacle(hd::policy::cuda).empty()) GTEST_SKIP() << "there is no NVRTC";
  const texts::definition text = texts::define_loop("k", "short* x", "x[i] = 1;", "", {});
  EXPECT_EQ(texts::compile_without_device(text, {}, hd::policy::cuda, "sm_990").at(0).size, sizeof(short));
  const std::string code = jit::compile_image(hd::policy::cuda, "sm_990", "__global__ void k() {}", "k").code;
  EXPECT_NE(code.substr(0, code.find('\0')).find(".entry"), std::string::npos);
}

TEST(gpu_compiler, takes_all_that_a_text_may_use) {
  int targets = 0;
  for (const auto& [vendor, architecture] :
       {std::pair{hd::policy::cuda, "sm_80"}, {hd::policy::hip, HEDDLE_HIP_TARGET}}) {
    const std::string obstacle = jit::gpu_compiler_obstacle(vendor);
    if (obstacle.find("built without it") != std::string::npos) continue;
    ASSERT_EQ(obstacle, "");
    ++targets;
    const auto compile = [&](const texts::definition& text) {
      return texts::compile_without_device(text, {}, vendor, architecture);
    };
    const auto loop = [&](const loop_text& text) {
      return compile(texts::define_loop(text.name, text.parameters, text.body, text.preamble, {}));
    };
    for (const loop_text& text : {maths_text, atomics_text, checks_text, halves_text}) loop(text);

    for (const texts::frame frame :
         {texts::frame::loop, texts::frame::tiled, texts::frame::reduction, texts::frame::teams}) {
      const std::string work = frame == texts::frame::teams
                                   ? "team.reduce(3, hd::op::min<float>{}, [=](long c) { return u(i, c); })"
                                   : "u(i, j)";
      const std::string body =
          "auto p = i > 0 ? x : nullptr; if (p != nullptr && p < x + 1) std::swap(p[0], x[INT_MAX]); "
          "atomicAdd(x + j, FLT_MAX * " +
          work + " * hd::philox{1, i}.normal());" + (frame == texts::frame::reduction ? "return x[i];" : "");
      const texts::form checked{
          .frame = frame,
          .rank = 2,
          .batched = frame == texts::frame::loop,
          .each = {{2, true, true, {}, true, false}, {1, true, false, {}, true, false}}};
      const texts::definition text =
          texts::define_loop("framed", "hd::view<const float, 2> u, double* x", body, "", {});
      EXPECT_EQ(texts::compile_without_device(text, checked, vendor, architecture).at(0).rank, 2);
      // The library adds no warnings to the log of a user's mistake.
      const texts::definition wrong =
          texts::define_loop("framed", "hd::view<const float, 2> u, double* x", "x[0] = y;" + body, "", {});
      EXPECT_FALSE(
          mentions(error_from([&] { texts::compile_without_device(wrong, checked, vendor, architecture); }),
                   "warning"));
    }

    for (const bool has_near_copies : {false, true}) {
      const texts::form scatter{
          .frame = texts::frame::scatter,
          .has_near_copies = has_near_copies,
          .each = {{1, true, false, {}, true, false}, {2, true, false, {}, true, false}}};
      const texts::definition text =
          texts::define_loop("deposit", "hd::view<const int> x, hd::view<double, 2> cells",
                             "cells(heddle_modulo(x(i), 3), heddle_leading_zeros(i)) += "
                             "heddle_floor_divide(2.0, heddle_saturate(0.0, heddle_power(i, i)));",
                             "", {});
      EXPECT_EQ(texts::compile_without_device(text, scatter, vendor, architecture).at(1).rank, 2);
    }

    const texts::definition gap = texts::define_loop("gap", "", "if (i > 0) return i;", "", {});
    EXPECT_ERROR(compile_failed, texts::compile_without_device(gap, {.frame = texts::frame::reduction},
                                                               vendor, architecture));

    std::vector<std::uint64_t> found;
    for (const texts::type_facts& each : loop(layout_text))
      found.insert(found.end(), {each.size, each.alignment});
    EXPECT_TRUE(identical(found, {4, 4, 16, 16, 1, 1, 16, 8, 8, 8}));
    EXPECT_EQ(compile(texts::define_whole("tiles::reverse<short>", whole_text, {})).at(0).size, 2);
    for (const char* body : {"x[i] = 1;\nx[i] = y;", "\natomic_ref{x[0]}.load();"}) {
      EXPECT_TRUE(mentions(error_from([&] { loop({"k", "char* x", body}); }), "line 2 of its body"));
    }
    EXPECT_TRUE(
        mentions(error_from([&] { compile(texts::define_whole("k", "\n__global__ void k() { y; }", {})); }),
                 "line 2 of its source"));
    if (vendor != hd::policy::cuda) continue;
    const char* with_header = "#include <cuda_fp16.h>\n__global__ void k(__half* x) { *x = 1.5f; }";
    EXPECT_EQ(compile(texts::define_whole("k", with_header, {})).at(0).dtype, HEDDLE_DTYPE_FLOAT16);
  }
  if (targets == 0) GTEST_SKIP() << "this build has no CUDA or HIP plug-in";
}

}  // namespace
