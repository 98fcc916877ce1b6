# How `threads` shares out work. The kernels sleep, so these need no cores.
add_executable(threads_tests sharing_test.cpp)
target_link_libraries(threads_tests PRIVATE heddle::heddle GTest::gtest_main)
target_compile_definitions(threads_tests PRIVATE HEDDLE_DETAIL_ONE_ISA)

add_test(NAME threads COMMAND threads_tests --gtest_brief=1)
set_tests_properties(threads PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=8;OMP_WAIT_POLICY=passive")
