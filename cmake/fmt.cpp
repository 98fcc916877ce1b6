// The definitions that libfmt would supply: its functions, and the templates that its headers declare extern.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;
#if FMT_VERSION >= 100000 && FMT_VERSION < 110100
template void fmt::detail::vformat_to<char>(buffer<char>&, string_view, vformat_args<>::type, locale_ref);
#endif
