#include <map>

#include "math_cases.hpp"

namespace {

template <class T>
T result_of(std::string_view name, T x, T y) {
  static const auto functions = [] {
    std::map<std::string_view, T (*)(T, T)> all;
    for_each_function([&]<class Case>(Case /*each*/) { all[Case::name] = &Case::template of<T>; });
    return all;
  }();
  return functions.at(name)(x, y);
}

}  // namespace

float scalar_result(std::string_view name, float x, float y) { return result_of(name, x, y); }
double scalar_result(std::string_view name, double x, double y) { return result_of(name, x, y); }
