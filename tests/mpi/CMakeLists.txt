if(NOT TARGET heddle::mpi OR NOT TARGET heddle_command OR NOT TARGET heat_mpi OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME mpi COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this needs MPI, the command and the examples.")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(mpi_library_test library_test.cpp)
target_link_libraries(mpi_library_test PRIVATE heddle::mpi GTest::gtest OpenMP::OpenMP_CXX)
heddle_kernels(mpi_library_test CHECKED)

# The arguments after the case are the devices that the ranks take in turn.
function(add_job_test case)
  string(JOIN "+" devices ${ARGN})
  add_test(NAME mpi.${case}.${devices} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/jobs.sh" ${case} ${ARGN})
  set(environment
    "CHECKOUT=${PROJECT_SOURCE_DIR}" "MPIEXEC=${MPIEXEC_EXECUTABLE}" "HEDDLE=$<TARGET_FILE:heddle_command>"
    "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    "BUILD=${PROJECT_BINARY_DIR}" "HEAT_MPI=$<TARGET_FILE:heat_mpi>" "LIBRARY_TEST=$<TARGET_FILE:mpi_library_test>")
  set_tests_properties(mpi.${case}.${devices} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

foreach(case IN ITEMS library solve heat)
  foreach(device IN ITEMS threads sim ${tested_vendor})
    add_job_test(${case} ${device})
  endforeach()
  add_job_test(${case} ${tested_vendor} threads)
endforeach()
add_job_test(command_line sim threads)
add_job_test(failures sim)
add_job_test(failures ${tested_vendor})
add_job_test(package threads)
