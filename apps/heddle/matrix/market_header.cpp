#include "matrix/market_header.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>
#include <string_view>

#include "matrix/line_parser.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

std::string joined(const auto& names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string result{text};
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::tolower(c); });
  return result;
}

std::string keyword(const line_reader& lines, line_parser& banner, std::string_view what,
                    std::initializer_list<std::string_view> choices) {
  const std::string_view written = banner.word();
  std::string word = lowercase(written);
  if (std::ranges::find(choices, word) == choices.end()) {
    lines.fail(heddle::formatted("the banner's {} is {}; expected one of: {}", what,
                                 written.empty() ? "missing" : excerpt(written), joined(choices)));
  }
  return word;
}

line_parser find_banner(line_reader& lines) {
  while (const auto text = lines.next()) {
    line_parser banner{lines, *text};
    const std::string first = lowercase(banner.word());
    if (first == "%%matrixmarket" || first == "%matrixmarket") return banner;
    if (!first.empty()) {
      lines.fail("not a Matrix Market file: expected the banner \"%%MatrixMarket\", found " + excerpt(*text));
    }
  }
  lines.fail("the file is blank");
}

market_header read_banner(line_reader& lines) {
  line_parser banner = find_banner(lines);
  market_header header;
  header.is_vector = keyword(lines, banner, "object", {"matrix", "vector"}) == "vector";
  header.is_array = keyword(lines, banner, "format", {"coordinate", "array"}) == "array";

  const auto field = keyword(lines, banner, "field",
                             {"real", "double", "integer", "unsigned-integer", "pattern", "complex"});
  if (field == "complex") lines.fail("the values are complex, and only real systems can be solved");
  if (field == "integer") header.field = value_field::integer;
  if (field == "unsigned-integer") header.field = value_field::unsigned_integer;
  if (field == "pattern") header.field = value_field::pattern;

  const auto kind =
      keyword(lines, banner, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (kind != "general") header.kind = kind == "skew-symmetric" ? symmetry::skew : symmetry::symmetric;
  banner.finish("the banner");

  if (header.is_array && field == "pattern") lines.fail("a pattern needs the coordinate format, not array");
  if (header.is_vector && kind != "general") lines.fail("a vector can't be " + kind);
  return header;
}

std::int64_t array_entries(const market_header& header) {
  if (header.kind == symmetry::general) return header.rows * header.columns;
  return header.rows * (header.rows + (header.kind == symmetry::skew ? -1 : 1)) / 2;
}

void read_sizes(const line_reader& lines, line_parser& sizes, market_header& header) {
  header.size_line = lines.line();
  header.rows = sizes.integer("row count", 0, size_limit);
  if (!header.is_vector) header.columns = sizes.integer("column count", 0, size_limit);
  header.entries = header.is_array ? array_entries(header) : sizes.integer("entry count", 0, size_limit);
  sizes.finish(header.is_array ? "the sizes of an array" : "the sizes");

  if (header.kind != symmetry::general && header.rows != header.columns) {
    lines.fail(heddle::formatted("the banner claims symmetry, but {} x {} is not square", header.rows,
                                 header.columns));
  }
  if (header.entries > size_limit) {
    lines.fail(
        heddle::formatted("an array of {} entries is over the limit of {}", header.entries, size_limit));
  }
}

}  // namespace

market_header read_market_header(line_reader& lines) {
  market_header header = read_banner(lines);
  while (const auto text = lines.next()) {
    line_parser sizes{lines, *text};
    if (sizes.done()) continue;
    read_sizes(lines, sizes, header);
    return header;
  }
  lines.fail("the file ends before the line that gives its sizes");
}

}  // namespace command
