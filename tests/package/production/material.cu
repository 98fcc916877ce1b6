#include <heddle/config.hpp>

template <class T>
HEDDLE_FUNCTION T stiffness(T strain) {
  return 3 * strain;
}

template HEDDLE_FUNCTION double stiffness(double);
