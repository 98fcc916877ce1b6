// The component heddle::mpi: messages, collectives and halos, on the system's MPI.
#pragma once

#include "heddle/exact_sum.hpp"
#include "heddle/heddle.hpp"
#include "heddle/mpi/collectives.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/mpi/decomposition.hpp"
#include "heddle/mpi/gather_exchange.hpp"
#include "heddle/mpi/halo_exchange.hpp"
#include "heddle/mpi/messages.hpp"
