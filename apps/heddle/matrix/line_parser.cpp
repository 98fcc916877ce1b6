#include "matrix/line_parser.hpp"
#include "support/formatted.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <memory>
#include <system_error>

namespace command {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

template <class Number>
std::errc parse_whole_word(std::string_view text, Number& number) {
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number);
  return end == last ? error : std::errc::invalid_argument;
}

// Fortran writes +1.5D-03, and drops the letter to fit a three-digit exponent: 0.15-102.
std::string in_c_notation(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string result{text};
  std::ranges::replace_if(result, [](char c) { return c == 'D' || c == 'd' || c == 'E'; }, 'e');
  const std::size_t sign = result.find_last_of("+-");
  if (sign != std::string::npos && result.size() - sign == 4 && result.find('.') < sign &&
      result.find('e') == std::string::npos) {
    result.insert(sign, 1, 'e');
  }
  return result;
}

}  // namespace

bool line_parser::done() {
  skip_blanks();
  return rest_.empty() || rest_.front() == '%';
}

std::string_view line_parser::word() {
  skip_blanks();
  std::size_t length = 0;
  while (length < rest_.size() && !is_blank(rest_[length])) ++length;
  const std::string_view result = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return result;
}

std::int64_t line_parser::integer(std::string_view what, std::int64_t low, std::int64_t high) {
  const std::string_view text = required_word(what);
  std::int64_t plain = 0;
  if (parse_whole_word(text, plain) == std::errc{} && plain >= low && plain <= high) return plain;

  const double number = to_real(text, what);
  if (number != std::trunc(number)) {
    source_->fail(heddle::formatted("the {} {} is not a whole number", what, excerpt(text)));
  }
  if (number < static_cast<double>(low) || number > static_cast<double>(high)) {
    source_->fail(heddle::formatted("the {} {} is outside the limits, {} to {}{}", what, excerpt(text), low,
                                    high, number == 0 ? ". Matrix Market counts from 1" : ""));
  }
  return static_cast<std::int64_t>(number);
}

double line_parser::real(std::string_view what) { return to_real(required_word(what), what); }

void line_parser::finish(std::string_view what) {
  if (!done()) source_->fail(heddle::formatted("unexpected {} after {}", excerpt(rest_), what));
}

void line_parser::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

std::string_view line_parser::required_word(std::string_view what) {
  if (done()) source_->fail(heddle::formatted("the line ends before the {}", what));
  return word();
}

double line_parser::to_real(std::string_view text, std::string_view what) const {
  double number = 0;
  std::errc error = parse_whole_word(text, number);
  if (error == std::errc::invalid_argument) error = parse_whole_word(in_c_notation(text), number);
  if (error == std::errc{} && std::isfinite(number)) return number;

  const char* fault = "is not a number";
  if (error == std::errc{}) {
    fault = "is not finite";
  } else if (error == std::errc::result_out_of_range) {
    fault = "is outside the range of double precision";
  } else if (text.find_first_of(",;") != std::string_view::npos) {
    fault = "is not a number. Use a point for decimals, and blanks between numbers";
  }
  source_->fail(heddle::formatted("the {} {} {}", what, excerpt(text), fault));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t shown = 40;
  std::string result = "\"";
  for (const unsigned char c : text.substr(0, shown)) {
    result += c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : heddle::formatted("\\x{:02x}", c);
  }
  return result + (text.size() > shown ? "...\"" : "\"");
}

}  // namespace command
