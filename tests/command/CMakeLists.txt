if(NOT TARGET heddle_command)
  return()
endif()
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(command_tests
  command_test.cpp measure_test.cpp reader_test.cpp refusal_test.cpp solver_test.cpp support.cpp writer_test.cpp)
target_link_libraries(command_tests PRIVATE heddle_solver fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB GTest::gmock_main)
target_compile_definitions(command_tests PRIVATE
  HEDDLE_COMMAND_FOLDER="$<TARGET_FILE_DIR:heddle_command>"
  HEDDLE_STORED_FILES="${PROJECT_SOURCE_DIR}/tests/stored"
  HEDDLE_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
heddle_compile_by_folder(command_tests)
add_dependencies(command_tests heddle_command)
# Threads that spin while they wait starve each other when tests run side by side.
gtest_discover_tests(command_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# Only so that it keeps compiling: running it takes clang's libFuzzer.
add_library(market_fuzzer OBJECT market_fuzzer.cpp)
target_link_libraries(market_fuzzer PRIVATE heddle_matrix)
