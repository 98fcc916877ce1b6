// load and save.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>
#include <random>
#include <sstream>

#include "elements.hpp"

namespace {

namespace fs = std::filesystem;
using namespace elements;              // NOLINT(google-build-using-namespace)
using namespace hd::tensors;           // NOLINT(google-build-using-namespace)
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

/// A path in a folder of its own, which ends with it.
struct scratch_file {
  scratch_file() {
    std::string name = fs::temp_directory_path() / "heddle-npy-XXXXXX";
    EXPECT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    path = folder / "x.npy";
  }
  explicit scratch_file(const std::string& bytes) : scratch_file{} { std::ofstream{path} << bytes; }
  ~scratch_file() { fs::remove_all(folder); }

  std::string contents() const { return (std::ostringstream{} << std::ifstream{path}.rdbuf()).str(); }

  fs::path folder;
  std::string path;
};

std::string file_of(const std::string& dictionary, const std::string& data = {}, char version = 1) {
  std::string start = "\x93NUMPY"s + version + '\0';
  for (int k = 0; k < (version == 1 ? 2 : 4); ++k) start += static_cast<char>(dictionary.size() >> (8 * k));
  return start + dictionary + data;
}

std::string dictionary(const std::string& type, const std::string& shape,
                       const std::string& order = "False") {
  return "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
}

tensor load_bytes(const hd::queue& q, const std::string& bytes) { return load(q, scratch_file{bytes}.path); }

void expect_refused(const hd::queue& q, const std::string& bytes, const std::string& reason,
                    hd::errc code = hd::errc::file) {
  const hd::error thrown = error_from([&] { load_bytes(q, bytes); });
  EXPECT_EQ(thrown.code(), code) << thrown.what();
  EXPECT_TRUE(mentions(thrown, "x.npy") && mentions(thrown, reason))
      << thrown.what() << "\nlacks: " << reason;
}

DEVICE_TEST(Npy, FilesFromOtherProjects) {
  const char* chosen = std::getenv("HEDDLE_TEST_DATA");
  const fs::path folder = fs::path{chosen != nullptr ? chosen : HEDDLE_DEFAULT_TEST_DATA} / "npy";
  std::ifstream table{folder / "expected.tsv"};
  if (!table) GTEST_SKIP() << "there is no " << folder << ": set HEDDLE_TEST_DATA";
  int checked = 0;
  std::string line;
  for (std::getline(table, line); std::getline(table, line); ++checked) {
    SCOPED_TRACE(line);
    std::istringstream cells{line};
    const std::vector<std::string> row{std::istream_iterator<std::string>{cells}, {}};
    if (row.at(3) == "structured") {
      const hd::error thrown = error_from([&] { load(q, folder / row[0]); });
      EXPECT_TRUE(mentions(thrown, "is structured")) << thrown.what();
      continue;
    }
    const tensor x = load(q, folder / row[0]);
    std::string shape;
    for (const index_t extent : x.shape()) shape += (shape.empty() ? "" : "x") + std::to_string(extent);
    EXPECT_EQ(shape.empty() ? "scalar" : shape, row.at(5));
    EXPECT_EQ(to_string(x.dtype())[0] + std::to_string(size_of(x.dtype())), row[3].substr(1));

    EXPECT_EQ(item(hd::tensors::sum(imag(x))).as<double>(), std::stod(row.at(9)));

    long double place = 0;
    long double sum = 0;
    long double weighted = 0;
    long double scale = 0;
    int nonzero = 0;
    for (const long double value : values_of(real(x))) {
      nonzero += value != 0 ? 1 : 0;
      sum += value;
      weighted += value * ++place;
      scale += std::abs(value);
    }
    EXPECT_EQ(nonzero, std::stoi(row.at(7)));
    if (row.at(8) == "nan") {
      EXPECT_TRUE(std::isnan(sum));
    } else {
      EXPECT_LE(std::abs(sum - std::stold(row[8])), 1e-15 * scale);
      EXPECT_LE(std::abs(weighted - std::stold(row.at(10))), 1e-15 * scale * place);
    }
  }
  EXPECT_EQ(checked + 1, std::distance(fs::directory_iterator{folder}, {}));
}

DEVICE_TEST(Npy, EveryVersionOrderAndSpelling) {
  const std::string big = "\0\1\0\2\0\3\0\4\0\5\1\0"s;
  for (const int version : {1, 2, 3}) {
    const tensor x =
        load_bytes(q, file_of(dictionary("'>i2'", "(2, 3)", "True"), big, static_cast<char>(version)));
    EXPECT_EQ(x.shape(), (dims{2, 3}));
    EXPECT_EQ(values_of(x), (numbers{1, 3, 5, 2, 4, 256}));
  }
  EXPECT_EQ(values_of(load_bytes(q, file_of(dictionary("'>f4'", "()"), "\x3f\xc0\0\0"s))), numbers{1.5});
  EXPECT_EQ(values_of(load_bytes(q, file_of(dictionary("'>f2'", "(1,)"), "\xbe\0"s))), numbers{-1.5});
  EXPECT_EQ(bits_of(load_bytes(q, file_of(dictionary("'>u8'", "(1,)"), "\1\2\3\4\5\6\7\0"s))),
            words{0x0102030405060700});
  EXPECT_EQ(bits_of(load_bytes(q, file_of(dictionary("'|b1'", "(4,)"), "\0\1\2\xff"s))), (words{0, 1, 1, 1}));
  const std::string odd = " {\"shape\":(1L,\n2L,),u'fortran_order':False,\t'descr':\"u1\"}";
  EXPECT_EQ(values_of(load_bytes(q, file_of(odd, "\7\xff"))), (numbers{7, 255}));
  EXPECT_EQ(load_bytes(q, file_of(dictionary("'<f8'", "(3, 0, 2)", "True"))).shape(), (dims{3, 0, 2}));
}

DEVICE_TEST(Npy, ATypeByItsLetterOrName) {
  const std::pair<dtype, std::string> types[]{{dtype::boolean, "? |? <? b1 bool bool_"},
                                              {dtype::int8, "b |b >b int8 byte"},
                                              {dtype::int16, "h <h int16 short"},
                                              {dtype::int32, "i <i =i4 int32 intc"},
                                              {dtype::int64, "l <q p int64 int intp long longlong"},
                                              {dtype::uint8, "B |B uint8 ubyte"},
                                              {dtype::uint16, "H <H uint16 ushort"},
                                              {dtype::uint32, "I <I uint32 uintc"},
                                              {dtype::uint64, "L <Q P uint64 uint uintp ulonglong"},
                                              {dtype::float16, "e <e float16 half"},
                                              {dtype::float32, "f <f float32 single"},
                                              {dtype::float64, "d <d =d |f8 f08 float64 float double"}};
  for (const auto& [type, spellings] : types) {
    std::string one(size_of(type), '\0');
    one[0] = 1;
    std::istringstream each{spellings};
    for (std::string spelling; each >> spelling;) {
      const tensor x = load_bytes(q, file_of(dictionary("'" + spelling + "'", "(1,)"), one));
      EXPECT_EQ(x.dtype(), type) << spelling;
      EXPECT_EQ(bits_of(x), words{1}) << spelling;
    }
  }
  EXPECT_EQ(values_of(load_bytes(q, file_of(dictionary("'>d'", "()"), "\x3f\xf8\0\0\0\0\0\0"s))),
            numbers{1.5});
}

DEVICE_TEST(Npy, NamesATypeThatTensorsLack) {
  const std::pair<std::string, std::string> types[]{
      {"'<c32'", "clongdouble"}, {"'<f16'", "longdouble"},    {"'|O'", "object"},
      {"'<U5'", "str ('<U5')"},  {"'<M8[ns]'", "datetime64"}, {"[('a', '<f4')]", "structured"},
      {"'<G'", "clongdouble"},   {"'g'", "longdouble"},       {"'object'", "is object"},
      {"'c'", "bytes"}};
  for (const auto& [type, name] : types)
    expect_refused(q, file_of(dictionary(type, "(1,)")), name, hd::errc::type_mismatch);
}

DEVICE_TEST(Npy, RefusesADamagedFile) {
  const std::string good = file_of(dictionary("'<i2'", "(2,)"), "abcd");
  for (std::size_t size = 0; size < good.size(); ++size)
    expect_refused(q, good.substr(0, size), "can't load");
  expect_refused(q, good + "e", "too long");
  expect_refused(q, "PK\3\4", ".npz");
  expect_refused(q, file_of(dictionary("'<i2'", "(0,)"), "", 4), "version 4.0");
  expect_refused(q, "\x93NUMPY\2\0\xff\xff\xff\xff{"s, "ends inside its header");
  expect_refused(q, file_of(dictionary("'<i2'", "(0,)") + std::string(200'000, ' '), "", 2),
                 "header is longer");

  const std::pair<std::string, std::string> faults[]{
      {dictionary("'<f8'", "(100000000000000,)"), "too short"},
      {dictionary("'<f8'", "(2305843009213693952,)"), "more elements than"},
      {dictionary("'|u1'", "(4294967296, 0, 4294967296)"), "more elements than"},
      {dictionary("'<f8'", "(99999999999999999999,)"), "an extent"},
      {dictionary("'<f8'", "(-1,)"), "an extent"},
      {dictionary("'<f8'", "(,)"), "an extent"},
      {dictionary("'<f8'", "(0)"), "','"},
      {dictionary("'<f8'", "(0.5,)"), "','"},
      {dictionary("'<f8'", "(0, 1, 1, 1, 1, 1, 1, 1, 1)"), "more dimensions"},
      {dictionary("'<f8'", "(0,)", "1"), "True or False"},
      {dictionary("'<f3'", "(0,)"), "unknown type '<f3'"},
      {dictionary("'float64 float'", "(0,)"), "unknown type"},
      {dictionary("'float6'", "(0,)"), "unknown type"},
      {dictionary("''", "(0,)"), "unknown type"},
      {dictionary("'\x1b[2J'", "(0,)"), "'?[2J'"},
      {dictionary("'<f8', 'descr': '<f4'", "(0,)"), "repeats the key"},
      {dictionary("'<f8', 'more': 1", "(0,)"), "unknown key"},
      {dictionary("'<f8'", "(0,)") + "x", "nothing more"},
      {"{'descr': '<f8', 'shape': (0,)}", "lacks the key 'fortran_order'"},
      {"{'descr", "a string"},
      {"", "'{'"}};
  for (const auto& [text, reason] : faults) expect_refused(q, file_of(text), reason);
}

DEVICE_TEST(Npy, RefusesAPathThatIsNoFile) {
  const scratch_file pipe;
  ASSERT_EQ(mkfifo(pipe.path.c_str(), 0600), 0);
  const scratch_file good{file_of(dictionary("'<f8'", "(0,)"))};
  const std::string absent = pipe.folder / "no" / "x.npy";
  for (const std::string& path : {pipe.path, pipe.folder.string(), absent, ""s, good.path + '\0'}) {
    EXPECT_EQ(error_from([&] { load(q, path); }).code(), hd::errc::file) << path;
    if (path == pipe.path) continue;
    EXPECT_EQ(error_from([&] { save(full(q, {2}, 1), path); }).code(), hd::errc::file) << path;
  }
}

DEVICE_TEST(Npy, SavesWhatNumPyWould) {
  const scratch_file file;
  save(permute_dims(upload<std::int16_t>(q, {1, 2, 3, 4, 5, 6}, {3, 2})), file.path);
  const std::string text = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }";
  EXPECT_EQ(file.contents(),
            file_of(text + std::string(117 - text.size(), ' ') + '\n', "\1\0\3\0\5\0\2\0\4\0\6\0"s));
}

DEVICE_TEST(Npy, EveryTypeAndRankComesBack) {
  const scratch_file file;
  std::mt19937_64 random = seeded(1);
  for (const dtype type : all_types) {
    for (const dims& shape : std::vector<dims>{{}, {5}, {2, 0}, {2, 1, 2, 1, 2, 1, 1, 3}}) {
      words bits(count_of(shape));
      for (std::uint64_t& each : bits)
        each = random() >> (type == dtype::boolean ? 63 : 64 - 8 * size_of(type));
      save(from_bits(q, bits, shape, type), file.path);
      const tensor back = load(q, file.path);
      EXPECT_EQ(back.dtype(), type);
      EXPECT_EQ(back.shape(), shape);
      EXPECT_EQ(bits_of(back), bits);
    }
  }
}

DEVICE_TEST(Npy, AViewOfSeveralPiecesComesBack) {
  const scratch_file file;
  const index_t length = 1'100'000;
  std::vector<std::int64_t> row(length);
  std::iota(row.begin(), row.end(), 0);
  save(broadcast_to(upload(q, row), {2, length}), file.path);
  const std::vector<std::int64_t> back = download<std::int64_t>(load(q, file.path));
  ASSERT_EQ(std::ssize(back), 2 * length);
  for (index_t i = 0; i < 2 * length; ++i) {
    if (back[i] != i % length) FAIL() << i;
  }
}

DEVICE_TEST(Npy, AFailedSaveLeavesTheOldFile) {
  const scratch_file file{"old"};
  const std::string link = file.folder / "link.npy";
  fs::create_symlink(file.path, link);
  const std::string dangling = file.folder / "dangling.npy";
  fs::create_symlink("absent.npy", dangling);
  const tensor x = upload(q, std::vector<int>(10'000, 7));
  EXPECT_EQ(download<int>(x).back(), 7);

  // The limit stands in for a full disk.
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const hd::error direct = error_from([&] { save(x, file.path); });
  const hd::error linked = error_from([&] { save(x, link); });
  const hd::error created = error_from([&] { save(x, dangling); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(direct.code(), hd::errc::file);
  EXPECT_EQ(linked.code(), hd::errc::file);
  EXPECT_EQ(created.code(), hd::errc::file);
  EXPECT_EQ(file.contents(), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator{file.folder}, {}), 3);
  save(x, link);
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(load(q, file.path).size(), 10'000);
}

DEVICE_TEST(Npy, AGraphCantRecordAFile) {
  const scratch_file file{file_of(dictionary("'<f8'", "(0,)"))};
  const tensor x = load(q, file.path);
  EXPECT_EQ(error_from([&] { (void)hd::capture(q, [&] { load(q, file.path); }); }).code(),
            hd::errc::capturing);
  EXPECT_EQ(error_from([&] { (void)hd::capture(q, [&] { save(x, file.path); }); }).code(),
            hd::errc::capturing);
}

}  // namespace
