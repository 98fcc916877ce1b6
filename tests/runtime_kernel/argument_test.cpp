// What kernels from text accept and refuse, from C++ and from C.
#include <heddle/heddle.h>

#include <heddle/handles.hpp>

#include "texts.hpp"

namespace {

using hd::index_t;
using hd::tensors::dtype;

struct alignas(16) wide {
  std::int64_t a, b;
};

struct tail {
  const int* pointer;
  std::uint8_t x, y;
};

const std::vector<index_t> all_fields{-7, index_t{1} << 40, -3, 'c', 99, 200, 201};

/// As "const float32* x".
std::string summary(const hd::text_kernel& kernel) {
  std::string text;
  for (const hd::parameter& each : kernel.parameters()) {
    text.append(each.is_const ? "const " : "")
        .append(each.dtype == dtype::none ? "?" : to_string(each.dtype));
    text.append(each.is_pointer ? "* " : " ").append(each.name).append(";");
  }
  return text;
}

DEVICE_TEST(arguments, keep_their_layout) {
  const hd::scalar<int> pointed{q, 99};
  hd::array<index_t> out{q, 7};
  const hd::runtime_kernel echo = layout_text.kernel();
  echo.launch(q, 1, {-7, wide{index_t{1} << 40, -3}, 'c', tail{pointed.data(), 200, 201}, out});
  EXPECT_TRUE(identical(hd::to_vector(q, out), all_fields));

  struct longer {
    std::int64_t a, b, c;
  };
  const hd::error refusal = error_from([&] { echo.launch(q, 1, {-7, longer{}, 'c', tail{}, out}); });
  EXPECT_EQ(refusal.code(), hd::errc::type_mismatch);
  EXPECT_TRUE(
      mentions(refusal, "argument 2 as `wide second`: it is a struct of 24 bytes, and not a struct of 16"));
}

DEVICE_TEST(arguments, may_be_any_storage) {
  const hd::runtime_kernel saxpy = saxpy_text.kernel();
  std::vector<float> host{1, 2, 3, 4};
  hd::array<float, 2> y{q, hd::box{2, 4}};
  hd::fill(q, y, 0.0F);
  const hd::scalar<float> one{q, 1.0F};
  {
    const hd::mirror lent{q, host, hd::access::in};
    saxpy.launch(q, 4, {2.0F, lent, hd::inout(q, y).slice<0>(1)});
    EXPECT_TRUE(mentions(error_from([&] { saxpy.launch(q, 4, {2.0F, y, lent}); }), "lent"));
  }
  saxpy.launch(q, 1, {5.0F, one, y.data() + 1});
  const std::vector<hd::argument> listed{7.0F, one, y};
  saxpy.launch(q, 1, listed);
  hd::array<float> none;
  saxpy.launch(q, 0, {1.0F, nullptr, none});
  EXPECT_TRUE(identical(hd::to_vector(q, y), {7, 5, 0, 0, 2, 4, 6, 8}));
}

DEVICE_TEST(arguments, are_checked) {
  const hd::runtime_kernel saxpy = saxpy_text.kernel();
  auto x = array_of<float>(q, {1, 2, 3, 4}, {.name = "density"});
  hd::array<float, 2> square{q, hd::box{2, 2}};
  hd::array<int> integers{q, 4};
  const auto refused = [&](hd::errc code, index_t n, hd::argument_list arguments, std::string_view text) {
    const hd::error refusal = error_from([&] { saxpy.launch(q, n, arguments, {"user.cpp", 41}); });
    EXPECT_EQ(refusal.code(), code) << text;
    EXPECT_TRUE(mentions(refusal, text));
    EXPECT_TRUE(mentions(refusal, "(user.cpp:41)"));
    EXPECT_TRUE(mentions(refusal, "kernel \"saxpy\""));
  };
  using enum hd::errc;
  refused(invalid_argument, 4, {1.0F, x}, "takes 3 arguments, and was given 2");
  refused(invalid_argument, -1, {1.0F, x, x}, "can't run -1 indices");
  refused(type_mismatch, 4, {1.0, x, x}, "it is float64, and not float32");
  refused(type_mismatch, 4, {1, x, x}, "it is int32, and not float32");
  refused(type_mismatch, 4, {x, x, x}, "it is an array");
  refused(type_mismatch, 4, {1.0F, 1.0F, x}, "it is a value");
  refused(type_mismatch, 4, {1.0F, integers, x}, "each element is int32, and not float32");
  refused(type_mismatch, 4, {1.0F, x, std::as_const(x)},
          "argument 3, \"density\", as `float* y`: it is read-only");
  refused(type_mismatch, 4, {1.0F, x, hd::in(q, x)}, "it is read-only");
  refused(invalid_argument, 2, {1.0F, hd::in(q, square).slice<1>(0), x}, "side by side");
  refused(invalid_argument, 1, {1.0F, std::span{static_cast<float*>(nullptr), 1}, x}, "it has no storage");
  refused(invalid_argument, 1, {1.0F, static_cast<void*>(reinterpret_cast<char*>(x.data()) + 1), x},
          "multiple of 4");
  refused(out_of_bounds, 5, {1.0F, x, x}, "it has 4 elements, and the body uses x[i] for each of 5");
  refused(out_of_bounds, index_t{1} << 62, {1.0F, x, x}, "it has 4 elements");
  refused(out_of_bounds, 1, {1.0F, std::span{x.data() + 1, 4}, x}, "run past the end of its buffer");
  refused(out_of_bounds, 1, {1.0F, nullptr, x}, "it has 0 elements");
  if (std::vector<float> host(4); hd::accessibility(q.device(), host.data()) == hd::accessible::no) {
    refused(not_accessible, 4, {1.0F, host, x}, "read \"x\": it is ordinary host memory");
  }
  if (!is_cpu(q)) {
    EXPECT_ERROR(not_accessible, saxpy.launch(hd::queue{hd::device::select("sequential")}, 4, {1.0F, x, x}));
  }
  EXPECT_TRUE(identical(hd::to_vector(q, x), {1, 2, 3, 4}));
}

DEVICE_TEST(arguments, are_checked_after_any_operator) {
  hd::array<int> longer{q, 5};
  hd::array<int> shorter{q, 4};
  for (const std::string symbol : {">", ">>", "&"}) {
    const hd::runtime_kernel loop{"loop", "int* y, const int* x", "y[i] = y[i] " + symbol + " x[i];"};
    EXPECT_ERROR(out_of_bounds, loop.launch(q, 5, {longer, shorter}));
  }
}

DEVICE_TEST(arguments, may_be_shorter_than_the_loop) {
  const hd::runtime_kernel guarded{"guarded", "int* moved, int* addressed, int* x, int* y, int n",
                                   "moved -= i; int seen = moved[i] + (&addressed[i] != nullptr); // y[i]\n"
                                   "seen += i < n && x[i] > 0; if (i < n) y[i] = seen;"};
  auto x = array_of<int>(q, {5, 0});
  hd::array<int> y{q, 2};
  guarded.launch(q, 100, {x, x, x, y, 2});
  EXPECT_TRUE(identical(hd::to_vector(q, y), {7, 6}));
}

DEVICE_TEST(arguments, have_a_limit) {
  std::string parameters = "int* out";
  std::string body = "*out = 0";
  hd::array<int> out{q, 1};
  std::vector<hd::argument> arguments{out};
  for (int k = 1; k < 128; ++k) {
    parameters.append(", int p").append(printed(k));
    body.append(" + p").append(printed(k));
    arguments.emplace_back(k);
  }
  hd::runtime_kernel{"many", parameters, body + ";"}.launch(q, 1, arguments);
  EXPECT_EQ(hd::to_vector(q, out)[0], 127 * 64);
  EXPECT_ERROR(invalid_argument, hd::runtime_kernel("too_many", parameters + ", int last", ""));
  EXPECT_ERROR(invalid_argument,
               hd::runtime_kernel("large", "big b", "", "struct big { char c[4001]; };").compile(q.device()));
}

DEVICE_TEST(text, has_its_errors_located) {
  const auto expect_line = [&](const char* parameters, std::string_view body, const char* preamble,
                               const char* place) {
    const hd::error failure =
        error_from([&] { hd::runtime_kernel{"k", parameters, body, preamble}.compile(q.device()); });
    EXPECT_EQ(failure.code(), hd::errc::compile_failed);
    EXPECT_TRUE(mentions(failure, place));
  };
  expect_line("int* x", "x[i] = 1;\n\n  x[i] = unknown;\n", "\n", "line 3 of its body, `x[i] = unknown;`");
  expect_line("int* x", "\nx[i] = 1\n\n", "", "line 2 of its body");
  expect_line("int* x,\n  missing y", "", "", "line 2 of its parameters, `missing y`");
  expect_line("", "", "\nint f() { return nothing; }", "line 2 of its preamble");
  expect_line("char* x", "\natomic_ref{x[0]}.load();", "", "line 2 of its body");
  expect_line("int* x", "x[i] = 1;\n} void other() {", "", "line 2 of its body");
  expect_line("", "if (i) {\n", "", "line 1 of its body");
  expect_line("", "", "\n/* open", "line 2 of its preamble");
  expect_line("", "", "#include <cmath>", "A loop includes nothing");
  expect_line("", std::string_view{";\n\0", 3}, "", "line 2 of its body");
}

DEVICE_TEST(text, keeps_to_its_place) {
  for (const char* name : {"", "1st", "a b", "k\"\n#error", "k()", "a::b"}) {
    EXPECT_ERROR(invalid_argument, hd::runtime_kernel(name, "", "")) << name;
  }
  for (const char* parameters :
       {"int x) {} void f(int y", "int x; int y", "int x /*", "#define x", "int x = 1", "int",
        "unsigned long", "const real", "float*", "int x,", "int& x", "int i", "int x, float x", "a<b x",
        "a>b<c x", "int x\\", "int \"x\"", "..."}) {
    EXPECT_ERROR(invalid_argument, hd::runtime_kernel("k", parameters, "")) << parameters;
  }
  for (const char* name :
       {"", "absent", "number)", "number;", "number//", "<int>", "number\n", "number<\">"}) {
    EXPECT_ERROR(invalid_argument, hd::cuda_kernel(name, whole_text)) << name;
  }

  // Braces in comments and literals don't count, and the text's macros and comments end with it.
  const hd::runtime_kernel awkward{
      "awkward", "int* first // a comment \\\n that goes on\n, int last /* ) */",
      "first[i] = last + steps + ('}' - \"}\"[0]) + R\"x()\"})x\"[2] - 1'25; /* } */ // \\",
      "#define steps 3\n#define value }"};
  hd::array<int> out{q, 2};
  awkward.launch(q, 2, {out, 4});
  EXPECT_TRUE(identical(hd::to_vector(q, out), {7, 7}));
}

TEST(text, of_random_pieces_is_refused_or_harmless) {
  const std::vector<std::string> pieces{
      "int ", "const ", "x",  "y ", "*",  ",", "<",   ">", "::", "(", ")", "[",      "{",        "}",   "/*",
      "*/",   "//",     "\n", "\\", "\"", "'", "R\"", "#", "1",  "=", ";", "using ", "typedef ", "\xff"};
  dice roll{5};
  const auto random_text = [&](index_t most) {
    std::string text;
    // The first few pieces are those of a sound list, and come up more often.
    for (index_t left = roll.below(most); left > 0; --left)
      text += pieces[roll.below(roll.below(2) == 0 ? 6 : std::ssize(pieces))];
    return text;
  };
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string list = random_text(7);
    EXPECT_EQ(hd::cuda_kernel("k", "__global__ void k(" + list + random_text(20)).name(), "k");
    try {
      const hd::runtime_kernel kernel{"k", list, random_text(20), random_text(20)};
      for (const hd::parameter& each : kernel.parameters()) {
        ++accepted;
        EXPECT_EQ(each.declaration.find_first_of("()[{}/\n\\\"'#=;\xff"), std::string::npos) << list;
      }
    } catch (const hd::error& refusal) {
      EXPECT_EQ(refusal.code(), hd::errc::invalid_argument) << list;
    }
  }
  EXPECT_GT(accepted, 50);
}

