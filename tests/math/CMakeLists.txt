find_library(HEDDLE_MPFR_LIBRARY mpfr)
find_path(HEDDLE_MPFR_HEADERS mpfr.h)
if(NOT HEDDLE_MPFR_LIBRARY OR NOT HEDDLE_MPFR_HEADERS OR NOT TARGET math_scalar)
  add_test(NAME math.accuracy COMMAND sh -c "echo Skipped: it needs MPFR and the conformance suite; exit ${skip_status}")
  set_tests_properties(math.accuracy PROPERTIES SKIP_RETURN_CODE ${skip_status})
  return()
endif()

add_library(math_oracle STATIC oracle.cpp)
target_include_directories(math_oracle PUBLIC ../conformance PRIVATE "${HEDDLE_MPFR_HEADERS}")
target_link_libraries(math_oracle PUBLIC math_scalar PRIVATE "${HEDDLE_MPFR_LIBRARY}")

add_executable(math_accuracy accuracy_test.cpp)
target_link_libraries(math_accuracy PRIVATE math_oracle GTest::gtest_main)
add_test(NAME math.accuracy COMMAND math_accuracy --gtest_brief=1)

# Prints the table of errors in docs/math.md.
find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(math_survey EXCLUDE_FROM_ALL survey.cpp)
target_compile_options(math_survey PRIVATE -O3 -march=native -fno-math-errno)
target_link_libraries(math_survey PRIVATE math_oracle OpenMP::OpenMP_CXX)
