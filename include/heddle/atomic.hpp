// Updating one element from many iterations.
#pragma once

#include <atomic>

#include "heddle/config.hpp"
#include "heddle/kernel/atomic.hpp"