DEVICE_TEST(text, declares_the_types_that_the_compiler_sees) {
  const hd::runtime_kernel kernel{
      "types",
      "bool a, signed char b, unsigned short int c, std::uint32_t d, long long e, const hd::index_t f, "
      "size_t g, "
      "real h, real const* __restrict__ j, double* const k, reals l, const float** m, void* o, box<int, 2> p",
      "",
      "typedef float single; using real = single; using reals = const real*; template <class, int> struct "
      "box {};"};
  EXPECT_EQ(
      summary(kernel),
      "bool a;int8 b;uint16 c;uint32 d;int64 e;const int64 f;uint64 g;float32 h;const float32* j;float64* k;"
      "const float32* l;?* m;?* o;? p;");
  EXPECT_EQ(kernel.parameters()[8].declaration, "real const* __restrict__ j");
  struct empty {};
  const hd::array<float> floats{q, 1};
  hd::array<double> doubles{q, 1};
  hd::array<const float*> pointers{q, 1};
  kernel.launch(q, 1,
                {true, std::int8_t{}, std::uint16_t{}, 0U, 0L, 0LL, 0UL, 0.0F, floats, doubles, floats,
                 pointers, doubles, empty{}});
  EXPECT_EQ(summary(hd::cuda_kernel{"tiles::reverse<int>", whole_text}),
            "?* data;const int32 count;uint32* ;");
  EXPECT_EQ(summary(hd::runtime_kernel{"none", " void ", ""}), "");
}

