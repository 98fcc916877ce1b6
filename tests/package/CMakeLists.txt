# Tests of what users get: the package, the CMake function, the headers and the libraries' links.
# They drive the compiler or inspect its output, so the sanitizer run leaves their label out.

function(add_script_test name script)
  add_test(NAME package.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set(environment
    "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}" "CUDACXX=${nvcc}" "CUDAARCHS=native"
    "MPICXX=$<$<TARGET_EXISTS:heddle_mpi>:${MPI_CXX_COMPILER}>"
    "MPIEXEC=$<$<TARGET_EXISTS:heddle_mpi>:${MPIEXEC_EXECUTABLE}>"
    "CHECKOUT=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}")
  set_tests_properties(package.${name} PROPERTIES LABELS toolchain ENVIRONMENT "${environment}")
endfunction()

get_property(nvcc GLOBAL PROPERTY HEDDLE_NVCC)

add_script_test(headers_compile_alone headers.sh)
add_script_test(links links.sh)
add_script_test(fetched fetched.sh)
# Without ccache, it compiles the whole library.
set_tests_properties(package.fetched PROPERTIES TIMEOUT 1800 SKIP_REGULAR_EXPRESSION "^Skipped: ")
add_script_test(cmake_mistakes mistakes.sh)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU") # it reads the wording of g++ and nvcc
  add_script_test(code_mistakes code_mistakes.sh)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_script_test(fused_products fused_products.sh "${CMAKE_CXX_COMPILER}" -mavx2 -mfma)
endif()
if(nvcc)
  add_script_test(host_only host_only.sh)
endif()
if(HEDDLE_BUILD_COMMAND)
  add_script_test(installed installed.sh)
  add_script_test(production production.sh)
  set_tests_properties(package.production PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endif()

# Never built here: it tells clang-tidy and editors how the consumer's sources compile.
add_executable(package_consumer EXCLUDE_FROM_ALL consumer/main.cpp consumer/kernels.cpp)
target_compile_definitions(package_consumer PRIVATE [[AWKWARD_TEXT=""]])
heddle_kernels(package_consumer)
