# The C interface on every device. It needs no GPU compiler, and neither do these tests.
add_executable(capi main.cpp arguments_test.cpp mistakes_test.cpp pinned.cpp runtime_test.cpp tensor_test.cpp)
target_link_libraries(capi PRIVATE heddle::heddle GTest::gtest)
target_compile_definitions(capi PRIVATE
  HEDDLE_SKIP_STATUS=${skip_status} HEDDLE_HEADER="${PROJECT_SOURCE_DIR}/include/heddle/heddle.h")
target_compile_options(capi PRIVATE -O0) # All the work is in the library.
heddle_compile_by_folder(capi)

foreach(device IN ITEMS sequential threads sim ${tested_vendor})
  add_test(NAME capi.${device} COMMAND capi --gtest_brief=1)
  set_tests_properties(capi.${device} PROPERTIES
    SKIP_RETURN_CODE ${skip_status}
    ENVIRONMENT "HEDDLE_DEVICE=${device};HEDDLE_SIM_SEED=1;HEDDLE_SIM_DEVICES=2")
endforeach()

add_test(NAME capi.symbols COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh" "${CMAKE_NM}" $<TARGET_FILE:heddle>)
