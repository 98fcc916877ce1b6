# One suite for every device. Each *_test.cpp also has a target of its own, such as conformance_copy.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)

add_library(conformance_main OBJECT main.cpp)
target_link_libraries(conformance_main PUBLIC heddle::heddle GTest::gtest)
target_compile_definitions(conformance_main PRIVATE HEDDLE_SKIP_STATUS=${skip_status})

add_library(math_scalar STATIC math_scalar.cpp)
target_link_libraries(math_scalar PUBLIC heddle::heddle)
target_compile_options(math_scalar PRIVATE -O1 -ffp-contract=off)
target_link_libraries(conformance_main PUBLIC math_scalar)

add_library(conformance_elsewhere STATIC elsewhere.cpp)
heddle_kernels(conformance_elsewhere REPRODUCIBLE)

# Most of a short file's compile time goes on the headers, so the suite compiles these in groups. The files of
# a group share one unnamed namespace.
set(runtime_group copy graph launch memory order pipeline process queue)
set(loops_group atomic body captures loop numbers random view)
set(teams_group fixed_scatter layout reduce rows team)
set(algorithms_group exact_sum histogram runs scan select)
foreach(group IN ITEMS runtime loops teams algorithms)
  list(TRANSFORM ${group}_group APPEND _test.cpp OUTPUT_VARIABLE members)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${group})
endforeach()

function(compile_as_tests target name)
  target_link_libraries(${target} PRIVATE GTest::gtest)
  if(name STREQUAL "bounds")
    heddle_kernels(${target} REPRODUCIBLE CHECKED)
  elseif(name STREQUAL "fast_math")
    heddle_kernels(${target} FAST_MATH)
  elseif(name MATCHES "^(math|scatter)$")
    heddle_kernels(${target})
  else()
    heddle_kernels(${target} REPRODUCIBLE)
  endif()
  # The other files test the host's loops for each width of vector.
  if(name MATCHES "^(runtime|algorithms|sort)$")
    target_compile_definitions(${target} PRIVATE HEDDLE_DETAIL_ONE_ISA)
  endif()
  if(name STREQUAL "runtime")
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  endif()
endfunction()

add_executable(conformance)
target_link_libraries(conformance PRIVATE conformance_main conformance_elsewhere)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "_test$" "" name "${name}")
  add_executable(conformance_${name} EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(conformance_${name} PRIVATE conformance_main conformance_elsewhere)
  compile_as_tests(conformance_${name} ${name})

  get_source_file_property(part "${source}" UNITY_GROUP)
  if(NOT part)
    set(part ${name})
  endif()
  set(objects conformance_${part}_objects)
  if(NOT TARGET ${objects})
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL)
    set_target_properties(${objects} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    compile_as_tests(${objects} ${part})
    target_link_libraries(conformance PRIVATE ${objects})
  endif()
  target_sources(${objects} PRIVATE "${source}")
endforeach()

function(add_conformance_test name target device)
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skip_status} ENVIRONMENT "HEDDLE_DEVICE=${device};${ARGN}")
endfunction()

if(lacks_amd_card) # The stage `hip-releases` compiles the suite.
  set_target_properties(conformance PROPERTIES EXCLUDE_FROM_ALL ON)
  skip_for_want_of_amd_card(conformance.hip)
  return()
endif()

foreach(device IN ITEMS sequential threads ${tested_vendor})
  add_conformance_test(conformance.${device} conformance ${device})
endforeach()
add_conformance_test(conformance.sim conformance sim HEDDLE_SIM_SEED=1 HEDDLE_SIM_DEVICES=2)

if(tested_vendor STREQUAL "cuda" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"
    AND CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|-march")
  add_test(NAME conformance.math.vectors COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/vectors.sh"
    "${CMAKE_OBJDUMP}" $<TARGET_OBJECTS:conformance_math_objects> evaluate)
  add_test(NAME conformance.shapes.vectors COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/vectors.sh"
    "${CMAKE_OBJDUMP}" $<TARGET_OBJECTS:conformance_shapes_objects> must_vectorise)
  foreach(isa IN ITEMS baseline avx2)
    add_test(NAME conformance.math.${isa} COMMAND conformance --gtest_brief=1 --gtest_filter=Math.*:Shapes.*)
    set_tests_properties(conformance.math.${isa} PROPERTIES ENVIRONMENT "HEDDLE_DEVICE=threads;HEDDLE_CPU_ISA=${isa}")
  endforeach()
endif()

if(kernel_vendor STREQUAL "cuda")
  get_property(nvcc GLOBAL PROPERTY HEDDLE_NVCC)
  add_test(NAME conformance.loads COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/loads.sh"
    "${nvcc}" "${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/loads.cu")
endif()

# The suite again, with checked views. It is for sim, so a GPU compiler would only make it slow to build.
# The other vendors' builds would only repeat it, and under the sanitizers tests/sim covers the checks.
if(tested_vendor STREQUAL "cuda" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(conformance_checked ${sources} elsewhere.cpp)
  set_target_properties(conformance_checked PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_link_libraries(conformance_checked PRIVATE conformance_main)
  target_compile_definitions(conformance_checked PRIVATE HEDDLE_CHECKED HEDDLE_REPRODUCIBLE)
  target_compile_options(conformance_checked PRIVATE -O1 -ffp-contract=off)
  add_conformance_test(conformance.sim.checked conformance_checked sim HEDDLE_SIM_SEED=2 HEDDLE_SIM_DEVICES=2)
endif()
