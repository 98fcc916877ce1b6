// The library's copy, which programs link to.
#include "heddle/kernel/host/huge_angles.hpp"
