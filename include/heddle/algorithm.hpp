// All the algorithms. They are slow to compile for a GPU, so heddle.hpp leaves them out.
//
// Their temporaries come from the pool, and a view with gaps is copied to a temporary and back.
#pragma once

#include "heddle/histogram.hpp"
#include "heddle/partition.hpp"
#include "heddle/runs.hpp"
#include "heddle/scan.hpp"
#include "heddle/scan_segments.hpp"
#include "heddle/search.hpp"
#include "heddle/select.hpp"
#include "heddle/sort.hpp"
