// What a fragment in the manual may take for granted.
#pragma once

#include <heddle/heddle.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

namespace hd = heddle;
