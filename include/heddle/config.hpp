// The index type, and the macros that mark code for devices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heddle/kernel/config.hpp"
