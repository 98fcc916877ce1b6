// What a kernel holds to reach memory.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/view.hpp"