DEVICE_TEST(c_interface, launches_and_checks) {
  heddle_queue queue = hd::to_handle(q);
  heddle_kernel kernel = nullptr;
  ASSERT_EQ(heddle_kernel_create(layout_text.name, layout_text.parameters, layout_text.body,
                                 layout_text.preamble, &kernel),
            0);
  EXPECT_EQ(heddle_kernel_compile(kernel, hd::to_handle(q.device())), 0);

  heddle_parameter parameters[2]{};
  std::size_t count = 0;
  EXPECT_EQ(heddle_kernel_get_parameters(kernel, 1, parameters, &count), 0);
  EXPECT_EQ(count, 5);
  EXPECT_STREQ(parameters[0].declaration, "int first");
  EXPECT_EQ(parameters[0].dtype, HEDDLE_DTYPE_INT32);
  EXPECT_EQ(parameters[1].name, nullptr);

  const hd::scalar<int> pointed{q, 99};
  hd::array<index_t> out{q, 7};
  const int first = -7;
  const wide second{index_t{1} << 40, -3};
  const tail fourth{pointed.data(), 200, 201};
  const std::vector<heddle_argument> good{
      {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_INT32, &first, 4},
      {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_NONE, &second, 16},
      {HEDDLE_ARGUMENT_KIND_VALUE, static_cast<heddle_dtype>(hd::tensors::dtype_of<char>), "c", 1},
      {HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_NONE, &fourth, 16},
      {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT64, out.data(), 56}};
  EXPECT_EQ(heddle_kernel_launch(kernel, queue, 1, good.data(), 5), 0);
  EXPECT_TRUE(identical(hd::to_vector(q, out), all_fields));

  const auto status_with = [&](int k, const auto& change) {
    std::vector<heddle_argument> changed = good;
    change(changed[k]);
    return heddle_kernel_launch(kernel, queue, 1, changed.data(), 5);
  };
  EXPECT_EQ(status_with(0, [](auto& a) { a.bytes = 2; }), HEDDLE_STATUS_TYPE_MISMATCH);
  EXPECT_EQ(status_with(3, [](auto& a) { a.bytes = 10; }), HEDDLE_STATUS_TYPE_MISMATCH);
  EXPECT_EQ(status_with(4, [](auto& a) { a.bytes = 55; }), HEDDLE_STATUS_TYPE_MISMATCH);
  EXPECT_EQ(status_with(4, [](auto& a) { a.kind = HEDDLE_ARGUMENT_KIND_CONST_POINTER; }),
            HEDDLE_STATUS_TYPE_MISMATCH);
  EXPECT_EQ(status_with(4, [](auto& a) { a.bytes = 64; }), HEDDLE_STATUS_OUT_OF_BOUNDS);
  EXPECT_EQ(status_with(0, [](auto& a) { a.data = nullptr; }), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(status_with(4, [](auto& a) { a.data = nullptr; }), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(status_with(4, [](auto& a) { a = {HEDDLE_ARGUMENT_KIND_TENSOR, 0, nullptr, 0}; }),
            HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(status_with(0, [](auto& a) { a.kind = HEDDLE_ARGUMENT_KIND_LAYOUT + 1; }),
            HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(status_with(0, [](auto& a) { a.dtype = 99; }), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_kernel_launch(kernel, queue, 1, nullptr, 5), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_kernel_launch(nullptr, queue, 1, good.data(), 5), HEDDLE_STATUS_INVALID_ARGUMENT);
  const heddle_grid grid{{1, 1, 1}, {32, 1, 1}, 0};
  EXPECT_EQ(heddle_kernel_launch_grid(kernel, queue, &grid, good.data(), 5), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_kernel_release(kernel), 0);

  ASSERT_EQ(heddle_kernel_create(saxpy_text.name, saxpy_text.parameters, saxpy_text.body, nullptr, &kernel),
            0);
  const float a = 2;
  const std::vector<float> x{1, 2};
  std::vector<float> y{10, 20};
  const heddle_argument on_host[] = {{HEDDLE_ARGUMENT_KIND_VALUE, HEDDLE_DTYPE_FLOAT32, &a, 4},
                                     {HEDDLE_ARGUMENT_KIND_CONST_POINTER, HEDDLE_DTYPE_FLOAT32, x.data(), 8},
                                     {HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_FLOAT32, y.data(), 8}};
  EXPECT_EQ(heddle_kernel_pipeline(kernel, queue, 2, on_host, 3), 0);
  EXPECT_TRUE(identical(y, {12, 24}));
  EXPECT_EQ(heddle_kernel_release(kernel), 0);

  ASSERT_EQ(heddle_kernel_create_cuda("number", whole_text, &kernel), 0);
  auto numbers = array_of(q, repeated(32, -1));
  const heddle_argument only{HEDDLE_ARGUMENT_KIND_OUT_POINTER, HEDDLE_DTYPE_INT32, numbers.data(), 128};
  EXPECT_EQ(heddle_kernel_launch(kernel, queue, 1, &only, 1), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_kernel_launch_grid(kernel, queue, &grid, &only, 1),
            is_gpu(q) ? 0 : HEDDLE_STATUS_UNSUPPORTED);
  EXPECT_TRUE(identical(hd::to_vector(q, numbers), is_gpu(q) ? counting(32) : repeated(32, -1)));
  EXPECT_EQ(heddle_kernel_release(kernel), 0);
  EXPECT_EQ(heddle_queue_release(queue), 0);
}

}  // namespace
