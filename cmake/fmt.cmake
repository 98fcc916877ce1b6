# heddle_fmt: fmt, compiled once from its headers. The shared libfmt would become a dependency of the
# installed package, and header-only fmt adds seconds to every source.

find_package(fmt 9 REQUIRED)

add_library(heddle_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt.cpp")
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(heddle_fmt SYSTEM PUBLIC ${fmt_headers})
target_compile_features(heddle_fmt PUBLIC cxx_std_20)
set_target_properties(heddle_fmt PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
