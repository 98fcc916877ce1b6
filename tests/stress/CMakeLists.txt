# Heddle under load, on every device. Tensors and run-time kernels give it GPU work with no GPU compiler.
add_executable(stress main.cpp flat.cpp jobs.cpp)
target_link_libraries(stress PRIVATE heddle::heddle)
target_compile_definitions(stress PRIVATE HEDDLE_SKIP_STATUS=${skip_status})
target_compile_options(stress PRIVATE -O0)
add_dependencies(stress heddle_tensor_modules)

# ThreadSanitizer should see the run-time kernels' loads and stores too.
string(REGEX MATCH " -fsanitize=thread" instrumented " ${CMAKE_CXX_FLAGS}")

set(settings HEDDLE_SIM_SEED=1 "CXX=${CMAKE_CXX_COMPILER}${instrumented}"
  "HEDDLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")

# A sanitizer's allocator hides the heap's size, and holds freed memory back.
set(parts threads)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  list(APPEND parts flat)
endif()

foreach(part IN LISTS parts)
  foreach(device IN ITEMS sequential threads sim ${tested_vendor})
    add_test(NAME stress.${part}.${device} COMMAND stress ${part})
    set_tests_properties(stress.${part}.${device} PROPERTIES SKIP_RETURN_CODE ${skip_status} ENVIRONMENT
      "HEDDLE_DEVICE=${device};${settings}")
  endforeach()
endforeach()
