# The core loads plug-ins from its own folder, so this test gets a copy of the core with a stand-in beside it.
add_library(stand_in_plugin MODULE plugin.cpp)
set_target_properties(stand_in_plugin PROPERTIES OUTPUT_NAME heddle_hip LIBRARY_OUTPUT_DIRECTORY lib)
target_include_directories(stand_in_plugin PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_compile_features(stand_in_plugin PRIVATE cxx_std_20)

add_executable(stand_in_tests machines_test.cpp)
target_link_libraries(stand_in_tests PRIVATE heddle::heddle GTest::gtest_main heddle_support)
add_dependencies(stand_in_tests stand_in_plugin)
add_custom_command(TARGET stand_in_tests POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy
  $<TARGET_FILE:heddle> $<TARGET_FILE_DIR:stand_in_plugin>/$<TARGET_SONAME_FILE_NAME:heddle>)

add_test(NAME stand_in COMMAND stand_in_tests --gtest_brief=1)
set_tests_properties(stand_in PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:stand_in_plugin>)
