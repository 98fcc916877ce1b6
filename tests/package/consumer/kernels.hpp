#pragma once

#include <heddle/heddle.hpp>

// Prints how this library was compiled.
void describe_build();

// x * x - y, computed on the queue's device.
double square_minus(heddle::queue& q, double x, double y);
