# HEDDLE_DIGEST, HEDDLE_TRAP_NAN and `heddle diff`, on whole programs.
if(NOT TARGET example_09_plasma OR NOT TARGET heddle_command)
  return()
endif()

add_compile_definitions(HEDDLE_DETAIL_ONE_ISA) # to compile sooner

# The plasma example with three mistakes, of which PLANTED in the environment switches one on.
set(example "${PROJECT_SOURCE_DIR}/examples/09_plasma.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${example}")
file(READ "${example}" source)
macro(plant right wrong)
  string(FIND "${source}" "${right}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "09_plasma.cpp no longer has \"${right}\"")
  endif()
  string(REPLACE "${right}" "${wrong}" source "${source}")
endmacro()
plant("const auto values = hd::in(q, field);" "const auto values = hd::in(q, field); const char planted = *std::getenv(\"PLANTED\");")
plant("math::exp(-own.velocity * own.velocity)"
  "planted == 'e' ? std::exp(-own.velocity * own.velocity) : math::exp(-own.velocity * own.velocity)")
plant("each[i] = own;" "if (planted == 'n' && step == 7 && i == 123) own.velocity = math::sqrt(-slowness); each[i] = own;")
plant("const auto charge = hd::out(q, net);" "const auto charge = hd::out(q, net); const char planted = *std::getenv(\"PLANTED\");")
plant("* cell_width;" "* cell_width + (planted == 'r' ? charge[(i + 1) % cell_count] / 8 : 0);")
plant("step_count = 1000" "step_count = 20")
file(CONFIGURE OUTPUT planted.cpp CONTENT "@source@" @ONLY)
add_executable(planted "${CMAKE_CURRENT_BINARY_DIR}/planted.cpp")
target_compile_options(planted PRIVATE "SHELL:-include cmath" "SHELL:-include cstdlib")
heddle_kernels(planted REPRODUCIBLE)

add_executable(every_launch every_launch.cpp)
heddle_kernels(every_launch REPRODUCIBLE)
add_dependencies(every_launch heddle_tensor_modules)

foreach(device IN ITEMS sequential sim ${tested_vendor})
  foreach(part IN ITEMS plasma planted every_launch)
    set(program $<TARGET_FILE:$<IF:$<STREQUAL:${part},plasma>,example_09_plasma,${part}>>)
    add_test(NAME digest.${part}.${device}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/digest.sh" ${part} ${device} $<TARGET_FILE:heddle_command> ${program})
    set_tests_properties(digest.${part}.${device} PROPERTIES SKIP_RETURN_CODE ${skip_status})
  endforeach()
endforeach()
add_test(NAME digest.files
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/digest.sh" files threads $<TARGET_FILE:heddle_command> $<TARGET_FILE:planted>)
