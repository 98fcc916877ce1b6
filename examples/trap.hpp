// The physics of 10_wave_packet.cpp: a particle in a harmonic trap, in units where its mass and frequency
// are 1.
#pragma once

#include <heddle/config.hpp>
#include <heddle/numbers.hpp>

using amplitude = heddle::complex<double>;

HEDDLE_EXTERN HEDDLE_FUNCTION double potential(double x);

/// The exact wave at time `t`: the ground state, let go from rest at x = 2. It swings and keeps its shape.
HEDDLE_EXTERN HEDDLE_FUNCTION amplitude swinging_packet(double x, double t);
