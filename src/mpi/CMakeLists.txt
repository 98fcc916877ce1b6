# heddle::mpi: a library of its own on the public API, so that the core never links MPI.
if(DEFINED HEDDLE_MPI AND NOT HEDDLE_MPI)
  return()
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's old C++ bindings")
endif()
find_package(MPI 3.0 QUIET GLOBAL COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  if(HEDDLE_MPI)
    message(FATAL_ERROR "Heddle: HEDDLE_MPI is on, but no MPI 3 was found (MPI_HOME or MPI_CXX_COMPILER names one).")
  endif()
  message(STATUS "Heddle: no MPI was found, so heddle::mpi is left out")
  return()
endif()

add_library(heddle_mpi SHARED blocks.cpp calls.cpp collectives.cpp communicator.cpp messages.cpp)
add_library(heddle::mpi ALIAS heddle_mpi)
heddle_export_only(heddle_mpi library)
target_include_directories(heddle_mpi PRIVATE ..)
target_link_libraries(heddle_mpi PUBLIC heddle::heddle MPI::MPI_CXX PRIVATE heddle_support OpenMP::OpenMP_CXX)
set_target_properties(heddle_mpi PROPERTIES
  EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
