// A header is a signature, a version, a length, and a Python dictionary of `descr`, `fortran_order` and
// `shape`.
#include "tensor/npy/header.hpp"
#include "support/formatted.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>
#include <utility>

namespace heddle::detail::npy {
namespace {

using tensors::dtype;

constexpr std::string_view signature = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char other_order = native_order == '<' ? '>' : '<';

/// NumPy's letter for the kind, and the size.
std::string code_for(dtype type) {
  const auto [same, kind, size] = row_of(type);
  const char letter = kind == family::logical          ? 'b'
                      : kind == family::real           ? 'f'
                      : kind == family::complex        ? 'c'
                      : kind == family::signed_integer ? 'i'
                                                       : 'u';
  return letter + std::to_string(size);
}

/// The first such row, so that `f2` is float16.
dtype type_with(std::string_view code) {
#define HEDDLE_ROW(name, ...) \
  if (code == code_for(dtype::name)) return dtype::name;
  HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)
#undef HEDDLE_ROW
  return dtype::none;
}

[[noreturn]] void damaged(std::string reason) { throw refusal{errc::file, std::move(reason)}; }

/// Some of a file's text, fit for a message.
std::string shown(std::string_view text) {
  constexpr std::size_t most = 40;
  std::string safe{text.substr(0, most)};
  std::ranges::replace_if(safe, [](char c) { return c < ' ' || c > '~'; }, '?');
  return formatted("'{}{}'", safe, text.size() > most ? "..." : "");
}

[[noreturn]] void unsupported(std::string_view type) {
  throw refusal{errc::type_mismatch, formatted("its type is {}, which tensors don't have", type)};
}

/// NumPy's name for a code that is no `dtype`, or nothing if it is no type at all.
std::string_view name_of(std::string_view code) {
  constexpr std::pair<std::string_view, std::string_view> names[]{
      {"c", "clongdouble"}, {"f12", "longdouble"}, {"f16", "longdouble"},
      {"M8", "datetime64"}, {"m8", "timedelta64"}, {"O", "object"},
      {"S", "bytes"},       {"U", "str"},          {"V", "void"}};
  for (const auto& [start, name] : names) {
    if (code.starts_with(start)) return name;
  }
  return {};
}

/// The kind and size that NumPy reads a type's letter or name as, or else `spelling` itself. C's `long` and
/// pointers have 64 bits. A file written where they don't is then refused for its length.
std::string_view code_of(std::string_view spelling) {
  constexpr std::pair<std::string_view, std::string_view> spellings[]{
      {"b1", "? bool bool_ bool8"},
      {"i1", "b int8 byte"},
      {"i2", "h int16 short"},
      {"i4", "i int32 intc"},
      {"i8", "l q n p int64 int int_ int0 intp long longlong"},
      {"u1", "B uint8 ubyte"},
      {"u2", "H uint16 ushort"},
      {"u4", "I uint32 uintc"},
      {"u8", "L Q N P uint64 uint uint0 uintp ulong ulonglong"},
      {"f2", "e float16 half"},
      {"f4", "f float32 single"},
      {"f8", "d float64 float float_ double"},
      {"f16", "g float128 longdouble"},
      {"c8", "F complex64 csingle"},
      {"c16", "D complex128 complex cdouble"},
      {"c32", "G"},
      {"M8", "M datetime64"},
      {"m8", "m timedelta64"},
      {"O", "object object_"},
      {"S", "c bytes bytes_"},
      {"U", "str str_ unicode"},
      {"V", "void"}};
  if (spelling.find(' ') != std::string_view::npos) return spelling;
  for (const auto& [code, others] : spellings) {
    if (formatted(" {} ", others).find(formatted(" {} ", spelling)) != std::string::npos) return code;
  }
  return spelling;
}

/// NumPy reads the size after a kind as C's `strtol` does, so `f08` is `f8`.
std::string without_padding(std::string_view code) {
  const std::size_t size = code.find_first_not_of(" +0", 1);
  if (size == std::string_view::npos || code[size] < '1' || code[size] > '9') return std::string{code};
  return code[0] + std::string{code.substr(size)};
}

class dictionary_reader {
 public:
  explicit dictionary_reader(std::string_view text) : rest_{text} {}

