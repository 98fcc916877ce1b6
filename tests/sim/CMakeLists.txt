# sim runs host code, so none of this needs a GPU compiler.
add_compile_options(-O1)
set(environment HEDDLE_SIM_SEED=1 HEDDLE_SIM_DEVICES=2 HEDDLE_SIM_MEMORY=64M)

function(add_bug_programs target)
  add_executable(${target} main.cpp ${ARGN})
  target_link_libraries(${target} PRIVATE heddle::heddle)
  # Optimised code can put a load on a neighbouring line.
  target_compile_options(${target} PRIVATE -O0 -g1)
  string(REPLACE "_" "." name ${target})
  add_test(NAME ${name} COMMAND bash bugs.sh $<TARGET_FILE:${target}> ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

add_bug_programs(sim_bugs memory_bugs.cpp)
add_bug_programs(sim_bugs_checked memory_bugs.cpp checked_bugs.cpp)
target_compile_definitions(sim_bugs_checked PRIVATE HEDDLE_CHECKED)
set_tests_properties(sim.bugs.checked PROPERTIES ENVIRONMENT "MANUAL=${PROJECT_SOURCE_DIR}/docs/sim.md")

function(add_sim_test target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE heddle::heddle GTest::gtest_main)
  string(REPLACE "_" "." name ${target})
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

add_sim_test(sim_device device_test.cpp)
add_sim_test(sim_random random_programs_test.cpp)
target_compile_definitions(sim_random PRIVATE HEDDLE_CHECKED)
target_compile_options(sim_random PRIVATE -O0)

if(TARGET heddle_solver)
  add_sim_test(sim_solve solve_test.cpp)
  target_link_libraries(sim_solve PRIVATE heddle_solver)

  file(GLOB solver_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/apps/heddle/solver/*.cpp")
  add_sim_test(sim_solve_checked solve_test.cpp ${solver_sources})
  target_link_libraries(sim_solve_checked PRIVATE heddle_matrix)
  target_compile_definitions(sim_solve_checked PRIVATE HEDDLE_CHECKED HEDDLE_REPRODUCIBLE)
endif()
