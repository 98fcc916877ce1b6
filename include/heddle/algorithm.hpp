// All the algorithms. They are slow to compile for a GPU, so heddle.hpp leaves them out.
#pragma once

#include "heddle/histogram.hpp"
#include "heddle/partition.hpp"
#include "heddle/runs.hpp"
#include "heddle/scan.hpp"
#include "heddle/scan_segments.hpp"
#include "heddle/search.hpp"
#include "heddle/select.hpp"
#include "heddle/sort.hpp"