  header read() {
    constexpr std::array<std::string_view, 3> keys{"descr", "fortran_order", "shape"};
    std::array<bool, 3> seen{};
    expect("{");
    while (!take("}")) {
      const std::string_view key = string();
      const auto which = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
      if (which == keys.size()) damaged("its header has the unknown key " + shown(key));
      if (std::exchange(seen[which], true)) damaged("its header repeats the key " + shown(key));
      expect(":");
      if (which == 0) read_type();
      if (which == 1) read_order();
      if (which == 2) read_shape();
      if (!next_is("}")) expect(",");
    }
    skip_spaces();
    if (!rest_.empty()) unexpected("nothing more");
    for (std::size_t which = 0; which < keys.size(); ++which) {
      if (!seen[which]) damaged("its header lacks the key " + shown(keys[which]));
    }
    return found_;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool next_is(std::string_view token) {
    skip_spaces();
    return rest_.starts_with(token);
  }

  bool take(std::string_view token) {
    const bool there = next_is(token);
    if (there) rest_.remove_prefix(token.size());
    return there;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    damaged(formatted("its header should have {} at {}", wanted, rest_.empty() ? "its end" : shown(rest_)));
  }

  void expect(std::string_view token) {
    if (!take(token)) unexpected(shown(token));
  }

  std::string_view string() {
    if (next_is("u")) rest_.remove_prefix(1);  // Python 2's
    const std::size_t end = next_is("'") || next_is("\"") ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) unexpected("a string");
    return std::exchange(rest_, rest_.substr(end + 1)).substr(1, end - 1);
  }

  void read_type() {
    if (next_is("[") || next_is("(")) unsupported("structured");
    const std::string_view whole = string();
    const std::string code = without_padding(code_of(whole.substr(whole.find_first_of("<>|=") == 0 ? 1 : 0)));
    found_.type = type_with(code);
    if (found_.type == dtype::none) {
      if (name_of(code).empty()) damaged("its header has the unknown type " + shown(whole));
      unsupported(formatted("{} ({})", name_of(code), shown(whole)));
    }
    found_.swapped = whole[0] == other_order && tensors::size_of(found_.type) > 1;
  }

  void read_order() {
    found_.fortran_order = take("True");
    if (!found_.fortran_order && !take("False")) unexpected("True or False");
  }

  void read_shape() {
    expect("(");
    while (!take(")")) {
      index_t extent = -1;
      const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent).ptr;
      if (extent < 0) unexpected("an extent from 0 to 2^63 - 1");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      take("L");  // Python 2's
      if (found_.shape.size() == tensors::max_rank)
        damaged(formatted("it has more dimensions than the {} that a tensor can have", tensors::max_rank));
      found_.shape.push_back(extent);
      if (found_.shape.size() == 1 || !next_is(")")) expect(",");
    }
  }

  std::string_view rest_;
  header found_;
};

/// Empty if there can't be so many. As in NumPy, an extent of zero doesn't excuse the others.
std::optional<std::uint64_t> bytes_of(const header& described) {
  auto bytes = static_cast<index_t>(tensors::size_of(described.type));
  for (const index_t extent : described.shape) {
    if (extent != 0 && __builtin_mul_overflow(bytes, extent, &bytes)) return std::nullopt;
  }
  return std::ranges::count(described.shape, 0) > 0 ? 0 : bytes;
}

}  // namespace

header parse_header(std::string_view start, std::uint64_t file_size) {
  if (start.starts_with("PK")) damaged("it is a zip archive, such as a .npz file, and not a .npy file");
  if (!start.starts_with(signature)) damaged("it doesn't start as a .npy file does");
  const auto byte = [&](std::size_t at) -> std::size_t {
    if (at >= start.size()) damaged("it ends inside its header");
    return static_cast<unsigned char>(start[at]);
  };
  if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0)
    damaged(formatted("it is of version {}.{}, and only 1.0, 2.0 and 3.0 are known", byte(6), byte(7)));

  const std::size_t text_start = byte(6) == 1 ? 10 : 12;
  std::size_t length = text_start;
  for (std::size_t at = 8; at < text_start; ++at) length += byte(at) << (8 * (at - 8));
  if (length > file_size) damaged("it ends inside its header");
  // A header that is too long is still read as far as its type, which is what makes a sound one long.
  header found = dictionary_reader{start.substr(text_start, length - text_start)}.read();
  if (length > start.size()) damaged(formatted("its header is longer than {} bytes", longest_header));
  found.length = length;

  const std::optional<std::uint64_t> bytes = bytes_of(found);
  if (!bytes) damaged("its shape has more elements than any memory holds");
  if (*bytes != file_size - length) {
    damaged(formatted("it is too {}: its header describes {} bytes of elements, and {} follow it",
                      *bytes > file_size - length ? "short" : "long", *bytes, file_size - length));
  }
  return found;
}

std::string format_header(dtype type, const tensors::dims& shape) {
  std::string extents;
  for (const index_t extent : shape) extents += formatted("{}{}", extents.empty() ? "" : ", ", extent);
  std::string text = formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                               tensors::size_of(type) == 1 ? '|' : native_order, code_for(type), extents,
                               shape.size() == 1 ? "," : "");
  // Ten bytes come first, and the elements start at a multiple of 64.
  text.append(63 - (10 + text.size()) % 64, ' ').push_back('\n');
  return std::string{signature} + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace heddle::detail::npy
